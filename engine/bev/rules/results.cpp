// The rules that hold a user's own results against float64 sums.

#include <fmt/format.h>

#include "engine/bev/problem.h"
#include "engine/bev/rules/families.h"
#include "engine/bev/rules/output_judge.h"
#include "engine/core/text.h"
#include "kernels/bev/tables.h"
#include "kernels/bev/value_faults.h"
#include "kernels/common/marks.h"

namespace batchscope::bev {

namespace rules {

constexpr Rule fp16Overflow{
    .id = "bev.fp16-overflow",
    .when = "The inputs are float16, and a sum is too large for float16.",
    .why = "A half-precision kernel gives Inf in those cells.",
    .advice = "Sum and store in float32, or scale the features down.",
};

constexpr Rule outputPrecision{
    .id = "bev.output-precision",
    .when =
        "The output is right only to the precision of float16 sums. It is a note if the output is "
        "right for points that TF32 has placed.",
    .why = "Full cells, which lie near the car, lose their small terms.",
    .advice =
        "Sum each cell by itself in float32, not in float16 or as the difference of a cumsum.",
};

constexpr Rule outputLayout{
    .id = "bev.output-layout",
    .severity = Severity::Error,
    .when = "The output is right once its axes are read in another order, or one is mirrored.",
    .why = "The layers after it see a transposed or mirrored world, unless they expect just that.",
    .advice = "Permute the output, or declare it with --output-order or --output-flip.",
};

constexpr Rule outputMismatch{
    .id = "bev.output-mismatch",
    .severity = Severity::Error,
    .when = "The output is not the sum of these inputs, in any layout.",
    .why =
        "The kernel computes another sum than the one in this mode, or reads its inputs otherwise.",
    .advice =
        "If the message names a cause, start there. The window's Compare view shows where the two "
        "differ; see also that the output is zeroed first.",
};

constexpr Rule gradMismatch{
    .id = "bev.grad-mismatch",
    .severity = Severity::Error,
    .when = "A supplied gradient is not that of pooling under grad_out.",
    .why = "The layers before it are trained in a wrong direction.",
    .advice = "Add every point's share, with the grad_out row of its own cell. Check --grad-order.",
};

}  // namespace rules

namespace {

void noteTf32(const std::string& name, Collector& collector) {
  Finding note(rules::outputPrecision, name,
               name +
                   " is right if its points were placed by matrix products in TF32, which moves "
                   "many to the next cell. "
                   "A shift of the images by about a pixel looks the same, so dump with allow_tf32 "
                   "off for a stricter check");
  note.severity = Severity::Info;
  note.cause = "tf32";
  collector.add(std::move(note));
}

void reportMismatch(const Trial& trial, const std::optional<Explanation>& cause,
                    Collector& collector) {
  if (Finding* finding =
          trial.report(collector, rules::outputMismatch, Excess::beyondFloat16, "wrong")) {
    finding->cause = cause ? cause->cause : "unknown";
    if (cause) {
      finding->message += ". " + cause->words;
      finding->cure = cause->cure;
    }
  }
}

/// The slack of TF32 is wide, so a fault that explains the output without it comes first.
bool reportFaultInFloat32(const Context& context, const Problem& problem,
                          const ReferenceSums& reference, Collector& collector) {
  const OutputJudge judge(context, problem, reference, Rounding::Float32);
  const Trial trial = judge.fairestTrial();
  const std::optional<Explanation> cause =
      trial.fits(Excess::beyondFloat16) ? std::nullopt : judge.subtleCauseOf(trial);
  if (cause) {
    reportMismatch(trial, cause, collector);
  }
  return cause.has_value();
}

/// Checks the output. If it is right, it may show in which precision the points were placed, and
/// that is returned.
std::optional<Rounding> checkOutput(const Context& context, const Problem& problem,
                                    const ReferenceSums& reference, Collector& collector) {
  const OutputJudge judge(context, problem, reference, Rounding::Tf32);
  const Trial asDeclared = judge.fairestTrial();
  const std::string& name = problem.input.output->name;
  const bool needsTf32 = asDeclared.rounding() == Rounding::Tf32;
  if (needsTf32 && reportFaultInFloat32(context, problem, reference, collector)) {
    return std::nullopt;
  }
  if (!problem.sizes().outputOrder.empty() && asDeclared.fits(Excess::beyondFloat16)) {
    if (asDeclared.report(collector, rules::outputPrecision, Excess::beyondFloat32,
                          "further off than float32 sums would be") != nullptr) {
      return std::nullopt;
    }
    if (needsTf32) {
      noteTf32(name, collector);
    }
    // Half precision may hide the few points that TF32 moves in a coarse grid.
    return needsTf32 || problem.input.output->tensor.dtype() == DType::Float32
               ? std::optional(asDeclared.rounding())
               : std::nullopt;
  }
  if (const std::optional<Explanation> layout = judge.otherLayout()) {
    Finding& finding = collector.add(rules::outputLayout, name, layout->words);
    finding.cause = layout->cause;
    finding.cure = layout->cure;
  } else if (!asDeclared.fits(Excess::beyondFloat16)) {
    reportMismatch(asDeclared, judge.causeOf(asDeclared), collector);
  }
  return std::nullopt;
}

void checkOverflow(Device& device, const Problem& problem, const ReferenceSums& reference,
                   Collector& collector) {
  constexpr double largestHalf = 65504;
  const Buffer<const int64_t> values =
      listMarked(device, flagLargerThan(device, reference.values, largestHalf), 1);
  if (values.empty()) {
    return;
  }
  const Sizes& sizes = problem.sizes();
  const Arrangement voxels(sizes.grid, sizes.channels, channelsFirst);
  const HostArray<int64_t> offenders =
      offsetsOfValues(device, reference.rows, values, voxels).download(device);
  const TableEntry first = voxels.entryAt(offenders[0]);
  Finding& finding = collector.add(
      rules::fp16Overflow, {},
      fmt::format("{} past float16's 65,504, up to {:.6g}; first in channel {} of cell {}",
                  countedWith(offenders.size(), "sum", "is", "are"),
                  largestSize(device, reference.values), first.channel,
                  cellText(sizes.grid, first.row)));
  finding.count = offenders.size();
  finding.index = offenders[0];
  finding.offenders = offenders;
}

std::optional<Rounding> checkForward(const Context& context, const Problem& problem,
                                     Collector& collector) {
  Device& device = context.device;
  const PoolingInput& input = problem.input;
  const bool isHalf =
      input.depth->tensor.dtype() == DType::Float16 || input.feat->tensor.dtype() == DType::Float16;
  const RuleList outputRules{&rules::outputPrecision, &rules::outputLayout, &rules::outputMismatch};
  if (!input.output) {
    collector.skipRemaining(outputRules, "your kernel's output");
  }
  if (!input.output && !isHalf) {
    return std::nullopt;
  }
  if (overlapsEndlessly(device, problem.operands, input.mode())) {
    collector.skipRemaining(outputRules, "intervals that overlap less");
    collector.skipRemaining({&rules::fp16Overflow}, "intervals that overlap less");
    return std::nullopt;
  }
  const ReferenceSums reference = sumTermsExactly(
      device, groupByCell(device, problem.operands, input.mode()), forwardTerms(problem.operands));
  if (isHalf) {
    checkOverflow(device, problem, reference, collector);
  }
  return input.output ? checkOutput(context, problem, reference, collector) : std::nullopt;
}

/// `rounding` is how the points were placed, if that is known.
void checkGradients(const Context& context, const Problem& problem,
                    std::optional<Rounding> rounding, Collector& collector) {
  const PoolingInput& input = problem.input;
  if (!input.gradOut || (!input.gradDepth && !input.gradFeat)) {
    collector.skipRemaining({&rules::gradMismatch}, "grad_out, with grad_depth or grad_feat");
    return;
  }
  context.progress.report("Checking the gradients", 0.9);
  Device& device = context.device;
  const StoredElements gradOut = context.load(input.gradOut->tensor);
  const Backward backward = backwardTerms(device, problem.operands, problem.ownCells.keys, gradOut);
  const auto check = [&](const Given& given, const Given& original, const Arrangement& arrangement,
                         const auto& sumOf) {
    if (!given) {
      return;
    }
    const DType dtype = given->tensor.dtype();
    const uint8_t excess = dtype == DType::Float16 || dtype == DType::BFloat16
                               ? Excess::beyondFloat16
                               : Excess::beyondFloat32;
    const Borders borders(context, problem, [&](const Operands& candidates, const Groups& byCell) {
      return sumOf(candidates, backwardTerms(device, candidates, byCell.keys, gradOut));
    });
    const Trial strict(context, *given, context.load(given->tensor), arrangement,
                       sumOf(problem.operands, backward));
    // Each element of grad_depth belongs to one point, so two wrong ones on borders are already a
    // sign of TF32.
    const int64_t leastOff = given == input.gradDepth ? 2 : manyValuesOf(strict.reference());
    const Trial trial =
        rounding ? borders.withSlack(strict, *rounding) : borders.fairestTrial(strict, leastOff);
    Finding* finding = trial.report(collector, rules::gradMismatch, excess, "wrong");
    if (finding == nullptr && trial.rounding() == Rounding::Tf32 &&
        !collector.has(rules::outputPrecision)) {
      noteTf32(given->name, collector);
    }
    rounding = finding == nullptr && !rounding && trial.rounding() == Rounding::Tf32
                   ? Rounding::Tf32
                   : rounding;
    if (finding != nullptr && given->tensor.shape() != original->tensor.shape()) {
      finding->message += fmt::format(". It is {}, and was read like {}, which is {}",
                                      shapeText(given->tensor.shape()), original->name,
                                      shapeText(original->tensor.shape()));
    }
  };
  check(input.gradDepth, input.depth, flatArrangement(problem.sizes().frustum.points()),
        [&](const Operands& operands, const Backward& terms) {
          return sumTermsExactly(device, groupPoints(device, operands.ranks.depth), terms.depth);
        });
  check(input.gradFeat, input.feat, problem.sizes().featArrangement(),
        [&](const Operands& operands, const Backward& terms) {
          return sumTermsExactly(device, groupPoints(device, operands.ranks.feat), terms.feat);
        });
}

void checkResults(const Subject& subject, Collector& collector) {
  const bool hasValues = subject.problem.input.depth != nullptr;
  if (!hasValues || collector.has(rules::nonFinite)) {
    collector.skip(resultFamily().ruleList(), hasValues ? "finite values" : "depth and feat");
    return;
  }
  const std::optional<Rounding> rounding =
      checkForward(subject.context, subject.problem, collector);
  checkGradients(subject.context, subject.problem, rounding, collector);
}

}  // namespace

Family resultFamily() {
  return {Stage::Values,
          {{&rules::fp16Overflow, Unit::Voxel},
           {&rules::outputPrecision, Unit::Element},
           {&rules::outputLayout, Unit::Nothing},
           {&rules::outputMismatch, Unit::Element},
           {&rules::gradMismatch, Unit::Element}},
          checkResults};
}

}  // namespace batchscope::bev
