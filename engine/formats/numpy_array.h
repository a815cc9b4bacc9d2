#pragma once

#include <functional>

#include "engine/formats/npy_header.h"
#include "engine/formats/reading.h"

namespace batchscope::formats {

/// A NumPy array as it is stored.
struct NumpyArray {
  NumpyType type;
  Shape shape;
  bool fortranOrder = false;

  /// Whether it holds numbers of a dtype of ours, or Unicode strings.
  bool isReadable() const;

  /// For a readable array. Throws Error for an impossible shape.
  int64_t byteCount() const;

  /// A tensor, which calls `loadStored` when it is first used, or nested lists of strings.
  Value toValue(const Tensor::Loader& loadStored, Reading& reading) const;
};

/// Nests `items`, which are in C order, into lists of that shape.
Value nestItems(const List& items, const Shape& shape, Reading& reading);

Skipped skippedForDType(std::string_view descr);

}  // namespace batchscope::formats
