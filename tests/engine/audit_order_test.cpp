#include <algorithm>
#include <map>

#include "engine/audit/sorted_lines.h"
#include "engine/core/natural_order.h"
#include "tests/support/builders.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

std::string anyFileName() {
  std::string name;
  for (int64_t left = anyBetween(0, 4); left > 0; --left) {
    name += anyOf<std::string>({"a", "B", "/", "_", ".", "0", "1", "9", "10", "\xC3\xA9", "\n"});
  }
  return name;
}

class AuditOrderTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void numbersOfAnyLengthGoByTheirValues() {
    const std::vector<std::string> rising{"step_2.pt",
                                          "step_009.pt",
                                          "step_10/rank_9.pt",
                                          "step_10/rank_10.pt",
                                          "step_99999999999999999999999.pt",
                                          "step_100000000000000000000000.pt"};
    std::vector<std::string> sorted(rising.rbegin(), rising.rend());
    std::ranges::sort(sorted, NaturalOrder());
    QCOMPARE(sorted, rising);
  }

  void theOrderIsStrictAndTotal() {
    QVERIFY(rc::check([] {
      std::vector<std::string> names(12);
      std::ranges::generate(names, anyFileName);
      std::ranges::stable_sort(names, NaturalOrder());
      for (size_t i = 0; i < names.size(); ++i) {
        for (size_t later = i; later < names.size(); ++later) {
          RC_ASSERT(!NaturalOrder()(names[later], names[i]));
          RC_ASSERT(NaturalOrder()(names[i], names[later]) == (names[i] != names[later]));
        }
      }
    }));
  }

  void sortingKeepsTheFirstLineOfEachFile() {
    QVERIFY(rc::check([] {
      const Scratch scratch;
      audit::SortedLines lines(scratch.path("report.jsonl"));
      std::map<std::string, std::string, NaturalOrder> expected;
      for (int64_t left = anyBetween(0, 80); left > 0; --left) {
        const std::string file = anyFileName();
        lines.add(file, std::to_string(left));
        expected.try_emplace(file, std::to_string(left));
      }
      std::vector<std::string> sorted;
      lines.visit(
          [&sorted](std::string_view line, double /*share*/) { sorted.emplace_back(line); });
      RC_ASSERT(std::ranges::equal(sorted, std::views::values(expected)));
      RC_ASSERT(scratch.fileNames().isEmpty());
    }));
  }
};

BATCHSCOPE_SUITE(AuditOrderTest);

}  // namespace
}  // namespace batchscope::test

#include "audit_order_test.moc"
