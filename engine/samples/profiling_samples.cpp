#include "engine/samples/profiling_samples.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "engine/samples/dice.h"

namespace batchscope::samples {
namespace {

constexpr std::string_view syntheticMapping =
    R"(# Made by Batchscope from a formula. Nothing here was measured.
device: SYNTHETIC
interpolation_policy:
  kernel_overrides:
    FusedInferAttentionScore: {shape_transform: sqrt}
operator_mappings:
  aten.mm.default:
    kernel_type: MatMulV2
    notes: Its time steps up with each tile of 128 rows.
  aten.add.Tensor: {kernel_type: Add, query_mode: elementwise}
  aten.view.default: {zero_cost: true}
  tensor_cast.rms_norm.default: {kernel_type: RmsNorm}
  tensor_cast.attention.default:
    kernel_type: FusedInferAttentionScore
    query_mode: attention_special
    notes: Its time grows with the square of the length, which sqrt gets wrong.
  tensor_cast.all_reduce.default: {kernel_type: hcom_allReduce_, category: communication}
  tensor_cast.matmul_all_reduce.default:
    composite: true
    sub_kernels: [MatMulV2, hcom_allReduce_]
  tensor_cast.dispatch_ffn_combine.default:
    kernel_type: DispatchFFNCombine
    query_mode: moe_fused
    tc_input_count: 1
)";

constexpr std::string_view tensorColumns =
    "Input Shapes,Input Data Types,Output Shapes,Output Data Types,Duration(us)";

/// Writes rows with a little noise on their times.
class SyntheticTable {
 public:
  SyntheticTable(std::string_view columns, uint64_t seed)
      : text_(std::string(columns) + "\n"), dice_(seed) {}

  void add(std::string_view before, double microseconds, std::string_view after = {}) {
    text_ += fmt::format("{},{:.2f}{}\n", before, microseconds * (1 + 0.008 * dice_.bell()), after);
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  Dice dice_;
};

std::string matmulTable() {
  SyntheticTable table(tensorColumns, 1);
  for (const int k : {4096, 11008}) {
    for (const int n : {1024, 4096, 12288}) {
      for (const int m : {1, 8, 32, 64, 128, 160, 256, 320, 384, 512, 768, 1024, 2048, 4096}) {
        const double weights = 1e-6 * k * n;
        const double time = 6 + 0.9 * weights + 0.8 * weights * std::ceil(m / 128.0);
        const bool wasDisturbed = k == 4096 && n == 12288 && m == 384;
        table.add(fmt::format(R"("{0},{1};{1},{2}",DT_BF16;DT_BF16,"{0},{2}",DT_BF16)", m, k, n),
                  wasDisturbed ? 3.1 * time : time);
      }
    }
  }
  table.add(R"("1024,4096;4096,4096",DT_BF16;DT_BF16,"1024,4096",DT_BF16)", 187);
  return table.text();
}

/// Returns the table of a kernel that reads and writes each token's values once.
std::string streamingTable(std::string_view rowPattern, const std::vector<int>& tokenCounts,
                           uint64_t seed) {
  SyntheticTable table(tensorColumns, seed);
  for (const int width : {4096, 7168}) {
    for (const int tokens : tokenCounts) {
      table.add(fmt::format(fmt::runtime(rowPattern), tokens, width), 3 + 4e-6 * tokens * width);
    }
  }
  return table.text();
}

std::string attentionTable() {
  SyntheticTable table(
      fmt::format("{},Runtime avg_seq_len,Runtime sparse_mode,Runtime num_key_value_heads",
                  tensorColumns),
      4);
  for (const int heads : {8, 32}) {
    for (const int length : {256, 512, 1024, 2048, 4096, 8192, 16384}) {
      table.add(
          fmt::format(R"("512,{0},128;64,128,8,128",DT_BF16;DT_BF16,"512,{0},128",DT_BF16)", heads),
          18 + 1.4e-6 * heads * length * length, fmt::format(",{},3,8", length));
    }
  }
  return table.text();
}

std::string allReduceTable() {
  SyntheticTable table("message_bytes,num_devices,topology_tier,Duration(us)", 5);
  for (const auto& [devices, tier] : {std::pair{2, 2}, {8, 1}, {8, 0}}) {
    for (int64_t bytes = 4096; bytes <= int64_t{1} << 28; bytes *= 4) {
      const double transfer = 1e-5 * static_cast<double>(bytes) * (3 - tier);
      table.add(fmt::format("{},{},{}", bytes, devices, tier),
                9.0 * (3 - tier) + transfer + 2.5 * std::sqrt(transfer));
    }
  }
  return table.text();
}

std::string expertsTable() {
  SyntheticTable table(fmt::format("{},EP Size", tensorColumns), 6);
  for (const int groups : {8, 16}) {
    for (const int tokens : {8, 16, 32, 64, 1024}) {
      table.add(fmt::format(R"("{0},7168",DT_BF16,"{0},7168",DT_BF16)", tokens),
                140 + 14.0 * tokens / groups, fmt::format(",{}", groups));
    }
  }
  return table.text();
}

}  // namespace

Files syntheticGemmTable() {
  std::string text = "framework,version,device,op_name,kernel_source,gemm_dtype,m,n,k,latency\n";
  Dice dice(7);
  constexpr std::array widths{256, 512, 1024, 2048, 3072, 4096, 8192, 12288, 16384, 32768};
  for (const auto& [dtype, bytes] : {std::pair{"bfloat16", 2.0}, {"fp8", 1.0}}) {
    for (const int n : widths) {
      for (const int k : widths) {
        for (int m = 1; m <= 16384 && 1.0 * m * (n + k) < 4e8; m *= 2) {
          const double tiles = std::ceil(m / 128.0) * std::ceil(n / 128.0);
          const double computing = std::ceil(tiles / 132) * k * bytes * 3e-3;
          const double reading = (1.0 * n * k + 1.0 * m * (n + k)) * bytes / 2.8e6;
          const double time = (3 + std::max(computing, reading)) * (1 + 0.02 * dice.bell());
          text += fmt::format("SYNTHETIC,1,SYNTHETIC,gemm,formula,{},{},{},{},{:.6f}\n", dtype, m,
                              n, k, time / 1e3);
        }
      }
    }
  }
  return {{"gemm_perf.csv", text}};
}

Files syntheticDatabase() {
  return {{"op_mapping.yaml", std::string(syntheticMapping)},
          {"MatMulV2.csv", matmulTable()},
          {"Add.csv", streamingTable(R"("{0},{1};{0},{1}",DT_BF16;DT_BF16,"{0},{1}",DT_BF16)",
                                     {1, 16, 128, 512, 2048, 8192}, 2)},
          {"RmsNorm.csv", streamingTable(R"("{0},{1};{1}",DT_BF16;DT_BF16,"{0},{1}",DT_BF16)",
                                         {1, 8, 64, 256, 1024, 4096}, 3)},
          {"FusedInferAttentionScore.csv", attentionTable()},
          {"hcom_allReduce_.csv", allReduceTable()},
          {"DispatchFFNCombine.csv", expertsTable()}};
}

}  // namespace batchscope::samples
