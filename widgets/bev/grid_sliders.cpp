#include "widgets/bev/grid_sliders.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "widgets/bev/layer_colours.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {
namespace {

constexpr std::array cellSizes{0.1, 0.125, 0.16, 0.2, 0.25, 0.3, 0.4,
                               0.5, 0.6,   0.8,  1.0, 1.25, 1.6, 2.0};

double extentOf(const bev::Bound& bound) {
  return bound.high() - bound.low();
}

/// Returns the text of a bound that has an even number of whole cells, and the old bound's centre.
std::string boundText(const bev::Bound& old, double reach, double step) {
  const double centre = (old.low() + old.high()) / 2;
  const double half = std::max(std::round(reach / step), 1.0) * step;
  return fmt::format("{:.9g},{:.9g},{:.9g}", centre - half, centre + half, step);
}

}  // namespace

GridSliders::GridSliders(BevState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      reach_(new QSlider(Qt::Horizontal)),
      cell_(new QSlider(Qt::Horizontal)),
      reachText_(plainLabel({})),
      cellText_(plainLabel({})) {
  QHBoxLayout* row = controlRow(*this);
  setLayout(row);
  row->setContentsMargins(fontMetrics().height(), 0, 0, 6);
  reach_->setObjectName("reach");
  reach_->setRange(4, 120);
  cell_->setObjectName("cell-size");
  cell_->setRange(0, static_cast<int>(cellSizes.size()) - 1);
  cell_->setPageStep(1);
  for (const auto& [name, slider, text] :
       {std::tuple{tr("Reach"), reach_, reachText_}, {tr("Cell"), cell_, cellText_}}) {
    slider->setAccessibleName(name);
    slider->setToolTip(tr("Try other x and y bounds, with ranks built for them"));
    text->setMinimumWidth(fontMetrics().horizontalAdvance("000.0 m  "));
    row->addWidget(mutedLabel(name));
    row->addWidget(slider, 1);
    row->addWidget(text);
    connect(slider, &QSlider::valueChanged, this, [this, moved = slider] { chooseBounds(moved); });
  }
  connect(&state, &BevState::resultChanged, this, &GridSliders::showGrid);
}

void GridSliders::showGrid() {
  const bool hasRig = state_.hasResult() && state_.view().rig;
  setVisible(hasRig);
  if (!hasRig) {
    return;
  }
  const bev::Bound& x = state_.view().input.bounds[0];
  reachText_->setText(tr("%1 m").arg(shortNumber(extentOf(x) / 2)));
  cellText_->setText(tr("%1 m").arg(shortNumber(x.step())));
  if (reach_->isSliderDown() || cell_->isSliderDown()) {
    return;
  }
  const QSignalBlocker reachBlocker(reach_);
  const QSignalBlocker cellBlocker(cell_);
  aspect_ = extentOf(state_.view().input.bounds[1]) / extentOf(x);
  // One step of the slider may be less than a cell, and rounding to cells must not undo it.
  if (std::abs(reach_->value() - extentOf(x) / 2) > x.step()) {
    reach_->setValue(qRound(std::min<double>(extentOf(x) / 2, reach_->maximum())));
  }
  cell_->setValue(
      static_cast<int>(std::ranges::lower_bound(cellSizes, x.step() * 0.999) - cellSizes.begin()));
}

void GridSliders::chooseBounds(const QSlider* moved) {
  // The result may go while a slider is held.
  if (!state_.hasResult() || !state_.view().rig) {
    return;
  }
  const bev::Bound& x = state_.view().input.bounds[0];
  const bev::Bound& y = state_.view().input.bounds[1];
  const double reach = reach_->value();
  const bool keepsStep = moved == reach_;
  const double size = cellSizes.at(cell_->value());
  Settings bounds;
  bounds.setText(bev::xBoundOption, boundText(x, reach, keepsStep ? x.step() : size));
  bounds.setText(bev::yBoundOption, boundText(y, reach * aspect_, keepsStep ? y.step() : size));
  Q_EMIT boundsChosen(bounds);
}

}  // namespace batchscope::widgets
