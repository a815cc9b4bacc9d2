#include "widgets/trtllm/beams_painter.h"

#include <algorithm>
#include <cmath>

#include "kernels/trtllm/marks.h"
#include "widgets/common/painting.h"
#include "widgets/common/theme.h"
#include "widgets/trtllm/beams_details.h"

namespace batchscope::widgets {
namespace {

enum class ChipKind : uint8_t { Prompt, Generated, Shared, Parted, End, Filler, Warned, Faulty };

struct ChipStyle {
  QString name;
  QBrush fill;
  QColor ink;
};

ChipStyle styleOf(ChipKind kind) {
  const Theme& colours = theme();
  const auto tint = [&colours](const QColor& colour) {
    return mixed(colour, colours.canvas, colours.dark ? 0.36 : 0.27);
  };
  switch (kind) {
    case ChipKind::Prompt:
      return {QObject::tr("prompt"), tint(colours.textToken), colours.text};
    case ChipKind::Generated:
      return {QObject::tr("generated"), tint(colours.trained), colours.text};
    case ChipKind::Shared:
      return {QObject::tr("as beam 0"), mixed(colours.trained, colours.canvas, 0.09),
              colours.mutedText};
    case ChipKind::Parted:
      return {QObject::tr("parted"), tint(colours.spliced), colours.text};
    case ChipKind::End:
      return {QObject::tr("end id"), colours.mutedText, inkOn(colours.mutedText)};
    case ChipKind::Filler:
      return {QObject::tr("filler"),
              hatched(mixed(colours.padding, colours.canvas, 0.4), colours.track), colours.text};
    case ChipKind::Warned:
      return {QObject::tr("warning"), colours.warning, Qt::black};
    default:
      return {QObject::tr("error"), colours.error, Qt::black};
  }
}

ChipKind kindAt(const BeamsState& state, TokenPlace place) {
  using trtllm::TokenMark;
  const uint8_t marks = state.marksAt(place);
  if ((marks & TokenMark::Offender) != 0) {
    return place.isOfResults() && (marks & TokenMark::Stray) != 0 ? ChipKind::Warned
                                                                  : ChipKind::Faulty;
  }
  if (marks == TokenMark::Prompt) {
    return ChipKind::Prompt;
  }
  if (marks != TokenMark::Generated) {
    return marks == TokenMark::End ? ChipKind::End : ChipKind::Filler;
  }
  if (place.beam == 0) {
    return ChipKind::Generated;
  }
  const int64_t parting = state.results()->partings[state.rowOf(place)];
  return parting >= 0 && state.stepOf(place) >= parting ? ChipKind::Parted : ChipKind::Shared;
}

/// Paints a wedge that points into the first token in which a beam departs from beam 0.
void paintParting(QPainter& painter, const QRect& chip) {
  const QRectF edge(chip.left(), chip.top(), 2.5, chip.height());
  const double middle = edge.center().y();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().dark ? theme().spliced : theme().spliced.darker(145));
  painter.drawRect(edge);
  painter.drawPolygon(QPolygonF{
      {edge.right(), middle - 4}, {edge.right() + 4, middle}, {edge.right(), middle + 4}});
  painter.setRenderHint(QPainter::Antialiasing, false);
}

}  // namespace

BeamsPainter::BeamsPainter(QPainter& painter, const BeamsState& state, const QRect& area,
                           int64_t scrolled)
    : painter_(painter),
      state_(state),
      area_(area),
      scrolled_(scrolled),
      font_(painter.font()),
      smallFont_(scaledFont(font_, 0.8)),
      line_(painter.fontMetrics().height()) {}

void BeamsPainter::paint(const BeamsLayout& layout) {
  const int gap = layout.gapBetweenPrompts();
  const IndexRange sight{scrolled_, scrolled_ + area_.height() + gap};
  for (const BeamsLayout::Line& line : layout.linesWithin(sight)) {
    const BeamsLayout::Block& block = *line.block;
    if (line.opensBlock() && !block.holdsBeams && block.prompt > 0) {
      painter_.fillRect(line_, static_cast<int>(line.top - scrolled_) - gap / 2,
                        area_.right() - line_, 1, theme().border);
    }
    const int64_t first = std::max<int64_t>(0, (sight.begin - line.top) / block.rowHeight);
    for (int64_t row = first; row < std::ssize(block.rows) && line.topOfRow(row) < sight.end;
         ++row) {
      paintRow(line, block.rows[row], static_cast<int>(line.topOfRow(row) - scrolled_));
    }
  }
}

std::vector<LegendEntry> BeamsPainter::legendOf(const BeamsState& state) {
  std::vector<ChipKind> kinds;
  if (state.promptCount() > 0) {
    kinds.push_back(ChipKind::Prompt);
  }
  if (state.beamCount() > 0) {
    kinds.push_back(ChipKind::Generated);
  }
  if (state.beamCount() > 1) {
    kinds.push_back(ChipKind::Shared);
    kinds.push_back(ChipKind::Parted);
  }
  std::vector<LegendEntry> legend;
  legend.reserve(kinds.size());
  for (const ChipKind kind : kinds) {
    legend.push_back({styleOf(kind).name, styleOf(kind).fill});
  }
  return legend;
}

void BeamsPainter::paintRow(const BeamsLayout::Line& line, const BeamsLayout::Row& row, int top) {
  const BeamsLayout::Block& block = *line.block;
  QRect cell(area_.left(), top, 0, block.rowHeight);
  paintName(line, {block.prompt, row.beam},
            QRect(0, top, area_.left() - line_ * 2 / 3, block.rowHeight));

  for (int64_t column = line.columns.begin; column < std::min(line.columns.end, row.end);
       ++column) {
    cell = QRect(cell.right() + 1, top, block.widthOf(column), block.rowHeight);
    paintToken({block.prompt, row.beam, column}, cell);
  }
  if (block.holdsBeams && row.end <= line.columns.end &&
      (row.end > line.columns.begin || line.opensBlock())) {
    painter_.setFont(scaledFont(font_, 0.88));
    paintTextIfFits(
        painter_,
        QRect(QPoint(cell.right() + line_ / 2, top), QPoint(area_.right(), cell.bottom())),
        QString::fromStdString(
            courseOfBeam(*state_.results(), state_.rowOf({block.prompt, row.beam}))),
        theme().mutedText, Qt::AlignLeft | Qt::AlignVCenter);
  }
}

void BeamsPainter::paintName(const BeamsLayout::Line& line, TokenPlace start, const QRect& lane) {
  const Qt::Alignment toTheRight = Qt::AlignRight | Qt::AlignVCenter;
  if (!start.isOfResults()) {
    painter_.setFont(scaledFont(font_, 1, QFont::DemiBold));
    paintTextIfFits(painter_, lane,
                    line.opensBlock() ? QObject::tr("prompt %1").arg(start.prompt) : QString(),
                    theme().text, toTheRight);
    return;
  }
  painter_.setFont(font_);
  if (!line.block->holdsBeams) {
    paintTextIfFits(painter_, lane, QObject::tr("row %1 has").arg(state_.rowOf(start)),
                    theme().errorText, toTheRight);
    return;
  }
  const std::optional<float> sum = state_.resolution()->cumLogProbs.at(state_.rowOf(start), 0);
  const bool hasRoomForSum = sum && line.opensBlock() && lane.height() >= 2 * line_;
  paintTextIfFits(painter_, hasRoomForSum ? lane.adjusted(0, 0, 0, -line_ * 9 / 10) : lane,
                  QObject::tr("beam %1").arg(start.beam),
                  line.opensBlock() ? theme().text : theme().mutedText, toTheRight);
  if (hasRoomForSum) {
    painter_.setFont(smallFont_);
    paintTextIfFits(painter_, lane.adjusted(0, line_ * 9 / 10, 0, 0), "Σ " + logProbText(*sum),
                    theme().mutedText, toTheRight);
  }
}

void BeamsPainter::paintToken(TokenPlace place, const QRect& cell) {
  const ChipKind kind = kindAt(state_, place);
  const ChipStyle style = styleOf(kind);
  const QRect chip = cell.adjusted(0, 1, 0, -1);
  paintChip(painter_, chip, style.fill);
  if (place == state_.selection()) {
    paintOutline(painter_, cell, theme().text, 2);
  }

  QRect textArea = chip;
  const bool isOfBeam =
      (state_.marksAt(place) & (trtllm::TokenMark::Generated | trtllm::TokenMark::End)) != 0;
  if (isOfBeam) {
    const int64_t row = state_.rowOf(place);
    if (const std::optional<float> logProb =
            state_.resolution()->logProbs.at(row, state_.stepOf(place))) {
      paintLogProb(*logProb, chip, style.ink);
      textArea.setHeight(line_ + 3);
    }
    if (state_.stepOf(place) == state_.results()->partings[row]) {
      paintParting(painter_, chip);
    }
  }
  painter_.setFont(font_);
  paintTextIfFits(painter_, textArea,
                  painter_.fontMetrics().elidedText(chipTextAt(state_, place), Qt::ElideRight,
                                                    chip.width() - 6),
                  style.ink);
}

/// Paints the number and a bar, whose length is the token's probability.
void BeamsPainter::paintLogProb(float logProb, const QRect& cell, const QColor& ink) {
  const QRect track = cell.adjusted(4, cell.height() - 4, -4, -2);
  const double probability = std::isnan(logProb) ? 0 : std::exp(std::min(logProb, 0.0F));
  painter_.fillRect(track, translucent(ink, 0.12));
  painter_.fillRect(QRectF(track.left(), track.top(), probability * track.width(), track.height()),
                    translucent(ink, 0.6));
  painter_.setFont(smallFont_);
  paintTextIfFits(painter_, cell.adjusted(0, line_, 0, -3), logProbText(logProb),
                  translucent(ink, 0.85));
}

}  // namespace batchscope::widgets
