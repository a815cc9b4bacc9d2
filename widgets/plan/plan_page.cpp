#include "widgets/plan/plan_page.h"

#include <algorithm>
#include <cmath>

#include <QApplication>
#include <QClipboard>
#include <QEvent>
#include <QVBoxLayout>
#include <fmt/core.h>

#include "engine/core/text.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/plot.h"
#include "widgets/common/theme.h"
#include "widgets/common/view_heading.h"

namespace batchscope::widgets {
namespace {

std::vector<Plot::Series> seriesOf(const plan::EfficiencyCurve& curve) {
  std::vector<Plot::Series> series;
  series.reserve(plan::allStrategies.size() + 1);
  for (const plan::Strategy strategy : plan::allStrategies) {
    // The last two strategies nearly coincide, so one is dashed and lets the other show through.
    series.push_back({shown(nameOf(strategy)), curve.capacities,
                      curve.efficiencies.at(static_cast<size_t>(strategy)), colourOf(strategy),
                      strategy == plan::Strategy::BestFit ? Qt::DashLine : Qt::SolidLine});
  }
  series.push_back(
      {QObject::tr("tokens kept"), curve.capacities, curve.tokensKept, theme().text, Qt::DotLine});
  return series;
}

}  // namespace

PlanPage::PlanPage(QWidget* parent)
    : QWidget(parent),
      binsHeading_(new ViewHeading),
      bins_(new BinsView),
      curveHeading_(new ViewHeading),
      curve_(new Plot) {
  curve_->setAccessibleName(tr("Efficiency against capacity"));
  curve_->setReadout([this](double capacity) { return readoutAt(capacity); });
  QVBoxLayout* layout = tightColumn(this);
  layout->addWidget(binsHeading_);
  layout->addWidget(bins_, 8);
  layout->addWidget(curveHeading_);
  layout->addWidget(curve_, 5);
  setFocusProxy(bins_);

  connect(curve_, &Plot::clicked, this, [this](double capacity) {
    if (view_ && !view_->curve.capacities.empty()) {
      Q_EMIT capacityChosen(std::llround(view_->curve.capacities[pointNear(capacity)]));
    }
  });
}

void PlanPage::setPlan(std::shared_ptr<const plan::PlanView> view) {
  view_ = std::move(view);
  bins_->setPlan(view_);
  if (view_) {
    binsHeading_->setContent(
        tr("Rows of %1").arg(shown(counted(view_->summary.rules.capacity, "slot"))),
        tr("each column is a row, filled from below"), {});
    showCurve();
  }
}

void PlanPage::perform(Move move) {
  constexpr int64_t far = INT32_MAX;
  switch (move) {
    case Move::PreviousElement:
    case Move::NextElement:
      bins_->step(0, directionOf(move));
      break;
    case Move::RowAbove:
    case Move::RowBelow:
      bins_->step(directionOf(move), 0);
      break;
    case Move::First:
    case Move::Last:
      bins_->step(0, directionOf(move) * far);
      break;
    case Move::ClearSelection:
      bins_->select(std::nullopt);
      break;
    case Move::Copy:
      QApplication::clipboard()->setText(bins_->details().text());
      break;
    default:
      break;
  }
}

void PlanPage::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange && view_) {
    showCurve();
  }
  QWidget::changeEvent(event);
}

void PlanPage::showCurve() {
  const plan::EfficiencyCurve& curve = view_->curve;
  const auto capacity = static_cast<double>(view_->summary.rules.capacity);
  Plot::Axis across{tr("capacity"), std::max(capacity / 8, 1.0), capacity * 8, true};
  for (const double factor : {8.0, 4.0, 2.0, 1.0, 0.5, 0.25, 0.125}) {
    if (const double tick = std::floor(capacity * factor); tick >= 1) {
      across.ticks.emplace_back(tick, shown(grouped(static_cast<int64_t>(tick))));
    }
  }
  across.most *= 1.1;
  const Plot::Axis up{
      {}, 0, 1.04, false, {{0, "0%"}, {0.25, "25%"}, {0.5, "50%"}, {0.75, "75%"}, {1, "100%"}}};
  const std::vector<Plot::Series> series = seriesOf(curve);
  curve_->setContent(across, up, series);
  curve_->setMarker(capacity);

  std::vector<LegendEntry> legend;
  legend.reserve(series.size());
  for (const Plot::Series& each : series) {
    legend.push_back({each.name, each.colour});
  }
  curveHeading_->setContent(
      tr("Efficiency"),
      curve.stride > 1 ? tr("of one length in %1; click to try a capacity").arg(curve.stride)
                       : tr("click to try a capacity"),
      [legend] { return legend; });
}

size_t PlanPage::pointNear(double capacity) const {
  const std::vector<double>& capacities = view_->curve.capacities;
  const auto distance = [capacity](double each) { return std::abs(std::log(each / capacity)); };
  return std::ranges::min_element(capacities, {}, distance) - capacities.begin();
}

QString PlanPage::readoutAt(double capacity) const {
  if (!view_ || view_->curve.capacities.empty()) {
    return {};
  }
  const size_t point = pointNear(capacity);
  QString text = shown(counted(std::llround(view_->curve.capacities[point]), "slot"));
  for (const Plot::Series& each : seriesOf(view_->curve)) {
    text += QString("\n%1  %2%").arg(each.name).arg(100 * each.ys[point], 0, 'f', 1);
  }
  return text;
}

}  // namespace batchscope::widgets
