#include "kernels/profiling/curves.h"
#include "kernels/selftest/checks.h"

namespace batchscope::selftest {
namespace {

struct SeededCurves {
  explicit SeededCurves(int64_t count)
      : offsets(seededOffsets(count, 1, 63)),
        xs(seededArray<double>(offsets[count], 1, 200)),
        ys(seededArray<double>(offsets[count], 1, 999)) {
    for (int64_t curve = 0; curve < count; ++curve) {
      for (int64_t point = offsets[curve] + 1; point < offsets[curve + 1]; ++point) {
        xs[point] += xs[point - 1];
      }
    }
  }

  profiling::Curves on(Device& device) const {
    return {uploadSegments(device, offsets), upload(device, xs), upload(device, ys)};
  }

  HostArray<int64_t> offsets;
  HostArray<double> xs;
  HostArray<double> ys;
};

/// One beside each point, by all methods in turn but those that may call pow and log.
Outputs exactOutputs(Device& device, const SeededCurves& seeded) {
  using profiling::Method;
  std::vector<profiling::Probe> probes;
  for (int64_t curve = 0; curve + 1 < seeded.offsets.size(); ++curve) {
    for (int64_t point = seeded.offsets[curve]; point < seeded.offsets[curve + 1]; ++point) {
      const auto method = static_cast<Method>(point % (profiling::methodCount - 1));
      probes.push_back(
          {curve, seeded.xs[point] + 9, method == Method::LogLog ? Method::Linear : method});
    }
  }
  const profiling::Curves curves = seeded.on(device);
  const Buffer<const double> errors = leaveOneOut(device, curves);
  return downloadAll(device, interpolate(device, curves, {}, upload(device, probes)),
                     chooseMethods(device, curves, errors), markPointFaults(device, curves));
}

}  // namespace

std::vector<Check> profilingChecks(int64_t size) {
  // A point is hundreds of times the work of a token.
  const SeededCurves seeded(size / 2048 + 8);
  std::vector<Check> checks;
  checks.emplace_back("interpolate curves",
                      [=](Device& device) { return exactOutputs(device, seeded); });
  checks.emplace_back("leave one point out", [=](Device& device) {
    return downloadAll(device, leaveOneOut(device, seeded.on(device)));
  });
  checks.back().callsPowOrLog = true;
  return checks;
}

}  // namespace batchscope::selftest
