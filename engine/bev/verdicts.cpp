#include "engine/bev/verdicts.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "kernels/common/marks.h"

namespace batchscope::bev {
namespace {

/// A finding lists no more offenders than this, though it counts all.
constexpr int64_t mostOffenders = int64_t{1} << 22U;

}  // namespace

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

void Verdicts::addCameras(const Rule& rule, std::string tensor, const Frustum& frustum,
                          std::string_view fault,
                          const std::function<bool(int64_t image)>& isSound) {
  std::vector<int64_t> images;
  for (int64_t image = 0; image < frustum.images(); ++image) {
    if (!isSound(image)) {
      images.push_back(image);
    }
  }
  if (images.empty()) {
    return;
  }
  const int64_t sample = images.front() / frustum.cameras;
  const int64_t camera = images.front() % frustum.cameras;
  Finding& finding = add(
      rule, std::move(tensor),
      fmt::format("{} {}; first camera {} of sample {}",
                  countedWith(std::ssize(images), "camera", "has", "have"), fault, camera, sample));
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

}  // namespace batchscope::bev
