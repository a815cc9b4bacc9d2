#pragma once

// The usable rows of a database table, indexed so that a look-up reads only those that may fit.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "engine/profiling/shapes.h"

namespace batchscope::profiling {

/// An absent column and a blank cell both give nothing.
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

/// Places in KernelRows::all, in any order and perhaps twice.
using Places = std::vector<int64_t>;

/// Places, sorted by a pair of numbers.
class PairIndex {
 public:
  void add(int64_t first, int64_t second, int64_t place) {
    entries_.push_back({first, second, place});
  }

  /// After the last add.
  void sort();

  /// Adds the places of `first` whose second number is in [least, most].
  void collect(Places& places, int64_t first, int64_t least = INT64_MIN,
               int64_t most = INT64_MAX) const;

 private:
  std::vector<std::array<int64_t, 3>> entries_;
};

/// Finds rows by one of their tensors. It may give too many, never too few.
class ShapeIndex {
 public:
  /// `companion` is any number that narrows collectAligned.
  void add(Sizes shape, int64_t companion, int64_t place);
  void sort();

  /// Shapes that end in `lastSize`, and have from `least` to `most` elements.
  void collectSized(Places& places, int64_t lastSize, int64_t least, int64_t most) const {
    bySize_.collect(places, lastSize, least, most);
  }

  /// Shapes that `form` equals or, if allowed, pads, leading ones aside.
  void collectAlike(Places& places, Sizes form, bool mayPad) const;

  /// Shapes that align to `wanted`.
  void collectAligned(Places& places, Sizes wanted, std::optional<int64_t> companion = {}) const;

 private:
  PairIndex bySize_;
  PairIndex byTail_;
};

struct KernelRows {
  KernelRows(std::vector<KernelRow> rows, bool withEpSize);

  /// In the table's order, and each once.
  std::vector<const KernelRow*> at(Places places) const;

  std::vector<KernelRow> all;
  bool hasEpSize = false;
  ShapeIndex byInput;  ///< by the first, with the second's number of elements as its companion
  ShapeIndex byOutput;
  PairIndex byDevices;
};

}  // namespace batchscope::profiling
