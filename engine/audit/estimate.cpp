#include "engine/audit/estimate.h"

#include <algorithm>

#include <fmt/format.h>

#include "engine/core/text.h"

namespace batchscope::audit {

std::string progressText(int64_t done, int64_t total, std::chrono::duration<double> taken) {
  std::string count = fmt::format("{} of {}", grouped(done), counted(total, "file"));
  if (done == 0 || done >= total) {
    return count;
  }
  return count + ", " +
         timeLeftText(taken.count() * static_cast<double>(total - done) /
                      static_cast<double>(done));
}

}  // namespace batchscope::audit
