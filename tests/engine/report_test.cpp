#include <set>

#include <QRegularExpression>

#include "engine/check/areas.h"
#include "engine/core/names.h"
#include "engine/report/collector.h"
#include "engine/report/report_text.h"
#include "tests/support/checking.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

void addAnyFile(const std::string& file, Tally& whole, Tally& part) {
  const RuleList some{&ruleNamed("label-leak"), &ruleNamed("cu-end"), &ruleNamed("bev.no-points")};
  std::vector<Finding> findings;
  for (int64_t left = anyBetween(0, 4); left > 0; --left) {
    findings.emplace_back(*anyOf(some), "", "seen in " + file).severity =
        static_cast<Severity>(anyBetween(0, 2));
  }
  sortWorstFirst(findings);
  const RuleList unchecked(oneIn(2) ? 1 : 0, anyOf(some));
  const Figures figures{
      .sequences = anyBetween(0, 9), .tokens = anyBetween(0, 99), .longest = anyBetween(0, 9)};
  const int64_t fate = anyBetween(0, 5);
  for (Tally* tally : {&whole, &part}) {
    if (fate == 0) {
      tally->addUnreadable(file, file + " is cut off");
    } else if (fate == 1) {
      tally->addSkipped(file, file + " is a log");
    } else {
      tally->addChecked(file, findings, unchecked, figures);
    }
  }
}

class ReportTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void mergedTalliesEqualOneOverAllFiles() {
    QVERIFY(rc::check([] {
      Tally whole;
      std::vector<Tally> parts(anyBetween(1, 4));
      for (int64_t step = anyBetween(0, 20); step > 0; --step) {
        addAnyFile(fmt::format("step_{}.pt", step), whole,
                   parts[anyBetween(0, std::ssize(parts) - 1)]);
      }
      Tally merged;
      for (const Tally& part : parts) {
        merged.merge(part);
      }
      RC_ASSERT(merged.toJson() == whole.toJson());
      RC_ASSERT(tallyReportText("r", merged, Styles()) == tallyReportText("r", whole, Styles()));
    }));
  }

  void aRuleIsListedOnceForEachLack() {
    const Rule& leak = ruleNamed("label-leak");
    const Rule& end = ruleNamed("cu-end");
    const Rule& order = ruleNamed("cu-order");
    Collector collector;
    QVERIFY(collector.canRun(leak, {{true, "labels"}}));
    QVERIFY(!collector.canRun(leak, {{true, "labels"}, {false, "ids"}, {false, "a mask"}}));
    collector.skip({&leak}, "ids");
    collector.skip({&leak}, "offsets");
    collector.addOnce({end, "cu_seqlens", "first"});
    collector.addOnce({end, "cu_seqlens", "second"});
    collector.skipRemaining({&leak, &end, &order}, "sense");

    const Verdicts verdicts = collector.finish();
    QCOMPARE(outlineOf(verdicts.findings), "E cu-end cu_seqlens");
    QCOMPARE(uncheckedText(verdicts.unchecked, Styles()),
             "Not checked\n  label-leak — for lack of ids\n  label-leak — for lack of offsets\n  "
             "cu-order — for lack of sense\n");
  }

  void everyRuleIsDeclaredOnceAndInItsOwnArea() {
    std::set<std::string_view> ids;
    for (const Area& area : allAreas()) {
      QCOMPARE(area.appliesTo != nullptr, area.check != nullptr);
      for (const Rule* rule : area.rules) {
        const std::string_view group = names::parentOf(rule->id);
        QVERIFY2((group == area.name || ((group == "rl" || group == "chat" || group == "dataset") &&
                                         area.name == "packing")) &&
                     ids.insert(rule->id).second,
                 std::string(rule->id).c_str());
      }
    }
  }

  void theCaretStandsUnderItsTokenWhateverTheWidthOfTheOthers() {
    const std::vector<std::string> pieces{"你好世界", "🙂🙂", "e\u0301e\u0301e\u0301", "X"};
    Finding finding(ruleNamed("label-leak"));
    finding.excerpt = Excerpt{
        .columns = {{0}, {1}, {2}, {3}}, .lines = {{"token", {0, 1, 2, 3}, true}}, .focus = 3};
    for (const bool colours : {false, true}) {
      const QString text =
          QString::fromStdString(findingsText({finding}, Styles(colours), [&pieces](int64_t id) {
            return pieces[id];
          })).remove(QRegularExpression("\x1b\\[[0-9;]*m"));
      QVERIFY2(text.contains("    index         0     1    2  3\n"
                             "    token  你好世界  🙂🙂  e\u0301e\u0301e\u0301  X\n"
                             "                                ^\n"),
               qPrintable(text));
    }
  }
};

BATCHSCOPE_SUITE(ReportTest);

}  // namespace
}  // namespace batchscope::test

#include "report_test.moc"
