// The rules that hold the number of placeholders against the grids.

#include <algorithm>

#include "engine/core/text.h"
#include "engine/positions/rules/families.h"
#include "engine/positions/rules/inspection.h"
#include "kernels/common/marks.h"

namespace batchscope::positions {

namespace rules {

constexpr Rule tokenCount{
    .id = "positions.token-count",
    .severity = Severity::Error,
    .when = "An image or a video has another number of placeholders than its grid needs.",
    .why = "The model fails, or all later tokens get the wrong positions.",
    .advice = "Keep the grids in the order of their placeholders, and check the merge size.",
};

constexpr Rule gridMissing{
    .id = "positions.grid-missing",
    .severity = Severity::Error,
    .when =
        "No grid is left for an image or a video. In `check`, the batch must have a tensor of "
        "grids, if only an empty one.",
    .why = "The model has no patches to put in its place.",
    .advice = "Concatenate the grids of all samples in the collator.",
};

constexpr Rule noGrids{
    .id = "positions.no-grids",
    .severity = Severity::Info,
    .when = "The batch has images or videos, and no tensor of grids at all.",
    .why = "A wrong size, or a wrong position inside an image or a video, would pass.",
    .advice = "If the trainer keeps the grids elsewhere, dump them along with the batch.",
};

constexpr Rule gridUnused{
    .id = "positions.grid-unused",
    .severity = Severity::Error,
    .when = "A grid, or one of its frames, has no placeholders.",
    .why = "The model fails, or drops those pixels without a word.",
    .advice = "Drop a sample's pixels and grids when its placeholders are cut off.",
};

}  // namespace rules

namespace {

void checkSegmentSizes(const Prompt& prompt, Inspection& check) {
  const std::vector<int64_t> miscounted = firstTokensWhere(prompt, [](const Segment& segment) {
    return segment.hasShape() && productOf(segment.shape) != segment.tokens.size();
  });
  if (!miscounted.empty()) {
    const Segment& first = prompt.segments[prompt.segmentAt(miscounted.front())];
    check.addAtTokens(
        rules::tokenCount, prompt.idsOrigin, miscounted,
        countedWith(std::ssize(miscounted), "vision segment", "does not fit its grid",
                    "do not fit their grids"),
        fmt::format("found {}, expected {} for {}{} grid {}, {}",
                    counted(first.tokens.size(), "placeholder"), grouped(productOf(first.shape)),
                    first.frame ? "a frame of " : "", nameOf(first.kind),
                    first.gridIndex.value_or(0), gridText(first.grid)));
  }
  const std::vector<int64_t> gridless =
      firstTokensWhere(prompt, [](const Segment& segment) { return !segment.gridIndex; });
  if (!gridless.empty()) {
    check.addAtTokens(
        rules::gridMissing, prompt.idsOrigin, gridless,
        countedWith(std::ssize(gridless), "vision segment", "finds", "find") + " no grid left",
        fmt::format("the batch has {} and {}", counted(prompt.grids.images.count(), "image grid"),
                    counted(prompt.grids.videos.count(), "video grid")));
  }
}

void checkUnused(const GridList& list, int64_t next, int64_t placeholder, Inspection& check) {
  Device& device = check.device();
  const PromptOnDevice& read = check.prepared();
  const auto countIn = [&](Span<const int64_t> ids) {
    return countMarked(device, flagWithin(device, ids, placeholder, placeholder), 1);
  };
  // Trainers add masked dummy images, to keep the vision encoder in every step. Each has one
  // placeholder at least.
  const int64_t left = list.count() - next;
  if (left == 0 || countIn(read.slotIds) - countIn(read.ids) >= left) {
    return;
  }
  Finding& finding = check.add(
      rules::gridUnused, list.origin,
      fmt::format("{} has {}, and the placeholders run out before grid {} ({}) is used up",
                  list.origin, counted(list.count(), "grid"), next, gridText(list.grids[next])));
  finding.count = left;
  finding.index = next;
}

void checkCounts(Inspection& check) {
  const Prompt& prompt = check.prompt();
  if (!check.hasGridsFor({&rules::tokenCount})) {
    check.add(rules::noGrids, prompt.idsOrigin,
              fmt::format("the batch has {} and no grids, so only what needs no grid was checked",
                          counted(std::ranges::count_if(prompt.segments, &Segment::isVision),
                                  "vision segment")));
    return;
  }
  checkSegmentSizes(prompt, check);
  checkUnused(prompt.grids.images, prompt.nextImage, prompt.model.ids.image.value, check);
  checkUnused(prompt.grids.videos, prompt.nextVideo, prompt.model.videoId(), check);
}

}  // namespace

Family countFamily() {
  return {Stage::Counts,
          {&rules::tokenCount, &rules::gridMissing, &rules::noGrids, &rules::gridUnused},
          checkCounts};
}

}  // namespace batchscope::positions
