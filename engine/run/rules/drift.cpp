#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "engine/chat/declarations.h"
#include "engine/core/text.h"
#include "engine/run/change.h"
#include "engine/run/rules/across_steps.h"

namespace batchscope::run {

constexpr Rule rules::drift{
    .id = "run.drift",
    .when =
        "The trained share, the chat policy, the lengths or the padding change for good, well "
        "beyond their noise. Only a note for rollouts, and for steps that are sorted by length.",
    .why =
        "A source without masks, a mask that is cached and changed in place, or a setting that a "
        "resume has lost changes what is trained, and no single batch looks wrong.",
    .advice =
        "Open a batch from before that step and one from after it, and see what happened there: "
        "a resume, a new data source, or a schedule.",
};

namespace {

/// What a file adds to the mean of its step. It counts only if both are numbers.
struct Weighted {
  double value = NAN;
  double weight = 1;
};

struct DriftMeasure {
  std::string_view cause;
  std::string_view name;
  Weighted (*of)(const Sighting& file);
  /// A change below `least` is not worth a warning. In a run of n steps, it must also be at least
  /// `leastAmongFew` / n.
  double least = 0;
  double leastAmongFew = 0;
  bool isLength = false;  ///< Lengths are compared by their ratio, and the rest are shares.
};

double shareIf(bool isKnown, bool holds) {
  return isKnown ? static_cast<double>(holds) : NAN;
}

bool hasPolicy(const Sighting& file, chat::Policy policy) {
  return file.policy == static_cast<int8_t>(policy);
}

constexpr std::array driftMeasures{
    DriftMeasure{"trained", "the trained share of the tokens",
                 [](const Sighting& file) { return Weighted{file.trainedShare, file.tokens}; },
                 0.08, 1.5},
    DriftMeasure{"policy", "the share of batches that train the whole text of their chats",
                 [](const Sighting& file) {
                   return Weighted{shareIf(file.policy >= 0, hasPolicy(file, chat::Policy::Whole))};
                 },
                 0.5, 0},
    // A chat of one round looks the same under both policies, so this takes many steps.
    DriftMeasure{"policy", "the share of batches that train only the last answer",
                 [](const Sighting& file) {
                   return Weighted{shareIf(file.policy >= 0, hasPolicy(file, chat::Policy::Last))};
                 },
                 0.5, 12},
    DriftMeasure{
        "lengths", "the mean length of a sequence",
        [](const Sighting& file) { return Weighted{file.tokens / file.sequences, file.sequences}; },
        0.22, 4, true},
    DriftMeasure{"padding", "the share of padding",
                 [](const Sighting& file) {
                   const double slots = file.tokens + file.padding;
                   return Weighted{file.padding / slots, slots};
                 },
                 0.08, 1.5},
};

double meanAt(const Series& series, int64_t step, const DriftMeasure& measure) {
  double sum = 0;
  double weights = 0;
  for (const Sighting& file : series.at(step)) {
    if (const auto [value, weight] = measure.of(file); std::isfinite(value * weight)) {
      sum += value * weight;
      weights += weight;
    }
  }
  return measure.isLength ? std::log(sum / weights) : sum / weights;
}

/// Returns whether nearly every step has shorter sequences than the one before, as under a sampler
/// that groups by length. The trained share and the padding then follow the lengths.
bool isSortedByLength(const Series& series) {
  const DriftMeasure& lengths = *std::ranges::find(driftMeasures, true, &DriftMeasure::isLength);
  int64_t falls = 0;
  int64_t rises = 0;
  for (int64_t step = 1; step < series.stepCount(); ++step) {
    const double change = meanAt(series, step, lengths) - meanAt(series, step - 1, lengths);
    falls += change < 0 ? 1 : 0;
    rises += change > 0 ? 1 : 0;
  }
  return 2 * falls >= series.stepCount() && 8 * rises <= falls;
}

std::optional<FindingOnSteps> driftOf(const Series& series, const DriftMeasure& measure) {
  std::vector<double> values;
  std::vector<int32_t> steps;
  values.reserve(series.stepCount());
  steps.reserve(series.stepCount());
  for (int32_t step = 0; step < series.stepCount(); ++step) {
    if (const double mean = meanAt(series, step, measure); std::isfinite(mean)) {
      values.push_back(mean);
      steps.push_back(step);
    }
  }
  const std::optional<Change> change = findLastingChange(
      values, std::max(measure.least, measure.leastAmongFew / static_cast<double>(values.size())));
  if (!change) {
    return std::nullopt;
  }
  const auto textOf = [&measure](double level) {
    return measure.isLength ? counted(std::llround(std::exp(level)), "token")
                            : fmt::format("{:.0f}%", 100 * std::max(level, 0.0));
  };
  const int64_t step = steps[change->at];
  FindingOnSteps found{{rules::drift,
                        {},
                        fmt::format("from step {} on, {} is {}, where it was {} before",
                                    grouped(series.numberAt(step)), measure.name,
                                    textOf(change->after), textOf(change->before))}};
  found.finding.cause = measure.cause;
  found.finding.step = series.numberAt(step);
  if (std::ranges::any_of(series.at(step), &Sighting::isRollout)) {
    found.finding.severity = Severity::Info;
  } else if (measure.cause != "policy" && isSortedByLength(series)) {
    found.finding.severity = Severity::Info;
    found.finding.message += ". The steps seem to be sorted by length";
  }
  for (const Sighting& file : series.at(step)) {
    found.marks.push_back({file.file});
  }
  return found;
}

}  // namespace

std::vector<FindingOnSteps> findDrift(const Series& series) {
  std::vector<FindingOnSteps> found;
  for (const DriftMeasure& measure : driftMeasures) {
    const bool isTold = !found.empty() && found.back().finding.cause == measure.cause;
    if (std::optional<FindingOnSteps> drift = isTold ? std::nullopt : driftOf(series, measure)) {
      found.push_back(std::move(*drift));
    }
  }
  return found;
}

}  // namespace batchscope::run
