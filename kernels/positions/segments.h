#pragma once

// These cut the ids into segments, which are runs of text, image or video tokens. Devices agree
// exactly.

#include <cstdint>

#include "kernels/common/maybe_id.h"
#include "kernels/device/launch.h"
#include "kernels/positions/layout.h"

namespace batchscope::positions {

struct SpecialIds {
  MaybeId image;
  MaybeId video;
  MaybeId start;
  MaybeId end;
  MaybeId videoStart;  ///< With `videoEnd`, it is a second pair of markers.
  MaybeId videoEnd;
  /// It and `closesVideo` are text tokens, between which the image id stands for video.
  MaybeId opensVideo;
  MaybeId closesVideo;
};

/// Lists the real tokens that open a sequence. `slots` has the slot of each real token, and
/// `numbers`, if not empty, the number that a mask or `seq_idx` gives each slot.
Buffer<const int64_t> listSequenceStarts(Device& device, Span<const int64_t> slots,
                                         Span<const uint8_t> facts, Span<const int64_t> numbers);

/// Returns the TokenClass of each token.
Buffer<const uint8_t> classifyTokens(Device& device, const Segments& sequences,
                                     Span<const int64_t> ids, const SpecialIds& special);

/// A stretch of an expanded prompt.
struct Piece {
  int64_t value = 0;  ///< It is the first token to copy, or else the id to repeat.
  bool isCopied = false;
};

Buffer<const int64_t> copyPieces(Device& device, const Segments& lengths, Span<const Piece> pieces,
                                 Span<const int64_t> ids);

/// Lists the tokens whose `mm_token_type_ids` are not those of their class.
Buffer<const int64_t> listWrongTypes(Device& device, Span<const int64_t> types,
                                     Span<const uint8_t> classes);

}  // namespace batchscope::positions
