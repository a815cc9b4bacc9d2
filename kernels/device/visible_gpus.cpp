#include "kernels/device/visible_gpus.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string_view>

namespace batchscope {
namespace {

std::optional<std::string> variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no thread sets any
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

/// CUDA reads an index as far as its digits go.
std::optional<size_t> indexIn(std::string_view entry) {
  size_t index = 0;
  const bool isIndex =
      std::from_chars(entry.data(), entry.data() + entry.size(), index).ec == std::errc();
  return isIndex ? std::optional(index) : std::nullopt;
}

/// CUDA reads the list up to the first entry that names no GPU, such as -1.
std::vector<std::string_view> entriesOf(std::string_view list) {
  std::vector<std::string_view> entries;
  while (!list.empty()) {
    std::string_view entry = list.substr(0, list.find(','));
    list.remove_prefix(std::min(list.size(), entry.size() + 1));
    entry.remove_prefix(std::min(entry.size(), entry.find_first_not_of(' ')));
    entry = entry.substr(0, entry.find(' '));
    if (!indexIn(entry) && !entry.starts_with("GPU-") && !entry.starts_with("MIG-")) {
      break;
    }
    entries.push_back(entry);
  }
  return entries;
}

/// By default CUDA puts what it takes for the fastest GPU first, and equals in the order of the
/// bus.
bool isNumberedByPci(const std::vector<GpuIdentity>& all, const CudaEnvironment& environment) {
  return all.size() == 1 || std::ranges::all_of(all, [&](const GpuIdentity& gpu) {
           return !gpu.pciAddress.empty() && !gpu.isPartitioned &&
                  (environment.ordersByPci || gpu.name == all.front().name);
         });
}

/// An entry is an index, or the start of exactly one UUID. Returns null if it names no GPU.
const GpuIdentity* gpuNamedBy(std::string_view entry, const std::vector<GpuIdentity>& all) {
  if (const std::optional<size_t> index = indexIn(entry)) {
    return *index < all.size() ? &all[*index] : nullptr;
  }
  const auto isNamed = [entry](const GpuIdentity& gpu) { return gpu.uuid.starts_with(entry); };
  return std::ranges::count_if(all, isNamed) == 1 ? &*std::ranges::find_if(all, isNamed) : nullptr;
}

}  // namespace

CudaEnvironment CudaEnvironment::ofThisProcess() {
  return {variable("CUDA_VISIBLE_DEVICES"), variable("CUDA_DEVICE_ORDER") == "PCI_BUS_ID"};
}

bool CudaEnvironment::hidesAllGpus() const {
  return visibleDevices && entriesOf(*visibleDevices).empty();
}

VisibleGpus visibleAmong(std::vector<GpuIdentity> all, const CudaEnvironment& environment) {
  std::ranges::stable_sort(all, {}, &GpuIdentity::pciAddress);
  const bool knowsNumbers = isNumberedByPci(all, environment);
  if (!environment.visibleDevices) {
    return {.gpus = std::move(all), .isInCudaOrder = knowsNumbers};
  }

  VisibleGpus visible{.isInCudaOrder = true};
  for (const std::string_view entry : entriesOf(*environment.visibleDevices)) {
    if (entry.starts_with("MIG-")) {
      // Given an instance, CUDA shows no whole GPU beside it.
      std::erase_if(all, [](const GpuIdentity& gpu) { return !gpu.isPartitioned; });
      return {.gpus = std::move(all)};
    }
    if (indexIn(entry) && !knowsNumbers) {
      return {.gpus = std::move(all), .isCertain = false};
    }
    const GpuIdentity* gpu = gpuNamedBy(entry, all);
    if (gpu == nullptr || std::ranges::count(visible.gpus, gpu->uuid, &GpuIdentity::uuid) != 0) {
      break;
    }
    visible.gpus.push_back(*gpu);
  }
  return visible;
}

}  // namespace batchscope
