#include "engine/intake/rows.h"

#include <algorithm>

namespace batchscope::intake {

HostArray<int64_t> closedBy(const HostArray<int64_t>& starts, int64_t end) {
  HostArray<int64_t> offsets(starts.size() + 1);
  *std::ranges::copy(starts, offsets.data()).out = end;
  return offsets;
}

}  // namespace batchscope::intake
