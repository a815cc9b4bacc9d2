#pragma once

// From the spans of a collated batch to its padding, its sequences and the shift of its labels.
// Devices agree exactly.

#include <cstdint>
#include <optional>

#include "kernels/common/marks.h"
#include "kernels/intake/marks.h"

namespace batchscope::intake {

/// One element for each slot. What the batch lacks is empty.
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
  ZeroFiller,  ///< the run of one id, at position 0, that closes a row's real slots
  Any,         ///< filler, and runs of the pad id
};

struct SpanLayout {
  Segments rows;   ///< They are all of one width, unless they are those of a dataset.
  Segments spans;  ///< each lies in one row
  /// The rows that may end in filler. Rows that are joined were still filled one by one.
  Segments filledRows;
  Buffer<const int64_t> realLengths;  ///< of each span; empty if no offsets tell them
  /// Set if runs of it that open or close a row are padding.
  std::optional<int64_t> padId;
  /// Whether the pad id cannot be BOS or EOS. If it can, the pad beside the text is real.
  bool padIsDistinct = false;
  PaddingGuess guess = PaddingGuess::Any;

  /// It has a Seam for each slot, and is empty unless the batch may be a context-parallel shard.
  Buffer<const uint8_t> seams;
};

struct FoundSequences {
  Buffer<uint8_t> facts;  ///< SlotFact

  // For each sequence.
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

  /// They already tell which slots are real, and which are marked.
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

/// The marks are Vote. It needs ids and labels.
Buffer<const uint8_t> voteOnShift(Device& device, const SlotTensors& tensors,
                                  const SpanLayout& layout, Span<const uint8_t> facts);

/// Unless the labels are shifted, the loss never sees the first column of a stored row.
void markLive(Device& device, const Segments& storedRows, bool shifted, Span<uint8_t> facts);

/// The ids where the mask is not 0, and the ignore index elsewhere.
Buffer<const int64_t> deriveLabels(Device& device, Span<const int64_t> ids,
                                   Span<const int64_t> mask, int64_t ignoreIndex);

}  // namespace batchscope::intake
