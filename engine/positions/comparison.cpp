#include "engine/positions/comparison.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/intake/roles.h"
#include "engine/positions/declarations.h"
#include "engine/positions/prompt_rules.h"
#include "kernels/common/marks.h"

namespace batchscope::positions {

Comparison::Comparison(const Context& context, const PreparedPrompt& prepared)
    : device_(context.device), prepared_(prepared) {
  const Prompt& prompt = prepared.prompt;
  const intake::Field& field = *prepared.batch.find(intake::roles::positions);
  tensor_ = field.origin;
  dumped_ = loadPositions(device_, prepared.sequences,
                          toFloat64(device_, context.load(*field.tensor())), prepared.slots,
                          {prepared.dumpedAxes.value_or(intake::AxisStrides()), prompt.width});

  const std::vector<const Variant*> accepted = acceptedVariants(prepared);
  const std::vector<const Variant*> applying = prompt.applyingVariants();
  for (const Variant* variant : prompt.model.variants) {
    const bool isAccepted = std::ranges::count(accepted, variant) > 0;
    if (isAccepted || std::ranges::count(applying, variant) > 0) {
      context.progress.report("Comparing variants",
                              static_cast<double>(variants_.size()) / variants.size());
      const Buffer<const uint8_t> marks = comparePositions(
          device_, prepared.sequences, dumped_.positions,
          Walk(prompt, *variant).fill(device_, prepared), prompt.model.isFractional);
      variants_.push_back(
          {variant, isAccepted, countMarked(device_, marks, Difference::Differs), marks});
    }
  }
}

std::vector<const Variant*> Comparison::matches() const {
  std::vector<const Variant*> equal;
  for (const VariantMatch& each : variants_) {
    if (each.differing == 0) {
      equal.push_back(each.variant);
    }
  }
  return equal;
}

const VariantMatch& Comparison::closest() const {
  return *std::ranges::min_element(variants_, {}, [](const VariantMatch& each) {
    return each.isAccepted ? each.differing : INT64_MAX;
  });
}

void Comparison::report(Verdicts& verdicts) const {
  const Prompt& prompt = prepared_.prompt;
  if (const HostArray<int64_t> wrong = dumped_.miscounted.download(device_); !wrong.empty()) {
    verdicts.addAtTokens(
        rules::textRow, tensor_, wrong,
        fmt::format("the text row miscounts {}", counted(wrong.size(), "token")),
        fmt::format("expected {}", wrong[0] - prompt.sequenceAt(wrong[0]).tokens.begin));
  }
  if (prompt.hasInferredBoundary &&
      prepared_.dumpedAxes.value_or(intake::AxisStrides()).axes == 3) {
    verdicts.add(
        rules::textRowMissing, tensor_,
        fmt::format("{} starts again inside the rows, which hold {}, but it has only t, h and w",
                    tensor_, counted(std::ssize(prompt.sequences), "sequence")));
  }
  if (isAccepted()) {
    checkVideoTime(prompt, Walk(prompt, *closest().variant), tensor_, verdicts);
  } else {
    reportMismatch(verdicts);
  }
}

void Comparison::reportMismatch(Verdicts& verdicts) const {
  const VariantMatch& best = closest();
  const std::vector<const Variant*> equal = matches();
  if (equal.empty()) {
    if (countMarked(device_, best.marks, Difference::ActualIsSpatial) == 0 &&
        countMarked(device_, best.marks, Difference::ExpectedIsSpatial) > 0) {
      reportOneDimensional(prepared_.prompt, tensor_, "t, h and w are equal at every token",
                           verdicts);
      return;
    }
    if (reportOffsets(verdicts, true) || reportOffsets(verdicts, false)) {
      return;
    }
  }

  const HostArray<int64_t> differing =
      listMarked(device_, best.marks, Difference::Differs).download(device_);
  const std::string differ =
      fmt::format("{} from {}", countedWith(differing.size(), "token", "differs", "differ"),
                  best.variant->name);
  const std::string detail = foundAndExpected(differing[0], *best.variant);
  if (equal.empty()) {
    softenIfTimeIsAssumed(prepared_.prompt,
                          verdicts.addAtTokens(rules::mismatch, tensor_, differing,
                                               "the ids match no variant: " + differ, detail));
    return;
  }
  const std::string name(equal.front()->name);
  Finding& finding = verdicts.addAtTokens(
      rules::otherVariant, tensor_, differing,
      fmt::format("the ids are those of {}{}: {}", listed(namesOf(equal)),
                  equal.size() == 1 ? fmt::format(" ({})", equal.front()->releases) : "", differ),
      detail);
  finding.cure = Cure{"Accept " + name, &variantOption, name};
}

/// Returns whether, for some accepted variant, whole sequences of that sort are off by a constant.
bool Comparison::reportOffsets(Verdicts& verdicts, bool ofLaterSequences) const {
  const Prompt& prompt = prepared_.prompt;
  for (const VariantMatch& each : variants_) {
    if (!each.isAccepted || countMarked(device_, each.marks, Difference::BeyondOffset) > 0) {
      continue;
    }
    const HostArray<uint8_t> marks = each.marks.download(device_);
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
      verdicts.addAtTokens(
          ofLaterSequences ? rules::noRestart : rules::offset, tensor_, starts,
          countedWith(std::ssize(starts), "sequence", "does", "do") + " not start at position 0",
          foundAndExpected(starts.front(), *each.variant));
      return true;
    }
  }
  return false;
}

std::string Comparison::foundAndExpected(int64_t token, const Variant& variant) const {
  const Prompt& prompt = prepared_.prompt;
  const int64_t segment = prompt.segmentAt(token);
  const Position expected = Walk(prompt, variant)
                                .layouts[segment]
                                .positionOf(token - prompt.segments[segment].tokens.begin);
  return fmt::format("found {}, expected {}",
                     positionText(downloadOne(device_, dumped_.positions.span(), token)),
                     positionText(expected));
}

}  // namespace batchscope::positions
