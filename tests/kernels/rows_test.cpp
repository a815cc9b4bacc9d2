#include "kernels/common/rows.h"

#include <cmath>
#include <numeric>

#include <rapidcheck.h>

#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

template <class T>
StoredElements storedAs(Device& device, DType dtype, const std::vector<T>& values) {
  return {upload(device, values).template as<const std::byte>(), dtype};
}

/// The value of a float with these field widths, straight from its definition.
double floatByDefinition(unsigned bits, unsigned exponentBits, unsigned mantissaBits,
                         bool hasInfinity) {
  const unsigned mantissas = 1U << mantissaBits;
  const unsigned exponents = 1U << exponentBits;
  const unsigned mantissa = bits % mantissas;
  const unsigned exponent = bits / mantissas % exponents;
  const double sign = bits / mantissas / exponents != 0 ? -1 : 1;
  if (exponent == exponents - 1 && (hasInfinity || mantissa == mantissas - 1)) {
    return hasInfinity && mantissa == 0 ? sign * INFINITY : NAN;
  }
  const int bias = static_cast<int>(exponents / 2) - 1;
  const double fraction = static_cast<double>(mantissa) / mantissas;
  return sign * (exponent == 0 ? std::ldexp(fraction, 1 - bias)
                               : std::ldexp(1 + fraction, static_cast<int>(exponent) - bias));
}

template <class Bits>
int64_t misreadFloats(Device& device, DType dtype, unsigned exponentBits, unsigned mantissaBits) {
  std::vector<Bits> patterns(size_t{1} << (8 * sizeof(Bits)));
  std::iota(patterns.begin(), patterns.end(), Bits{0});
  const std::vector<float> floats =
      toVector(device, toFloat32(device, storedAs(device, dtype, patterns)));
  return std::ranges::count_if(patterns, [&](Bits bits) {
    const double expected =
        floatByDefinition(bits, exponentBits, mantissaBits, dtype != DType::Float8E4M3);
    return std::isnan(expected)
               ? !std::isnan(floats[bits])
               : floats[bits] != expected || std::signbit(floats[bits]) != std::signbit(expected);
  });
}

template <class T>
bool widensExtremes(Device& device, DType dtype) {
  const std::vector<T> values{std::numeric_limits<T>::min(), 1, std::numeric_limits<T>::max()};
  return toVector(device, toInt64(device, storedAs(device, dtype, values))) ==
         Ints(values.begin(), values.end());
}

class RowsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void everySmallFloatIsReadExactly() {
    for (Device* device : allDevices()) {
      QCOMPARE(misreadFloats<uint16_t>(*device, DType::Float16, 5, 10), 0);
      QCOMPARE(misreadFloats<uint16_t>(*device, DType::BFloat16, 8, 7), 0);
      QCOMPARE(misreadFloats<uint8_t>(*device, DType::Float8E4M3, 4, 3), 0);
      QCOMPARE(misreadFloats<uint8_t>(*device, DType::Float8E5M2, 5, 2), 0);
    }
  }

  void integersAndFlagsAreConverted() {
    for (Device* device : allDevices()) {
      QVERIFY(widensExtremes<int8_t>(*device, DType::Int8));
      QVERIFY(widensExtremes<int16_t>(*device, DType::Int16));
      QVERIFY(widensExtremes<int32_t>(*device, DType::Int32));
      QVERIFY(widensExtremes<uint8_t>(*device, DType::UInt8));
      QVERIFY(widensExtremes<uint16_t>(*device, DType::UInt16));
      QVERIFY(widensExtremes<uint32_t>(*device, DType::UInt32));

      const StoredElements mask = storedAs<float>(*device, DType::Float32, {0, -0.0F, 0.25F, NAN});
      QCOMPARE(toVector(*device, toFlags(*device, mask)), (std::vector<uint8_t>{0, 0, 1, 1}));
      const StoredElements wide = storedAs<int64_t>(*device, DType::Int64, {256, 0, -3});
      QCOMPARE(toVector(*device, toFlags(*device, wide)), (std::vector<uint8_t>{1, 0, 1}));
      QCOMPARE(toVector(*device, toFloat64(*device, wide)), (std::vector<double>{256, 0, -3}));
    }
  }

  /// This is also the test of the ragged launch: empty rows, and one that spans many chunks.
  void raggedRowsAreFilled() {
    QVERIFY(rc::check([] {
      Ints lengths = *rc::gen::container<Ints>(rc::gen::element<int64_t>(0, 0, 1, 2, 7));
      if (*rc::gen::inRange(0, 40) == 0) {
        lengths = {0, 3, 0, 35'000, 0, 0, 1, 0};
      }
      const int64_t firstColumn = *rc::gen::inRange<int64_t>(0, 3);
      const int64_t width = firstColumn + (lengths.empty() ? 0 : std::ranges::max(lengths));

      Ints offsets{0};
      Ints values;
      Ints expected(lengths.size() * width, -7);
      for (int64_t row = 0; row < std::ssize(lengths); ++row) {
        for (int64_t column = 0; column < lengths[row]; ++column) {
          values.push_back(std::ssize(values));
          expected[row * width + firstColumn + column] = values.back();
        }
        offsets.push_back(std::ssize(values));
      }
      for (Device* device : allDevices()) {
        const Segments rows = uploadSegments(*device, HostArray<int64_t>::copyOf(offsets));
        RC_ASSERT(toVector(*device, fillRows(*device, rows, upload(*device, values), width, -7,
                                             firstColumn)) == expected);
      }
    }));
  }

  void rowsOfAnyWidthAreCopiedBitForBit() {
    const Ints sourceRows{4, -1, 0, 3, 2, 2, -1};
    for (Device* device : allDevices()) {
      for (const int64_t rowBytes : {0, 1, 15, 16, 17, 48, 255, 256, 272, 1000}) {
        std::vector<uint8_t> table(5 * rowBytes);
        std::ranges::generate(
            table, [next = 0]() mutable { return static_cast<uint8_t>(next++ % 251 + 1); });
        std::vector<uint8_t> expected;
        for (const int64_t row : sourceRows) {
          for (int64_t byte = 0; byte < rowBytes; ++byte) {
            expected.push_back(row < 0 ? uint8_t{0} : table[row * rowBytes + byte]);
          }
        }
        const Bytes bytes = HostArray<uint8_t>::copyOf(table).as<std::byte>();
        const Buffer<const std::byte> gathered =
            gatherRows(*device, upload(*device, bytes.slice(0, 3 * rowBytes)),
                       upload(*device, bytes.slice(3 * rowBytes, 2 * rowBytes)), rowBytes,
                       upload(*device, sourceRows));
        QCOMPARE(toVector(*device, gathered.as<const uint8_t>()), expected);
      }
    }
  }

  void normsAreRightAndEqualOnAllDevices() {
    constexpr int64_t rows = 5;
    for (const int64_t width : {1, 2, 3, 31, 32, 33, 65, 1001}) {
      std::vector<float> table(rows * width);
      std::ranges::generate(table, [next = 0.0F]() mutable { return 1e20F * std::sin(++next); });
      std::vector<float> first;
      for (Device* device : allDevices()) {
        const std::vector<float> norms =
            toVector(*device, rowNorms(*device, storedAs(*device, DType::Float32, table), rows));
        first = first.empty() ? norms : first;
        QVERIFY(norms == first);
      }
      for (int64_t row = 0; row < rows; ++row) {
        double expected = 0;
        for (int64_t column = 0; column < width; ++column) {
          expected = std::hypot(expected, table[row * width + column]);
        }
        QCOMPARE(first[row], static_cast<float>(expected));
      }
    }
  }
};

BATCHSCOPE_SUITE(RowsTest);

}  // namespace
}  // namespace batchscope::test

#include "rows_test.moc"
