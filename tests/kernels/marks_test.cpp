#include "kernels/common/marks.h"

#include <cmath>

#include "kernels/common/rows.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/seeded.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

template <class T>
Ints wholeNumbersOf(Device& device, DType dtype, const std::vector<T>& values) {
  return toVector(
      device,
      toWholeNumbers(device, {upload(device, values).template as<const std::byte>(), dtype}));
}

int64_t roundedAwayFromZero(double value) {
  if (std::isnan(value) || std::abs(value) > 1e19) {
    return value > 0 ? INT64_MAX : INT64_MIN;
  }
  return static_cast<int64_t>(value < 0 ? std::floor(value) : std::ceil(value));
}

Segments segmentsAt(Device& device, const Ints& offsets) {
  return uploadSegments(device, HostArray<int64_t>::copyOf(offsets));
}

template <class Mark>
void requireCountsOfEachBit(const std::vector<Mark>& marks) {
  for (Device* device : allDevices()) {
    const CountedMarks<Mark> counted(*device, upload(*device, marks));
    for (Mark bit = 1; bit != 0; bit = static_cast<Mark>(bit << 1U)) {
      Ints expected;
      for (int64_t index = 0; index < std::ssize(marks); ++index) {
        expected.insert(expected.end(), (marks[index] & bit) != 0 ? 1 : 0, index);
      }
      QCOMPARE(counted.count(bit), std::ssize(expected));
      QCOMPARE(toVector(*device, counted.list(*device, bit)), expected);
    }
  }
}

class MarksTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void onlyAZeroBecomesTheWholeNumberZero() {
    for (const int64_t size : awkwardSizes()) {
      const auto floats = drawnFrom<float>({0, -0.0F, 1e-30F, -1e-30F, 1, -100, 2.5, -2.5, 1e15F,
                                            1e30F, -1e30F, INFINITY, -INFINITY, NAN},
                                           size);
      Ints expected(size);
      std::ranges::transform(floats, expected.begin(), roundedAwayFromZero);
      const auto integers = drawnFrom<int64_t>({INT64_MIN, -1, 0, INT64_MAX - 1}, size);
      for (Device* device : allDevices()) {
        QCOMPARE(wholeNumbersOf(*device, DType::Float32, floats), expected);
        QCOMPARE(wholeNumbersOf(*device, DType::Int64, integers), integers);
      }
    }
  }

  void eachBitIsCountedAndListed() {
    for (const int64_t size : awkwardSizes()) {
      requireCountsOfEachBit(drawnFrom<uint8_t>({0, 0, 1, 0x82, 0xef}, size));
      requireCountsOfEachBit(drawnFrom<uint32_t>({0, 0, 1, 0x80000100, 0x0000f0f0}, size));
    }
  }

  void aListNeedsNoWaitIfItMayHaveRoomToSpare() {
    for (Device* device : allDevices()) {
      const int64_t waits = device->waits();
      const MarkedList<uint8_t> list(*device, upload(*device, std::vector<uint8_t>{0, 3, 2, 1}), 1);
      const auto [indices, count] = list.indicesWithoutWaiting(*device);
      QCOMPARE(device->waits(), waits);
      QCOMPARE(toVector(*device, count), Ints{2});
      QCOMPARE(toVector(*device, indices.slice(0, 2)), (Ints{1, 3}));
    }
  }

  void flagWithinIncludesBothLimits() {
    for (const int64_t size : awkwardSizes()) {
      const auto values = drawnFrom<int64_t>({INT64_MIN, -2, -1, 0, 1, 2, INT64_MAX}, size);
      for (const Ints& limits :
           std::vector<Ints>{{-1, 1}, {0, 0}, {1, 0}, {INT64_MIN, INT64_MAX}}) {
        std::vector<uint8_t> expected(size);
        std::ranges::transform(values, expected.begin(), [&](int64_t value) {
          return limits[0] <= value && value <= limits[1];
        });
        for (Device* device : allDevices()) {
          QCOMPARE(
              toVector(*device, flagWithin(*device, upload(*device, values), limits[0], limits[1])),
              expected);
        }
      }
    }
  }

  void eachOfThirtyTwoBitsCanBeCountedAndListed() {
    for (const int64_t size : awkwardSizes()) {
      const auto marks =
          drawnFrom<uint32_t>({0, 1, 0x100, 0x8000, 0x10000, 0x80000000, 0xffffffff}, size);
      for (const uint32_t bits : {1U, 0x100U, 0x18000U, 0x80000000U, 0xffffffffU}) {
        Ints expected;
        for (int64_t index = 0; index < size; ++index) {
          expected.insert(expected.end(), (marks[index] & bits) != 0 ? 1 : 0, index);
        }
        for (Device* device : allDevices()) {
          const Buffer<const uint32_t> uploaded = upload(*device, marks);
          QCOMPARE(countMarked(*device, uploaded, bits), std::ssize(expected));
          QCOMPARE(toVector(*device, listMarked(*device, uploaded, bits)), expected);
        }
      }
    }
  }

  void marksAreCountedInEachSegment() {
    for (const int64_t size : awkwardSizes()) {
      const auto marks = drawnFrom<uint8_t>({0, 1, 2, 3, 4, 6}, size);
      const Ints offsets = raggedOffsets(size, {0, 0, 1, 2, 7, 300});
      Ints expected;
      for (size_t segment = 1; segment < offsets.size(); ++segment) {
        expected.push_back(std::count_if(marks.begin() + offsets[segment - 1],
                                         marks.begin() + offsets[segment],
                                         [](uint8_t mark) { return (mark & 6U) != 0; }));
      }
      for (Device* device : allDevices()) {
        QCOMPARE(toVector(*device, countMarkedInEach(*device, segmentsAt(*device, offsets),
                                                     upload(*device, marks), 6)),
                 expected);
      }
    }
  }

  void aSurveyFindsTheFirstAndLastMarkOfEachSegment() {
    // From every element marked to fewer than one in a tile.
    for (const size_t gap : {0, 2, 150}) {
      std::vector<uint8_t> choices(gap, 1);
      choices.push_back(128);
      for (const int64_t size : awkwardSizes()) {
        const auto marks = drawnFrom<uint8_t>(choices, size);
        const Ints offsets = raggedOffsets(size, {0, 1, 63, 64, 65, 300, 1000});
        Ints first(offsets.size() - 1, INT64_MAX);
        Ints last(first.size(), -1);
        for (size_t segment = 0; segment < first.size(); ++segment) {
          for (int64_t index = offsets[segment]; index < offsets[segment + 1]; ++index) {
            if (marks[index] == 128) {
              first[segment] = std::min(first[segment], index);
              last[segment] = index;
            }
          }
        }
        for (Device* device : allDevices()) {
          const MarkedInEach found =
              surveyMarked(*device, segmentsAt(*device, offsets), upload(*device, marks), 128);
          QCOMPARE(toVector(*device, found.first), first);
          QCOMPARE(toVector(*device, found.last), last);
        }
      }
    }
  }

  void onlyElementsOfTheValueAreUnmarked() {
    for (const int64_t size : awkwardSizes()) {
      const auto values = drawnFrom<int64_t>({-100, 0, INT64_MIN}, size);
      std::vector<uint8_t> expected(size);
      std::ranges::transform(values, expected.begin(),
                             [](int64_t value) -> uint8_t { return value == -100 ? 1 : 7; });
      for (Device* device : allDevices()) {
        const Buffer<uint8_t> marks = filledMarks(*device, size, 7);
        unmarkWhere(*device, upload(*device, values), -100, 6, marks);
        QCOMPARE(toVector(*device, marks), expected);
      }
    }
  }

  void addedMarksKeepTheOthers() {
    for (const int64_t size : awkwardSizes()) {
      const auto before = drawnFrom<uint8_t>({0, 1, 8, 129}, size);
      std::vector<uint8_t> expected = before;
      Ints indices;
      for (int64_t index = size - 1; index >= 0; index -= 1 + index % 3) {
        indices.push_back(index);
        expected[index] |= 12U;
      }
      for (Device* device : allDevices()) {
        const Buffer<uint8_t> marks = writableCopy(*device, before);
        addMarks(*device, upload(*device, indices), 12, marks);
        QCOMPARE(toVector(*device, marks), expected);
      }
    }
  }

  void placedRowsLeaveTheRestOfTheTable() {
    constexpr int64_t width = 9;
    constexpr int64_t corner = width + 2;
    for (const int64_t size : awkwardSizes()) {
      const auto values = drawnFrom<int64_t>({1, 2, 3, 4, 5, INT64_MIN}, size);
      const Ints offsets = raggedOffsets(size, {0, 1, 4, 7});
      Ints expected((offsets.size() + 1) * width, -7);
      for (int64_t row = 0; row + 1 < std::ssize(offsets); ++row) {
        std::copy(values.begin() + offsets[row], values.begin() + offsets[row + 1],
                  expected.begin() + corner + row * width);
      }
      for (Device* device : allDevices()) {
        const Buffer<int64_t> table = filled(*device, std::ssize(expected), -7);
        placeRows(*device, segmentsAt(*device, offsets), upload(*device, values), width, corner,
                  table);
        QCOMPARE(toVector(*device, table), expected);
      }
    }
  }
};

BATCHSCOPE_SUITE(MarksTest);

}  // namespace
}  // namespace batchscope::test

#include "marks_test.moc"
