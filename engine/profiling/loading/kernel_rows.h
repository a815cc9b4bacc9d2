#pragma once

// The usable rows of a database table, indexed so that a look-up reads only those that may fit.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "engine/profiling/shapes.h"

namespace batchscope::profiling {

/// One row of a database table. An optional field is empty if its column is absent or its cell
/// blank.
struct KernelRow {
  int64_t number = 0;
  double microseconds = 0;
  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
  std::optional<int64_t> messageBytes;
  std::optional<int64_t> devices;
  std::optional<int64_t> tier;
  std::optional<int64_t> epSize;
  std::optional<int64_t> length;
  std::optional<int64_t> sparseMode;
  std::optional<int64_t> keyHeads;
  std::optional<std::string> layout;
};

/// Indices into KernelRows::all. They may be in any order, and may repeat.
using Places = std::vector<int64_t>;

/// Finds the indices of rows by a pair of numbers.
class PairIndex {
 public:
  void add(int64_t first, int64_t second, int64_t place) {
    entries_.push_back({first, second, place});
  }

  /// This must be called after the last add, and before collect.
  void sort();

  /// Appends the places whose first number is `first`, and whose second is in [least, most].
  void collect(Places& places, int64_t first, int64_t least = INT64_MIN,
               int64_t most = INT64_MAX) const;

 private:
  std::vector<std::array<int64_t, 3>> entries_;
};

/// Finds rows by one of their tensors. It may give too many, never too few.
class ShapeIndex {
 public:
  /// Adds a row's shape. `companion` is any number by which collectAligned can narrow its result.
  void add(Sizes shape, int64_t companion, int64_t place);
  void sort();

  /// Appends the rows whose shapes end in `lastSize`, and have from `least` to `most` elements.
  void collectSized(Places& places, int64_t lastSize, int64_t least, int64_t most) const {
    bySize_.collect(places, lastSize, least, most);
  }

  /// Appends the rows whose shapes equal `form` or, if `mayPad` is set, can be padded to it.
  /// Leading sizes of 1 are ignored.
  void collectAlike(Places& places, Sizes form, bool mayPad) const;

  /// Appends the rows whose shapes differ from `wanted` only in the first size, or in a leading 1.
  void collectAligned(Places& places, Sizes wanted, std::optional<int64_t> companion = {}) const;

 private:
  PairIndex bySize_;
  PairIndex byTail_;
};

struct KernelRows {
  KernelRows(std::vector<KernelRow> rows, bool withEpSize);

  /// Returns the rows at these places, in the table's order and each only once.
  std::vector<const KernelRow*> at(Places places) const;

  std::vector<KernelRow> all;
  bool hasEpSize = false;
  /// It indexes the first input. The companion is the second input's number of elements.
  ShapeIndex byInput;
  ShapeIndex byOutput;
  PairIndex byDevices;
};

}  // namespace batchscope::profiling
