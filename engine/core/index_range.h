#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace batchscope {

/// The indices from `begin` up to, and not including, `end`.
struct IndexRange {
  int64_t begin = 0;
  int64_t end = 0;

  static IndexRange one(int64_t index) { return {index, index + 1}; }

  int64_t size() const { return end - begin; }

  bool empty() const { return end <= begin; }

  bool contains(int64_t index) const { return begin <= index && index < end; }

  IndexRange clippedTo(IndexRange other) const {
    return {begin > other.begin ? begin : other.begin, end < other.end ? end : other.end};
  }

  bool operator==(const IndexRange&) const = default;
};

/// Returns which of the stretches between rising offsets holds `index`.
template <std::ranges::random_access_range Offsets>
int64_t stretchAt(const Offsets& offsets, int64_t index) {
  return std::ranges::upper_bound(offsets, index) - offsets.begin() - 1;
}

/// Slots that an area has a name for, such as those of an image.
struct Stretch {
  IndexRange slots;
  std::string caption;
};

}  // namespace batchscope
