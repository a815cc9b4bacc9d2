#include <QRegularExpression>

#include "engine/formats/write_tensors.h"
#include "tests/cli/command_suite.h"
#include "tests/support/checking.h"
#include "tests/support/photo_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Returns whether there are links within the page, and each leads to exactly one place.
bool allLinksLead(const QString& page) {
  int links = 0;
  for (const QRegularExpressionMatch& link :
       QRegularExpression("href=.#(\\w+)").globalMatch(page)) {
    links += page.count(" id='" + link.captured(1) + "'") == 1 ? 1 : -1000000;
  }
  return links > 0;
}

class PageCommandsTest : public CommandSuite {
  Q_OBJECT

  QString page() const { return QString::fromStdString(contentOf(scratch().path("page.html"))); }

 private Q_SLOTS:

  void aPageChangesNeitherTheOutputNorTheExitCode_data() {
    QTest::addColumn<QString>("sample");
    QTest::addColumn<QString>("command");
    QTest::newRow("a batch") << "label-leak -o in.npz" << "check in.npz";
    QTest::newRow("its text") << "label-leak -o in.npz" << "show in.npz --json";
    QTest::newRow("a dataset") << "dataset -o rows"
                               << "show rows --row 4217 --tokenizer words.json";
    QTest::newRow("a run") << "run -o dumps" << "audit dumps -o report.jsonl";
  }

  void aPageChangesNeitherTheOutputNorTheExitCode() {
    QFETCH(const QString, sample);
    QFETCH(const QString, command);
    QCOMPARE(run("batchscope-cli sample tokenizer -o words.json; batchscope-cli sample " + sample)
                 .exitCode,
             0);
    const ProgramResult plain = cli(command);
    const ProgramResult withPage = cli(command + " --html page.html");
    QCOMPARE(withPage.exitCode, 1);
    QCOMPARE(withPage.out, plain.out);
    QVERIFY(allLinksLead(page()));
  }

  void anInputWithoutTokensGetsItsFindings() {
    VERIFY_EXIT(run("batchscope-cli sample street-faulty -o bev.npz && batchscope-cli check "
                    "bev.npz --html page.html"),
                1, "output-layout");
    QVERIFY(page().contains("bev.output-layout") && !page().contains("The batch"));
  }

  void whatWasNotJudgedIsNotGreen() {
    scratch().write("ids.json", R"({"input_ids": [[4, 5, 6]]})");
    QCOMPARE(cli("check ids.json --html page.html").exitCode, 0);
    QVERIFY(page().contains("tone unjudged") && page().contains("no labels"));
  }

  void aHugeBatchGivesASmallPageThatStillReachesItsFault() {
    constexpr int64_t width = 60000;
    Ints ids(20 * width);
    Ints labels(ids.size());
    for (int64_t slot = 0; slot < std::ssize(ids); ++slot) {
      ids[slot] = 100 + slot * slot % 9973;
      labels[slot] = slot % 2 == 0 ? ids[slot] : -100;
    }
    ids[19 * width + 30000] = 777777;
    formats::writeTensors(contextOn(cpuDevice()),
                          {{"input_ids", tensorOf({20, width}, ids)},
                           {"labels", tensorOf({20, width}, labels)},
                           {"pixel_values", stackOf(std::vector(60, Photo::noise(200, 200)))}},
                          scratch().path("huge.npz"));
    QCOMPARE(cli("check huge.npz --fail-on warning --html page.html").exitCode, 1);
    QVERIFY(page().size() < 6000000);
    QVERIFY(page().contains("> 777777<") && page().contains("tokens are left out") &&
            page().contains("24 of 60"));
    QVERIFY(allLinksLead(page()));
  }

  void onlyAnEarlierPageIsReplaced() {
    scratch().write("ids.json", R"({"input_ids": [[4, 5, 6]]})");
    scratch().write("mine.html", "<!doctype html><p>mine");
    VERIFY_EXIT(cli("check ids.json --html mine.html"), 2, "mine.html");
    VERIFY_EXIT(cli("check ids.json --html ids.json"), 2, "ids.json");
    QCOMPARE(contentOf(scratch().path("mine.html")), "<!doctype html><p>mine");
    VERIFY_EXIT(cli("audit ids.json -o same --html same"), 2, "a file of its own");
    VERIFY_EXIT(cli("audit ids.json -o early.jsonl --html no/folder.html"), 2, "folder.html");
    QVERIFY(!scratch().fileNames().contains("early.jsonl"));
  }
};

BATCHSCOPE_SUITE(PageCommandsTest);

}  // namespace
}  // namespace batchscope::test

#include "page_commands_test.moc"
