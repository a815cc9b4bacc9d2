#pragma once

#include <cstdint>

#include "kernels/device/launch_shares.h"

namespace batchscope::intake {

struct SurveyMask {
  static constexpr int itemsPerThread = 32;

  /// These are the places in `found`.
  enum Total : uint8_t { Least, Greatest, FirstHidden, FirstHiddenId };

  Span<const int64_t> mask;
  Span<int64_t> found;

  BATCHSCOPE_KERNEL void operator()(Share slots) const {
    int64_t least = INT64_MAX;
    int64_t greatest = INT64_MIN;
    int64_t firstHidden = INT64_MAX;
    slots.forEach([&](int64_t slot) {
      least = lesser(least, mask[slot]);
      greatest = greater(greatest, mask[slot]);
      firstHidden = lesser(firstHidden, slot | (mask[slot] == 0 ? 0 : INT64_MAX));
    });
    atomically<Atomic::Min>(found[Least], least);
    atomically<Atomic::Max>(found[Greatest], greatest);
    atomically<Atomic::Min>(found[FirstHidden], firstHidden);
  }
};

/// Runs once, after SurveyMask, and looks up the id of the first hidden slot.
struct ReadFirstHiddenId {
  Span<const int64_t> ids;
  Span<int64_t> found;

  BATCHSCOPE_KERNEL void operator()(int64_t /*item*/) const {
    if (const int64_t slot = found[SurveyMask::FirstHidden]; slot < ids.size()) {
      found[SurveyMask::FirstHiddenId] = ids[slot];
    }
  }
};

struct SurveyPositions {
  static constexpr bool gainsFromAvx512 = true;
  static constexpr int itemsPerThread = 32;

  Span<const int64_t> positions;
  Span<const int64_t> mask;  ///< An empty mask hides nothing.
  Span<uint8_t> atZero;
  Span<int64_t> found;  ///< It has the least unmasked position, and the number of jumps.

  BATCHSCOPE_KERNEL void operator()(Share slots) const {
    int64_t least = INT64_MAX;
    int64_t jumps = 0;
    const auto take = [&](int64_t slot, int64_t previous, bool isUnmasked) {
      const int64_t position = positions[slot];
      atZero[slot] = bitsIf(position == 0, 1);
      least = lesser(least, isUnmasked ? position : INT64_MAX);
      const uint64_t rise = static_cast<uint64_t>(position) - static_cast<uint64_t>(previous);
      jumps += static_cast<int64_t>(position != 0) & static_cast<int64_t>(rise != 1);
    };
    if (slots.begin == 0) {
      take(0, -1, mask.empty() || mask[0] != 0);
      slots.begin += slots.step;
    }
    if (mask.empty()) {
      slots.forEach([&](int64_t slot) { take(slot, positions[slot - 1], true); });
    } else {
      slots.forEach([&](int64_t slot) { take(slot, positions[slot - 1], mask[slot] != 0); });
    }
    atomically<Atomic::Min>(found[0], least);
    atomically<Atomic::Add>(found[1], jumps);
  }
};

}  // namespace batchscope::intake
