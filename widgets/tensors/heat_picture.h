#pragma once

#include <span>
#include <vector>

#include <QImage>

#include "engine/tensors/slice.h"
#include "widgets/common/axis_layout.h"
#include "widgets/common/colour_scale.h"

namespace batchscope::widgets {

/// A part of a table in colour: one pixel for each block of a grid.
class HeatPicture {
 public:
  HeatPicture() = default;
  HeatPicture(const tensors::BlockMap& map, const ColourScale& scale);

  /// Makes one pixel for each cell, read straight from the table. This is only for few cells.
  HeatPicture(const tensors::Table& table, IndexRange rows, IndexRange columns,
              const ColourScale& scale);

  /// Paints over what it covers of `canvas`, whose top left is that of the two scales. Cells are
  /// never smoothed.
  void paintOnto(QImage& canvas, const AxisScale& rows, const AxisScale& columns) const;

  struct Oddity {
    int64_t row;
    int64_t column;
    double value;
  };

  /// Returns the blocks that hold NaN or Inf, which a single pixel would hardly show. Returns none
  /// if there are so many that they show by themselves.
  std::span<const Oddity> oddities() const;

 private:
  void set(int64_t block, QRgb colour, double value);

  tensors::BlockGrid grid_;
  std::vector<QRgb> colours_;
  std::vector<Oddity> oddities_;
};

}  // namespace batchscope::widgets
