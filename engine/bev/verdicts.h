#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/bev/rules.h"
#include "engine/bev/wording.h"
#include "kernels/bev/layout.h"
#include "kernels/device/buffer.h"

namespace batchscope::bev {

/// Where the rules report.
class Verdicts {
 public:
  /// Makes a message from the number of offenders and the first of them.
  using Describe = std::function<std::string(int64_t count, int64_t first)>;

  /// The reference holds until the next finding is added.
  Finding& add(const Rule& rule, std::string tensor, std::string message);

  /// Adds nothing, and returns null, if nothing is marked.
  Finding* addMarked(Device& device, const Rule& rule, std::string tensor,
                     Span<const uint8_t> marks, uint8_t bits, const Describe& describe);

  /// Reports the cameras, counted through all samples, that are not sound. Each of them "has
  /// `fault`".
  void addCameras(const Rule& rule, std::string tensor, const Frustum& frustum,
                  std::string_view fault, const std::function<bool(int64_t image)>& isSound);

  /// `lack` completes "it needs ...". A rule keeps the first reason that it is given.
  void skip(std::initializer_list<const Rule*> skipped, std::string_view lack);
  void skip(rules::Family family, std::string_view lack);

  bool has(const Rule& rule) const;

  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;
};

}  // namespace batchscope::bev
