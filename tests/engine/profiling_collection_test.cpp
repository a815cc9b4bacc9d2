#include <fmt/core.h>

#include "engine/profiling/estimates/measure_next.h"
#include "engine/profiling/loading/load.h"
#include "engine/profiling/throughput.h"
#include "tests/engine/profiling_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

constexpr std::string_view attentionColumns =
    "op_name,kernel_source,dtype,batch_size,isl,latency\n";

/// Returns the rows of one curve, from the length 2 to the power of `first` on.
std::string attentionRows(std::string_view keys, int batch, int count, int first = 1) {
  std::string rows;
  for (int power = first; power < first + count; ++power) {
    rows += fmt::format("{},{},{},0.001\n", keys, batch, 1 << power);
  }
  return rows;
}

QString faultsInFolder(std::string_view folder, const std::vector<std::string>& devices) {
  std::string table = "device,op_name,m,latency\n";
  for (size_t row = 0; row < devices.size(); ++row) {
    table += fmt::format("{},gemm,{},0.001\n", devices[row], row + 1);
  }
  const Scratch scratch;
  const std::string path = scratch.write(fmt::format("{}/t.csv", folder), table);
  return faultsIn(profiling::loadProfile(path, {}, strictContext().progress));
}

double rateOfFirstRow(std::string_view table) {
  const profiling::Profile profile = flatProfile(table);
  const profiling::Curve& curve = profile.tables[0].curves[0];
  return profiling::Throughput(profile.tables[0])
      .along(curve, curve.set.points[0].x, curve.set.points[0].y);
}

class ProfilingCollectionTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aKeyWhoseCurvesAreAllShortIsThin() {
    const std::string full = std::string(attentionColumns) + attentionRows("a,k,bf16", 1, 9);
    QCOMPARE(faultsIn(flatProfile(full + attentionRows("a,k,fp8", 1, 3) +
                                  attentionRows("a,k,fp8", 2, 1))),
             "W thin-curve times x4 [9, 10, 11, 12]");
    QCOMPARE(faultsIn(flatProfile(full + attentionRows("a,k,fp8", 1, 4))), "");
  }

  void shortCurvesWithAnExplanationAreLeftAlone() {
    const std::string full = std::string(attentionColumns) + attentionRows("a,k,bf16", 1, 9);
    const std::string raggedCorner = attentionRows("a,k,bf16", 256, 1);
    const std::string twoKernels =
        attentionRows("a,k,fp8", 1, 2) + attentionRows("a,l,fp8", 1, 2, 3);
    const std::string spareKernel = attentionRows("a,spare,bf16", 1, 1);
    const std::string otherOp = attentionRows("b,k,bf16", 1, 2);
    const std::string decoding =
        attentionRows("a,k,fp8", 1, 1, 0) + attentionRows("a,k,fp8", 2, 1, 0);
    for (const std::string& rows : {raggedCorner, twoKernels, spareKernel, otherOp, decoding}) {
      QCOMPARE(faultsIn(flatProfile(full + rows)), "");
    }
  }

  void aDeviceMustAgreeWithItsFolderAndWithItself() {
    QCOMPARE(faultsInFolder("h200_sxm/gemm/vllm/0.1", {"NVIDIA GH200"}), "W other-device t [0]");
    QCOMPARE(faultsInFolder("h100_pcie", {"NVIDIA H100 80GB HBM3"}), "W other-device t [0]");
    QCOMPARE(faultsInFolder("a100_sxm", {"NVIDIA A100-PCIE-40GB"}), "W other-device t [0]");
    QCOMPARE(faultsInFolder("runs", {"NVIDIA H100", "NVIDIA H200", "NVIDIA H200"}),
             "W other-device t [0]");
    QCOMPARE(faultsInFolder("runs", {"RTX 4090", "RTX 4090", "RTX 5090"}), "W other-device t [2]");
  }

  void namesThatOnlyLookDifferentAgree() {
    QCOMPARE(faultsInFolder("h100_sxm", {"NVIDIA H100 80GB HBM3", "NVIDIA H100"}), "");
    QCOMPARE(faultsInFolder("b60", {"Intel(R) Arc(TM) Pro B60", "Intel(R) Graphics [0xe211]"}), "");
    QCOMPARE(
        faultsInFolder("rtx_pro_6000_server", {"NVIDIA RTX PRO 6000 Blackwell Server Edition"}),
        "");
    QCOMPARE(faultsInFolder("runs", {"cuda:0", "cuda:1"}), "");
    for (const char* folder : {"h100_cluster", "h100_vs_a100", "h100_a100", "h100/a100"}) {
      QCOMPARE(faultsInFolder(folder, {"NVIDIA A100-SXM4-80GB"}), "");
    }
  }

  void throughputCountsTheWorkOfEachKindOfTable() {
    QCOMPARE(rateOfFirstRow("op_name,m,n,k,latency\ngemm,1000,2000,3000,0.1\n"), 120.0);
    QCOMPARE(
        rateOfFirstRow("op_name,nccl_dtype,message_size,latency\nall_reduce,half,5000,0.001\n"),
        10.0);
    const std::string columns =
        "op_name,batch_size,isl,step,num_heads,num_key_value_heads,head_dim,kv_cache_dtype,window_"
        "size,latency\n";
    // Four tokens with a window of two attend to 1, 2, 2 and 2 keys.
    QCOMPARE(rateOfFirstRow(columns + "context_attention,10,4,0,10,2,100,fp8,2,0.001\n"), 0.28);
    QCOMPARE(rateOfFirstRow(columns + "generation_attention,10,1,9,8,2,100,bfloat16,0,0.001\n"),
             80.0);
  }

  void theRoundestSizeHasTheMostFactorsOfTwo() {
    QCOMPARE(profiling::roundestSizeIn(2730, 3300), std::optional(3072.0));
    QCOMPARE(profiling::roundestSizeIn(5, 5.5), std::optional(5.0));
    QVERIFY(!profiling::roundestSizeIn(5.2, 5.9));
  }
};

BATCHSCOPE_SUITE(ProfilingCollectionTest);

}  // namespace
}  // namespace batchscope::test

#include "profiling_collection_test.moc"
