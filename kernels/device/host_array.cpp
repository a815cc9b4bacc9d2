#include "kernels/device/host_array.h"

#include <sys/mman.h>

#include <cstdlib>

namespace batchscope {

std::shared_ptr<void> allocateHostMemory(int64_t bytes) {
  constexpr size_t cacheLine = 64;
  constexpr size_t hugePage = size_t{2} << 20;

  const auto size = static_cast<size_t>(bytes);
  const bool large = size >= 2 * hugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, large ? hugePage : cacheLine, std::max<size_t>(size, 1)) != 0) {
    throw std::bad_alloc();
  }
  if (large) {
    // The first touch of small pages costs several times more than filling them.
    madvise(memory, size, MADV_HUGEPAGE);
  }
  return {memory, std::free};
}

}  // namespace batchscope
