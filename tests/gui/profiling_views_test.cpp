#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QToolButton>
#include <QTreeView>

#include "tests/gui/profiling_driver.h"
#include "tests/support/builders.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using Sizes = std::vector<double>;

constexpr const char* smallMapping = R"(
interpolation_policy: {kernel_overrides: {FusedInferAttentionScore: {shape_transform: sqrt}}}
operator_mappings:
  mm: {kernel_type: MatMulV2, notes: <b>as typed</b>}
  attend: {kernel_type: FusedInferAttentionScore, query_mode: attention_special}
  fused: {composite: true, sub_kernels: [MatMulV2, hcom_allReduce_]}
  lost: {kernel_type: Absent}
)";

constexpr const char* smallMatmuls = R"csv(Input Shapes,Input Data Types,Duration(us)
"100,64;64,32",DT_BF16;DT_BF16,100
"200,64;64,32",DT_BF16;DT_BF16,900
"300,64;64,32",DT_BF16;DT_BF16,300
"400,64;64,32",DT_BF16;DT_BF16,400
"400,64;64,32",DT_BF16;DT_BF16,600
"100,64;64,8",DT_BF16;DT_BF16,50
"400,64;64,8",DT_BF16;DT_BF16,80
"oops",DT_BF16;DT_BF16,1
)csv";

constexpr const char* smallAttention = R"csv(Input Shapes,Input Data Types,avg_seq_len,Duration(us)
"1,4,128",DT_BF16,1000,100
"1,4,128",DT_BF16,4000,1600
)csv";

class ProfilingViewsTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

  void openDatabase(ProfilingDriver& driver) {
    scratch_.write("MatMulV2.csv", smallMatmuls);
    scratch_.write("FusedInferAttentionScore.csv", smallAttention);
    driver.drop({scratch_.write("op_mapping.yaml", smallMapping)});
    driver.window().goTo("MatMulV2");
    driver.settle();
  }

  void askAttention(ProfilingDriver& driver, const QString& length) {
    openDatabase(driver);
    driver.openView("Query");
    driver.pick("query-op", "attend");
    driver.type("query-inputs", "1,4,128; 64,4,128");
    driver.type("query-seq-lens", length);
  }

 private Q_SLOTS:

  void aQueryLeadsToItsBracketOnThePlot() {
    ProfilingDriver driver;
    askAttention(driver, "2000");
    QCOMPARE(driver.label("answer-value"), "721.3 µs");
    QCOMPARE(driver.label("answer-source"), "INTERPOLATED · confidence 0.6");
    VERIFY_HAS(driver.label("answer-story"), "By auto it would be 600 µs");
    QCOMPARE(driver.marked("rows behind the answer"), (Sizes{1000, 4000}));
    QCOMPARE(driver.marked("answer: 721.3 µs"), Sizes{2000});
    const widgets::Plot::Band bracket = driver.plot().bands().front();
    QCOMPARE((Sizes{bracket.from, bracket.to}), (Sizes{1000, 4000}));

    driver.clickRow(driver.list("evidence"), 1);
    VERIFY_HAS(driver.details(), "Row 1 of FusedInferAttentionScore");
    QCOMPARE(driver.marked("row 1"), Sizes{4000});

    driver.pick("method", "sqrt_y");
    QCOMPARE(driver.label("answer-value"), "400 µs");
    driver.type("query-seq-lens", "1016");
    VERIFY_HAS(driver.label("answer-source"), "MEASURED");
    QCOMPARE(driver.marked("row 0"), Sizes{1000});
    QVERIFY(driver.marked("rows behind the answer").empty());
  }

  void aMissSaysWhyAndShowsTheNearestRows() {
    ProfilingDriver driver;
    askAttention(driver, "9000");
    QCOMPARE(driver.label("answer-source"), "MISS · out_of_range");
    VERIFY_HAS(driver.label("answer-story"), "from 1,000 to 4,000");
    VERIFY_HAS(ProfilingDriver::rowText(driver.list("evidence"), 0), "Nearest: row 1");
    QCOMPARE(driver.plot().bands().back().from, 4000.0);
    QVERIFY(driver.plot().rect().contains(driver.plot().pointOf(9000, 1000)));

    driver.pick("query-op", "mm");
    driver.type("query-inputs", "300,64; 64,33");
    QCOMPARE(driver.label("answer-source"), "MISS · shape_mismatch");
    VERIFY_HAS(ProfilingDriver::rowText(driver.list("evidence"), 0),
               "300,64 DT_BF16; 64,32 DT_BF16");
    driver.type("query-inputs", "300,6x4");
    QCOMPARE(driver.label("answer-story"), "In the inputs: 6x4 is no whole number of 0 or more.");
  }

  void aCompositeListsItsParts() {
    ProfilingDriver driver;
    openDatabase(driver);
    driver.openView("Query");
    driver.pick("query-op", "fused");
    driver.type("query-inputs", "300,64; 64,32");
    driver.type("query-rank-group", "0-7");
    QCOMPARE(driver.label("answer-value"), "over 300 µs");
    VERIFY_HAS(driver.label("answer-source"), "PARTIAL");
    VERIFY_HAS(driver.label("answer-story"), "Part 2: The database has no hcom_allReduce_.csv.");
    VERIFY_HAS(ProfilingDriver::rowText(driver.list("evidence"), 0),
               "Part 1|MatMulV2|300 µs|MEASURED");
    VERIFY_HAS(ProfilingDriver::rowText(driver.list("evidence"), 2), "no hcom_allReduce_.csv");
  }

  void everyOpOfTheSampleHasAnExampleThatIsAnswered() {
    ProfilingDriver driver;
    driver.openSample("profiling");
    driver.openView("Query");
    const auto& entries = driver.window().document().profile()->mapping.entries;
    QVERIFY(entries.size() > 5);
    for (const auto& [op, entry] : entries) {
      driver.pick("query-op", QString::fromStdString(op));
      const bool isFree = entry.mode == profiling::Mode::Free;
      VERIFY_HAS(driver.label("answer-source"), isFree ? "MEASURED" : "INTERPOLATED");
    }
  }

  void aScaledTimeIsNotPassedOffAsMeasured() {
    ProfilingDriver driver;
    driver.openSample("profiling");
    driver.openView("Query");
    driver.pick("query-op", "aten.add.Tensor");
    driver.pick("query-dtype", "float32");
    VERIFY_HAS(ProfilingDriver::rowText(driver.list("evidence"), 0), "|11.54 µs|");
    VERIFY_HAS(ProfilingDriver::rowText(driver.list("evidence"), 0), "scaled to 23.08 µs");
    VERIFY_HAS(driver.plot().readoutAt(driver.plot().pointOf(512, 23.08)).text,
               "scaled from 11.54 µs in row 3");
  }

  void aFileOfQueriesIsSteppedThrough() {
    const std::string queries = scratch_.write("queries.json", R"({"queries": [{"op": "nothing"},
      {"op": "torch.ops.mm", "inputs": [{"shape": [350, 64], "dtype": "bfloat16"}, null,
                                        {"shape": [64, 32], "dtype": "float16"}]}]})");
    ProfilingDriver driver(flags("--queries " + queries));
    openDatabase(driver);
    QCOMPARE(driver.label("answer-source"), "MISS · unmapped");
    driver.pick("query-list", "1 · INTERPOLATED · mm");
    QCOMPARE(driver.child<QLineEdit>("query-inputs").text(), "350,64; none; 64,32 float16");
    QCOMPARE(driver.marked("rows behind the answer"), (Sizes{300, 400}));

    scratch_.write("queries.json", R"({"queries": [{"op": "nothing"}, {"op": "lost"}]})");
    driver.choose("Reload");
    QCOMPARE(driver.label("answer-source"), "MISS · invalid_query");
  }

  void aPointLeadsToItsRowAndBack() {
    ProfilingDriver driver;
    openDatabase(driver);
    auto& rows = driver.child<QTableView>("profile-rows");
    const QAbstractItemModelTester tester(rows.model());
    QCOMPARE(driver.marked("outlier"), Sizes{200});
    QCOMPARE(driver.marked("conflicting duplicate"), Sizes{400});

    driver.click(driver.plot().canvas(), driver.plot().pointOf(400, 600));
    VERIFY_HAS(ProfilingDriver::rowText(rows, rows.currentIndex().row()),
               "4|600 µs|conflicts with row 3");
    rows.sortByColumn(1, Qt::DescendingOrder);
    driver.settle();
    QCOMPARE(rows.selectionModel()->selectedRows().value(0).row(), 1);
    driver.clickRow(rows, 0);
    QCOMPARE(driver.marked("row 1"), Sizes{200});
    VERIFY_HAS(driver.details(), "Error of linear: 77.8% without it");

    driver.plot().setFocus();
    driver.press(Qt::Key_Right);
    QCOMPARE(driver.marked("row 2"), Sizes{300});
    driver.press(Qt::Key_Up);
    QCOMPARE(driver.marked("row 6"), Sizes{400});
    driver.choose("Back");
    QCOMPARE(driver.marked("row 2"), Sizes{300});
  }

  void theCrosshairReadsValueSourceAndBracket() {
    ProfilingDriver driver;
    openDatabase(driver);
    const auto readAt = [&driver](double x, double y) {
      return driver.plot().readoutAt(driver.plot().pointOf(x, y));
    };
    const widgets::Plot::Readout between = readAt(350, 340);
    QVERIFY(std::abs(between.x - 350) <= 1);
    QCOMPARE(between.y, between.x);
    VERIFY_HAS(between.text, "INTERPOLATED between 300 and 400 (rows 2 and 3)");
    VERIFY_HAS(readAt(200, 900).text, "900 µs\nMEASURED, row 1: outlier");
    VERIFY_HAS(readAt(412, 200).text, "Nothing is extrapolated");
  }

  void linesEndAtTheMeasurementsAndFollowTheSwitches() {
    ProfilingDriver driver;
    openDatabase(driver);
    QCOMPARE(driver.lines().size(), 4U);
    driver.click(driver.child<QToolButton>("pchip"));
    driver.click(driver.child<QToolButton>("log x"));
    QCOMPARE(driver.lines().size(), 6U);
    for (const widgets::Plot::Series& line : driver.lines()) {
      QCOMPARE((Sizes{line.xs.front(), line.xs.back()}), (Sizes{100, 400}));
    }
    const auto pixelOf = [&driver](double x) { return driver.plot().pointOf(x, 100).x(); };
    QVERIFY(std::abs(pixelOf(100) + pixelOf(400) - 2 * pixelOf(200)) <= 2);

    const int span = pixelOf(400) - pixelOf(100);
    const QPoint pointer = driver.plot().pointOf(200, 400);
    driver.wheel(driver.plot().canvas(), pointer, 2);
    QVERIFY(pixelOf(400) - pixelOf(100) > 2 * span);
    QVERIFY(std::abs(pixelOf(200) - pointer.x()) <= 2);
    driver.choose("Fit All");
    QCOMPARE(pixelOf(400) - pixelOf(100), span);
  }

  void findingsLeadToRowsAndOps() {
    ProfilingDriver driver;
    openDatabase(driver);
    for (const char* expected : {"outlier", "conflicts with row 3", "where"}) {
      driver.press(Qt::Key_F8);
      VERIFY_HAS(driver.details().section('\n', 1, 1), expected);
    }
    auto& rows = driver.child<QTableView>("profile-rows");
    VERIFY_HAS(ProfilingDriver::rowText(rows, rows.currentIndex().row()), "oops");

    auto& findings = driver.child<QTreeView>("findings-list");
    const auto findingOn = [&findings](const QString& text) {
      const QAbstractItemModel& model = *findings.model();
      return model.match(model.index(0, 2), Qt::DisplayRole, text, 1, Qt::MatchContains).value(0);
    };
    driver.clickRow(findings, findingOn("Absent.csv"));
    const auto& keys = driver.child<widgets::DetailsPanel>("mapping-keys");
    QCOMPARE(keys.details().text(), "lost\nkernel_type: Absent");
    driver.clickRow(driver.list("ops"), 4);
    VERIFY_HAS(keys.details().text(), "notes: <b>as typed</b>");
  }

  void accuracyShowsAutoBesideTheDefaultAndLeadsToAGap() {
    ProfilingDriver driver;
    driver.openSample("profiling");
    driver.window().goTo("FusedInferAttentionScore");
    driver.openView("Accuracy");
    const QTableView& methods = driver.list("method-errors");
    QCOMPARE(methods.model()->rowCount(), 10);
    QVERIFY(ProfilingDriver::rowText(methods, 0).startsWith("auto|"));
    QVERIFY(ProfilingDriver::rowText(methods, 1).startsWith("sqrt|"));
    VERIFY_HAS(ProfilingDriver::rowText(methods, 1), "default");

    const QString widest = ProfilingDriver::rowText(driver.list("gaps"), 0).section('|', 1, 1);
    driver.clickRow(driver.list("gaps"), 0);
    QCOMPARE(driver.plot().bands().front().caption, "measure at " + widest);
    QCOMPARE(driver.lines().size(), 6U);
    driver.openView("Rows");
    QCOMPARE(driver.lines().size(), 2U);
  }
};

BATCHSCOPE_SUITE(ProfilingViewsTest);

}  // namespace

}  // namespace batchscope::test

#include "profiling_views_test.moc"
