#include <set>

#include <fmt/ranges.h>

#include "engine/profiling/queries/lookup.h"
#include "tests/engine/profiling_case.h"
#include "tests/engine/profiling_reference.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Few, and many of them pad others, so that rows and queries often meet.
int64_t anyKernelSize() {
  return anyOf<int64_t>({1, 1, 1, 2, 3, 5, 8, 16, 17, 32, 64, 65, 72, 128, 0});
}

/// A tensor as it is, or with one of the differences that a look-up may or may not forgive.
ScannedTensor anyRelativeOf(ScannedTensor tensor) {
  Shape& shape = tensor.shape;
  const int64_t change = anyBetween(0, 15);
  if (change == 10) {
    shape.insert(shape.begin(), 1);
  } else if (change == 11 && shape.size() > 1) {
    const auto axis = shape.begin() + anyBetween(0, std::ssize(shape) - 2);
    axis[1] *= axis[0];
    shape.erase(axis);
  } else if (change == 12) {
    std::ranges::reverse(shape);
  } else if (change == 13) {
    shape[anyBetween(0, std::ssize(shape) - 1)] = anyKernelSize();
  } else if (change == 14) {
    shape.back() *= 2;
  } else if (change == 15) {
    tensor.dtype = anyOf<std::string>({"FLOAT", "FLOAT", "BOOL"});
  }
  return tensor;
}

/// The op's tensors for some number of tokens, which goes wherever `family` has -1.
ScannedTensors anyCallOf(const std::vector<Shape>& family) {
  const int64_t tokens = anyKernelSize();
  ScannedTensors tensors;
  for (Shape shape : family) {
    std::ranges::replace(shape, -1, tokens);
    tensors.push_back(anyRelativeOf({shape, "DT_BF16"}));
  }
  tensors.resize(oneIn(8) ? 1 : tensors.size());
  return tensors;
}

std::vector<Shape> anyFamilyOfShapes() {
  std::vector<Shape> family(anyOf<size_t>({1, 1, 2, 2, 2, 4}));
  for (Shape& shape : family) {
    shape.resize(anyOf<size_t>({1, 2, 2, 3, 3, 4}));
    std::ranges::generate(shape, anyKernelSize);
  }
  family.front().front() = -1;
  if (oneIn(2)) {
    family.back() = family.front();
  }
  return family;
}

std::vector<ScannedTable> anyKernelList(const std::vector<Shape>& family) {
  std::vector<ScannedTable> tables{
      {anyOf<std::string>({"MatMulV2", "DynamicQuant", "SwiGlu", "Gelu"})},
      {anyOf<std::string>({"MatMulV3", "RmsNorm", "_triton_rope"})}};
  for (ScannedTable& table : tables) {
    table.rows.resize(anyBetween(0, 8));
    for (ScannedRow& row : table.rows) {
      row = {anyCallOf(family), static_cast<double>(anyBetween(1, 99))};
    }
  }
  return tables;
}

std::string rowTextOf(const ScannedRow& row) {
  std::vector<std::string> shapes;
  std::vector<std::string> dtypes;
  for (const auto& [shape, dtype] : row.tensors) {
    shapes.push_back(fmt::format("{}", fmt::join(shape, ",")));
    dtypes.push_back(dtype);
  }
  return fmt::format("{} {} {}", fmt::join(shapes, ";"), fmt::join(dtypes, ";"), row.microseconds);
}

profiling::Profile databaseToScan(const ReferenceLookup& lookup) {
  ProfileFiles files;
  for (const auto& [kernel, rows] : lookup.tables) {
    std::vector<std::string> texts(rows.size());
    std::ranges::transform(rows, texts.begin(), rowTextOf);
    files[kernel] = kernelCsv(texts, {}, lookup.isElementwise ? "Output" : "Input");
    RC_LOG() << kernel << "\n" << files[kernel];
  }
  return databaseOfOp(
      fmt::format("kernel_type: {}, alternate_kernel_types: [{}], tc_input_count: {}{}",
                  lookup.tables[0].kernel, lookup.tables[1].kernel, lookup.inputCount,
                  lookup.isElementwise ? ", query_mode: elementwise" : ""),
      files);
}

profiling::Query queryToScanFor(const ReferenceLookup& lookup) {
  const std::map<std::string, std::string_view> dtypes{
      {"DT_BF16", "bfloat16"}, {"FLOAT", "float32"}, {"BOOL", "bool"}};
  profiling::Query query{.op = "op"};
  for (const auto& [shape, dtype] : lookup.query) {
    query.inputs.emplace_back(queryTensor(shape, dtypes.at(dtype)));
  }
  query.output = query.inputs.front();
  return query;
}

/// Adds what came of each query to `outcomes`.
void assertIndexAgreesWithScan(bool isElementwise, std::set<std::string>& outcomes) {
  const std::vector<Shape> family = anyFamilyOfShapes();
  ReferenceLookup lookup{.tables = anyKernelList(family),
                         .isElementwise = isElementwise,
                         .inputCount = anyOf<size_t>({9, 9, 9, 1, 2}),
                         .mayPad = !oneIn(4)};
  const profiling::Profile database = databaseToScan(lookup);
  const Settings settings = flags(lookup.mayPad ? "" : "--no-padding true");
  for (int count = 0; count < 8; ++count) {
    lookup.query = anyCallOf(family);
    RC_LOG() << "query " << rowTextOf({lookup.query}) << "\n";
    const profiling::Answer answer =
        profiling::lookUp(contextOn(cpuDevice()), database, {queryToScanFor(lookup)}, settings)
            .front();
    RC_ASSERT(answerText(answer).toStdString() == lookup.answer());
    outcomes.insert(fmt::format("{} {} {} {}", nameOf(answer.basis), nameOf(answer.miss),
                                answer.isPadded, answer.confidence));
  }
}

/// Asks for a few calls at many sizes at once, which lets answers be shared.
void assertListAgreesWithScan(bool isElementwise, int64_t& interpolated) {
  const std::vector<Shape> family = anyFamilyOfShapes();
  ReferenceLookup lookup{.tables = anyKernelList(family),
                         .isElementwise = isElementwise,
                         .inputCount = anyOf<size_t>({9, 9, 1})};
  std::vector<profiling::Query> queries;
  std::vector<std::string> expected;
  for (int call = 0; call < 3; ++call) {
    lookup.query = anyCallOf(family);
    Shape& shape = lookup.query.front().shape;
    const size_t axis = shape.size() > 1 && oneIn(3) ? 1 : 0;
    for (const int64_t size : {4, 20, 70, 1, 3, 7, 8, 16, 24, 32, 64, 66, 72, 80, 100, 128, 200}) {
      shape[axis] = size;
      queries.push_back(queryToScanFor(lookup));
      expected.push_back(lookup.answer());
    }
  }

  const profiling::Profile database = databaseToScan(lookup);
  const profiling::Answers answers(contextOn(cpuDevice()), database, queries, {});
  for (size_t query = 0; query < queries.size(); ++query) {
    const profiling::Answer answer = answers[query];
    RC_ASSERT(answerText(answer).toStdString() == expected[query]);
    RC_ASSERT(answers.microsecondsOf(query) == answer.microseconds);
    interpolated += answer.basis == profiling::Basis::Interpolated ? 1 : 0;
  }
}

class ProfilingPropertiesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void computeAgreesWithAScan() {
    std::set<std::string> outcomes;
    QVERIFY(rc::check([&outcomes] { assertIndexAgreesWithScan(false, outcomes); }));
    // A match, a padded one, an interpolation and two misses.
    QCOMPARE(outcomes.size(), 5U);
  }

  void aListOfQueriesAgreesWithAScanForEach() {
    int64_t interpolated = 0;
    QVERIFY(rc::check([&interpolated] { assertListAgreesWithScan(oneIn(5), interpolated); }));
    QVERIFY(interpolated > 100);
  }

  void elementwiseAgreesWithAScan() {
    std::set<std::string> outcomes;
    QVERIFY(rc::check([&outcomes] { assertIndexAgreesWithScan(true, outcomes); }));
    // Those of compute, and all but the misses also scaled.
    QCOMPARE(outcomes.size(), 8U);
  }
};

BATCHSCOPE_SUITE(ProfilingPropertiesTest);

}  // namespace
}  // namespace batchscope::test

#include "profiling_properties_test.moc"
