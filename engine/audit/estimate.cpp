#include "engine/audit/estimate.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "engine/core/text.h"

namespace batchscope::audit {

std::string progressText(int64_t done, int64_t total, std::chrono::duration<double> taken) {
  std::string count = fmt::format("{} of {}", grouped(done), counted(total, "file"));
  if (done == 0 || done >= total) {
    return count;
  }
  constexpr double minute = 60;
  constexpr double hour = 3600;
  const double seconds =
      taken.count() * static_cast<double>(total - done) / static_cast<double>(done);
  if (seconds < 1.5 * minute) {
    return fmt::format("{}, about {:.0f} s left", count, std::ceil(seconds));
  }
  return seconds < 1.5 * hour ? fmt::format("{}, about {:.0f} min left", count, seconds / minute)
                              : fmt::format("{}, about {:.1f} h left", count, seconds / hour);
}

}  // namespace batchscope::audit
