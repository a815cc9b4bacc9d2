#include <cmath>
#include <numeric>

#include "engine/tensors/diff.h"
#include "engine/tensors/slice.h"
#include "engine/tensors/statistics.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

Tensor pastedTensor(std::string_view text) {
  const Scratch scratch;
  return tensorIn(readContent(scratch, text), "in");
}

tensors::DumpDiff diffOfTexts(std::string_view a, std::string_view b,
                              const Settings& settings = {}) {
  const Scratch scratch;
  return tensors::diffDumps(strictContext(), readContent(scratch, a, "a"),
                            readContent(scratch, b, "b"), settings);
}

/// Each element is its own flat index. `elementsRead` counts what is asked of it.
Tensor watchedTensor(const Shape& shape, int64_t& elementsRead) {
  const auto loadPart = [&elementsRead](int64_t offset, int64_t count, Progress& /*progress*/) {
    HostArray<int64_t> values(count / 8);
    std::iota(values.data(), values.data() + values.size(), offset / 8);
    elementsRead += values.size();
    return values.as<std::byte>();
  };
  const int64_t bytes = checkedByteCount(DType::Int64, shape);
  return {DType::Int64, shape, [=](Progress& progress) { return loadPart(0, bytes, progress); },
          loadPart};
}

double valueOfBits(int bits, DType dtype) {
  const auto stored = HostArray<int>::copyOf(std::vector{bits}).as<std::byte>();
  return toDouble(elementAt(stored, dtype, 0));
}

class TensorsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void narrowFloatsRoundToNearestEven() {
    for (const auto& [dtype, largest] : {std::pair{DType::Float16, 0x7bff},
                                         {DType::BFloat16, 0x7f7f},
                                         {DType::Float8E4M3, 0x7e},
                                         {DType::Float8E5M2, 0x7b}}) {
      const auto nearest = [type = dtype](double value) {
        return static_cast<int>(nearestFloatBits(value, type));
      };
      const int sign = sizeOf(dtype) == 1 ? 0x80 : 0x8000;
      for (int bits = 0; bits < largest; ++bits) {
        const double value = valueOfBits(bits, dtype);
        const double tie = (value + valueOfBits(bits + 1, dtype)) / 2;
        QCOMPARE(nearest(value), bits);
        QCOMPARE(nearest(-value), bits + sign);
        QCOMPARE(nearest(std::nextafter(tie, 0)), bits);
        QCOMPARE(nearest(tie), bits + bits % 2);
        QCOMPARE(nearest(std::nextafter(tie, HUGE_VAL)), bits + 1);
      }
      QVERIFY(std::isnan(valueOfBits(nearest(NAN), dtype)));
    }
    QCOMPARE(nearestFloatBits(65520, DType::Float16), 0x7c00U);
    QCOMPARE(nearestFloatBits(0.1, DType::Float32), std::bit_cast<uint32_t>(0.1F));
  }

  void aDroppedItemOfAListOfObjectsIsADifference() {
    const char* two = R"({"x": [1, 2], "meta": [{"id": "a"}, {"id": "b"}]})";
    const char* one = R"({"x": [1, 2], "meta": [{"id": "a", "note": "only here"}]})";
    QCOMPARE(diffOfTexts(two, one).onlyInA, std::vector<std::string>{"meta.1.id"});
    QCOMPARE(diffOfTexts(one, two).onlyInB, std::vector<std::string>{"meta.1.id"});
    QVERIFY(diffOfTexts(one, two).onlyInA.empty());
  }

  void theToleranceHoldsForPlainFloatsButNotForIntegers() {
    const char* a = R"({"loss": 1.0001, "step": 1})";
    const char* b = R"({"loss": 1.0002, "step": 2})";
    QCOMPARE(diffOfTexts(a, b).attributes, (std::vector<std::string>{"loss", "step"}));
    QCOMPARE(diffOfTexts(a, b, flags("--atol 5")).attributes, std::vector<std::string>{"step"});
  }

  void integersThatOnlyLookEqualAsDoublesAreNotCalledEqual() {
    const Tensor large = pastedTensor("[9007199254740992, 9007199254740993]");
    QCOMPARE(tensors::statisticsOf(strictContext(), large).text(), "all about 9007199254740992");
  }

  void aPartReadsOnlyItselfAndOnlyWhenUsed() {
    int64_t read = 0;
    const Tensor whole = watchedTensor({10, 10}, read);
    const Tensor part = whole.part(42, 3);
    QCOMPARE(read, 0);
    QCOMPARE(intsOf(part), (Ints{42, 43, 44}));
    QCOMPARE(read, 3);
    rawBytesOf(whole);
    QCOMPARE(intsOf(whole.part(99, 1)), Ints{99});
    QCOMPARE(read, 103);
  }

  void anyTwoAxesMakeATable() {
    const Shape shape{3, 4, 5};
    for (int axes = 0; axes < 16; ++axes) {
      tensors::SliceChoice choice{axes / 4 - 1, axes % 4 - 1, {2, 1, 3}};
      if (choice.rowAxis == choice.columnAxis && axes != 0) {
        continue;
      }
      choice.index = choice.indexOf(0, 0);
      const Shape table{choice.rowAxis < 0 ? 1 : shape[choice.rowAxis],
                        choice.columnAxis < 0 ? 1 : shape[choice.columnAxis]};
      Ints expected;
      for (int64_t cell = 0; cell < table[0] * table[1]; ++cell) {
        const Ints index = choice.indexOf(cell / table[1], cell % table[1]);
        expected.push_back(index[0] * 20 + index[1] * 5 + index[2]);
      }
      for (Device* device : allDevices()) {
        int64_t read = 0;
        const Tensor slice =
            tensors::sliceOf(contextOn(*device), watchedTensor(shape, read), choice);
        QCOMPARE(slice.shape(), table);
        QCOMPARE(intsOf(slice), expected);
        QVERIFY(choice.rowAxis == 0 || choice.columnAxis == 0 || read <= 20);
      }
    }
  }

  void summariesPutWhatIsWrongFirst() {
    const auto summaryOf = [](std::string_view text) {
      return tensors::statisticsOf(strictContext(), pastedTensor(text)).text();
    };
    QCOMPARE(summaryOf("[1., 3., nan, -inf]"), "1 NaN, 1 -Inf, 1 to 3, mean 2, std 1");
    QCOMPARE(summaryOf("[0, 0]"), "all zero");
    QCOMPARE(summaryOf("[9007199254740993]"), "= 9007199254740993");
    QCOMPARE(summaryOf("[]"), "empty");
  }

  void statisticsCarryOverFromPartToPart() {
    int64_t read = 0;
    const int64_t size = tensors::elementsPerPart + 64;
    const tensors::Statistics found =
        tensors::statisticsOf(contextOn(*allDevices().front()), watchedTensor({size}, read));
    const auto count = static_cast<double>(size);
    QCOMPARE(found.moments.most, count - 1);
    QCOMPARE(found.mean, (count - 1) / 2);
    QCOMPARE(found.deviation, std::sqrt((count * count - 1) / 12));
    QCOMPARE(std::ranges::count(found.histogram, size / 64), 64);
  }

  void csvReadsBackExactly() {
    const Scratch scratch;
    const auto csvOf = [&](const Tensor& matrix) {
      tensors::Table(strictContext(), matrix)
          .writeCsv(scratch.path("t.csv"), strictContext().progress);
      return contentOf(scratch.path("t.csv"));
    };
    QCOMPARE(csvOf(pastedTensor("tensor([[0.1, nan], [-inf, 2.5]], dtype=torch.bfloat16)")),
             "0.10009765625,nan\n-inf,2.5\n");

    int64_t read = 0;
    const Tensor wide = watchedTensor({2, 20'000}, read);
    const Tensor back = pastedTensor(csvOf(wide));
    QCOMPARE(back.shape(), wide.shape());
    QCOMPARE(intsOf(back), intsOf(wide));
  }

  void blocksStayPutWhilePanning() {
    QCOMPARE(tensors::gridFor({13, 113}, {5, 8}, 10, 10),
             (tensors::BlockGrid{10, 5, 103, 3, 10, 1}));
  }

  void dumpsArePairedByName() {
    using enum tensors::DiffStatus;
    Settings strict;
    strict.set(tensors::strictDTypeOption, std::vector<std::string>{"true"});
    const tensors::DumpDiff diff = diffOfTexts(
        R"({"same": [NaN], "type": [1], "value": [1, 2], "shape": [1], "a": [], "n": 1, "m": 1})",
        R"({"b": [], "shape": [[1]], "value": [1, 5], "type": [1.0], "same": [NaN], "n": 2})",
        strict);
    std::vector<tensors::DiffStatus> statuses;
    std::ranges::transform(diff.tensors, std::back_inserter(statuses),
                           &tensors::TensorDiff::status);
    QCOMPARE(statuses, (std::vector{Equal, DType, Values, Shape}));
    QCOMPARE(toDouble(diff.tensors[2].firstB), 5.0);
    QCOMPARE(diff.onlyInA, std::vector<std::string>{"a"});
    QCOMPARE(diff.onlyInB, std::vector<std::string>{"b"});
    QCOMPARE(diff.attributes, std::vector<std::string>{"n"});
    QVERIFY(!diff.equal());
    QVERIFY(diffOfTexts(R"({"x": [1]})", R"({"y": [1.0]})").equal());
  }
};

BATCHSCOPE_SUITE(TensorsTest);

}  // namespace
}  // namespace batchscope::test

#include "tensors_test.moc"
