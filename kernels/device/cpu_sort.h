#pragma once

#include <cstdint>

namespace batchscope::cpu {

/// A stable radix sort that looks only at the bits in which the keys differ. oneTBB has only a
/// comparison sort, which is not stable and takes several times as long on cell numbers.
void sortByKey(int64_t* keys, int64_t* values, int64_t count);

}  // namespace batchscope::cpu
