#include "kernels/device/cuda_transfers.h"

#include <cstring>

namespace batchscope::cuda {

Transfers::~Transfers() {
  if (const CurrentGpu current(stream_.gpu().number); current.status() == cudaSuccess) {
    ignoreFailure(cudaStreamSynchronize(stream_.handle()));
    if (pinned_ != nullptr) {
      ignoreFailure(cudaFreeHost(pinned_));
    }
  }
}

void Transfers::upload(void* target, const Bytes& source) {
  inFlight_.push_back(source);
  check(cudaMemcpyAsync(target, source.data(), source.size(), cudaMemcpyHostToDevice,
                        stream_.handle()),
        "copying to the GPU");
}

void Transfers::download(Bytes target, const void* source) {
  const int64_t bytes = target.size();
  const bool isStaged = bytes <= pinnedBytes - pinnedInUse_;
  if (isStaged && pinned_ == nullptr) {
    check(cudaMallocHost(&pinned_, pinnedBytes), "pinning host memory");
  }
  std::byte* landing = isStaged ? static_cast<std::byte*>(pinned_) + pinnedInUse_ : target.data();
  check(cudaMemcpyAsync(landing, source, bytes, cudaMemcpyDeviceToHost, stream_.handle()),
        "copying from the GPU");
  if (isStaged) {
    staged_.push_back({std::move(target), pinnedInUse_});
    pinnedInUse_ += bytes;
  } else {
    inFlight_.push_back(std::move(target));
  }
}

void Transfers::finish() {
  check(cudaStreamSynchronize(stream_.handle()), "waiting for the GPU");
  for (auto& [target, offset] : staged_) {
    std::memcpy(target.data(), static_cast<std::byte*>(pinned_) + offset, target.size());
  }
  staged_.clear();
  inFlight_.clear();
  pinnedInUse_ = 0;
}

}  // namespace batchscope::cuda
