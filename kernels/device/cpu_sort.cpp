#include "kernels/device/cpu_sort.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>
#include <oneapi/tbb/task_arena.h>

#include "kernels/device/host_array.h"

namespace batchscope::cpu {
namespace {

constexpr int mostDigitBits = 11;
constexpr int mostBitsOfOnlyDigit = 14;
constexpr int64_t leastPartSize = 16384;

struct Pairs {
  int64_t* keys;
  int64_t* values;
};

struct Digit {
  uint64_t leastKey;
  int shift;
  int bits;

  size_t of(int64_t key) const {
    return ((static_cast<uint64_t>(key) - leastKey) >> shift) & ((uint64_t{1} << bits) - 1);
  }
};

/// Each part counts its digits, and then knows where in the target its pairs go.
void sortByDigit(Pairs source, Pairs target, int64_t count, Digit digit) {
  const int64_t parts =
      std::clamp<int64_t>(count / leastPartSize, 1, tbb::this_task_arena::max_concurrency());
  std::vector<std::vector<int64_t>> places(parts, std::vector<int64_t>(size_t{1} << digit.bits));
  const auto forEachPair = [&](const auto& use) {
    tbb::parallel_for(int64_t{0}, parts, [=, &places](int64_t part) {
      int64_t* placeOfDigit = places[part].data();
      const int64_t end = count * (part + 1) / parts;
      for (int64_t index = count * part / parts; index < end; ++index) {
        use(index, placeOfDigit[digit.of(source.keys[index])]);
      }
    });
  };

  forEachPair([](int64_t /*index*/, int64_t& place) { ++place; });
  int64_t total = 0;
  for (size_t value = 0; value < places.front().size(); ++value) {
    for (std::vector<int64_t>& ofPart : places) {
      total += std::exchange(ofPart[value], total);
    }
  }
  forEachPair([source, target](int64_t index, int64_t& place) {
    const int64_t to = place++;
    target.keys[to] = source.keys[index];
    target.values[to] = source.values[index];
  });
}

}  // namespace

void sortByKey(int64_t* keys, int64_t* values, int64_t count) {
  if (std::is_sorted(keys, keys + count)) {
    return;
  }
  const auto [least, most] = std::ranges::minmax(std::span(keys, count));
  const auto bits =
      static_cast<int>(std::bit_width(static_cast<uint64_t>(most) - static_cast<uint64_t>(least)));
  HostArray<int64_t> spare(2 * count);
  if (bits <= mostBitsOfOnlyDigit) {
    const Pairs copies{spare.data(), spare.data() + count};
    tbb::parallel_invoke([&] { std::copy_n(keys, count, copies.keys); },
                         [&] { std::copy_n(values, count, copies.values); });
    sortByDigit(copies, {keys, values}, count, {static_cast<uint64_t>(least), 0, bits});
    return;
  }

  // An even number of passes ends where the pairs began.
  const int passes = (bits + 2 * mostDigitBits - 1) / (2 * mostDigitBits) * 2;
  const int digitBits = (bits + passes - 1) / passes;
  Pairs source{keys, values};
  Pairs target{spare.data(), spare.data() + count};
  for (int pass = 0; pass < passes; ++pass) {
    sortByDigit(source, target, count, {static_cast<uint64_t>(least), pass * digitBits, digitBits});
    std::swap(source, target);
  }
}

}  // namespace batchscope::cpu
