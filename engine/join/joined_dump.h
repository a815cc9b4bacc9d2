#pragma once

#include <vector>

#include "engine/join/signs.h"

namespace batchscope::join {

struct ShardDump {
  const Dump* dump = nullptr;
  int64_t rank = 0;  ///< Findings name it by this number.
};

/// A batch of the first shard, with its signs.
struct FirstBatch {
  intake::Batch batch;
  Signs signs;
};

/// Puts the shards of a group together, in their order. Every tensor that has an axis along the
/// slots is joined when it is first used. What all shards hold alike is kept, and the rest is left
/// out with a note. Throws Error, naming no file, if the shards do not fit together.
Dump joinDumps(const Context& context, const std::vector<ShardDump>& shards,
               const std::vector<FirstBatch>& batches, Cut cut);

}  // namespace batchscope::join
