#pragma once

// What packing a list of lengths into rows of one capacity would save.

#include <array>
#include <string>
#include <vector>

#include "engine/area/area.h"
#include "engine/core/context.h"
#include "engine/core/settings.h"
#include "engine/plan/bin_packing.h"

namespace batchscope::plan {

struct PlanRules {
  int64_t capacity = 0;
  int64_t unit = 1;  ///< Each sequence is padded to a multiple of this.
  bool dropsOverlong = false;

  /// Throws Error, naming the flag, if there is no capacity or it holds no sequence.
  static PlanRules of(const Settings& settings);

  int64_t longest() const { return capacity - capacity % unit; }
};

struct StrategyFigures {
  int64_t bins = 0;
  double efficiency = 0;
  int64_t denseCost = 0;
  int64_t maxBinCost = 0;
  double imbalance = 0;
};

struct PlanSummary {
  PlanRules rules;
  int64_t sequences = 0;
  int64_t tokens = 0;
  int64_t slots = 0;
  int64_t overlong = 0;
  int64_t tokensLost = 0;
  int64_t lowerBound = 0;
  int64_t attentionCost = 0;
  std::array<StrategyFigures, allStrategies.size()> strategies;

  const StrategyFigures& of(Strategy strategy) const {
    return strategies.at(static_cast<size_t>(strategy));
  }

  /// Returns a text such as "7 sequences · 32 tokens", followed by what overlong sequences lose.
  std::string headline() const;

  /// Returns what `plan --json` prints.
  std::string toJson() const;
};

/// Where one strategy puts the sequences.
struct Bins {
  HostArray<int64_t> fills;
  HostArray<int64_t> costs;

  // These have an entry for each length, which is -1 if the sequence is not packed. They are empty
  // unless Detail::Sequences was asked for.
  HostArray<int64_t> binOfSequence;
  HostArray<int64_t> offsetOfSequence;

  /// Returns the tensors that `plan -o` writes.
  std::vector<NamedTensor> tensors() const;
};

class Planner {
 public:
  enum class Detail : uint8_t { BinsOnly, Sequences };

  /// Throws Error for a negative length, or for sums that 64 bits cannot hold.
  Planner(const Context& context, HostArray<int64_t> lengths, PlanRules rules);

  bool isEmpty() const { return sizes_.empty(); }

  /// Returns how many slots a sequence of this length takes, or 0 if it is not packed.
  int64_t sizeOf(int64_t length) const;

  Bins pack(Strategy strategy, Detail detail) const;

  /// Adds a strategy's figures to the summary.
  void record(Strategy strategy, const Bins& bins);

  const PlanSummary& summary() const { return summary_; }

 private:
  void sort(Device& device);

  Progress& progress_;
  HostArray<int64_t> lengths_;
  PlanSummary summary_;
  int64_t longest_;  ///< It caches PlanRules::longest(), which takes a division.

  // These are the sizes and the indices of the sequences that are packed: first in the order given,
  // and then sorted by falling size.
  HostArray<int64_t> sizes_;
  HostArray<int64_t> sequences_;
  HostArray<int64_t> fallingSizes_;
  HostArray<int64_t> fallingSequences_;
};

/// Throws Error if every sequence is empty or dropped.
void requireSomethingToPack(const Planner& planner);

/// Returns the strategy that --strategy names.
Strategy chosenStrategy(const Settings& settings);

const Area& area();

}  // namespace batchscope::plan
