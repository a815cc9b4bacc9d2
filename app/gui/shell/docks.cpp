#include "app/gui/shell/docks.h"

#include <QCoreApplication>
#include <QDockWidget>
#include <QLabel>
#include <QMainWindow>
#include <QMouseEvent>

#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::gui {
namespace {

/// Raise it when docks are added or renamed.
constexpr int dockLayoutVersion = 1;

void releaseMouseOn(QWidget& widget) {
  QMouseEvent release(QEvent::MouseButtonRelease, {}, {}, Qt::LeftButton, {}, {});
  QCoreApplication::sendEvent(&widget, &release);
}

}  // namespace

Docks::Docks(QMainWindow& window, const Panels& panels, QByteArray savedState)
    : window_(window),
      inputs_(makeDock("inputs", QObject::tr("Inputs"), panels.inputs)),
      settings_(makeDock("settings", QObject::tr("Settings"), panels.settings)),
      details_(makeDock("details", QObject::tr("Details"), panels.details)),
      findings_(makeDock("findings", QObject::tr("Findings"), panels.findings)),
      stateWhenShown_(std::move(savedState)) {
  window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  resetLayout();
}

QDockWidget* Docks::makeDock(const QString& name, const QString& title, QWidget* panel) {
  QLabel* heading = widgets::mutedLabel(title.toUpper());
  QFont font = widgets::scaledFont(window_.font(), 0.85, QFont::DemiBold);
  font.setLetterSpacing(QFont::AbsoluteSpacing, 0.6);
  heading->setFont(font);
  heading->setContentsMargins(10, 9, 10, 6);

  auto* dock = new QDockWidget(title, &window_);
  dock->setObjectName(name);
  dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
  dock->setTitleBarWidget(heading);
  dock->setWidget(panel);
  return dock;
}

void Docks::setShown(bool shown) {
  if (shown == shown_) {
    return;
  }
  endDrags();
  stateWhenShown_ = state();
  shown_ = shown;
  if (!shown) {
    for (QDockWidget* dock : all()) {
      dock->hide();
    }
  } else if (!window_.restoreState(stateWhenShown_, dockLayoutVersion)) {
    resetLayout();
  }
}

void Docks::resetLayout() {
  endDrags();
  window_.addDockWidget(Qt::LeftDockWidgetArea, inputs_);
  window_.addDockWidget(Qt::RightDockWidgetArea, settings_);
  window_.splitDockWidget(settings_, details_, Qt::Vertical);
  window_.addDockWidget(Qt::BottomDockWidgetArea, findings_);
  for (QDockWidget* dock : all()) {
    dock->setVisible(shown_);
  }

  const int line = window_.fontMetrics().height();
  const int side = std::clamp(window_.width() / 6, 15 * line, 18 * line);
  window_.resizeDocks({inputs_, settings_}, {side + line / 2, side + 2 * line}, Qt::Horizontal);
  const int settingsHeight = settings_->sizeHint().height() + line / 2;
  window_.resizeDocks({settings_, details_, findings_},
                      {settingsHeight, window_.height() - settingsHeight - 3 * line, 9 * line},
                      Qt::Vertical);
}

// During a drag Qt keeps a copy of the layout, whose items a new layout deletes.
void Docks::endDrags() {
  const bool wasAnimated = window_.isAnimated();
  window_.setAnimated(false);
  releaseMouseOn(window_);
  for (QDockWidget* dock : all()) {
    releaseMouseOn(*dock);
  }
  window_.setAnimated(wasAnimated);
}

void Docks::raiseFindings() {
  findings_->show();
  findings_->raise();
  findings_->widget()->setFocus();
}

QByteArray Docks::state() const {
  return shown_ ? window_.saveState(dockLayoutVersion) : stateWhenShown_;
}

}  // namespace batchscope::gui
