#pragma once

// This is the first half of packing, which knows no layout yet. It decides which tokens stay, and
// how many slots each takes. Devices agree exactly.

#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/device/launch.h"
#include "kernels/packing/marks.h"

namespace batchscope::packing {

struct TokenRows {
  Segments rows;
  Buffer<const int64_t> ids;
  Buffer<const int64_t> targets;
  Buffer<const uint8_t> lossMask;  ///< It may be empty.
  Buffer<const uint8_t> keepMask;  ///< Unless it is empty, it alone says which tokens stay.
  std::vector<int64_t> placeholderIds;
  std::optional<int64_t> padId;
  bool dropsLeadingPads = true;
  int64_t ignoreIndex = -100;
};

struct MarkedTokens {
  Buffer<const uint8_t> marks;         ///< Each token has a TokenMark.
  Buffer<const int64_t> placeholders;  ///< These tokens are placeholders that are kept.
};

MarkedTokens markTokens(Device& device, const TokenRows& tokens);

/// A *piece* is a placeholder, or a run of a row's other tokens that are all kept or all dropped.
struct SplicedRows {
  Segments tokensOfPieces;
  Segments slotsOfPieces;  ///< They lie end to end, as if there were no padding.
  HostArray<int64_t> lengths;
  HostArray<uint8_t> opensWithTarget;
};

/// `replacements` has one segment for each placeholder.
SplicedRows spliceRows(Device& device, const TokenRows& tokens, const MarkedTokens& marked,
                       const Segments& replacements);

}  // namespace batchscope::packing
