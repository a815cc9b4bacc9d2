#include <cmath>

#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/intake/digests.h"
#include "kernels/intake/likeness.h"
#include "kernels/intake/sequence_pairs.h"
#include "kernels/intake/square_mask.h"
#include "kernels/intake/starts.h"
#include "kernels/intake/surveys.h"
#include "kernels/packing/attention.h"
#include "kernels/packing/rules/boundaries.h"
#include "kernels/packing/rules/decoder.h"
#include "kernels/packing/rules/endings.h"
#include "kernels/packing/rules/labels.h"
#include "kernels/packing/rules/padding.h"
#include "kernels/packing/rules/positions.h"
#include "kernels/packing/rules/sequences.h"
#include "kernels/packing/rules/token_values.h"
#include "kernels/packing/view_marks.h"
#include "kernels/selftest/checks.h"

namespace batchscope::selftest {
namespace {

/// Rows whose values come from tiny ranges, so that every kind of boundary, padding and fault turns
/// up.
struct SeededRows {
  SeededRows(int64_t rowCount, int64_t rowWidth)
      : rows(rowCount),
        width(rowWidth),
        ids(seededArray<int64_t>(rows * width, 0, 3)),
        mask(seededArray<int64_t>(rows * width, 0, 15)),
        positions(seededArray<int64_t>(3 * rows * width, 0, 7)) {}

  int64_t rows;
  int64_t width;
  HostArray<int64_t> ids;
  HostArray<int64_t> mask;
  HostArray<int64_t> positions;
};

struct CollatedOnDevice {
  CollatedOnDevice(Device& device, const SeededRows& seeded) {
    const int64_t slots = seeded.ids.size();
    tensors.ids = upload(device, seeded.ids);
    tensors.mask = upload(device, seeded.mask);
    tensors.positions = upload(device, seeded.positions.slice(0, slots));
    tensors.atZero = flagWithin(device, tensors.positions, 0, 0);
    tensors.seqIdx = tensors.ids;
    tensors.labels = intake::deriveLabels(device, tensors.positions, tensors.ids, -100);

    layout.rows = evenRows(device, seeded.rows, seeded.width);
    layout.spans = evenRows(device, 4 * seeded.rows, seeded.width / 4);
    layout.filledRows = layout.rows;
    layout.padId = 0;
    layout.seams = flagWithin(device, tensors.mask, 1, 1);
    sequences = findSequences(device, tensors, layout);
    intake::markLive(device, layout.rows, true, sequences.facts);
  }

  packing::CollatedSlots slots() const { return {tensors, layout, sequences}; }

  intake::SlotTensors tensors;
  intake::SpanLayout layout;
  intake::FoundSequences sequences;
};

Outputs startOutputs(Device& device, const SeededRows& seeded) {
  const Segments rows = evenRows(device, seeded.rows, seeded.width);
  const Buffer<const int64_t> ids = upload(device, seeded.ids);
  const Buffer<const int64_t> mask = upload(device, seeded.mask);
  const Buffer<const uint8_t> atZero = intake::flagZeroOnAllAxes(
      device, rows, upload(device, seeded.positions), {3, rows.items, seeded.width, 1});
  const auto [voters, own, next, countingUp, noFlags] =
      intake::countLikeness(device, rows, ids, ids, seeded.width, -1);
  const intake::MaskSurvey ofMask(device, mask, ids);
  const intake::PositionSurvey ofPositions(device, ids, mask);
  return downloadAll(
      device,
      upload(device,
             std::vector{voters, own, next, countingUp, noFlags, ofMask.least(), ofMask.greatest(),
                         ofMask.firstHiddenId().value_or(-1), ofPositions.base()}),
      ofPositions.atZero(), intake::markRunStarts(device, rows, ids, 1),
      intake::markResets(device, rows, ids, mask, ofPositions.baseOnDevice()),
      intake::markZeroResets(device, rows, atZero, mask));
}

Outputs ruleOutputs(Device& device, const SeededRows& seeded) {
  const CollatedOnDevice batch(device, seeded);
  const Buffer<const int64_t> placeholders = upload(device, std::vector<int64_t>{3});
  const packing::LabelRules rules{.shift = 1,
                                  .followIds = true,
                                  .padIsDistinct = true,
                                  .padId = {0},
                                  .ids = {.lastToken = 5, .unknownId = {1}}};
  const packing::LabelFaults found =
      packing::LabelScreening(device, batch.slots(), {{3}, {2}}, rules)
          .finish(device, batch.slots());
  const packing::CollatedMarks marks = packing::markCollatedSlots(
      device, batch.layout.rows, batch.tensors.ids, batch.sequences.facts, placeholders, 1);
  return downloadAll(
      device, found.evidence.marks(), found.faults.marks(),
      found.slotsWith(device, packing::LabelFault::Mismatch),
      findPositionFaults(device, batch.slots(), 0),
      findDoubleBos(device, batch.slots(), 1).list(device),
      markEndings(device, batch.slots(), found.suspects, {.ids = {2}, .shift = 1, .mayPad = true}),
      findUnsupervised(device, batch.slots(), found.evidence.marks()).list(device),
      listStrayChanges(device, batch.slots(), filled(device, seeded.rows, 100)), marks.slots,
      marks.tokens, packing::markSourceTokens(device, batch.sequences.facts));
}

Outputs idOutputs(Device& device, const SeededRows& seeded) {
  const CollatedOnDevice batch(device, seeded);
  const Buffer<const uint8_t> evidence = screenIds(device, batch.slots(), {1, {1}});
  const packing::DecoderRows decoder{.rows = batch.layout.rows,
                                     .labels = batch.tensors.labels,
                                     .inputs = batch.tensors.ids,
                                     .mask = batch.tensors.mask,
                                     .padId = {0},
                                     .startId = {1}};
  return downloadAll(
      device, evidence, listBadIds(device, batch.slots(), {device, evidence}, {3}, {}),
      listUnknownTokens(device, batch.slots(), 1),
      findAttendedPadding(device, batch.slots(), 1, 1).list(device),
      findPaddingBeforeAnswers(device, batch.slots(), 1).list(device),
      flagGaps(device, batch.slots()), markHiddenSlots(device, batch.slots(), {0}, seeded.width),
      listInnerResets(device, batch.slots()), findDecoderFaults(device, decoder),
      alignColumns(device, batch.layout.rows, batch.tensors.ids, -1));
}

Outputs answerOutputs(Device& device, const SeededRows& seeded) {
  const CollatedOnDevice batch(device, seeded);
  const intake::SequenceTexts texts{batch.tensors.ids, batch.sequences, 1};
  const int64_t pairs = batch.sequences.count() / 2;
  const intake::PairLikeness likeness =
      compareSequences(device, texts, countingUp(device, pairs), countingUp(device, pairs, pairs));
  std::vector<float> advantages(seeded.rows, 1);
  advantages.front() = NAN;
  const Buffer<const float> values = upload(device, advantages);
  return downloadAll(
      device, likeness.sharedTokens, likeness.promptTokens, likeness.partingSlots,
      fingerprintSequences(device, texts, intake::TextPart::Whole),
      fingerprintSequences(device, texts, intake::TextPart::EveryToken),
      fingerprintSequences(device, texts, intake::TextPart::Prompt),
      intake::listOccurrences(device, batch.layout.rows, batch.tensors.ids, countingUp(device, 3)),
      listNonFinite(device, batch.layout.rows, batch.slots(), {values, 0, true}, 1));
}

Outputs squareMaskOutputs(Device& device, const SeededRows& seeded, const Bytes& entries) {
  const CollatedOnDevice batch(device, seeded);
  const Buffer<const uint8_t> sees =
      intake::readSquareMask(device, {upload(device, entries), DType::Float32}, {seeded.width})
          .sees;
  const packing::SquareMaskOnSpans mask{sees, seeded.width, batch.sequences.facts,
                                        batch.layout.spans.offsets};
  Outputs outputs =
      downloadAll(device, intake::flagAttending(device, batch.layout.rows, sees, seeded.width),
                  findCrossings(device, mask), listSeenLabels(device, mask, 1),
                  intake::markSquareStarts(device, batch.layout.rows, sees, batch.tensors.mask));
  for (const HostArray<uint8_t>& level : summarisePairs(device, mask)) {
    outputs.push_back(level.as<std::byte>());
  }
  return outputs;
}

}  // namespace

std::vector<Check> collatedChecks(int64_t size) {
  const SeededRows seeded(size / 256 + 1, 256);
  const auto side = 4 * static_cast<int64_t>(std::sqrt(size) / 6 + 1);
  const SeededRows square(2, side);
  const Bytes entries = seededArray<float>(2 * side * side, -1100, 0).as<std::byte>();

  std::vector<Check> checks;
  checks.emplace_back("find span starts",
                      [=](Device& device) { return startOutputs(device, seeded); });
  checks.emplace_back("find sequences and shift", [=](Device& device) {
    const CollatedOnDevice batch(device, seeded);
    const intake::FoundSequences& found = batch.sequences;
    intake::SpanLayout withoutPadId = batch.layout;
    withoutPadId.padId = std::nullopt;
    return downloadAll(device, findSequences(device, batch.tensors, withoutPadId).facts,
                       found.facts, found.firstSlots, found.lastSlots, found.lengths,
                       voteOnShift(device, batch.tensors, batch.layout, found.facts));
  });
  checks.emplace_back("find sequences, then faults",
                      [=](Device& device) { return ruleOutputs(device, seeded); });
  checks.emplace_back("judge ids and padding",
                      [=](Device& device) { return idOutputs(device, seeded); });
  checks.emplace_back("compare answers",
                      [=](Device& device) { return answerOutputs(device, seeded); });
  checks.emplace_back("digest a batch", [=](Device& device) {
    const CollatedOnDevice batch(device, seeded);
    const auto [digest, attention] =
        digestSequences(device, batch.layout.spans, batch.tensors.ids, batch.sequences);
    return downloadAll(
        device, upload(device, std::vector{digest, static_cast<uint64_t>(attention),
                                           intake::digestValues(device, batch.tensors.ids)}));
  });
  checks.emplace_back("read a square mask",
                      [=](Device& device) { return squareMaskOutputs(device, square, entries); });
  return checks;
}

}  // namespace batchscope::selftest
