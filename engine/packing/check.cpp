#include "engine/packing/check.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/names.h"
#include "engine/intake/roles.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"
#include "kernels/common/marks.h"
#include "kernels/device/algorithms.h"

namespace batchscope::packing {
namespace {

/// A tensor that is there and is not used must not pass for one that was checked.
void noteUnused(const intake::Batch& batch, const intake::Collated& collated,
                std::vector<std::string>& notes) {
  const intake::SlotFields& fields = collated.fields;
  for (const intake::Role* role :
       {&intake::roles::labels, &intake::roles::lossMask, &intake::roles::attentionMask,
        &intake::roles::positions, &intake::roles::offsets}) {
    const bool isLabels = role == &intake::roles::labels;
    for (const std::string_view name : role->names) {
      for (const intake::Field& field : batch.fields) {
        if (field.skipped() != nullptr && names::endsIn(field.name, name)) {
          notes.push_back(
              fmt::format("{} cannot be read: {}", field.origin, field.skipped()->reason));
        }
      }
      if (!isLabels && !batch.findRagged(name).empty()) {
        notes.push_back(fmt::format("left {} out, since it is ragged", name));
      }
    }
    const intake::Field* field = batch.find(*role);
    if (field != nullptr && !isLabels && role != &intake::roles::offsets && !fields.fits(*field) &&
        field != fields.axisPositions) {
      notes.push_back(fmt::format("left {} out, since its shape is {}", field->origin,
                                  shapeText(field->tensor()->shape())));
    }
  }
  if (fields.ids != nullptr && fields.ids->tensor()->size() > 0 &&
      isFloat(fields.ids->tensor()->dtype())) {
    notes.push_back(fmt::format("read the {} {} as whole numbers",
                                nameOf(fields.ids->tensor()->dtype()), fields.ids->origin));
  }
}

CheckSummary figuresOf(Device& device, const intake::Batch& batch,
                       const intake::Collated& collated) {
  const intake::FoundSequences& sequences = collated.sequences;
  CheckSummary summary{
      .dialect = collated.dialect,
      .detected = collated.detected,
      .possibleDialects = possibleDialects(batch, collated.fields),
      .labels = collated.labels,
      .shard = collated.shard,
      .rows = collated.rows,
      .width = collated.width,
      .sequences = sequences.count(),
      .tokens = reduce(device, sequences.lengths, Reduction::Sum),
      .longest = std::max<int64_t>(reduce(device, sequences.lengths, Reduction::Max), 0),
      .knowsPadding = collated.dialect->isPacked || collated.fields.mask != nullptr ||
                      collated.layout.padId.has_value(),
      .notes = batch.notes};
  if (collated.labels.exist()) {
    summary.supervised = countMarked(device, sequences.facts, intake::SlotFact::Live);
  }
  if (collated.labels.kind == intake::LabelReading::Kind::Derived) {
    summary.notes.push_back("labels derived from " + collated.labels.origin);
  }
  if (collated.isJoined()) {
    summary.notes.push_back(
        fmt::format("joined {} rows into one, as the offsets do", collated.fields.rows));
  }
  noteUnused(batch, collated, summary.notes);
  return summary;
}

}  // namespace

CheckedBatch checkCollated(const Context& context, const intake::Batch& batch,
                           const intake::Collated& collated) {
  CheckSummary summary = figuresOf(context.device, batch, collated);
  Inspection check(context, batch, collated);
  for (const Family& family : families()) {
    if (family.stage > summary.lastStage && !check.ending().empty()) {
      for (const FamilyRule& skipped : family.rules) {
        check.skip({skipped.rule}, check.ending());
      }
      continue;
    }
    context.progress.report("Checking", 0.7);
    summary.lastStage = family.stage;
    family.check(check);
    if (family.stage == Stage::Boundaries && collated.shard.count > 1) {
      check.endFor("the whole batch, dumped before it is sharded");
    }
  }
  return {std::move(summary), check.finish()};
}

}  // namespace batchscope::packing
