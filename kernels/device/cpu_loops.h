#pragma once

// The CPU device's loops: one for each shape of launch, each over a chunk of the work.

#include <algorithm>
#include <cstdint>

#include "kernels/device/cpu_device.h"
#include "kernels/device/launch_shapes.cuh"

/// Items may run in any order, so none reads what another writes. The compiler cannot see that.
#if defined(__clang__) || defined(__CUDACC__)
#define BATCHSCOPE_INDEPENDENT_ITEMS
#else
#define BATCHSCOPE_INDEPENDENT_ITEMS _Pragma("GCC ivdep")
#endif

/// Keeps GCC from turning a short loop that clears or copies lanes into a slow string instruction.
#if defined(__clang__) || defined(__CUDACC__)
#define BATCHSCOPE_UNROLLED
#else
#define BATCHSCOPE_UNROLLED _Pragma("GCC unroll 80")
#endif

namespace batchscope::cpu {

template <class Kernel>
struct FlatLoop {
  Kernel kernel;

  void operator()(int64_t begin, int64_t end) const {
    BATCHSCOPE_INDEPENDENT_ITEMS
    for (int64_t index = begin; index < end; ++index) {
      kernel(index);
    }
  }
};

/// Searches the offsets once for each chunk, not for each item.
template <class Kernel>
struct RaggedLoop {
  Span<const int64_t> offsets;
  Kernel kernel;

  void operator()(int64_t begin, int64_t end) const {
    constexpr int reach = RaggedItem::reach;
    int64_t index = begin;
    for (int64_t segment = lastAtMost(offsets, begin); index < end; ++segment) {
      const int64_t start = offsets[segment];
      const int64_t next = offsets[segment + 1];
      const int64_t innerEnd = std::min(next - reach, end);
      while (index < std::min(next, end)) {
        if (index < start + reach || index >= innerEnd) {
          kernel(RaggedItem::at(index++, segment, start, next));
          continue;
        }
        BATCHSCOPE_INDEPENDENT_ITEMS
        for (; index < innerEnd; ++index) {
          kernel(RaggedItem{index, segment, index - start, reach, reach});
        }
      }
    }
  }
};

/// Walks whole rows, in items that fill several vector registers.
template <class Kernel>
struct LaneLoop {
  static constexpr int registerWidth = LaneLaunch<Kernel>::width;

  int64_t columns;
  Kernel kernel;

  template <int Width>
  int64_t runItems(int64_t row, int64_t column) const {
    for (; column + Width <= columns; column += Width) {
      kernel(LaneItem<Width>{row, column});
    }
    return column;
  }

  void operator()(int64_t begin, int64_t end) const {
    for (int64_t row = begin; row < end; ++row) {
      // Ten AVX2 registers still fit, and take the 80 channels of most BEV models in one walk.
      constexpr int widest = 20 * registerWidth;
      int64_t column = columns == widest ? runItems<widest>(row, 0) : 0;
      column = runItems<16 * registerWidth>(row, column);
      column = runItems<4 * registerWidth>(row, column);
      column = runItems<registerWidth>(row, column);
      runItems<1>(row, column);
    }
  }
};

/// The loop is a copy, so that the compiler knows that no store of the kernel changes its Spans.
template <class Loop>
void runUnchecked(Loop loop, int64_t begin, int64_t end) {
  if (strict::onLaunchThread()) {
    __builtin_unreachable();
  }
  loop(begin, end);
}

template <class Loop>
[[gnu::flatten]] void runPortable(const Loop& loop, int64_t begin, int64_t end) {
  runUnchecked(loop, begin, end);
}

#ifdef __x86_64__
// Not target_clones: that fails on templates under clang, and under ThreadSanitizer.
template <class Loop>
[[gnu::target("avx2"), gnu::flatten]] void runAvx2(const Loop& loop, int64_t begin, int64_t end) {
  runUnchecked(loop, begin, end);
}

/// A third copy of a loop takes long to compile, so a kernel must ask for it.
template <class Loop>
  requires(decltype(Loop::kernel)::gainsFromAvx512)
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl"), gnu::flatten]] void runAvx512(const Loop& loop,
                                                                                   int64_t begin,
                                                                                   int64_t end) {
  runUnchecked(loop, begin, end);
}

inline bool hasAvx512() {
  return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512vl");
}
#endif

/// `weight` is roughly the number of elements that one of the `count` steps touches.
template <class Loop>
void run(int64_t count, int64_t weight, const Loop& loop) {
  forChunks(count, weight, [&loop](int64_t begin, int64_t end) {
#ifdef __x86_64__
    if constexpr (requires { runAvx512(loop, begin, end); }) {
      if (hasAvx512()) {
        runAvx512(loop, begin, end);
        return;
      }
    }
    if (__builtin_cpu_supports("avx2")) {
      runAvx2(loop, begin, end);
      return;
    }
#endif
    runPortable(loop, begin, end);
  });
}

}  // namespace batchscope::cpu
