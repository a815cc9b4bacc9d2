#pragma once

// Queries to start from, made of a database's own rows.

#include "engine/profiling/profile.h"
#include "engine/profiling/queries/typed_query.h"

namespace batchscope::profiling {

/// An op that the table answers, or else any that has a table. Null if there is none.
const OpEntry* opUsing(const Profile& profile, std::string_view table);

/// Between two of the curve's points, and whole if they leave room for that.
double exampleSizeOn(const Curve& curve);

/// A query to start from. Where the op's table has a curve, it falls between two of its points: of
/// `preferred`, if that is one of them.
TypedQuery exampleFor(const Profile& profile, const OpEntry& entry, const Curve* preferred);

}  // namespace batchscope::profiling
