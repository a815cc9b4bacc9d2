#include "widgets/common/search_bar.h"

#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>

#include "widgets/common/controls.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {

SearchBar::SearchBar(const QString& prompt, QWidget* parent)
    : QWidget(parent), edit_(filterField("search", prompt, prompt)), status_(mutedLabel({})) {
  edit_->setFixedWidth(fontMetrics().horizontalAdvance(prompt) + 3 * fontMetrics().height());
  edit_->installEventFilter(this);
  connect(edit_, &QLineEdit::textChanged, this, &SearchBar::queryChanged);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(status_);
  layout->addWidget(edit_);
}

QString SearchBar::query() const {
  return edit_->text().trimmed();
}

void SearchBar::clear() {
  edit_->clear();
}

void SearchBar::takeFocus() {
  startTypingIn(*edit_);
}

void SearchBar::setStatus(const QString& status) {
  status_->setText(status);
}

QString SearchBar::status() const {
  return status_->text();
}

bool SearchBar::eventFilter(QObject* watched, QEvent* event) {
  const auto* key = dynamic_cast<QKeyEvent*>(event);
  const bool isEnter =
      key != nullptr && (key->key() == Qt::Key_Return || key->key() == Qt::Key_Enter);
  const bool isEscape = key != nullptr && key->key() == Qt::Key_Escape;
  if (!isEnter && !isEscape) {
    return QWidget::eventFilter(watched, event);
  }
  // This also accepts the key's ShortcutOverride event, which keeps Escape from clearing the
  // selection.
  event->accept();
  if (event->type() == QEvent::KeyPress && isEscape) {
    Q_EMIT left();
  } else if (event->type() == QEvent::KeyPress) {
    Q_EMIT stepRequested(key->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
  }
  return true;
}

}  // namespace batchscope::widgets
