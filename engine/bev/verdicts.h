#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/bev/rules.h"
#include "engine/core/context.h"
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

  /// `seen` is said of the cameras, which are counted through all samples.
  void addCameras(const Rule& rule, std::string tensor, const std::vector<int64_t>& images,
                  const Frustum& frustum, std::string_view seenOfOne,
                  std::string_view seenOfSeveral);

  /// `lack` completes "it needs ...". A rule keeps the first reason that it is given.
  void skip(std::initializer_list<const Rule*> skipped, std::string_view lack);
  void skip(rules::Family family, std::string_view lack);

  bool has(const Rule& rule) const;

  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;
};

/// A finding lists no more offenders than this, though it counts all.
inline constexpr int64_t mostOffenders = int64_t{1} << 22U;

/// One element, exactly as the dump has it.
std::string storedText(const Context& context, const Tensor& tensor, int64_t index);

/// "b,z,y,x = 0,0,64,70"
std::string cellText(const Grid& grid, int64_t cell);

/// "sample 0, camera 2, row 3, column 9"
std::string pixelText(const Frustum& frustum, int64_t pixel);

/// The same, with the bin.
std::string frustumPointText(const Frustum& frustum, int64_t point);

}  // namespace batchscope::bev
