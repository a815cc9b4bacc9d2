#include "widgets/positions/positions_details.h"

#include <algorithm>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/positions/comparison.h"
#include "engine/positions/walk.h"
#include "widgets/common/axis_layout.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/token_text.h"

namespace batchscope::widgets {
namespace {

using positions::PositionsView;

int64_t differingIn(const PositionsView& view, IndexRange tokens) {
  return std::ranges::lower_bound(view.differing, tokens.end) -
         std::ranges::lower_bound(view.differing, tokens.begin);
}

void addRulesBrokenIn(Details& details, const PositionsView& view, IndexRange tokens) {
  for (const Finding& finding : view.findings) {
    if (anyWithin(finding.offenders, view.prompt.slotsOfTokens(tokens))) {
      details.addAlarm("Finding", std::string(finding.rule->id), finding.severity);
    }
  }
}

Details promptTokenDetails(const PositionsView& view, const tokenizer::Tokenizer* tokenizer,
                           int64_t token) {
  const positions::Prompt& prompt = view.prompt;
  const positions::Segment& segment = prompt.segments[prompt.segmentAt(token)];
  const int64_t slot = prompt.slots[token];
  Details details{
      fmt::format("Row {}, index {}", grouped(slot / prompt.width), grouped(slot % prompt.width))};
  addRulesBrokenIn(details, view, IndexRange::one(token));
  details.add(view.shown.name, "t, h, w = " + positionText(view.shown.positions[token]),
              view.differsAt(token));
  if (view.compares()) {
    details.add(view.against.name, "t, h, w = " + positionText(view.against.positions[token]));
  }
  details.add("Token", tokenWithText(prompt.ids[token], tokenizer));
  details.add("Segment", fmt::format("{}: {}", prompt.segmentAt(token), captionOf(segment)));
  if (segment.hasShape()) {
    const int64_t place = token - segment.tokens.begin;
    const int64_t line = place / segment.shape[2];
    details.add("Patch", fmt::format("step {}, line {}, column {}",
                                     segment.frame.value_or(line / segment.shape[1]),
                                     line % segment.shape[1], place % segment.shape[2]));
  }
  details.add("Sequence", fmt::format("{}, token {}", segment.sequence,
                                      grouped(token - prompt.sequenceAt(token).tokens.begin)));
  return details;
}

Details promptRangeDetails(const PositionsView& view, IndexRange tokens) {
  const positions::Segment& first = view.prompt.segments[view.prompt.segmentAt(tokens.begin)];
  Details details{
      first.tokens == tokens
          ? fmt::format("Segment {}: {}", view.prompt.segmentAt(tokens.begin), captionOf(first))
          : counted(tokens.size(), "token")};
  addRulesBrokenIn(details, view, tokens);
  details.add("Tokens", grouped(tokens.size()));
  for (int axis = 0; axis < 3; ++axis) {
    if (const FloatExtent extent = view.shown.axes.at(axis).over(tokens.begin, tokens.end);
        !extent.empty()) {
      details.add(std::string(1, "thw"[axis]), fmt::format("{} to {}", extent.least, extent.most));
    }
  }
  if (view.compares()) {
    details.add("Differing", grouped(differingIn(view, tokens)), differingIn(view, tokens) > 0);
  }
  return details;
}

Details promptDetails(const PositionsView& view) {
  const positions::Prompt& prompt = view.prompt;
  const positions::Model& model = prompt.model;
  Details details{model.name + (prompt.model.isGuessed ? " (guessed)" : "")};
  details.add("Merge size", std::to_string(model.mergeSize));
  if (model.isTimed()) {
    details.add("Time", counted(model.rate, "position") + " a second");
  }
  details.add("Section", fmt::format("{}", fmt::join(model.section, ", ")));
  for (const positions::Numbered* numbered : {&view.shown, &view.against}) {
    if (const positions::Variant* variant = positions::variantNamed(numbered->name)) {
      details.add(numbered->name, std::string(variant->releases));
    }
  }
  if (prompt.wasExpanded) {
    details.add("Expanded", "to " + counted(prompt.width, "token"));
  }
  return details;
}

}  // namespace

Details detailsOf(const PositionsView& view, const tokenizer::Tokenizer* tokenizer,
                  IndexRange tokens) {
  if (tokens.empty()) {
    return promptDetails(view);
  }
  return tokens.size() == 1 ? promptTokenDetails(view, tokenizer, tokens.begin)
                            : promptRangeDetails(view, tokens);
}

std::string verdictOf(const PositionsView& view) {
  std::vector<std::string> parts;
  if (const auto& matches = view.summary.matches; view.summary.wasCompared) {
    parts.push_back("the dump matches " +
                    (matches.empty() ? "no variant" : listed(namesOf(matches))));
  }
  if (view.compares()) {
    parts.push_back(
        view.differing.empty()
            ? fmt::format("{} equals {}", view.shown.name, view.against.name)
            : fmt::format("{} from {} (dashed); F7 goes there",
                          countedWith(view.differing.size(), "token", "differs", "differ"),
                          view.against.name));
  }
  return fmt::format("{}", fmt::join(parts, " · "));
}

QString patchIdsText(const PositionsView& view, int64_t token) {
  return shown(positionText(view.shown.positions[token])).mid(1).chopped(1).remove(' ') +
         (view.differsAt(token) ? "*" : "");
}

}  // namespace batchscope::widgets
