#include "kernels/device/host_array.h"

#include <sys/mman.h>

#include <bit>
#include <cstdlib>
#include <list>
#include <mutex>

namespace batchscope {
namespace {

constexpr size_t mebibyte = size_t{1} << 20U;

void* allocateAligned(size_t size) {
  constexpr size_t cacheLine = 64;
  constexpr size_t hugePage = 2 * mebibyte;

  const bool large = size >= hugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, large ? hugePage : cacheLine, std::max<size_t>(size, 1)) != 0) {
    throw std::bad_alloc();
  }
  if (large) {
    // The first touch of small pages costs several times more than filling them.
    madvise(memory, size, MADV_HUGEPAGE);
  }
  return memory;
}

/// Keeps the blocks that were freed last. malloc would give their pages back to the system, and
/// getting them again takes longer than most kernels do.
class BlockCache {
 public:
  static bool takes([[maybe_unused]] size_t size) {
#ifdef __SANITIZE_ADDRESS__
    return false;
#else
    return size >= smallestBlock && size <= capacity / 4;
#endif
  }

  /// At most an eighth more, so that blocks of about one size can stand in for each other.
  static size_t blockSizeFor(size_t size) {
    const size_t step = std::bit_floor(size) / 8;
    return (size + step - 1) / step * step;
  }

  /// It is never destroyed, since a static array may be freed after it.
  static BlockCache& instance() {
    static auto* const cache = new BlockCache;
    return *cache;
  }

  void* take(size_t size) {
    std::unique_lock lock(mutex_);
    const auto kept = std::ranges::find(blocks_, size, &Block::size);
    if (kept == blocks_.end()) {
      lock.unlock();
      return allocateAligned(size);
    }
    void* memory = kept->memory;
    held_ -= size;
    blocks_.erase(kept);
    return memory;
  }

  void keep(void* memory, size_t size) {
    const std::scoped_lock lock(mutex_);
    blocks_.push_front({memory, size});
    held_ += size;
    for (; held_ > capacity; blocks_.pop_back()) {
      held_ -= blocks_.back().size;
      std::free(blocks_.back().memory);
    }
  }

 private:
  static constexpr size_t smallestBlock = mebibyte / 16;
  static constexpr size_t capacity = 128 * mebibyte;

  struct Block {
    void* memory;
    size_t size;
  };

  std::mutex mutex_;
  std::list<Block> blocks_;  ///< the latest first
  size_t held_ = 0;
};

}  // namespace

std::shared_ptr<void> allocateHostMemory(int64_t bytes) {
  if (!BlockCache::takes(bytes)) {
    return {allocateAligned(bytes), std::free};
  }
  const size_t size = BlockCache::blockSizeFor(bytes);
  return {BlockCache::instance().take(size),
          [size](void* memory) { BlockCache::instance().keep(memory, size); }};
}

}  // namespace batchscope
