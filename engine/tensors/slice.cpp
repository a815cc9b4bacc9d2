#include "engine/tensors/slice.h"

#include <algorithm>

#include "engine/formats/output_file.h"
#include "engine/formats/strided.h"

namespace batchscope::tensors {

SliceChoice SliceChoice::initial(const Shape& shape) {
  const int rank = static_cast<int>(shape.size());
  return {std::max(rank - 2, noAxis), rank - 1, std::vector<int64_t>(rank)};
}

std::vector<int64_t> SliceChoice::indexOf(int64_t row, int64_t column) const {
  std::vector<int64_t> full = index;
  for (const auto& [axis, place] : {std::pair{rowAxis, row}, {columnAxis, column}}) {
    if (axis != noAxis) {
      full.at(axis) = place;
    }
  }
  return full;
}

Tensor sliceOf(const Context& context, const Tensor& tensor, const SliceChoice& choice) {
  const Shape& shape = tensor.shape();
  if (tensor.size() == 0) {
    return {tensor.dtype(), {0, 0}, Bytes()};
  }
  const formats::Strides strides = formats::cStrides(shape);
  const auto lengthOf = [&](int axis) { return axis == noAxis ? 1 : shape.at(axis); };
  const auto strideOf = [&](int axis) { return axis == noAxis ? 0 : strides.at(axis); };
  const Shape table{lengthOf(choice.rowAxis), lengthOf(choice.columnAxis)};
  const formats::Strides steps{strideOf(choice.rowAxis), strideOf(choice.columnAxis)};

  int64_t first = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    first += choice.index.at(axis) * strides[axis];
  }
  const int64_t extent = (table[0] - 1) * steps[0] + (table[1] - 1) * steps[1] + 1;
  // If the slice spans most of the tensor, the whole is loaded and kept. Otherwise each step of a
  // slider would read nearly all of it again.
  if (extent > tensor.size() / 2) {
    tensor.bytes(context.progress);
  }
  const Tensor covered = tensor.part(first, extent);
  if (formats::isContiguous(table, steps)) {
    return covered.reshaped(table);
  }
  return {tensor.dtype(), table,
          gatherSlice(context.device, context.load(covered), table[0], table[1], steps[0], steps[1])
              .download(context.device)};
}

Table::Table(const Context& context, const Tensor& matrix)
    : rows_(matrix.shape().at(0)),
      columns_(matrix.shape().at(1)),
      bytes_(matrix.bytes(context.progress)),
      statistics_(statisticsOf(context, matrix)) {}

std::string Table::rowText(int64_t row, IndexRange columns, char separator) const {
  std::string line;
  for (int64_t column = columns.begin; column < columns.end; ++column) {
    // A narrow float's shortest text would be another number to a reader who takes it for a double.
    const bool narrow = sizeOf(statistics_.dtype) < 4;
    line += narrow ? elementText(at(row, column), DType::Float64) : textAt(row, column);
    line += separator;
  }
  return line.substr(0, line.size() - 1);
}

BlockMap Table::measure(const Context& context, const BlockGrid& grid) const {
  return {grid, measureBlocks(context.device, {upload(context.device, bytes_), statistics_.dtype},
                              columns_, grid)
                    .download(context.device)};
}

void Table::writeCsv(const std::string& path, Progress& progress) const {
  constexpr int64_t cellsPerWrite = 16384;
  formats::OutputFile file(path);
  std::string pending;
  for (int64_t row = 0; row < rows_; ++row) {
    for (int64_t first = 0; first < columns_; first += cellsPerWrite) {
      const int64_t end = std::min(first + cellsPerWrite, columns_);
      pending += rowText(row, {first, end}, ',') + (end == columns_ ? '\n' : ',');
      if (std::ssize(pending) >= cellsPerWrite) {
        progress.report("Writing", static_cast<double>(row * columns_ + end) /
                                       static_cast<double>(statistics_.count));
        file.write(std::exchange(pending, {}));
      }
    }
  }
  file.write(pending);
  file.commit();
}

BlockGrid gridFor(IndexRange rows, IndexRange columns, int64_t height, int64_t width) {
  const auto blockOf = [](IndexRange range, int64_t pixels) {
    return std::max<int64_t>(1, divideRoundingUp(range.size(), std::max<int64_t>(pixels, 1)));
  };
  // Blocks start at multiples of their size, so that panning does not make them shimmer.
  const int64_t blockRows = blockOf(rows, height);
  const int64_t blockColumns = blockOf(columns, width);
  const int64_t top = rows.begin / blockRows * blockRows;
  const int64_t left = columns.begin / blockColumns * blockColumns;
  return {top, left, rows.end - top, columns.end - left, blockRows, blockColumns};
}

}  // namespace batchscope::tensors
