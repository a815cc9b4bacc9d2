// The rules on position ids that have one number for each token.

#include "kernels/packing/rules/positions.h"

#include <fmt/core.h>

#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"
#include "kernels/common/marks.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule positionNotReset{
    .id = "packing.position-not-reset",
    .when = "A later sequence of a row does not start at the least position.",
    .why =
        "The sequence is trained at positions that it never has when served, and code that finds "
        "boundaries by position misses it.",
    .advice = "Count each sequence's positions from the start.",
};

constexpr Rule positionBreak{
    .id = "packing.position-break",
    .severity = Severity::Error,
    .when = "Positions do not rise by 1 within a sequence. Only a warning if it may be a CP shard.",
    .why = "Rotary embeddings then see neighbouring tokens at the wrong distance.",
    .advice = "Make the positions after the last step that adds or drops tokens.",
};

}  // namespace rules

namespace {

Expectation expectFirstPosition(const SlotValues& values, int64_t slot) {
  // A model that is given no positions counts through the row.
  return {{"position", values.base},
          {"position", values.positions.empty() ? slot - values.rowAround(slot).begin
                                                : values.positions[slot]}};
}

Expectation expectNextPosition(const SlotValues& values, int64_t slot) {
  const int64_t previous = values.positions[slot - 1];
  return {{"position", previous == INT64_MAX ? previous : previous + 1},
          {"position", values.positions[slot]}};
}

void scanPositions(Inspection& check) {
  const intake::Collated& batch = check.batch();
  if (batch.fields.positions != nullptr && batch.fields.axisPositions == nullptr) {
    check.scans().positionFaults = {check.device(),
                                    findPositionFaults(check.device(), check.slots(), batch.base)};
  }
}

void checkPositions(Inspection& check) {
  const intake::Collated& batch = check.batch();
  // Ids with several axes belong to the positions area.
  if (batch.fields.axisPositions != nullptr) {
    return;
  }
  const Wording notReset{"sequence", "does not start its positions again",
                         "do not start their positions again"};
  if (batch.fields.positions == nullptr &&
      batch.dialect->boundaries == intake::Boundaries::SquareBlocks) {
    if (Finding* finding = check.addAtSlots(
            rules::positionNotReset, {},
            listMarked(check.device(), batch.sequences.facts, intake::SlotFact::OpensLater),
            notReset)) {
      finding->message += ". The batch has no position_ids, so the model counts through the row";
      check.excuseAcrossDocuments(finding);
    }
    return;
  }
  if (batch.fields.positions == nullptr) {
    // A model numbers padded rows by itself. Packed rows need positions, which the dump may lack.
    if (batch.dialect->isPacked) {
      check.skip({&rules::positionNotReset, &rules::positionBreak}, "position_ids");
    }
    return;
  }
  Device& device = check.device();
  const std::string& name = batch.fields.positions->origin;
  const CountedMarks<uint8_t>& faults = check.scans().positionFaults;
  check.excuseAcrossDocuments(check.addAtSlots(
      rules::positionNotReset, name, faults.list(device, PositionFault::NotReset), notReset));
  Finding* broken =
      check.addAtSlots(rules::positionBreak, name, faults.list(device, PositionFault::Break),
                       {"position", "does not rise by 1 within its sequence",
                        "do not rise by 1 within their sequence"});
  if (broken != nullptr && !batch.offsets && !check.stored().chunk &&
      (check.settings().integer(options::cp) > 1 ||
       faults.count(PositionFault::BreakOffCentre) == 0)) {
    broken->severity = Severity::Warning;
    broken->message += check.settings().has(options::cp)
                           ? ". This may be one CP rank's share"
                           : ". If this is one CP rank's share, give its --cp";
  }
}

}  // namespace

Family positionFamily() {
  return {Stage::Slots,
          {{&rules::positionNotReset, expectFirstPosition},
           {&rules::positionBreak, expectNextPosition}},
          checkPositions,
          false,
          scanPositions};
}

}  // namespace batchscope::packing
