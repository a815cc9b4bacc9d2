// The rules on the grids of images and videos, and on the seconds of videos.

#include <algorithm>
#include <cmath>

#include "engine/core/text.h"
#include "engine/positions/rules/families.h"
#include "engine/positions/rules/inspection.h"

namespace batchscope::positions {

namespace rules {

constexpr Rule badGrid{
    .id = "positions.bad-grid",
    .severity = Severity::Error,
    .when = "A grid has an entry below 1, or one that its merge size does not divide.",
    .why = "The vision encoder cannot merge such patches into tokens.",
    .advice =
        "Store grids in patches, before merging, and check the merge size against the model's.",
};

constexpr Rule badSeconds{
    .id = "positions.bad-seconds",
    .severity = Severity::Error,
    .when = "The seconds are not one finite number of 0 or more for each video.",
    .why = "Videos get each other's time scale, or a senseless one.",
    .advice =
        "Give each row of video_grid_thw its seconds for each step: the temporal patch size over "
        "the frame rate.",
};

constexpr Rule secondsMissing{
    .id = "positions.seconds-missing",
    .when = "A timed model has a video of several steps, and no seconds.",
    .why = "Each step then counts as one second, whatever the frame rate was.",
    .advice = "Keep second_per_grid_ts in the collator, and pass it to the model.",
};

}  // namespace rules

namespace {

void checkGridList(const Model& model, const GridList& list, SegmentKind kind, Inspection& check) {
  const auto isBad = [&](const Grid& grid) { return shapeOfGrid(model, grid, kind)[0] == 0; };
  const auto first = std::ranges::find_if(list.grids, isBad);
  if (first == list.grids.end()) {
    return;
  }
  const bool mergesTime = kind == SegmentKind::Video && model.temporalMerge > 1;
  Finding& finding = check.add(
      rules::badGrid, list.origin,
      fmt::format(
          "grid {} of {} is {}, but its entries must be 1 or more, with h and w multiples of {}{}",
          first - list.grids.begin(), list.origin, gridText(*first), model.mergeSize,
          mergesTime ? fmt::format(", and t a multiple of {}", model.temporalMerge) : ""));
  finding.count = std::ranges::count_if(list.grids, isBad);
  finding.index = first - list.grids.begin();
}

void checkSeconds(const Grids& grids, Inspection& check) {
  const std::string& name = grids.secondsOrigin;
  if (name.empty()) {
    if (grids.anyVideoHasSteps()) {
      check.add(rules::secondsMissing, grids.videos.origin,
                "the batch has a video of several steps and no second_per_grid_ts, so 1 second "
                "a step was assumed");
    }
    return;
  }
  if (std::ssize(grids.seconds) != grids.videos.count()) {
    check.add(
        rules::badSeconds, name,
        fmt::format(
            "{} has {}, but there {}", name, counted(std::ssize(grids.seconds), "value"),
            (grids.videos.count() == 1 ? "is " : "are ") + counted(grids.videos.count(), "video")));
    return;
  }
  const auto isBad = [](float seconds) { return !std::isfinite(seconds) || seconds < 0; };
  if (const auto first = std::ranges::find_if(grids.seconds, isBad); first != grids.seconds.end()) {
    Finding& finding =
        check.add(rules::badSeconds, name,
                  fmt::format("entry {} of {} is {}, where 0 or more seconds were expected",
                              first - grids.seconds.begin(), name, *first));
    finding.count = std::ranges::count_if(grids.seconds, isBad);
    finding.index = first - grids.seconds.begin();
  }
}

void checkGrids(Inspection& check) {
  const Prompt& prompt = check.prompt();
  checkGridList(prompt.model, prompt.grids.images, SegmentKind::Image, check);
  checkGridList(prompt.model, prompt.grids.videos, SegmentKind::Video, check);
  if (prompt.model.isTimed() && prompt.grids.videos.count() > 0) {
    checkSeconds(prompt.grids, check);
  }
}

}  // namespace

Family gridFamily() {
  return {Stage::Grids, {&rules::badGrid, &rules::badSeconds, &rules::secondsMissing}, checkGrids};
}

}  // namespace batchscope::positions
