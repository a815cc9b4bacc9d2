#pragma once

// Queries to start from, made of a database's own rows.

#include "engine/profiling/profile.h"
#include "engine/profiling/queries/typed_query.h"

namespace batchscope::profiling {

/// Returns an op that the table answers, or else any op that has a table, or else null.
const OpEntry* opUsing(const Profile& profile, std::string_view table);

/// Returns a size between two of the curve's points. It is whole if they leave room for that.
double exampleSizeOn(const Curve& curve);

/// Returns a query to start from. If the op's tables have curves, the query falls between two
/// points of one. That is `preferred`, if it is among them.
TypedQuery exampleFor(const Profile& profile, const OpEntry& entry, const Curve* preferred);

}  // namespace batchscope::profiling
