#pragma once

// How each kind of token looks, in the lanes, the source rows and their legends alike.

#include <cstdint>
#include <vector>

#include <QBrush>

#include "engine/packing/batch_view.h"
#include "widgets/common/view_heading.h"

namespace batchscope::widgets {

struct KindStyle {
  uint8_t mark = 0;
  QString name;
  QBrush fill;
  QColor ink;
};

/// Returns the styles of text, spliced slots, kept pads and padding, in that order.
std::vector<KindStyle> slotStyles(const packing::BatchView& view);

/// Where tokens share a pixel, the first style that any of them has wins.
std::vector<KindStyle> sourceStyles(const packing::BatchView& view);

/// Returns the colour of the worst finding among the SlotMarks.
QColor offenderColour(uint8_t marks);

/// Returns the index of the first style whose mark is among `marks`, or else that of the last
/// style.
size_t styleIndexOf(const std::vector<KindStyle>& styles, uint8_t marks);

/// These legends list only the kinds that the batch has.
std::vector<LegendEntry> slotLegend(const packing::BatchView& view);
std::vector<LegendEntry> sourceLegend(const packing::BatchView& view);

}  // namespace batchscope::widgets
