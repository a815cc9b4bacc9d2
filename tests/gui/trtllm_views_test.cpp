#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QPushButton>
#include <QTableView>
#include <QTimer>

#include "tests/gui/driver.h"
#include "tests/support/suite.h"
#include "tests/support/tree_case.h"
#include "widgets/common/list_table.h"
#include "widgets/trtllm/beams_view.h"
#include "widgets/trtllm/path_button.h"

namespace batchscope::test {
namespace {

class TreeDriver : public Driver {
 public:
  using Driver::Driver;

  widgets::PathButton& path(const QString& key) {
    return child<widgets::PathButton>("path-" + key);
  }

  QTableView& pairings() { return child<widgets::ListTable>("pairings").view(); }

  QString command() { return window().findChild<QLineEdit*>("command")->text(); }

  void clickToken(widgets::TokenPlace place) {
    auto& beams = child<widgets::BeamsView>();
    click(*beams.viewport(), beams.rectOf(place).center());
  }

  void clickPairing(int row, int column) {
    click(*pairings().viewport(),
          pairings().visualRect(pairings().model()->index(row, column)).center());
  }
};

class TrtllmViewsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aPresetLeadsToItsBeams() {
    const TreeCase tree;
    tree.write(sidecarOf(TreeCase::twoBeams, trtllm::Content::LogProbs),
               npyFile(R"({"descr": "<f4", "fortran_order": False, "shape": (2, 2, 2)})",
                       bytesOf(std::vector<float>{-1, -2, -1, -0.5, -3, -4, -3, -4})));
    TreeDriver driver;
    driver.drop({tree.root()});
    driver.pick("preset", "Beam width 2");
    QCOMPARE(driver.path("results").text(), TreeCase::twoBeams);
    QCOMPARE(driver.path("results").state(), "present");
    QCOMPARE(driver.path("log_probs").state(), "present");
    QCOMPARE(driver.path("cum_log_probs").state(), "absent");
    VERIFY_HAS(driver.command(), "--base --beam 2");

    driver.clickToken({.prompt = 0, .beam = 1, .column = 4});
    VERIFY_HAS(driver.details(), "Prompt 0, beam 1, step 1");
    VERIFY_HAS(driver.details(), "parts at step 1 · ends after 2");
    VERIFY_HAS(driver.details(), "-0.5 (p = 0.607)");
    driver.press(Qt::Key_C, Qt::ControlModifier);
    QCOMPARE(QApplication::clipboard()->text(), "[10, 13]");
    driver.window().goTo("1,1,0");
    VERIFY_HAS(driver.details(), "same as beam 0");
  }

  void thePathsFollowTheForm() {
    const TreeCase tree;
    TreeDriver driver;
    driver.drop({tree.root()});
    QCOMPARE(driver.child<QComboBox>("preset").currentText(), "Base");
    driver.pick("dtype", "bf16");
    QCOMPARE(driver.child<QComboBox>("preset").currentIndex(), -1);
    VERIFY_HAS(driver.path("engine").text(), "bf16_plugin_packed_paged");
    QCOMPARE(driver.path("engine").state(), "missing");
    QCOMPARE(driver.path("input").state(), "present");
    QCOMPARE(driver.window().workspace().outcome().findings.size(), 2U);
    driver.clickToken({.prompt = 1, .column = 1});
    VERIFY_HAS(driver.details(), "Prompt 1, token 1");
  }

  void aCellOfTheTreeChoosesItsSpec() {
    TreeDriver driver;
    driver.openSample("trtllm");
    driver.enter(driver.child<QLineEdit>("tree-filter"), "GPT2 lora fmha");
    QCOMPARE(driver.pairings().model()->rowCount(), 1);
    driver.enter(driver.child<QLineEdit>("tree-filter"), "no such words");
    VERIFY_HAS(driver.child<QLabel>("no-pairings").text(), "No row has");
    driver.enter(driver.child<QLineEdit>("tree-filter"), "lora");
    driver.clickPairing(0, 5);
    VERIFY_HAS(driver.command(), "--base --beam 2 --lora");
    driver.child<widgets::BeamsView>().setFocus();
    driver.press(Qt::Key_F7);
    VERIFY_HAS(driver.details(), "Beam 0 has");
    VERIFY_HAS(driver.details(), "Text");
  }

  void aFindingLeadsToItsTokenInAnotherSpec() {
    const TreeCase tree;
    tree.write(TreeCase::twoBeams,
               npyOfIds({{1, 2, 3, 9}, {1, 2, 3, 9}, {4, 5, 9, endOfText}, {4, 6, 9, endOfText}}));
    TreeDriver driver;
    driver.drop({tree.root()});
    driver.press(Qt::Key_F8);
    VERIFY_HAS(driver.details(), "Row 3, prompt token 1");
    VERIFY_HAS(driver.details(), "5, as in the prompt");
  }

  void oneClickShowsThePromptsInPacking() {
    const TreeCase tree;
    TreeDriver driver;
    driver.drop({tree.root()});
    driver.click(driver.child<QPushButton>("show-packed"));
    VERIFY_HAS(driver.headline(), "2 sequences · 5 tokens");
    driver.click(driver.lanes(), driver.pointOfSlot(3));
    VERIFY_HAS(driver.details(), "Sequence: 1, token 0 of 2");

    driver.window().workspaces().choose("trtllm");
    driver.click(driver.child<QPushButton>("show-padded"));
    QCOMPARE(driver.window().workspace().area().name, "packing");
    QCOMPARE(tensorIn(*driver.window().document().dump(), "input_ids").typeText(), "int32 [2, 3]");
  }

  void oneClickShowsAFileInTensors() {
    const TreeCase tree;
    TreeDriver driver(flags("--base"));
    driver.drop({tree.root()});
    driver.click(driver.path("results"));
    QCOMPARE(driver.window().workspace().area().name, "tensors");
    VERIFY_HAS(driver.details(), "[2, 6]");
    driver.window().workspaces().choose("trtllm");
    QCOMPARE(driver.path("results").state(), "present");
  }

  void theSpecIsSavedWithTheSettings() {
    const TreeCase tree;
    const QString file = QString::fromStdString(tree.path("settings.yaml"));
    TreeDriver driver;
    driver.drop({tree.root()});
    driver.pick("preset", "LoRA");
    driver.window().saveSettings(file);
    driver.pick("preset", "Base");
    driver.window().loadSettings(file);
    driver.settle();
    QCOMPARE(driver.child<QComboBox>("preset").currentText(), "LoRA");
  }

  void aReloadSeesNewFiles() {
    const TreeCase tree;
    TreeDriver driver(flags("--base --lora"));
    driver.drop({tree.root()});
    QCOMPARE(driver.path("engine").state(), "missing");
    tree.addEngine("models/rt_engine/gpt2/fp16_plugin_packed_paged_lora/tp1-pp1-cp1-gpu");
    driver.choose("Reload");
    QCOMPARE(driver.path("engine").state(), "present");
  }

  void theWindowAnswersWhileALargeTreeIsScanned() {
    const TreeCase tree;
    const std::string results = contentOf(tree.path(TreeCase::results));
    for (int ranks = 1; ranks <= 2000; ++ranks) {
      tree.write(fmt::format("data/gpt2/sampling/output_tokens_fp16_paged_tp{}_pp1.npy", ranks),
                 results);
    }
    TreeDriver driver;
    bool answeredMeanwhile = false;
    QTimer timer;
    connect(&timer, &QTimer::timeout, this, [&] {
      answeredMeanwhile = answeredMeanwhile || (driver.window().document().tree() &&
                                                !driver.window().workspace().outcome().wasChecked);
    });
    timer.start(0);
    driver.drop({tree.root()});
    QVERIFY(answeredMeanwhile);
    VERIFY_HAS(driver.headline(), "2,002 results files");
    QCOMPARE(driver.pairings().model()->rowCount(), 2001);
  }
};

BATCHSCOPE_SUITE(TrtllmViewsTest);

}  // namespace
}  // namespace batchscope::test

#include "trtllm_views_test.moc"
