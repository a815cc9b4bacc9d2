#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/cp_split.h"

namespace batchscope {

/// How a dump was put together from the shards of a context-parallel group.
struct Joining {
  struct Part {
    std::string file;
    int64_t rank = 0;  ///< It is the rank in the file's name, or else the number of the shard.
  };

  std::vector<Part> parts;                ///< They are in the order of the shards.
  std::map<std::string, CpSplit> splits;  ///< Each batch has one, under its name.
  Cut cut = Cut::Sequences;

  /// Returns a text such as "joined from 2 shards (contiguous slices) of ranks 4 and 5".
  std::string text() const;
};

}  // namespace batchscope
