// The rules on the markers that open and close each image and video.

#include <algorithm>

#include "engine/core/text.h"
#include "engine/positions/declarations.h"
#include "engine/positions/rules/families.h"
#include "engine/positions/rules/inspection.h"

namespace batchscope::positions {

namespace rules {

constexpr Rule truncated{
    .id = "positions.truncated",
    .severity = Severity::Error,
    .when = "A sequence ends or begins inside an image or a video.",
    .why = "Its placeholders no longer match its patches, and the model fails or misplaces them.",
    .advice = "Truncate only text, or drop samples that are too long.",
};

constexpr Rule unmatchedMarker{
    .id = "positions.unmatched-marker",
    .when = "A start or an end marker has no partner.",
    .why = "Code that finds images by their markers miscounts them.",
    .advice = "Look for marker tokens in the users' text, and at the chat template.",
};

constexpr Rule emptySpan{
    .id = "positions.empty-span",
    .severity = Severity::Error,
    .when =
        "A start marker is directly followed by an end marker. Only a warning for a compact "
        "prompt, as TGI takes it.",
    .why = "The image has no token to go into.",
    .advice = "Let the processor insert the placeholders.",
};

constexpr Rule strayPlaceholder{
    .id = "positions.stray-placeholder",
    .severity = Severity::Error,
    .when = "Placeholders have neither a start marker before them nor an end marker after them.",
    .why = "Some implementations number them as text, and others give them the next image's grid.",
    .advice = "Look for placeholder tokens in the users' text, and at the chat template.",
};

}  // namespace rules

namespace {

/// Returns whether only placeholders lie between a start marker and the end of its sequence, or
/// between the start of the sequence and an end marker.
bool isCutOff(const Prompt& prompt, int64_t token) {
  const int64_t own = prompt.segmentAt(token);
  const Segment& text = prompt.segments[own];
  const IndexRange all = prompt.sequences[text.sequence].segments;
  const bool isStart = prompt.is(token, TokenClass::Start);
  if (token != (isStart ? text.tokens.end - 1 : text.tokens.begin)) {
    return false;
  }
  const int64_t step = isStart ? 1 : -1;
  int64_t other = own + step;
  while (all.contains(other) && prompt.segments[other].isVision()) {
    other += step;
  }
  return !all.contains(other);
}

/// Returns whether the prompt is as TGI takes it: it has markers without placeholders, grids, and
/// nothing else.
bool looksCompact(const PreparedPrompt& prepared, int64_t emptySpans) {
  const Prompt& prompt = prepared.prompt;
  const auto isOtherTensor = [&](const intake::Field& field) {
    return field.tensor() != nullptr && field.tensor()->rank() > 0 &&
           field.origin != prompt.idsOrigin && field.origin != prompt.grids.images.origin &&
           field.origin != prompt.grids.videos.origin;
  };
  return std::ranges::none_of(prompt.segments, &Segment::isVision) &&
         emptySpans == prompt.grids.count() &&
         std::ranges::none_of(prepared.batch.fields, isOtherTensor);
}

void checkPartners(Inspection& check) {
  const Prompt& prompt = check.prompt();
  std::vector<int64_t> cut;
  std::vector<int64_t> unmatched;
  std::vector<int64_t> empty;
  for (int64_t marker = 0; marker < prompt.markers.size(); ++marker) {
    const int64_t token = prompt.markers[marker];
    if (opensSpan(prompt, marker)) {
      if (prompt.markers[marker + 1] == token + 1) {
        empty.push_back(token);
      }
    } else if (!opensSpan(prompt, marker - 1)) {
      (isCutOff(prompt, token) ? cut : unmatched).push_back(token);
    }
  }

  const auto lackOf = [&prompt](const std::vector<int64_t>& tokens) {
    return prompt.is(tokens.front(), TokenClass::Start) ? "a start marker without its end"
                                                        : "an end marker without its start";
  };
  if (!cut.empty()) {
    check.addAtTokens(rules::truncated, prompt.idsOrigin, cut,
                      countedWith(std::ssize(cut), "vision span", "is", "are") +
                          " cut off by an end of the sequence",
                      lackOf(cut));
  }
  if (!unmatched.empty()) {
    check.addAtTokens(rules::unmatchedMarker, prompt.idsOrigin, unmatched,
                      countedWith(std::ssize(unmatched), "marker", "has", "have") + " no partner",
                      lackOf(unmatched));
  }
  if (empty.empty()) {
    return;
  }
  const bool compact = check.allowsCompact() && looksCompact(check.prepared(), std::ssize(empty));
  Finding& finding = check.addAtTokens(
      rules::emptySpan, prompt.idsOrigin, empty,
      countedWith(std::ssize(empty), "vision span", "holds", "hold") + " no placeholder");
  finding.message += ". If the prompt is still compact, give --expand";
  finding.severity = compact ? Severity::Warning : Severity::Error;
  if (prompt.rows == 1 && !prompt.wasExpanded) {
    finding.cure = Cure{"Expand the prompt", &expandOption, "true"};
  }
  check.setCompact(compact);
}

void checkStrays(const Prompt& prompt, Inspection& check) {
  const std::vector<int64_t> strays = firstTokensWhere(prompt, [&prompt](const Segment& segment) {
    const IndexRange all = prompt.sequences[segment.sequence].tokens;
    const auto [begin, end] = segment.tokens;
    const bool isOpened = begin > all.begin && prompt.is(begin - 1, TokenClass::Start);
    const bool isClosed = end < all.end && prompt.is(end, TokenClass::End);
    return !isOpened && !isClosed;
  });
  if (!strays.empty()) {
    check.addAtTokens(rules::strayPlaceholder, prompt.idsOrigin, strays,
                      counted(std::ssize(strays), "run") + " of placeholders outside any markers");
  }
}

void checkMarkers(Inspection& check) {
  checkPartners(check);
  checkStrays(check.prompt(), check);
}

}  // namespace

Family markerFamily() {
  return {Stage::Markers,
          {&rules::truncated, &rules::unmatchedMarker, &rules::emptySpan, &rules::strayPlaceholder},
          checkMarkers};
}

}  // namespace batchscope::positions
