#include "widgets/plan/bins_view.h"

#include <algorithm>

#include <QMouseEvent>
#include <QPainter>
#include <fmt/core.h>

#include "engine/core/text.h"
#include "widgets/common/move.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/pointer.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

using plan::Strategy;

constexpr int strategyCount = plan::allStrategies.size();

int heightOfFill(int64_t fill, int64_t capacity, const QRect& strip) {
  return qRound(strip.height() * static_cast<double>(fill) / static_cast<double>(capacity));
}

}  // namespace

QColor colourOf(Strategy strategy) {
  static constexpr std::array<QRgb, strategyCount> colours{0x999999, 0xcc79a7, 0x56b4e9, 0x009e73};
  return colours.at(static_cast<size_t>(strategy));
}

BinsView::BinsView(QWidget* parent) : QWidget(parent) {
  setAccessibleName(tr("Rows of each strategy"));
  setAccessibleDescription(tr("The arrow keys select rows, which the Details panel spells out."));
  setFocusPolicy(Qt::StrongFocus);
  setProperty(takesMovesProperty, true);
}

void BinsView::setPlan(std::shared_ptr<const plan::PlanView> view) {
  view_ = std::move(view);
  select(std::nullopt);
}

void BinsView::select(std::optional<Place> place) {
  selected_ = place;
  update();
  Q_EMIT selectionChanged();
}

void BinsView::step(int strategies, int64_t bins) {
  const Place from = selected_.value_or(Place());
  const auto strategy = static_cast<Strategy>(std::clamp(
      static_cast<int>(from.strategy) + (selected_ ? strategies : 0), 0, strategyCount - 1));
  if (const int64_t count = view_->summary.of(strategy).bins; count > 0) {
    select(Place{strategy, selected_ ? std::clamp<int64_t>(from.bin + bins, 0, count - 1) : 0});
  }
}

QSize BinsView::minimumSizeHint() const {
  return {20 * fontMetrics().height(), strategyCount * 4 * fontMetrics().height()};
}

QRect BinsView::stripOf(Strategy strategy) const {
  const int line = fontMetrics().height();
  const int pitch = height() / strategyCount;
  return {line, static_cast<int>(strategy) * pitch + line + 6, width() - 2 * line,
          pitch - 2 * line};
}

/// Plain padding needs the most bins, and so sets the scale.
AxisScale BinsView::scaleOf(Strategy strategy) const {
  constexpr int widestBin = 48;
  const QRect strip = stripOf(strategy);
  const int64_t most =
      std::max<int64_t>(view_->summary.of(Strategy::None).bins, strip.width() / widestBin);
  return {{0, static_cast<double>(most)},
          view_->summary.of(strategy).bins,
          strip.left(),
          strip.width()};
}

QRect BinsView::rectOfBin(Place place) const {
  return rectOf(IndexRange::one(place.bin), scaleOf(place.strategy), stripOf(place.strategy));
}

std::optional<BinsView::Place> BinsView::placeAt(QPoint point) const {
  for (const Strategy strategy : plan::allStrategies) {
    if (view_ && stripOf(strategy).contains(point)) {
      const AxisScale scale = scaleOf(strategy);
      if (point.x() < scale.xOf(scale.length)) {
        return Place{strategy, scale.indexAt(point.x())};
      }
    }
  }
  return std::nullopt;
}

Details BinsView::details() const {
  if (!view_) {
    return {};
  }
  if (selected_) {
    return detailsOf(*selected_);
  }
  const plan::PlanSummary& summary = view_->summary;
  Details details{fmt::format("{} in rows of {}", counted(summary.sequences, "sequence"),
                              grouped(summary.rules.capacity))};
  details.add("From", view_->lengths.origin);
  details.add("Tokens", grouped(summary.tokens));
  if (summary.slots != summary.tokens) {
    details.add("Slots", grouped(summary.slots) + ", with CP padding");
  }
  if (summary.overlong > 0) {
    details.addAlarm("Too long", fmt::format("{}, which loses {}", grouped(summary.overlong),
                                             counted(summary.tokensLost, "token")));
  }
  details.add("At best", counted(summary.lowerBound, "row"));
  details.add("Attention", fmt::format("{} of what bfd's rows would cost without boundaries",
                                       percentage(summary.attentionCost,
                                                  summary.of(Strategy::BestFit).denseCost)));
  details.add("Imbalance", "is the heaviest row's attention work over the mean");
  return details;
}

Details BinsView::detailsOf(Place place) const {
  const plan::StrategyView& bins = view_->of(place.strategy);
  const int64_t fill = bins.fills[place.bin];
  Details details{fmt::format("Row {} of {}", grouped(place.bin), nameOf(place.strategy))};
  details.add("Filled", fmt::format("{} ({})", counted(fill, "slot"),
                                    percentage(fill, view_->summary.rules.capacity)));
  details.add("Attention",
              fmt::format("{} (the sum of squared lengths)", grouped(bins.costs[place.bin])));
  std::vector<std::string> held;
  for (const plan::BinnedSequence& each : bins.sequencesOf(place.bin)) {
    held.push_back(fmt::format("{} ({})", each.sequence, counted(each.size, "slot")));
  }
  if (!held.empty()) {
    details.add("Sequences", listed(held));
  }
  return details;
}

void BinsView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().canvas);
  if (!view_) {
    return;
  }
  for (const Strategy strategy : plan::allStrategies) {
    paintFigures(painter, strategy);
    paintBins(painter, strategy);
  }
  paintFocusEdge(painter, *this);
  if (selected_) {
    paintOutline(painter, rectOfBin(*selected_).adjusted(-2, -2, 1, 2), theme().text, 1.5);
  }
}

void BinsView::paintFigures(QPainter& painter, Strategy strategy) const {
  const plan::PlanSummary& summary = view_->summary;
  const plan::StrategyFigures& figures = summary.of(strategy);
  const int line = fontMetrics().height();
  const QRect strip = stripOf(strategy);
  QRect text(strip.left(), strip.top() - line - 4, strip.width(), line);
  const auto write = [&](const std::string& words, const QColor& ink, QFont::Weight weight,
                         int room) {
    painter.setFont(scaledFont(font(), 1, weight));
    paintTextIfFits(painter, text, shown(words), ink, Qt::AlignLeft | Qt::AlignVCenter);
    text.setLeft(
        text.left() +
        std::max(room * line, painter.fontMetrics().horizontalAdvance(shown(words)) + line));
  };
  write(std::string(nameOf(strategy)), theme().text, QFont::DemiBold, 6);
  write(counted(figures.bins, "row"), theme().text, QFont::Normal, 6);
  write(percentage(summary.tokens, figures.bins * summary.rules.capacity) + " efficient",
        theme().text, QFont::Normal, 8);
  write(fmt::format("imbalance {:.2f}", figures.imbalance), theme().text, QFont::Normal, 8);
  write(std::string(descriptionOf(strategy)), theme().mutedText, QFont::Normal, 0);
}

void BinsView::paintBins(QPainter& painter, Strategy strategy) const {
  const plan::StrategyView& bins = view_->of(strategy);
  const int64_t capacity = view_->summary.rules.capacity;
  const QRect strip = stripOf(strategy);
  const AxisScale scale = scaleOf(strategy);
  const int gap = scale.pixelsPerElement() >= 4 ? 1 : 0;
  const QColor colour = colourOf(strategy);
  const QColor empty = mixed(theme().padding, theme().canvas, 0.16);

  for (const Cell& cell : scale.cells()) {
    const QRect column = rectOf(cell, strip).adjusted(0, 0, -gap, 0);
    const auto upTo = [&](int64_t fill) {
      return column.adjusted(0, strip.height() - std::max(1, heightOfFill(fill, capacity, strip)),
                             0, 0);
    };
    // Where bins share a pixel, the paler part reaches from the emptiest to the fullest.
    const IntegerExtent fills = bins.fills.over(cell.range.begin, cell.range.end);
    painter.fillRect(column, empty);
    painter.fillRect(upTo(fills.most), mixed(colour, empty, 0.45));
    painter.fillRect(upTo(fills.least), colour);
    for (const plan::BinnedSequence& each : bins.sequencesOf(gap > 0 ? cell.range.begin : -1)) {
      if (each.offset > 0 && heightOfFill(each.size, capacity, strip) >= 2) {
        painter.fillRect(column.left(), upTo(each.offset).top(), column.width(), 1, theme().canvas);
      }
    }
  }

  const int64_t padded = view_->summary.of(Strategy::None).bins;
  if (scale.length < padded) {
    const QRect saved =
        rectOf({scale.length, padded}, scaleOf(Strategy::None), strip).adjusted(6, 0, 0, 0);
    paintOutline(painter, saved, theme().border, 1, Qt::DashLine);
    painter.setFont(font());
    paintTextIfFits(painter, saved,
                    shown(fmt::format("{} saved ({})", counted(padded - scale.length, "row"),
                                      percentage(padded - scale.length, padded))),
                    theme().mutedText);
  }
}

bool BinsView::event(QEvent* event) {
  const auto tipAt = [this](QPoint point) {
    const std::optional<Place> place = placeAt(point);
    return place ? detailsOf(*place).text() : QString();
  };
  return answerToolTip(*this, *event, tipAt) || QWidget::event(event);
}

void BinsView::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) {
    select(placeAt(event->pos()));
  }
}

}  // namespace batchscope::widgets
