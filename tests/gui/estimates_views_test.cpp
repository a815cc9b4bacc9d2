#include <QApplication>
#include <QComboBox>
#include <QPushButton>

#include "engine/profiling/declarations.h"
#include "tests/gui/profiling_driver.h"
#include "tests/support/gemm_table.h"
#include "tests/support/suite.h"
#include "widgets/common/telling_elision.h"
#include "widgets/profiling/axis_scale.h"
#include "widgets/profiling/heat_map_plot.h"
#include "widgets/profiling/slice_plot.h"

namespace batchscope::test {
namespace {

using widgets::HeatMapPlot;
using widgets::SlicePlot;

widgets::Plot::Series seriesOfPlot(const widgets::ShapePlot& plot, const QString& name) {
  const auto found = std::ranges::find(plot.series(), name, &widgets::Plot::Series::name);
  return found != plot.series().end() ? *found : widgets::Plot::Series();
}

QString mapReadoutAt(ProfilingDriver& driver, double x, double y) {
  const auto& map = driver.child<HeatMapPlot>();
  return map.readoutAt(map.pointOf(x, y)).text.section('\n', -1);
}

class EstimatesViewsTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

 private Q_SLOTS:

  void theFormHasAFieldForEachAxisAndDrawsTheSlice() {
    ProfilingDriver driver(flags("--set gemm_dtype=fp8 --set n=12 --at 80"));
    driver.drop({scratch_.write("gemm.csv", gemmCsv())});
    QCOMPARE(driver.label("estimate-value"), "60 µs");
    QCOMPARE(driver.list("estimate-rows").model()->rowCount(), 4);
    VERIFY_HAS(ProfilingDriver::rowText(driver.list("estimate-rows"), 0), "37.5%");
    auto& slice = driver.child<SlicePlot>();
    QCOMPARE(seriesOfPlot(slice, "row 28").ys, std::vector<double>{32});
    QVERIFY(seriesOfPlot(slice, "measured").xs.empty());
    QVERIFY(seriesOfPlot(slice, "high").fill != QBrush());

    driver.type("axis-n", "16");
    driver.pick("shape-key-gemm_dtype", "bf16");
    QCOMPARE(driver.label("estimate-value"), "160 µs");
    QCOMPARE(seriesOfPlot(slice, "measured").xs.size(), 7U);
    driver.click(slice.canvas(), slice.pointOf(256, 100));
    VERIFY_HAS(driver.label("estimate-source"), "MEASURED");
    VERIFY_HAS(driver.details(), "m: 256");
    driver.pick("slice-axis", "n");
    QCOMPARE(seriesOfPlot(slice, "measured").xs, (std::vector<double>{8, 16, 32, 64}));
    driver.type("axis-m", "");
    VERIFY_HAS(driver.label("estimate-story"), "no size for the axis m");
  }

  void aClickOnTheMapAsksThereAndAMissLeadsBack() {
    ProfilingDriver driver(flags("--set gemm_dtype=bf16"));
    driver.drop({scratch_.write("gemm.csv", gemmCsv())});
    auto& map = driver.child<HeatMapPlot>();
    QCOMPARE(mapReadoutAt(driver, 900, 50), "No answer");
    driver.click(map.canvas(), map.pointOf(64, 32));
    QCOMPARE(driver.label("estimate-value"), "256 µs");
    driver.click(map.canvas(), map.pointOf(1024, 40));
    QCOMPARE(driver.label("estimate-source"), "MISS · unmeasured_region");
    driver.clickRow(driver.list("estimate-rows"), 0);
    QCOMPARE(driver.child<QLineEdit>("axis-n").text(), "32");
    QCOMPARE(driver.label("estimate-value"), "4.096 ms");
  }

  void compareLeadsWithTheWorstGroupAndTheMapShowsItsRatio() {
    ProfilingDriver driver;
    driver.drop(
        {scratch_.write("a.csv", gemmCsv("1", 0.5)), scratch_.write("b.csv", gemmCsv("2", 1.25))});
    QCOMPARE(ProfilingDriver::rowText(driver.list("key-groups"), 0), "2.50×|26|gemm_dtype=fp8");
    VERIFY_HAS(driver.details(), "gemm_dtype: fp8");
    driver.openView("Query");
    driver.pick("map-quantity", "ratio");
    QCOMPARE(mapReadoutAt(driver, 100, 20), "about 2.50×");
    driver.pick("map-quantity", "error");
    QCOMPARE(mapReadoutAt(driver, 100, 20), "about ±0.00%");
  }

  void aFolderIsBrowsedByOpFrameworkAndVersion() {
    scratch_.write("system/gemm/vllm/1/gemm_perf.txt", gemmCsv("1", 0.5));
    scratch_.write("system/gemm/vllm/2/gemm_perf.txt", gemmCsv("2", 1.25));
    scratch_.write("system/comm/nccl/2.2/nccl_perf.txt",
                   "op_name,message_size,latency\nr,2,1\nr,4,3\n");
    ProfilingDriver driver(flags("--set gemm_dtype=fp8 --set m=80 --set n=12"));
    driver.drop({scratch_.path("system")});
    QCOMPARE(driver.label("estimate-value"), "150 µs");
    driver.pick("shelf-version", "1");
    QCOMPARE(driver.label("estimate-value"), "60 µs");
    driver.pick("shelf-against", "2");
    VERIFY_HAS(ProfilingDriver::rowText(driver.list("key-groups"), 0), "2.50×");
    driver.pick("shelf-op", "nccl");
    QCOMPARE(driver.headline(), "1 table · 1 curve · 2 points");
    QCOMPARE(driver.child<QComboBox>("shelf-framework").currentText(), "nccl");
    QVERIFY(!driver.window().document().isComparing());
  }

  void measureNextKeepsToTheFilterAndRanksTheUsersShapes() {
    const std::string table = scratch_.write("gemm.csv", gemmCsv());
    ProfilingDriver driver;
    driver.drop({table});
    driver.openView("Accuracy");
    driver.type("curve-filter", "bf16 n=64");
    QCOMPARE(driver.list("gaps").model()->rowCount(), 4);
    QVERIFY(QStringList({"24", "48", "96", "192"})
                .contains(ProfilingDriver::rowText(driver.list("gaps"), 0).section('|', 1, 1)));

    driver.window().document().changeSetting(
        profiling::queriesOption,
        {scratch_.write("shapes.csv", "gemm_dtype,m,n\nfp8,5000,8\nbf16,20,8\nbf16,3000,64\n")});
    driver.settle();
    QCOMPARE(driver.list("gaps").model()->rowCount(), 1);
    QCOMPARE(ProfilingDriver::rowText(driver.list("gaps"), 0),
             "no answer|2|1|m=3072, n=64, gemm_dtype=bf16");
    driver.clickRow(driver.list("gaps"), 0);
    QCOMPARE(driver.child<QLineEdit>("axis-m").text(), "3000");
    driver.openView("Accuracy");
    driver.type("curve-filter", "bf16");
    QCOMPARE(driver.list("gaps").model()->rowCount(), 2);
    VERIFY_HAS(ProfilingDriver::rowText(driver.list("gaps"), 0), "no answer");
  }

  void aViewThatIsAskedForWinsOverTheQuery() {
    ProfilingDriver driver(flags("--set gemm_dtype=fp8 --set n=12 --at 80"));
    driver.window().workspaces().showView("accuracy");
    driver.drop({scratch_.write("gemm.csv", gemmCsv())});
    QVERIFY(driver.list("gaps").isVisible());
  }

  void curvesCanShowThroughput() {
    ProfilingDriver driver;
    driver.drop({scratch_.write(
        "t.csv", "op_name,m,n,k,latency\ng,100,1000,1000,0.1\ng,200,1000,1000,0.1\n")});
    driver.click(driver.child<QWidget>("throughput"));
    QCOMPARE(driver.lines().front().ys.back(), 4.0);
    VERIFY_HAS(driver.plot().readoutAt(driver.plot().pointOf(100, 2)).text, "2 TFLOP/s in 100 µs");
  }

  void aThroughputIsNeverOfferedAsTheTime() {
    ProfilingDriver driver;
    driver.drop({scratch_.write("triton.csv", "M,Triton,cuBLAS (TFLOPS)\n8,400,390\n")});
    QVERIFY(!driver.child<QPushButton>("draw-columns").isEnabled());
    driver.drop({scratch_.write("two.csv", "M,triton_ms,torch_us,TFLOPS\n8,4,3,99\n")});
    driver.click(driver.child<QPushButton>("draw-columns"));
    QCOMPARE(driver.headline(), "2 tables · 2 curves · 2 points");
  }

  void aRatioAxisAlwaysHasSeveralTicks() {
    for (const double most : {1.001, 1.02, 1.3, 1.86, 2.6, 7.0, 40.0}) {
      QVERIFY(
          widgets::stripAxis(widgets::Stretch{0.98, most}.widened(0.1), {}, "×", 3).ticks.size() >=
          3);
    }
  }

  void elidingKeepsThePartInWhichNamesDiffer() {
    const QFontMetrics metrics(QApplication::font());
    const QString pattern =
        "sm90_xmma_gemm_bf16bf16_f32_tn_tilesize%1x64_warpgroupsize2x1x1_execute_kernel";
    const int width = metrics.horizontalAdvance(pattern) / 3;
    for (const auto& [own, other] : {std::pair{"128", "256"}, {"64x128", "64x256"}}) {
      const QString elided =
          widgets::elidedApart(pattern.arg(own), {pattern.arg(other)}, metrics, width);
      QVERIFY2(elided.contains("128"), qPrintable(elided));
      QVERIFY(metrics.horizontalAdvance(elided) <= width);
    }
  }
};

BATCHSCOPE_SUITE(EstimatesViewsTest);

}  // namespace
}  // namespace batchscope::test

#include "estimates_views_test.moc"
