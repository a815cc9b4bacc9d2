#include <set>

#include <QRegularExpression>

#include "engine/check/areas.h"
#include "engine/core/names.h"
#include "engine/report/collector.h"
#include "engine/report/report_text.h"
#include "tests/support/checking.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class ReportTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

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
