#include "engine/run/history.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include <fmt/core.h>

#include "engine/chat/declarations.h"
#include "engine/core/origin.h"
#include "engine/intake/task.h"
#include "engine/run/rules/across_steps.h"

namespace batchscope::run {
namespace {

float figureOrNan(std::optional<int64_t> figure) {
  return figure ? static_cast<float>(*figure) : NAN;
}

/// Adds a finding of one series to `all`. If several series have the same fault, they share one
/// finding, whose message describes the first.
void gatherFinding(FindingOnSteps found, const std::string& series,
                   std::vector<FindingOnSteps>& all) {
  const auto known = std::ranges::find_if(all, [&found](const FindingOnSteps& each) {
    return each.finding.rule == found.finding.rule && each.finding.cause == found.finding.cause;
  });
  if (known != all.end()) {
    known->finding.count += found.finding.count;
    known->marks.insert(known->marks.end(), found.marks.begin(), found.marks.end());
    return;
  }
  if (!series.empty()) {
    found.finding.message = fmt::format("in {}*, {}", series, found.finding.message);
  }
  all.push_back(std::move(found));
}

}  // namespace

Series::Series(const Sightings& all, IndexRange range) : all_(all) {
  for (int64_t index = range.begin; index <= range.end; ++index) {
    if (index == range.begin || index == range.end || all[index].time() != all[index - 1].time()) {
      offsets_.push_back(static_cast<int32_t>(index));
    }
  }
}

bool History::add(int64_t file, std::string_view name, const Figures& figures,
                  const Traits& traits) {
  const Place place = placeInName(name);
  if (!place.step || isNamedAsEvaluation(name)) {
    return place.step.has_value();
  }
  const auto& policies = chat::policyOption.choices;
  const auto policy = std::ranges::find(policies, traits.policy);
  const auto series = numberOfSeries_.try_emplace(seriesInName(name), numberOfSeries_.size());
  sightings_.push_back(
      {.step = *place.step,
       .digest = traits.digest.value_or(0),
       .rank = static_cast<int32_t>(std::min<int64_t>(place.rank.value_or(0), INT32_MAX)),
       .file = static_cast<int32_t>(file),
       .series = series.first->second,
       .attention = figureOrNan(traits.attention),
       .sequences = figureOrNan(figures.sequences),
       .tokens = figureOrNan(figures.tokens),
       .trainedShare = static_cast<float>(figures.trainedShare()),
       .padding = figureOrNan(figures.padding),
       .epoch = static_cast<int16_t>(std::min<int64_t>(epochInName(name).value_or(0), INT16_MAX)),
       .policy = static_cast<int8_t>(policy != policies.end() ? policy - policies.begin() : -1),
       .isRollout = traits.task == nameOf(intake::Task::Rollout)});
  return true;
}

std::vector<std::pair<IndexRange, std::string>> History::sortIntoSeries() {
  // Series are put in the order of their names, whichever came first.
  std::vector<int32_t> placeOfSeries(numberOfSeries_.size());
  std::vector<std::string_view> names;
  for (const auto& [name, number] : numberOfSeries_) {
    placeOfSeries[number] = static_cast<int32_t>(names.size());
    names.emplace_back(name);
  }
  std::ranges::sort(sightings_, {}, [&](const Sighting& each) {
    return std::tuple(each.time(), each.rank, placeOfSeries[each.series], each.file);
  });
  // Folders that never share a step and a rank are one run, as those of its hosts or its jobs are.
  const auto collide = [](const Sighting& one, const Sighting& other) {
    return one.time() == other.time() && one.rank == other.rank && one.series != other.series;
  };
  if (std::ranges::adjacent_find(sightings_, collide) == sightings_.end()) {
    return {{{0, std::ssize(sightings_)}, ""}};
  }
  std::ranges::sort(sightings_, {}, [&](const Sighting& each) {
    return std::tuple(placeOfSeries[each.series], each.time(), each.rank, each.file);
  });
  std::vector<std::pair<IndexRange, std::string>> all;
  for (int64_t index = 0; index < std::ssize(sightings_); ++index) {
    if (index == 0 || sightings_[index].series != sightings_[index - 1].series) {
      all.emplace_back(IndexRange{index, index}, names[placeOfSeries[sightings_[index].series]]);
    }
    ++all.back().first.end;
  }
  return all;
}

std::vector<FindingOnSteps> History::judge() {
  std::vector<FindingOnSteps> all;
  for (const auto& [range, name] : sortIntoSeries()) {
    const Series series(sightings_, range);
    for (const auto find : {findRepeats, findDrift, findImbalance}) {
      for (FindingOnSteps& found : find(series)) {
        gatherFinding(std::move(found), name, all);
      }
    }
  }
  return all;
}

}  // namespace batchscope::run
