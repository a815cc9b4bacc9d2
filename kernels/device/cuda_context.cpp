#include "kernels/device/cuda_context.h"

#include <map>
#include <mutex>
#include <utility>

#include "kernels/device/cuda_device.h"
#include "kernels/device/shared_library.h"

namespace batchscope {
namespace {

/// The runtime cannot put a thread back as it was: it calls a thread without a context one of
/// device 0, and setting that device would make a context there. The driver can.
struct ContextCalls {
  SharedLibrary driver{"libcuda.so.1"};
  int (*getCurrent)(void**) = driver.function<int(void**)>("cuCtxGetCurrent");
  int (*setCurrent)(void*) = driver.function<int(void*)>("cuCtxSetCurrent");
};

const ContextCalls& contextCalls() {
  static const ContextCalls calls;
  return calls;
}

struct OwnContexts {
  std::mutex mutex;
  std::map<std::string, int> sharesByUuid;  ///< A context that is kept stays here with no shares.
};

OwnContexts& ownContexts() {
  // It is never destroyed, since a device may be a static object that ends after this one would.
  static auto* const contexts = new OwnContexts;
  return *contexts;
}

}  // namespace

bool hasCudaContextOn(const std::string& uuid) {
  const std::scoped_lock lock(ownContexts().mutex);
  return ownContexts().sharesByUuid.contains(uuid);
}

namespace cuda {

CurrentGpu::CurrentGpu(int number) {
  const ContextCalls& calls = contextCalls();
  if (calls.getCurrent != nullptr && calls.getCurrent(&contextBefore_) != 0) {
    contextBefore_ = nullptr;
  }
  status_ = cudaSetDevice(number);
  ignoreFailure(status_);
}

CurrentGpu::~CurrentGpu() {
  if (const ContextCalls& calls = contextCalls(); calls.setCurrent != nullptr) {
    calls.setCurrent(contextBefore_);
  }
}

ContextShare::ContextShare(GpuEntry gpu, ContextEnd end) : gpu_(std::move(gpu)), end_(end) {
  const std::scoped_lock lock(ownContexts().mutex);
  check(CurrentGpu(gpu_.number).status(), "starting the GPU");
  ++ownContexts().sharesByUuid[gpu_.uuid];
}

ContextShare::~ContextShare() {
  const std::scoped_lock lock(ownContexts().mutex);
  std::map<std::string, int>& shares = ownContexts().sharesByUuid;
  if (--shares[gpu_.uuid] != 0 || end_ == ContextEnd::Keep) {
    return;
  }
  if (const CurrentGpu current(gpu_.number); current.status() == cudaSuccess) {
    ignoreFailure(cudaDeviceReset());
    shares.erase(gpu_.uuid);
  }
}

}  // namespace cuda
}  // namespace batchscope
