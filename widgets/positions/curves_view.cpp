#include "widgets/positions/curves_view.h"

#include <algorithm>
#include <cmath>

#include <QEvent>
#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/positions/walk.h"
#include "widgets/common/move.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

/// A cell of several tokens gives its least and its largest value, so that no odd one is lost.
Plot::Series seriesOfAxis(const Pyramid<FloatExtent>& values, const std::vector<Cell>& cells,
                          FloatExtent& whole) {
  Plot::Series series{.shape = Plot::Shape::Steps};
  for (const Cell& cell : cells) {
    const FloatExtent extent = values.over(cell.range.begin, cell.range.end);
    whole.merge(extent);
    series.xs.push_back(static_cast<double>(cell.range.begin));
    series.ys.push_back(extent.empty() ? std::nan("") : extent.least);
    if (extent.most > extent.least) {
      series.xs.push_back(static_cast<double>(cell.range.begin + cell.range.end - 1) / 2);
      series.ys.push_back(extent.most);
    }
  }
  return series;
}

}  // namespace

CurvesView::CurvesView(PositionsState& state, QWidget* parent) : Plot(parent), state_(state) {
  setAccessibleName(tr("t, h and w of each token"));
  canvas().setFocusPolicy(Qt::StrongFocus);
  canvas().setProperty(takesMovesProperty, true);
  setFocusProxy(&canvas());
  setReadout([this](double x) { return readoutAt(x); });

  AxisView& axis = state.tokenAxis();
  connect(&state, &PositionsState::viewChanged, this, &CurvesView::refresh);
  connect(&state.pictures(), &PictureStore::changed, this, &CurvesView::refresh);
  connect(&axis, &AxisView::changed, this, &CurvesView::refresh);
  connect(&state.selection(), &SelectionModel::changed, this, &CurvesView::showSelection);
  connect(this, &Plot::zoomed, &axis,
          [&axis](double x, double factor) { axis.zoomAbout(x + 0.5, factor); });
  connect(this, &Plot::dragged, &axis,
          [&axis](double distance) { axis.panBy(-distance, Motion::Jump); });
  connect(this, &Plot::clicked, this, [this](double x) {
    if (state_.view()) {
      state_.select(IndexRange::one(tokenNear(x)));
    }
  });
}

std::vector<LegendEntry> CurvesView::legendOf(const positions::PositionsView& view) {
  std::vector<LegendEntry> legend;
  legend.reserve(4);
  for (int axis = 0; axis < 3; ++axis) {
    legend.push_back({nameOfAxis(axis), colourOfAxis(axis)});
  }
  if (!view.differing.empty()) {
    legend.push_back({tr("differs"), theme().error});
  }
  return legend;
}

void CurvesView::resizeEvent(QResizeEvent* /*event*/) {
  refresh();
}

void CurvesView::changeEvent(QEvent* event) {
  Plot::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) {
    refresh();
  }
}

void CurvesView::refresh() {
  if (!state_.view()) {
    return;
  }
  const positions::PositionsView& view = *state_.view();
  const AxisWindow window = state_.tokenAxis().window();
  const std::vector<Cell> cells =
      AxisScale{window, state_.tokenAxis().length(), 0, std::max(width(), 1)}.cells();

  // t comes last, so that it is what shows where the three are equal.
  FloatExtent whole;
  std::vector<Series> series;
  for (const positions::Numbered* numbered : {&view.against, &view.shown}) {
    const bool isReference = numbered == &view.against;
    for (int axis = 2; axis >= 0 && !(isReference && view.differing.empty()); --axis) {
      Series& curve = series.emplace_back(seriesOfAxis(numbered->axes.at(axis), cells, whole));
      curve.colour = colourOfAxis(axis);
      curve.line = isReference ? Qt::DashLine : Qt::SolidLine;
    }
  }
  const double least = whole.empty() ? 0 : whole.least;
  const double margin = std::max(whole.empty() ? 0 : (whole.most - least) / 12, 1.0);
  const double most = (whole.empty() ? 0 : whole.most) + 2 * margin;

  Series differing{.colour = theme().error, .shape = Shape::Ticks};
  for (const Cell& cell : cells) {
    if (anyWithin(view.differing, cell.range)) {
      differing.xs.push_back(static_cast<double>(cell.range.begin + cell.range.end - 1) / 2);
      differing.ys.push_back(least - 0.7 * margin);
    }
  }
  series.push_back(std::move(differing));

  setContent(
      {.least = window.first - 0.5, .most = window.first + window.span - 0.5, .isWhole = true},
      {.least = least - 1.2 * margin, .most = most, .isWhole = true}, series);
  setBands(bandsOver(cells, (least + most) / 2));
  showSelection();
}

std::vector<Plot::Band> CurvesView::bandsOver(const std::vector<Cell>& cells, double middle) const {
  constexpr int leastWidth = 3;
  const positions::Prompt& prompt = state_.prompt();
  std::vector<Band> bands;
  int64_t covered = 0;
  int freeFrom = -leastWidth;
  for (const Cell& cell : cells) {
    if (cell.range.end <= covered || cell.left < freeFrom) {
      continue;
    }
    const int64_t first = prompt.segmentAt(std::max(cell.range.begin, covered));
    const bool endsInCell = prompt.segments[first].tokens.end < cell.range.end;
    const positions::Segment& segment =
        prompt.segments[!prompt.segments[first].isVision() && endsInCell ? first + 1 : first];
    covered = segment.tokens.end;
    if (segment.isVision()) {
      freeFrom = cell.left + leastWidth;
      const std::optional<PictureKey> key = state_.pictureOf(segment);
      const bool isWide = static_cast<double>(segment.tokens.size() * width()) >
                          fontMetrics().height() * state_.tokenAxis().window().span;
      bands.push_back({static_cast<double>(segment.tokens.begin) - 0.5,
                       static_cast<double>(segment.tokens.end) - 0.5,
                       translucent(colourOf(segment), 0.16), shown(captionOf(segment)),
                       key && isWide ? state_.pictures().image(*key) : QImage(),
                       state_.view()->shown.positions[segment.tokens.begin].t < 0.9 * middle});
    }
  }
  return bands;
}

void CurvesView::showSelection() {
  const IndexRange tokens = state_.selectedTokens();
  setMarker(tokens.empty() ? std::nullopt : std::optional(static_cast<double>(tokens.begin)));
}

int64_t CurvesView::tokenNear(double x) const {
  return std::clamp<int64_t>(std::llround(x), 0, state_.prompt().tokenCount() - 1);
}

QString CurvesView::readoutAt(double x) const {
  if (!state_.view()) {
    return {};
  }
  const positions::PositionsView& view = *state_.view();
  const int64_t token = tokenNear(x);
  const int64_t slot = view.prompt.slots[token];
  QString text = shown(
      fmt::format("row {}, index {}", slot / view.prompt.width, grouped(slot % view.prompt.width)));
  for (const positions::Numbered* numbered : {&view.shown, &view.against}) {
    if (!numbered->positions.empty()) {
      text += "\n" + shown(numbered->name + "  " + positionText(numbered->positions[token]));
    }
  }
  return text;
}

}  // namespace batchscope::widgets
