#pragma once

#include <map>
#include <string>

namespace batchscope::samples {

/// Contents by file name.
using Files = std::map<std::string, std::string>;

/// A profiling database of an imagined accelerator. Its times come from a formula, with seeded
/// noise and a few planted faults. Nothing in it was measured.
Files syntheticDatabase();

}  // namespace batchscope::samples
