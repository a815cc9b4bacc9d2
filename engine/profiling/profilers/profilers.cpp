#include "engine/profiling/profilers/profilers.h"

#include <algorithm>

#include "engine/core/text.h"

namespace batchscope::profiling {

const Profiler* profilerThatWrote(std::string_view text) {
  static const std::array all{torchProfiler(), ncuProfiler(), nsysProfiler(), ncclTestsProfiler()};
  // The profiled program's own output may come first.
  constexpr size_t longestPreamble = size_t{1} << 22U;
  const std::string head = lowerCase(text.substr(0, longestPreamble));
  const auto* const found =
      std::ranges::find_if(all, [&head](const Profiler& each) { return each.wrote(head); });
  return found != all.end() ? found : nullptr;
}

}  // namespace batchscope::profiling
