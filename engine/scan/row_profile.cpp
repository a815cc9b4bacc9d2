#include "engine/scan/row_profile.h"

#include <algorithm>

namespace batchscope::scan {

uint64_t RowProfile::bitOf(const FindingKey& key) const {
  const auto found = std::ranges::find(keyOfBit, key);
  return found != keyOfBit.end() ? uint64_t{1} << std::min<int64_t>(found - keyOfBit.begin(), 63)
                                 : 0;
}

void RowProfile::mark(const FindingKey& key, int64_t row) {
  if (bitOf(key) == 0) {
    keyOfBit.push_back(key);
  }
  marks[row - firstRow] |= bitOf(key);
}

}  // namespace batchscope::scan
