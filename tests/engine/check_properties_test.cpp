#include <set>

#include <fmt/format.h>

#include "engine/packing/check.h"
#include "engine/packing/pack.h"
#include "engine/packing/rules/families.h"
#include "kernels/common/marks.h"
#include "tests/engine/check_reference.h"
#include "tests/engine/pack_reference.h"
#include "tests/support/checking.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

packing::Stage stageOf(const Rule* rule) {
  return std::ranges::find_if(packing::families(),
                              [rule](const packing::Family& family) {
                                return std::ranges::count(family.rules, rule,
                                                          &packing::FamilyRule::rule) > 0;
                              })
      ->stage;
}

std::map<std::string, Ints> slotFindingsOf(const std::vector<Finding>& findings) {
  std::map<std::string, Ints> found;
  for (const Finding& finding : findings) {
    if (stageOf(finding.rule) >= packing::Stage::Slots) {
      found[(finding.severity == Severity::Error ? "E " : "W ") + shortIdOf(*finding.rule)] =
          toVector(finding.offenders);
    }
  }
  return found;
}

void assertCheckAgrees(Device& device, const CheckCase& batch, const ReferenceCheck& expected) {
  const Context context = contextOn(device);
  const intake::Batch stored =
      intake::Intake(dumpOf(batch.tensors()), flags(batch.flagWords())).makeBatch(context, 0);
  const intake::Collated collated = readCollated(context, stored);
  // A few positions happen to be those of a shard, whose check ends before the slots.
  if (collated.shard.count > 1) {
    RC_ASSERT(batch.offsets.empty());
    return;
  }
  const auto slotsWith = [&](uint8_t fact) {
    return toVector(device, listMarked(device, collated.sequences.facts, fact));
  };
  RC_ASSERT(std::string(collated.dialect->name) == expected.dialect);
  RC_ASSERT(slotsWith(intake::SlotFact::Real) == expected.realSlots);
  RC_ASSERT(toVector(device, collated.sequences.firstSlots) == expected.firstSlots);
  RC_ASSERT(collated.labels.offset == expected.labelOffset);
  RC_ASSERT(slotsWith(intake::SlotFact::Live) == expected.liveSlots);

  const packing::CheckedBatch checked = packing::checkCollated(context, stored, collated);
  RC_ASSERT(checked.summary.tokens == std::ssize(expected.realSlots));
  RC_ASSERT(checked.summary.sequences == std::ssize(expected.firstSlots));
  RC_ASSERT(checked.summary.supervised.value_or(-1) ==
            (expected.hasLabels ? std::ssize(expected.liveSlots) : -1));
  RC_ASSERT(slotFindingsOf(checked.verdicts.findings) == expected.findings);
}

/// Each target is its token, or is ignored. The pad id, which is 7, is never one, and opens
/// only rows that are unpadded by it.
PackCase soundPackCase() {
  PackCase batch = PackCase::generate();
  for (std::vector<PackCase::Token>& row : batch.rows) {
    for (PackCase::Token& token : row) {
      token.id =
          token.id == 7 && (!batch.padId || batch.form == PackCase::Form::Masked) ? 6 : token.id;
      token.target =
          token.target == PackCase::ignored || token.id == 7 ? PackCase::ignored : token.id;
    }
  }
  return batch;
}

/// Asserts that there is no error, and returns what the check made of the packed batch.
packing::CheckSummary checkAfterPacking(const PackCase& batch, const std::string& geometry,
                                        const std::string& packFlags) {
  const packing::PackedTensors packed =
      packing::pack(contextOn(cpuDevice()), batch.toBatch(geometry + " " + packFlags));
  // A batch that trains nothing is an error of the input.
  RC_PRE(packed.summary.pairs() > 0);
  const BatchReport report = reportOn(
      dumpOf(packed.tensors),
      geometry + " --placeholder-id 1 --placeholder-id 2 --vocab-size 9 --pad-id 7 --eos-id 8",
      cpuDevice());
  RC_LOG() << outlineOf(report.findings).toStdString();
  RC_ASSERT(worstOf(report.findings) != Severity::Error);

  packing::CheckSummary summary = packingOf(report);
  if (summary.shard.count == 1) {
    RC_ASSERT(summary.supervised == packed.summary.pairs());
  }
  return summary;
}

class CheckPropertiesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void slotsAndFindingsAreAsTheReferenceSays() {
    std::set<std::string> dialects;
    std::set<std::string> findings;
    for (const std::string& dialect : CheckCase::allDialects()) {
      QVERIFY(rc::check(dialect, [&] {
        const CheckCase batch = CheckCase::noisy(dialect);
        RC_LOG() << batch.describe();
        const ReferenceCheck expected = referenceCheck(batch);
        assertCheckAgrees(cpuDevice(), batch, expected);
        dialects.insert(expected.dialect);
        for (const auto& [finding, offenders] : expected.findings) {
          findings.insert(finding);
        }
      }));
    }
    QCOMPARE(dialects.size(), 8U);
    // All 26 rules of the reference came up, and the 5 that have two severities came up with both.
    QVERIFY2(findings.size() == 31, fmt::format("{}", fmt::join(findings, ", ")).c_str());
  }

  void everyDeviceAgreesWithTheReference() {
    QVERIFY(rc::check([] {
      const CheckCase batch = CheckCase::noisy(anyOf(CheckCase::allDialects()));
      RC_LOG() << batch.describe();
      const ReferenceCheck expected = referenceCheck(batch);
      for (Device* device : allDevices()) {
        assertCheckAgrees(*device, batch, expected);
      }
    }));
  }

  void packedThdHasNoError() {
    QVERIFY(rc::check([] {
      const PackCase batch = soundPackCase();
      const packing::CheckSummary summary = checkAfterPacking(batch, batch.geometryFlags(), "");
      RC_ASSERT(std::string(summary.dialect->name) == "nemo-thd");
      RC_ASSERT(summary.lastStage == packing::Stage::Labels);
      RC_ASSERT(summary.labels.offset.value_or(1) == 1);
    }));
  }

  void oneRanksShardIsKnownAndHasNoError() {
    QVERIFY(rc::check([] {
      PackCase batch = soundPackCase();
      batch.cp = anyBetween(2, 4);
      const std::string rank = "--cp-rank " + std::to_string(anyBetween(0, batch.cp - 1));
      RC_ASSERT(checkAfterPacking(batch, batch.geometryFlags(), rank).shard.count == batch.cp);
    }));
  }

  void packedBshdHasNoError() {
    QVERIFY(rc::check([] {
      const packing::CheckSummary summary = checkAfterPacking(soundPackCase(), "", "--layout bshd");
      RC_ASSERT(std::string(summary.dialect->name) == "padded");
      RC_ASSERT(summary.labels.offset.value_or(0) == 0);
    }));
  }
};

BATCHSCOPE_SUITE(CheckPropertiesTest);

}  // namespace
}  // namespace batchscope::test

#include "check_properties_test.moc"
