#include "kernels/device/cpu_sort.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "kernels/device/host_array.h"

namespace batchscope::cpu {
namespace {

constexpr int mostDigitBits = 11;
constexpr int mostBitsOfOnlyDigit = 16;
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

int64_t partsFor(int64_t count) {
  return std::clamp<int64_t>(count / leastPartSize, 1, tbb::this_task_arena::max_concurrency());
}

/// Calls `use(part, begin, end)` for each of the stretches that threads take.
template <class Use>
void forEachPart(int64_t count, const Use& use) {
  const int64_t parts = partsFor(count);
  tbb::parallel_for(int64_t{0}, parts, [&](int64_t part) {
    use(part, count * part / parts, count * (part + 1) / parts);
  });
}

/// For each part and each digit, this holds first a count, and then a place in the sorted order.
class Places {
 public:
  Places(int64_t count, Digit digit)
      : ofParts_(partsFor(count), std::vector<int64_t>(size_t{1} << digit.bits)) {}

  int64_t* of(int64_t part) { return ofParts_[part].data(); }

  void turnCountsIntoStarts() {
    int64_t total = 0;
    for (size_t digit = 0; digit < ofParts_.front().size(); ++digit) {
      for (std::vector<int64_t>& ofPart : ofParts_) {
        total += std::exchange(ofPart[digit], total);
      }
    }
  }

  /// Once all pairs are placed, this is where those of each digit end.
  std::span<const int64_t> ends() const { return ofParts_.back(); }

 private:
  std::vector<std::vector<int64_t>> ofParts_;
};

void sortByDigit(Pairs source, Pairs target, int64_t count, Digit digit) {
  Places places(count, digit);
  forEachPart(count, [=, &places](int64_t part, int64_t begin, int64_t end) {
    int64_t* counts = places.of(part);
    for (int64_t index = begin; index < end; ++index) {
      ++counts[digit.of(source.keys[index])];
    }
  });
  places.turnCountsIntoStarts();
  forEachPart(count, [=, &places](int64_t part, int64_t begin, int64_t end) {
    int64_t* next = places.of(part);
    for (int64_t index = begin; index < end; ++index) {
      const int64_t to = next[digit.of(source.keys[index])]++;
      target.keys[to] = source.keys[index];
      target.values[to] = source.values[index];
    }
  });
}

/// Where one digit is the whole key, only the values move, and the keys are written from the
/// counts.
void countingSort(Pairs pairs, int64_t count, Digit digit) {
  Places places(count, digit);
  HostArray<int64_t> copy(count);
  int64_t* values = copy.data();
  forEachPart(count, [=, &places](int64_t part, int64_t begin, int64_t end) {
    int64_t* counts = places.of(part);
    for (int64_t index = begin; index < end; ++index) {
      ++counts[digit.of(pairs.keys[index])];
      values[index] = pairs.values[index];
    }
  });
  places.turnCountsIntoStarts();
  forEachPart(count, [=, &places](int64_t part, int64_t begin, int64_t end) {
    int64_t* next = places.of(part);
    for (int64_t index = begin; index < end; ++index) {
      pairs.values[next[digit.of(pairs.keys[index])]++] = values[index];
    }
  });
  forEachPart(count, [=, ends = places.ends()](int64_t /*part*/, int64_t begin, int64_t end) {
    for (auto run = std::ranges::upper_bound(ends, begin); begin < end; ++run) {
      const int64_t stop = std::min(*run, end);
      std::fill(pairs.keys + begin, pairs.keys + stop,
                static_cast<int64_t>(digit.leastKey + static_cast<uint64_t>(run - ends.begin())));
      begin = stop;
    }
  });
}

std::ranges::minmax_result<int64_t> rangeOf(const int64_t* keys, int64_t count) {
  std::vector<int64_t> extremes(2 * partsFor(count));
  forEachPart(count, [keys, &extremes](int64_t part, int64_t begin, int64_t end) {
    int64_t least = keys[begin];
    int64_t most = least;
    for (int64_t index = begin; index < end; ++index) {
      least = std::min(least, keys[index]);
      most = std::max(most, keys[index]);
    }
    extremes[2 * part] = least;
    extremes[2 * part + 1] = most;
  });
  return std::ranges::minmax(extremes);
}

}  // namespace

void sortByKey(int64_t* keys, int64_t* values, int64_t count) {
  if (std::is_sorted(keys, keys + count)) {
    return;
  }
  const auto [least, most] = rangeOf(keys, count);
  const auto bits =
      static_cast<int>(std::bit_width(static_cast<uint64_t>(most) - static_cast<uint64_t>(least)));
  // A table of counts that is much longer than the keys would cost more than a second pass.
  if (bits <= mostBitsOfOnlyDigit && (int64_t{1} << bits) <= 16 * count) {
    countingSort({keys, values}, count, {static_cast<uint64_t>(least), 0, bits});
    return;
  }

  // An even number of passes ends where the pairs began.
  const int passes = (bits + 2 * mostDigitBits - 1) / (2 * mostDigitBits) * 2;
  const int digitBits = (bits + passes - 1) / passes;
  HostArray<int64_t> spare(2 * count);
  Pairs source{keys, values};
  Pairs target{spare.data(), spare.data() + count};
  for (int pass = 0; pass < passes; ++pass) {
    sortByDigit(source, target, count, {static_cast<uint64_t>(least), pass * digitBits, digitBits});
    std::swap(source, target);
  }
}

}  // namespace batchscope::cpu
