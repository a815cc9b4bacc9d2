#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/core/element.h"
#include "engine/core/index_range.h"
#include "engine/tensors/statistics.h"

namespace batchscope::tensors {

inline constexpr int noAxis = -1;

/// Two axes of a tensor to lay out as a table, and an index on each of the others.
struct SliceChoice {
  int rowAxis = noAxis;
  int columnAxis = noAxis;
  std::vector<int64_t> index;  ///< It has an item for each axis, which is 0 for the two above.

  /// Chooses the last two axes, and index 0 on the others.
  static SliceChoice initial(const Shape& shape);

  /// Returns the index in the tensor of a cell of the table.
  std::vector<int64_t> indexOf(int64_t row, int64_t column) const;

  bool operator==(const SliceChoice&) const = default;
};

/// Returns the chosen part, of shape [rows, columns]. Of a large tensor, little more than that part
/// is read.
Tensor sliceOf(const Context& context, const Tensor& tensor, const SliceChoice& choice);

/// Summaries of blocks of cells, as many as a view has pixels for.
struct BlockMap {
  BlockGrid grid;
  HostArray<Moments> blocks;
};

/// A table in host memory, ready to be looked at.
class Table {
 public:
  /// `matrix` has rank 2.
  Table(const Context& context, const Tensor& matrix);

  int64_t rows() const { return rows_; }

  int64_t columns() const { return columns_; }

  const Statistics& statistics() const { return statistics_; }

  Element at(int64_t row, int64_t column) const {
    return elementAt(bytes_, statistics_.dtype, row * columns_ + column);
  }

  std::string textAt(int64_t row, int64_t column) const {
    return elementText(at(row, column), statistics_.dtype);
  }

  /// Returns a row as one line without a line end. Its numbers read back exactly.
  std::string rowText(int64_t row, IndexRange columns, char separator) const;

  BlockMap measure(const Context& context, const BlockGrid& grid) const;

  void writeCsv(const std::string& path, Progress& progress) const;

 private:
  int64_t rows_;
  int64_t columns_;
  Bytes bytes_;
  Statistics statistics_;
};

/// Returns a grid of blocks over these rows and columns, with no more blocks than the picture has
/// pixels.
BlockGrid gridFor(IndexRange rows, IndexRange columns, int64_t height, int64_t width);

}  // namespace batchscope::tensors
