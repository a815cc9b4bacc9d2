#include "tests/support/hostile_text.h"

#include "engine/core/text.h"
#include "tests/cli/command_suite.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class HostileTextTest : public CommandSuite {
  Q_OBJECT

 private Q_SLOTS:

  void initTestCase() {
    writeHostileInputs(scratch());
    scratch().write("other.json", R"({"a": [1], "b": [2]})");
    scratch().write("hostile.txt", hostileText);
  }

  void noCommandPrintsAnEscape_data() {
    QTest::addColumn<QString>("arguments");
    const QString labels = R"x( --map "labels=$(cat hostile.txt)")x";
    for (const QString& arguments : QStringList{
             "info batch.json --stats", "diff batch.json other.json",
             "convert batch.json -o out.npz", "decode tokenizer.json --ids 1,1",
             "check batch.json --tokenizer tokenizer.json" + labels,
             "audit batch.json -o report.jsonl --map input_ids=absent",
             "pack batch.json --map input_ids=absent", "curves gemm.csv", "check gemm.csv"}) {
      QTest::newRow(qPrintable(arguments)) << arguments;
      QTest::newRow(qPrintable(arguments + " --json")) << arguments + " --json";
    }
  }

  void noCommandPrintsAnEscape() {
    QFETCH(const QString, arguments);
    const ProgramResult result = cli(arguments + "; cat report.jsonl; rm report.jsonl");
    const QString printed = result.out + result.err;
    QVERIFY2(printed.contains("evil") && !printed.contains('\x1b'), qPrintable(printed));
  }

  void aQuotedWordComesBackFromTheShellAsItWas() {
    for (const std::string_view word :
         {hostileText, std::string_view("it's \\ \"é\" *"), std::string_view("a\nb\xff\\")}) {
      const std::string quoted = shellQuoted(word);
      QCOMPARE(printable(quoted), quoted);
      scratch().write("echo.sh", "printf %s " + quoted + " >echoed");
      QCOMPARE(run("bash echo.sh").exitCode, 0);
      QCOMPARE(contentOf(scratch().path("echoed")), word);
    }
    QVERIFY(!scratch().fileNames().contains("owned"));
  }
};

BATCHSCOPE_SUITE(HostileTextTest);

}  // namespace
}  // namespace batchscope::test

#include "hostile_text_test.moc"
