// The rules on what an accepted variant does to the time of videos.

#include <algorithm>

#include "engine/core/text.h"
#include "engine/positions/rules/families.h"
#include "engine/positions/rules/inspection.h"
#include "engine/positions/walk.h"

namespace batchscope::positions {

namespace rules {

constexpr Rule timeCollapsed{
    .id = "positions.time-collapsed",
    .when = "All frames of a video have one t, though under hf-4.51 they would not.",
    .why =
        "The model cannot tell the frames' order by position. From 4.52 to 5.17, transformers "
        "rounds the seconds down first, and 5.3.0 drops time altogether.",
    .advice =
        "Compute the ids as hf-4.51, hf-5.27 or vllm does. Outside 5.3.0, at most 2 frames a "
        "second also avoids it.",
};

constexpr Rule textOverlap{
    .id = "positions.text-overlap",
    .when = "Text after a video reuses its positions.",
    .why =
        "That text seems to come before the video's end. transformers does this from 5.3 to 5.17, "
        "and neither 5.27 nor vLLM does.",
    .advice = "Train and serve with the same variant.",
};

}  // namespace rules

namespace {

void checkDumpedTime(Inspection& check) {
  const Comparison* comparison = check.comparisonFor({&rules::timeCollapsed, &rules::textOverlap});
  if (comparison != nullptr && check.hasGridsFor({&rules::timeCollapsed, &rules::textOverlap}) &&
      comparison->isAccepted()) {
    checkVideoTime(check, Walk(check.prompt(), *comparison->closest().variant),
                   comparison->tensor());
  }
}

}  // namespace

void checkVideoTime(Inspection& check, const Walk& walk, const std::string& tensor) {
  const Prompt& prompt = check.prompt();
  const Walk original(prompt, *prompt.model.variants.front());
  std::vector<int64_t> collapsed;
  std::vector<int64_t> overlapping;
  std::string overlap;
  for (int64_t index = 0; index < std::ssize(prompt.segments); ++index) {
    const Segment& segment = prompt.segments[index];
    if (segment.kind != SegmentKind::Video) {
      continue;
    }
    const auto durationIn = [&](const Walk& each) {
      return each.layouts[index].positionOf(segment.tokens.size() - 1).t -
             each.layouts[index].positionOf(0).t;
    };
    if (durationIn(walk) == 0 && durationIn(original) != 0) {
      collapsed.push_back(segment.tokens.begin);
    }
    if (prompt.sequences[segment.sequence].segments.contains(index + 1)) {
      const double largest = largestPositionOf(walk.layouts[index], segment.tokens.size());
      if (const double next = walk.layouts[index + 1].positionOf(0).t; next <= largest) {
        overlapping.push_back(segment.tokens.end);
        overlap = overlap.empty() ? fmt::format("found t = {}, expected above {}", next, largest)
                                  : overlap;
      }
    }
  }
  if (!collapsed.empty()) {
    check.addAtTokens(rules::timeCollapsed, tensor, collapsed,
                      fmt::format("{} one t for all frames under {}",
                                  countedWith(std::ssize(collapsed), "video", "has", "have"),
                                  walk.variant->name));
  }
  if (!overlapping.empty()) {
    check.addAtTokens(rules::textOverlap, tensor, overlapping,
                      fmt::format("the text after {} reuses its positions under {}",
                                  counted(std::ssize(overlapping), "video"), walk.variant->name),
                      overlap);
  }
}

bool concernsVideoTime(const Finding& finding) {
  return finding.rule == &rules::timeCollapsed || finding.rule == &rules::textOverlap;
}

Family timeFamily() {
  return {Stage::Numbering, {&rules::timeCollapsed, &rules::textOverlap}, checkDumpedTime};
}

}  // namespace batchscope::positions
