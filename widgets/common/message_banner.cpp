#include "widgets/common/message_banner.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QToolButton>

#include "widgets/common/plain_text.h"
#include "widgets/common/severity_icon.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

MessageBanner::MessageBanner(QWidget* parent)
    : QWidget(parent), icon_(new QLabel), text_(plainLabel({})) {
  text_->setWordWrap(true);
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  // A long path must not widen the window.
  text_->setMinimumWidth(1);

  auto* dismiss = new QToolButton;
  dismiss->setText(tr("Dismiss"));
  dismiss->setAutoRaise(true);
  connect(dismiss, &QToolButton::clicked, this, &MessageBanner::clear);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(14, 7, 8, 7);
  layout->setSpacing(10);
  layout->addWidget(icon_);
  layout->addWidget(text_, 1);
  layout->addWidget(dismiss);
  hide();
}

void MessageBanner::showMessage(Severity severity, const QString& text) {
  constexpr qsizetype longestText = 1000;
  severity_ = severity;
  icon_->setPixmap(severityIcon(severity).pixmap(fontMetrics().height()));
  text_->setText(text.size() > longestText ? text.left(longestText) + "…" : text);
  show();
  update();
}

void MessageBanner::clear() {
  text_->clear();
  hide();
}

QString MessageBanner::text() const {
  return text_->text();
}

void MessageBanner::paintEvent(QPaintEvent* /*event*/) {
  const QColor colour = theme().fillOf(severity_);
  QPainter painter(this);
  painter.fillRect(rect(), mixed(colour, theme().canvas, 0.14));
  painter.fillRect(0, height() - 1, width(), 1, mixed(colour, theme().canvas, 0.5));
}

}  // namespace batchscope::widgets
