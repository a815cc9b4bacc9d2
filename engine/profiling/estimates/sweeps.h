#pragma once

// A *sweep* is the rows of a table that agree in all keys, and so differ on its axes alone.

#include <algorithm>
#include <string>
#include <vector>

#include "engine/profiling/profile.h"

namespace batchscope::profiling {

/// aiconfigurator's tables name the kernel that served a row in this column.
inline constexpr std::string_view kernelSourceColumn = "kernel_source";

struct Sweeps {
  /// Where num_key_value_heads equals num_heads, it is read as following that axis. Attention
  /// without shared heads is then one sweep, and not one for each number of heads.
  struct Tie {
    static constexpr std::string_view value = "=num_heads";

    size_t key = 0;  ///< It is a place in `keys`.
    size_t axis = 0;
  };

  /// Returns the first curve of a sweep.
  int64_t curveOf(int32_t sweep) const {
    return std::ranges::find(ofCurve, sweep) - ofCurve.begin();
  }

  std::vector<size_t> keys;                      ///< These are places among the table's keyNames.
  std::vector<std::vector<std::string>> values;  ///< Each sweep has one for each key.
  std::vector<int32_t> ofCurve;
  std::optional<Tie> tie;
};

/// Finds a table's sweeps, in the order of their first curves. The kernel that served a row is a
/// key only where two rows differ in nothing else, since many ops switch kernels by the shape.
Sweeps sweepsOf(const Table& table);

/// Finds the sweeps as sweepsOf does, but never takes the kernel for a key.
Sweeps sweepsAcrossKernelsOf(const Table& table);

/// Returns the indices in `keys` of the keys in which the sweeps differ.
std::vector<size_t> tellingKeysOf(const Sweeps& sweeps);

}  // namespace batchscope::profiling
