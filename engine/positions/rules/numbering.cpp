// The rules that explain why dumped position ids are not those of an accepted variant.

#include <algorithm>

#include "engine/core/text.h"
#include "engine/intake/roles.h"
#include "engine/positions/declarations.h"
#include "engine/positions/rules/families.h"
#include "engine/positions/rules/inspection.h"
#include "engine/positions/walk.h"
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

/// Reports that the vision segments which open at these tokens are numbered as text.
void reportOneDimensional(Inspection& check, const std::string& tensor, std::string_view why,
                          std::span<const int64_t> starts) {
  if (!starts.empty()) {
    check.addAtTokens(rules::oneDimensional, tensor, starts,
                      fmt::format("{}, so {} numbered as text", why,
                                  countedWith(std::ssize(starts), "vision segment", "is", "are")));
  }
}

/// Without a grid, a lone placeholder may stand for an image that is put in and numbered later.
std::vector<int64_t> startsOfImagesAndVideos(const Prompt& prompt) {
  return firstTokensWhere(prompt, [](const Segment& segment) {
    return segment.gridIndex.has_value() || segment.tokens.size() > 1;
  });
}

/// Reports the sequences that do not start where a variant has them: either the later ones of each
/// row, or the first ones. Returns whether there were any.
bool reportStarts(Inspection& check, const Comparison& comparison, const VariantMatch& match,
                  bool ofLaterSequences) {
  const Prompt& prompt = check.prompt();
  const HostArray<uint8_t> marks = match.marks.download(check.device());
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
        comparison.foundAndExpected(starts.front(), *match.variant));
  }
  return !starts.empty();
}

/// Reports whole sequences that are off by a constant from some accepted variant, as reportStarts
/// does.
bool reportOffsets(Inspection& check, const Comparison& comparison, bool ofLaterSequences) {
  return std::ranges::any_of(comparison.matchOfEach(), [&](const VariantMatch& each) {
    return each.isAccepted &&
           countMarked(check.device(), each.marks, Difference::BeyondOffset) == 0 &&
           reportStarts(check, comparison, each, ofLaterSequences);
  });
}

void reportJumps(Inspection& check, const Comparison& comparison, const HostArray<int64_t>& jumps) {
  const auto positionAt = [&](int64_t token) {
    return positionText(downloadOne(check.device(), comparison.dumped().positions.span(), token));
  };
  const int64_t first = jumps[0];
  const bool opensSequence = check.prompt().sequenceAt(first).tokens.begin == first;
  check.addAtTokens(
      rules::mismatch, comparison.tensor(), jumps,
      "the ids match no variant, whatever the grids are: " +
          countedWith(jumps.size(), "token", "does", "do") + " not go on from the positions before",
      fmt::format("found {} {}", positionAt(first),
                  opensSequence ? "at the start of a sequence" : "after " + positionAt(first - 1)));
}

/// Judges what holds under every accepted variant, whatever the grids are.
void checkSteps(Inspection& check, const Comparison& comparison) {
  Device& device = check.device();
  const Buffer<const uint8_t> marks = comparison.stepMarks();
  const HostArray<int64_t> flat =
      listMarked(device, marks, StepMark::CountsAsText).download(device);
  if (!flat.empty()) {
    reportOneDimensional(check, comparison.tensor(), "t, h and w rise together", flat);
    return;
  }
  // A faulty release is the closest only if --variant names it. It advances in its own way, which
  // cannot be judged without grids.
  const VariantMatch& match = comparison.closest();
  if (!match.variant->isAccepted) {
    check.skip({&rules::noRestart, &rules::offset, &rules::mismatch}, gridTensorNames);
    return;
  }
  if (const HostArray<int64_t> jumps = listMarked(device, marks, StepMark::Jumps).download(device);
      !jumps.empty()) {
    reportJumps(check, comparison, jumps);
  } else if (!reportStarts(check, comparison, match, true)) {
    reportStarts(check, comparison, match, false);
  }
}

void reportMismatch(Inspection& check, const Comparison& comparison) {
  const VariantMatch& best = comparison.closest();
  const std::vector<const Variant*> equal = comparison.matches();
  if (equal.empty()) {
    if (countMarked(check.device(), best.marks, Difference::ActualIsSpatial) == 0 &&
        countMarked(check.device(), best.marks, Difference::ExpectedIsSpatial) > 0) {
      reportOneDimensional(check, comparison.tensor(), "t, h and w are equal at every token",
                           startsOfImagesAndVideos(check.prompt()));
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
  if (comparison != nullptr && !check.hasGridsFor({&rules::otherVariant})) {
    checkSteps(check, *comparison);
  } else if (comparison != nullptr && !comparison->isAccepted()) {
    reportMismatch(check, *comparison);
  } else if (comparison == nullptr && field != nullptr &&
             hasOneIdPerToken(check.prompt(), *field)) {
    reportOneDimensional(check, field->origin, field->origin + " has one id for each token",
                         startsOfImagesAndVideos(check.prompt()));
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
