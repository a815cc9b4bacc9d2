#include "app/gui/shell/docks.h"

#include <algorithm>

#include <QCoreApplication>
#include <QDockWidget>
#include <QLabel>
#include <QMouseEvent>

#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::gui {
namespace {

/// Raise this number when docks are added or renamed, so that saved layouts are ignored.
constexpr int dockLayoutVersion = 1;

void releaseMouseOn(QWidget& widget) {
  QMouseEvent release(QEvent::MouseButtonRelease, {}, {}, Qt::LeftButton, {}, {});
  QCoreApplication::sendEvent(&widget, &release);
}

}  // namespace

Docks::Docks(const Panels& panels, QByteArray savedState)
    : inputs_(makeDock("inputs", tr("Inputs"), panels.inputs)),
      settings_(makeDock("settings", tr("Settings"), panels.settings)),
      details_(makeDock("details", tr("Details"), panels.details)),
      findings_(makeDock("findings", tr("Findings"), panels.findings)),
      savedState_(std::move(savedState)) {
  setWindowFlags(Qt::Widget);
  setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
}

QDockWidget* Docks::makeDock(const QString& name, const QString& title, QWidget* panel) {
  QLabel* heading = widgets::mutedLabel(title.toUpper());
  QFont font = widgets::scaledFont(this->font(), 0.85, QFont::DemiBold);
  font.setLetterSpacing(QFont::AbsoluteSpacing, 0.6);
  heading->setFont(font);
  heading->setContentsMargins(10, 9, 10, 6);

  auto* dock = new QDockWidget(title, this);
  dock->setObjectName(name);
  dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
  dock->setTitleBarWidget(heading);
  dock->setWidget(panel);
  return dock;
}

void Docks::arrangeOnce(QSize size) {
  if (std::exchange(isArranged_, true)) {
    return;
  }
  resize(size);
  resetLayout();
  restoreState(savedState_, dockLayoutVersion);
}

void Docks::resetLayout() {
  if (!isArranged_) {
    savedState_.clear();
    return;
  }
  endDrags();
  addDockWidget(Qt::LeftDockWidgetArea, inputs_);
  addDockWidget(Qt::RightDockWidgetArea, settings_);
  splitDockWidget(settings_, details_, Qt::Vertical);
  addDockWidget(Qt::BottomDockWidgetArea, findings_);
  for (QDockWidget* dock : all()) {
    dock->show();
  }

  const int line = fontMetrics().height();
  const int side = std::clamp(width() / 6, 15 * line, 18 * line);
  resizeDocks({inputs_, settings_}, {side + line / 2, side + 2 * line}, Qt::Horizontal);
  const int settingsHeight = settings_->sizeHint().height() + line / 2;
  resizeDocks({settings_, details_, findings_},
              {settingsHeight, height() - settingsHeight - 3 * line, 9 * line}, Qt::Vertical);
}

/// Ends any drag of a dock or a separator. During a drag Qt keeps a copy of the layout, and a new
/// layout would delete the items that the copy points to.
void Docks::endDrags() {
  const bool wasAnimated = isAnimated();
  setAnimated(false);
  releaseMouseOn(*this);
  for (QDockWidget* dock : all()) {
    releaseMouseOn(*dock);
  }
  setAnimated(wasAnimated);
}

void Docks::dropDraggedPanel() {
  if (std::ranges::any_of(all(), &QDockWidget::isFloating)) {
    endDrags();
  }
}

void Docks::raiseFindings() {
  findings_->show();
  findings_->raise();
  findings_->widget()->setFocus();
}

QByteArray Docks::state() const {
  return isArranged_ ? saveState(dockLayoutVersion) : savedState_;
}

}  // namespace batchscope::gui
