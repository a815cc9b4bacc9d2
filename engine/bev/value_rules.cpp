#include "engine/bev/value_rules.h"

#include <numeric>

#include <fmt/format.h>

#include "engine/bev/result_rules.h"
#include "engine/core/text.h"
#include "kernels/bev/tables.h"
#include "kernels/bev/value_faults.h"
#include "kernels/common/marks.h"

namespace batchscope::bev {
namespace {

/// The inputs are judged as float32, which is what they are pooled as.
void checkFinite(const Context& context, const PoolingInput& input, Verdicts& verdicts) {
  Device& device = context.device;
  for (const Given* member : {&input.depth, &input.feat, &input.gradOut, &input.output,
                              &input.gradDepth, &input.gradFeat}) {
    if (!*member) {
      continue;
    }
    const NamedTensor& given = **member;
    StoredElements elements = context.load(given.tensor);
    const bool isPooled =
        member == &input.depth || member == &input.feat || member == &input.gradOut;
    if (isPooled && elements.dtype == DType::Float64) {
      elements = asStored(toFloat32(device, elements));
    }
    verdicts.addMarked(device, rules::nonFinite, given.name, flagNonFinite(device, elements), 1,
                       [&](int64_t count, int64_t first) {
                         return fmt::format("{}: {}",
                                            elementsText(given, count, first, "NaN or Inf"),
                                            storedText(context, given.tensor, first));
                       });
  }
}

void checkNormalised(const Context& context, const Problem& problem, Verdicts& verdicts) {
  Device& device = context.device;
  const Frustum& frustum = problem.sizes().frustum;
  const Buffer<const float>& depth = problem.operands.depth;
  verdicts.addMarked(
      device, rules::notNormalised, problem.input.depth->name,
      flagUnnormalised(device, depth, frustum), 1, [&](int64_t count, int64_t pixel) {
        const HostArray<float> weights =
            pickRows(device, asStored(depth), problem.sizes().depthArrangement(),
                     upload(device, std::vector{pixel}))
                .download(device);
        return fmt::format(
            "{} weights that are no distribution; first at {}: they sum to {:.4g}, not 1, and the "
            "least is {:.4g}",
            countedWith(count, "pixel", "has", "have"), pixelText(frustum, pixel),
            std::accumulate(weights.begin(), weights.end(), 0.0), std::ranges::min(weights));
      });
}

void checkOverflow(Device& device, const Problem& problem, const ReferenceSums& reference,
                   Verdicts& verdicts) {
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
  Finding& finding = verdicts.add(
      rules::fp16Overflow, {},
      fmt::format("{} past float16's 65,504, up to {:.6g}; first in channel {} of cell {}",
                  countedWith(offenders.size(), "sum", "is", "are"),
                  largestSize(device, reference.values), first.channel,
                  cellText(sizes.grid, first.row)));
  finding.count = offenders.size();
  finding.index = offenders[0];
  finding.offenders = offenders;
}

void checkForward(const Context& context, const Problem& problem, Verdicts& verdicts) {
  Device& device = context.device;
  const PoolingInput& input = problem.input;
  const bool isHalf =
      input.depth->tensor.dtype() == DType::Float16 || input.feat->tensor.dtype() == DType::Float16;
  const auto outputRules = {&rules::outputPrecision, &rules::outputLayout, &rules::outputMismatch};
  if (!input.output) {
    verdicts.skip(outputRules, "your kernel's output");
  }
  if (!input.output && !isHalf) {
    return;
  }
  if (overlapsEndlessly(device, problem.operands, input.mode())) {
    verdicts.skip(outputRules, "intervals that overlap less");
    verdicts.skip({&rules::fp16Overflow}, "intervals that overlap less");
    return;
  }
  const ReferenceSums reference = sumTermsExactly(
      device, groupByCell(device, problem.operands, input.mode()), forwardTerms(problem.operands));
  if (isHalf) {
    checkOverflow(device, problem, reference, verdicts);
  }
  if (input.output) {
    checkOutput(context, problem, reference, verdicts);
  }
}

}  // namespace

void checkValues(const Context& context, const Problem& problem, Verdicts& verdicts) {
  if (!problem.input.depth) {
    verdicts.skip(rules::Family::Values, "depth and feat");
    return;
  }
  checkFinite(context, problem.input, verdicts);
  if (verdicts.has(rules::nonFinite)) {
    verdicts.skip(rules::Family::Values, "finite values");
    return;
  }
  checkNormalised(context, problem, verdicts);
  checkForward(context, problem, verdicts);
  checkGradients(context, problem, verdicts);
}

}  // namespace batchscope::bev
