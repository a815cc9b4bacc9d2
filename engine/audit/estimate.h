#pragma once

#include <chrono>
#include <string>

namespace batchscope::audit {

/// "1,200 of 10,000 files, about 3 min left", from the pace so far.
std::string progressText(int64_t done, int64_t total, std::chrono::duration<double> taken);

}  // namespace batchscope::audit
