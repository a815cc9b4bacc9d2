#include "kernels/device/cuda_device.h"

#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"
#include "kernels/device/device_runner.h"
#include "tests/gpu/machine.h"
#include "tests/gpu/stand_ins/runtime.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Returns the GPUs that were current in the thread after any step.
std::set<int> useInEveryWay(Device& device) {
  constexpr int64_t count = 100'000;
  std::set<int> currentGpus;
  Buffer<int64_t> keys;
  Buffer<int64_t> values;
  const std::vector<std::function<void()>> steps{
      [&] { keys = filled(device, count, 1); },
      [&] { values = Buffer<int64_t>(device, count); },
      [&] { upload(device, std::vector<int64_t>{1, 2}).download(device); },
      [&] { device.copyWithin(values.span().address(), keys.span().address(), 16); },
      [&] { exclusiveSum(device, keys); },
      [&] { reduce(device, keys, Reduction::Sum); },
      [&] { reduce(device, keys, Reduction::Min); },
      [&] { reduce(device, keys, Reduction::Max); },
      [&] { sortByKey(device, keys, values); },
      [&] { device.millisecondsOf([&] { filled(device, count, 2); }); },
      [&] { keys = {}; },
  };
  for (const std::function<void()>& step : steps) {
    step();
    currentGpus.insert(currentGpu());
  }
  return currentGpus;
}

int64_t bytesKeptByPool() {
  const Runtime runtime;
  return runtime->bytesFreedUnseen + runtime->bytesSpare;
}

QString failureOf(const std::string& choice) {
  try {
    return QString::fromStdString(DeviceRunner(choice).description());
  } catch (const DeviceError& error) {
    return error.what();
  }
}

class CudaDeviceTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void init() {
    const Machine machine({});
    Runtime::reset({machine.uuid(0), machine.uuid(1), machine.uuid(2)});
  }

  void allWorkGoesToOurStreamOnTheNamedGpu() {
    QCOMPARE(DeviceRunner("cuda:2").run(useInEveryWay), std::set{-1});

    const Runtime runtime;
    QCOMPARE(runtime->everContexts, std::set{2});
    QCOMPARE(runtime->poolLocations, std::set{2});
    QCOMPARE(runtime->nonBlockingStreams.size(), 1);
    std::set<std::string> names;
    for (const GpuCall& call : runtime->streamCalls) {
      QVERIFY2(call.gpu == 2 && runtime->nonBlockingStreams.contains(call.stream),
               call.name.c_str());
      names.insert(call.name);
    }
    for (const char* name : {"allocate", "copy", "destroy", "free", "launch", "record", "wait"}) {
      QVERIFY2(names.contains(name), name);
    }
    QVERIFY(runtime->blocks.empty() && runtime->pinnedBlocks.empty());
  }

  void downloadsOfAnySizeShareOneWait() {
    Runtime::reset({});
    const std::unique_ptr<GpuDevice> device = makeCudaDevice(0);
    std::vector<Fetch<int32_t>> fetches;
    // The third no longer fits into the pinned memory, and the fourth does again.
    const std::vector<int32_t> sizes{3, 200'000, 100'000, 5};
    fetches.reserve(sizes.size());
    for (const int32_t size : sizes) {
      fetches.emplace_back(*device, upload(*device, std::vector<int32_t>(size, size)));
    }
    for (size_t which = 0; which < sizes.size(); ++which) {
      QCOMPARE(std::ranges::count(fetches[which].get(), sizes[which]), sizes[which]);
    }
    QCOMPARE(std::ranges::count(Runtime()->streamCalls, "wait", &GpuCall::name), 1);
  }

  void aHostProgramKeepsItsContexts() {
    setCurrentGpu(0);
    setCurrentGpu(1);
    QCOMPARE(DeviceRunner("cuda").run(useInEveryWay), std::set{1});
    QCOMPARE(currentGpu(), 1);
    QCOMPARE(Runtime()->contexts, (std::set{0, 1}));
    QCOMPARE(Runtime()->streamCalls.back().gpu, 0);
  }

  void aDriverWithoutPoolsIsServedOnTheNamedGpuToo() {
    Runtime()->hasPools = false;
    QCOMPARE(DeviceRunner("cuda:1").run(useInEveryWay), std::set{-1});
    QCOMPARE(Runtime()->everContexts, std::set{1});
    QVERIFY(Runtime()->poolLocations.empty());
    QVERIFY(Runtime()->blocks.empty());
  }

  void thePoolIsTrimmedAfterEachJob() {
    DeviceRunner runner("cuda");
    QVERIFY(runner.run([&runner](Device& device) {
      device.allocate(5000);
      runner.run([](Device& inner) { inner.allocate(5000); });
      return bytesKeptByPool();
    }) >= 10'000);
    QCOMPARE(bytesKeptByPool(), 0);
  }

  void thePoolIsTrimmedAfterAFailure() {
    DeviceRunner runner("cuda:1");
    const auto fillTheCard = [](Device& device) {
      const std::shared_ptr<void> held = device.allocate(5000);
      Runtime()->isFull = true;
      device.allocate(8);
    };
    QVERIFY_THROWS_EXCEPTION(DeviceError, runner.run(fillTheCard));
    QCOMPARE(bytesKeptByPool(), 0);
    QCOMPARE(currentGpu(), -1);
  }

  void aBufferMayOutliveABorrowedDevice() {
    const std::string uuid = Runtime()->uuids[1];
    std::shared_ptr<void> memory = borrowCudaDevice({uuid})->allocate(64);
    QCOMPARE(Runtime()->contexts, std::set{1});
    QVERIFY(hasCudaContextOn(uuid));
    memory.reset();
    QVERIFY(Runtime()->contexts.empty());
    QVERIFY(!hasCudaContextOn(uuid));
    QCOMPARE(Runtime()->everContexts, std::set{1});
  }

  void aContextInUseIsNotDestroyed() {
    const std::string uuid = Runtime()->uuids[0];
    const std::unique_ptr<Device> named = makeCudaDevice(0);
    borrowCudaDevice({uuid}).reset();
    QCOMPARE(Runtime()->contexts, std::set{0});
  }

  void aRefusalSaysWhatIsNeeded() {
    VERIFY_CONTAINS(failureOf("cuda:3"), "no cuda:3, since the last visible GPU is cuda:2");
    Runtime()->driverVersion = 12040;
    VERIFY_CONTAINS(
        failureOf("cuda"),
        "is for CUDA 12.4, and this build needs one for CUDA 13.0, which is driver 580");
    QVERIFY(Runtime()->everContexts.empty());
  }
};

BATCHSCOPE_SUITE(CudaDeviceTest);

}  // namespace
}  // namespace batchscope::test

#include "cuda_device_test.moc"
