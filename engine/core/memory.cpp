#include "engine/core/memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "engine/core/error.h"

namespace batchscope {
namespace {

double availableBytes() {
  double bytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  // In a container this file holds its limit, or the word "max".
  if (double limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) {
    bytes = std::min(bytes, limit);
  }
  // These are ulimit's -v, -d and -m. Slurm sets the last to the job's memory.
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA, RLIMIT_RSS}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) {
      bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
    }
  }
  return bytes;
}

}  // namespace

void requireMemory(int64_t count, int64_t bytesEach, std::string_view what) {
  constexpr double gibibyte = 1U << 30U;
  static const double available = availableBytes();
  const double needed = static_cast<double>(count) * static_cast<double>(bytesEach);
  if (needed > available) {
    fail(
        "{} would take {:.1f} GiB of memory, and this machine allows {:.1f} GiB. Use a smaller "
        "batch.",
        what, needed / gibibyte, available / gibibyte);
  }
}

}  // namespace batchscope
