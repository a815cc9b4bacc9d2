#include "engine/profiling/lookup.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/part_lookup.h"

namespace batchscope::profiling {
namespace {

Shape gridOf(const Settings& settings) {
  const std::string text = settings.text(gridOption);
  Shape grid;
  for (const std::string_view size : splitAtAny(text, ", ")) {
    grid.push_back(parseInteger(size).value_or(0));
    if (grid.back() < 1) {
      fail("--grid takes sizes of 1 or more, such as 48,8,2, not \"{}\".", text);
    }
  }
  return grid;
}

Answer startAnswer(const Query& query, const Mapping& mapping, Sizes grid, PartLookup& lookup) {
  const auto named = mapping.entries.find(query.mappedOp());
  if (named == mapping.entries.end()) {
    return {.miss = Miss::Unmapped,
            .story = fmt::format("{} has no entry for {}.", mappingFileName, query.mappedOp())};
  }
  const OpEntry& entry = named->second;
  if (entry.isBad) {
    return {.miss = Miss::BadMapping, .story = fmt::format("The op's entry {}.", entry.lackText())};
  }
  if (entry.mode == Mode::Unsupported) {
    return {.miss = Miss::UnsupportedMode,
            .story = fmt::format("The op's entry has the unknown query_mode {}.", entry.queryMode)};
  }
  if (entry.mode == Mode::Free) {
    return {.basis = Basis::Measured,
            .confidence = 1,
            .story = "The mapping counts this op as free.",
            .isFree = true};
  }

  Answer whole;
  try {
    for (Part& part : partsOf(query, entry, grid)) {
      whole.parts.push_back(lookup.start(std::move(part)));
    }
  } catch (const InvalidQuery& invalid) {
    return {.miss = Miss::InvalidQuery, .story = fmt::format("The op needs {}.", invalid.lack)};
  }
  return entry.mode == Mode::Composite ? whole : whole.parts.front();
}

void sumUpParts(Answer& whole) {
  const int64_t parts = std::ssize(whole.parts);
  const int64_t measured = std::ranges::count(whole.parts, Basis::Measured, &Answer::basis);
  const int64_t missed = std::ranges::count(whole.parts, Basis::Miss, &Answer::basis);
  bool communicates = false;
  for (const Answer& part : whole.parts) {
    whole.microseconds += missed == 0 || part.basis == Basis::Measured ? part.microseconds : 0;
    communicates |= part.asked && std::holds_alternative<CommunicationNeed>(part.asked->need);
  }

  if (measured == parts) {
    whole.basis = Basis::Measured;
    whole.confidence = communicates ? 0.9 : 0.8;
    whole.story = fmt::format("The sum of {}.", counted(parts, "measured part"));
  } else if (missed == 0) {
    whole.basis = Basis::Interpolated;
    whole.confidence = 0.5;
    whole.story = fmt::format("The sum of {}, {} of them interpolated.", counted(parts, "part"),
                              parts - measured);
  } else {
    whole.basis = measured > 0 ? Basis::Partial : Basis::Miss;
    whole.miss = Miss::SubKernelMiss;
    whole.confidence = static_cast<double>(measured) / static_cast<double>(parts);
    whole.story = fmt::format(
        "{} of {} missed. {}", missed, counted(parts, "part"),
        measured > 0 ? "This is the sum of the measured ones alone, so the op takes longer."
                     : "None was measured.");
  }
}

}  // namespace

std::vector<Answer> lookUp(const Context& context, const Profile& profile,
                           const std::vector<Query>& queries, const Settings& settings) {
  const Shape grid = gridOf(settings);
  PartLookup lookup(profile, settings);
  std::vector<Answer> answers;
  answers.reserve(queries.size());
  std::vector<Answer*> singles;
  for (const Query& query : queries) {
    context.progress.report(
        "Looking up", static_cast<double>(answers.size()) / static_cast<double>(queries.size()));
    Answer& answer = answers.emplace_back(startAnswer(query, profile.mapping, grid, lookup));
    singles.push_back(&answer);
    for (Answer& part : answer.parts) {
      singles.push_back(&part);
    }
  }
  lookup.finish(context, singles);
  for (Answer& answer : answers) {
    if (!answer.parts.empty()) {
      sumUpParts(answer);
    }
  }
  return answers;
}

}  // namespace batchscope::profiling
