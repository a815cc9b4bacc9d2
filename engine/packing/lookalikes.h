#pragma once

#include <string>
#include <vector>

#include "engine/intake/collated.h"

namespace batchscope::packing {

/// An unused tensor that looks like a role which its batch lacks.
struct Lookalike {
  std::string origin;
  std::string_view role;
  std::string_view evidence;
  std::string mapping;  ///< This is the value of the --map that would give it the role.

  std::string text() const;
};

/// Returns at most one for each role.
std::vector<Lookalike> findLookalikes(const Context& context, const intake::Batch& stored,
                                      const intake::Collated& batch);

}  // namespace batchscope::packing
