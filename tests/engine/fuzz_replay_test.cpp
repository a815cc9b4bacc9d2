#include "tests/fuzz/targets.h"
#include "tests/support/damage.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

const fuzz::Target& fuzzTargetOfRow() {
  return *std::ranges::find(fuzz::allTargets(), QTest::currentDataTag(), &fuzz::Target::name);
}

/// Whatever escapes the target, or nothing.
QString faultOf(const std::string& input) {
  try {
    fuzzTargetOfRow().run(input);
    return {};
  } catch (const std::exception& exception) {
    return exception.what();
  }
}

class FuzzReplayTest : public QObject {
  Q_OBJECT

  static void addTargets() {
    QTest::addColumn<bool>("unused");
    for (const fuzz::Target& target : fuzz::allTargets()) {
      QTest::newRow(std::string(target.name).c_str()) << true;
    }
  }

 private Q_SLOTS:

  /// A fuzzer that starts from refused inputs never gets past the door.
  void seedsAreTaken_data() { addTargets(); }

  void seedsAreTaken() {
    const std::vector<std::string> seeds = fuzzTargetOfRow().seeds();
    QVERIFY(!seeds.empty());
    for (const std::string& seed : seeds) {
      QCOMPARE(errorOf([&] { fuzzTargetOfRow().take(seed); }), "no error");
    }
  }

  void pastFaultsStayMended_data() { addTargets(); }

  void pastFaultsStayMended() {
    for (const std::string& input : fuzzTargetOfRow().pastFaults()) {
      QCOMPARE(faultOf(input), QString());
    }
  }

  void damagedSeedsAreTakenOrRefused_data() { addTargets(); }

  void damagedSeedsAreTakenOrRefused() {
    const std::vector<std::string> seeds = fuzzTargetOfRow().seeds();
    std::mt19937_64 random(seeds.size());
    for (size_t turn = 0; turn < 200; ++turn) {
      QCOMPARE(faultOf(damaged(seeds[turn % seeds.size()], random)), QString());
    }
  }
};

BATCHSCOPE_SUITE(FuzzReplayTest);

}  // namespace
}  // namespace batchscope::test

#include "fuzz_replay_test.moc"
