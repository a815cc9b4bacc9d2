#include "kernels/selftest/speeds.h"

#include <algorithm>
#include <array>

#include "kernels/common/rows.h"
#include "kernels/selftest/workloads.h"

namespace batchscope {
namespace {

int64_t scaleFor(const Device& device) {
  switch (device.kind()) {
    case DeviceKind::Cuda:
      return selftest::fullScale;
    case DeviceKind::Cpu:
      return selftest::fullScale / 8;
    case DeviceKind::Strict:
      break;
  }
  return 1;
}

/// The median leaves out a first run, which also loads the kernels and fills the memory pool.
double medianMs(Device& device, const std::function<void()>& work) {
  std::vector<double> times(device.kind() == DeviceKind::Strict ? 1 : 7);
  std::ranges::generate(times, [&] { return device.millisecondsOf(work); });
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double gigabytesPerSecond(int64_t bytes, double milliseconds) {
  return static_cast<double>(bytes) / milliseconds / 1e6;
}

double copyRateOf(Device& device, int64_t scale) {
  // At full scale it is 512 MiB, which no cache holds.
  const Buffer<int64_t> source = filled(device, scale << 20U, 1);
  const Buffer<int64_t> target(device, source.size());
  const int64_t bytes = bytesOfArray<int64_t>(source.size());
  return gigabytesPerSecond(2 * bytes, medianMs(device, [&] {
                              device.copyWithin(target.span().address(), source.span().address(),
                                                bytes);
                            }));
}

Speed speedOf(Device& device, const selftest::Workload& workload) {
  Speed speed{workload.name};
  int64_t bytesWritten = 0;
  speed.transferredMs = medianMs(device, [&] {
    bytesWritten = 0;
    for (const Buffer<const std::byte>& result : workload.upload(device)()) {
      bytesWritten += result.download(device).size();
    }
  });
  speed.residentMs = medianMs(device, workload.upload(device));
  speed.rate = gigabytesPerSecond(workload.bytesRead + bytesWritten, speed.residentMs);
  return speed;
}

}  // namespace

Speeds measureSpeeds(Device& device, const std::function<void(double)>& onProgress) {
  constexpr std::array makers{selftest::idPackingWorkload, selftest::embedPackingWorkload,
                              selftest::checkingWorkload, selftest::positionsWorkload,
                              selftest::poolingWorkload};
  const int64_t scale = scaleFor(device);
  Speeds speeds{copyRateOf(device, scale)};
  for (const auto& make : makers) {
    onProgress(static_cast<double>(speeds.workloads.size()) / makers.size());
    speeds.workloads.push_back(speedOf(device, make(scale)));
  }
  return speeds;
}

}  // namespace batchscope
