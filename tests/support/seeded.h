#pragma once

// Inputs of any size for kernel tests, the same in every run.

#include <cstdint>
#include <random>
#include <vector>

namespace batchscope::test {

template <class T>
std::vector<T> drawnFrom(const std::vector<T>& choices, int64_t size, int64_t seed = 0) {
  std::mt19937_64 random(seed + size);
  std::vector<T> values(size);
  for (T& value : values) {
    value = choices[random() % choices.size()];
  }
  return values;
}

/// The offsets of segments that cover `size` items. Their lengths are drawn from `lengths`.
inline std::vector<int64_t> raggedOffsets(int64_t size, const std::vector<int64_t>& lengths) {
  std::mt19937_64 random(size);
  std::vector<int64_t> offsets{0};
  while (offsets.back() < size) {
    offsets.push_back(std::min(size, offsets.back() + lengths[random() % lengths.size()]));
  }
  return offsets;
}

}  // namespace batchscope::test
