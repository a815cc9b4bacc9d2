#pragma once

#include <string>
#include <vector>

#include "engine/intake/batch.h"

namespace batchscope::intake {

/// One --map: `source` is to play `role`.
struct Mapping {
  std::string role;
  std::string source;
};

std::vector<Mapping> mappingsOf(const Settings& settings);

/// The dump's entries, renamed as --map asks. What held a mapped name before gives way.
std::vector<Field> mappedFields(const Dump& dump, const Settings& settings);

}  // namespace batchscope::intake
