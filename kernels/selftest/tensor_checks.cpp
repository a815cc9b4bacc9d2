#include "kernels/selftest/checks.h"
#include "kernels/tensors/compare.h"
#include "kernels/tensors/statistics.h"

namespace batchscope::selftest {
namespace {

template <class T>
Bytes bytesOfValue(const T& value) {
  return HostArray<T>::copyOf(std::array{value}).template as<std::byte>();
}

}  // namespace

std::vector<Check> tensorChecks(int64_t size) {
  const Bytes floats = seededArray<float>(size, -999, 999).as<std::byte>();
  const Bytes integers = seededArray<int32_t>(size, -9, 9).as<std::byte>();
  std::vector<Check> checks;

  checks.emplace_back("statistics", [=](Device& device) {
    const StoredElements elements{upload(device, floats), DType::Float32};
    tensors::Moments moments;
    tensors::Spread spread;
    addMoments(device, elements, moments);
    addSpread(device, elements, moments, 0.1, spread);
    return Outputs{bytesOfValue(moments), bytesOfValue(spread)};
  });
  checks.emplace_back("slice and heat map", [=](Device& device) {
    const StoredElements turned{
        tensors::gatherSlice(device, {upload(device, floats), DType::Float32}, 64, size / 64, 1,
                             64),
        DType::Float32};
    return downloadAll(
        device, tensors::measureBlocks(device, turned, size / 64, {1, 2, 60, size / 70, 7, 5}));
  });
  checks.emplace_back("compare", [=](Device& device) {
    const StoredElements a{upload(device, integers), DType::Int32};
    const StoredElements b{upload(device, floats), DType::Float32};
    tensors::Differences found;
    addDifferences(device, a, b, {0.9, 3}, 0, found);
    addDifferences(device, a, {b.bytes, DType::UInt32}, {}, size, found);
    return Outputs{bytesOfValue(found),
                   downloadAll(device, tensors::mapDifferences(device, a, b, {})).front()};
  });
  return checks;
}

}  // namespace batchscope::selftest
