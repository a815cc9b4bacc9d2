#pragma once

#include <cstdint>

#include "kernels/device/intrinsics.cuh"

namespace batchscope {

/// Tests whether `wanted` begins within a token's text. It may run on through the tokens after it.
struct MatchText {
  static constexpr int weight = 8;

  Span<const int64_t> ids;
  Span<const int64_t> textOffsets;  ///< They are indexed by id.
  Span<const uint8_t> texts;
  Span<const uint8_t> wanted;
  Span<uint8_t> matches;

  BATCHSCOPE_KERNEL void operator()(int64_t token) const {
    bool match = false;
    if (hasText(token)) {
      const int64_t end = textOffsets[ids[token] + 1];
      for (int64_t start = textOffsets[ids[token]]; !match && start < end; ++start) {
        match = matchesFrom(token, start);
      }
    }
    matches[token] = match ? 1 : 0;
  }

  BATCHSCOPE_KERNEL bool hasText(int64_t token) const {
    return token < ids.size() && ids[token] >= 0 && ids[token] < textOffsets.size() - 1 &&
           textOffsets[ids[token]] < textOffsets[ids[token] + 1];
  }

  BATCHSCOPE_KERNEL bool matchesFrom(int64_t token, int64_t place) const {
    for (int64_t index = 0; index < wanted.size(); ++index, ++place) {
      if (place == textOffsets[ids[token] + 1]) {
        if (!hasText(++token)) {
          return false;
        }
        place = textOffsets[ids[token]];
      }
      if (inLowerCase(texts[place]) != inLowerCase(wanted[index])) {
        return false;
      }
    }
    return true;
  }

  BATCHSCOPE_KERNEL static int inLowerCase(int byte) {
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
  }
};

}  // namespace batchscope
