#include "widgets/packing/text_painter.h"

#include "widgets/common/painting.h"
#include "widgets/common/theme.h"
#include "widgets/packing/token_styles.h"

namespace batchscope::widgets {
namespace {

using packing::SlotMark;

QColor trainedTint() {
  return mixed(theme().trained, theme().canvas, theme().dark ? 0.38 : 0.24);
}

/// Returns the marks of the piece's source tokens. There, Trained means that a label asks for the
/// token.
uint8_t marksOfPiece(const packing::BatchView& view, const TextPiece& piece) {
  const IndexRange tokens = view.tokensOfSlots(piece.slots);
  return view.source.marks.over(tokens.begin, tokens.end).marks;
}

}  // namespace

TextPainter::TextPainter(QPainter& painter, const PackingState& state, const QFont& font)
    : painter_(painter), view_(*state.view()), series_(state.series()), fonts_(font) {
  if (series_ != nullptr) {
    valueColours_.emplace(*series_);
  }
}

std::vector<LegendEntry> TextPainter::legendOf(const PackingState& state) {
  if (const packing::ValueSeries* series = state.series()) {
    return valueLegend(*series);
  }
  if (!state.view() || state.view()->labels.empty()) {
    return {};
  }
  return {{QObject::tr("masked"), theme().canvas}, {QObject::tr("trained"), trainedTint()}};
}

std::optional<QColor> TextPainter::tintOf(const TextPiece& piece) const {
  if (!valueColours_) {
    return std::nullopt;
  }
  const std::optional<float> value = series_->worstOf(piece.slots);
  return value ? std::optional(valueColours_->tintOf(*value)) : std::nullopt;
}

QColor TextPainter::fillOf(const TextPiece& piece, uint8_t marks) const {
  const Theme& colours = theme();
  if ((marks & SlotMark::Offender) != 0) {
    return mixed(offenderColour(marks), colours.canvas, 0.4);
  }
  if (view_.has(piece.slots.begin, SlotMark::Spliced)) {
    return mixed(colours.spliced, colours.canvas, 0.35);
  }
  return (marks & SlotMark::Trained) != 0 && series_ == nullptr ? trainedTint() : colours.canvas;
}

void TextPainter::paint(const QRect& rect, const TextPiece& piece) const {
  const Theme& colours = theme();
  const uint8_t marks = marksOfPiece(view_, piece);
  const bool trained = (marks & SlotMark::Trained) != 0;
  const bool offends = (marks & SlotMark::Offender) != 0;
  const std::optional<QColor> tint = tintOf(piece);

  painter_.fillRect(rect, tint.value_or(fillOf(piece, marks)));
  if (piece.kind != TextPiece::Kind::Text) {
    paintOutline(painter_, rect.adjusted(1, 1, -1, -1), translucent(colours.text, 0.25), 1);
  }
  // The line under trained text is a cue that needs no colour vision.
  if (trained || offends) {
    const int thickness = offends ? 3 : 1;
    painter_.fillRect(rect.left(), rect.bottom() + 1 - thickness, rect.width(), thickness,
                      offends ? offenderColour(marks) : colours.trained);
  }
  // A tint has taken the place of an offender's fill, so a second line frames it.
  if (tint && offends) {
    painter_.fillRect(rect.left(), rect.top(), rect.width(), 2, offenderColour(marks));
  }

  QColor ink = trained || offends || view_.labels.empty() ? colours.text : colours.mutedText;
  if (tint == colours.nonFinite) {
    ink = Qt::black;
  } else if (tint) {
    ink = inkOn(*tint) == inkOn(colours.canvas) ? colours.text : inkOn(*tint);
  }
  painter_.setFont(fonts_.of(piece.kind));
  painter_.setPen(ink);
  const Qt::Alignment side = piece.kind == TextPiece::Kind::Text ? Qt::AlignLeft : Qt::AlignHCenter;
  painter_.drawText(rect, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextDontClip, piece.text);
}

}  // namespace batchscope::widgets
