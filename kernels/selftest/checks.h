#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "kernels/device/buffer.h"

namespace batchscope::selftest {

using Outputs = std::vector<Bytes>;

/// Some work on fixed input. Two devices must give the same bytes for it.
struct Check {
  Check(std::string checkName, std::function<Outputs(Device&)> work)
      : name(std::move(checkName)), run(std::move(work)) {}

  std::string name;
  std::function<Outputs(Device&)> run;
  /// If this is set, the outputs are doubles, which may differ in the last digits.
  bool callsPowOrLog = false;
};

std::vector<Check> commonChecks(int64_t size);
std::vector<Check> packingChecks(int64_t size);
std::vector<Check> collatedChecks(int64_t size);
std::vector<Check> chatChecks(int64_t size);
std::vector<Check> viewChecks(int64_t size);
std::vector<Check> positionChecks(int64_t size);
std::vector<Check> pixelChecks(int64_t size);
std::vector<Check> bevChecks(int64_t size);
std::vector<Check> profilingChecks(int64_t size);
std::vector<Check> trtllmChecks(int64_t size);
std::vector<Check> tensorChecks(int64_t size);

template <class... Buffers>
Outputs downloadAll(Device& device, const Buffers&... buffers) {
  return {buffers.download(device).template as<std::byte>()...};
}

/// Returns random whole numbers in [least, most], which are the same on every run.
template <class T>
HostArray<T> seededArray(int64_t size, int64_t least, int64_t most) {
  std::mt19937_64 random(size + most);
  HostArray<T> values(size);
  for (T& value : values.writable()) {
    value = static_cast<T>(least + static_cast<int64_t>(random() % (most - least + 1)));
  }
  return values;
}

/// Returns the offsets of `count` segments, whose seeded lengths are in [least, most].
inline HostArray<int64_t> seededOffsets(int64_t count, int64_t least, int64_t most) {
  const HostArray<int64_t> lengths = seededArray<int64_t>(count, least, most);
  HostArray<int64_t> offsets(count + 1);
  offsets[0] = 0;
  for (int64_t index = 0; index < count; ++index) {
    offsets[index + 1] = offsets[index] + lengths[index];
  }
  return offsets;
}

}  // namespace batchscope::selftest
