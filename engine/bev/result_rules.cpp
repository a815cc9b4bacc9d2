#include "engine/bev/result_rules.h"

#include <fmt/format.h>

#include "kernels/bev/value_faults.h"
#include "kernels/common/marks.h"

namespace batchscope::bev {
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

  /// Null if it fits.
  Finding* report(Verdicts& verdicts, const Rule& rule, uint8_t excess,
                  std::string_view how) const {
    return verdicts.addMarked(context_.device, rule, supplied_.name, excesses_, excess,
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

  void check(Verdicts& verdicts) const {
    const Trial asDeclared = trialOf(problem_.sizes(), reference_);
    if (!problem_.sizes().outputOrder.empty() && asDeclared.fits(Excess::beyondFloat16)) {
      asDeclared.report(verdicts, rules::outputPrecision, Excess::beyondFloat32,
                        "further off than float32 sums would be");
    } else if (const std::optional<Explanation> layout = otherLayout()) {
      Finding& finding = verdicts.add(rules::outputLayout, output_.name, layout->words);
      finding.cause = layout->cause;
      finding.cure = layout->cure;
    } else if (Finding* finding = asDeclared.report(verdicts, rules::outputMismatch,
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

}  // namespace

void checkOutput(const Context& context, const Problem& problem, const ReferenceSums& reference,
                 Verdicts& verdicts) {
  OutputRules(context, problem, reference).check(verdicts);
}

void checkGradients(const Context& context, const Problem& problem, Verdicts& verdicts) {
  const PoolingInput& input = problem.input;
  if (!input.gradOut || (!input.gradDepth && !input.gradFeat)) {
    verdicts.skip({&rules::gradMismatch}, "grad_out, with grad_depth or grad_feat");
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
            .report(verdicts, rules::gradMismatch,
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

}  // namespace batchscope::bev
