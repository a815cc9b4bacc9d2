#pragma once

#include <string>
#include <vector>

#include "engine/join/ranks.h"

namespace batchscope::join {

/// The members of a micro-batch that are, or should be, the shards of one batch.
struct Group {
  enum class Fault : uint8_t {
    None,
    UnknownCut,  ///< All shards are there, but two cuts suit them alike.
    Alone,       ///< It has one shard, and nothing shows that the others were meant to be dumped.
    Lacks,       ///< The file of a shard is not there.
    Twice,       ///< More ranks hold one shard than hold the others.
    Disagree,    ///< The shards are not of one batch.
  };

  Cut cut = Cut::Sequences;
  /// For each shard, these members hold it. Those after the first are its copies, unless the group
  /// has a fault.
  std::vector<std::vector<size_t>> holders;
  Fault fault = Fault::None;
  std::string problem;  ///< It says what the fault is, in a whole clause.

  int64_t count() const { return std::ssize(holders); }

  /// Returns whether the fault is one of the run, and no mere lack of knowledge.
  bool isBroken() const { return fault > Fault::Alone; }

  /// Returns all its members, in the order of their ranks.
  std::vector<size_t> members() const;

  /// Sets the fault if some shard has no holder. `copies` is the number of ranks that may rightly
  /// hold the same shard.
  void judgeHolders(const MicroBatch& batch, int64_t copies);
};

/// Returns how many neighbouring ranks hold the same shard: the tensor-parallel size, or else what
/// these members show of it.
int64_t strideAmong(const MicroBatch& batch, const std::vector<size_t>& chosen);

/// Finds the groups among the members whose offsets or positions describe their whole batch.
std::vector<Group> groupDescribed(const MicroBatch& batch);

/// Finds the groups among the other members, which may be parts of each other's rows.
std::vector<Group> groupBare(const MicroBatch& batch, const std::vector<Group>& described);

/// Returns for each member of the batch its group, or null.
std::vector<const Group*> groupOfEach(const MicroBatch& batch, const std::vector<Group>& groups);

/// Returns all groups. A member that is in none is a batch by itself.
std::vector<Group> findGroups(const MicroBatch& batch);

}  // namespace batchscope::join
