// The rules on the values of the weights and the features.

#include <numeric>

#include <fmt/format.h>

#include "engine/bev/problem.h"
#include "engine/bev/rules/families.h"
#include "engine/bev/rules/reporting.h"
#include "engine/core/text.h"
#include "kernels/bev/tables.h"
#include "kernels/bev/value_faults.h"

namespace batchscope::bev {

namespace rules {

constexpr Rule nonFinite{
    .id = "bev.non-finite",
    .severity = Severity::Error,
    .when = "Weights, features, results or gradients hold NaN or Inf.",
    .why = "It spreads to every cell that the pixel reaches, and from there to the loss.",
    .advice = "Find the first layer that makes it. In float16, suspect the depth softmax.",
};

constexpr Rule notNormalised{
    .id = "bev.depth-not-normalised",
    .when = "A pixel's weights are negative, or do not sum to 1.",
    .why = "Pixels then count unequally, whatever they see.",
    .advice = "Take the softmax over the depth axis, and dump depth after it.",
};

}  // namespace rules

namespace {

/// The inputs are judged as float32, which is what they are pooled as.
void checkFinite(const Context& context, const PoolingInput& input, Collector& collector) {
  Device& device = context.device;
  for (const Given* member : {&input.depth, input.products ? &input.products : &input.feat,
                              &input.gradOut, &input.output, &input.gradDepth, &input.gradFeat}) {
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
    addMarked(collector, device, rules::nonFinite, given.name, flagNonFinite(device, elements), 1,
              [&](int64_t count, int64_t first) {
                return fmt::format("{}: {}", elementsText(given, count, first, "NaN or Inf"),
                                   storedText(context, given.tensor, first));
              });
  }
}

void checkNormalised(const Context& context, const Problem& problem, Collector& collector) {
  Device& device = context.device;
  const Frustum& frustum = problem.sizes().frustum;
  const Buffer<const float>& depth = problem.operands.depth;
  addMarked(
      collector, device, rules::notNormalised, problem.input.depth->name,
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

void checkValues(const Subject& subject, Collector& collector) {
  if (!subject.problem.input.depth) {
    collector.skip(valueFamily().ruleList(), "depth and feat");
    return;
  }
  checkFinite(subject.context, subject.problem.input, collector);
  if (collector.canRun(rules::notNormalised,
                       {{!collector.has(rules::nonFinite), "finite values"}})) {
    checkNormalised(subject.context, subject.problem, collector);
  }
}

}  // namespace

Family valueFamily() {
  return {Stage::Values,
          {{&rules::nonFinite, Unit::Element}, {&rules::notNormalised, Unit::Pixel}},
          checkValues};
}

}  // namespace batchscope::bev
