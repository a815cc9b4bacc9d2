#pragma once

// Batches, and their context-parallel shards as the trainers cut them. The cutting shares no code
// with the product.

#include <map>
#include <string>
#include <vector>

#include "engine/core/cp_split.h"
#include "tests/support/builders.h"

namespace batchscope::test {

using Table = std::vector<Ints>;
using Tables = std::map<std::string, Table>;

std::string jsonOfTables(const Tables& tables, const std::string& moreMembers = {});

struct WholeBatch {
  /// Each row has sequences of these lengths, with shifted labels. Every seed gives other tokens.
  WholeBatch(Table sequenceLengths, int64_t seed);

  /// Returns one row of 96 slots, whose sequences up to four ranks can cut in every way.
  static WholeBatch ofSeed(int64_t seed);

  Tables shard(Cut cut, int64_t count, int64_t index) const;

  Table lengths;
  Tables ofSlots;  ///< They are input_ids, shift_labels and position_ids.
  bool hasOffsets = true;

  Tables tables() const { return shard(Cut::Slices, 1, 0); }
};

/// Returns a name such as run/step_3_rank_1.json.
std::string dumpName(int64_t step, int64_t rank);

/// Writes the shards of `groups` batches for each step into run/. Returns the folder.
std::string writeShardedRun(const Scratch& scratch, int64_t steps, int64_t groups, int64_t count,
                            Cut cut = Cut::Sequences, bool hasOffsets = true);

/// Writes the batch of a step and a group again, with a wrong label at slot 11. With two shards in
/// a zigzag, that slot closes a chunk, so neither shard alone shows the fault.
void plantLabelAtSeam(const Scratch& scratch, int64_t step, int64_t group);

}  // namespace batchscope::test
