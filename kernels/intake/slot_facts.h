#pragma once

// Finds the padding, the sequences and the shift of the labels of a collated batch, given its
// spans. Devices agree exactly.

#include <cstdint>
#include <optional>

#include "kernels/common/marks.h"
#include "kernels/intake/marks.h"

namespace batchscope::intake {

/// Each of these buffers has one element for each slot, or is empty if the batch lacks it.
struct SlotTensors {
  Buffer<const int64_t> ids;
  Buffer<const int64_t> labels;
  Buffer<const uint8_t> lossMask;
  Buffer<const int64_t> mask;
  Buffer<const uint8_t> paddingMask;
  Buffer<const int64_t> positions;
  Buffer<const uint8_t> atZero;
  Buffer<const int64_t> seqIdx;
  int64_t ignoreIndex = -100;
};

/// What counts as padding, besides what masks and offsets say.
enum class PaddingGuess : uint8_t {
  Nothing,
  ZeroFiller,  ///< The run of one id at position 0 that closes a row's real slots is padding.
  Any,         ///< Filler and runs of the pad id are padding.
};

struct SpanLayout {
  Segments rows;   ///< They are all of one width, unless they are those of a dataset.
  Segments spans;  ///< Each of them lies in one row.
  /// The rows that may end in filler. Rows that are joined were still filled one by one.
  Segments filledRows;
  /// It has the real length of each span, and is empty if no offsets tell them.
  Buffer<const int64_t> realLengths;
  /// If this is set, runs of that id that open or close a row are padding.
  std::optional<int64_t> padId;
  /// It is set if the pad id is known to differ from EOS. Otherwise the pad on either side of the
  /// text is real, since it may be BOS or EOS.
  bool padIsDistinct = false;
  PaddingGuess guess = PaddingGuess::Any;

  /// It has a Seam for each slot, and is empty unless the batch may be a context-parallel shard.
  Buffer<const uint8_t> seams;
};

struct FoundSequences {
  Buffer<uint8_t> facts;  ///< Each slot has a SlotFact.

  // Each of these has an entry for each sequence.
  Buffer<const int64_t> spans;
  Buffer<const int64_t> firstSlots;
  Buffer<const int64_t> lastSlots;
  Buffer<const int64_t> lengths;

  int64_t tokens = 0;
  int64_t longest = 0;

  int64_t count() const { return spans.size(); }
};

/// Finds the sequences in two steps, with one wait for the device between them.
class SequenceSearch {
 public:
  SequenceSearch(Device& device, const SlotTensors& tensors, const SpanLayout& layout);

  /// Returns the facts so far, which already tell which slots are real, and which are marked.
  Span<const uint8_t> facts() const { return facts_; }

  /// Sets every fact but SlotFact::Live.
  FoundSequences finish(Device& device) const;

 private:
  Buffer<uint8_t> facts_;
  Buffer<const int64_t> rowOffsets_;
  MarkedInEach real_;
  MarkedList<uint8_t> spans_;
  Fetch<int64_t> tokens_;
  Fetch<int64_t> longest_;
};

inline FoundSequences findSequences(Device& device, const SlotTensors& tensors,
                                    const SpanLayout& layout) {
  return SequenceSearch(device, tensors, layout).finish(device);
}

/// Returns a Vote for each slot. The batch must have ids and labels.
Buffer<const uint8_t> voteOnShift(Device& device, const SlotTensors& tensors,
                                  const SpanLayout& layout, Span<const uint8_t> facts);

/// Sets SlotFact::Live on the marked slots whose label the loss sees. Unless the labels are
/// shifted, it never sees the first column of a stored row.
void markLive(Device& device, const Segments& storedRows, bool shifted, Span<uint8_t> facts);

/// Returns the ids where the mask is not 0, and the ignore index elsewhere.
Buffer<const int64_t> deriveLabels(Device& device, Span<const int64_t> ids,
                                   Span<const int64_t> mask, int64_t ignoreIndex);

}  // namespace batchscope::intake
