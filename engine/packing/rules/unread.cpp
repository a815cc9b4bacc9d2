// The rules on what a check would otherwise pass over in silence.

#include <algorithm>

#include "engine/core/text.h"
#include "engine/packing/lookalikes.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule unusable{
    .id = "packing.unusable",
    .severity = Severity::Error,
    .when =
        "Ids, labels, a mask, positions, offsets or a whole sample are there, but cannot be read "
        "as such.",
    .why = "What cannot be read is not checked, and a trainer may fail on it or drop it.",
    .advice = "Correct the value that is named, or dump a plain tensor in its place.",
};

constexpr Rule empty{
    .id = "packing.empty",
    .severity = Severity::Error,
    .when =
        "The batch has no tokens: no rows, no columns, or nothing but padding. Only a warning for "
        "some rows of a dataset.",
    .why = "A step on it learns nothing, and its mean loss is NaN.",
    .advice = "Look for a filter that drops every sample, and for a mask that is all 0.",
};

constexpr Rule unjudged{
    .id = "packing.unjudged",
    .when =
        "An unused tensor looks like the labels, positions or offsets that the batch lacks, or one "
        "of those is in a form that only its trainer can read.",
    .why = "No rule has looked at that tensor, so a fault in it would pass.",
    .advice =
        "Give the tensor its role with --map, or under Roles in the window. Dump an object as a "
        "plain tensor.",
};

}  // namespace rules

namespace {

/// Adds one finding for all odd samples, since a file of them may have millions.
void reportOddSamples(const std::vector<intake::Defect>& defects, Collector& collector) {
  std::vector<const intake::Defect*> odd;
  std::vector<std::string> places;
  for (const intake::Defect& defect : defects) {
    if (defect.row) {
      odd.push_back(&defect);
      places.push_back(defect.origin);
    }
  }
  if (odd.empty()) {
    return;
  }
  std::string message = odd.front()->text();
  if (odd.size() > 1) {
    message += fmt::format(". Also odd: {}", listed({places.begin() + 1, places.end()}));
  }
  Finding& finding = collector.add(rules::unusable, {}, std::move(message));
  finding.count = std::ssize(odd);
  finding.row = odd.front()->row;
}

void checkEmptiness(Inspection& check) {
  const intake::Collated& batch = check.batch();
  const intake::Field* mask = batch.fields.mask;
  if (batch.slotCount() == 0) {
    check.add(rules::empty, {},
              fmt::format("the batch has {} of {}, where tokens were expected",
                          counted(batch.rows, "row"), counted(batch.width, "slot")));
  } else if (batch.sequences.count() == 0 &&
             (!batch.offsets || (batch.shard.count == 1 && batch.maskSurvey.greatest() == 0))) {
    check.add(rules::empty, mask != nullptr ? mask->origin : "",
              fmt::format("all {} are padding{}, where tokens were expected",
                          counted(batch.slotCount(), "slot"),
                          mask != nullptr ? " by " + mask->origin : ""));
  }
}

/// A model takes any value but 0 for true, so a mask that is padded like labels hides nothing.
void checkMaskValues(Inspection& check, const intake::Field* mask, int64_t least) {
  if (least >= 0 ||
      std::ranges::count(check.stored().defects, mask->origin, &intake::Defect::origin) > 0) {
    return;
  }
  Device& device = check.device();
  const Buffer<const int64_t> values = check.context().loadWholeNumbers(*mask->tensor());
  const int64_t slot = downloadOne(
      device, listMarked(device, flagWithin(device, values, INT64_MIN, -1), 1, 1).span(), 0);
  Finding& finding =
      check.add(rules::unusable, mask->origin,
                fmt::format("{} holds {}, where 0 or more was expected", mask->origin,
                            isFloat(mask->tensor()->dtype()) ? "NaN or a negative number"
                                                             : std::to_string(least)));
  if (check.batch().fields.fits(*mask)) {
    finding.example = slot;
  }
}

void checkUnjudged(Inspection& check) {
  for (const Lookalike& tensor : findLookalikes(check.context(), check.stored(), check.batch())) {
    check.add(rules::unjudged, tensor.origin, tensor.text()).cure =
        Cure{fmt::format("Read it as {}", tensor.role), &options::map, tensor.mapping};
  }
}

void checkUnread(Inspection& check) {
  reportDefects(check.stored(), check);
  // The check of a dataset looks for rows without tokens itself.
  if (!check.stored().chunk) {
    checkEmptiness(check);
  }
  checkMaskValues(check, check.batch().fields.mask, check.batch().maskSurvey.least());
  for (const auto& [mask, survey] : check.batch().trainedMaskSurveys) {
    checkMaskValues(check, mask, survey.least());
  }
  checkUnjudged(check);
}

}  // namespace

void reportDefects(const intake::Batch& batch, Collector& collector) {
  reportOddSamples(batch.defects, collector);
  for (const intake::Defect& defect : batch.defects) {
    if (!defect.row) {
      collector.add(defect.isCertain ? rules::unusable : rules::unjudged, defect.origin,
                    defect.problem);
    }
  }
}

Family unreadFamily() {
  return {Stage::Shapes, {{&rules::unusable}, {&rules::empty}, {&rules::unjudged}}, checkUnread};
}

}  // namespace batchscope::packing
