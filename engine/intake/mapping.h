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

/// Returns the dump's entries, renamed as --map asks. An entry that had the name of a mapped role
/// before is dropped.
std::vector<Field> mappedFields(const Dump& dump, const Settings& settings);

}  // namespace batchscope::intake
