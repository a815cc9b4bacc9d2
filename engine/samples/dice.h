#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>

namespace batchscope::samples {

/// Seeded numbers that do not depend on the standard library, as those of its distributions do.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  /// Returns a number in [0, 1).
  double uniform() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }

  /// Returns a whole number in [least, most].
  int64_t between(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(engine_() % static_cast<uint64_t>(most - least + 1));
  }

  /// Returns a number that is roughly normal, with mean 0 and deviation 1.
  double bell() {
    double sum = 0;
    for (int term = 0; term < 3; ++term) {
      sum += uniform();
    }
    return 2 * sum - 3;
  }

  /// Returns a length from a distribution with a long tail, as real lengths have.
  int64_t length(double median, double spread, int64_t least, int64_t most) {
    return std::clamp<int64_t>(std::llround(median * std::exp(spread * bell())), least, most);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace batchscope::samples
