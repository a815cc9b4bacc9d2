#include "widgets/trtllm/path_button.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>

#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/severity_icon.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

PathButton::PathButton(QWidget* parent) : QAbstractButton(parent) {
  setAttribute(Qt::WA_Hover);
  setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
  setContextMenuPolicy(Qt::ActionsContextMenu);
  QAction* copy = addAction(tr("Copy Path"), QKeySequence::Copy);
  copy->setShortcutContext(Qt::WidgetShortcut);
  connect(copy, &QAction::triggered, this, [this] { QApplication::clipboard()->setText(whole_); });
  setFocusPolicy(Qt::TabFocus);
}

void PathButton::showPath(const trtllm::ResolvedPath& resolved, const QString& label,
                          const QString& whole, bool isFile) {
  whole_ = whole;
  exists_ = resolved.exists;
  isMissed_ = resolved.isNeeded && !resolved.exists;
  opens_ = resolved.exists && isFile;
  setText(label);
  // An ampersand in a name is no mnemonic.
  setShortcut({});
  setAccessibleName(tr("%1, %2").arg(shown(resolved.key), state()));
  setToolTip(plainToolTip(tr("%1\n%2").arg(shown(whole.toStdString()),
                                           opens_ ? tr("Click to see it in Tensors") : state())));
  setCursor(opens_ ? Qt::PointingHandCursor : Qt::ArrowCursor);
  updateGeometry();
  update();
}

QString PathButton::state() const {
  if (exists_) {
    return tr("present");
  }
  return isMissed_ ? tr("missing") : tr("absent");
}

QSize PathButton::sizeHint() const {
  const int line = fontMetrics().height();
  return {2 * line + fontMetrics().horizontalAdvance(text() + remark()), line * 7 / 5};
}

QSize PathButton::minimumSizeHint() const {
  return {4 * fontMetrics().height(), sizeHint().height()};
}

void PathButton::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QFontMetrics metrics = fontMetrics();
  const QRect mark(3, (height() - metrics.ascent()) / 2, metrics.ascent(), metrics.ascent());
  if (exists_ || isMissed_) {
    (exists_ ? cleanIcon() : severityIcon(Severity::Warning)).paint(&painter, mark);
  } else {
    painter.fillRect(mark.left() + 3, mark.center().y(), mark.width() - 6, 2, theme().mutedText);
  }

  QRect rest = rect().adjusted(mark.right() + metrics.height() / 3 + 1, 0, 0, 0);
  const auto write = [&](const QString& piece, const QColor& ink) {
    painter.setPen(ink);
    painter.drawText(rest, Qt::AlignVCenter, piece);
    rest.setLeft(rest.left() + metrics.horizontalAdvance(piece));
  };
  // The end of a path is what tells it from the others.
  const QString label =
      metrics.elidedText(text(), Qt::ElideLeft, rest.width() - metrics.horizontalAdvance(remark()));
  QFont linked = font();
  linked.setUnderline(opens_ && underMouse());
  painter.setFont(linked);
  const QColor plainInk = exists_ || isMissed_ ? theme().text : theme().mutedText;
  write(label, opens_ ? theme().accent : plainInk);
  write(remark(), theme().warningText);
  if (hasFocus()) {
    paintOutline(painter, rect(), theme().accent, 1);
  }
}

bool PathButton::hitButton(const QPoint& point) const {
  return opens_ && rect().contains(point);
}

QString PathButton::remark() const {
  return isMissed_ ? "   " + state() : QString();
}

}  // namespace batchscope::widgets
