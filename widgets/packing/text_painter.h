#pragma once

#include <optional>
#include <vector>

#include <QPainter>

#include "widgets/packing/packing_state.h"
#include "widgets/packing/text_layout.h"
#include "widgets/packing/value_styles.h"

namespace batchscope::widgets {

/// Paints pieces of text with what is trained, what offends, and the values that are chosen.
class TextPainter {
 public:
  /// The state must have a view.
  TextPainter(QPainter& painter, const PackingState& state, const QFont& font);

  void paint(const QRect& rect, const TextPiece& piece) const;

  /// Returns what the colours mean for the state as it is.
  static std::vector<LegendEntry> legendOf(const PackingState& state);

 private:
  /// Returns nothing unless a series is chosen, and has a value for the piece.
  std::optional<QColor> tintOf(const TextPiece& piece) const;
  QColor fillOf(const TextPiece& piece, uint8_t marks) const;

  QPainter& painter_;
  const packing::BatchView& view_;
  const packing::ValueSeries* series_;
  std::optional<ValueColours> valueColours_;
  TextFonts fonts_;
};

}  // namespace batchscope::widgets
