#include "engine/positions/comparison.h"

#include <algorithm>

#include "engine/intake/roles.h"
#include "engine/positions/walk.h"
#include "kernels/common/marks.h"

namespace batchscope::positions {

LoadedPositions loadDumpedPositions(const Context& context, const PreparedPrompt& prepared) {
  const Tensor& stored = *prepared.batch.find(intake::roles::positions)->tensor();
  return loadPositions(
      context.device, prepared.sequences, toFloat64(context.device, context.load(stored)),
      prepared.slots, {prepared.dumpedAxes.value_or(intake::AxisStrides()), prepared.prompt.width});
}

Comparison::Comparison(const Context& context, const PreparedPrompt& prepared)
    : device_(context.device),
      prepared_(prepared),
      tensor_(prepared.batch.find(intake::roles::positions)->origin),
      dumped_(loadDumpedPositions(context, prepared)) {
  const Prompt& prompt = prepared.prompt;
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

Buffer<const uint8_t> Comparison::stepMarks() const {
  return markSteps(device_, prepared_.sequences, dumped_.positions, prepared_.ids,
                   prepared_.classes, prepared_.prompt.model.isFractional);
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
