#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace batchscope {

/// Where in a training run a dump was made.
struct Place {
  std::optional<int64_t> step;
  std::optional<int64_t> rank;

  /// Returns "step 4,012, rank 2", or an empty text if neither is known.
  std::string text() const;

  auto operator<=>(const Place&) const = default;
};

/// Reads names such as step_4012/rank2.pt or rank-2/iter_0004012.pt. Without a word for it, the
/// step is the one other number of the file's name.
Place placeInName(std::string_view path);

/// Where a batch comes from.
struct Origin {
  std::string file;  ///< It is the input as the user named it, or the name of a sample.
  Place place;
  int64_t firstRow = 0;  ///< The batch starts at this row of a dataset. It is 0 for a dump.
};

}  // namespace batchscope
