#include "engine/plan/plan_view.h"

#include <algorithm>
#include <set>

#include "engine/packing/packing.h"
#include "engine/plan/declarations.h"

namespace batchscope::plan {
namespace {

constexpr int64_t mostDrawnSequences = 50'000;
constexpr int64_t mostLengthsOfCurve = 50'000;

int64_t automaticCapacity(const HostArray<int64_t>& lengths, int64_t cp) {
  const int64_t longest = lengths.empty() ? 1 : std::max<int64_t>(std::ranges::max(lengths), 1);
  PlanRules rules{1, packing::unitFor(cp)};
  while (rules.longest() < longest && rules.capacity < options::largestSize) {
    rules.capacity *= 2;
  }
  return rules.capacity;
}

StrategyView viewOfBins(Device& device, const Planner& planner, const HostArray<int64_t>& lengths,
                        const Bins& bins) {
  StrategyView view{{device, upload(device, bins.fills)}, bins.costs};
  for (int64_t sequence = 0; sequence < bins.binOfSequence.size(); ++sequence) {
    if (const int64_t bin = bins.binOfSequence[sequence]; bin >= 0) {
      view.sequences.push_back(
          {bin, bins.offsetOfSequence[sequence], planner.sizeOf(lengths[sequence]), sequence});
    }
  }
  std::ranges::sort(view.sequences, {},
                    [](const BinnedSequence& each) { return std::pair(each.bin, each.offset); });
  return view;
}

/// Returns capacities from an eighth of the rules' capacity to eight times it, in two steps for
/// each doubling.
std::set<int64_t> capacitiesAround(const PlanRules& rules) {
  std::set<int64_t> capacities;
  for (int step = -6; step <= 6; ++step) {
    const int64_t octave =
        step >= 0 ? rules.capacity << (step / 2) : rules.capacity >> ((1 - step) / 2);
    const int64_t capacity = step % 2 == 0 ? octave : octave + octave / 2;
    if (capacity >= rules.unit) {
      capacities.insert(capacity);
    }
  }
  return capacities;
}

EfficiencyCurve curveOf(const Context& context, const HostArray<int64_t>& lengths,
                        PlanRules rules) {
  EfficiencyCurve curve{.stride = divideRoundingUp(lengths.size(), mostLengthsOfCurve)};
  HostArray<int64_t> sampled(divideRoundingUp(lengths.size(), curve.stride));
  for (int64_t index = 0; index < sampled.size(); ++index) {
    sampled[index] = lengths[index * curve.stride];
  }

  for (const int64_t capacity : capacitiesAround(rules)) {
    rules.capacity = capacity;
    const Planner planner(context, sampled, rules);
    if (planner.isEmpty()) {
      continue;
    }
    const auto tokens = static_cast<double>(planner.summary().tokens);
    curve.capacities.push_back(static_cast<double>(capacity));
    curve.tokensKept.push_back(tokens /
                               (tokens + static_cast<double>(planner.summary().tokensLost)));
    for (const Strategy strategy : allStrategies) {
      const auto bins =
          static_cast<double>(planner.pack(strategy, Planner::Detail::BinsOnly).fills.size());
      curve.efficiencies.at(static_cast<size_t>(strategy))
          .push_back(tokens / (bins * curve.capacities.back()));
    }
  }
  return curve;
}

}  // namespace

std::span<const BinnedSequence> StrategyView::sequencesOf(int64_t bin) const {
  return {std::ranges::lower_bound(sequences, bin, {}, &BinnedSequence::bin),
          std::ranges::upper_bound(sequences, bin, {}, &BinnedSequence::bin)};
}

PlanView planForView(const Context& context, Lengths lengths, Settings settings) {
  if (!settings.has(capacityOption)) {
    settings.set(capacityOption, automaticCapacity(lengths.values, settings.integer(options::cp)));
  }
  Planner planner(context, lengths.values, PlanRules::of(settings));
  requireSomethingToPack(planner);

  PlanView view{std::move(lengths)};
  const HostArray<int64_t>& values = view.lengths.values;
  const auto detail =
      values.size() <= mostDrawnSequences ? Planner::Detail::Sequences : Planner::Detail::BinsOnly;
  for (const Strategy strategy : allStrategies) {
    const Bins bins = planner.pack(strategy, detail);
    planner.record(strategy, bins);
    view.strategies.at(static_cast<size_t>(strategy)) =
        viewOfBins(context.device, planner, values, bins);
  }
  view.summary = planner.summary();
  view.curve = curveOf(context, values, view.summary.rules);
  return view;
}

}  // namespace batchscope::plan
