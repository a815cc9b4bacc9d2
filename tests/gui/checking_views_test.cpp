#include <QAbstractItemModelTester>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QPushButton>
#include <QSpinBox>
#include <QTableView>
#include <QToolButton>

#include "app/gui/shell/settle.h"
#include "tests/gui/driver.h"
#include "tests/support/builders.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "widgets/common/plot.h"
#include "widgets/common/severity_icon.h"
#include "widgets/common/theme.h"
#include "widgets/packing/attention_view.h"
#include "widgets/packing/figures_view.h"
#include "widgets/packing/text_view.h"
#include "widgets/plan/bins_view.h"

namespace batchscope::test {
namespace {

QStringList rulesShown(Driver& driver) {
  QStringList rules;
  for (const Finding& finding : driver.window().workspace().outcome().findings) {
    rules << QString::fromUtf8(finding.rule->id);
  }
  return rules;
}

void pick(Driver& driver, const QString& box, const QString& item) {
  auto& choices = driver.child<QComboBox>(box);
  choices.setCurrentText(item);
  Q_EMIT choices.activated(choices.currentIndex());
  driver.settle();
}

class CheckingViewsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void theGreenTickNeedsJudgedLabels() {
    const Scratch scratch;
    Driver driver;
    const auto showsTick = [&driver] {
      const auto picture = [](const QIcon& icon) { return icon.pixmap(16).toImage(); };
      return picture(driver.child<QToolButton>("verdict").icon()) == picture(widgets::cleanIcon());
    };
    driver.drop({scratch.write("bare.json", R"({"input_ids": [[21, 35, 17, 48, 52]]})")});
    QCOMPARE(driver.child<QToolButton>("verdict").text(), "no labels in this dump");
    QVERIFY(!showsTick());
    const QToolButton& unchecked = driver.child<QToolButton>("unchecked");
    VERIFY_HAS(unchecked.toolTip(), "Settings ▸ BOS id");
    QVERIFY(!unchecked.toolTip().contains("--"));

    driver.drop({scratch.write(
        "named.json", R"({"input_ids": [[21, 35, 17, 48, 52]], "gold": [[21, 35, 17, 48, 52]]})")});
    QCOMPARE(rulesShown(driver), QStringList{"packing.unjudged"});
    driver.click(driver.child<QPushButton>("cure"));
    QCOMPARE(driver.child<QToolButton>("verdict").text(), "no findings in labels");
    QVERIFY(showsTick());
  }

  void theVerdictCoversEveryBatchUntilOneIsChosen() {
    const Scratch scratch;
    Driver driver;
    const auto picture = [](const QIcon& icon) { return icon.pixmap(16).toImage(); };
    const auto verdict = [&driver] { return driver.child<QToolButton>("verdict").text(); };
    driver.drop({scratch.write("two.json", R"({
      "a": {"input_ids": [[21, 35, 17, 48, 52]], "labels": [[-100, -100, 17, 48, 52]]},
      "b": {"input_ids": [[21, 35, 17, 48, 52]]}})")});
    QCOMPARE(verdict(), "no labels in 1 of 2 batches; no findings in labels");
    QVERIFY(!driver.window().workspace().outcome().isVouchedFor);
    const QComboBox& batches = driver.child<QComboBox>("batch");
    QCOMPARE(picture(batches.itemIcon(0)), picture(widgets::cleanIcon()));
    QCOMPARE(picture(batches.itemIcon(1)), picture(widgets::unjudgedIcon()));

    driver.window().document().changeSetting(options::batch, {"a"});
    driver.settle();
    QCOMPARE(verdict(), "no findings in labels");
    QVERIFY(driver.window().workspace().outcome().isVouchedFor);

    driver.drop({scratch.write("warned.json", R"({
      "a": {"input_ids": [[21, 35, 17, 48, 52]], "labels": [[-100, -100, 17, 48, 52]]},
      "b": {"input_ids": [[21, 35, 17, 48]], "labels": [[35, 17, 48, 5]]}})")});
    QCOMPARE(verdict(), "findings in 1 other batch; none in this one");
    QVERIFY(!driver.window().workspace().outcome().isVouchedFor);
  }

  void aBatchThatCannotBeDrawnStillShowsItsFindings() {
    const Scratch scratch;
    Driver driver;
    driver.drop({scratch.write("padding.json", R"({"input_ids": [[0, 0, 0, 0]],
      "attention_mask": [[0, 0, 0, 0]], "labels": [[5, 5, 5, 5]],
      "position_ids": [[[0, 0, 0, 0]], [[0, 0, 0, 0]], [[0, 0, 0, 0]]]})")});
    QCOMPARE(driver.window().workspace().title(), "Positions");
    QVERIFY(rulesShown(driver).contains("packing.empty"));
    VERIFY_HAS(driver.child<QToolButton>("verdict").text(), "2 errors");
  }

  void aTableOfLengthsOpensAsAPlan() {
    const Scratch scratch;
    Driver driver;
    driver.drop({scratch.write("lengths.csv", ",length\n0,700\n1,900\n")});
    VERIFY_HAS(driver.headline(), "2 sequences · 1,600 tokens");
  }

  void aFaultySampleLeadsToItsOffendingToken() {
    Driver driver;
    driver.openSample("label-leak");
    const HostArray<int64_t> offenders =
        driver.window().workspace().outcome().findings.at(0).offenders;
    QCOMPARE(offenders.size(), 7);
    for (const int64_t slot : offenders) {
      driver.press(Qt::Key_F8);
      VERIFY_HAS(driver.details(),
                 QString("Row 0, index %1\nFinding: packing.label-leak\nExpected: label -100\n"
                         "Actual: label 1 “<turn>”")
                     .arg(slot));
      QVERIFY(driver.lanes().scale().visible().contains(slot));
      QVERIFY(!driver.child<widgets::TextView>().rectOfSlot(slot).isEmpty());
    }
    driver.press(Qt::Key_Escape);
    const QPoint band(driver.pointOfSlot(offenders[6]).x(),
                      driver.lanes().laneRect("labels").top() + 1);
    QCOMPARE(driver.lanes().grab().toImage().pixelColor(band), widgets::theme().error);
  }

  void assumptionsAreStatedAndCanBeChanged() {
    Driver driver;
    driver.openSample("double-shift");
    QCOMPARE(driver.child<QComboBox>("labels").currentText(), "unshifted (guess)");
    driver.click(driver.child<QPushButton>("cure"));
    QCOMPARE(rulesShown(driver), QStringList());
    QCOMPARE(driver.child<QComboBox>("labels").currentText(), "shifted");

    driver.openSample("chat");
    QCOMPARE(driver.child<QComboBox>("dialect").currentText(), "hf-flatten");
    pick(driver, "dialect", "padded");
    VERIFY_HAS(driver.headline(), "1 sequence ");
    QVERIFY(rulesShown(driver).contains("packing.position-break"));

    driver.click(driver.child<QToolButton>("unchecked"));
    VERIFY_HAS(driver.child<QLabel>("unchecked-rules").text(), "cp-divisible");
  }

  void theUncheckedRulesScrollInsteadOfGrowingTheWindow() {
    Driver driver;
    driver.openSample("label-leak");
    gui::settle(driver.window());
    const int before = driver.window().minimumSizeHint().height();
    driver.click(driver.child<QToolButton>("unchecked"));
    QVERIFY(driver.window().minimumSizeHint().height() <=
            before + 3 * driver.window().fontMetrics().height());
  }

  void thePackSwitchAlwaysLeadsBack() {
    const Scratch scratch;
    Driver driver;
    driver.openSample("tiny");
    QVERIFY(driver.child<QCheckBox>("pack").isChecked());
    driver.press(Qt::Key_K, Qt::ControlModifier);
    QCOMPARE(driver.lanes().axis().length(), 12);

    driver.drop({scratch.write("b.json", R"({"labels": [1, 2], "cu_seqlens": [0, 2]})")});
    VERIFY_HAS(driver.headline(), "2 tokens");
    driver.press(Qt::Key_K, Qt::ControlModifier);
    VERIFY_HAS(driver.window().message(), "no input_ids");
    driver.click(driver.child<QCheckBox>("pack"),
                 {8, driver.child<QCheckBox>("pack").height() / 2});
    QCOMPARE(driver.window().message(), "");
    VERIFY_HAS(driver.headline(), "2 tokens");
  }

  void theFirstBatchWithAnErrorOpens() {
    Driver driver;
    driver.openSample("micro-batches");
    QCOMPARE(driver.child<QComboBox>("batch").currentText(), "Batch 2");
    driver.press(Qt::Key_F8);
    VERIFY_HAS(driver.details(), "packing.padding-supervised");
    driver.press(Qt::Key_BracketRight, Qt::ControlModifier);
    QCOMPARE(driver.child<QComboBox>("batch").currentText(), "Batch 3");
    QCOMPARE(rulesShown(driver), QStringList());
    VERIFY_HAS(driver.details(), "6 sequences in 6 rows");
  }

  void textIsLinkedFoldedAndCopied() {
    Driver driver;
    driver.openSample("speech");
    driver.press(Qt::Key_F6);
    auto& text = driver.child<widgets::TextView>();
    VERIFY_HAS(text.text(), "[<audio> × ");
    driver.drag(text, text.rectOfSlot(0).center(), text.rectOfSlot(1).center());
    VERIFY_HAS(driver.details(), "Slots: 0 to 1");
    driver.press(Qt::Key_C, Qt::ControlModifier);
    QCOMPARE(QApplication::clipboard()->text(), "<turn> user:");

    const QString top = text.text();
    driver.wheel(text, text.rect().center(), -4);
    QVERIFY(text.text() != top);
    driver.wheel(text, text.rect().center(), 4);
    QCOMPARE(text.text(), top);
  }

  void aLeakShowsInTheAttentionView() {
    Driver driver;
    driver.openSample("mask-leak");
    auto& attention = driver.child<widgets::AttentionView>();
    const int64_t first = driver.window().workspace().outcome().findings.at(0).offenders[0];
    const QImage picture = attention.grab().toImage();
    QCOMPARE(picture.pixelColor(attention.pointOfPair(first + 20, first - 20)),
             widgets::theme().error);
    QCOMPARE(picture.pixelColor(attention.pointOfPair(first + 20, 5)), widgets::theme().track);
    driver.click(attention, attention.pointOfPair(first + 20, first - 20));
    VERIFY_HAS(driver.details(), "packing.mask-crosses-boundary");
  }

  void theSequencesTableSortsAndSelects() {
    const Scratch scratch;
    Driver driver(flags("--cp 2"));
    driver.drop({scratch.write("b.json", R"({"input_ids": [5, 6, 7, 8, 1, 2, 3, 4, 5, 6, 7, 8],
      "cu_seq_lens_q": [0, 4, 12]})")});
    auto& table = driver.child<QTableView>("sequences");
    const QAbstractItemModelTester tester(table.model());
    table.sortByColumn(2, Qt::DescendingOrder);
    driver.click(*table.viewport(), table.visualRect(table.model()->index(0, 2)).center());
    VERIFY_HAS(driver.details(), "Slots: 4 to 11");
    driver.click(driver.lanes(), driver.pointOfSlot(1));
    QCOMPARE(table.currentIndex().row(), 1);
    VERIFY_HAS(driver.child<widgets::FiguresView>().rankText(),
               "Rank 1: 6 tokens, 0 trained, 23 attention pairs");
    driver.choose("Close");
    QCOMPARE(table.model()->rowCount(), 0);
  }

  void everyViewDrawsBrokenBatches() {
    const Scratch scratch;
    Driver driver;
    for (
        const char* json :
        {R"({"input_ids": [1, 2, 3], "cu_seqlens": [7, -5, 9000000000000000000, 1]})",
         R"({"input_ids": [[1, 2], [3, 4]], "attention_mask": [[0, 0], [0, 0]]})",
         R"({"labels": [[-9], [4]], "position_ids": [[-9000000000000000000], [9000000000000000000]]})"}) {
      driver.drop({scratch.write("b.json", json)});
      QVERIFY(driver.window().workspace().hasResult());
      for (const char* view : {"rows", "text", "attention", "sequences", "answers"}) {
        driver.window().workspaces().showView(view);
        driver.press(Qt::Key_F8);
        QVERIFY(!driver.window().grab().isNull());
      }
    }
    driver.drop({scratch.write("empty.json", R"({"input_ids": [[]], "cu_seqlens": [0]})")});
    QCOMPARE(rulesShown(driver), (QStringList{"packing.empty", "packing.cu-order"}));
  }

  void thePlanFollowsItsCurveAndExportsWhatTheCliDoes() {
    const Scratch scratch;
    Driver driver;
    driver.drop({scratch.write("l.json", R"({"lengths": [3, 8, 1, 6, 3, 2, 9]})")});
    auto& curve = driver.child<widgets::Plot>();
    driver.click(curve.canvas(), curve.pointOf(12, 0.5));
    VERIFY_HAS(driver.details(), "7 sequences in rows of 12");

    driver.enter(driver.child<QLineEdit>("capacity"), "10");
    auto& bins = driver.child<widgets::BinsView>();
    driver.click(bins, bins.rectOfBin({plan::Strategy::BestFit, 1}).center());
    VERIFY_HAS(driver.details(), "Sequences: 1 (8 slots), 5 (2 slots)");
    driver.press(Qt::Key_E, Qt::ControlModifier);
    driver.answer(QString::fromStdString(scratch.path("window")));
    QCOMPARE(
        runShell(scratch.path(""),
                 "batchscope-cli plan l.json --capacity 10 -o cli.npz && cmp cli.npz window.npz")
            .exitCode,
        0);

    driver.openSample("chat");
    driver.window().workspaces().choose("plan");
    driver.settle();
    VERIFY_HAS(driver.details(), "12 sequences in rows of");
  }
};

BATCHSCOPE_SUITE(CheckingViewsTest);

}  // namespace
}  // namespace batchscope::test

#include "checking_views_test.moc"
