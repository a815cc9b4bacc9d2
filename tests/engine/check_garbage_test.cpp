#include <numeric>
#include <set>

#include <QJsonDocument>

#include "engine/packing/check.h"
#include "tests/engine/check_case.h"
#include "tests/support/checking.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

int64_t anyAbsurdValue() {
  return anyOf<int64_t>({0, 1, 2, -1, -100, 1000, INT32_MAX, INT32_MIN, int64_t{1} << 62, INT64_MAX,
                         INT64_MAX - 1, INT64_MIN, INT64_MIN + 1});
}

std::string anyKnownName() {
  return anyOf<std::string>({"input_ids",
                             "labels",
                             "loss_mask",
                             "completion_mask",
                             "attention_mask",
                             "padding_mask",
                             "position_ids",
                             "seq_idx",
                             "cu_seqlens",
                             "cu_seqlens_padded",
                             "cu_seqlens_unpadded",
                             "cu_seqlens_argmin",
                             "cu_seqlens_q",
                             "cu_seqlens_q_padded",
                             "cu_seqlens_kv",
                             "cu_seqlens_kv_padded",
                             "cu_seq_lens_q",
                             "cu_seq_lens_k",
                             "seq_lens",
                             "seq_lens_padded",
                             "max_seqlen",
                             "max_seqlen_q",
                             "cp_size",
                             "tp_size",
                             "token_alignment",
                             "pad_id"});
}

Tensor anyTensorNear(int64_t rows, int64_t width) {
  const int64_t other = anyBetween(0, 4);
  const auto shape = anyOf<Shape>({{rows, width},
                                   {rows, width},
                                   {rows, other},
                                   {other},
                                   {1, other},
                                   {other, width},
                                   {width},
                                   {},
                                   {3, rows, width},
                                   {rows, other, width, width}});
  Ints values(std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies()),
              anyBetween(0, 1));
  for (int64_t left = values.empty() ? 0 : anyBetween(0, 8); left > 0; --left) {
    const int64_t value = oneIn(2) ? anyAbsurdValue() : anyBetween(0, width);
    values[anyBetween(0, std::ssize(values) - 1)] = value;
  }
  return tensorOf(
      shape, values,
      anyOf<DType>({DType::Int64, DType::Int64, DType::Int32, DType::Bool, DType::Float32}));
}

void putAnyTensor(std::vector<NamedTensor>& tensors, const std::string& name, int64_t rows,
                  int64_t width) {
  std::erase_if(tensors, [&](const NamedTensor& each) { return each.name == name; });
  tensors.push_back({name, anyTensorNear(rows, width)});
}

Tensor withAbsurdValues(const Tensor& tensor) {
  Ints values = toVector(contextOn(cpuDevice()).integersOnHost(tensor));
  for (int64_t left = anyBetween(1, 3); left > 0; --left) {
    // Neighbouring extremes are what makes a step overflow.
    const int64_t first = anyBetween(0, tensor.size() - 1);
    for (int64_t index = first; index < std::min(first + 2, tensor.size()); ++index) {
      values[index] = anyAbsurdValue();
    }
  }
  return tensorOf(tensor.shape(), values);
}

void assertSpansCoverTheSlots(const intake::Collated& collated) {
  const Ints offsets = toVector(collated.spanOffsets);
  RC_ASSERT(offsets.front() == 0);
  RC_ASSERT(offsets.back() == collated.slotCount());
  for (size_t span = 1; span < offsets.size(); ++span) {
    RC_ASSERT(offsets[span - 1] < offsets[span]);
    RC_ASSERT(offsets[span - 1] / collated.width == (offsets[span] - 1) / collated.width);
  }
}

void assertFindingsAreUsable(const BatchReport& report, int64_t slots) {
  for (const Finding& finding : report.findings) {
    RC_ASSERT(!finding.message.empty());
    RC_ASSERT(finding.count > 0);
    RC_ASSERT(std::ranges::is_sorted(finding.offenders));
    RC_ASSERT(std::ranges::all_of(finding.offenders,
                                  [slots](int64_t slot) { return slot >= 0 && slot < slots; }));
  }
  const std::string json = CheckReport{.batches = {report}}.toJson();
  RC_ASSERT(QJsonDocument::fromJson(QByteArray::fromStdString(json)).isObject());
}

/// Returns the last stage that ran, or 0 for a refusal. A KernelFault is no Error, and gets out.
int survive(Device& device, const std::vector<NamedTensor>& tensors, const std::string& flagWords) {
  RC_LOG() << flagWords << "\n" << listingOf(tensors);
  const Context context = contextOn(device);
  try {
    const intake::Batch batch =
        intake::Intake(dumpOf(tensors), flags(flagWords)).makeBatch(context, 0);
    const intake::Collated collated = readCollated(context, batch);
    assertSpansCoverTheSlots(collated);
    const packing::CheckedBatch collatedCheck = packing::checkCollated(context, batch, collated);
    AreaCheck checked{.verdicts = collatedCheck.verdicts};
    checked.result.keep("packing", collatedCheck.summary);
    assertFindingsAreUsable(reportOf(checked, {}, {}), collated.slotCount());
    return static_cast<int>(collatedCheck.summary.lastStage);
  } catch (const Error& error) {
    RC_LOG() << error.what();
    RC_ASSERT(std::string_view(error.what()).find("--") != std::string_view::npos);
    return 0;
  }
}

int surviveAbsurdValues(Device& device, const std::string& dialect) {
  const CheckCase batch = CheckCase::noisy(dialect);
  std::vector<NamedTensor> tensors = batch.tensors();
  for (NamedTensor& each : tensors) {
    each.tensor = oneIn(2) ? withAbsurdValues(each.tensor) : each.tensor;
  }
  return survive(device, tensors, batch.flagWords());
}

void surviveStrayTensors(Device& device, const std::string& dialect) {
  const CheckCase batch = CheckCase::noisy(dialect);
  std::vector<NamedTensor> tensors = batch.tensors();
  for (int64_t left = anyBetween(1, 3); left > 0; --left) {
    putAnyTensor(tensors, anyKnownName(), batch.rows, batch.width);
  }
  const std::string forced = oneIn(3) ? " --dialect " + anyOf(CheckCase::allDialects()) : "";
  survive(device, tensors, batch.flagWords() + forced);
}

void surviveATinyBatch(Device& device) {
  const int64_t rows = anyBetween(0, 2);
  const int64_t width = anyBetween(0, 2);
  std::vector<NamedTensor> tensors{{"input_ids", tensorOf({rows, width}, Ints(rows * width))}};
  for (int64_t left = anyBetween(0, 6); left > 0; --left) {
    putAnyTensor(tensors, anyKnownName(), rows, width);
  }
  survive(device, tensors, oneIn(2) ? "--pad-id 0 --eos-id 1 --bos-id 0 --cp 2 --tp 3" : "");
}

class CheckGarbageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void absurdValuesGiveFindings() {
    std::set<int> stages;
    QVERIFY(rc::check([&stages] {
      stages.insert(surviveAbsurdValues(strictContext().device, anyOf(CheckCase::allDialects())));
    }));
    QVERIFY(!stages.contains(0));
    QVERIFY(stages.contains(2) && stages.contains(6));
  }

  void strayTensorsGiveFindingsOrARefusal() {
    QVERIFY(rc::check(
        [] { surviveStrayTensors(strictContext().device, anyOf(CheckCase::allDialects())); }));
  }

  void emptyAndTinyBatchesGiveFindingsOrARefusal() {
    QVERIFY(rc::check([] { surviveATinyBatch(strictContext().device); }));
  }

  // The CPU is quick enough for many more runs, and the sanitizers watch it.
  void theCpuSurvivesThemAllInEachDialect() {
    for (const std::string& dialect : CheckCase::allDialects()) {
      QVERIFY(rc::check(dialect, [&dialect] {
        surviveAbsurdValues(cpuDevice(), dialect);
        surviveStrayTensors(cpuDevice(), dialect);
        surviveATinyBatch(cpuDevice());
      }));
    }
  }
};

BATCHSCOPE_SUITE(CheckGarbageTest);

}  // namespace
}  // namespace batchscope::test

#include "check_garbage_test.moc"
