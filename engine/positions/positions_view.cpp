#include "engine/positions/positions_view.h"

#include <algorithm>

#include "engine/positions/comparison.h"
#include "engine/positions/walk.h"
#include "kernels/common/marks.h"

namespace batchscope::positions {
namespace {

Buffer<const Position> positionsNamed(const Context& context, const PreparedPrompt& prepared,
                                      std::string_view name) {
  if (const Variant* variant = variantNamed(name)) {
    return Walk(prepared.prompt, *variant).fill(context.device, prepared);
  }
  return name == dumpName && prepared.dumpedAxes ? loadDumpedPositions(context, prepared).positions
                                                 : Buffer<const Position>();
}

Numbered numberedOf(Device& device, std::string name, const Buffer<const Position>& positions) {
  Numbered numbered{std::move(name), positions.download(device)};
  for (int axis = 0; axis < 3; ++axis) {
    numbered.axes.at(axis) = {device, takeAxis(device, positions, axis)};
  }
  return numbered;
}

/// Returns the variant that a dump is best held against. If the one that it matches harms time,
/// that shows only beside the model's original variant.
std::string_view referenceOf(const PreparedPrompt& prepared, const PositionsSummary& summary) {
  const Variant* variant = summary.closest != nullptr ? summary.closest : prepared.variant;
  return (summary.harmsTime || variant == nullptr ? prepared.prompt.model.variants.front()
                                                  : variant)
      ->name;
}

}  // namespace

PositionsView viewOfPositions(const Context& context, const intake::Batch& batch,
                              const BatchReport& report, const ViewChoice& choice) {
  report.rethrowRefusalOf("positions");
  const std::shared_ptr<const PositionsSummary> kept = report.summary<PositionsSummary>();
  const PositionsSummary summary = kept ? *kept : PositionsSummary();
  if (!summary.whyUnsupported.empty()) {
    fail("{}.", summary.whyUnsupported);
  }
  Device& device = context.device;
  const PreparedPrompt prepared = summary.interpretation.prepare(context, batch);
  const std::string_view reference = referenceOf(prepared, summary);
  PositionsView view{.prompt = prepared.prompt,
                     .summary = summary,
                     .offered = namesOf(prepared.prompt.applyingVariants()),
                     .findings = report.findingsAsMarkedBy("positions"),
                     .unchecked = report.unchecked};
  const bool hasDump = prepared.dumpedAxes.has_value();
  if (hasDump) {
    view.offered.emplace(view.offered.begin(), dumpName);
  }
  const auto offeredOr = [&view](const std::string& name, std::string_view otherwise) {
    return std::ranges::count(view.offered, name) > 0 ? name : std::string(otherwise);
  };
  const std::string shown = offeredOr(choice.shown, hasDump ? dumpName : reference);
  const std::string_view partner = shown == dumpName ? reference : dumpName;
  // Without grids, a variant numbers images as text, and so would differ from a sound dump.
  const bool compares = hasDump && !prepared.prompt.lacksGrids();
  const std::string against = choice.against == nothingName
                                  ? choice.against
                                  : offeredOr(choice.against, compares ? partner : nothingName);

  const Buffer<const Position> own = positionsNamed(context, prepared, shown);
  const Buffer<const Position> other = positionsNamed(context, prepared, against);
  view.shown = numberedOf(device, shown, own);
  view.against = numberedOf(device, against, other);
  if (!other.empty()) {
    const auto marks =
        comparePositions(device, prepared.sequences, own, other, view.prompt.model.isFractional);
    view.differing = listMarked(device, marks, Difference::Differs).download(device);
  }
  return view;
}

}  // namespace batchscope::positions
