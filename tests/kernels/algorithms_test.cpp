#include "kernels/device/algorithms.h"

#include <numeric>
#include <random>

#include <rapidcheck.h>

#include "kernels/common/marks.h"
#include "kernels/common/pyramid.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

template <class T>
std::vector<T> seededValues(int64_t size, int64_t least, int64_t most) {
  std::mt19937_64 random(size);
  std::vector<T> values(size);
  for (T& value : values) {
    value = static_cast<T>(least + static_cast<int64_t>(random() % (most - least + 1)));
  }
  return values;
}

/// Calls `check(summary, values)` for ranges that start and end anywhere.
template <class Summary, class Check>
bool summarisesAnyRange(const std::vector<typename Summary::Value>& values, const Check& check) {
  std::vector<Pyramid<Summary>> pyramids;
  for (Device* device : allDevices()) {
    pyramids.emplace_back(*device, upload(*device, values));
  }
  return rc::check([&] {
    const int64_t size = std::ssize(values);
    const int64_t begin = *rc::gen::inRange<int64_t>(0, size + 1);
    const int64_t end = *rc::gen::inRange<int64_t>(begin, size + 1);
    for (const Pyramid<Summary>& pyramid : pyramids) {
      check(pyramid.over(begin, end), std::span(values).subspan(begin, end - begin));
    }
  });
}

class AlgorithmsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void scanAndReduce() {
    for (Device* device : allDevices()) {
      for (const int64_t size : awkwardSizes()) {
        const Ints values = seededValues<int64_t>(size, -(int64_t{1} << 40), int64_t{1} << 40);
        Ints expected(size);
        std::exclusive_scan(values.begin(), values.end(), expected.begin(), int64_t{0});
        const Buffer<int64_t> sums = writableCopy(*device, values);
        exclusiveSum(*device, sums);
        QCOMPARE(toVector(*device, sums), expected);

        const Buffer<const int64_t> input = upload(*device, values);
        QCOMPARE(reduce(*device, input, Reduction::Sum), std::reduce(values.begin(), values.end()));
        QCOMPARE(reduce(*device, input, Reduction::Min),
                 size > 0 ? std::ranges::min(values) : INT64_MAX);
        QCOMPARE(reduce(*device, input, Reduction::Max),
                 size > 0 ? std::ranges::max(values) : INT64_MIN);
      }
    }
  }

  void sortIsStable() {
    for (Device* device : allDevices()) {
      for (const int64_t size : awkwardSizes()) {
        Ints keys = seededValues<int64_t>(size, -5, 5);
        // Falling values, so that sorting by value as well would show.
        Ints places(size);
        std::iota(places.rbegin(), places.rend(), 0);
        const Buffer<int64_t> sortedKeys = writableCopy(*device, keys);
        const Buffer<int64_t> sortedPlaces = writableCopy(*device, places);
        sortByKey(*device, sortedKeys, sortedPlaces);

        std::ranges::stable_sort(places, {}, [&](int64_t place) { return keys[size - 1 - place]; });
        std::ranges::sort(keys);
        QCOMPARE(toVector(*device, sortedKeys), keys);
        QCOMPARE(toVector(*device, sortedPlaces), places);
      }
    }
  }

  void sortTakesKeysOfAnyWidth() {
    for (Device* device : allDevices()) {
      for (const int bits : {1, 11, 22, 23, 45, 64}) {
        std::mt19937_64 random(bits);
        Ints keys(70'001);
        std::ranges::generate(
            keys, [&] { return static_cast<int64_t>(random()) / (INT64_MAX >> (bits - 1) | 1); });
        const Buffer<int64_t> sortedKeys = writableCopy(*device, keys);
        const Buffer<int64_t> values = writableCopy(*device, keys);
        sortByKey(*device, sortedKeys, values);

        std::ranges::sort(keys);
        QCOMPARE(toVector(*device, sortedKeys), keys);
        QCOMPARE(toVector(*device, values), keys);
      }
    }
  }

  void marksAreCountedListedAndFlagged() {
    constexpr uint8_t bits = 0x12;
    for (Device* device : allDevices()) {
      for (const int64_t size : awkwardSizes()) {
        const std::vector<uint8_t> marks = seededValues<uint8_t>(size, 0, 255);
        Ints indices;
        std::vector<uint8_t> flags(size);
        for (int64_t index = 0; index < size; ++index) {
          if ((marks[index] & bits) != 0) {
            indices.push_back(index);
            flags[index] = 1;
          }
        }
        const Buffer<const uint8_t> input = upload(*device, marks);
        QCOMPARE(countMarked(*device, input, bits), std::ssize(indices));
        QCOMPARE(toVector(*device, listMarked(*device, input, bits)), indices);
        QCOMPARE(toVector(*device, flagMarked(*device, input, bits)), flags);
      }
    }
  }

  void pyramidsOfMarksAreExact() {
    QVERIFY(summarisesAnyRange<MarkCounts>(
        seededValues<uint8_t>(9001, 0, 255), [](const MarkCounts& counts, auto values) {
          for (const uint8_t mark : std::vector<uint8_t>{1, 2, 4, 8, 16, 32, 64, 128}) {
            RC_ASSERT(counts.of(mark) == std::ranges::count_if(values, [mark](uint8_t value) {
                        return (value & mark) != 0;
                      }));
          }
        }));

    std::vector<uint8_t> rare(9001);
    for (unsigned bit = 0; bit < 8; ++bit) {
      rare[1 + bit * 1285] = static_cast<uint8_t>(1U << bit);
    }
    QVERIFY(summarisesAnyRange<AnyMarks>(rare, [](AnyMarks any, auto values) {
      RC_ASSERT(int{any.marks} == std::accumulate(values.begin(), values.end(), 0));
    }));
  }

  void pyramidsOfExtentsAreExact() {
    QVERIFY(summarisesAnyRange<IntegerExtent>(
        seededValues<int64_t>(9001, -99999, 99999), [](IntegerExtent extent, auto values) {
          RC_ASSERT(extent.empty() == values.empty());
          if (!values.empty()) {
            RC_ASSERT(extent.least == std::ranges::min(values));
            RC_ASSERT(extent.most == std::ranges::max(values));
          }
        }));

    std::vector<float> floats = seededValues<float>(9001, -99999, 99999);
    floats[17] = NAN;
    floats[4096] = INFINITY;
    QVERIFY(summarisesAnyRange<FloatExtent>(floats, [](FloatExtent extent, auto values) {
      std::vector<float> finite(values.begin(), values.end());
      std::erase_if(finite, [](float value) { return !std::isfinite(value); });
      RC_ASSERT(extent.empty() == finite.empty());
      if (!finite.empty()) {
        RC_ASSERT(extent.least == std::ranges::min(finite));
        RC_ASSERT(extent.most == std::ranges::max(finite));
      }
    }));
  }
};

BATCHSCOPE_SUITE(AlgorithmsTest);

}  // namespace
}  // namespace batchscope::test

#include "algorithms_test.moc"
