#include "widgets/bev/intervals_pane.h"

#include <algorithm>
#include <bit>

#include <QEvent>
#include <QVBoxLayout>

#include "engine/core/text.h"
#include "widgets/bev/strip_view.h"
#include "widgets/common/layouts.h"
#include "widgets/common/minimap.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/plot.h"
#include "widgets/common/theme.h"
#include "widgets/common/view_heading.h"

namespace batchscope::widgets {
namespace {

/// Class 0 holds the length 0, and each later one is twice as wide as the one before.
IndexRange lengthsOfClass(int number) {
  return {(int64_t{1} << number) / 2, int64_t{1} << number};
}

int64_t countInClass(const HostArray<int64_t>& risingLengths, int number) {
  const auto [least, end] = lengthsOfClass(number);
  return std::ranges::lower_bound(risingLengths, end) -
         std::ranges::lower_bound(risingLengths, least);
}

}  // namespace

IntervalsPane::IntervalsPane(BevState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      heading_(new ViewHeading),
      strip_(new StripView(state)),
      minimap_(new Minimap(state.pointAxis(),
                           [this](const LaneFrame& frame) { strip_->paintOverview(frame); })),
      lengthsHeading_(new ViewHeading),
      lengths_(new Plot) {
  lengths_->setAccessibleName(tr("Lengths of the intervals"));
  lengths_->setMinimumHeight(8 * fontMetrics().height());
  QVBoxLayout* column = tightColumn(this);
  column->addWidget(heading_);
  column->addWidget(minimap_);
  column->addWidget(strip_, 5);
  column->addWidget(lengthsHeading_);
  column->addWidget(lengths_, 4);
  setFocusProxy(strip_);

  connect(&state, &BevState::resultChanged, this, &IntervalsPane::showResult);
  connect(&state, &BevState::focusChanged, this, &IntervalsPane::followFocus);
  lengths_->setReadout([this](double x) {
    const int number = std::clamp(static_cast<int>(x), 0, 40);
    const auto [least, end] = lengthsOfClass(number);
    return state_.hasResult()
               ? tr("%1 of length %2 to %3")
                     .arg(shown(grouped(countInClass(state_.view().strip.lengths, number))))
                     .arg(least)
                     .arg(end - 1)
               : QString();
  });
}

void IntervalsPane::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange && state_.hasResult()) {
    showLengths();
  }
  QWidget::changeEvent(event);
}

/// Returns the number of points in about a dozen intervals.
double IntervalsPane::closeSpan() const {
  const bev::PoolingSummary& summary = state_.view().summary;
  return 12.0 * static_cast<double>(summary.points + 1) /
         static_cast<double>(summary.intervals + 1);
}

void IntervalsPane::showResult() {
  const int64_t points = state_.hasResult() ? state_.view().points.size() : 0;
  if (AxisView& axis = state_.pointAxis(); axis.length() != points) {
    axis.reset(points);
    if (points > 0) {
      axis.moveTo({static_cast<double>(points) * 0.4, closeSpan()}, Motion::Jump);
    }
  }
  minimap_->refresh();
  if (!state_.hasResult()) {
    return;
  }
  const bev::BevView& view = state_.view();
  heading_->setContent(shown(counted(view.summary.intervals, "interval")),
                       view.input.starts && !view.isBlocked
                           ? tr("as supplied")
                           : tr("made here, one for each run of equal ranks"),
                       {});
  showLengths();
}

void IntervalsPane::showLengths() {
  const HostArray<int64_t>& lengths = state_.view().strip.lengths;
  const int64_t longest = lengths.empty() ? 0 : lengths[lengths.size() - 1];
  const int first = !lengths.empty() && lengths[0] == 0 ? 0 : 1;
  const int end = std::max(static_cast<int>(std::bit_width(static_cast<uint64_t>(longest))) + 1, 4);
  Plot::Axis across{tr("points in an interval"), static_cast<double>(first),
                    static_cast<double>(end)};
  Plot::Axis up{.isWhole = true};
  std::vector<Plot::Bar> bars;
  for (int number = first; number < end; ++number) {
    const auto count = static_cast<double>(countInClass(lengths, number));
    bars.push_back(
        {number + 0.04, number + 0.96, count, number == 0 ? theme().warning : theme().accent});
    if (end - first <= 7 || number % 2 == 1) {
      across.ticks.emplace_back(
          number + 0.5, QString::number(lengthsOfClass(number).begin) + (number > 1 ? "+" : ""));
    }
    up.most = std::max(up.most, count * 1.06);
  }
  lengths_->setContent(across, up, {});
  lengths_->setBands({});
  lengths_->addBars(bars);
  lengthsHeading_->setContent(
      tr("Lengths"),
      lengths.empty()
          ? QString()
          : tr("median %1, longest %2")
                .arg(shown(grouped(lengths[lengths.size() / 2])), shown(grouped(longest))),
      {});
}

void IntervalsPane::followFocus() {
  const BevFocus& focus = state_.focus();
  if (strip_->isDragging() || (focus.points.empty() && focus.contributors.empty())) {
    return;
  }
  const int64_t point =
      focus.points.empty() ? focus.contributors.front().point : focus.points.begin;
  if (!strip_->scale().visible().contains(point)) {
    state_.pointAxis().moveTo({static_cast<double>(point) - closeSpan() / 2, closeSpan()},
                              Motion::Jump);
  }
}

}  // namespace batchscope::widgets
