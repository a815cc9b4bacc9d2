#pragma once

#include <string>

namespace batchscope {

/// Returns a text such as "0.1.0 (with CUDA)" or "0.1.0 (CPU only)".
std::string versionText();

}  // namespace batchscope
