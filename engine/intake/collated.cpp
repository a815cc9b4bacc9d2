#include "engine/intake/collated.h"

#include <algorithm>

#include "engine/core/options.h"
#include "engine/intake/chunk.h"
#include "engine/intake/lengths.h"
#include "engine/intake/loss_masks.h"
#include "engine/intake/roles.h"
#include "engine/intake/rows.h"
#include "engine/intake/task_evidence.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"
#include "kernels/intake/square_mask.h"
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
Buffer<const uint8_t> startsByPosition(Device& device, const Batch& stored, const Collated& batch,
                                       const PositionSurvey& survey) {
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
  const Whole* whole = stored.whole();
  return markResets(device, batch.storedRows, tensors.positions, tensors.mask,
                    whole != nullptr ? upload(device, std::vector{whole->conventions.base})
                                     : survey.baseOnDevice());
}

/// The spans that some StartMarks show.
struct Starts {
  Starts(Device& device, const Buffer<const uint8_t>& marks)
      : counted(device, marks),
        slots(marks.empty() ? MarkedList<uint8_t>()
                            : MarkedList<uint8_t>(device, marks, StartMark::Starts)) {}

  int64_t resets() const { return counted.count(StartMark::Resets); }

  CountedMarks<uint8_t> counted;
  MarkedList<uint8_t> slots;
};

/// Returns whether positions start again within a row. Those that never rise at all are broken.
bool positionsReset(Device& device, const Collated& batch, int64_t resets) {
  return resets > 0 && (8 * resets < batch.slotCount() || batch.tensors.positions.empty() ||
                        reduce(device, batch.tensors.positions, Reduction::Max) > batch.base);
}

Buffer<const uint8_t> startsBySquareMask(Device& device, const Batch& stored,
                                         const Collated& batch) {
  if (!stored.squareMask || batch.tensors.mask.empty()) {
    return {};
  }
  return markSquareStarts(device, batch.storedRows, upload(device, stored.squareMask->sees),
                          batch.tensors.mask);
}

void layOutByOffsets(Device& device, const Batch& stored, const Offsets& offsets,
                     std::optional<int64_t> cp, Collated& batch) {
  if (offsets.spans.rowCount == 1 && batch.rows > 1) {
    batch.width *= std::exchange(batch.rows, 1);
    batch.layout.rows = evenRows(device, 1, batch.width);
  }
  batch.shard.count = shardCountOf(offsets, batch.width, cp);
  const bool isRowCut =
      batch.shard.count == 1 && stored.trainer != nullptr && stored.trainer->mayCutWholeRow();
  if (isRowCut) {
    batch.shard.count = shardCountOf(offsets, batch.width, cp, Cut::Row);
  }
  const bool mayBeSlice = stored.trainer != nullptr && stored.trainer->cut == Cut::Slices;
  if (batch.shard.count > 1 && !cp && !mayBeSlice &&
      followUncutOffsets(device, batch.layout.rows, batch.tensors.positions, offsets.spans)) {
    batch.shard.count = 1;
  }
  if (isRowCut && batch.shard.count > 1) {
    // The offsets are those of the whole row, and say nothing of this rank's slots.
    batch.spanOffsets = evenOffsets(batch.rows, batch.width);
    return;
  }
  const OffsetSpans spans = spansOf(offsets, batch.rows, batch.width, batch.shard.count);
  batch.spanOffsets = spans.offsets;
  batch.layout.realLengths = upload(device, spans.realLengths);
  if (!std::ranges::includes(spans.offsets, evenOffsets(batch.fields.rows, batch.fields.width))) {
    // Sequences run on from one stored row into the next.
    batch.layout.filledRows = batch.layout.rows;
  }
}

/// Each row starts a span, and so does each change of the values that number the spans.
void layOutByNumbers(Device& device, const Batch& stored, Collated& batch) {
  if (const Buffer<const int64_t> numbers = batch.spanNumbers(); !numbers.empty()) {
    const Buffer<const int64_t> starts =
        listMarked(device, markRunStarts(device, batch.storedRows, numbers, 0), StartMark::Starts);
    batch.spanOffsets = closedBy(starts.download(device), batch.slotCount());
    return;
  }
  std::vector<int64_t> offsets;
  std::ranges::unique_copy(
      stored.chunk ? stored.chunk->sampleOffsets : evenOffsets(batch.rows, batch.width),
      std::back_inserter(offsets));
  batch.spanOffsets = HostArray<int64_t>::copyOf(offsets);
}

void layOutByStarts(Device& device, const Batch& stored, const Starts& starts, Collated& batch) {
  if (starts.counted.marks().empty()) {
    layOutByNumbers(device, stored, batch);
  } else {
    batch.spanOffsets = closedBy(starts.slots.indices(device).download(device), batch.slotCount());
  }
}

/// Beside labels only a loss mask counts. Without them, the labels are derived from any of several.
std::vector<const Field*> masksOfTraining(const Batch& stored, const SlotFields& fields) {
  std::vector<const Field*> masks{fields.lossMask};
  if (stored.find(roles::labels) == nullptr && fields.ids != nullptr) {
    masks.push_back(stored.find(roles::trainedMask));
    for (const std::string_view name : roles::narrowingMasks) {
      masks.push_back(masks[1] != nullptr ? stored.find(name) : nullptr);
    }
  }
  std::erase(masks, nullptr);
  masks.erase(std::ranges::unique(masks).begin(), masks.end());
  return masks;
}

/// Loads the tensors, and begins the passes over them that need nothing else.
PositionSurvey loadAndSurvey(const Context& context, const Batch& stored, Reading reading,
                             Collated& batch) {
  Device& device = context.device;
  SlotTensors& tensors = batch.tensors;
  tensors = batch.fields.load(context, batch.storedRows);
  batch.maskSurvey = {device, tensors.mask, tensors.ids};
  if (reading == Reading::AsTrained) {
    for (const Field* mask : masksOfTraining(stored, batch.fields)) {
      batch.trainedMaskSurveys.emplace_back(
          mask, MaskSurvey(device, context.loadWholeNumbers(*mask->tensor()), {}));
    }
  }
  PositionSurvey positions(device, tensors.positions, tensors.mask);
  if (batch.fields.axisPositions == nullptr) {
    tensors.atZero = positions.atZero();
  }
  return positions;
}

void readShard(Device& device, const Batch& stored, const PositionSurvey& survey,
               std::optional<int64_t> cp, Collated& batch) {
  const Buffer<const int64_t>& positions = batch.tensors.positions;
  if (batch.dialect->showsShardInPositions && !survey.alwaysCountsFromZero()) {
    batch.shard = findShard(device, batch.storedRows, positions, cp);
  }
  const bool mayCutRow = stored.trainer != nullptr && stored.trainer->mayCutWholeRow();
  const bool mayBeRowShard = mayCutRow && cp > 1 && batch.shard.count == 1 && !batch.offsets;
  if (mayBeRowShard && showRowZigzag(device, batch.storedRows, positions)) {
    batch.shard.count = cp.value_or(1);
  }
  if (batch.slotCount() > 0 && (batch.shard.count > 1 || (mayBeRowShard && positions.empty()))) {
    batch.layout.seams =
        markSeams(device, batch.layout.rows, positions,
                  batch.offsets ? batch.spanOffsets : evenOffsets(batch.rows, batch.width));
  }
}

void readPadding(const Context& context, const Batch& stored, Reading reading, Collated& batch) {
  const Settings& settings = stored.settings;
  const std::optional<int64_t> padId = settings.integerIfAny(options::padId);
  const std::vector<int64_t> eosIds = settings.integers(options::eosId);
  batch.layout.padIsDistinct = padId && !eosIds.empty() && std::ranges::count(eosIds, *padId) == 0;
  if (!batch.offsets && batch.fields.mask == nullptr &&
      (!stored.chunk || stored.chunk->mayBePadded || batch.layout.padIsDistinct)) {
    batch.layout.padId = padId;
  }
  const Field* paddingMask = batch.fields.paddingMask;
  const bool usesIt =
      reading == Reading::AsTrained ? batch.dialect->usesPaddingMask : batch.offsets.has_value();
  if (paddingMask != nullptr && usesIt) {
    batch.tensors.paddingMask = toFlags(context.device, context.load(*paddingMask->tensor()));
  }
}

/// Aligns a loss mask that is one slot short with the labels. If the labels were derived from the
/// loss mask, it drops the mask, since they hold it already.
void alignLossMask(const Context& context, const Batch& stored, Collated& batch) {
  const Field* mask = stored.find(roles::lossMask);
  if (batch.labels.kind == LabelReading::Kind::Derived && mask != nullptr &&
      mask->origin == batch.labels.origin) {
    batch.tensors.lossMask = {};
  } else if (batch.labels.kind == LabelReading::Kind::Stored && mask != nullptr &&
             isOneSlotShort(stored, *mask, {batch.fields.rows, batch.fields.width})) {
    const Buffer<const int64_t> aligned =
        alignColumns(context.device, batch.storedRows, context.loadWholeNumbers(*mask->tensor()),
                     1 - batch.labels.expected);
    batch.tensors.lossMask = toFlags(context.device, {aligned.as<const std::byte>(), DType::Int64});
  }
}

/// Reads a chunk's labels as those of its dataset, whatever its own would show.
void readLabelsAsSettled(const Conventions& conventions, Device& device, Collated& batch) {
  batch.labels = conventions.labels;
  batch.task = conventions.task;
  if (!batch.labels.exist()) {
    batch.tensors.labels = {};
  }
  batch.sequences = findSequences(device, batch.tensors, batch.layout);
}

void voteOnLabels(const Context& context, const Batch& stored, Collated& batch) {
  Device& device = context.device;
  const SequenceSearch search(device, batch.tensors, batch.layout);
  const Buffer<const uint8_t> votes =
      voteOnOffset(device, batch.tensors, batch.layout, search.facts(), batch.labels);
  batch.sequences = search.finish(device);
  batch.task = settleTask(context, stored, votes, batch);
  if (batch.task.task == Task::Seq2seq && !votes.empty()) {
    batch.labels = notAligned(stored, *batch.dialect, batch.labels.origin,
                              "the task is seq2seq, since " + batch.task.because);
    batch.tensors.labels = {};
    batch.sequences = findSequences(device, batch.tensors, batch.layout);
  }
}

/// Reads the labels, and then the sequences. Filler is told by its labels, so the sequences depend
/// on the labels, and the vote on their shift and the task depend on the sequences.
void readLabelsAndSequences(const Context& context, const Batch& stored, Collated& batch) {
  Device& device = context.device;
  FoundLabels found = findLabels(context, stored, batch.fields, *batch.dialect, batch.tensors.ids);
  batch.labels = std::move(found.reading);
  batch.tensors.labels = found.values;
  batch.tensors.ignoreIndex = stored.settings.integer(options::ignoreIndex);
  alignLossMask(context, stored, batch);
  if (const Whole* whole = stored.whole()) {
    readLabelsAsSettled(whole->conventions, device, batch);
  } else {
    voteOnLabels(context, stored, batch);
  }
  markLive(device, batch.storedRows, batch.labels.shift() == 1 || !batch.labels.areNextTokens,
           batch.sequences.facts);
}

void readAnswerSets(Device& device, const Batch& stored, Collated& batch) {
  const bool hasEmptyRows = !batch.dialect->isPacked && batch.sequences.count() != batch.rows;
  if (batch.tensors.ids.empty() || batch.shard.count > 1 || stored.chunk) {
    return;
  }
  if (batch.task.task == Task::Rollout && batch.labels.exist()) {
    batch.answerSets = findGroups(device, batch.texts(), TextPart::Prompt);
  } else if (batch.task.task == Task::Preference && !hasEmptyRows) {
    batch.answerSets = findPairs(device, batch.texts());
  } else if (batch.task.task == Task::Causal && !statedTask(stored.settings) && !hasEmptyRows &&
             batch.labels.offset && !batch.dialect->isPacked && !stored.wasRagged &&
             !stored.mayHoldFeatures() && (batch.rows > 2 || stored.has("completion_mask"))) {
    std::vector<AnswerSet> pairs = findPairs(device, batch.texts());
    if (showPreferences(device, batch.texts(), pairs)) {
      batch.task = {Task::Preference, "the second half of the rows has the prompts of the first"};
      batch.answerSets = std::move(pairs);
    }
  }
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
  collated.storedRows = batch.chunk ? uploadSegments(device, batch.chunk->sampleOffsets)
                                    : evenRows(device, fields.rows, fields.width);
  collated.layout.rows = collated.storedRows;
  collated.layout.filledRows = collated.storedRows;
  const PositionSurvey positions = loadAndSurvey(context, batch, reading, collated);
  context.progress.report("Finding the sequences", 0.2);

  const Starts positionStarts(device, startsByPosition(device, batch, collated, positions));
  const Starts squareStarts(device, reading == Reading::AsTrained
                                        ? startsBySquareMask(device, batch, collated)
                                        : Buffer<const uint8_t>());
  const Whole* whole = batch.whole();
  collated.base = whole != nullptr ? whole->conventions.base : positions.base();
  collated.detected =
      whole != nullptr
          ? whole->conventions.dialect
          : &detectDialect(
                batch, fields,
                {.maskNumbersSegments = collated.maskSurvey.greatest() >= 2,
                 .positionsReset = positionsReset(device, collated, positionStarts.resets()),
                 .squareMaskRestarts = squareStarts.resets() > 0});
  collated.dialect = reading == Reading::AsTrained
                         ? &chooseDialect(batch, fields, *collated.detected)
                         : collated.detected;

  const std::optional<int64_t> givenCp =
      batch.settings.has(options::cp) ? batch.settings.integerIfAny(options::cp) : std::nullopt;
  const Boundaries boundaries = collated.dialect->boundaries;
  collated.offsets = boundaries == Boundaries::Lengths
                         ? offsetsOfLengths(context, batch, fields.rows, fields.width)
                         : readOffsets(context, batch, *collated.dialect, fields.rows,
                                       reading != Reading::AsTrained);
  if (collated.offsets) {
    layOutByOffsets(device, batch, *collated.offsets, givenCp, collated);
  } else if (boundaries == Boundaries::PositionResets) {
    layOutByStarts(device, batch, positionStarts, collated);
  } else if (boundaries == Boundaries::SquareBlocks) {
    layOutByStarts(device, batch, squareStarts, collated);
  } else {
    layOutByNumbers(device, batch, collated);
  }
  if (!batch.origin.joining && !batch.chunk) {
    readShard(device, batch, positions, givenCp, collated);
  }
  collated.layout.spans = uploadSegments(device, collated.spanOffsets);
  readPadding(context, batch, reading, collated);
  if (reading == Reading::AsTrained) {
    readLabelsAndSequences(context, batch, collated);
    readAnswerSets(device, batch, collated);
  } else {
    collated.layout.guess =
        fields.axisPositions != nullptr ? PaddingGuess::ZeroFiller : PaddingGuess::Nothing;
    collated.sequences = findSequences(device, collated.tensors, collated.layout);
  }
  return collated;
}

}  // namespace batchscope::intake
