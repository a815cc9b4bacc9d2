#include <cmath>

#include "kernels/pixels/pixels.h"
#include "kernels/selftest/checks.h"

namespace batchscope::selftest {

std::vector<Check> pixelChecks(int64_t size) {
  constexpr int64_t side = 14;
  constexpr int64_t across = 6;
  const int64_t down = 2 * (size / (12 * across * side * side) + 1);
  const pixels::PixelLayout layout{.height = down * side,
                                   .width = across * side,
                                   .patchHeight = side,
                                   .patchWidth = side,
                                   .patchesDown = down,
                                   .patchesAcross = across,
                                   .merge = 2,
                                   .depth = 2,
                                   .channelStride = 2 * side * side,
                                   .frameStride = side * side,
                                   .lineStride = side};
  HostArray<float> values = seededArray<float>(layout.stepSize(), -20, 300);
  values[side * side + 3] = NAN;
  const HostArray<int64_t> ids = seededArray<int64_t>(layout.height * layout.width, 0, 2);
  const HostArray<uint8_t> flags = seededArray<uint8_t>(ids.size(), 0, 1);

  std::vector<Check> checks;
  checks.emplace_back("pictures", [=](Device& device) {
    const pixels::Levels levels{{0.9F, 1, 1.1F}, {3, 0, -3}};
    const Buffer<const float> step = upload(device, values);
    const Buffer<const uint8_t> mask = upload(device, flags);
    return downloadAll(
        device, measureBands(device, layout, step), pixels::markNonFinite(device, step),
        restoreFrame(device, layout, step, 1, levels, layout.height, layout.width),
        restoreFrame(device, layout, step, 0, levels, layout.height / 3, layout.width / 5),
        pixels::measureMask(device, mask, layout.height, layout.width),
        pixels::markPlaceholders(device, upload(device, ids), mask, layout.width, 1));
  });
  return checks;
}

}  // namespace batchscope::selftest
