#pragma once

#include <map>
#include <string>

namespace batchscope::samples {

/// Contents by path.
using Files = std::map<std::string, std::string>;

}  // namespace batchscope::samples
