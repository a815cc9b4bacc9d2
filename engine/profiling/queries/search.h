#pragma once

// For each kind of need: the row that matches it, or else the rows to interpolate between.

#include <optional>
#include <vector>

#include "engine/profiling/profile.h"
#include "engine/profiling/queries/needs.h"

namespace batchscope::profiling {

struct Search {
  std::vector<const Table*> tables;  ///< the usable ones of the kernel list, in its order
  bool mayPad = true;

  /// Whether each pass takes padded sizes.
  std::vector<bool> passes() const {
    return mayPad ? std::vector{false, true} : std::vector{false};
  }
};

struct Match {
  const Table* table = nullptr;
  const KernelRow* row = nullptr;
  double confidence = 1;
  bool isPadded = false;
  std::optional<double> scale;  ///< for a row of another dtype
};

struct Candidates {
  const Table* table = nullptr;
  double x = 0;
  std::vector<Sample> samples;
  bool areScaled = false;

  void add(int64_t at, const KernelRow& row, double scale = 1) {
    samples.push_back({static_cast<double>(at), row.microseconds * scale, row.number});
  }
};

/// A filter on an absent column or a blank cell passes.
template <class Cell>
bool allows(const std::optional<Cell>& cell, const std::optional<Cell>& wanted) {
  return !cell || !wanted || *cell == *wanted;
}

std::optional<Match> findMatch(const ComputeNeed& need, const Search& search);
std::optional<Match> findMatch(const ElementwiseNeed& need, const Search& search);
std::optional<Match> findMatch(const AttentionNeed& need, const Search& search);
std::optional<Match> findMatch(const CommunicationNeed& need, const Search& search);

/// In the order in which they are tried.
std::vector<Candidates> findCandidates(const ComputeNeed& need, const Search& search);
std::vector<Candidates> findCandidates(const ElementwiseNeed& need, const Search& search);
std::vector<Candidates> findCandidates(const AttentionNeed& need, const Search& search);
std::vector<Candidates> findCandidates(const CommunicationNeed& need, const Search& search);

/// The tiers of the rows that fit, rising.
std::vector<int64_t> tiersFor(const CommunicationNeed& need, const Search& search);

}  // namespace batchscope::profiling
