#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/core/index_range.h"
#include "engine/packing/geometry.h"
#include "engine/report/finding.h"

namespace batchscope::packing {

/// The figures of a packed batch. They are those of all CP ranks together.
struct PackSummary {
  Geometry geometry;
  HostArray<int64_t> lengths;  ///< They leave out the layout's padding.
  /// In THD these are cu_seqlens. In BSHD they say where each row begins in the flat table.
  HostArray<int64_t> offsets;
  int64_t tokens = 0;
  int64_t keptPads = 0;  ///< This many pad ids count among the tokens.
  int64_t maxPaddedLength = 0;
  int64_t thdSlots = 0;
  int64_t bshdSlots = 0;
  int64_t thdPairs = 0;
  int64_t bshdPairs = 0;
  std::vector<Finding> findings;  ///< Their offenders are tokens, and not slots.
  std::vector<std::string> notes;

  bool isThd() const { return geometry.layout == Layout::Thd; }

  int64_t sequenceCount() const { return lengths.size(); }

  int64_t slotCount() const { return isThd() ? thdSlots : bshdSlots; }

  int64_t pairs() const { return isThd() ? thdPairs : bshdPairs; }

  IndexRange slotsOfSequence(int64_t sequence) const {
    return {offsets[sequence], offsets[sequence + 1]};
  }

  int64_t sequenceAt(int64_t slot) const;
  std::vector<int64_t> paddedLengths() const;

  /// Returns a text such as "2 sequences · 16 tokens · 20.0% padding added".
  std::string headline() const;

  /// Returns what `pack --json` prints.
  std::string toJson() const;
};

}  // namespace batchscope::packing
