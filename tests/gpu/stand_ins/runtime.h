#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace batchscope::test {

/// A call that puts work on a GPU, or makes something there.
struct GpuCall {
  std::string name;
  int gpu = 0;  ///< the thread's current one
  const void* stream = nullptr;
};

/// What the stand-in for the CUDA runtime is to answer, and what has been asked of it. Its memory
/// is the host's, and it runs no kernel.
struct RuntimeState {
  std::vector<std::string> uuids;  ///< in CUDA's order
  int driverVersion = 13000;
  bool hasPools = true;
  bool isFull = false;

  /// Downloads of the sizes that the self-check makes then get the answers that it expects.
  bool passesSelfCheck = true;

  int64_t calls = 0;  ///< of any kind
  std::vector<GpuCall> streamCalls;
  std::set<int> contexts;      ///< the GPUs that have one now
  std::set<int> everContexts;  ///< and those that have had one
  std::set<const void*> nonBlockingStreams;
  std::set<int> poolLocations;
  std::map<void*, std::vector<char>> blocks;
  std::map<void*, std::vector<char>> pinnedBlocks;

  /// As in a real pool, freed memory can be trimmed only after the stream has been waited for.
  int64_t bytesFreedUnseen = 0;
  int64_t bytesSpare = 0;
};

/// While one exists, every call to the stand-in waits.
class Runtime {
 public:
  Runtime();

  RuntimeState* operator->() const;

  /// Forgets all that was asked, and shows these GPUs. Others follow them to make three, since CUB
  /// counts the GPUs only once in a process.
  static void reset(std::vector<std::string> uuids);

 private:
  std::unique_lock<std::mutex> lock_;
};

/// Returns the GPU of the thread's current context, or -1 if it has none.
int currentGpu();

/// Does what a host program's cudaSetDevice would. -1 leaves the thread without a context.
void setCurrentGpu(int gpu);

}  // namespace batchscope::test
