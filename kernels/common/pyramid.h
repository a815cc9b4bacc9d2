#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "kernels/common/summaries.cuh"
#include "kernels/device/launch.h"

namespace batchscope {

/// Values with a tree of summaries over them, so that any range is summarised exactly in
/// logarithmic time. Kernels build it; it lives in host memory, and reading it launches nothing.
template <class Summary>
class Pyramid {
 public:
  using Value = Summary::Value;

  Pyramid() = default;

  /// It is defined for the summaries that pyramid.cpp lists.
  Pyramid(Device& device, const Buffer<const Value>& values);

  const HostArray<Value>& values() const { return values_; }

  bool empty() const { return values_.empty(); }

  Value operator[](int64_t index) const { return values_[index]; }

  /// Summarises the values that lie in [begin, end).
  Summary over(int64_t begin, int64_t end) const {
    begin = std::max<int64_t>(begin, 0);
    end = std::min(end, values_.size());

    Summary summary;
    takeEdges(begin, end, [&](int64_t index) { summary.add(values_[index]); });
    for (auto level = levels_.begin(); begin < end; ++level) {
      takeEdges(begin, end, [&](int64_t index) { summary.merge((*level)[index]); });
    }
    return summary;
  }

  Summary overAll() const { return over(0, values_.size()); }

 private:
  /// Calls `take` for the indices at both ends of the range that fill no whole block of the next
  /// level. It then turns the range into one of that level's blocks.
  template <class Take>
  static void takeEdges(int64_t& begin, int64_t& end, const Take& take) {
    const int64_t firstBlock = divideRoundingUp(begin, pyramidFanOut);
    const int64_t endBlock = end / pyramidFanOut;
    const int64_t innerBegin = std::min(firstBlock * pyramidFanOut, end);
    for (int64_t index = begin; index < innerBegin; ++index) {
      take(index);
    }
    for (int64_t index = std::max({endBlock * pyramidFanOut, innerBegin, begin}); index < end;
         ++index) {
      take(index);
    }
    begin = firstBlock;
    end = endBlock;
  }

  HostArray<Value> values_;
  std::vector<HostArray<Summary>> levels_;
};

}  // namespace batchscope
