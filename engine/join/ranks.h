#pragma once

// Ranks are numbered as Megatron, torchtitan and DeepSpeed number them: those of a tensor-parallel
// group are neighbours, then come context, data and pipeline parallelism.

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/core/origin.h"
#include "engine/join/signs.h"

namespace batchscope::join {

/// The ranks that the names of a run's files hold.
class RunRanks {
 public:
  void add(const RankName& rank);

  /// Returns the number of a rank. One that is named by its axes is numbered by them.
  std::optional<int64_t> numberOf(const RankName& rank) const;

  int64_t count() const { return std::ssize(names_); }

  /// Returns the numbers of all, in rising order.
  std::vector<int64_t> numbers() const;

  /// Returns how many ranks the names show along an axis, or nothing if they name no axes.
  std::optional<int64_t> sizeAlong(RankName::Axis axis) const;

  bool includes(const RunRanks& other) const { return std::ranges::includes(names_, other.names_); }

  bool operator==(const RunRanks&) const = default;

 private:
  std::set<RankName> names_;
  std::array<int64_t, 4> sizes_{};  ///< They are 0 until a name has an axis.
};

/// One rank's file for a micro-batch.
struct Member {
  std::string file;
  std::optional<int64_t> rank;
  Signs signs;
  Digests digests;  ///< They may be left out where the edges are like no other member's.
  /// They are of the batches after the first, and are read only among tensor-parallel ranks.
  DigestsByBatch laterDigests;

  bool holdsSameAs(const Member& other) const {
    return signs.edges == other.signs.edges && signs.boundaries == other.signs.boundaries &&
           digests == other.digests;
  }
};

/// How the first steps of a run have cut rows that have no offsets. It is remembered because a
/// single step may not show the cut, if its seams fall into padding or between two sequences.
struct Habit {
  int64_t count = 1;
  Cut cut = Cut::Slices;
};

/// The files that the ranks have written for one micro-batch.
struct MicroBatch {
  std::vector<Member> members;  ///< They are in the order of their ranks.
  std::optional<int64_t> tp;
  std::optional<int64_t> cp;
  std::optional<int64_t> pp;
  int64_t world = 0;            ///< It is one more than the greatest rank of the run.
  std::vector<int64_t> absent;  ///< These ranks of the run have no member.
  /// It is set if the names have a context-parallel index. They then say which ranks make a group,
  /// and in what order.
  bool namesAxes = false;
  std::optional<Habit> habit;
  /// The user has named these files as the shards of one group. Messages then name files, not
  /// ranks.
  bool isOneGroup = false;

  /// Sorts the members, and takes the sizes from their names, or else those on which they agree.
  MicroBatch(std::vector<Member> files, const RunRanks& ranks);

  bool hasRanks() const { return !members.empty() && members.front().rank; }

  /// Returns "ranks 0 and 1" for these members, or their files if they have no ranks.
  std::string nameOf(const std::vector<size_t>& chosen) const;

  /// Splits some members among the blocks of `size` neighbouring ranks. Those without ranks are one
  /// block.
  std::vector<std::vector<size_t>> inBlocks(const std::vector<size_t>& chosen, int64_t size) const;
};

}  // namespace batchscope::join
