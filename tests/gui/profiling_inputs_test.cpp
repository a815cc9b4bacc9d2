#include <QAbstractItemModelTester>
#include <QPushButton>
#include <QTreeView>
#include <fmt/format.h>

#include "tests/gui/profiling_driver.h"
#include "tests/support/builders.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// 2 dtypes of 30 by 30 curves.
std::string manyCurves(std::string_view device, double slowness) {
  std::string text = "op_name,device,dtype,m,n,k,latency\n";
  for (const char* dtype : {"bf16", "fp8"}) {
    for (int shape = 0; shape < 900; ++shape) {
      for (const int m : {10, 20, 40}) {
        text += fmt::format("gemm,{},{},{},{},{},{}\n", device, dtype, m, 8 * (1 + shape / 30),
                            8 * (1 + shape % 30), slowness * m / 1000);
      }
    }
  }
  return text;
}

class ProfilingInputsTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

 private Q_SLOTS:

  void theTreeNestsAndFiltersThousandsOfCurves() {
    ProfilingDriver driver;
    driver.drop({scratch_.write("gemm.csv", manyCurves("A", 1))});
    QCOMPARE(driver.headline(), "1 table · 1,800 curves · 5,400 points");
    auto& tree = driver.child<QTreeView>("curve-tree");
    const QAbstractItemModel& model = *tree.model();
    const auto below = [&model](const QModelIndex& node, int row) {
      return model.index(row, 0, node);
    };
    const QModelIndex narrow = below(below(below({}, 0), 1), 1);
    QCOMPARE(narrow.data().toString(), "n=16");
    QCOMPARE(model.rowCount(narrow), 30);
    driver.clickRow(tree, narrow);
    QCOMPARE(driver.lines().size(), 12U);
    QCOMPARE(driver.child<QTableView>("profile-rows").model()->rowCount(), 90);

    // Neither k=80 nor k=88 is k=8.
    driver.type("curve-filter", "k=8 N=16");
    const QAbstractItemModelTester tester(tree.model());
    QCOMPARE(driver.lines().size(), 2U);
    driver.pick("key-dtype", "fp8");
    VERIFY_HAS(driver.details(), "dtype: fp8\nn: 16\nk: 8");

    driver.window().goTo("3");
    driver.settle();
    QCOMPARE(driver.child<QLineEdit>("curve-filter").text(), "");
    QCOMPARE(tree.currentIndex().data().toString(), "k=16");
    driver.window().goTo("5400");
    QCOMPARE(driver.window().message(), "gemm has no row 5400.");
  }

  void aFilterThatNothingPassesLeavesNothingDrawn() {
    ProfilingDriver driver;
    driver.drop({scratch_.write("gemm.csv", manyCurves("A", 1))});
    driver.type("curve-filter", "int4");
    QCOMPARE(driver.label("no-curves"), "No curve passes the filter.");
    QCOMPARE(driver.child<QTableView>("profile-rows").model()->rowCount(), 0);
    QCOMPARE(driver.child<QLineEdit>("curve-filter").text(), "int4");
    driver.type("curve-filter", "fp8 n=8 k=16");
    QCOMPARE(driver.lines().size(), 1U);
  }

  void twoDevicesAreOverlaid() {
    ProfilingDriver driver;
    driver.drop({scratch_.write("a.csv", manyCurves("A", 1)),
                 scratch_.write("b.csv", manyCurves("B", 1.5))});
    QCOMPARE(driver.list("curve-pairs").model()->rowCount(), 900);
    VERIFY_HAS(ProfilingDriver::rowText(driver.list("curve-pairs"), 0), "1.50×|1.50×|1.50×|3");
    QCOMPARE(driver.lines().size(), 2U);
    QCOMPARE(driver.lines().back().ys.back(), 60.0);

    driver.choose("Stop Comparing");
    QCOMPARE(driver.lines().size(), 1U);
    driver.window().document().compareWith({"tiny", true});
    driver.settle();
    VERIFY_HAS(driver.window().message(), "only one of them holds profiling tables");
  }

  void anUnknownLayoutAsksForItsColumns() {
    ProfilingDriver driver;
    const std::string path =
        scratch_.write("own.csv", "kernel;tokens;time_ms\na;1;0,5\na;2;1,5\nb;1;2\nb;2;4\n");
    driver.drop({path});
    QCOMPARE(driver.child<QTableView>("profile-rows").model()->rowCount(), 4);
    driver.click(driver.child<QPushButton>("draw-columns"));
    QCOMPARE(driver.headline(), "1 table · 2 curves · 4 points");
    QCOMPARE(driver.lines().front().ys.back(), 1500.0);

    // The columns were that file's.
    driver.drop({scratch_.write("gemm.csv", manyCurves("A", 1))});
    VERIFY_HAS(driver.headline(), "1,800 curves");
  }

  void reloadingKeepsTheCurveThoughItsPlaceHasChanged() {
    const std::string header = "op_name,m,n,latency\n";
    const std::string rows = "g,1,7,1\ng,2,7,2\ng,1,9,3\ng,2,9,4\n";
    ProfilingDriver driver;
    driver.drop({scratch_.write("run.txt", header + rows)});
    auto& tree = driver.child<QTreeView>("curve-tree");
    driver.clickRow(tree, tree.model()->index(1, 0, tree.model()->index(0, 0)));
    scratch_.write("run.txt", header + "g,1,5,1\n" + rows + "g,3,9,5\n");
    driver.choose("Reload");
    QCOMPARE(tree.currentIndex().data().toString(), "n=9");
    QCOMPARE(driver.lines().front().ys.back(), 5000.0);
  }

  void aZoomGoesWithItsCurveAndAbsurdValuesStillDraw() {
    ProfilingDriver driver;
    driver.drop({scratch_.write(
        "far.csv",
        "op_name,m,n,latency\ng,1,7,1e-308\ng,2,7,2\ng,90,7,3\ng,1e4,9,3\ng,1.7e308,9,4\n")});
    auto& tree = driver.child<QTreeView>("curve-tree");
    const QModelIndex table = tree.model()->index(0, 0);
    driver.clickRow(tree, tree.model()->index(0, 0, table));
    driver.wheel(driver.plot().canvas(), driver.plot().pointOf(2, 2000), 3);
    driver.clickRow(tree, tree.model()->index(1, 0, table));
    QVERIFY(driver.plot().rect().contains(driver.plot().pointOf(1e4, 3000)));
  }

  void whatIsNoTableIsNamedAndLeavesTheOpenOne() {
    ProfilingDriver driver;
    driver.openSample("profiling");
    const QString headline = driver.headline();
    driver.drop({scratch_.write("t_perf.parquet", "PAR1....")});
    VERIFY_HAS(driver.window().message(), "cut off or damaged");
    driver.drop({scratch_.write("t.csv", "version https://git-lfs.github.com/spec/v1\n")});
    VERIFY_HAS(driver.window().message(), "Git LFS pointer");
    QCOMPARE(driver.headline(), headline);

    driver.drop({scratch_.write("matrix.csv", "1,2\n3,4\n")});
    QCOMPARE(driver.window().workspace().title(), "Tensors");
    driver.openSample("profiling");
    QCOMPARE(driver.window().workspace().title(), "Profiling");
    driver.openSample("chat");
    QCOMPARE(driver.window().workspace().title(), "Packing");
  }

  void thePlotIsExportedAsPngPdfAndCsv() {
    ProfilingDriver driver;
    const std::string input = scratch_.write("=t.csv", "op_name,m,latency\ng,1,0.001\ng,3,0.005\n");
    driver.drop({input});
    gui::Workspace& workspace = driver.window().workspace();
    workspace.exportFigure(scratch_.path("figure.png"));
    workspace.exportFigure(scratch_.path("figure.pdf"));
    workspace.exportTable(scratch_.path("lines.csv"));
    driver.settle();

    const QImage figure(QString::fromStdString(scratch_.path("figure.png")));
    int inked = 0;
    for (int y = 0; y < figure.height(); ++y) {
      inked += figure.pixelColor(figure.width() / 2, y) == widgets::theme().accent ? 1 : 0;
    }
    QVERIFY(inked > 0);
    QVERIFY(contentOf(scratch_.path("figure.pdf")).starts_with("%PDF"));
    const QStringList lines =
        QString::fromStdString(contentOf(scratch_.path("lines.csv"))).split('\n');
    QCOMPARE(lines.size(), 5);
    QVERIFY(lines[2].startsWith(QChar(0x27)));
    QVERIFY(lines[2].endsWith(",auto,linear,2,3,INTERPOLATED,0,1"));

    workspace.exportTable(input);
    driver.settle();
    VERIFY_HAS(driver.window().message(), "Nothing was exported");
  }
};

BATCHSCOPE_SUITE(ProfilingInputsTest);

}  // namespace

}  // namespace batchscope::test

#include "profiling_inputs_test.moc"
