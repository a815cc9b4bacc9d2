#include "kernels/device/strict_device.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <future>
#include <map>
#include <mutex>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "kernels/device/algorithms.h"

namespace batchscope {
namespace {

/// The memory of all strict devices. Page protection is process-wide, and so is the lock.
struct GuardedMemory {
  std::mutex mutex;
  std::map<void*, size_t, std::less<>> blocks;

  static GuardedMemory& instance() {
    static GuardedMemory memory;
    return memory;
  }

  void protect(int protection) const {
    for (const auto& [address, size] : blocks) {
      mprotect(address, size, protection);
    }
  }
};

/// Makes all device memory accessible while it lives.
class MemoryAccess {
 public:
  MemoryAccess() { memory_.protect(PROT_READ | PROT_WRITE); }

  MemoryAccess(const MemoryAccess&) = delete;
  MemoryAccess& operator=(const MemoryAccess&) = delete;

  ~MemoryAccess() { memory_.protect(PROT_NONE); }

 private:
  GuardedMemory& memory_ = GuardedMemory::instance();
  std::scoped_lock<std::mutex> lock_{memory_.mutex};
};

/// Copies with only the block that holds `onDevice` accessible, so the other side must be the
/// host's.
void copyAcross(void* target, const void* source, int64_t bytes, const void* onDevice) {
  if (bytes == 0) {
    return;
  }
  GuardedMemory& memory = GuardedMemory::instance();
  const std::scoped_lock lock(memory.mutex);
  const auto after = memory.blocks.upper_bound(onDevice);
  if (after == memory.blocks.begin()) {
    throw KernelFault("a copy was given host memory in place of the device's");
  }
  const auto [address, size] = *std::prev(after);
  mprotect(address, size, PROT_READ | PROT_WRITE);
  std::memcpy(target, source, bytes);
  mprotect(address, size, PROT_NONE);
}

void releaseGuarded(void* address) {
  GuardedMemory& memory = GuardedMemory::instance();
  const std::scoped_lock lock(memory.mutex);
  munmap(address, memory.blocks.extract(address).mapped());
}

bool& isLaunchThread() {
  thread_local bool flag = false;
  return flag;
}

}  // namespace

bool strict::onLaunchThread() noexcept {
  return isLaunchThread();
}

void strict::failOutOfRange(int64_t first, int64_t count, int64_t size) {
  throw KernelFault(
      fmt::format("out of range: {} element(s) at index {} of a span of {}", count, first, size));
}

void strict::failMisaligned(int64_t alignment) {
  throw KernelFault(fmt::format("misaligned access of {} bytes", alignment));
}

std::shared_ptr<void> StrictDevice::allocate(int64_t bytes) {
  const bool plannedFailure = --allocationsUntilFailure_ == 0;
  const auto size = static_cast<size_t>(bytes);
  void* address = plannedFailure ? MAP_FAILED
                                 : mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) {
    throw DeviceError(fmt::format("out of device memory for {} bytes", bytes));
  }
  // Each launch changes the protection of every page twice.
  madvise(address, size, MADV_HUGEPAGE);
  std::memset(address, poisonByte, size);
  mprotect(address, size, PROT_NONE);
  {
    GuardedMemory& memory = GuardedMemory::instance();
    const std::scoped_lock lock(memory.mutex);
    memory.blocks.emplace(address, size);
  }
  return {address, releaseGuarded};
}

void StrictDevice::copyToDevice(void* target, const Bytes& source) {
  traffic_.uploadedBytes += source.size();
  copyAcross(target, source.data(), source.size(), target);
}

void StrictDevice::copyToHost(Bytes target, const void* source) {
  traffic_.downloadedBytes += target.size();
  Bytes values(target.size());
  copyAcross(values.data(), source, values.size(), source);
  std::memset(target.data(), poisonByte, target.size());
  downloads_.push_back({std::move(target), std::move(values)});
}

void StrictDevice::finishWork() {
  for (auto& [target, values] : std::exchange(downloads_, {})) {
    std::memcpy(target.data(), values.data(), target.size());
  }
}

void StrictDevice::copyWithin(void* target, const void* source, int64_t bytes) {
  const MemoryAccess access;
  std::memcpy(target, source, bytes);
}

void StrictDevice::exclusiveSum(Span<int64_t> values) {
  ++traffic_.libraryCalls;
  const MemoryAccess access;
  int64_t sum = 0;
  for (int64_t index = 0; index < values.size(); ++index) {
    sum += std::exchange(values[index], sum);
  }
}

void StrictDevice::reduce(Span<const int64_t> values, Reduction reduction, Span<int64_t> result) {
  ++traffic_.libraryCalls;
  const MemoryAccess access;
  result[0] = identityOf(reduction);
  for (int64_t index = 0; index < values.size(); ++index) {
    result[0] = combine(reduction, result[0], values[index]);
  }
}

void StrictDevice::sortByKey(Span<int64_t> keys, Span<int64_t> values) {
  ++traffic_.libraryCalls;
  const MemoryAccess access;
  std::vector<std::pair<int64_t, int64_t>> sorted(keys.size());
  for (int64_t index = 0; index < keys.size(); ++index) {
    sorted[index] = {keys[index], values[index]};
  }
  std::ranges::stable_sort(sorted, {}, &std::pair<int64_t, int64_t>::first);
  int64_t index = 0;
  for (const auto& [key, value] : sorted) {
    keys[index] = key;
    values[index++] = value;
  }
}

void StrictDevice::launch(std::type_index kernel, int64_t count,
                          const std::function<void(int64_t)>& runItem) {
  launchedKernels_.insert(kernel);
  std::vector<int64_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::mt19937_64(++traffic_.launches));

  const MemoryAccess access;
  std::async(std::launch::async, [&] {
    isLaunchThread() = true;
    std::ranges::for_each(order, std::cref(runItem));
  }).get();
}

}  // namespace batchscope
