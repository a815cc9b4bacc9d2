#include "widgets/bev/bev_page.h"

#include <QApplication>
#include <QPainter>
#include <QToolButton>
#include <fmt/core.h>

#include "widgets/bev/camera_panels.h"
#include "widgets/bev/choice_bar.h"
#include "widgets/bev/compare_pane.h"
#include "widgets/bev/grid_sliders.h"
#include "widgets/bev/intervals_pane.h"
#include "widgets/bev/map_view.h"
#include "widgets/bev/side_pane.h"
#include "widgets/bev/sources_pane.h"
#include "widgets/common/controls.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

BevPage::BevPage(BevState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      tabs_(new QTabBar),
      trial_(makeTrialButtons()),
      pixelLayer_(new QComboBox),
      lidar_(new QCheckBox(tr("Lidar, boxes"))),
      besideCameras_(new QStackedWidget),
      bodies_(new QStackedWidget),
      placeholder_(placeholderLabel()),
      views_(makeViews()) {
  placeholder_->setMargin(4 * fontMetrics().height());
  QVBoxLayout* column = tightColumn(this);
  column->addWidget(views_, 1);
  column->addWidget(placeholder_, 1);
  connect(&state, &BevState::resultChanged, this, &BevPage::showResult);
  showResult();
}

QWidget* BevPage::makeViews() {
  tabs_->setObjectName("bev-views");
  tabs_->setAccessibleName(tr("Views"));
  tabs_->setDrawBase(false);
  tabs_->setExpanding(false);
  for (const QString& title : {tr("Map"), tr("Side view"), tr("Compare"), tr("Intervals")}) {
    tabs_->addTab(title);
  }
  connect(tabs_, &QTabBar::currentChanged, this,
          [this](int index) { state_.choose(&bev::Choice::page, static_cast<bev::Page>(index)); });
  auto* top = new QHBoxLayout;
  top->addWidget(tabs_);
  top->addWidget(trial_);
  top->addWidget(new ChoiceBar(state_), 1);

  besideCameras_->addWidget(makeMapPane());
  besideCameras_->addWidget(makeSidePane());
  besideCameras_->addWidget(new IntervalsPane(state_));
  auto* compare = new ComparePane(state_);
  connect(compare, &ComparePane::worstRequested, this, &BevPage::worstRequested);
  connect(compare, &ComparePane::cureRequested, this, &BevPage::cureRequested);
  cameraPane_ = makeCameraPane();
  bodies_->addWidget(splitterOf(Qt::Horizontal, besideCameras_, cameraPane_, {5800, 4200}));
  bodies_->addWidget(compare);

  return paneOf(top, bodies_);
}

QWidget* BevPage::makeTrialButtons() {
  auto* box = new QWidget;
  auto* row = new QHBoxLayout(box);
  row->setContentsMargins(8, 0, 0, 0);
  row->setSpacing(4);
  row->addWidget(plainLabel(tr("Trial grid")));
  for (const bool keeps : {true, false}) {
    QToolButton* button =
        keeps ? toolButton("keep-grid", tr("Keep"), tr("Keep the trial grid"),
                           tr("Put these bounds into the settings"))
              : toolButton("drop-grid", tr("Drop"), tr("Drop the trial grid"),
                           tr("Go back to the grid of the dump, with its ranks and results"));
    connect(button, &QToolButton::clicked, this, [this, keeps] { Q_EMIT trialEnded(keeps); });
    row->addWidget(button);
  }
  box->hide();
  return box;
}

QWidget* BevPage::makeMapPane() {
  auto* map = new MapView(state_, Shows::Own);
  map->setObjectName("map");
  auto* sliders = new GridSliders(state_);
  connect(sliders, &GridSliders::boundsChosen, this, &BevPage::boundsChosen);
  auto* box = new QWidget;
  QVBoxLayout* column = tightColumn(box);
  column->addWidget(map, 1);
  column->addWidget(sliders);
  box->setFocusProxy(map);
  return box;
}

QWidget* BevPage::makeSidePane() {
  auto* pane = new SidePane(state_);
  connect(&pane->view(), &SideView::boundsDragged, this, [this](double low, double high) {
    Settings bounds;
    bounds.setText(bev::zBoundOption,
                   fmt::format("{:.9g},{:.9g},{:.9g}", low, high,
                               (high - low) / static_cast<double>(state_.grid().z)));
    Q_EMIT boundsChosen(bounds);
  });
  return pane;
}

QWidget* BevPage::makeCameraPane() {
  pixelLayer_->setObjectName("pixel-layer");
  pixelLayer_->setAccessibleName(tr("What the camera panels show"));
  pixelLayer_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  connect(pixelLayer_, &QComboBox::activated, this, [this] {
    const QVariant layer = pixelLayer_->currentData();
    state_.setSceneView({layer.isValid(), lidar_->isChecked()});
    if (layer.isValid()) {
      state_.choose(&bev::Choice::pixelLayer, static_cast<bev::PixelLayer>(layer.toInt()));
    }
  });
  lidar_->setObjectName("lidar");
  lidar_->setChecked(state_.sceneView().hasLidar);
  lidar_->setToolTip(tr("Draw the lidar's points and the boxes on the map and in the photos"));
  connect(lidar_, &QCheckBox::toggled, this,
          [this](bool isOn) { state_.setSceneView({state_.sceneView().hasLayer, isOn}); });
  QLabel* title = plainLabel(tr("Cameras"));
  title->setFont(scaledFont(font(), 1, QFont::DemiBold));
  QHBoxLayout* row = controlRow(*this);
  row->setContentsMargins(8, 4, 8, 4);
  row->addWidget(title, 1);
  row->addWidget(lidar_);
  row->addWidget(pixelLayer_);

  auto* panels = new CameraPanels(state_, Shows::Own);
  panels->setObjectName("cameras");
  return splitterOf(Qt::Vertical, paneOf(row, panels), new SourcesPane(state_), {5900, 4100});
}

void BevPage::paintEvent(QPaintEvent* /*event*/) {
  QPainter(this).fillRect(rect(), theme().canvas);
}

void BevPage::showResult() {
  views_->setVisible(state_.hasResult());
  placeholder_->setVisible(!state_.hasResult());
  if (!state_.hasResult()) {
    return;
  }
  const QSignalBlocker blocker(tabs_);
  tabs_->setCurrentIndex(static_cast<int>(state_.wanted().page));
  const bev::Page page = state_.choice().page;
  const QWidget* focused = QApplication::focusWidget();
  const bool hadFocus = focused != nullptr && bodies_->isAncestorOf(focused);
  bodies_->setCurrentIndex(page == bev::Page::Compare ? 1 : 0);
  besideCameras_->setCurrentIndex(std::min(static_cast<int>(page), besideCameras_->count() - 1));
  setFocusProxy(page == bev::Page::Compare ? bodies_->currentWidget()
                                           : besideCameras_->currentWidget());

  if (hadFocus && !focused->isVisible()) {
    setFocus();
  }

  const bev::Scene& scene = *state_.pictures().scene;
  cameraPane_->setVisible(!state_.view().input.products);
  lidar_->setVisible(!scene.points.empty() || !scene.boxes.empty());
  pixelLayer_->clear();
  if (!scene.photos.empty()) {
    pixelLayer_->addItem(tr("photos"));
  }
  for (const bev::PixelLayer layer : pixelLayersOf(state_.view())) {
    pixelLayer_->addItem(shown(nameOf(layer)), static_cast<int>(layer));
  }
  pixelLayer_->setCurrentIndex(
      !scene.photos.empty() && !state_.sceneView().hasLayer
          ? 0
          : pixelLayer_->findData(static_cast<int>(state_.wanted().pixelLayer)));
}

}  // namespace batchscope::widgets
