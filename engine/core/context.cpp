#include "engine/core/context.h"

#include <map>

#include "kernels/device/cpu_device.h"

namespace batchscope {

class Context::Uploads {
 public:
  Buffer<const std::byte> of(Device& target, const Bytes& bytes) {
    // Freed memory may come back at the same address, with other bytes in it.
    std::erase_if(kept_, [](const auto& entry) { return entry.second.host.expired(); });
    const std::pair place(bytes.data(), bytes.size());
    auto found = kept_.find(place);
    if (found == kept_.end()) {
      found = kept_.emplace(place, Kept{bytes.memory(), upload(target, bytes)}).first;
    }
    return found->second.onDevice;
  }

 private:
  struct Kept {
    std::weak_ptr<void> host;
    Buffer<const std::byte> onDevice;
  };

  std::map<std::pair<const std::byte*, int64_t>, Kept> kept_;
};

Context Context::keepingUploads() const {
  const bool needsOwn = !uploads && !device.sharesHostMemory();
  return {device, progress, needsOwn ? std::make_shared<Uploads>() : uploads};
}

StoredElements Context::load(const Tensor& tensor) const {
  const Bytes bytes = tensor.bytes(progress);
  return {uploads ? uploads->of(device, bytes) : upload(device, bytes), tensor.dtype()};
}

HostArray<double> Context::realsOnHost(const Tensor& tensor) const {
  Device& host = hostDevice();
  return toFloat64(host, Context{host, progress}.load(tensor)).download(host);
}

HostArray<int64_t> Context::integersOnHost(const Tensor& tensor) const {
  Device& host = hostDevice();
  return Context{host, progress}.loadWholeNumbers(tensor).download(host);
}

}  // namespace batchscope
