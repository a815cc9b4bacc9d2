#include "kernels/device/device_runner.h"

#include <cxxabi.h>

#include <QDirIterator>
#include <QRegularExpression>

#include "engine/packing/pack.h"
#include "kernels/device/cuda_device.h"
#include "kernels/device/strict_device.h"
#include "kernels/selftest/selftest.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

DeviceRunner runnerThatFails(int64_t nthAllocation, DeviceRunner::OnFailure onFailure) {
  return {[nthAllocation] {
            auto device = std::make_unique<StrictDevice>();
            device->failAllocation(nthAllocation);
            return device;
          },
          onFailure};
}

/// As the .cu files spell it.
QString kernelName(std::type_index type) {
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
  return QString(name.get())
      .remove("batchscope::")
      .replace("unsigned char", "uint8_t")
      .replace("unsigned int", "uint32_t")
      .replace(QRegularExpression(R"(\bint\b)"), "int32_t")
      .replace(QRegularExpression(R"(\blong\b)"), "int64_t")
      .replace("> >", ">>");
}

class DeviceRunnerTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void anyFailedAllocationMovesTheCallToTheCpu() {
    const intake::Batch batch = batchOf(R"({"input_ids": [[0, 5, 9, 6], [7, 8, 9, 4]],
      "embeds": [[[1.0], [2.0], [3.0], [4.0]], [[5.0], [6.0], [7.0], [8.0]]],
      "replacement_lens": [1, 1], "replacements": [[-1.0], [-2.0]]})",
                                        "--pad-id 0 --placeholder-id 9");
    int64_t fallBacks = 0;
    for (bool failed = true; failed; fallBacks += failed ? 1 : 0) {
      DeviceRunner runner = runnerThatFails(fallBacks + 1, DeviceRunner::OnFailure::UseCpu);
      const packing::PackedTensors packed =
          runner.run([&](Device& device) { return packing::pack(contextOn(device), batch); });
      QCOMPARE(doublesOf(tensorIn(packed.tensors, "inputs_embeds")),
               (std::vector<double>{2, -1, 4, 5, 6, -2, 8}));

      const std::optional<std::string> notice = runner.takeNotice();
      failed = notice.has_value();
      QCOMPARE(runner.description().starts_with("CPU"), failed);
      QCOMPARE(notice.value_or("").find("out of device memory") != std::string::npos, failed);
      QVERIFY(!runner.takeNotice());
    }
    QVERIFY(fallBacks > 20);
  }

  void aNamedDeviceIsNeverReplaced() {
    DeviceRunner runner = runnerThatFails(1, DeviceRunner::OnFailure::Throw);
    QVERIFY_THROWS_EXCEPTION(DeviceError,
                             runner.run([](Device& device) { return device.allocate(8); }));
  }

  void aKernelFaultIsNotHiddenByFallingBack() {
    DeviceRunner runner = runnerThatFails(0, DeviceRunner::OnFailure::UseCpu);
    const auto readPastTheEnd = [](Device& device) {
      return downloadOne(device, Buffer<int64_t>(device, 1).span(), 1);
    };
    QVERIFY_THROWS_EXCEPTION(KernelFault, runner.run(readPastTheEnd));
    QVERIFY(!runner.takeNotice());
  }

  void theDeviceOpensAtFirstUseAndNoGpuIsNoNews() {
    int openings = 0;
    DeviceRunner runner(
        [&openings]() -> std::unique_ptr<Device> {
          ++openings;
          throw NoGpu("none here");
        },
        DeviceRunner::OnFailure::UseCpu);
    QCOMPARE(openings, 0);
    QVERIFY(runner.description().starts_with("CPU"));
    QVERIFY(runner.description().starts_with("CPU"));
    QCOMPARE(openings, 1);
    QVERIFY(!runner.takeNotice());
  }

  void selftestRunsEveryCudaKernel() {
    StrictDevice device;
    for (const SelftestResult& result : runSelftest(device, 8192, [](double) {})) {
      QVERIFY2(result.agrees, result.name.c_str());
    }
    QStringList launched;
    for (const std::type_index type : device.launchedKernels()) {
      launched << kernelName(type);
    }

    QStringList built;
    const QRegularExpression line("BATCHSCOPE_CUDA_KERNEL.(.+).;");
    QDirIterator files(BATCHSCOPE_SOURCE_DIR "/kernels", {"*.cu"}, QDir::Files,
                       QDirIterator::Subdirectories);
    while (files.hasNext()) {
      const QString source = QString::fromStdString(contentOf(files.next().toStdString()));
      for (const QRegularExpressionMatch& match : line.globalMatch(source)) {
        built << match.captured(1);
      }
    }
    for (const QString& name : built) {
      QVERIFY2(launched.contains(name), qPrintable(name));
    }
    launched.sort();
    built.sort();
    QCOMPARE(launched, built);
  }
};

BATCHSCOPE_SUITE(DeviceRunnerTest);

}  // namespace
}  // namespace batchscope::test

#include "device_runner_test.moc"
