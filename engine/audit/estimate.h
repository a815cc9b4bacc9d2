#pragma once

#include <chrono>
#include <string>

namespace batchscope::audit {

/// Returns a text such as "1,200 of 10,000 files, about 3 min left", going by the pace so far.
std::string progressText(int64_t done, int64_t total, std::chrono::duration<double> taken);

}  // namespace batchscope::audit
