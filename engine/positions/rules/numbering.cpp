// The rules that explain why dumped position ids are not those of an accepted variant.

#include <algorithm>

#include "engine/core/text.h"
#include "engine/intake/roles.h"
#include "engine/positions/declarations.h"
#include "engine/positions/rules/families.h"
#include "engine/positions/rules/inspection.h"
#include "kernels/common/marks.h"

namespace batchscope::positions {

namespace rules {

constexpr Rule otherVariant{
    .id = "positions.other-variant",
    .severity = Severity::Error,
    .when = "The ids are those of a variant that is not accepted.",
    .why = "A model that is trained on one variant and served on another is worse, with no error.",
    .advice = "Use one library version for both, or name the variant that you mean with --variant.",
};

constexpr Rule oneDimensional{
    .id = "positions.one-dimensional",
    .severity = Severity::Error,
    .when = "Images or videos are numbered as if they were text.",
    .why = "The model loses the layout of the patches, which it was pre-trained with.",
    .advice = "Compute the ids with get_rope_index, or pass none and let the model do it.",
};

constexpr Rule noRestart{
    .id = "positions.no-restart",
    .when = "The positions of a later sequence are right but for a constant.",
    .why =
        "It is trained at positions that it never has when served, and may not be seen as a "
        "sequence.",
    .advice = "Compute the ids for each sample, and then concatenate them.",
};

constexpr Rule offset{
    .id = "positions.offset",
    .when = "The positions of a row's first sequence are right but for a constant.",
    .why = "Attention is not changed by it, but generation may go on from the wrong position.",
    .advice = "Pass attention_mask to get_rope_index, so that left padding is not counted.",
};

constexpr Rule mismatch{
    .id = "positions.mismatch",
    .severity = Severity::Error,
    .when = "The ids are those of no variant. Only a warning if the seconds had to be assumed.",
    .why = "The model sees its tokens in other places than it was pre-trained to.",
    .advice = "Compute the ids after the last change to the tokens, with the model's own config.",
};

}  // namespace rules

namespace {

/// Reports that the vision segments are numbered as text. Adds nothing if the prompt has none.
void reportOneDimensional(Inspection& check, const std::string& tensor, std::string_view why) {
  const std::vector<int64_t> starts =
      firstTokensWhere(check.prompt(), [](const Segment&) { return true; });
  if (!starts.empty()) {
    check.addAtTokens(rules::oneDimensional, tensor, starts,
                      fmt::format("{}, so {} numbered as text", why,
                                  countedWith(std::ssize(starts), "vision segment", "is", "are")));
  }
}

/// Reports whole sequences that are off by a constant from some accepted variant: either the later
/// ones of each row, or the first ones. Returns whether there were any.
bool reportOffsets(Inspection& check, const Comparison& comparison, bool ofLaterSequences) {
  const Prompt& prompt = check.prompt();
  for (const VariantMatch& each : comparison.matchOfEach()) {
    if (!each.isAccepted || countMarked(check.device(), each.marks, Difference::BeyondOffset) > 0) {
      continue;
    }
    const HostArray<uint8_t> marks = each.marks.download(check.device());
    std::vector<int64_t> starts;
    for (size_t index = 0; index < prompt.sequences.size(); ++index) {
      const Sequence& sequence = prompt.sequences[index];
      const bool isLater = index > 0 && prompt.sequences[index - 1].row == sequence.row;
      if (isLater == ofLaterSequences && !sequence.tokens.empty() &&
          (marks[sequence.tokens.begin] & Difference::Differs) != 0) {
        starts.push_back(sequence.tokens.begin);
      }
    }
    if (!starts.empty()) {
      check.addAtTokens(
          ofLaterSequences ? rules::noRestart : rules::offset, comparison.tensor(), starts,
          countedWith(std::ssize(starts), "sequence", "does", "do") + " not start at position 0",
          comparison.foundAndExpected(starts.front(), *each.variant));
      return true;
    }
  }
  return false;
}

void reportMismatch(Inspection& check, const Comparison& comparison) {
  const VariantMatch& best = comparison.closest();
  const std::vector<const Variant*> equal = comparison.matches();
  if (equal.empty()) {
    if (countMarked(check.device(), best.marks, Difference::ActualIsSpatial) == 0 &&
        countMarked(check.device(), best.marks, Difference::ExpectedIsSpatial) > 0) {
      reportOneDimensional(check, comparison.tensor(), "t, h and w are equal at every token");
      return;
    }
    if (reportOffsets(check, comparison, true) || reportOffsets(check, comparison, false)) {
      return;
    }
  }

  const HostArray<int64_t> differing =
      listMarked(check.device(), best.marks, Difference::Differs).download(check.device());
  const std::string differ =
      fmt::format("{} from {}", countedWith(differing.size(), "token", "differs", "differ"),
                  best.variant->name);
  const std::string detail = comparison.foundAndExpected(differing[0], *best.variant);
  if (equal.empty()) {
    softenIfTimeIsAssumed(check.prompt(),
                          check.addAtTokens(rules::mismatch, comparison.tensor(), differing,
                                            "the ids match no variant: " + differ, detail));
    return;
  }
  const std::string name(equal.front()->name);
  Finding& finding = check.addAtTokens(
      rules::otherVariant, comparison.tensor(), differing,
      fmt::format("the ids are those of {}{}: {}", listed(namesOf(equal)),
                  equal.size() == 1 ? fmt::format(" ({})", equal.front()->releases) : "", differ),
      detail);
  finding.cure = Cure{"Accept " + name, &variantOption, name};
}

void checkNumbering(Inspection& check) {
  const Comparison* comparison = check.comparisonFor(
      {&rules::otherVariant, &rules::noRestart, &rules::offset, &rules::mismatch});
  const intake::Field* field = check.prepared().batch.find(intake::roles::positions);
  if (comparison != nullptr && !comparison->isAccepted()) {
    reportMismatch(check, *comparison);
  } else if (comparison == nullptr && field != nullptr &&
             hasOneIdPerToken(check.prompt(), *field)) {
    reportOneDimensional(check, field->origin, field->origin + " has one id for each token");
  }
}

}  // namespace

Family numberingFamily() {
  return {Stage::Numbering,
          {&rules::otherVariant, &rules::oneDimensional, &rules::noRestart, &rules::offset,
           &rules::mismatch},
          checkNumbering};
}

}  // namespace batchscope::positions
