#pragma once

// For each kind of need, these functions find the row that matches it, or else the rows to
// interpolate between.

#include <optional>
#include <vector>

#include "engine/profiling/profile.h"
#include "engine/profiling/queries/needs.h"

namespace batchscope::profiling {

struct Search {
  /// These are the usable tables of the kernel list, in its order.
  std::vector<const Table*> tables;
  bool mayPad = true;

  /// Returns, for each pass of the search, whether it accepts padded sizes.
  std::vector<bool> passes() const {
    return mayPad ? std::vector{false, true} : std::vector{false};
  }
};

struct Match {
  const Table* table = nullptr;
  const KernelRow* row = nullptr;
  double confidence = 1;
  bool isPadded = false;
  std::optional<double> scale;  ///< For a row of another dtype, this is the factor for its time.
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

/// Returns whether a row's cell fits what is wanted. An absent column or a blank cell fits
/// anything, and so does any cell if nothing is wanted.
template <class Cell>
bool allows(const std::optional<Cell>& cell, const std::optional<Cell>& wanted) {
  return !cell || !wanted || *cell == *wanted;
}

std::optional<Match> findMatch(const ComputeNeed& need, const Search& search);
std::optional<Match> findMatch(const ElementwiseNeed& need, const Search& search);
std::optional<Match> findMatch(const AttentionNeed& need, const Search& search);
std::optional<Match> findMatch(const CommunicationNeed& need, const Search& search);

/// Each of these returns the sets of rows to interpolate in, in the order in which they are tried.
std::vector<Candidates> findCandidates(const ComputeNeed& need, const Search& search);
std::vector<Candidates> findCandidates(const ElementwiseNeed& need, const Search& search);
std::vector<Candidates> findCandidates(const AttentionNeed& need, const Search& search);
std::vector<Candidates> findCandidates(const CommunicationNeed& need, const Search& search);

/// Returns the tiers of the rows that fit, in rising order.
std::vector<int64_t> tiersFor(const CommunicationNeed& need, const Search& search);

}  // namespace batchscope::profiling
