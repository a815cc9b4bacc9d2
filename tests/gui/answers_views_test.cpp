#include <QComboBox>
#include <QTabBar>

#include "tests/gui/driver.h"
#include "tests/support/builders.h"
#include "tests/support/suite.h"
#include "widgets/common/theme.h"
#include "widgets/packing/answers_view.h"
#include "widgets/packing/assumptions_bar.h"

namespace batchscope::test {
namespace {

using widgets::AnswersView;

/// The names of the lower views that are offered, with a star on the one that shows.
QString lowerViewsOffered(Driver& driver) {
  const auto& tabs = driver.child<QTabBar>("lower-views");
  QStringList names;
  for (int tab = 0; tab < tabs.count(); ++tab) {
    if (tabs.isTabVisible(tab)) {
      names << tabs.tabText(tab) + (tab == tabs.currentIndex() ? "*" : "");
    }
  }
  return names.join(' ');
}

/// Rows of 8 slots. The answers agree in their first token, so each pair shares 4.
constexpr const char* twoPairsJson = R"({
  "prompt_input_ids": [[11, 12, 13], [14, 15, 16]],
  "chosen_input_ids": [[20, 21, 22, 23, 24], [40, 41, 42, 43, 44]],
  "rejected_input_ids": [[20, 31, 32, 33, 34], [40, 51, 52, 53, 54]]})";

class AnswersViewsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void onlyPairsAndRolloutsHaveItAndTheyOpenInIt() {
    Driver driver;
    driver.openSample("pair");
    QCOMPARE(lowerViewsOffered(driver), "Rows Text Attention Sequences Answers*");
    driver.press(Qt::Key_K, Qt::ControlModifier);
    QCOMPARE(lowerViewsOffered(driver), "Rows* Text Attention Sequences");
    driver.openSample("rollout");
    QCOMPARE(lowerViewsOffered(driver), "Rows Text Attention Sequences Answers*");
    driver.press(Qt::Key_F6);
    QCOMPARE(lowerViewsOffered(driver), "Rows* Text Attention Sequences Answers");

    driver.window().workspaces().showView("answers");
    driver.openSample("chat");
    QCOMPARE(lowerViewsOffered(driver), "Rows Text* Attention Sequences");
    driver.openSample("pair");
    QCOMPARE(lowerViewsOffered(driver), "Rows Text Attention Sequences Answers*");
    driver.openSample("chat");
    for (int presses = 0; presses < 3; ++presses) {
      driver.press(Qt::Key_F6);
    }
    QCOMPARE(lowerViewsOffered(driver), "Rows* Text Attention Sequences");
  }

  void aPairStandsSideBySideFromWhereItParts() {
    const Scratch scratch;
    Driver driver;
    driver.drop({scratch.write("b.json", twoPairsJson)});
    auto& answers = driver.child<AnswersView>();
    QCOMPARE(answers.text().simplified(),
             "11 12 13 20 21 22 23 24 31 32 33 34 14 15 16 40 41 42 43 44 51 52 53 54");
    VERIFY_HAS(answers.headings().join('|'),
               "Pair 1 · 4 shared tokens|chosen, 4 tokens|rejected, 4 tokens");
    const QRect chosen = answers.rectOfSlot(4);
    const QRect rejected = answers.rectOfSlot(20);
    QCOMPARE(chosen.top(), rejected.top());
    QVERIFY(chosen.right() < answers.width() / 4 && rejected.left() > answers.width() * 2 / 5);

    driver.click(answers, rejected.center());
    VERIFY_HAS(driver.details(), "Row 2, index 4\nToken: 31");
    driver.press(Qt::Key_Right);
    VERIFY_HAS(driver.details(), "Token: 32");
    driver.click(answers, rejected.center() - QPoint(0, rejected.height() + 4));
    VERIFY_HAS(driver.details(), "Slots: 16 to 23");

    // The fold shows the chosen answer's copy of the prompt, until the other one is selected.
    QVERIFY(answers.rectOfSlot(17).isEmpty());
    driver.click(driver.lanes(), driver.pointOfSlot(17));
    QVERIFY(!answers.rectOfSlot(17).isEmpty());
  }

  void theSharedTokensUnfoldByMouseAndByKey() {
    Driver driver;
    driver.openSample("pair");
    auto& answers = driver.child<AnswersView>();
    const QString folded = answers.text();
    QVERIFY(!folded.section('\n', 0, 0).contains("user:"));
    driver.click(answers, answers.rectOfFold(0).center());
    VERIFY_HAS(answers.text().section('\n', 0, 0), "<turn> user:");
    driver.press(Qt::Key_Return);
    QCOMPARE(answers.text(), folded);

    driver.wheel(answers, answers.rect().center(), -3);
    QVERIFY(answers.rectOfFold(0).isEmpty());
    driver.wheel(answers, answers.rect().center(), 3);
    QCOMPARE(answers.text(), folded);
  }

  void everySlotOfARolloutCanBeBroughtIntoSight() {
    Driver driver;
    driver.window().resize(1280, 720);
    driver.openSample("rollout");
    auto& answers = driver.child<AnswersView>();
    for (int64_t slot = 0; slot < driver.lanes().axis().length(); slot += 7) {
      driver.window().goTo(QString::number(slot));
      const QRect place = answers.rectOfSlot(slot);
      QVERIFY2(!place.isEmpty() && answers.rect().contains(place.center()),
               qPrintable(QString::number(slot)));
    }
  }

  void eachCompletionHasItsAdvantage() {
    const Scratch scratch;
    Driver driver;
    const std::string rollout = R"({
      "prompt_ids": [[11, 12], [11, 12], [11, 12]], "prompt_mask": [[1, 1], [1, 1], [1, 1]],
      "completion_ids": [[20, 21, 22], [20, 31, 32], [20, 41, 0]],
      "completion_mask": [[1, 1, 1], [1, 1, 1], [1, 1, 0]], "advantages": )";
    driver.drop({scratch.write("rows.json", rollout + "[1.25, -0.5, NaN]}")});
    QCOMPARE(driver.child<AnswersView>().headings().join('|'),
             "Group 0 · 2 shared tokens|sequence 0, 3 tokens, advantage +1.25|"
             "sequence 1, 3 tokens, advantage -0.5|sequence 2, 2 tokens, advantage NaN");
    driver.drop({scratch.write("tokens.json", rollout + "[[2, 2, 2], [-1, 0.5, 1], [3, 3, 0]]}")});
    VERIFY_HAS(driver.child<AnswersView>().headings().join('|'),
               "advantage +2|sequence 1, 3 tokens, advantage -1 to +1|"
               "sequence 2, 2 tokens, advantage +3");
  }

  void anOffenderIsMarkedAndReached() {
    const Scratch scratch;
    Driver driver(flags("--vocab-size 54"));
    driver.drop({scratch.write("b.json", twoPairsJson)});
    driver.press(Qt::Key_F8);
    VERIFY_HAS(driver.details(), "Row 3, index 7\nFinding: ");
    driver.press(Qt::Key_Escape);
    auto& answers = driver.child<AnswersView>();
    const auto underlineOf = [&answers](int64_t slot) {
      const QRect place = answers.rectOfSlot(slot);
      return answers.grab().toImage().pixelColor(place.center().x(), place.bottom());
    };
    QCOMPARE(underlineOf(31), widgets::theme().error);
    QCOMPARE(underlineOf(30), widgets::theme().trained);
  }

  void aPairWhosePromptsDifferIsMarkedWhereTheyPart() {
    const Scratch scratch;
    Driver driver(flags("--task preference"));
    driver.drop({scratch.write("b.json", R"({
      "input_ids": [[11, 12, 13, 14, 15, 21, 22], [11, 12, 19, 14, 15, 31, 32]],
      "completion_mask": [[0, 0, 0, 0, 0, 1, 1], [0, 0, 0, 0, 0, 1, 1]]})")});
    auto& answers = driver.child<AnswersView>();
    const QRect place = answers.rectOfSlot(9);
    QCOMPARE(answers.grab().toImage().pixelColor(place.center().x(), place.bottom()),
             widgets::theme().warning);
    driver.press(Qt::Key_F8);
    VERIFY_HAS(driver.details(), "Row 1, index 2\nFinding: rl.pair-prompts-differ");
  }

  void theTrainerAndTheTaskAreStatedAndCanBeChanged() {
    Driver driver;
    driver.window().resize(1280, 720);
    driver.openSample("rollout");
    QCOMPARE(driver.child<QComboBox>("task").currentText(), "rollout");
    for (const QComboBox* box :
         driver.child<widgets::AssumptionsBar>().findChildren<QComboBox*>()) {
      QVERIFY2(box->width() >= box->sizeHint().width(), qPrintable(box->accessibleName()));
    }
    QCOMPARE(driver.window().width(), 1280);

    driver.pick("task", "causal");
    QCOMPARE(driver.child<QComboBox>("task").currentText(), "causal");
    QVERIFY(!lowerViewsOffered(driver).contains("Answers"));
    driver.pick("task", "detect");
    QCOMPARE(driver.child<QComboBox>("task").currentText(), "rollout");

    const QString detected = driver.child<QComboBox>("trainer").currentText();
    driver.pick("trainer", "torchtune");
    QCOMPARE(driver.window().document().userSettings().text(intake::trainerOption), "torchtune");
    driver.pick("trainer", "detect");
    QCOMPARE(driver.child<QComboBox>("trainer").currentText(), detected);
  }
};

BATCHSCOPE_SUITE(AnswersViewsTest);

}  // namespace
}  // namespace batchscope::test

#include "answers_views_test.moc"
