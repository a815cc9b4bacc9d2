#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <numeric>

#include "kernels/device/cpu_device.h"
#include "kernels/device/launch.h"
#include "tests/support/devices.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

// Each of these kernels has a fault that a CPU forgives, and is sound without its flag.

struct ReadNeighbour {
  Span<const int64_t> values;
  int64_t step;
  Span<int64_t> out;

  void operator()(int64_t index) const { out[index] = values[index + step]; }
};

struct CountUp {
  bool assumesZero;
  Span<int64_t> out;

  void operator()(int64_t index) const { out[index] = (assumesZero ? out[index] : 0) + index; }
};

struct RunningSum {
  Span<int64_t> values;

  void operator()(int64_t index) const { values[index] += index > 0 ? values[index - 1] : 0; }
};

struct CopyWide {
  Span<const std::byte> source;
  int64_t shift;
  Span<std::byte> target;

  void operator()(int64_t index) const {
    storeAligned(target, index * wideBytes, loadAligned<Wide>(source, index * wideBytes + shift));
  }
};

struct NoteLaneWidth {
  using Lane = float;

  int64_t columns;
  Span<int64_t> widths;

  template <int Width>
  void operator()(LaneItem<Width> item) const {
    for (int lane = 0; lane < Width; ++lane) {
      widths[item.row * columns + item.column + lane] = Width;
    }
  }
};

/// These kernels exist for no GPU, so they go to the strict device directly.
template <class Kernel>
void launchStrictly(StrictDevice& device, int64_t count, const Kernel& kernel) {
  device.launch(typeid(Kernel), count, kernel);
}

/// Runs `action` in a child process, and returns the signal that ended it, or 0.
int signalRaisedBy(const std::function<void()>& action) {
  const pid_t child = fork();
  if (child == 0) {
    const rlimit noCore{};
    setrlimit(RLIMIT_CORE, &noCore);
    std::ignore = std::signal(SIGSEGV, SIG_DFL);
    action();
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static_assert(!std::is_constructible_v<Span<int>, int*, int64_t>);
static_assert(!std::is_constructible_v<Span<const int>, HostArray<int>>);
static_assert(!std::is_constructible_v<Span<const int>, std::vector<int>>);
static_assert(!std::is_convertible_v<Buffer<const int>, Span<int>>);
static_assert(std::is_convertible_v<Buffer<int>, Span<const int>>);

class StrictDeviceTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void hostAccessCrashes() {
    StrictDevice device;
    const Buffer<int64_t> buffer = writableCopy(device, std::vector<int64_t>{7, 8});
    volatile int64_t* element = &buffer.span()[1];
    QCOMPARE(signalRaisedBy([element] { _exit(static_cast<int>(*element)); }), SIGSEGV);
    QCOMPARE(signalRaisedBy([element] { *element = 1; }), SIGSEGV);
    QCOMPARE(downloadOne(device, buffer.span(), 1), 8);
  }

  void aDownloadIsPoisonedUntilTheHostHasWaited() {
    StrictDevice device;
    const Buffer<const uint8_t> buffer = upload(device, std::vector<uint8_t>{7});
    const HostArray<uint8_t> target(1);
    device.copyToHost(target.as<std::byte>(), buffer.span().address());
    QCOMPARE(target[0], StrictDevice::poisonByte);
    device.wait();
    QCOMPARE(target[0], 7);
  }

  void indexOutOfRangeThrows() {
    StrictDevice device;
    const Buffer<const int64_t> values = upload(device, std::vector<int64_t>{1, 2, 3});
    const Buffer<int64_t> out(device, 3);
    QVERIFY_THROWS_EXCEPTION(KernelFault, launchStrictly(device, 3, ReadNeighbour{values, 1, out}));
    QVERIFY_THROWS_EXCEPTION(KernelFault,
                             launchStrictly(device, 3, ReadNeighbour{values, -1, out}));
    launchStrictly(device, 3, ReadNeighbour{values, 0, out});
    QCOMPARE(toVector(device, out), (std::vector<int64_t>{1, 2, 3}));
  }

  void unwrittenMemorySpoilsTheResult() {
    StrictDevice device;
    const auto countUp = [&device](bool assumesZero) {
      const Buffer<int64_t> out(device, 3);
      launchStrictly(device, 3, CountUp{assumesZero, out});
      return toVector(device, out);
    };
    QCOMPARE(countUp(false), (std::vector<int64_t>{0, 1, 2}));
    QCOMPARE(countUp(true).front(), 0x7f7f7f7f7f7f7f7f);
  }

  void dependenceOnOrderSpoilsTheResult() {
    const std::vector<int64_t> ones(100, 1);
    const std::unique_ptr<Device> cpu = makeCpuDevice();
    const Buffer<int64_t> inOrder = writableCopy(*cpu, ones);
    cpu::run(100, 1, cpu::FlatLoop<RunningSum>{{inOrder}});
    QCOMPARE(toVector(*cpu, inOrder).back(), 100);

    StrictDevice device;
    const Buffer<int64_t> shuffled = writableCopy(device, ones);
    launchStrictly(device, 100, RunningSum{shuffled});
    QVERIFY(toVector(device, shuffled).back() != 100);
  }

  void misalignedWideAccessThrows() {
    StrictDevice device;
    const Buffer<const std::byte> source = upload(device, std::vector<std::byte>(64));
    const Buffer<std::byte> target(device, 32);
    QVERIFY_THROWS_EXCEPTION(KernelFault, launchStrictly(device, 2, CopyWide{source, 4, target}));
    QVERIFY_THROWS_EXCEPTION(KernelFault, launchStrictly(device, 2, CopyWide{source, 48, target}));
    launchStrictly(device, 2, CopyWide{source, 32, target});
  }

  void lanesAreAsNarrowAsOnAGpu() {
    constexpr int64_t columns = 70;
    std::vector<int64_t> expected(columns, 4);
    expected[68] = expected[69] = 1;

    StrictDevice device;
    const Buffer<int64_t> widths(device, columns);
    const LaneLaunch<NoteLaneWidth> items{columns, {columns, widths}};
    launchStrictly(device, items.itemsPerRow(), items);
    QCOMPARE(toVector(device, widths), expected);

    const std::unique_ptr<Device> cpu = makeCpuDevice();
    const Buffer<int64_t> cpuWidths(*cpu, columns);
    cpu::run(1, columns, cpu::LaneLoop<NoteLaneWidth>{columns, {columns, cpuWidths}});
    std::fill_n(expected.begin(), 64, 64);
    QCOMPARE(toVector(*cpu, cpuWidths), expected);
  }
};

BATCHSCOPE_SUITE(StrictDeviceTest);

}  // namespace
}  // namespace batchscope::test

#include "strict_device_test.moc"
