#include <fmt/core.h>

#include "engine/profiling/loading/column_names.h"
#include "engine/profiling/loading/load.h"
#include "tests/engine/profiling_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

constexpr std::string_view ncclHeader =
    "#\n#                                     out-of-place             in-place\n"
    "# size   count  type redop root time  algbw  busbw #wrong time  algbw  busbw #wrong\n"
    "#  (B) (elements)               (us) (GB/s) (GB/s)        (us) (GB/s) (GB/s)\n";

std::string ncclRun(std::string_view before, std::string_view rows) {
  return fmt::format("{}{}{}# Avg bus bandwidth    : 1.5\n", before, ncclHeader, rows);
}

constexpr std::string_view nsysTrace =
    "Generating SQLite file report.sqlite\nProcessing [report.sqlite] with [cuda_gpu_trace.py]...\n"
    "Start (ns),Duration (us),GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Bytes (MB),Device,Name\n"
    "1,90.5,2,4,1,32,4,1,,NVIDIA H100 (0),\"void k<1, 2>(int)\"\n"
    "2,7.5,,,,,,,0.5,NVIDIA H100 (0),[CUDA memcpy Host-to-Device]\n"
    "3,10.5,8,1,1,32,4,1,,NVIDIA H100 (0),\"void k<1, 2>(int)\"\n"
    "4,11.5,4,2,1,32,4,1,,NVIDIA H100 (1),\"void k<1, 2>(int)\"\n"
    "5,3.5,64,1,1,32,4,1,,NVIDIA H100 (0),\"void k<1, 2>(int)\"\n"
    "\nProcessing [report.sqlite] with [cuda_api_sum.py]...\nTime (%),Num "
    "Calls,Name\n9.5,1,cudaFree\n";

// moc loses its place in a raw string that holds an escaped quote.
// NOLINTBEGIN(modernize-raw-string-literal)
constexpr std::string_view batchThatQuotesProfilers =
    "{\"input_ids\": [1], \"text\": \"# nThread 1 nGpus 8 \\\"traceEvents\\\"\"}";
// NOLINTEND(modernize-raw-string-literal)

constexpr std::string_view ncuColumns =
    R"("ID","Process ID","Process Name","Kernel Name","Block Size","Grid Size")";

std::string ncuMetric(std::string_view name, std::string_view unit, std::string_view value) {
  return fmt::format(R"("{}","{}","{}")", name, unit, value);
}

std::string ncuDetails(const std::vector<std::string>& metrics) {
  std::string text = fmt::format(
      "==PROF== Connected\nloss, 3\n{},\"Metric Name\",\"Metric Unit\",\"Metric Value\",\"Rule "
      "Name\"\n",
      ncuColumns);
  for (size_t id = 0; id < metrics.size(); ++id) {
    const std::string launch =
        fmt::format(R"csv("{0}","1","python","k","(64, 2, 1)","({0}, 2, 1)")csv", id + 1);
    text += fmt::format("{0},\"SM Frequency\",\"Ghz\",\"1.41\",\n{0},{1}\n", launch, metrics[id]);
  }
  return text;
}

std::string traceOp(std::string_view name, double start, double duration, std::string_view dims,
                    std::string_view types = R"("float", "float")") {
  return fmt::format(
      R"({{"ph": "X", "cat": "cpu_op", "name": "aten::{}", "pid": 1, "tid": 1, "ts": {}, "dur": {},)"
      R"("args": {{"External id": {}, "Input type": [{}], "Input Dims": [{}]}}}},)",
      name, start, duration, start, types, dims);
}

std::string traceKernel(double launchedAt, double duration, int correlation) {
  return fmt::format(
      R"({{"cat": "cuda_runtime", "pid": 1, "tid": 1, "ts": {0}, "dur": 1, "args": {{"correlation": {2}}}}},)"
      R"({{"cat": "kernel", "pid": 0, "tid": 7, "ts": 900, "dur": {1}, "args": {{"correlation": {2}}}}},)",
      launchedAt, duration, correlation);
}

std::string traceOf(const std::string& events) {
  return fmt::format(
      R"({{"deviceProperties": [{{"name": "x"}}], "traceEvents": [{} {{"ph": "M"}}]}})", events);
}

class ProfilersTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void ncclTestsGiveBothPlacements() {
    const std::string log = ncclRun(
        "# Collective test starting: all_gather_perf_mpi\n# nThread 1 nGpus 2\n"
        "#  Rank  0 Group  0 Pid 1 on a device  0 [0x07] NVIDIA H100\n"
        "#  Rank  1 Group  0 Pid 1 on a device  1 [0x08] NVIDIA H100\n",
        " 1024 128 float none -1 10.5 0.1 0.05 0 9.5 0.1 0.05 0\n"
        " 2048 256 float none -1 1.2e+01 0.2 0.10 0 11 0.2 0.10 N/A\n");
    const QString keys = "operation=all_gather, ranks=2, type=float, redop=none, placement=";
    QCOMPARE(curvesIn(flatProfile(log)), "times (" + keys +
                                             "out-of-place) 1024:10.5 2048:12; times (" + keys +
                                             "in-place) 1024:9.5 2048:11");
    QCOMPARE(faultsIn(flatProfile(log)), "");
  }

  void ncclRowsAreFoundAmongOtherOutput() {
    const std::string expected = "times (type=half, redop=sum, placement=in-place) 8:3 16:5";
    for (const char* rows :
         {" 8 4 half sum -1node-1:7:7 [0] NCCL INFO Launch mode Parallel\n"
          "node-1:7:9 [1] NCCL INFO comm 0x1 rank 1\n   2 0 0 0 3 0 0 0\n16 8 half sum -1 4 0 0 0 "
          "5 0 0 0\n",
          "2025-01-31T12:00:00.5Z 8 4 half sum -1 2 0 0 0 3 0 0 0\n2025-01-31T12:00:01Z 16 8 half "
          "sum -1 4 0 0 0 5 0 0 0\n",
          " 0:    8 4 half sum -1 2 0 0 0 3 0 0 0\r\n 0:   16 8 half sum -1 4 0 0 0 5 0 0 0\r\n",
          "\x1b[1;32m8 4 half sum -1 2 0 0 0 3\x1b[0m 0 0 0\n\u00a0 16\u00a0 8 half sum -1 4 0 0 0 "
          "5 0 0 0\n",
          "[1,0]<stdout>: 8 4 half sum -1 2 0 0 0 3 0 0 0\n[1,0]<stdout>:16 8 half sum -1 4 0 0 0 "
          "5 0 0 0\n"}) {
      QCOMPARE(curvesIn(flatProfile(ncclRun("", rows), "--where placement=in-place")).toStdString(),
               expected);
    }
  }

  void oldNcclTestsHaveOtherColumns() {
    QCOMPARE(
        curvesIn(flatProfile("# nThread 1 nGpus 2\n#   out-of-place   in-place\n"
                             "# size count type time algbw busbw error time algbw busbw error\n"
                             " 64 8 float 7.5 0 0 2e-07 8.5 0 0 2e-07\n",
                             "--where placement=in-place")),
        "times (type=float, placement=in-place) 64:8.5");
  }

  void aBlankRedopShiftsNoColumn() {
    const std::string log =
        "# nThread 1 nGpus 2\n"
        "# size count type redop time algbw busbw error time algbw busbw error\n"
        " 64 8 float  100 10.5 5.2 0e+00 101.5 10.4 5.1 0e+00\n"
        " 128 16 float\n 150 14 7 0e+00 151.5 13.9 6.9 0e+00\n";
    QCOMPARE(curvesIn(flatProfile(log)),
             "times (type=float, placement=out-of-place) 64:100 128:150; "
             "times (type=float, placement=in-place) 64:101.5 128:151.5");
  }

  void ncclRunsOfOneCollectiveArePooledAndOthersAreNot() {
    const std::string reduce = ncclRun("", "64 16 float sum -1 10 4 7 0 10 4 7 0\n");
    const std::string again = ncclRun("", "64 16 float sum -1 20 4 7 0 20 4 7 0\n");
    const std::string scatter = ncclRun("", "64 2 float sum -1 50 4 3.5 0 50 4 3.5 0\n");
    QCOMPARE(curvesIn(flatProfile(reduce + again, "--where placement=in-place")),
             "times (type=float, redop=sum, placement=in-place) 64:15");
    QCOMPARE(flatProfile(reduce + scatter, "--where placement=in-place").summary().curves, 2);
  }

  void anNcclRowThatIsCutOffOrWrongIsBad() {
    QCOMPARE(faultsIn(flatProfile(
                 ncclRun("", "8 2 float sum -1 2 0 0 3 2 0 0 0\n16 4 float sum -1 4 0 0 0 5"))),
             "E bad-row times x2 [0, 3]");
    VERIFY_REFUSED(flatProfile("# nThread 1 nGpus 8\nTest NCCL failure\n"), "nccl-tests", "no row");
  }

  void nsysLaunchesGiveTheirMedianByKernelAndGrid() {
    const profiling::Profile profile = flatProfile(nsysTrace);
    QCOMPARE(curvesIn(profile),
             "times (kernel=void k<1, 2>(int), block_size=128, device=NVIDIA H100) 8:11.5 64:3.5");
    const profiling::Spread spread = profile.tables[0].curves[0].set.spreadAt(0);
    QCOMPARE(spread.count, 3);
    QVERIFY(spread.low > 10.5 && spread.low < 10.6 && spread.high == 11.5);
    QCOMPARE(faultsIn(profile), "");
  }

  void nsysSummariesAreReadIfTheyHaveGrids() {
    const std::string columns = "Time (%),Total Time (ns),Instances,Avg (ns),Med (ns),StdDev (ns),";
    QCOMPARE(curvesIn(flatProfile(
                 columns + "GridXYZ,BlockXYZ,Name\n"
                           "99.0,9000,3,3000.0,2500.0,1.0,  16    2    1, 256    1    1,k\n")),
             "times (kernel=k, block_size=256) 32:2.5");
    VERIFY_REFUSED(flatProfile(columns + "Name\n99.0,9000,3,3000.0,2500.0,1.0,k\n"), "no grid",
                   "cuda_gpu_trace");
  }

  void ncuDurationsAreReadInEachRowsOwnUnit() {
    QCOMPARE(curvesIn(flatProfile(ncuDetails(
                 {ncuMetric("Duration", "usecond", "1,024.50"),
                  ncuMetric("gpu__time_duration.sum", "nsecond", "17,215"),
                  ncuMetric("gpu__time_duration.sum", "ns", "117.344"),
                  ncuMetric("Duration", "ms", "1,25"), ncuMetric("Duration", "us", "3.125")}))),
             "times (kernel=k, block_size=128) 2:1024.5 4:17.215 6:117.344 8:1250 10:3.125");
    QCOMPARE(curvesIn(flatProfile(fmt::format(
                 "{},\"gpu__time_duration.sum\"\n,,,,,,\"usecond\"\n"
                 "\"0\",\"1\",\"python\",\"k\",\"(8, 1, 1)\",\"(3, 1, 1)\",\"2.560000\"\n",
                 ncuColumns))),
             "times (kernel=k, block_size=8) 3:2.56");
  }

  void anNcuLaunchWithoutAWholeDurationIsBad() {
    QCOMPARE(faultsIn(flatProfile(
                 ncuDetails({ncuMetric("Duration", "us", "5"), "\"Duration\",\"us\",\"1"}))),
             "E bad-row times [1]");
    VERIFY_REFUSED(flatProfile(ncuDetails({ncuMetric("Memory Throughput", "%", "5")})),
                   "gpu__time_duration.sum");
  }

  void aTracesProductsHaveThreeAxesAndItsOtherOpsOne() {
    const std::string events =
        traceOp("linear", 1, 5, "[2, 3, 8], [16, 8], []") +
        traceOp("addmm", 2, 3, "[16], [6, 8], [8, 16]",
                R"("c10::Half", "c10::Half", "c10::Half")") +
        traceOp("bmm", 10, 7, "[4, 2, 8], [4, 8, 5]") + traceOp("add", 20, 2, "[8], [4, 8]") +
        traceOp("cat", 30, 4, "[[2, 3], [4, 3]], []", R"("TensorList", "Scalar")") +
        traceOp("empty", 40, 1, "[], []");
    QCOMPARE(
        curvesIn(flatProfile(traceOf(events))),
        "matmul (op=aten::linear, dtype=float, batch=1, n=16, k=8) 6:5; "
        "matmul (op=aten::addmm, dtype=c10::Half, batch=1, n=16, k=8) 6:3; "
        "matmul (op=aten::bmm, dtype=float, batch=4, n=5, k=8) 2:7; "
        "other_ops (op=aten::add, dtype=float) 32:2; other_ops (op=aten::cat, dtype=TensorList) "
        "18:4");
  }

  void onAGpuAnOpTakesTheTimeOfItsKernels() {
    const std::string dims = "[4, 8], [8, 2]";
    const profiling::Profile profile = flatProfile(
        traceOf(traceKernel(3, 100, 71) + traceOp("matmul", 1, 9, dims) +
                traceOp("mm", 2, 4, dims) + traceKernel(4, 20, 72) + traceKernel(7, 3, 73) +
                traceOp("view", 20, 2, dims) + traceOp("relu", 30, 2, "[5]") +
                R"({"cat": "kernel", "dur": 6, "args": {"External id": 30}},)"));
    QCOMPARE(curvesIn(profile),
             "matmul (op=aten::matmul, dtype=float, batch=1, n=2, k=8) 4:123; "
             "matmul (op=aten::mm, dtype=float, batch=1, n=2, k=8) 4:120; "
             "other_ops (op=aten::relu, dtype=float) 5:6");
  }

  void aTraceThatCannotBeUsedSaysWhy() {
    const std::string withoutShapes = R"({"cat": "cpu_op", "name": "aten::mm", "dur": 5},)";
    VERIFY_REFUSED(flatProfile(traceOf(withoutShapes)), "record_shapes=True");
    VERIFY_REFUSED(flatProfile(traceOf(traceOp("mm", 1, 2, "[1]")).substr(0, 90)), "cut off");
  }

  void profilersAreKnownByTheirContent() {
    const Scratch scratch;
    const auto isTable = [&scratch](std::string_view name, std::string_view content) {
      return profiling::isProfilingInput(scratch.write(name, content), {});
    };
    QVERIFY(isTable("slurm-1.out", ncclRun("", "")));
    QVERIFY(isTable("worker.pt.trace.json", traceOf("")));
    QVERIFY(!isTable("batch.json", batchThatQuotesProfilers));
    QVERIFY(!isTable("train.log", "step 1, loss 3\n"));
  }

  void aTidyTablesRepeatsGiveTheirMedian() {
    const profiling::Profile cold = flatProfile("x,us\n1,90\n1,10\n1,11\n2,20\n", "--x x");
    QCOMPARE(curvesIn(cold), "times (all rows) 1:11 2:20");
    QCOMPARE(faultsIn(cold), "");
    QCOMPARE(faultsIn(flatProfile("x,us\n1,10\n1,90\n1,11\n1,91\n", "--x x")),
             "W duplicate-conflict times x2 [0, 2]");
    QCOMPARE(curvesIn(flatProfile("op_name,m,latency\ng,1,0.09\ng,1,0.01\ng,1,0.011\n")),
             "times (op_name=g) 1:90");
  }

  void aColumnThatTellsRowsApartIsNeverPooledInSilence() {
    constexpr std::string_view table =
        "x,dtype,i,us\n1,a,0,5\n1,a,1,5\n1,a,2,5\n1,b,0,50\n2,a,1,6\n2,a,2,6\n";
    QCOMPARE(curvesIn(flatProfile(table, "--x x")),
             "times (dtype=a) 1:5 2:6; times (dtype=b) 1:50");
    const profiling::Profile named = flatProfile(table, "--x x --y us");
    QCOMPARE(faultsIn(named), "W duplicate-conflict times [3]");
    QVERIFY(named.notes.at(0).starts_with("Rows that differ in dtype"));
    QCOMPARE(faultsIn(flatProfile(table, "--x x --y us --group dtype")), "");
    QCOMPARE(curvesIn(flatProfile("op_name,m,latency,__index_level_0__\ng,1,1,7\ng,2,2,9\n")),
             "times (op_name=g) 1:1000 2:2000");
  }

  void aRateIsKnownWithoutASlash() {
    for (const char* name : {"tok_s", "GB_s", "TFLOP_s", "samples_sec", "img_s", "tokensPerSec"}) {
      QVERIFY2(profiling::namesRate(name) && !profiling::namesTime(name), name);
    }
    for (const char* name : {"step_s", "time_per_1k_tokens_s", "first_tok_ms", "load_s"}) {
      QVERIFY2(!profiling::namesRate(name) && profiling::namesTime(name), name);
    }
  }

  void eachColumnOfTimesIsATableAndNoThroughputIs() {
    constexpr std::string_view both =
        "M,Triton (ms),cuBLAS_us,Triton (TFLOPS),std_ms,GB/s\n8,2,3,400,1,9\n";
    QCOMPARE(curvesIn(flatProfile(both, "--x m")),
             "Triton (ms) (all rows) 8:2000; cuBLAS_us (all rows) 8:3");
    VERIFY_REFUSED(flatProfile("M,TFLOPS\n8,400\n", "--x M --y TFLOPS"), "rate", "TFLOPS");
    VERIFY_REFUSED((requireKnownLayout(flatProfile("M,Triton (TFLOPS)\n8,400\n", "--x M")), 0),
                   "throughput");
    QVERIFY(flatProfile("M,Triton\n8,400\n", "--x M --y Triton")
                .notes.at(0)
                .starts_with("The name Triton"));
    QCOMPARE(curvesIn(flatProfile(
                 "op_name,kernel_source,num_token,send_us,send_bandwidth_gbps\nep,k,4,7,50\n")),
             "times (op_name=ep, kernel_source=k) 4:7");
  }

  void parquetReadsAsItsCsvTwin() {
    const auto read = [](std::string_view name) {
      return profiling::loadProfile(dataFile(name), {}, strictContext().progress);
    };
    const profiling::Profile parquet = read("tables/gemm.parquet");
    QCOMPARE(parquet.summary().points, 16);
    QCOMPARE(curvesIn(parquet), curvesIn(read("tables/gemm.csv")));
    QVERIFY(parquet.notes.at(0).ends_with("left out: shape."));
    QVERIFY(profiling::isProfilingInput(dataFile("tables/gemm.parquet"), {}));
    QVERIFY(!profiling::isProfilingInput(dataFile("datasets/rows.parquet"), {}));
  }
};

BATCHSCOPE_SUITE(ProfilersTest);

}  // namespace
}  // namespace batchscope::test

#include "profilers_test.moc"
