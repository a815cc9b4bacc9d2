#include <cmath>

#include <QComboBox>
#include <QPushButton>
#include <QSpinBox>
#include <QToolButton>
#include <QTreeView>

#include "tests/gui/driver.h"
#include "tests/support/builders.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "widgets/common/minimap.h"
#include "widgets/common/search_bar.h"
#include "widgets/packing/text_view.h"

namespace batchscope::test {
namespace {

using widgets::theme;

/// Near the top of a chip, clear of its text and its round corners.
QColor colourOfSlot(Driver& driver, int64_t slot, const QString& lane) {
  const QPoint point(driver.pointOfSlot(slot).x(), driver.lanes().laneRect(lane).top() + 2);
  return driver.lanes().grab().toImage().pixelColor(point);
}

QList<int> columnsWith(QWidget& widget, const QColor& colour) {
  const QImage image = widget.grab().toImage();
  QList<int> columns;
  for (int x = 0; x < image.width(); ++x) {
    for (int y = 0; y < image.height() && !columns.endsWith(x); ++y) {
      if (image.pixelColor(x, y) == colour) {
        columns << x;
      }
    }
  }
  return columns;
}

class PackingViewsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void lanesShowWhatEachSlotHolds() {
    Driver driver;
    driver.openSample("tiny");
    QCOMPARE(colourOfSlot(driver, 0, "input_ids"), theme().textToken);
    QCOMPARE(colourOfSlot(driver, 1, "input_ids"), theme().spliced);
    QCOMPARE(colourOfSlot(driver, 9, "labels"), theme().trained);
    QCOMPARE(colourOfSlot(driver, 10, "labels"), theme().track);
    driver.choose("Dark");
    QVERIFY(theme().dark);
    QCOMPARE(colourOfSlot(driver, 10, "labels"), theme().track);
    QVERIFY(columnsWith(driver.rows(), Qt::white).size() < 20);
    driver.choose("Light");
  }

  void slotsAndSourceTokensAreLinkedBothWays() {
    Driver driver;
    driver.openSample("tiny");
    driver.click(driver.lanes(), driver.pointOfSlot(14));
    VERIFY_HAS(driver.details(), "From: row 1, column 3");
    VERIFY_HAS(driver.details(), "Predicts: 4, for slot 15 (row 1, column 4)");
    VERIFY_HAS(driver.details(), "CP rank: 1, as its slot 6");
    QVERIFY(
        columnsWith(driver.rows(), theme().text).contains(driver.rows().tokenRect(9).center().x()));

    driver.click(driver.rows(), driver.rows().tokenRect(4).center());
    VERIFY_HAS(driver.details(), "3 spliced slots: 7 to 9");
    driver.press(Qt::Key_Down);
    VERIFY_HAS(driver.details(), "Becomes: slot 15");
    driver.click(driver.rows(), driver.rows().tokenRect(6).center());
    VERIFY_HAS(driver.details(), "dropped");
  }

  void aDragSelectsARangeAndKeysMoveTheSelection() {
    Driver driver;
    driver.openSample("tiny");
    driver.drag(driver.lanes(), driver.pointOfSlot(13), driver.pointOfSlot(8));
    VERIFY_HAS(driver.details(), "6 slots\nSlots: 8 to 13\nSequences: 0 to 1\nText: 2");
    driver.press(Qt::Key_Right);
    VERIFY_HAS(driver.details(), "Slot 14");
    driver.press(Qt::Key_Comma);
    VERIFY_HAS(driver.details(), "Slots: 12 to 19");
    driver.press(Qt::Key_Comma);
    driver.press(Qt::Key_Period);
    VERIFY_HAS(driver.details(), "Slots: 12 to 19");
    driver.press(Qt::Key_Escape);
    VERIFY_HAS(driver.details(), "2 sequences in 20 slots");
    driver.press(Qt::Key_Left, Qt::AltModifier);
    VERIFY_HAS(driver.details(), "Slots: 12 to 19");
  }

  void zoomingAndPanning() {
    Driver driver;
    driver.openSample("speech");
    const widgets::AxisView& axis = driver.lanes().axis();
    const QPoint point = driver.pointOfSlot(3000);
    const double position = driver.lanes().scale().positionAt(point.x());
    driver.wheel(driver.lanes(), point, 6, Qt::ControlModifier);
    QCOMPARE(axis.window().span, static_cast<double>(axis.length()) / std::pow(1.5, 6));
    QCOMPARE(driver.lanes().scale().positionAt(point.x()), position);

    driver.drag(driver.lanes(), point, point - QPoint(100, 0), Qt::ShiftModifier);
    QCOMPARE(driver.lanes().scale().positionAt(point.x() - 100), position);

    const widgets::AxisWindow before = axis.window();
    driver.press(Qt::Key_D);
    QVERIFY(axis.window().first > before.first);
    driver.press(Qt::Key_A);
    driver.press(Qt::Key_W);
    QCOMPARE(axis.window().span, before.span / 2);
    driver.press(Qt::Key_S);
    QCOMPARE(axis.window().first, before.first);

    auto& minimap = driver.child<widgets::Minimap>();
    driver.click(minimap, {driver.lanes().scale().left + 1, minimap.height() / 2});
    QCOMPARE(axis.window().first, 0.0);
    driver.press(Qt::Key_0, Qt::ControlModifier);
    QVERIFY(axis.showsAll());
  }

  void goToAndFrame() {
    Driver driver;
    driver.openSample("speech");
    driver.press(Qt::Key_L, Qt::ControlModifier);
    driver.answer("2,000");
    VERIFY_HAS(driver.details(), "Slot 2,000");
    const widgets::AxisView& axis = driver.lanes().axis();
    const double close = axis.window().span;

    driver.press(Qt::Key_S);
    driver.press(Qt::Key_D);
    driver.press(Qt::Key_F);
    QCOMPARE(axis.window().centre(), 2000.5);
    QCOMPARE(axis.window().span, 2 * close);
    driver.press(Qt::Key_F);
    QCOMPARE(axis.window().span, close);

    driver.press(Qt::Key_L, Qt::ControlModifier);
    driver.answer("99999");
    VERIFY_HAS(driver.window().message(), QString("from 0 to %1").arg(axis.length() - 1));
  }

  void searchStepsThroughHits() {
    Driver driver;
    driver.openSample("tiny");
    const auto& search = driver.child<widgets::SearchBar>();
    driver.press(Qt::Key_F, Qt::ControlModifier);
    driver.enter(*QApplication::focusWidget(), "100");
    QCOMPARE(search.status(), "1 of 3");
    driver.press(Qt::Key_Return, Qt::ShiftModifier);
    QCOMPARE(search.status(), "3 of 3");
    VERIFY_HAS(driver.details(), "Slot 13");
    driver.enter(*QApplication::focusWidget(), "4 5");
    VERIFY_HAS(driver.details(), "Slot 15");
    driver.enter(*QApplication::focusWidget(), "777");
    QCOMPARE(search.status(), "no hits");
    driver.press(Qt::Key_Escape);
    QVERIFY(driver.lanes().hasFocus());
  }

  void settingsRepackAndTheSelectionFollowsItsToken() {
    Driver driver;
    driver.openSample("tiny");
    driver.click(driver.lanes(), driver.pointOfSlot(15));
    driver.enter(driver.child<QSpinBox>("cp"), "4");
    VERIFY_HAS(driver.details(), "Slot 19\nToken: 4");
    driver.enter(driver.child<QSpinBox>("cp-rank"), "3");
    QVERIFY(colourOfSlot(driver, 0, "input_ids") != theme().textToken);
    QCOMPARE(colourOfSlot(driver, 6, "input_ids"), theme().textToken);

    driver.click(driver.child<QToolButton>("reset-cp"));
    QCOMPARE(driver.child<QSpinBox>("cp").value(), 2);
    driver.enter(driver.child<QSpinBox>("tp"), "8");
    QCOMPARE(driver.window().message(), "");
    QCOMPARE(driver.lanes().axis().length(), 24);

    driver.child<QComboBox>("layout").setFocus();
    driver.press(Qt::Key_Down);
    QCOMPARE(driver.window().message(), "");
    QVERIFY(!driver.child<QSpinBox>("tp").isEnabled());
    VERIFY_HAS(driver.details(), "Slot 20\nToken: 4");
  }

  void aBatchThatCannotBePackedIsStillDrawn() {
    Driver driver;
    driver.openSample("tiny");
    driver.enter(driver.child<QLineEdit>("pad-id"), "none");
    VERIFY_HAS(driver.window().message(), "whole number");
    QCOMPARE(driver.child<QLineEdit>("pad-id").text(), "0");
    driver.enter(driver.child<QLineEdit>("placeholder-id"), "7");
    VERIFY_HAS(driver.window().message(), "1 placeholder (id 7)");
    QCOMPARE(driver.headline(), "Not packed");
    driver.click(driver.rows(), driver.rows().tokenRect(0).center());
    VERIFY_HAS(driver.details(), "1 spliced slot");
    driver.click(driver.child<QToolButton>("reset-placeholder-id"));
    QCOMPARE(driver.window().message(), "");
    VERIFY_HAS(driver.headline(), "16 tokens");
  }

  void aRepackEndsADrag() {
    Driver driver(flags("--tp 1000"));
    driver.openSample("tiny");
    QTest::mousePress(&driver.lanes(), Qt::LeftButton, {}, driver.pointOfSlot(900));
    driver.enter(driver.child<QSpinBox>("tp"), "1");
    QTest::mouseMove(&driver.lanes(), driver.pointOfSlot(3));
    QTest::mouseRelease(&driver.lanes(), Qt::LeftButton);
    VERIFY_HAS(driver.details(), "Slot 19");
  }

  void zoomingTheRowsKeepsTheSelectedOneInSight() {
    Driver driver;
    driver.openSample("speech");
    const int64_t token = 26 * driver.rows().axis().length() - 5;
    driver.click(driver.rows(), driver.rows().tokenRect(token).center());
    driver.press(Qt::Key_1, Qt::ControlModifier);
    QVERIFY(driver.rows().tokenRect(token).height() > 15);
    QVERIFY(driver.rows().rect().contains(driver.rows().tokenRect(token)));
  }

  void aDroppedTokenizerGivesTextToReadAndToFind() {
    const Scratch scratch;
    const std::string tokenizer =
        scratch.write("model/tokenizer.json", R"({"decoder": {"type": "Metaspace"},
      "model": {"vocab": {"<p>": 0, "▁<b>Hel": 1, "lo": 2, "▁there": 3}}})");
    scratch.write("model/tokenizer_config.json", R"({"pad_token": "<p>"})");
    Driver driver;
    driver.drop({scratch.write("b.json", R"({"input_ids": [[0, 3, 1, 2, 3]]})")});
    driver.drop({tokenizer});
    driver.choose("Pack, or Show as Dumped");
    driver.window().workspaces().showView("text");
    VERIFY_HAS(driver.headline(), "4 tokens");
    QCOMPARE(driver.child<widgets::TextView>().text(), " there <b>Hello there");

    driver.enter(driver.child<QLineEdit>("search"), "hello t");
    VERIFY_HAS(driver.details(), "Slot 1\nToken: 1 “ <b>Hel”");
    driver.drop({scratch.write("other/tokenizer.json", "{}")});
    VERIFY_HAS(driver.window().message(), "no tokenizer.json");
    VERIFY_HAS(driver.details(), "<b>Hel");
  }

  void findingsLeadToTheirTokensAndToTheirCure() {
    const Scratch scratch;
    Driver driver(flags("--pad-id 0 --unpad left"));
    driver.drop({scratch.write("b.json", R"({"input_ids": [[5, 0, 0], [6, 7, 0]],
      "labels": [[5, 0, -100], [6, 7, 0]], "attention_mask": [[1, 1, 0], [1, 1, 1]]})")});
    for (const char* slot : {"Slot 1", "Slot 2", "Slot 5", "Slot 1"}) {
      driver.press(Qt::Key_F8);
      VERIFY_HAS(driver.details(), slot);
    }
    driver.press(Qt::Key_F8, Qt::ShiftModifier);
    VERIFY_HAS(driver.details(), "Finding: packing.pad-target-dropped");

    const auto& list = driver.child<QTreeView>("findings-list");
    QCOMPARE(list.currentIndex().data(), "packing.pad-target-dropped");
    driver.click(*list.viewport(), list.visualRect(list.model()->index(0, 0)).center());
    VERIFY_HAS(driver.details(), "Finding: packing.trailing-pad-kept");
    driver.click(driver.child<QPushButton>("cure"));
    QVERIFY(driver.window().workspace().outcome().findings.empty());
    VERIFY_HAS(driver.headline(), "5 tokens");
  }

  void oneOddTokenInSixteenMillionColoursItsPixel() {
    Driver driver;
    driver.openSample("long-context");
    const QList<int> marked = columnsWith(driver.lanes(), theme().warning);
    QVERIFY(!marked.isEmpty() && marked.size() < 12);
    const widgets::AxisScale whole = driver.lanes().scale();
    const QList<int> inMinimap = columnsWith(driver.child<widgets::Minimap>(), theme().warning);

    driver.press(Qt::Key_F8);
    VERIFY_HAS(driver.details(), "index 10,412,873");
    QVERIFY(marked.contains(whole.xOf(10'412'873)) && inMinimap.contains(whole.xOf(10'412'873)));
    driver.press(Qt::Key_Escape);
    QCOMPARE(colourOfSlot(driver, 10'412'873, "input_ids"), theme().warning);
    QVERIFY(!driver.child<widgets::TextView>().rectOfSlot(10'412'873).isEmpty());
    driver.window().workspaces().showView("rows");
    QVERIFY(driver.rows().rect().contains(driver.rows().tokenRect(10'412'873)));
  }

  void exportsMatchTheCli() {
    const Scratch scratch;
    const auto pathOf = [&scratch](const char* name) {
      return QString::fromStdString(scratch.path(name));
    };
    QCOMPARE(runShell(scratch.path(""), "batchscope-cli sample speech -o in.safetensors").exitCode,
             0);
    Driver driver;
    driver.drop({scratch.path("in.safetensors")});
    driver.enter(driver.child<QSpinBox>("cp"), "4");
    driver.enter(driver.child<QSpinBox>("cp-rank"), "1");
    driver.press(Qt::Key_E, Qt::ControlModifier);
    driver.answer(pathOf("window"));
    driver.press(Qt::Key_S, Qt::ControlModifier);
    driver.answer(pathOf("s"));
    QCOMPARE(runShell(scratch.path(""),
                      "batchscope-cli pack in.safetensors --settings s.yaml -o cli.npz && cmp "
                      "cli.npz window.npz")
                 .exitCode,
             0);

    driver.choose("Export View…");
    driver.answer(pathOf("view"));
    QCOMPARE(QImage(pathOf("view.png")).size(), driver.window().workspace().size());

    driver.click(driver.child<QToolButton>("reset-cp"));
    driver.choose("Load Settings…");
    driver.answer(pathOf("s.yaml"));
    QCOMPARE(driver.child<QSpinBox>("cp").value(), 4);
  }
};

BATCHSCOPE_SUITE(PackingViewsTest);

}  // namespace
}  // namespace batchscope::test

#include "packing_views_test.moc"
