#include "widgets/dataset/histogram_view.h"

#include <cmath>

#include <QMouseEvent>
#include <QPainter>

#include "engine/core/options.h"
#include "engine/core/text.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/pointer.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

HistogramView::HistogramView(DatasetState& state, Measure measure, QWidget* parent)
    : QWidget(parent), state_(state), measure_(measure) {
  setObjectName(measure == Measure::Length ? "lengths" : "shares");
  setAccessibleName(measure == Measure::Length ? tr("Histogram of lengths")
                                               : tr("Histogram of trained shares"));
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumHeight(5 * fontMetrics().height());
  connect(&state, &DatasetState::pictureChanged, this, &HistogramView::countSamples);
  connect(&state, &DatasetState::queryChanged, this, qOverload<>(&QWidget::update));
}

QSize HistogramView::sizeHint() const {
  return QSize(20, 9) * fontMetrics().height();
}

void HistogramView::countSamples() {
  constexpr double mostBars = 60;
  counts_.clear();
  lastIsOpen_ = false;
  update();
  const dataset::Summary* summary = state_.picture() ? state_.picture()->summary.get() : nullptr;
  if (summary == nullptr || summary->samples == 0 ||
      (measure_ == Measure::Share && !summary->trained)) {
    return;
  }
  if (measure_ == Measure::Share) {
    counts_.assign(summary->samplesOfShare.begin(), summary->samplesOfShare.end());
    step_ = 100 / std::ssize(counts_);
    return;
  }
  // A few very long samples must not squeeze all the others into one bar.
  const int64_t reach = std::min(summary->lengthAt(1), 2 * summary->lengthAt(0.99));
  step_ = std::llround(roundStep(std::max(1.0, static_cast<double>(reach) / mostBars)));
  counts_.assign(reach / step_ + 1, 0);
  lastIsOpen_ = summary->lengthAt(1) >= std::ssize(counts_) * step_;
  for (const auto& [length, count] : summary->samplesOfLength) {
    counts_[std::min(length / step_, std::ssize(counts_) - 1)] += count;
  }
}

QRect HistogramView::plotArea() const {
  const int line = fontMetrics().height();
  return rect().adjusted(line, 2 * line, -line * 3 / 2, -line * 3 / 2);
}

int HistogramView::xOf(double value) const {
  const QRect area = plotArea();
  return area.left() +
         qRound(value / static_cast<double>(step_ * std::ssize(counts_)) * area.width());
}

QRect HistogramView::columnOf(int64_t bar) const {
  const int left = xOf(static_cast<double>(bar * step_));
  return {left, plotArea().top(),
          std::max(xOf(static_cast<double>((bar + 1) * step_)) - left - 1, 1), plotArea().height()};
}

std::optional<int64_t> HistogramView::barAt(QPoint point) const {
  const QRect area = plotArea();
  return !counts_.empty() && area.contains(point)
             ? std::optional((point.x() - area.left()) * std::ssize(counts_) / area.width())
             : std::nullopt;
}

std::optional<int64_t> HistogramView::chosenBar() const {
  const scan::RowQuery& query = state_.query();
  if (measure_ == Measure::Share) {
    return query.shareBin;
  }
  return query.lengths ? std::optional(std::min<int64_t>(query.lengths->begin / step_,
                                                         std::ssize(counts_) - 1))
                       : std::nullopt;
}

QString HistogramView::rangeText(int64_t bar) const {
  if (measure_ == Measure::Share) {
    return tr("%1% to %2% trained").arg(bar * step_).arg((bar + 1) * step_);
  }
  const bool isOpen = lastIsOpen_ && bar + 1 == std::ssize(counts_);
  return lengthsText({bar * step_, isOpen ? INT64_MAX : (bar + 1) * step_});
}

QString HistogramView::lengthsText(IndexRange lengths) {
  const QString first = shown(grouped(lengths.begin));
  if (lengths.end == INT64_MAX) {
    return tr("%1 tokens or more").arg(first);
  }
  return lengths.size() == 1 ? tr("%1 tokens").arg(first)
                             : tr("%1 to %2 tokens").arg(first, shown(grouped(lengths.end - 1)));
}

QString HistogramView::subtitle() const {
  if (const std::optional<int64_t> bar = chosenBar()) {
    // The bars may have changed their width since one was chosen, so the filter names the lengths.
    const std::optional<IndexRange>& lengths = state_.query().lengths;
    return tr("listing %1; click again for all")
        .arg(measure_ == Measure::Length && lengths ? lengthsText(*lengths) : rangeText(*bar));
  }
  const dataset::Summary& summary = *state_.picture()->summary;
  return measure_ == Measure::Length
             ? tr("median %1 · 99% up to %2 · longest %3")
                   .arg(shown(grouped(summary.lengthAt(0.5))),
                        shown(grouped(summary.lengthAt(0.99))), shown(grouped(summary.lengthAt(1))))
             : tr("%1 of all tokens")
                   .arg(shown(percentage(summary.trained.value_or(0), summary.tokens)));
}

bool HistogramView::event(QEvent* event) {
  const auto tipAt = [this](QPoint point) {
    const std::optional<int64_t> bar = barAt(point);
    return bar ? tr("%1\n%2 (%3)")
                     .arg(rangeText(*bar), shown(counted(counts_[*bar], "sample")),
                          shown(percentage(counts_[*bar], state_.picture()->summary->samples)))
               : QString();
  };
  return answerToolTip(*this, *event, tipAt) || QWidget::event(event);
}

void HistogramView::mousePressEvent(QMouseEvent* event) {
  std::optional<int64_t> bar = barAt(event->pos());
  if (!bar || event->button() != Qt::LeftButton ||
      state_.picture()->summary->samples > state_.picture()->summary->rows) {
    return;
  }
  bar = bar == chosenBar() || counts_[*bar] == 0 ? std::nullopt : bar;
  scan::RowQuery query = state_.query();
  if (measure_ == Measure::Share) {
    query.shareBin = bar;
  } else if (bar) {
    query.lengths =
        IndexRange{*bar * step_, *bar + 1 == std::ssize(counts_) ? INT64_MAX : (*bar + 1) * step_};
  } else {
    query.lengths.reset();
  }
  state_.setQuery(query);
}

void HistogramView::paintAxis(QPainter& painter) const {
  const QRect area = plotArea();
  const int line = fontMetrics().height();
  const int64_t end = step_ * std::ssize(counts_);
  const auto tick = static_cast<int64_t>(
      roundStep(std::max(1.0, static_cast<double>(end) * 3.5 * line / std::max(area.width(), 1))));
  painter.fillRect(area.left(), area.bottom() + 1, area.width(), 1, theme().border);
  painter.setPen(theme().mutedText);
  for (int64_t value = 0; value <= end; value += tick) {
    const int x = xOf(static_cast<double>(value));
    painter.fillRect(x, area.bottom() + 1, 1, 4, theme().border);
    painter.drawText(QRect(x - 2 * line, area.bottom() + 4, 4 * line, line), Qt::AlignCenter,
                     shown(grouped(value)) + (measure_ == Measure::Share ? "%" : ""));
  }
}

void HistogramView::paintLimit(QPainter& painter) const {
  const std::optional<int64_t> limit =
      state_.picture()->scan.split->settings.integerIfAny(options::maxLength);
  if (measure_ != Measure::Length || !limit || *limit > step_ * std::ssize(counts_)) {
    return;
  }
  const QRect area = plotArea();
  const int x = xOf(static_cast<double>(*limit));
  painter.setPen(QPen(theme().warningText, 1, Qt::DashLine));
  painter.drawLine(x, area.top(), x, area.bottom());
  const bool isAtRight = x > area.center().x();
  paintTextIfFits(painter,
                  isAtRight ? QRect(QPoint(area.left(), area.top()), QPoint(x - 5, area.bottom()))
                            : QRect(QPoint(x + 5, area.top()), area.bottomRight()),
                  tr("max length"), theme().warningText,
                  Qt::AlignTop | (isAtRight ? Qt::AlignRight : Qt::AlignLeft));
}

void HistogramView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().canvas);
  const int line = fontMetrics().height();
  QRect head(line, line / 4, width() - 2 * line, line * 3 / 2);
  const QString title = measure_ == Measure::Length ? tr("Lengths") : tr("Trained share");
  painter.setFont(scaledFont(font(), 1, QFont::DemiBold));
  painter.setPen(theme().text);
  painter.drawText(head, Qt::AlignVCenter, title);
  head.setLeft(head.left() + painter.fontMetrics().horizontalAdvance(title) + line * 2 / 3);
  painter.setFont(scaledFont(font(), 0.92));
  painter.setPen(theme().mutedText);
  if (counts_.empty()) {
    painter.drawText(plotArea(), Qt::AlignCenter,
                     state_.picture() && measure_ == Measure::Share
                         ? tr("The dataset stores no labels or mask.")
                         : QString());
    return;
  }
  painter.drawText(head, Qt::AlignVCenter,
                   painter.fontMetrics().elidedText(subtitle(), Qt::ElideRight, head.width()));

  const QColor fill = measure_ == Measure::Length ? theme().textToken : theme().trained;
  const auto most = static_cast<double>(std::ranges::max(counts_));
  for (int64_t bar = 0; bar < std::ssize(counts_); ++bar) {
    // One sample in a million is the one to look at, and so must show.
    constexpr int leastHeight = 3;
    QRect column = columnOf(bar);
    column.setTop(
        column.bottom() + 1 -
        std::max(qRound(column.height() * static_cast<double>(counts_[bar]) / most), leastHeight));
    if (counts_[bar] > 0) {
      painter.fillRect(column,
                       chosenBar().value_or(bar) == bar ? fill : mixed(fill, theme().canvas, 0.35));
    }
  }
  paintAxis(painter);
  paintLimit(painter);
}

}  // namespace batchscope::widgets
