#include "engine/core/joining.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/text.h"

namespace batchscope {

std::string Joining::text() const {
  std::vector<int64_t> ranks;
  std::ranges::transform(parts, std::back_inserter(ranks), &Part::rank);
  return fmt::format("joined from {} shards ({}) of {}", parts.size(), descriptionOf(cut),
                     numbered("rank", ranks));
}

}  // namespace batchscope
