#include "kernels/selftest/selftest.h"

#include <algorithm>
#include <cmath>

#include "kernels/device/cpu_device.h"
#include "kernels/selftest/checks.h"

namespace batchscope {
namespace {

struct TimedOutputs {
  selftest::Outputs outputs;
  double milliseconds = 0;
};

bool areSameBytes(const Bytes& a, const Bytes& b) {
  return std::ranges::equal(a, b);
}

bool areCloseDoubles(const Bytes& a, const Bytes& b) {
  return std::ranges::equal(a.as<double>(), b.as<double>(), [](double one, double other) {
    return std::abs(one - other) <= 1e-12 * (1 + std::abs(other));
  });
}

std::vector<selftest::Check> allChecks(int64_t size) {
  using namespace selftest;
  std::vector<Check> checks;
  for (const auto checksOfArea :
       {commonChecks, packingChecks, collatedChecks, chatChecks, viewChecks, positionChecks,
        pixelChecks, bevChecks, profilingChecks, trtllmChecks, tensorChecks}) {
    std::ranges::move(checksOfArea(size), std::back_inserter(checks));
  }
  return checks;
}

TimedOutputs runTimed(const selftest::Check& check, Device& device) {
  if (device.kind() != DeviceKind::Strict) {
    // The first run also loads the kernels and starts the threads.
    check.run(device);
  }
  TimedOutputs timed;
  timed.milliseconds = device.millisecondsOf([&] { timed.outputs = check.run(device); });
  return timed;
}

}  // namespace

std::vector<SelftestResult> runSelftest(Device& device, int64_t size,
                                        const std::function<void(double)>& onProgress) {
  const std::vector<selftest::Check> checks = allChecks(size);
  const std::unique_ptr<Device> cpu = makeCpuDevice();
  std::vector<SelftestResult> results;
  for (const selftest::Check& check : checks) {
    onProgress(static_cast<double>(results.size()) / static_cast<double>(checks.size()));
    const TimedOutputs tested = runTimed(check, device);
    const TimedOutputs expected = runTimed(check, *cpu);
    results.push_back({check.name,
                       std::ranges::equal(tested.outputs, expected.outputs,
                                          check.callsPowOrLog ? areCloseDoubles : areSameBytes),
                       tested.milliseconds, expected.milliseconds});
  }
  return results;
}

}  // namespace batchscope
