// What a GPU would be asked for, counted on the strict device.

#include "engine/samples/samples.h"
#include "engine/tensors/statistics.h"
#include "kernels/device/strict_device.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/one_call.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

constexpr int64_t trafficRows = 8;
constexpr int64_t trafficWidth = 1024;

/// Returns 8,192 sound tokens in eight sequences, with those of their tensors that are named.
Dump soundTokens(const QStringList& names) {
  const bool isPadded = names.contains("attention_mask");
  std::map<std::string, Ints> all;
  for (int64_t slot = 0; slot < trafficRows * trafficWidth; ++slot) {
    const int64_t place = slot % trafficWidth;
    const int64_t length = trafficWidth - (isPadded ? slot / trafficWidth * 50 : 0);
    const bool isReal = place < length;
    const int64_t word = place == length - 1 ? 2 : 10 + slot * 7919 % 30011;
    const bool isTrained = isReal && place >= 100;
    all["input_ids"].push_back(isReal ? word : 0);
    all["labels"].push_back(isTrained ? word : -100);
    all["loss_mask"].push_back(isTrained ? 1 : 0);
    all["attention_mask"].push_back(isReal ? 1 : 0);
    all["position_ids"].push_back(place);
  }
  const Shape shape =
      isPadded ? Shape{trafficRows, trafficWidth} : Shape{1, trafficRows * trafficWidth};
  std::vector<NamedTensor> tensors;
  for (const auto& [name, values] : all) {
    if (name == "input_ids" || names.contains(QString::fromStdString(name))) {
      tensors.push_back({name, Tensor(DType::Int64, shape, HostArray<int64_t>::copyOf(values))});
    }
  }
  if (names.contains("cu_seq_lens_q")) {
    HostArray<int32_t> offsets(trafficRows + 1);
    for (int64_t row = 0; row <= trafficRows; ++row) {
      offsets[row] = static_cast<int32_t>(row * trafficWidth);
    }
    tensors.push_back({"cu_seq_lens_q", Tensor(DType::Int32, {trafficRows + 1}, offsets)});
  }
  Dump dump;
  dump.add(tensors);
  return dump;
}

Ints callsOf(const StrictDevice& device) {
  return {device.waits(), device.traffic().launches, device.traffic().libraryCalls};
}

class DeviceTrafficTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aSoundBatchTakesFewWaitsAndGoesUpOnce_data() {
    QTest::addColumn<QStringList>("names");
    QTest::addColumn<Ints>("waitsLaunchesAndLibraryCalls");
    QTest::newRow("offsets") << QStringList{"labels", "position_ids", "cu_seq_lens_q"}
                             << Ints{4, 33, 9};
    QTest::newRow("positions") << QStringList{"labels", "position_ids"} << Ints{5, 37, 10};
    QTest::newRow("padded") << QStringList{"labels", "attention_mask"} << Ints{5, 38, 10};
    QTest::newRow("loss mask") << QStringList{"loss_mask", "attention_mask"} << Ints{5, 42, 10};
  }

  void aSoundBatchTakesFewWaitsAndGoesUpOnce() {
    QFETCH(const QStringList, names);
    QFETCH(const Ints, waitsLaunchesAndLibraryCalls);
    StrictDevice device;
    const Dump dump = soundTokens(names);
    const CheckReport report =
        checkDump(contextOn(device), dump, flags("--eos-id 2 --bos-id 1 --pad-id 0"));
    QVERIFY(report.findings().empty());
    QCOMPARE(callsOf(device), waitsLaunchesAndLibraryCalls);

    // Offsets, ids that are looked for and zeroed counters go up besides.
    constexpr int64_t fewBytes = 2048;
    int64_t tensorBytes = 0;
    for (const NamedTensor& each : dump.tensors()) {
      tensorBytes += each.tensor.size() * sizeOf(each.tensor.dtype());
    }
    QVERIFY(device.traffic().uploadedBytes < tensorBytes + fewBytes);
    QVERIFY(device.traffic().downloadedBytes < fewBytes);
  }

  void theRulesOnChatsAddOneWait() {
    StrictDevice device;
    const Dump chats = samples::named("prompt-trained").makeDump();
    // With the attention mask as their loss mask, the chats are trained whole, which is sound.
    const Tensor ids = tensorIn(chats, "input_ids");
    const Tensor mask = tensorIn(chats, "attention_mask");
    Dump dump;
    dump.add({{"input_ids", ids}, {"attention_mask", mask}, {"completion_mask", mask}});
    const CheckReport report = session::Session(flags("--eos-id 151645"))
                                   .withTokenizer(samples::builtInTokenizer())
                                   .check(contextOn(device), session::OpenInput::of(dump));
    QVERIFY(report.findings().empty());
    QVERIFY(summaryIn<packing::CheckSummary>(report.batches.front()).chats);
    QCOMPARE(callsOf(device), (Ints{6, 60, 11}));
  }

  void statisticsUploadATensorOnce() {
    StrictDevice device;
    const Tensor tensor = tensorIn(soundTokens({}), "input_ids");
    QVERIFY(tensors::statisticsOf(contextOn(device), tensor).deviation > 0);
    QCOMPARE(device.traffic().uploadedBytes, tensor.size() * 8);
  }
};

BATCHSCOPE_SUITE(DeviceTrafficTest);

}  // namespace
}  // namespace batchscope::test

#include "device_traffic_test.moc"
