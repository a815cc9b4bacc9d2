#include "engine/bev/offenders.h"

#include <algorithm>

#include "engine/bev/rules/families.h"

namespace batchscope::bev {
namespace {

bool isAbout(const Finding& finding, const Given& given) {
  return given && finding.tensor == given->name;
}

Whereabouts atCell(TableEntry entry) {
  return {.cell = entry.row, .channel = entry.channel};
}

Whereabouts atElement(const BevView& view, const Finding& finding, int64_t element) {
  const PoolingInput& input = view.input;
  const Sizes& sizes = view.sizes();
  if (isAbout(finding, input.output)) {
    return atCell(sizes.outputArrangement().entryAt(element));
  }
  if (isAbout(finding, input.gradOut)) {
    return atCell(sizes.gradOutArrangement().entryAt(element));
  }
  const bool isOfFeat = isAbout(finding, input.feat) || isAbout(finding, input.gradFeat);
  return {
      .pixels = IndexRange::one(
          (isOfFeat ? sizes.featArrangement() : sizes.depthArrangement()).entryAt(element).row)};
}

}  // namespace

Whereabouts whereaboutsOfPoint(const BevView& view, int64_t point) {
  if (point < 0 || point >= view.points.size()) {
    return {};
  }
  if (view.points.cells[point] < 0) {
    return {point};
  }
  return {point, view.points.cells[point],
          IndexRange::one(view.sizes().frustum.pixelOf(view.points.sources[point]))};
}

Whereabouts whereaboutsOf(const BevView& view, const Finding& finding, int64_t offender) {
  const Sizes& sizes = view.sizes();
  const int64_t pixels = sizes.frustum.pixelsPerImage();
  switch (unitOf(*finding.rule)) {
    case Unit::Camera:
      return {.pixels = {offender * pixels, (offender + 1) * pixels}};
    case Unit::Point:
      return whereaboutsOfPoint(view, offender);
    case Unit::Interval:
      return view.isBlocked ? Whereabouts()
                            : whereaboutsOfPoint(view, view.points.starts[offender]);
    case Unit::FrustumPoint:
      return {.pixels = IndexRange::one(sizes.frustum.pixelOf(offender))};
    case Unit::Pixel:
      return {.pixels = IndexRange::one(offender)};
    case Unit::Element:
      return atElement(view, finding, offender);
    case Unit::Voxel:
      return atCell(Arrangement(sizes.grid, sizes.channels, channelsFirst).entryAt(offender));
    case Unit::Nothing:
      break;
  }
  return {};
}

Whereabouts whereaboutsOf(Pair pair, PairElement element) {
  return isGradient(pair) ? Whereabouts{.pixels = IndexRange::one(element.row)}
                          : atCell({element.row, element.channel});
}

const Finding* comparedFinding(const BevView& view, std::optional<Pair> pair) {
  for (const Finding& finding : view.findings) {
    const Choice choice = choiceFor(view, finding, {});
    if (choice.page == Page::Compare && (!pair || choice.pair == pair)) {
      return &finding;
    }
  }
  return nullptr;
}

Choice choiceFor(const BevView& view, const Finding& finding, Choice choice) {
  const auto isAnyOf = [&finding](std::initializer_list<const Rule*> some) {
    return std::ranges::count(some, finding.rule) > 0;
  };
  choice.page = Page::Map;
  choice.camerasOff.clear();
  const Family* family = familyOf(*finding.rule);
  if ((family != nullptr && family->stage == Stage::Intervals) ||
      isAnyOf({&rules::rankOutOfRange, &rules::intervalOutOfRange, &rules::ranksUnsorted})) {
    choice.page = Page::Intervals;
  } else if (view.rig && isAnyOf({&rules::edgeTruncation, &rules::noPoints})) {
    choice.page = Page::Side;
  }
  for (const auto& [pair, isIt] : {std::pair{Pair::Output, isAbout(finding, view.input.output)},
                                   {Pair::GradDepth, isAbout(finding, view.input.gradDepth)},
                                   {Pair::GradFeat, isAbout(finding, view.input.gradFeat)},
                                   {Pair::Half, isAnyOf({&rules::fp16Overflow})}}) {
    if (isIt) {
      choice.page = Page::Compare;
      choice.pair = pair;
    }
  }
  return choice;
}

}  // namespace batchscope::bev
