#include <set>

#include "tests/engine/positions_case.h"
#include "tests/support/prompts.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

std::vector<double> asWritten(const PositionsCase& batch, std::vector<double> values) {
  for (double& value : values) {
    value = batch.model.name == "qwen3-omni" ? static_cast<float>(value) : value;
  }
  return values;
}

void assertIdsAgree(const PositionsCase& batch, const ReferencePositions& expected,
                    const Tensor& ids) {
  if (batch.isTgi()) {
    std::vector<double> byToken;
    for (const TokenPosition& position : expected.ofTokens) {
      byToken.insert(byToken.end(), position.begin(), position.end());
    }
    RC_ASSERT(ids.typeText() == fmt::format("int32 [{}, 3]", batch.width));
    RC_ASSERT(doublesOf(ids) == byToken);
    return;
  }
  const int64_t axes = batch.hasTextRow ? 4 : 3;
  const char* dtype = batch.model.name == "qwen3-omni" ? "float32" : "int64";
  RC_ASSERT(ids.typeText() == fmt::format("{} [{}, {}, {}]", dtype, axes, batch.rows, batch.width));
  const std::vector<double> rows(expected.ids.end() - axes * batch.rows * batch.width,
                                 expected.ids.end());
  RC_ASSERT(doublesOf(ids) == asWritten(batch, rows));
}

void assertPositionsAgree(Device& device, const PositionsCase& batch) {
  const ReferencePositions expected = referencePositions(batch, batch.variant);
  const auto computed = computedFor(dumpOf(batch.tensors), batch.flagWords(), device);
  RC_LOG() << outlineOf(computed.findings).toStdString();
  RC_ASSERT(computed.isSound());
  assertIdsAgree(batch, expected, tensorIn(computed.tensors, "position_ids"));

  const Tensor& deltas = tensorIn(computed.tensors, "mrope_position_deltas");
  RC_ASSERT(deltas.shape() == (Shape{std::ssize(batch.sequences), 1}));
  RC_ASSERT(doublesOf(deltas) == asWritten(batch, expected.deltas));
  RC_ASSERT(variantNamesOf(computed.sameAs) == referenceSameAs(batch, batch.variant));
  RC_ASSERT(computed.tensors.size() == (batch.isCompact ? 3U : 2U));
  if (batch.isCompact) {
    RC_ASSERT(intsOf(tensorIn(computed.tensors, "input_ids")) == batch.ids);
  }
}

void assertCheckKnowsTheVariant(Device& device, const PositionsCase& batch) {
  // Ids of the shape [3, 3] are read axis first.
  RC_PRE(!batch.isTgi() || batch.width != 3);
  const auto computed = computedFor(dumpOf(batch.tensors), batch.flagWords(), device);
  std::vector<NamedTensor> tensors = batch.tensors;
  for (const auto& [name, tensor] : computed.tensors) {
    putTensor(tensors, name, tensor);
  }
  const intake::Batch stored = session::Session(flags(batch.modelFlags()))
                                   .chosenBatch(contextOn(device), dumpOf(tensors), "positions");
  const auto [summary, verdicts, stretches] = positions::checkPositions(contextOn(device), stored);
  RC_ASSERT(outlineOf(verdicts.findings).toStdString() ==
            outlineOf(computed.findings).toStdString());
  RC_ASSERT(summary.wasCompared);
  RC_ASSERT(variantNamesOf(summary.matches) == referenceSameAs(batch, batch.variant));
}

class PositionsPropertiesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void eachModelAndVariantIsAsTheReferenceSays() {
    for (const ReferenceModel& model : ReferenceModel::all()) {
      std::set<std::string> variants;
      QVERIFY(rc::check(model.name, [&] {
        const PositionsCase batch = PositionsCase::either(model);
        RC_LOG() << batch.describe();
        assertPositionsAgree(cpuDevice(), batch);
        variants.insert(batch.variant);
      }));
      QCOMPARE(variants.size(), model.variants().size());
    }
  }

  void everyDeviceAgreesWithTheReference() {
    QVERIFY(rc::check([] {
      const PositionsCase batch = PositionsCase::either(anyOf(ReferenceModel::all()));
      RC_LOG() << batch.describe();
      for (Device* device : allDevices()) {
        assertPositionsAgree(*device, batch);
      }
    }));
  }

  void checkMatchesWhatPositionsWrote() {
    for (const ReferenceModel& model : ReferenceModel::all()) {
      QVERIFY(rc::check(model.name, [&model] {
        const PositionsCase batch = PositionsCase::either(model);
        RC_LOG() << batch.describe();
        assertCheckKnowsTheVariant(oneIn(20) ? *anyOf(allDevices()) : cpuDevice(), batch);
      }));
    }
  }
};

BATCHSCOPE_SUITE(PositionsPropertiesTest);

}  // namespace
}  // namespace batchscope::test

#include "positions_properties_test.moc"
