#include "kernels/device/gpu_occupancy.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

namespace batchscope {
namespace {

// These sizes are estimates. An error towards "occupied" only leaves the work on the CPU.

constexpr int64_t bytesPerMebibyte = int64_t{1} << 20U;

/// A browser or a compositor may also be listed as computing, with less than a trainer's context.
constexpr int64_t mostOfDesktopProgram = 256 * bytesPerMebibyte;

/// An idle GPU shows a few MiB as used.
constexpr int64_t mostUnlistedWhenIdle = 128 * bytesPerMebibyte;

/// Screens take memory that no process is charged with, and a container sees none of the desktop.
constexpr int64_t mostUnlistedWithDisplay = 1024 * bytesPerMebibyte;

constexpr int64_t mostOfOwnContext = 768 * bytesPerMebibyte;

bool isListed(const std::vector<GpuProcess>& processes, int64_t pid) {
  return std::ranges::count(processes, pid, &GpuProcess::pid) != 0;
}

std::set<int64_t> computingPids(const GpuUse& use) {
  std::set<int64_t> pids;
  for (const GpuProcess& process : use.computing) {
    const bool isOfDesktop = use.drivesDisplay && isListed(use.drawing, process.pid) &&
                             process.bytes && *process.bytes < mostOfDesktopProgram;
    if (!isOfDesktop) {
      pids.insert(process.pid);
    }
  }
  return pids;
}

int64_t unlistedBytes(const GpuUse& use) {
  // A process that both computes and draws is listed twice, with all its memory each time.
  std::map<int64_t, int64_t> bytesByPid;
  for (const auto* processes : {&use.computing, &use.drawing}) {
    for (const GpuProcess& process : *processes) {
      bytesByPid[process.pid] = std::max(bytesByPid[process.pid], process.bytes.value_or(0));
    }
  }
  int64_t unlisted = use.usedBytes;
  for (const auto& [pid, bytes] : bytesByPid) {
    unlisted -= bytes;
  }
  return unlisted;
}

}  // namespace

std::optional<std::string> whyOccupied(const GpuUse& use, const OwnPresence& own) {
  if (use.isExclusive) {
    return "is in an exclusive compute mode, in which using it would lock a trainer out";
  }

  std::set<int64_t> others = computingPids(use);
  int64_t ownPid = own.pid;
  if (own.hasContext && !isListed(use.computing, own.pid) && others.size() == 1) {
    // In a container, NVML may list this process under the id that it has on the host.
    ownPid = *others.begin();
  }
  others.erase(ownPid);
  if (!others.empty()) {
    return fmt::format("is in use by process {}", *others.rbegin());
  }

  const bool isOwnMemoryListed = std::ranges::any_of(use.computing, [ownPid](const auto& process) {
    return process.pid == ownPid && process.bytes;
  });
  const int64_t excused = (use.drivesDisplay ? mostUnlistedWithDisplay : mostUnlistedWhenIdle) +
                          (own.hasContext && !isOwnMemoryListed ? mostOfOwnContext : 0);
  if (const int64_t unlisted = unlistedBytes(use); unlisted > excused) {
    return fmt::format("has {} MiB in use by a process that cannot be seen from here",
                       unlisted / bytesPerMebibyte);
  }
  return std::nullopt;
}

}  // namespace batchscope
