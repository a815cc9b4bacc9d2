#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace batchscope::audit {

/// Where in a training run a dump was made.
struct Place {
  std::optional<int64_t> step;
  std::optional<int64_t> rank;

  /// "step 4,012, rank 2", or empty.
  std::string text() const;

  auto operator<=>(const Place&) const = default;
};

/// From names such as step_4012/rank2.pt or rank-2/iter_0004012.pt. Without a word for it, the step
/// is the one other number of the file's name.
Place placeInName(std::string_view path);

}  // namespace batchscope::audit
