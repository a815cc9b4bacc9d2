#include <cmath>
#include <numeric>
#include <random>

#include "kernels/common/text_search.h"
#include "kernels/tensors/compare.h"
#include "kernels/tensors/statistics.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

template <class T>
StoredElements storedOn(Device& device, DType dtype, const std::vector<T>& values) {
  return {upload(device, HostArray<T>::copyOf(values).template as<std::byte>()), dtype};
}

/// Whole numbers from -32 to 32, whose sums are exact in any order, and some that are not finite.
std::vector<float> floatsWithHoles(int64_t size, int64_t seed) {
  constexpr std::array<float, 3> holes{NAN, INFINITY, -INFINITY};
  std::mt19937_64 random(seed);
  std::vector<float> values(size);
  for (float& value : values) {
    const uint64_t draw = random() % 68;
    value = draw > 64 ? holes.at(draw - 65) : static_cast<float>(draw) - 32;
  }
  return values;
}

bool areMomentsOf(const tensors::Moments& found, std::vector<float> values) {
  const bool countsAgree =
      found.nans == std::ranges::count_if(values, [](float value) { return std::isnan(value); }) &&
      found.positiveInfinities == std::ranges::count(values, INFINITY) &&
      found.negativeInfinities == std::ranges::count(values, -INFINITY);
  std::erase_if(values, [](float value) { return !std::isfinite(value); });
  if (values.empty()) {
    return countsAgree && !found.hasFinite();
  }
  return countsAgree && found.least == std::ranges::min(values) &&
         found.most == std::ranges::max(values) &&
         found.sum == std::accumulate(values.begin(), values.end(), 0.0);
}

tensors::Differences serialDifferences(const std::vector<float>& a, const std::vector<float>& b,
                                       tensors::Tolerance tolerance) {
  tensors::Differences found;
  for (int64_t index = 0; index < std::ssize(a); ++index) {
    const double x = a[index];
    const double y = b[index];
    const bool finite = std::isfinite(x) && std::isfinite(y);
    const double gap = finite ? std::abs(x - y) : HUGE_VAL;
    if (finite) {
      found.maxAbsolute = std::max(found.maxAbsolute, gap);
      found.maxRelative = std::max(found.maxRelative, y == 0 ? 0 : gap / std::abs(y));
    }
    const bool same = finite ? gap <= tolerance.absolute + tolerance.relative * std::abs(y)
                             : x == y || (std::isnan(x) && std::isnan(y));
    if (!same && found.count++ == 0) {
      found.first = index;
    }
    if (!same && gap > found.worstGap) {
      found.worst = index;
      found.worstGap = gap;
    }
  }
  return found;
}

Ints serialTextSearch(const Ints& ids, const std::vector<std::string>& texts,
                      std::string_view wanted) {
  std::string whole;
  Ints tokenOfByte;
  for (int64_t token = 0; token < std::ssize(ids); ++token) {
    // No match runs through a token that has no text.
    whole += ids[token] >= 0 && ids[token] < std::ssize(texts) ? texts[ids[token]] : "|";
    tokenOfByte.resize(whole.size(), token);
  }
  Ints tokens;
  for (size_t at = whole.find(wanted); at != std::string::npos; at = whole.find(wanted, at + 1)) {
    if (tokens.empty() || tokens.back() != tokenOfByte[at]) {
      tokens.push_back(tokenOfByte[at]);
    }
  }
  return tokens;
}

class TensorKernelsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void momentsAndSpreadAreOfTheFiniteValues() {
    for (const int64_t size : awkwardSizes()) {
      const std::vector<float> values = floatsWithHoles(size, size);
      tensors::Spread expected;
      for (const float value : values) {
        if (std::isfinite(value)) {
          expected.squaredDeviations.value += (value - 1) * (value - 1);
          ++expected.bins.at(std::min(static_cast<int>(value) + 32, 63));
        }
      }
      for (Device* device : allDevices()) {
        const StoredElements elements = storedOn(*device, DType::Float32, values);
        tensors::Moments moments;
        tensors::addMoments(*device, elements, moments);
        QVERIFY(areMomentsOf(moments, values));
        tensors::Spread spread;
        tensors::addSpread(*device, elements, {.least = -32, .most = 32}, 1, spread);
        QCOMPARE(spread.squaredDeviations.value, expected.squaredDeviations.value);
        QCOMPARE(spread.bins, expected.bins);
      }
    }
  }

  void theWidestRangeStillHasAHistogram() {
    for (Device* device : allDevices()) {
      tensors::Spread spread;
      tensors::addSpread(*device, storedOn<double>(*device, DType::Float64, {-DBL_MAX, DBL_MAX}),
                         {.least = -DBL_MAX, .most = DBL_MAX}, 0, spread);
      QVERIFY(spread.bins.front() == 1 && spread.bins.back() == 1);
    }
  }

  void blocksCoverTheirGridAndNoMore() {
    constexpr int64_t columns = 53;
    const std::vector<float> values = floatsWithHoles(41 * columns, 1);
    for (const tensors::BlockGrid& grid : {tensors::BlockGrid{0, 0, 41, columns, 1, 1},
                                           {3, 5, 37, 45, 4, 7},
                                           {40, 50, 1, 3, 9, 9}}) {
      std::vector<std::vector<float>> expected(grid.height() * grid.width());
      for (int64_t row = 0; row < grid.rows; ++row) {
        for (int64_t column = 0; column < grid.columns; ++column) {
          expected[row / grid.blockRows * grid.width() + column / grid.blockColumns].push_back(
              values[(grid.firstRow + row) * columns + grid.firstColumn + column]);
        }
      }
      for (Device* device : allDevices()) {
        const auto blocks = tensors::measureBlocks(
            *device, storedOn(*device, DType::Float32, values), columns, grid);
        QVERIFY(std::ranges::equal(toVector(*device, blocks), expected, areMomentsOf));
      }
    }
  }

  void aSliceIsGatheredInRowOrder() {
    for (Device* device : allDevices()) {
      const StoredElements source = storedOn<int16_t>(*device, DType::Int16, {0, -1, 2, -3, 4, -5});
      QCOMPARE(bytesOf(toVector(*device, tensors::gatherSlice(*device, source, 3, 2, 1, 3))),
               bytesOf<int16_t>({0, -3, -1, 4, 2, -5}));
    }
  }

  void floatsDifferPastTheTolerance() {
    const tensors::Tolerance tolerance{.relative = 0.5, .absolute = 4};
    const auto fieldsOf = [](const tensors::Differences& found) {
      return std::tuple(found.count, found.first, found.worst, found.maxAbsolute,
                        found.maxRelative);
    };
    for (const int64_t size : awkwardSizes()) {
      const std::vector<float> a = floatsWithHoles(size, 1);
      const std::vector<float> b = floatsWithHoles(size, 2);
      const tensors::Differences expected = serialDifferences(a, b, tolerance);
      for (Device* device : allDevices()) {
        const StoredElements storedA = storedOn(*device, DType::Float32, a);
        const StoredElements storedB = storedOn(*device, DType::Float32, b);
        tensors::Differences found;
        tensors::addDifferences(*device, storedA, storedA, {}, 0, found);
        QCOMPARE(found.count, 0);
        tensors::addDifferences(*device, storedA, storedB, tolerance, 0, found);
        QCOMPARE(fieldsOf(found), fieldsOf(expected));
        const auto map = tensors::mapDifferences(*device, storedA, storedB, tolerance);
        QCOMPARE(std::ranges::count(toVector(*device, map), 0.0), size - expected.count);
      }
    }
  }

  void integersAreComparedExactly() {
    constexpr int64_t large = int64_t{1} << 62;
    for (Device* device : allDevices()) {
      const StoredElements a = storedOn<uint64_t>(*device, DType::UInt64, {5, large, UINT64_MAX});
      const StoredElements b = storedOn<int64_t>(*device, DType::Int64, {5, large + 1, -1});
      tensors::Differences found;
      tensors::addDifferences(*device, a, b, {.relative = 9, .absolute = 9}, 100, found);
      QCOMPARE((Ints{found.count, found.first, found.worst}), (Ints{2, 101, 102}));
      QCOMPARE(toVector(*device, tensors::mapDifferences(*device, a, b, {})),
               (std::vector<double>{0, -1, 0x1p64}));
    }
  }

  void textIsFoundAcrossTokensInEitherCase() {
    const TokenTexts texts{HostArray<int64_t>::copyOf(Ints{0, 1, 3, 6}),
                           HostArray<char>::copyOf(std::string("aBab A")).as<uint8_t>()};
    for (const int64_t size : awkwardSizes()) {
      std::mt19937_64 random(size);
      Ints ids(size);
      std::ranges::generate(ids, [&] { return static_cast<int64_t>(random() % 5) - 1; });
      for (const auto& [wanted, inLowerCase] :
           {std::pair{"a", "a"}, {"Ab", "ab"}, {" aBAa", " abaa"}}) {
        for (Device* device : allDevices()) {
          const Buffer<const int64_t> onDevice = upload(*device, ids);
          QCOMPARE(toVector(*device, findText(*device, onDevice, texts, wanted)),
                   serialTextSearch(ids, {"a", "ba", "b a"}, inLowerCase));
        }
      }
    }
  }
};

BATCHSCOPE_SUITE(TensorKernelsTest);

}  // namespace
}  // namespace batchscope::test

#include "tensor_kernels_test.moc"
