#pragma once

#include <string>

#include <fmt/core.h>

namespace batchscope::test {

/// A table in aiconfigurator's layout, whose time is m·n/8 µs for bf16 and `fp8Factor` times that
/// for fp8. The kernel of fp8 changes with m, and the corner of the largest m and n is missing.
inline std::string gemmCsv(std::string_view version = "1", double fp8Factor = 0.5) {
  std::string text = "version,op_name,kernel_source,gemm_dtype,m,n,latency\n";
  for (const auto& [dtype, factor] : {std::pair{"bf16", 1.0}, {"fp8", fp8Factor}}) {
    for (const int n : {8, 16, 32, 64}) {
      for (int m = 16; m <= (n == 64 ? 256 : 1024); m *= 2) {
        text += fmt::format("{},gemm,{}{},{},{},{},{}\n", version,
                            factor != 1 && m < 100 ? "small" : "large", version, dtype, m, n,
                            factor * m * n / 8000);
      }
    }
  }
  return text;
}

}  // namespace batchscope::test
