#pragma once

// One chat family, as the kernels read it.

#include <cstdint>
#include <string_view>

#include "kernels/chat/marks.h"
#include "kernels/device/host_array.h"
#include "kernels/device/span.h"

namespace batchscope::chat {

/// What a family makes of a spelling that is the longest match at some place.
struct Meaning {
  uint16_t acts = 0;  ///< These are the bits of Act. They are 0 if the family has no marker there.
  /// This is the spelling of the family's own marker, which may be only a prefix of the match.
  uint16_t spelling = 0;
  Role role = Role::None;
  bool hasToken = false;  ///< The vocabulary has an added token for the start of the marker.

  // These say what the spelling is to other families. The last two have a bit for each family.
  bool isForeignStop = false;
  uint32_t foreignPrompts = 0;
  uint32_t foreignAnswers = 0;
};

/// A short stretch of white space, as a number that holds its bytes.
struct Gap {
  static constexpr int longest = 7;
  static constexpr uint64_t tooLong = UINT64_MAX;

  uint64_t bytes = 0;

  static Gap of(std::string_view text) {
    Gap gap;
    for (const char byte : text) {
      gap.append(static_cast<uint8_t>(byte));
    }
    return gap;
  }

  BATCHSCOPE_KERNEL void append(uint8_t byte) {
    bytes = bytes >> (8U * (longest - 1)) != 0 ? tooLong : bytes << 8U | byte;
  }
};

struct Traits {
  bool endsTurnsInEos = false;  ///< Otherwise an EOS that is no marker ends the whole chat.
  bool hasHeaderEnd = false;
  bool hasStoppingHeaders = false;
  bool repeatsBos = false;
  bool hasPreamble = false;
  bool isPlain = false;
  bool addsSpaces = false;  ///< The tokenizer may put a space in front of a text.
  uint8_t unclosedRoles = 0;

  BATCHSCOPE_KERNEL bool mayLackStop(Role role) const {
    return (unclosedRoles >> static_cast<unsigned>(role) & 1U) != 0;
  }
};

struct Grammar {
  HostArray<Meaning> meanings;  ///< It is indexed by spelling.
  HostArray<Gap> gaps;          ///< These may stand between turns. If it is empty, any may.
  HostArray<int64_t> stopIds;   ///< These tokens stop an answer.
  Traits traits;
};

}  // namespace batchscope::chat
