#pragma once

#include <cstdint>
#include <string_view>

namespace batchscope {

/// Refuses work that cannot fit this machine. Linux would grant the memory, and kill the program
/// when it is touched.
void requireMemory(int64_t count, int64_t bytesEach, std::string_view what);

}  // namespace batchscope
