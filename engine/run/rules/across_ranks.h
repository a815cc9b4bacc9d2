#pragma once

// These rules hold the ranks of one micro-batch against each other. Their findings go into the
// records of the files that they are about.

#include <vector>

#include "engine/join/group.h"
#include "engine/report/finding.h"

namespace batchscope::run {

namespace rules {
extern const Rule shardMissing;
extern const Rule ranksDisagree;
extern const Rule ranksDuplicate;
}  // namespace rules

struct FindingOnRanks {
  Finding finding;
  std::vector<size_t> members;
};

/// A micro-batch whose members have ranks. Its groups have been joined, and its batches checked.
struct CheckedRanks {
  const join::MicroBatch& batch;
  const std::vector<join::Group>& groups;
  /// Each member has the digest of its batch's samples here, or of its whole batch's.
  std::vector<std::optional<uint64_t>> samples;
};

std::vector<FindingOnRanks> findBrokenGroups(const CheckedRanks& ranks);

/// Finds the ranks that should hold the same data and do not. Members need their digests wherever
/// the parallel sizes say that they hold the same.
std::vector<FindingOnRanks> findDisagreements(const CheckedRanks& ranks);

std::vector<FindingOnRanks> findDuplicates(const CheckedRanks& ranks);

}  // namespace batchscope::run
