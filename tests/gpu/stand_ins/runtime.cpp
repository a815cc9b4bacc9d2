// Stands in for the CUDA runtime. CMake has the linker wrap each function that is defined here.

#include "tests/gpu/stand_ins/runtime.h"

#include <array>
#include <cstring>

#include <QByteArray>
#include <cuda_runtime_api.h>

extern "C" int cuCtxGetCurrent(void** context);
extern "C" int cuCtxSetCurrent(void* context);

namespace batchscope::test {
namespace {

std::mutex runtimeMutex;

RuntimeState& runtimeState() {
  static RuntimeState state;
  return state;
}

/// Handles point into these.
std::array<char, 8> contextHandles;
std::array<char, 256> streamHandles;
size_t streamsMade = 0;

Runtime counted() {
  Runtime runtime;
  ++runtime->calls;
  return runtime;
}

cudaError_t succeed() {
  counted();
  return cudaSuccess;
}

/// As the real runtime does, it starts GPU 0 for a thread that has no context.
Runtime onCurrentGpu() {
  if (currentGpu() < 0) {
    setCurrentGpu(0);
  }
  return counted();
}

Runtime onStream(const char* name, cudaStream_t stream) {
  Runtime runtime = onCurrentGpu();
  runtime->streamCalls.push_back({name, currentGpu(), stream});
  return runtime;
}

cudaError_t allocateBlock(const Runtime& runtime, void** memory, size_t bytes) {
  if (runtime->isFull) {
    return cudaErrorMemoryAllocation;
  }
  std::vector<char> block(bytes);
  *memory = block.data();
  runtime->blocks[*memory] = std::move(block);
  return cudaSuccess;
}

/// The self-check lists the odd numbers below 4096, after asking how many they are.
void answerSelfCheck(void* target, size_t bytes) {
  constexpr int64_t count = 2048;
  auto* numbers = static_cast<int64_t*>(target);
  if (bytes == sizeof(int64_t)) {
    *numbers = count;
  } else if (bytes == count * sizeof(int64_t)) {
    for (int64_t index = 0; index < count; ++index) {
      numbers[index] = 2 * index + 1;
    }
  }
}

thread_local cudaStream_t configuredStream = nullptr;

}  // namespace

Runtime::Runtime() : lock_(runtimeMutex) {}

RuntimeState* Runtime::operator->() const {
  return &runtimeState();
}

void Runtime::reset(std::vector<std::string> uuids) {
  uuids.resize(3, "GPU-ffffffff-ffff-ffff-ffff-ffffffffffff");
  setCurrentGpu(-1);
  const Runtime held;
  runtimeState() = {.uuids = std::move(uuids)};
}

int currentGpu() {
  void* context = nullptr;
  cuCtxGetCurrent(&context);
  return context != nullptr ? static_cast<int>(static_cast<char*>(context) - contextHandles.data())
                            : -1;
}

void setCurrentGpu(int gpu) {
  cuCtxSetCurrent(gpu >= 0 ? &contextHandles.at(gpu) : nullptr);
  if (gpu >= 0) {
    const Runtime runtime;
    runtime->contexts.insert(gpu);
    runtime->everContexts.insert(gpu);
  }
}

#define STAND_IN(name, ...)                                       \
  cudaError_t standInFor##name(__VA_ARGS__) asm("__wrap_" #name); \
  cudaError_t standInFor##name(__VA_ARGS__)

// NOLINTBEGIN(readability-named-parameter, misc-use-internal-linkage, bugprone-reserved-identifier,
// cert-dcl37-c, cert-dcl51-cpp)

STAND_IN(cudaDriverGetVersion, int* version) {
  *version = counted()->driverVersion;
  return cudaSuccess;
}

STAND_IN(cudaGetDeviceCount, int* count) {
  *count = static_cast<int>(counted()->uuids.size());
  return cudaSuccess;
}

STAND_IN(cudaGetDeviceProperties, cudaDeviceProp* properties, int gpu) {
  const QByteArray uuid = QByteArray::fromHex(counted()->uuids.at(gpu).substr(4).c_str());
  std::memcpy(properties->uuid.bytes, uuid.data(), sizeof(properties->uuid.bytes));
  std::memcpy(properties->name, "H100", sizeof("H100"));
  return cudaSuccess;
}

STAND_IN(cudaDeviceGetAttribute, int* value, cudaDeviceAttr attribute, int) {
  const bool hasPools = counted()->hasPools;
  *value = attribute == cudaDevAttrMemoryPoolsSupported ? static_cast<int>(hasPools) : 128;
  return cudaSuccess;
}

STAND_IN(cudaGetDevice, int* gpu) {
  *gpu = std::max(currentGpu(), 0);
  return succeed();
}

STAND_IN(cudaSetDevice, int gpu) {
  setCurrentGpu(gpu);
  return succeed();
}

STAND_IN(cudaDeviceReset, ) {
  onCurrentGpu()->contexts.erase(currentGpu());
  return cudaSuccess;
}

STAND_IN(cudaGetLastError, ) {
  return succeed();
}

STAND_IN(cudaPeekAtLastError, ) {
  return succeed();
}

STAND_IN(cudaStreamCreateWithFlags, cudaStream_t* stream, unsigned flags) {
  const Runtime runtime = onCurrentGpu();
  *stream = reinterpret_cast<cudaStream_t>(&streamHandles.at(streamsMade++));
  if (flags == cudaStreamNonBlocking) {
    runtime->nonBlockingStreams.insert(*stream);
  }
  return cudaSuccess;
}

STAND_IN(cudaStreamDestroy, cudaStream_t stream) {
  onStream("destroy", stream);
  return cudaSuccess;
}

STAND_IN(cudaStreamSynchronize, cudaStream_t stream) {
  const Runtime runtime = onStream("wait", stream);
  runtime->bytesSpare += std::exchange(runtime->bytesFreedUnseen, 0);
  return cudaSuccess;
}

STAND_IN(cudaMemPoolCreate, cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  onCurrentGpu()->poolLocations.insert(properties->location.id);
  *pool = reinterpret_cast<cudaMemPool_t>(streamHandles.data());
  return cudaSuccess;
}

STAND_IN(cudaMemPoolSetAttribute, cudaMemPool_t, cudaMemPoolAttr, void*) {
  return succeed();
}

STAND_IN(cudaMemPoolTrimTo, cudaMemPool_t, size_t keptBytes) {
  const Runtime runtime = onCurrentGpu();
  runtime->bytesSpare = std::min(runtime->bytesSpare, static_cast<int64_t>(keptBytes));
  return cudaSuccess;
}

STAND_IN(cudaMemPoolDestroy, cudaMemPool_t) {
  onCurrentGpu()->bytesSpare = 0;
  return cudaSuccess;
}

STAND_IN(cudaMallocFromPoolAsync, void** memory, size_t bytes, cudaMemPool_t, cudaStream_t stream) {
  return allocateBlock(onStream("allocate", stream), memory, bytes);
}

STAND_IN(cudaFreeAsync, void* memory, cudaStream_t stream) {
  const Runtime runtime = onStream("free", stream);
  runtime->bytesFreedUnseen += std::ssize(runtime->blocks.at(memory));
  runtime->blocks.erase(memory);
  return cudaSuccess;
}

STAND_IN(cudaMalloc, void** memory, size_t bytes) {
  return allocateBlock(onCurrentGpu(), memory, bytes);
}

STAND_IN(cudaFree, void* memory) {
  onCurrentGpu()->blocks.erase(memory);
  return cudaSuccess;
}

STAND_IN(cudaMallocHost, void** memory, size_t bytes) {
  std::vector<char> block(bytes);
  *memory = block.data();
  onCurrentGpu()->pinnedBlocks[*memory] = std::move(block);
  return cudaSuccess;
}

STAND_IN(cudaFreeHost, void* memory) {
  onCurrentGpu()->pinnedBlocks.erase(memory);
  return cudaSuccess;
}

STAND_IN(cudaMemcpyAsync, void* target, const void* source, size_t bytes, cudaMemcpyKind direction,
         cudaStream_t stream) {
  std::memcpy(target, source, bytes);
  if (onStream("copy", stream)->passesSelfCheck && direction == cudaMemcpyDeviceToHost) {
    answerSelfCheck(target, bytes);
  }
  return cudaSuccess;
}

STAND_IN(cudaMemsetAsync, void*, int, size_t, cudaStream_t stream) {
  onStream("fill", stream);
  return cudaSuccess;
}

STAND_IN(cudaEventCreate, cudaEvent_t*) {
  onCurrentGpu();
  return cudaSuccess;
}

STAND_IN(cudaEventRecord, cudaEvent_t, cudaStream_t stream) {
  onStream("record", stream);
  return cudaSuccess;
}

STAND_IN(cudaEventSynchronize, cudaEvent_t) {
  return succeed();
}

STAND_IN(cudaEventElapsedTime, float* milliseconds, cudaEvent_t, cudaEvent_t) {
  *milliseconds = 1;
  return succeed();
}

STAND_IN(cudaEventDestroy, cudaEvent_t) {
  onCurrentGpu();
  return cudaSuccess;
}

STAND_IN(cudaFuncGetAttributes, cudaFuncAttributes* attributes, const void*) {
  onCurrentGpu();
  *attributes = {};
  attributes->ptxVersion = attributes->binaryVersion = 80;
  return cudaSuccess;
}

STAND_IN(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int* blocks, const void*, int,
         size_t, unsigned) {
  onCurrentGpu();
  *blocks = 2;
  return cudaSuccess;
}

STAND_IN(__cudaPushCallConfiguration, dim3, dim3, size_t, cudaStream_t stream) {
  configuredStream = stream;
  return succeed();
}

STAND_IN(__cudaPopCallConfiguration, dim3*, dim3*, size_t*, cudaStream_t* stream) {
  *stream = configuredStream;
  return succeed();
}

STAND_IN(__cudaGetKernel, cudaKernel_t*, const void*) {
  return succeed();
}

STAND_IN(__cudaLaunchKernel, cudaKernel_t, dim3, dim3, void**, size_t, cudaStream_t stream) {
  onStream("launch", stream);
  return cudaSuccess;
}

// NOLINTEND(readability-named-parameter, misc-use-internal-linkage, bugprone-reserved-identifier,
// cert-dcl37-c, cert-dcl51-cpp)

}  // namespace batchscope::test
