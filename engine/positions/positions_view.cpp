#include "engine/positions/positions_view.h"

#include <algorithm>

#include "engine/positions/rules.h"
#include "engine/positions/walk.h"
#include "kernels/common/marks.h"

namespace batchscope::positions {
namespace {

Buffer<const Position> positionsNamed(Device& device, const CheckedPositions& checked,
                                      std::string_view name) {
  const Variant* variant = variantNamed(name);
  if (variant == nullptr) {
    return name == dumpName ? checked.dumped : Buffer<const Position>();
  }
  return Walk(checked.prepared->prompt, *variant).fill(device, *checked.prepared);
}

Numbered numberedOf(Device& device, std::string name, const Buffer<const Position>& positions) {
  Numbered numbered{std::move(name), positions.download(device)};
  for (int axis = 0; axis < 3; ++axis) {
    numbered.axes.at(axis) = {device, takeAxis(device, positions, axis)};
  }
  return numbered;
}

/// What a dump is best held against. A variant that it matches says nothing of what it does to
/// time.
std::string_view referenceOf(const CheckedPositions& checked) {
  const PositionsSummary& summary = checked.summary;
  const bool harmsTime = std::ranges::any_of(summary.findings, [](const Finding& finding) {
    return finding.rule == &rules::timeCollapsed || finding.rule == &rules::textOverlap;
  });
  const PreparedPrompt& prepared = *checked.prepared;
  const Variant* variant = summary.closest != nullptr ? summary.closest : prepared.variant;
  return (harmsTime || variant == nullptr ? prepared.prompt.model.variants.front() : variant)->name;
}

}  // namespace

PositionsView viewOfPositions(const Context& context, const CheckedPositions& checked,
                              const ViewChoice& choice) {
  if (!checked.prepared) {
    fail("{}.", checked.summary.findings.front().message);
  }
  Device& device = context.device;
  const PreparedPrompt& prepared = *checked.prepared;
  PositionsView view{prepared.prompt, checked.summary, namesOf(prepared.prompt.applyingVariants())};
  const bool hasDump = prepared.dumpedAxes.has_value();
  if (hasDump) {
    view.offered.emplace(view.offered.begin(), dumpName);
  }
  const auto offeredOr = [&view](const std::string& name, std::string_view otherwise) {
    return std::ranges::count(view.offered, name) > 0 ? name : std::string(otherwise);
  };
  const std::string shown = offeredOr(choice.shown, hasDump ? dumpName : referenceOf(checked));
  const std::string_view partner = shown == dumpName ? referenceOf(checked) : dumpName;
  const std::string against = choice.against == nothingName
                                  ? choice.against
                                  : offeredOr(choice.against, hasDump ? partner : nothingName);

  const Buffer<const Position> own = positionsNamed(device, checked, shown);
  const Buffer<const Position> other = positionsNamed(device, checked, against);
  view.shown = numberedOf(device, shown, own);
  view.against = numberedOf(device, against, other);
  if (!other.empty()) {
    const auto marks =
        comparePositions(device, prepared.sequences, own, other, view.prompt.model.isFractional);
    view.differing = listMarked(device, marks, Difference::Differs).download(device);
  }
  return view;
}

std::string captionOf(const Segment& segment) {
  std::string caption(nameOf(segment.kind));
  if (segment.isVision()) {
    caption += segment.gridIndex ? " " + gridText(segment.grid) : " without a grid";
  }
  return segment.frame ? fmt::format("{}, frame {}", caption, *segment.frame) : caption;
}

}  // namespace batchscope::positions
