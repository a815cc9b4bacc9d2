#include <cmath>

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

/// Interpolates once beside each point. The methods take turns, except those that may call pow or
/// log.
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

/// One sweep over some axes, with a point at every place, and shapes in it and around it.
struct SeededSurface {
  static constexpr int32_t side = 9;

  SeededSurface(int32_t axisCount, int64_t shapeCount)
      : axes(axisCount),
        pointCount(static_cast<int32_t>(std::pow(side, axes))),
        sweeps(shapeCount, 0),
        sizes(seededArray<double>(shapeCount * axes, 1, int64_t{26} * side * side)) {
    for (int32_t place = 0; place < axes * side; ++place) {
      values.push_back(24.0 * (place % side + 1) * (place % side + 1));
    }
    // In this order, the children of node i are those from side * i + 1 on.
    const int32_t firstLeaf = (pointCount - 1) / (side - 1);
    for (int32_t node = 0; node < firstLeaf + pointCount; ++node) {
      const int32_t rank = (node + side - 1) % side;
      nodes.push_back(node < firstLeaf
                          ? profiling::TreeNode{rank, side * node + 1, side, node % 2 == 0 ? 0 : -1}
                          : profiling::TreeNode{rank, node - firstLeaf});
    }
    const HostArray<double> noise = seededArray<double>(pointCount, 900, 1000);
    for (int32_t point = 0; point < pointCount; ++point) {
      times.push_back(noise[point]);
      for (int32_t stride = pointCount / side; stride > 0; stride /= side) {
        ranks.push_back(point / stride % side);
        times.back() *= stride == side ? ranks.back() + 1 : values[ranks.back()];
      }
    }
  }

  profiling::SurfaceOnDevice on(Device& device) const {
    std::vector<int64_t> offsets{0};
    while (std::ssize(offsets) <= axes) {
      offsets.push_back(offsets.back() + side);
    }
    const profiling::AxisValues uploaded{axes, upload(device, offsets), upload(device, values)};
    const profiling::SweptPoints points{
        upload(device, std::vector<int32_t>(pointCount)), upload(device, ranks),
        upload(device, times), upload(device, std::vector<float>(size_t{2} * pointCount, 0.125F))};
    return {uploaded, upload(device, nodes), points.times, fitSurface(device, uploaded, points)};
  }

  profiling::ShapesOnDevice shapesOn(Device& device) const {
    return {upload(device, sweeps), upload(device, sizes)};
  }

  int32_t axes;
  int32_t pointCount;
  std::vector<int32_t> sweeps;
  HostArray<double> sizes;
  std::vector<double> values;
  std::vector<profiling::TreeNode> nodes;
  std::vector<int32_t> ranks;
  std::vector<double> times;
};

HostArray<std::byte> estimatesAndSources(Device& device, const SeededSurface& seeded) {
  const profiling::SurfaceOnDevice surface = seeded.on(device);
  const profiling::ShapesOnDevice shapes = seeded.shapesOn(device);
  const HostArray<profiling::ShapeEstimate> estimates =
      estimateShapes(device, surface, shapes).download(device);
  HostArray<int64_t> offsets(estimates.size() + 1);
  offsets[0] = 0;
  std::vector<double> figures;
  for (int64_t shape = 0; shape < estimates.size(); ++shape) {
    const auto& [time, low, high, sourceCount] = estimates[shape];
    offsets[shape + 1] = offsets[shape] + sourceCount;
    figures.insert(figures.end(), {time, low, high});
  }
  for (const auto& [point, weight] :
       listSources(device, surface, shapes, uploadSegments(device, offsets)).download(device)) {
    figures.insert(figures.end(), {static_cast<double>(point), weight});
  }
  return HostArray<double>::copyOf(figures).as<std::byte>();
}

Outputs rangesOnCurves(Device& device, const SeededCurves& seeded) {
  std::vector<profiling::Probe> probes;
  probes.reserve(seeded.offsets.size());
  for (int64_t curve = 0; curve + 1 < seeded.offsets.size(); ++curve) {
    probes.push_back({curve, seeded.xs[seeded.offsets[curve]] + 9});
  }
  const std::vector<profiling::Doubt> doubts(seeded.xs.size(), {{0.25F, 0, 0, 0, 0, 0, 0.5F, 1}});
  const profiling::Curves curves = seeded.on(device);
  const Buffer<const profiling::Probe> uploaded = upload(device, probes);
  return downloadAll(device, boundEstimates(device, curves, upload(device, doubts), uploaded,
                                            interpolate(device, curves, {}, uploaded)));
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
  checks.emplace_back("ranges on curves",
                      [=](Device& device) { return rangesOnCurves(device, seeded); });
  checks.back().callsPowOrLog = true;

  const SeededSurface surface(3, size / 64 + 8);
  checks.emplace_back("estimate shapes", [=](Device& device) {
    return Outputs{estimatesAndSources(device, surface),
                   estimatesAndSources(device, SeededSurface(2, 64)),
                   estimatesAndSources(device, SeededSurface(4, 64))};
  });
  checks.back().callsPowOrLog = true;
  checks.emplace_back("nearest shapes", [=](Device& device) {
    return downloadAll(device,
                       findAnswerable(device, surface.on(device), surface.shapesOn(device)));
  });
  return checks;
}

}  // namespace batchscope::selftest
