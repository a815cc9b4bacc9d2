#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace batchscope::fuzz {

/// Changes one thing in an input of the target `check`, in a way that keeps it a plausible batch:
/// a value, a name, a dtype, a size in all tensors, or a whole line. New lines and names come from
/// `donors`, which are such inputs too.
std::string mutateLines(const std::string& input, const std::vector<std::string>& donors,
                        uint64_t seed);

}  // namespace batchscope::fuzz
