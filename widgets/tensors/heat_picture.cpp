#include "widgets/tensors/heat_picture.h"

#include <cmath>

namespace batchscope::widgets {
namespace {

constexpr size_t mostOddities = 100;

/// Returns the block of each pixel along an axis, or -1. Blocks are at least a pixel wide, so none
/// is lost.
std::vector<int64_t> blocksOfPixels(const AxisScale& scale, int pixels, IndexRange covered,
                                    int64_t blockSize) {
  std::vector<int64_t> blocks(pixels, -1);
  for (int pixel = 0; pixel < pixels; ++pixel) {
    const int64_t index = scale.indexAt(scale.left + pixel);
    if (covered.contains(index)) {
      blocks[pixel] = (index - covered.begin) / blockSize;
    }
  }
  return blocks;
}

}  // namespace

HeatPicture::HeatPicture(const tensors::BlockMap& map, const ColourScale& scale)
    : grid_(map.grid), colours_(map.blocks.size()) {
  for (int64_t block = 0; block < map.blocks.size(); ++block) {
    const tensors::Moments& moments = map.blocks[block];
    set(block, scale.colourOf(moments), moments.nonFinite() > 0 ? worstNonFiniteOf(moments) : 0);
  }
}

HeatPicture::HeatPicture(const tensors::Table& table, IndexRange rows, IndexRange columns,
                         const ColourScale& scale)
    : grid_{rows.begin, columns.begin, rows.size(), columns.size()},
      colours_(rows.size() * columns.size()) {
  int64_t block = 0;
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    for (int64_t column = columns.begin; column < columns.end; ++column) {
      const double value = toDouble(table.at(row, column));
      set(block++, scale.colourOf(value), value);
    }
  }
}

void HeatPicture::set(int64_t block, QRgb colour, double value) {
  colours_[block] = colour;
  if (!std::isfinite(value) && oddities_.size() <= mostOddities) {
    oddities_.push_back({grid_.firstRow + block / grid_.width() * grid_.blockRows,
                         grid_.firstColumn + block % grid_.width() * grid_.blockColumns, value});
  }
}

std::span<const HeatPicture::Oddity> HeatPicture::oddities() const {
  return std::span(oddities_).first(oddities_.size() <= mostOddities ? oddities_.size() : 0);
}

void HeatPicture::paintOnto(QImage& canvas, const AxisScale& rows, const AxisScale& columns) const {
  if (colours_.empty()) {
    return;
  }
  const std::vector<int64_t> blockRows = blocksOfPixels(
      rows, canvas.height(), {grid_.firstRow, grid_.firstRow + grid_.rows}, grid_.blockRows);
  const std::vector<int64_t> blockColumns =
      blocksOfPixels(columns, canvas.width(),
                     {grid_.firstColumn, grid_.firstColumn + grid_.columns}, grid_.blockColumns);
  const int64_t width = grid_.width();
  for (int y = 0; y < canvas.height(); ++y) {
    auto* line = reinterpret_cast<QRgb*>(canvas.scanLine(y));
    for (size_t x = 0; blockRows[y] >= 0 && x < blockColumns.size(); ++x) {
      if (blockColumns[x] >= 0) {
        line[x] = colours_[blockRows[y] * width + blockColumns[x]];
      }
    }
  }
}

}  // namespace batchscope::widgets
