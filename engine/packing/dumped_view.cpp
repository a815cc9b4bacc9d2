#include "engine/packing/dumped_view.h"

#include <algorithm>

#include "engine/core/memory.h"
#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/packing/chat_reading.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/packing/attention.h"
#include "kernels/packing/view_marks.h"

namespace batchscope::packing {
namespace {

/// Returns the spans to draw. Without offsets, each slot of filler may start a span, and such spans
/// are drawn as one.
Spans spansOfCollated(Device& device, const intake::Collated& batch) {
  const HostArray<int64_t> filledSpans = batch.sequences.spans.download(device);
  const HostArray<int64_t> filledLengths = batch.sequences.lengths.download(device);
  std::vector<int64_t> offsets;
  std::vector<int64_t> lengths;
  std::vector<int64_t> sequences;
  int64_t next = 0;
  for (int64_t span = 0; span + 1 < batch.spanOffsets.size(); ++span) {
    const int64_t start = batch.spanOffsets[span];
    const bool filled = next < filledSpans.size() && filledSpans[next] == span;
    if (filled || batch.offsets || start % batch.width == 0 || lengths.back() > 0) {
      offsets.push_back(start);
      lengths.push_back(filled ? filledLengths[next] : 0);
      sequences.push_back(filled ? next++ : Spans::noSequence);
    }
  }
  offsets.push_back(batch.slotCount());
  return {HostArray<int64_t>::copyOf(offsets), HostArray<int64_t>::copyOf(lengths),
          HostArray<int64_t>::copyOf(sequences)};
}

/// Returns how the batch splits among CP ranks. There is no split for a shard, which has been split
/// already, or for pieces that do not divide evenly.
CpSplit splitOf(const intake::Collated& batch, int64_t cp) {
  const HostArray<int64_t> pieces =
      batch.offsets ? batch.spanOffsets : evenOffsets(batch.rows, batch.width);
  const bool divides =
      std::ranges::all_of(pieces, [cp](int64_t offset) { return offset % (2 * cp) == 0; });
  return divides && batch.shard.count == 1 && batch.slotCount() > 0
             ? CpSplit{.cp = cp, .pieces = pieces}
             : CpSplit();
}

void markFindings(Device& device, const std::vector<Finding>& findings,
                  const CollatedMarks& marks) {
  for (const Finding& finding : findings) {
    const uint8_t mark = finding.severity == Severity::Error ? SlotMark::Faulty : SlotMark::Warned;
    const Buffer<const int64_t> offenders = upload(device, finding.offenders);
    addMarks(device, offenders, mark, marks.slots);
    addMarks(device, offenders, mark, marks.tokens);
  }
}

void addSquareMask(Device& device, const intake::SquareMask& mask, const intake::Collated& batch,
                   AsDumped& dumped) {
  requireMemory(batch.slotCount(), 2 * mask.side, "drawing the square mask");
  dumped.squareMaskName = mask.origin;
  dumped.squareSide = mask.side;
  dumped.squareMaskCounts = batch.maskOverridesBoundaries();
  dumped.pairs = summarisePairs(device, {upload(device, mask.sees), mask.side,
                                         batch.sequences.facts, batch.layout.spans.offsets});
}

void addValuesAndAnswers(const Context& context, const intake::Batch& batch,
                         const intake::Collated& collated, const CollatedMarks& marks,
                         BatchView& view) {
  const std::vector<intake::TokenValues> tensors = intake::findTokenValues(batch, collated.fields);
  view.series = allSeriesOf(context, tensors, collated.storedRows, marks, view.spans,
                            view.marks.overAll().of(SlotMark::Trained) > 0);
  const auto advantages = std::ranges::find_if(tensors, [](const intake::TokenValues& tensor) {
    return lowerCase(tensor.field->name).find("advantage") != std::string::npos;
  });
  if (advantages == tensors.end() || view.dumped->summary.answerSets.empty()) {
    view.answerSets = cutAnswers(view, nullptr);
    return;
  }
  // Trainers put zeros under what is not trained, and those are no part of an answer's advantage.
  const ValueSeries ofTrained =
      seriesOf(context, *advantages, collated.storedRows, marks.slots, SlotMark::Trained);
  view.answerSets = cutAnswers(view, &ofTrained);
}

}  // namespace

BatchView viewAsDumped(const Context& context, const intake::Batch& batch,
                       const BatchReport& report) {
  report.rethrowRefusalOf("packing");
  const intake::Collated collated = intake::readCollated(context, batch);
  std::vector<Finding> findings = report.findingsAsMarkedBy("packing");
  Device& device = context.device;
  context.progress.report("Summarising", 0);
  AsDumped dumped{*report.summary<CheckSummary>(), SlotValues(device, batch, collated),
                  collated.offsets ? collated.offsets->spans.field->origin : ""};
  if (collated.offsets &&
      (!collated.offsets->spans.isOrdered() || dumped.summary.lastStage == Stage::End)) {
    dumped.summary.notes.emplace_back(
        "the offsets are drawn held to the row, and kept from falling");
  }
  if (batch.squareMask) {
    addSquareMask(device, *batch.squareMask, collated, dumped);
  }
  const CollatedMarks marks = markCollatedSlots(
      device, collated.layout.rows, collated.tensors.ids, collated.sequences.facts,
      upload(device, batch.settings.integers(options::placeholderId)), collated.labels.shift());
  markFindings(device, findings, marks);

  BatchView view{.source = {.offsets = evenOffsets(collated.fields.rows, collated.fields.width),
                            .width = collated.fields.width,
                            .ids = dumped.values.ids,
                            .marks = {device, marks.tokens}},
                 .spans = spansOfCollated(device, collated),
                 .split = batch.joinedSplit() != nullptr
                              ? *batch.joinedSplit()
                              : splitOf(collated, batch.settings.integer(options::cp)),
                 .rowWidth = collated.width,
                 .shift = collated.labels.shift(),
                 .lossShift = collated.labels.expected,
                 .ignoreIndex = collated.tensors.ignoreIndex,
                 .findings = std::move(findings),
                 .unchecked = report.unchecked,
                 .ids = dumped.values.ids,
                 .labels = dumped.values.labels,
                 .positions = {device, collated.tensors.positions},
                 .marks = {device, marks.slots}};
  for (const AreaResult& result : report.results) {
    view.stretches.insert(view.stretches.end(), result.stretches.begin(), result.stretches.end());
  }
  view.figures = figuresOf(device, marks.slots, view.spans, view.split);
  if (const auto chats = dumped.summary.chats ? ChatSearch(device, batch, collated).finish().chats
                                              : std::nullopt) {
    view.turns = showTurns(device, chats->found, view.spans, dumped.values.facts);
  }
  view.dumped = std::make_shared<const AsDumped>(std::move(dumped));
  if (view.slotCount() > 0) {
    addValuesAndAnswers(context, batch, collated, marks, view);
  }
  return view;
}

}  // namespace batchscope::packing
