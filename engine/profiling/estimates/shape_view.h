#pragma once

// One shape's answer, with the slice and the heat map through it, so that painting computes
// nothing.

#include <optional>
#include <vector>

#include "engine/profiling/comparing/table_pair.h"
#include "engine/profiling/estimates/shape_answers.h"

namespace batchscope::profiling {

/// The stretch of an axis that is drawn.
struct DrawnAxis {
  /// Returns the size at a share of the way along the axis, where 0 is `from` and 1 is `to`.
  double at(double share) const;

  /// Returns the size that a query at that place would ask for, which is whole where the table's
  /// are.
  double sizeNear(double size) const;

  size_t axis = 0;
  double from = 0;
  double to = 1;
  bool isLogarithmic = false;
  bool isWhole = false;
};

/// The estimates along one axis, with all other sizes as they were asked.
struct Slice {
  DrawnAxis along;
  std::vector<double> xs;  ///< They rise, and the axis's own values are among them.
  HostArray<ShapeEstimate> estimates;
};

enum class MapQuantity : uint8_t { Time, Throughput, Error, Ratio };

/// One quantity over two axes, with all other sizes as they were asked.
struct HeatMap {
  static constexpr int64_t width = 160;
  static constexpr int64_t height = 120;

  /// A measured point. It is in the plane, or in one of those next to it that estimates draw on.
  struct Mark {
    double x = 0;
    double y = 0;
    bool isInPlane = false;
  };

  /// Returns the value of a cell, counted from the lower left. It is NaN where there is none.
  double at(int64_t column, int64_t row) const { return values[row * width + column]; }

  DrawnAxis across;
  DrawnAxis up;
  MapQuantity quantity = MapQuantity::Time;
  std::string unit;  ///< It is the unit of the values if they are a throughput.
  std::vector<double> values;
  double least = 0;
  double most = 0;
  std::vector<Mark> marks;  ///< They are sorted by x.
};

/// The axes are named, so that a choice holds from one table to the next. One that the table lacks
/// gives way to a default.
struct ViewChoices {
  std::string along;
  std::string up;
  MapQuantity quantity = MapQuantity::Time;

  bool operator==(const ViewChoices&) const = default;
};

struct ShapeView {
  ShapeAnswer answer;
  std::optional<Slice> slice;  ///< There is none if the query names no place on the surface.
  std::optional<HeatMap> map;  ///< There is none unless two axes vary.
};

/// `pair` is the table's comparison, for a map of ratios. It may be null.
ShapeView viewShape(const Context& context, const SharedSurface& surface,
                    const std::vector<Assignment>& shape, const ViewChoices& choices,
                    const TablePair* pair);

}  // namespace batchscope::profiling
