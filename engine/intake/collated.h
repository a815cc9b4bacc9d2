#pragma once

// This is the one reading of where a batch's sequences lie, which every area uses.

#include <optional>

#include "engine/intake/answer_sets.h"
#include "engine/intake/labels.h"
#include "engine/intake/offsets.h"
#include "engine/intake/shard.h"
#include "kernels/intake/surveys.h"

namespace batchscope::intake {

/// What a batch is read for. To a model, a slot is a token unless a tensor says that it is not, so
/// position ids are numbered without guesses at padding.
enum class Reading : uint8_t {
  AsTrained,
  ToNumber,             ///< Any position ids that the batch has are passed over.
  AsNumbered,           ///< The batch's M-RoPE ids may show boundaries and filler.
  AsNumberedRowsFirst,  ///< It is like AsNumbered, but the batch axis comes first in those ids.
};

/// A batch as its trainer collated it, on a device. It points into the batch. However broken the
/// batch is, its spans cover its slots.
struct Collated {
  SlotFields fields;
  const Dialect* detected = &paddedDialect();
  /// This is the detected dialect, unless --dialect is given.
  const Dialect* dialect = &paddedDialect();
  std::optional<Offsets> offsets;
  Shard shard;
  int64_t base = 0;  ///< This is the least unmasked position.

  /// This is the shape as it is read. Offsets that have only one row join all the stored rows into
  /// one.
  int64_t rows = 0;
  int64_t width = 0;

  LabelReading labels;
  FoundTask task;
  /// These are the pairs of a preference batch, or the groups of a rollout.
  std::vector<AnswerSet> answerSets;
  SlotTensors tensors;
  MaskSurvey maskSurvey;
  /// This surveys the loss mask's stored values, which `tensors` has only as flags.
  /// It has each mask that decides what is trained.
  std::vector<std::pair<const Field*, MaskSurvey>> trainedMaskSurveys;
  Segments storedRows;
  SpanLayout layout;
  HostArray<int64_t> spanOffsets;
  FoundSequences sequences;

  bool isJoined() const { return rows != fields.rows; }

  /// Returns whether the model would take its boundaries from an attention mask, if it were given
  /// one.
  bool maskOverridesBoundaries() const { return !isJoined() && dialect->obeysMask; }

  SequenceTexts texts() const { return {tensors.ids, sequences, labels.shift()}; }

  int64_t slotCount() const { return rows * width; }

  /// Returns the values that number the spans, or an empty buffer in a dialect that has none.
  Buffer<const int64_t> spanNumbers() const;
};

/// Reads a batch as it was collated. Throws Error unless isCollated holds for it.
Collated readCollated(const Context& context, const Batch& batch,
                      Reading reading = Reading::AsTrained);

}  // namespace batchscope::intake
