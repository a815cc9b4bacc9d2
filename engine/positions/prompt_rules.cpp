#include "engine/positions/prompt_rules.h"

#include <algorithm>
#include <cmath>

#include "engine/core/text.h"
#include "engine/positions/declarations.h"
#include "kernels/common/marks.h"

namespace batchscope::positions {
namespace {

using Tokens = std::vector<int64_t>;

void checkGrids(const Model& model, const GridList& list, SegmentKind kind, Verdicts& verdicts) {
  const auto isBad = [&](const Grid& grid) { return shapeOfGrid(model, grid, kind)[0] == 0; };
  const auto first = std::ranges::find_if(list.grids, isBad);
  if (first == list.grids.end()) {
    return;
  }
  const bool mergesTime = kind == SegmentKind::Video && model.temporalMerge > 1;
  Finding& finding = verdicts.add(
      rules::badGrid, list.origin,
      fmt::format(
          "grid {} of {} is {}, but its entries must be 1 or more, with h and w multiples of {}{}",
          first - list.grids.begin(), list.origin, gridText(*first), model.mergeSize,
          mergesTime ? fmt::format(", and t a multiple of {}", model.temporalMerge) : ""));
  finding.count = std::ranges::count_if(list.grids, isBad);
  finding.index = first - list.grids.begin();
}

void checkSeconds(const Grids& grids, Verdicts& verdicts) {
  const std::string& name = grids.secondsOrigin;
  if (name.empty()) {
    if (grids.anyVideoHasSteps()) {
      verdicts.add(rules::secondsMissing, grids.videos.origin,
                   "the batch has a video of several steps and no second_per_grid_ts, so 1 second "
                   "a step was assumed");
    }
    return;
  }
  if (std::ssize(grids.seconds) != grids.videos.count()) {
    verdicts.add(
        rules::badSeconds, name,
        fmt::format(
            "{} has {}, but there {}", name, counted(std::ssize(grids.seconds), "value"),
            (grids.videos.count() == 1 ? "is " : "are ") + counted(grids.videos.count(), "video")));
    return;
  }
  const auto isBad = [](float seconds) { return !std::isfinite(seconds) || seconds < 0; };
  if (const auto first = std::ranges::find_if(grids.seconds, isBad); first != grids.seconds.end()) {
    Finding& finding =
        verdicts.add(rules::badSeconds, name,
                     fmt::format("entry {} of {} is {}, where 0 or more seconds were expected",
                                 first - grids.seconds.begin(), name, *first));
    finding.count = std::ranges::count_if(grids.seconds, isBad);
    finding.index = first - grids.seconds.begin();
  }
}

/// Whether nothing but placeholders lies between a marker and the end of the sequence that it
/// faces.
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

/// As TGI takes it.
bool isCompact(const PreparedPrompt& prepared, int64_t emptySpans) {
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

/// Returns whether the prompt is a compact one that is allowed.
bool checkMarkers(const PreparedPrompt& prepared, bool allowsCompact, Verdicts& verdicts) {
  const Prompt& prompt = prepared.prompt;
  Tokens cut;
  Tokens unmatched;
  Tokens empty;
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

  const auto lackOf = [&prompt](const Tokens& tokens) {
    return prompt.is(tokens.front(), TokenClass::Start) ? "a start marker without its end"
                                                        : "an end marker without its start";
  };
  if (!cut.empty()) {
    verdicts.addAtTokens(rules::truncated, prompt.idsOrigin, cut,
                         countedWith(std::ssize(cut), "vision span", "is", "are") +
                             " cut off by an end of the sequence",
                         lackOf(cut));
  }
  if (!unmatched.empty()) {
    verdicts.addAtTokens(
        rules::unmatchedMarker, prompt.idsOrigin, unmatched,
        countedWith(std::ssize(unmatched), "marker", "has", "have") + " no partner",
        lackOf(unmatched));
  }
  if (empty.empty()) {
    return false;
  }
  const bool compact = allowsCompact && isCompact(prepared, std::ssize(empty));
  Finding& finding = verdicts.addAtTokens(
      rules::emptySpan, prompt.idsOrigin, empty,
      countedWith(std::ssize(empty), "vision span", "holds", "hold") + " no placeholder");
  finding.message += ". If the prompt is still compact, give --expand";
  finding.severity = compact ? Severity::Warning : Severity::Error;
  if (prompt.rows == 1 && !prompt.wasExpanded) {
    finding.cure = Cure{"Expand the prompt", &expandOption, "true"};
  }
  return compact;
}

template <class Offends>
Tokens firstTokensWhere(const Prompt& prompt, const Offends& offends) {
  Tokens tokens;
  for (const Segment& segment : prompt.segments) {
    if (segment.isVision() && offends(segment)) {
      tokens.push_back(segment.tokens.begin);
    }
  }
  return tokens;
}

void checkStrays(const Prompt& prompt, Verdicts& verdicts) {
  const Tokens strays = firstTokensWhere(prompt, [&prompt](const Segment& segment) {
    const IndexRange all = prompt.sequences[segment.sequence].tokens;
    const auto [begin, end] = segment.tokens;
    const bool isOpened = begin > all.begin && prompt.is(begin - 1, TokenClass::Start);
    const bool isClosed = end < all.end && prompt.is(end, TokenClass::End);
    return !isOpened && !isClosed;
  });
  if (!strays.empty()) {
    verdicts.addAtTokens(
        rules::strayPlaceholder, prompt.idsOrigin, strays,
        counted(std::ssize(strays), "run") + " of placeholders outside any markers");
  }
}

void checkCounts(const Prompt& prompt, Verdicts& verdicts) {
  const Tokens miscounted = firstTokensWhere(prompt, [](const Segment& segment) {
    return segment.hasShape() && productOf(segment.shape) != segment.tokens.size();
  });
  if (!miscounted.empty()) {
    const Segment& first = prompt.segments[prompt.segmentAt(miscounted.front())];
    verdicts.addAtTokens(
        rules::tokenCount, prompt.idsOrigin, miscounted,
        countedWith(std::ssize(miscounted), "vision segment", "does not fit its grid",
                    "do not fit their grids"),
        fmt::format("found {}, expected {} for {}{} grid {}, {}",
                    counted(first.tokens.size(), "placeholder"), grouped(productOf(first.shape)),
                    first.frame ? "a frame of " : "", nameOf(first.kind),
                    first.gridIndex.value_or(0), gridText(first.grid)));
  }
  const Tokens gridless =
      firstTokensWhere(prompt, [](const Segment& segment) { return !segment.gridIndex; });
  if (!gridless.empty()) {
    verdicts.addAtTokens(
        rules::gridMissing, prompt.idsOrigin, gridless,
        countedWith(std::ssize(gridless), "vision segment", "finds", "find") + " no grid left",
        fmt::format("the batch has {} and {}", counted(prompt.grids.images.count(), "image grid"),
                    counted(prompt.grids.videos.count(), "video grid")));
  }
}

void checkUnused(Device& device, const PromptOnDevice& read, const GridList& list, int64_t next,
                 int64_t placeholder, Verdicts& verdicts) {
  const auto countIn = [&](Span<const int64_t> ids) {
    return countMarked(device, flagWithin(device, ids, placeholder, placeholder), 1);
  };
  // Trainers add masked dummy images, to keep the vision encoder in every step.
  if (next == list.count() || countIn(read.slotIds) > countIn(read.ids)) {
    return;
  }
  Finding& finding = verdicts.add(
      rules::gridUnused, list.origin,
      fmt::format("{} has {}, and the placeholders run out before grid {} ({}) is used up",
                  list.origin, counted(list.count(), "grid"), next, gridText(list.grids[next])));
  finding.count = list.count() - next;
  finding.index = next;
}

}  // namespace

int checkPrompt(Device& device, const PreparedPrompt& prepared, bool allowsCompact,
                Verdicts& verdicts) {
  const Prompt& prompt = prepared.prompt;
  const Grids& grids = prompt.grids;
  checkGrids(prompt.model, grids.images, SegmentKind::Image, verdicts);
  checkGrids(prompt.model, grids.videos, SegmentKind::Video, verdicts);
  if (prompt.model.isTimed() && grids.videos.count() > 0) {
    checkSeconds(grids, verdicts);
  }
  if (verdicts.hasError()) {
    return 1;
  }

  const bool compact = checkMarkers(prepared, allowsCompact, verdicts);
  checkStrays(prompt, verdicts);
  if (verdicts.hasError() || compact) {
    return 2;
  }

  checkCounts(prompt, verdicts);
  checkUnused(device, prepared, grids.images, prompt.nextImage, prompt.model.ids.image.value,
              verdicts);
  checkUnused(device, prepared, grids.videos, prompt.nextVideo, prompt.model.videoId(), verdicts);
  return 3;
}

void checkVideoTime(const Prompt& prompt, const Walk& walk, const std::string& tensor,
                    Verdicts& verdicts) {
  const Walk original(prompt, *prompt.model.variants.front());
  Tokens collapsed;
  Tokens overlapping;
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
    verdicts.addAtTokens(rules::timeCollapsed, tensor, collapsed,
                         fmt::format("{} one t for all frames under {}",
                                     countedWith(std::ssize(collapsed), "video", "has", "have"),
                                     walk.variant->name));
  }
  if (!overlapping.empty()) {
    verdicts.addAtTokens(rules::textOverlap, tensor, overlapping,
                         fmt::format("the text after {} reuses its positions under {}",
                                     counted(std::ssize(overlapping), "video"), walk.variant->name),
                         overlap);
  }
}

void reportOneDimensional(const Prompt& prompt, const std::string& tensor, std::string_view why,
                          Verdicts& verdicts) {
  const Tokens starts = firstTokensWhere(prompt, [](const Segment&) { return true; });
  if (!starts.empty()) {
    verdicts.addAtTokens(
        rules::oneDimensional, tensor, starts,
        fmt::format("{}, so {} numbered as text", why,
                    countedWith(std::ssize(starts), "vision segment", "is", "are")));
  }
}

}  // namespace batchscope::positions
