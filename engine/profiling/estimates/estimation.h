#pragma once

// What `estimate` does, from its flags to its JSON.

#include <string>
#include <vector>

#include "engine/profiling/estimates/measure_next.h"

namespace batchscope::profiling {

struct Estimation {
  std::string toJson() const;

  std::vector<ShapeAnswer> answers;  ///< They point into the profile.
  std::vector<Proposal> proposals;
  std::vector<std::string> notes;
};

/// Throws Error if --set names a column that no table has, or if the queries as a whole lack an
/// axis or a key.
Estimation estimateQueries(const Context& context, const Profile& profile,
                           const ShapeQueries& queries, const Settings& settings);

/// Writes a shape as an object, in which the values that are plain numbers are numbers.
void writeShape(JsonWriter& json, const std::vector<Assignment>& shape);

}  // namespace batchscope::profiling
