#pragma once

#include <cstdint>
#include <vector>

#include "kernels/device/cuda_stream.h"

namespace batchscope::cuda {

/// The copies between the host and a GPU that are queued on one stream. CUDA makes the host wait
/// for a download into ordinary memory, so small ones land in pinned memory and are handed on
/// later. The stream's GPU must be the current one in each call, and each may throw DeviceError.
class Transfers {
 public:
  /// The stream must outlive it.
  explicit Transfers(const Stream& stream) : stream_(stream) {}

  Transfers(const Transfers&) = delete;
  Transfers& operator=(const Transfers&) = delete;
  ~Transfers();

  void upload(void* target, const Bytes& source);
  void download(Bytes target, const void* source);

  /// Waits for the stream, and fills the targets of the downloads.
  void finish();

 private:
  static constexpr int64_t pinnedBytes = int64_t{1} << 20U;

  struct Staged {
    Bytes target;
    int64_t offset;
  };

  const Stream& stream_;
  void* pinned_ = nullptr;  ///< It is allocated when it is first needed.
  int64_t pinnedInUse_ = 0;
  std::vector<Staged> staged_;
  std::vector<Bytes> inFlight_;  ///< The GPU may still read or write these arrays.
};

}  // namespace batchscope::cuda
