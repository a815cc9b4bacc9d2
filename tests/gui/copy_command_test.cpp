#include <QApplication>
#include <QClipboard>

#include "tests/gui/driver.h"
#include "tests/support/hostile_text.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

QString copiedCommand(Driver& driver) {
  QApplication::clipboard()->clear();
  driver.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
  return QApplication::clipboard()->text();
}

/// The status bar has the copied line in its place.
QString headlineOf(Driver& driver) {
  return driver.window().workspace().outcome().headline;
}

/// In an empty folder. A file named `owned` shows that a name was run.
ProgramResult runCopied(const QString& line) {
  const Scratch scratch;
  scratch.write("line.sh", line.toStdString());
  return runShell(scratch.path(""),
                  "TMPDIR=$PWD bash line.sh; code=$?; test ! -e owned || code=9; exit $code");
}

class CopyCommandTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void theLineGivesWhatIsOnScreen_data() {
    QTest::addColumn<QString>("sample");
    QTest::addColumn<QString>("area");
    QTest::addColumn<QString>("view");
    QTest::addColumn<QString>("printed");
    const auto add = [](const char* sample, const char* area, const char* view,
                        const char* printed) {
      QTest::addRow("%s in %s %s", sample, area, view) << sample << area << view << printed;
    };
    add("speech", "packing", "", "packed as THD");
    add("micro-batches", "packing", "", "error");
    add("video-collapsed", "positions", "", "positions.");
    add("street", "bev", "", "by camera");
    add("street-faulty", "bev", "", "bev.");
    add("lengths", "plan", "", "efficiency");
    add("tiny", "tensors", "", "input_ids");
    add("profiling", "profiling", "rows", "profiling.outlier");
    add("profiling", "profiling", "query", "INTERPOLATED");
    add("profiling", "profiling", "accuracy", "left out in turn");
    add("trtllm", "trtllm", "paths", "prompt 0");
    add("trtllm", "trtllm", "tree", "trtllm.engine-config");
    add("run", "run", "", "packing.padding-supervised");
  }

  void theLineGivesWhatIsOnScreen() {
    QFETCH(const QString, sample);
    QFETCH(const QString, area);
    QFETCH(const QString, view);
    QFETCH(const QString, printed);
    Driver driver;
    driver.openSample(sample.toStdString());
    driver.window().workspaces().choose(area.toStdString());
    driver.window().workspace().showView(view.toStdString());
    driver.settle();

    const QString line = copiedCommand(driver);
    const ProgramResult result = runCopied(line);
    QVERIFY2(result.exitCode == 0 || result.exitCode == 1, qPrintable(line + '\n' + result.err));
    VERIFY_HAS(result.out, printed);
    if (area == "packing" || area == "plan" || area == "bev") {
      VERIFY_HAS(result.out, headlineOf(driver));
    }
  }

  void itHasTheFlagsThatTheCommandTakes() {
    Driver driver(flags("--cp 2 --ignore-index -1 --rtol 0.5 --fail-on warning"));
    driver.openSample("tiny");
    QCOMPARE(copiedCommand(driver).section("; ", 1),
             "batchscope-cli pack tiny.safetensors --cp 2 --ignore-index=-1");
  }

  void aDumpOfARunIsCheckedByItself() {
    Driver driver;
    driver.openSample("run");
    driver.press(Qt::Key_PageDown);
    const ProgramResult result = runCopied(copiedCommand(driver));
    VERIFY_HAS(result.out, headlineOf(driver));
    VERIFY_HAS(result.out, "run-sample/");
  }

  void namesAndPastedTextAreQuoted() {
    const Scratch scratch;
    writeHostileInputs(scratch);
    const std::string batch = contentOf(scratch.path("batch.json"));
    Driver driver;
    driver.drop({scratch.write("it's $(touch owned).json", batch)});
    driver.window().document().changeSetting(options::map, {"labels=" + std::string(hostileText)});
    driver.settle();
    const QString line = copiedCommand(driver);
    QVERIFY(!line.contains('\x1b'));
    VERIFY_HAS(runCopied(line).out, "packing.label-leak");
    QCOMPARE(runCopied(line).exitCode, 1);

    driver.window().document().open({.name = "pasted", .text = batch});
    driver.settle();
    VERIFY_HAS(runCopied(copiedCommand(driver)).out, headlineOf(driver));
  }

  void whatHasNoCommandSaysSo() {
    Driver driver;
    driver.choose("Type a Prompt's Layout");
    QCOMPARE(copiedCommand(driver), "");
    VERIFY_HAS(driver.window().message(), "no typed layout");
  }
};

BATCHSCOPE_SUITE(CopyCommandTest);

}  // namespace
}  // namespace batchscope::test

#include "copy_command_test.moc"
