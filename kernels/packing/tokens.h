#pragma once

// The first half of packing, which knows no layout yet: which tokens stay, and how many slots each
// takes. Devices agree exactly.

#include <cstdint>
#include <optional>

#include "kernels/device/launch.h"
#include "kernels/packing/marks.h"

namespace batchscope::packing {

struct TokenRows {
  Segments rows;
  Buffer<const int64_t> ids;
  Buffer<const int64_t> targets;
  Buffer<const uint8_t> lossMask;  ///< or empty
  Buffer<const uint8_t> keepMask;  ///< if not empty, it alone says which tokens stay
  Buffer<const int64_t> placeholderIds;
  std::optional<int64_t> padId;
  bool dropsLeadingPads = true;
  int64_t ignoreIndex = -100;
};

struct MarkedTokens {
  Buffer<const uint8_t> marks;         ///< TokenMark
  Buffer<const int64_t> placeholders;  ///< the tokens that are kept placeholders
};

MarkedTokens markTokens(Device& device, const TokenRows& tokens);

struct SplicedRows {
  /// For each token, and once more at the end: the slots that all tokens before it take.
  Buffer<const int64_t> tokenStarts;
  HostArray<int64_t> lengths;
  HostArray<uint8_t> opensWithTarget;
};

/// `replacements` has one segment for each placeholder.
SplicedRows spliceRows(Device& device, const TokenRows& tokens, const MarkedTokens& marked,
                       const Segments& replacements);

}  // namespace batchscope::packing
