#pragma once

#include "engine/formats/numpy/npy_header.h"
#include "engine/formats/reading.h"
#include "engine/formats/strided.h"

namespace batchscope::formats {

/// A NumPy array as it is stored.
struct NumpyArray {
  /// Throws Error for an impossible shape.
  NumpyArray(std::string_view descr, Shape lengths, bool fortranOrder);

  /// Returns whether it holds numbers of a dtype of ours, or Unicode strings.
  bool isReadable() const;

  /// Returns the size of the data. The array must be readable.
  int64_t byteCount() const;

  /// Returns a tensor, which is read when it is first used, or nested lists of strings.
  Value toValue(const StreamSource& source, int64_t offset, Reading& reading) const;

  NumpyType type;
  Shape shape;
  Strides strides;
};

/// Nests `items`, which are in C order, into lists of that shape.
Value nestItems(const List& items, const Shape& shape, Reading& reading);

Skipped skippedForDType(std::string_view descr);

}  // namespace batchscope::formats
