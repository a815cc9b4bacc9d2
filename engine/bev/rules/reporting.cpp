#include "engine/bev/rules/reporting.h"

#include <fmt/core.h>

#include "engine/core/text.h"
#include "kernels/common/marks.h"

namespace batchscope::bev {
namespace {

/// A finding lists no more offenders than this, though it counts all.
constexpr int64_t mostOffenders = int64_t{1} << 22U;

}  // namespace

Finding* addMarked(Collector& collector, Device& device, const Rule& rule, std::string tensor,
                   Span<const uint8_t> marks, uint8_t bits, const Describe& describe) {
  const int64_t count = countMarked(device, marks, bits);
  if (count == 0) {
    return nullptr;
  }
  const HostArray<int64_t> offenders =
      listMarked(device, marks, bits, mostOffenders).download(device);
  Finding& finding = collector.add(rule, std::move(tensor), describe(count, offenders[0]));
  finding.count = count;
  finding.index = offenders[0];
  finding.offenders = offenders;
  return &finding;
}

Finding* addMarkedItems(Collector& collector, Device& device, const Rule& rule, std::string tensor,
                        Span<const uint8_t> marks, uint8_t bits, std::string_view unit,
                        std::string_view seen,
                        const std::function<std::string(int64_t)>& detailOf) {
  return addMarked(
      collector, device, rule, std::move(tensor), marks, bits, [&](int64_t count, int64_t first) {
        return fmt::format("{} {}; first at {} {}{}", countedWith(count, unit, "is", "are"), seen,
                           unit, first, detailOf(first));
      });
}

Finding* addCameras(Collector& collector, const Rule& rule, std::string tensor,
                    const Frustum& frustum, std::string_view fault,
                    const std::function<bool(int64_t image)>& isSound) {
  std::vector<int64_t> images;
  for (int64_t image = 0; image < frustum.images(); ++image) {
    if (!isSound(image)) {
      images.push_back(image);
    }
  }
  if (images.empty()) {
    return nullptr;
  }
  const int64_t sample = images.front() / frustum.cameras;
  const int64_t camera = images.front() % frustum.cameras;
  Finding& finding = collector.add(
      rule, std::move(tensor),
      fmt::format("{} {}; first camera {} of sample {}",
                  countedWith(std::ssize(images), "camera", "has", "have"), fault, camera, sample));
  finding.count = std::ssize(images);
  finding.row = sample;
  finding.index = camera;
  finding.offenders = HostArray<int64_t>::copyOf(images);
  return &finding;
}

}  // namespace batchscope::bev
