#pragma once

// These functions open the shards of a context-parallel group as the one batch that they make.

#include <string>
#include <vector>

#include "engine/join/joined_dump.h"
#include "engine/session/session.h"

namespace batchscope::session {

/// Joins shards whose order and cut are known. Throws Error, naming no file, if they do not fit.
Dump joinInOrder(const Context& context, const Session& session,
                 const std::vector<join::ShardDump>& shards, Cut cut);

/// Joins the shards of one group, in whatever order they come. Throws Error, saying why, unless
/// they are all of its shards and nothing else.
Dump joinShards(const Context& context, const Session& session, const std::vector<Dump>& shards);

/// Returns the whole batch of a dump that is a shard, if the files whose names differ from its own
/// only in their rank hold the other shards. Otherwise it returns the dump.
Dump wholeAround(const Context& context, const Session& session, Dump dump);

/// Returns a joined dump that remembers which of its shards the user has opened.
Dump asOpenedAt(Dump whole, int64_t index, Dump shard);

}  // namespace batchscope::session
