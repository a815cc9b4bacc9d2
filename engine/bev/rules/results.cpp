// The rules that hold a user's own results against float64 sums, and look for what explains a
// difference.

#include <fmt/format.h>

#include "engine/bev/problem.h"
#include "engine/bev/rules/families.h"
#include "engine/bev/rules/reporting.h"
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
    .when = "The output is right only to the precision of float16 sums.",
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

/// A supplied tensor, read one way, beside one reference.
class Trial {
 public:
  Trial(const Context& context, const NamedTensor& supplied, const StoredElements& elements,
        const Arrangement& arrangement, ReferenceSums reference)
      : context_(context),
        supplied_(supplied),
        arrangement_(arrangement),
        reference_(std::move(reference)),
        excesses_(findExcesses(context.device, elements, arrangement, reference_)) {}

  bool fits(uint8_t excess) const { return countMarked(context_.device, excesses_, excess) == 0; }

  /// Reports the elements that have that excess. Returns null, and adds no finding, if the tensor
  /// fits.
  Finding* report(Collector& collector, const Rule& rule, uint8_t excess,
                  std::string_view how) const {
    return addMarked(collector, context_.device, rule, supplied_.name, excesses_, excess,
                     [&](int64_t count, int64_t first) {
                       return fmt::format("{}: found {}, expected {:.7g}",
                                          elementsText(supplied_, count, first, how),
                                          storedText(context_, supplied_.tensor, first),
                                          expectedAt(first));
                     });
  }

 private:
  double expectedAt(int64_t offset) const {
    Device& device = context_.device;
    const TableEntry entry = arrangement_.entryAt(offset);
    const auto place =
        listMarked(device, flagWithin(device, reference_.rows, entry.row, entry.row), 1);
    return place.empty() ? 0
                         : downloadOne(device, reference_.values.span(),
                                       downloadOne(device, place.span(), 0) * reference_.channels +
                                           entry.channel);
  }

  const Context& context_;
  const NamedTensor& supplied_;
  Arrangement arrangement_;
  ReferenceSums reference_;
  Buffer<const uint8_t> excesses_;
};

/// What would explain a wrong output.
struct Explanation {
  std::string cause;
  std::string words;
  Cure cure;
};

class OutputRules {
 public:
  OutputRules(const Context& context, const Problem& problem, const ReferenceSums& reference)
      : context_(context),
        problem_(problem),
        output_(*problem.input.output),
        elements_(context.load(output_.tensor)),
        reference_(reference) {}

  void check(Collector& collector) const {
    const Trial asDeclared = trialOf(problem_.sizes(), reference_);
    if (!problem_.sizes().outputOrder.empty() && asDeclared.fits(Excess::beyondFloat16)) {
      asDeclared.report(collector, rules::outputPrecision, Excess::beyondFloat32,
                        "further off than float32 sums would be");
    } else if (const std::optional<Explanation> layout = otherLayout()) {
      Finding& finding = collector.add(rules::outputLayout, output_.name, layout->words);
      finding.cause = layout->cause;
      finding.cure = layout->cure;
    } else if (Finding* finding = asDeclared.report(collector, rules::outputMismatch,
                                                    Excess::beyondFloat16, "wrong")) {
      finding->cause = "unknown";
      if (const std::optional<Explanation> sum = otherSum()) {
        finding->message += ". " + sum->words;
        finding->cause = sum->cause;
        finding->cure = sum->cure;
      }
    }
  }

 private:
  Trial trialOf(const Sizes& sizes, const ReferenceSums& reference) const {
    context_.progress.report("Checking the output", 0.7);
    return {context_, output_, elements_, sizes.outputArrangement(), reference};
  }

  std::optional<Explanation> otherLayout() const {
    const Sizes& declared = problem_.sizes();
    for (const std::string_view choice : outputOrderOption.choices) {
      Sizes sizes = declared;
      sizes.outputOrder = choice;
      if (choice != declared.outputOrder &&
          trialOf(sizes, reference_).fits(Excess::beyondFloat16)) {
        const std::string before = declared.outputOrder.empty()
                                       ? "its shape names no order"
                                       : "it was taken for " + declared.outputOrder;
        return Explanation{
            sizes.outputOrder,
            fmt::format("{0} is right in the order {1}, while {2}. If that is intended, declare it "
                        "with --output-order {1}",
                        output_.name, choice, before),
            {"Read it as " + sizes.outputOrder, &outputOrderOption, sizes.outputOrder}};
      }
    }
    for (const std::string_view axis : outputFlipOption.choices) {
      Sizes sizes = declared;
      sizes.outputFlip = axis.front();
      if (trialOf(sizes, reference_).fits(Excess::beyondFloat16)) {
        return Explanation{
            fmt::format("flip-{}", axis),
            fmt::format("{} is right once it is mirrored along {}", output_.name, axis),
            {fmt::format("Mirror it along {}", axis), &outputFlipOption, std::string(axis)}};
      }
    }
    return std::nullopt;
  }

  bool fitsSumOf(const Operands& operands, Mode mode) const {
    Device& device = context_.device;
    return !overlapsEndlessly(device, operands, mode) &&
           trialOf(problem_.sizes(), sumTermsExactly(device, groupByCell(device, operands, mode),
                                                     forwardTerms(operands)))
               .fits(Excess::beyondFloat16);
  }

  std::optional<Explanation> otherSum() const {
    const PoolingInput& input = problem_.input;
    Operands swapped = problem_.operands;
    swapped.sizes.featIsChannelFirst = !swapped.sizes.featIsChannelFirst;
    swapped.feat = loadFeat(context_, input, swapped.sizes);
    if (fitsSumOf(swapped, input.mode())) {
      const std::string layout =
          swapped.sizes.featIsChannelFirst ? "channel-first" : "channel-last";
      return Explanation{
          "feat-layout",
          fmt::format("It is what reading the memory of {} {} gives", input.feat->name, layout),
          {"Read feat " + layout, &swapFeatOption,
           input.settings.isOn(swapFeatOption) ? "false" : "true"}};
    }
    for (const Mode mode : allModes) {
      const std::string name(nameOf(mode));
      if (mode != input.mode() && fitsSumOf(problem_.operands, mode)) {
        return Explanation{name,
                           "It is what --mode " + name + " gives",
                           {"Pool in mode " + name, &modeOption, name}};
      }
    }
    return std::nullopt;
  }

  const Context& context_;
  const Problem& problem_;
  const NamedTensor& output_;
  StoredElements elements_;
  const ReferenceSums& reference_;
};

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

void checkForward(const Context& context, const Problem& problem, Collector& collector) {
  Device& device = context.device;
  const PoolingInput& input = problem.input;
  const bool isHalf =
      input.depth->tensor.dtype() == DType::Float16 || input.feat->tensor.dtype() == DType::Float16;
  const RuleList outputRules{&rules::outputPrecision, &rules::outputLayout, &rules::outputMismatch};
  if (!input.output) {
    collector.skipRemaining(outputRules, "your kernel's output");
  }
  if (!input.output && !isHalf) {
    return;
  }
  if (overlapsEndlessly(device, problem.operands, input.mode())) {
    collector.skipRemaining(outputRules, "intervals that overlap less");
    collector.skipRemaining({&rules::fp16Overflow}, "intervals that overlap less");
    return;
  }
  const ReferenceSums reference = sumTermsExactly(
      device, groupByCell(device, problem.operands, input.mode()), forwardTerms(problem.operands));
  if (isHalf) {
    checkOverflow(device, problem, reference, collector);
  }
  if (input.output) {
    OutputRules(context, problem, reference).check(collector);
  }
}

void checkGradients(const Context& context, const Problem& problem, Collector& collector) {
  const PoolingInput& input = problem.input;
  if (!input.gradOut || (!input.gradDepth && !input.gradFeat)) {
    collector.skipRemaining({&rules::gradMismatch}, "grad_out, with grad_depth or grad_feat");
    return;
  }
  context.progress.report("Checking the gradients", 0.9);
  const Backward backward = backwardTerms(context.device, problem.operands, problem.ownCells.keys,
                                          context.load(input.gradOut->tensor));
  const auto check = [&](const Given& given, const Given& original, const Arrangement& arrangement,
                         Span<const int64_t> keys, const auto& terms) {
    if (!given) {
      return;
    }
    const DType dtype = given->tensor.dtype();
    const bool isHalf = dtype == DType::Float16 || dtype == DType::BFloat16;
    Finding* finding =
        Trial(context, *given, context.load(given->tensor), arrangement,
              sumTermsExactly(context.device, groupPoints(context.device, keys), terms))
            .report(collector, rules::gradMismatch,
                    isHalf ? Excess::beyondFloat16 : Excess::beyondFloat32, "wrong");
    if (finding != nullptr && given->tensor.shape() != original->tensor.shape()) {
      finding->message += fmt::format(". It is {}, and was read like {}, which is {}",
                                      shapeText(given->tensor.shape()), original->name,
                                      shapeText(original->tensor.shape()));
    }
  };
  check(input.gradDepth, input.depth, flatArrangement(problem.sizes().frustum.points()),
        problem.operands.ranks.depth, backward.depth);
  check(input.gradFeat, input.feat, problem.sizes().featArrangement(), problem.operands.ranks.feat,
        backward.feat);
}

void checkResults(const Subject& subject, Collector& collector) {
  const bool hasValues = subject.problem.input.depth != nullptr;
  if (!hasValues || collector.has(rules::nonFinite)) {
    collector.skip(resultFamily().ruleList(), hasValues ? "finite values" : "depth and feat");
    return;
  }
  checkForward(subject.context, subject.problem, collector);
  checkGradients(subject.context, subject.problem, collector);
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
