#pragma once

// The bin packers. Each step depends on the last, so they run on the host.

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/core/progress.h"

namespace batchscope::plan {

/// The strategies are in the order of strategyOption's choices.
enum class Strategy : uint8_t { None, Sequential, FirstFit, BestFit };

inline constexpr std::array allStrategies{Strategy::None, Strategy::Sequential, Strategy::FirstFit,
                                          Strategy::BestFit};

std::string_view nameOf(Strategy strategy);

/// Returns a text such as "best fit decreasing, as in TRL".
std::string_view descriptionOf(Strategy strategy);

inline bool wantsFallingSizes(Strategy strategy) {
  return strategy == Strategy::FirstFit || strategy == Strategy::BestFit;
}

/// Items that follow each other in the order of packing, and go into one bin.
struct Placed {
  int64_t bin = 0;
  int64_t count = 0;
};

/// Packs the sizes into bins in the order given. Each size must be from 1 to `capacity`. Bins are
/// numbered as they open.
std::vector<Placed> packBins(std::span<const int64_t> sizes, int64_t capacity, Strategy strategy,
                             Progress& progress);

}  // namespace batchscope::plan
