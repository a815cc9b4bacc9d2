#include "widgets/packing/figures_view.h"

#include <algorithm>
#include <array>

#include <QPainter>
#include <fmt/core.h>

#include "engine/core/text.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

using packing::RankLoad;

struct LoadColumn {
  QString title;
  int64_t RankLoad::* figure;
  QColor colour;
};

std::array<LoadColumn, 3> loadColumns() {
  return {{{QObject::tr("tokens"), &RankLoad::tokens, theme().textToken},
           {QObject::tr("trained"), &RankLoad::trained, theme().trained},
           {QObject::tr("attention"), &RankLoad::attention, theme().spliced}}};
}

void paintLoadColumn(QPainter& painter, const QRect& area, const std::vector<RankLoad>& ranks,
                     const LoadColumn& column) {
  const int64_t most =
      std::max<int64_t>(std::ranges::max(ranks, {}, column.figure).*column.figure, 1);
  const int64_t count = std::ssize(ranks);
  for (int64_t rank = 0; rank < count; ++rank) {
    const int64_t figure = ranks[rank].*column.figure;
    const auto top = static_cast<int>(rank * area.height() / count);
    const int height = static_cast<int>((rank + 1) * area.height() / count) - top;
    const QRect cell(area.left(), area.top() + top, area.width(),
                     height > 4 ? height - 2 : std::max(height, 1));
    const int width =
        qRound(cell.width() * static_cast<double>(figure) / static_cast<double>(most));
    painter.fillRect(cell, theme().track);
    painter.fillRect(QRect(cell.topLeft(), QSize(width, cell.height())),
                     mixed(column.colour, theme().canvas, 0.5));
    paintTextIfFits(painter, cell.adjusted(4, 0, 0, 0), shown(grouped(figure)), theme().text,
                    Qt::AlignLeft | Qt::AlignVCenter);
  }
}

}  // namespace

FiguresView::FiguresView(PackingState& state, QWidget* parent) : QWidget(parent), state_(state) {
  setAccessibleName(tr("Lengths and CP ranks"));
  connect(&state, &PackingState::viewChanged, this, [this] {
    setAccessibleDescription(rankText());
    setToolTip(rankText());
    update();
  });
}

QString FiguresView::rankText() const {
  constexpr int mostLines = 64;
  QStringList lines;
  for (const RankLoad& load :
       state_.view() ? state_.view()->figures.ranks : std::vector<RankLoad>()) {
    if (lines.size() < mostLines) {
      lines << shown(fmt::format("Rank {}: {}, {} trained, {}", lines.size(),
                                 counted(load.tokens, "token"), grouped(load.trained),
                                 counted(load.attention, "attention pair")));
    }
  }
  return lines.join('\n');
}

QSize FiguresView::sizeHint() const {
  return {24 * fontMetrics().height(), 0};
}

void FiguresView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().canvas);
  if (!state_.view() || state_.view()->figures.histogram.counts.empty()) {
    return;
  }
  const int line = fontMetrics().height();
  const QRect area = rect().adjusted(line, 4, -line, -line / 2);
  const auto ranks = static_cast<int>(std::min<size_t>(state_.view()->figures.ranks.size(), 16));
  const int captionHeight = line + 4;
  int rankHeight =
      std::max(captionHeight, std::min(area.height() * 3 / 5, (ranks + 2) * captionHeight));
  if (ranks == 0) {
    // The note that there are no ranks is left out if the histogram needs its room.
    rankHeight = area.height() >= 7 * line ? captionHeight : 0;
  }
  paintHistogram(painter, area.adjusted(0, 0, 0, rankHeight > 0 ? -rankHeight - line / 2 : 0));
  if (rankHeight > 0 && area.height() - rankHeight >= captionHeight) {
    paintRanks(painter, QRect(area.left(), area.bottom() - rankHeight, area.width(), rankHeight));
  }
}

/// Paints a caption at the top of `area`, and takes that line off `area`.
void FiguresView::paintCaption(QPainter& painter, QRect& area, const QString& title,
                               const QString& note) const {
  QRect text(area.topLeft(), QSize(area.width(), fontMetrics().height() + 4));
  area.setTop(text.bottom() + 1);
  painter.setFont(scaledFont(font(), 0.92, QFont::DemiBold));
  painter.setPen(theme().text);
  painter.drawText(text, Qt::AlignVCenter, title);
  text.setLeft(text.left() + painter.fontMetrics().horizontalAdvance(title + "  "));
  painter.setFont(scaledFont(font(), 0.92));
  painter.setPen(theme().mutedText);
  painter.drawText(text, Qt::AlignVCenter,
                   painter.fontMetrics().elidedText(note, Qt::ElideRight, text.width()));
}

void FiguresView::paintHistogram(QPainter& painter, QRect area) const {
  const packing::LengthHistogram& histogram = state_.view()->figures.histogram;
  paintCaption(painter, area, tr("Lengths"),
               shown(fmt::format("{} to {}, median {}", grouped(histogram.shortest),
                                 grouped(histogram.longest), grouped(histogram.median))));
  const int line = painter.fontMetrics().height();
  const bool showsCounts = area.height() >= 3 * line;
  const QRect bars = area.adjusted(0, showsCounts ? line : 0, 0, -line - 2);
  if (bars.height() < 4 || bars.width() <= 0) {
    return;
  }
  const int64_t end = std::ssize(histogram.counts) * histogram.binWidth;
  const AxisScale scale{{0, static_cast<double>(end)}, end, bars.left(), bars.width()};
  const int64_t most = std::ranges::max(histogram.counts);

  for (int64_t bin = 0; bin < std::ssize(histogram.counts); ++bin) {
    if (const int64_t count = histogram.counts[bin]; count > 0) {
      QRect bar = rectOf({bin * histogram.binWidth, (bin + 1) * histogram.binWidth}, scale, bars);
      bar.setTop(bar.bottom() + 1 - std::max(2, static_cast<int>(count * bars.height() / most)));
      painter.fillRect(bar.adjusted(0, 0, -1, 0), theme().textToken);
      if (showsCounts) {
        paintTextIfFits(painter, QRect(bar.left() - 2, bar.top() - line, bar.width() + 3, line),
                        shown(grouped(count)), theme().mutedText);
      }
    }
  }
  painter.fillRect(bars.left(), bars.bottom() + 1, bars.width(), 1, theme().border);
  paintRuler(painter, scale, QRect(bars.left(), bars.bottom(), bars.width(), line + 2));
}

void FiguresView::paintRanks(QPainter& painter, QRect area) const {
  const std::vector<RankLoad>& ranks = state_.view()->figures.ranks;
  if (ranks.empty()) {
    paintCaption(painter, area, tr("CP ranks"),
                 tr("need a cp above 1 that splits the batch evenly"));
    return;
  }
  double total = 0;
  for (const RankLoad& load : ranks) {
    total += static_cast<double>(load.attention);
  }
  const auto busiest =
      static_cast<double>(std::ranges::max(ranks, {}, &RankLoad::attention).attention);
  paintCaption(
      painter, area, tr("CP ranks"),
      tr("the busiest has %1× the mean attention work")
          .arg(total > 0 ? busiest * static_cast<double>(ranks.size()) / total : 1, 0, 'f', 2));

  const int line = painter.fontMetrics().height();
  const int64_t count = std::ssize(ranks);
  const QRect table = area.adjusted(2 * line, line + 2, 0, 0);
  for (int64_t rank = 0; rank < count && table.height() / count >= line - 2; ++rank) {
    const QRect cell(area.left(), table.top() + static_cast<int>(rank * table.height() / count),
                     2 * line, static_cast<int>(table.height() / count) - 2);
    paintTextIfFits(painter, cell, QString::number(rank), theme().mutedText);
  }
  if (table.height() <= 0) {
    return;
  }
  QRect column(table.topLeft(), QSize(table.width() / 3 - 4, table.height()));
  for (const LoadColumn& load : loadColumns()) {
    paintTextIfFits(painter, QRect(column.left(), area.top(), column.width() + 4, line), load.title,
                    theme().mutedText, Qt::AlignLeft);
    paintLoadColumn(painter, column, ranks, load);
    column.translate(table.width() / 3, 0);
  }
}

}  // namespace batchscope::widgets
