#include "engine/bev/verdicts.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/element.h"
#include "engine/core/text.h"
#include "kernels/common/marks.h"

namespace batchscope::bev {

Finding& Verdicts::add(const Rule& rule, std::string tensor, std::string message) {
  Finding& finding = findings.emplace_back(rule);
  finding.tensor = std::move(tensor);
  finding.message = std::move(message);
  return finding;
}

Finding* Verdicts::addMarked(Device& device, const Rule& rule, std::string tensor,
                             Span<const uint8_t> marks, uint8_t bits, const Describe& describe) {
  const int64_t count = countMarked(device, marks, bits);
  if (count == 0) {
    return nullptr;
  }
  const HostArray<int64_t> offenders =
      listMarked(device, marks, bits, mostOffenders).download(device);
  Finding& finding = add(rule, std::move(tensor), describe(count, offenders[0]));
  finding.count = count;
  finding.index = offenders[0];
  finding.offenders = offenders;
  return &finding;
}

void Verdicts::addCameras(const Rule& rule, std::string tensor, const std::vector<int64_t>& images,
                          const Frustum& frustum, std::string_view seenOfOne,
                          std::string_view seenOfSeveral) {
  if (images.empty()) {
    return;
  }
  const int64_t sample = images.front() / frustum.cameras;
  const int64_t camera = images.front() % frustum.cameras;
  Finding& finding =
      add(rule, std::move(tensor),
          fmt::format("{}; first camera {} of sample {}",
                      countedWith(std::ssize(images), "camera", seenOfOne, seenOfSeveral), camera,
                      sample));
  finding.count = std::ssize(images);
  finding.row = sample;
  finding.index = camera;
  finding.offenders = HostArray<int64_t>::copyOf(images);
}

void Verdicts::skip(std::initializer_list<const Rule*> skipped, std::string_view lack) {
  for (const Rule* rule : skipped) {
    if (!has(*rule) && std::ranges::count(unchecked, rule, &Unchecked::rule) == 0) {
      unchecked.push_back({rule, std::string(lack)});
    }
  }
}

void Verdicts::skip(rules::Family family, std::string_view lack) {
  for (const rules::Listed& listed : rules::table) {
    if (listed.family == family) {
      skip({listed.rule}, lack);
    }
  }
}

bool Verdicts::has(const Rule& rule) const {
  return std::ranges::count(findings, &rule, &Finding::rule) > 0;
}

std::string storedText(const Context& context, const Tensor& tensor, int64_t index) {
  return elementText(elementAt(tensor.bytes(context.progress), tensor.dtype(), index),
                     tensor.dtype());
}

std::string cellText(const Grid& grid, int64_t cell) {
  const GridPlace place = grid.placeOf(cell);
  return fmt::format("b,z,y,x = {},{},{},{}", place.sample, place.z, place.y, place.x);
}

std::string pixelText(const Frustum& frustum, int64_t pixel) {
  const GridPlace place = frustum.pixelGrid().placeOf(pixel);
  return fmt::format("sample {}, camera {}, row {}, column {}", place.sample / frustum.cameras,
                     place.sample % frustum.cameras, place.y, place.x);
}

std::string frustumPointText(const Frustum& frustum, int64_t point) {
  return fmt::format("{}, bin {}", pixelText(frustum, frustum.pixelOf(point)),
                     frustum.placeOf(point).bin);
}

}  // namespace batchscope::bev
