#include "engine/intake/collated.h"

#include <algorithm>

#include "engine/core/options.h"
#include "engine/intake/rows.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"
#include "kernels/intake/starts.h"

namespace batchscope::intake {
namespace {

SlotFields fieldsFor(const Batch& batch, Reading reading) {
  SlotFields fields = findSlotFields(batch);
  if (reading != Reading::AsTrained) {
    fields.positions = nullptr;
  }
  if (reading == Reading::ToNumber) {
    fields.axisPositions = nullptr;
  }
  if (reading == Reading::AsNumberedRowsFirst) {
    std::swap(fields.axes.axis, fields.axes.row);
  }
  return fields;
}

/// Returns a StartMark for each slot, going by the position ids. The result is empty without
/// position ids, and where offsets settle the matter.
Buffer<const uint8_t> startsByPosition(Device& device, const Batch& stored, const Collated& batch) {
  const SlotTensors& tensors = batch.tensors;
  if (detectDialect(stored, batch.fields, {}).isPacked && !stored.settings.has(dialectOption)) {
    return {};
  }
  if (batch.fields.axisPositions != nullptr) {
    return markZeroResets(device, batch.storedRows, tensors.atZero, tensors.mask);
  }
  if (tensors.positions.empty()) {
    return {};
  }
  return markResets(device, batch.storedRows, tensors.positions, tensors.mask, batch.base);
}

void layOutByOffsets(Device& device, const Offsets& offsets, std::optional<int64_t> cp,
                     Collated& batch) {
  if (offsets.spans.rowCount == 1 && batch.rows > 1) {
    batch.width *= std::exchange(batch.rows, 1);
    batch.layout.rows = evenRows(device, 1, batch.width);
  }
  batch.shard.count = shardCountOf(offsets, batch.width, cp);
  const OffsetSpans spans = spansOf(offsets, batch.rows, batch.width, batch.shard.count);
  batch.spanOffsets = spans.offsets;
  batch.layout.realLengths = upload(device, spans.realLengths);
  if (!std::ranges::includes(spans.offsets, evenOffsets(batch.fields.rows, batch.fields.width))) {
    // Sequences run on from one stored row into the next.
    batch.layout.filledRows = batch.layout.rows;
  }
}

void layOutByStarts(Device& device, const Buffer<const uint8_t>& positionStarts, Collated& batch) {
  const Buffer<const uint8_t> starts =
      batch.dialect->boundaries == Boundaries::PositionResets
          ? positionStarts
          : Buffer<const uint8_t>(markRunStarts(device, batch.storedRows, batch.spanNumbers(), 0));
  batch.spanOffsets =
      closedBy(listMarked(device, starts, StartMark::Starts).download(device), batch.slotCount());
}

void readPadding(const Context& context, const Settings& settings, Reading reading,
                 Collated& batch) {
  const std::optional<int64_t> padId = settings.integerIfAny(options::padId);
  const std::optional<int64_t> eosId = settings.integerIfAny(options::eosId);
  batch.layout.padIsDistinct = padId && eosId && padId != eosId;
  if (!batch.offsets && batch.fields.mask == nullptr) {
    batch.layout.padId = padId;
  }
  const Field* paddingMask = batch.fields.paddingMask;
  const bool usesIt =
      reading == Reading::AsTrained ? batch.dialect->usesPaddingMask : batch.offsets.has_value();
  if (paddingMask != nullptr && usesIt) {
    batch.tensors.paddingMask = toFlags(context.device, context.load(*paddingMask->tensor()));
  }
}

/// Reads the labels, and then the sequences. Filler is told by its labels, so the sequences depend
/// on the labels, and the vote on their shift depends on the sequences.
void readLabelsAndSequences(const Context& context, const Batch& stored, Collated& batch) {
  Device& device = context.device;
  FoundLabels found = findLabels(context, stored, batch.fields, *batch.dialect, batch.tensors.ids);
  batch.labels = std::move(found.reading);
  batch.tensors.labels = found.values;
  batch.tensors.ignoreIndex = stored.settings.integer(options::ignoreIndex);
  batch.sequences = findSequences(device, batch.tensors, batch.layout);

  if (!voteOnOffset(device, batch.tensors, batch.layout, batch.sequences.facts, batch.labels) &&
      !batch.dialect->isPacked) {
    batch.labels = notAligned(stored, *batch.dialect, batch.labels.origin,
                              "they follow no ids and are padded on their own, as in seq2seq");
    batch.tensors.labels = {};
    batch.sequences = findSequences(device, batch.tensors, batch.layout);
  }
  markLive(device, batch.storedRows, batch.labels.shift() == 1, batch.sequences.facts);
}

}  // namespace

Buffer<const int64_t> Collated::spanNumbers() const {
  if (dialect->boundaries == Boundaries::SeqIdx && !offsets) {
    return tensors.seqIdx;
  }
  return dialect->boundaries == Boundaries::MaskNumbers ? tensors.mask : Buffer<const int64_t>();
}

Collated readCollated(const Context& context, const Batch& batch, Reading reading) {
  Device& device = context.device;
  Collated collated{.fields = fieldsFor(batch, reading)};
  const SlotFields& fields = collated.fields;
  collated.rows = fields.rows;
  collated.width = fields.width;
  collated.storedRows = evenRows(device, fields.rows, fields.width);
  collated.layout.rows = collated.storedRows;
  collated.layout.filledRows = collated.storedRows;
  collated.tensors = fields.load(context, collated.storedRows);
  context.progress.report("Finding the sequences", 0.2);

  if (!collated.tensors.positions.empty()) {
    collated.base = leastUnmasked(device, collated.tensors.positions, collated.tensors.mask);
  }
  const Buffer<const uint8_t> positionStarts = startsByPosition(device, batch, collated);
  collated.detected = &detectDialect(
      batch, fields,
      {.maskNumbersSegments = reduce(device, collated.tensors.mask, Reduction::Max) >= 2,
       .positionsReset = countMarked(device, positionStarts, StartMark::Resets) > 0});
  collated.dialect = reading == Reading::AsTrained
                         ? &chooseDialect(batch, fields, *collated.detected)
                         : collated.detected;

  const std::optional<int64_t> givenCp =
      batch.settings.has(options::cp) ? batch.settings.integerIfAny(options::cp) : std::nullopt;
  collated.offsets =
      readOffsets(context, batch, *collated.dialect, fields.rows, reading != Reading::AsTrained);
  if (collated.offsets) {
    layOutByOffsets(device, *collated.offsets, givenCp, collated);
  } else {
    layOutByStarts(device, positionStarts, collated);
  }
  if (collated.dialect->showsShardInPositions) {
    collated.shard = findShard(device, collated.storedRows, collated.tensors.positions, givenCp);
  }
  collated.layout.spans = uploadSegments(device, collated.spanOffsets);

  readPadding(context, batch.settings, reading, collated);
  if (reading == Reading::AsTrained) {
    readLabelsAndSequences(context, batch, collated);
  } else {
    collated.layout.guess =
        fields.axisPositions != nullptr ? PaddingGuess::ZeroFiller : PaddingGuess::Nothing;
    collated.sequences = findSequences(device, collated.tensors, collated.layout);
  }
  return collated;
}

}  // namespace batchscope::intake
