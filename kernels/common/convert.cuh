#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/common/elements.cuh"

namespace batchscope {

/// A `uint8_t` target is a flag: 1 where the element is not zero.
template <class Target>
struct Convert {
  ElementView source;
  Span<Target> target;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    source.withReader([&](const auto& read) {
      if constexpr (std::is_same_v<Target, uint8_t>) {
        target[index] = read(index) != 0 ? 1 : 0;
      } else {
        target[index] = static_cast<Target>(+read(index));
      }
    });
  }
};

}  // namespace batchscope
