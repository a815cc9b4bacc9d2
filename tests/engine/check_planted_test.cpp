#include "tests/engine/check_case.h"
#include "tests/support/checking.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

struct PlantedFault {
  int64_t row = 0;
  int64_t index = 0;
  int64_t count = 1;
};

using Planter = std::function<PlantedFault(CheckCase&)>;

bool isFoundWherePlanted(const std::string& rule, const std::vector<std::string>& dialects,
                         const Planter& plant) {
  return rc::check(rule, [&] {
    CheckCase batch = CheckCase::clean(anyOf(dialects));
    const PlantedFault planted = plant(batch);
    const std::vector<Finding> findings =
        reportOn(dumpOf(batch.tensors()), batch.flagWords(), cpuDevice()).findings;
    RC_LOG() << batch.describe() << outlineOf(findings).toStdString();

    const auto found = std::ranges::find(findings, "packing." + rule,
                                         [](const Finding& each) { return each.rule->id; });
    RC_ASSERT(found != findings.end());
    RC_ASSERT(found->row.value_or(-1) == planted.row);
    RC_ASSERT(found->index.value_or(-1) == planted.index);
    RC_ASSERT(found->count == planted.count);
  });
}

CheckCase::Text anyLaterText(const CheckCase& batch) {
  std::vector<CheckCase::Text> later = batch.texts;
  std::erase_if(later, [](const CheckCase::Text& text) { return text.first == 0; });
  return anyOf(later);
}

/// Sets the label that asks for a token, and returns the label's place.
PlantedFault relabel(CheckCase& batch, const CheckCase::Text& text, int64_t place, int64_t label) {
  batch.perSlot["labels"][batch.slotOf(text, place) - batch.shift] = label;
  return {text.row, text.first + place - batch.shift};
}

Planter labellingATokenAs(int64_t label) {
  return [label](CheckCase& batch) {
    const CheckCase::Text text = anyOf(batch.texts);
    return relabel(batch, text, anyBetween(1, text.length - 1), label);
  };
}

PlantedFault raisePositionsFrom(CheckCase& batch, const CheckCase::Text& text, int64_t first) {
  for (int64_t place = first; place < text.length; ++place) {
    batch.perSlot["position_ids"][batch.slotOf(text, place)] += 1000;
  }
  return {text.row, text.first + first};
}

Ints& spanOffsetsOf(CheckCase& batch, int64_t row) {
  for (const char* name : {"cu_seqlens_q_padded", "cu_seqlens_padded"}) {
    if (batch.offsets.contains(name)) {
      return batch.offsets.at(name)[row];
    }
  }
  return batch.offsets.at("cu_seqlens")[row];
}

class CheckPlantedTest : public QObject {
  Q_OBJECT

  std::vector<std::string> all_ = CheckCase::allDialects();
  std::vector<std::string> withOffsets_{all_.begin(), all_.begin() + 3};
  std::vector<std::string> packed_{all_.begin(), all_.end() - 1};

 private Q_SLOTS:

  void aCleanBatchHasNoFinding() {
    QVERIFY(rc::check([this] {
      const std::string dialect = anyOf(all_);
      const CheckCase batch = CheckCase::clean(dialect);
      RC_LOG() << batch.describe();
      const BatchReport report = reportOn(dumpOf(batch.tensors()), batch.flagWords(), cpuDevice());
      RC_ASSERT(outlineOf(report.findings).toStdString() == std::string());
      RC_ASSERT(std::string(packingOf(report).dialect->name) == dialect);
      RC_ASSERT(packingOf(report).sequences == std::ssize(batch.texts));
    }));
  }

  void anOffsetThatFalls() {
    QVERIFY(isFoundWherePlanted("cu-order", withOffsets_, [](CheckCase& batch) {
      const int64_t row = anyBetween(0, batch.rows - 1);
      Ints& offsets = spanOffsetsOf(batch, row);
      const int64_t entry = anyBetween(2, std::ssize(offsets) - 1);
      offsets[entry] = offsets[entry - 1] - 1;
      return PlantedFault{row, entry};
    }));
  }

  void aLastOffsetBesideTheEnd() {
    QVERIFY(isFoundWherePlanted("cu-end", withOffsets_, [](CheckCase& batch) {
      const int64_t row = anyBetween(0, batch.rows - 1);
      Ints& offsets = spanOffsetsOf(batch, row);
      offsets.back() += oneIn(2) ? 1 : -1;
      return PlantedFault{row, std::ssize(offsets) - 1};
    }));
  }

  void aBoundaryThatCpCannotCut() {
    QVERIFY(isFoundWherePlanted("cp-divisible", withOffsets_, [](CheckCase& batch) {
      batch.numberFlags["cp"] = 2;
      const int64_t row = anyBetween(0, batch.rows - 1);
      Ints& offsets = spanOffsetsOf(batch, row);
      const int64_t entry = anyBetween(1, std::ssize(offsets) - 2);
      offsets[entry] += anyBetween(1, 3);
      return PlantedFault{.row = row, .index = entry, .count = 2};
    }));
  }

  void aTokenThatSeesAnotherSequence() {
    QVERIFY(isFoundWherePlanted(
        "mask-crosses-boundary", {"nemo-thd", "hf-flatten", "position-ids"}, [](CheckCase& batch) {
          batch.addSquareMask();
          const CheckCase::Text text = anyLaterText(batch);
          const int64_t place = anyBetween(0, text.length - 1);
          batch.sees[batch.slotOf(text, place) * batch.width + anyBetween(0, 5)] = 1;
          return PlantedFault{text.row, text.first + place};
        }));
  }

  void positionsThatRunOn() {
    // Where positions are the only boundaries, the two texts would be one.
    std::vector<std::string> dialects = packed_;
    std::erase(dialects, "position-ids");
    QVERIFY(isFoundWherePlanted("position-not-reset", dialects, [](CheckCase& batch) {
      return raisePositionsFrom(batch, anyLaterText(batch), 0);
    }));
  }

  void positionsThatJump() {
    QVERIFY(isFoundWherePlanted("position-break", all_, [](CheckCase& batch) {
      const CheckCase::Text text = anyOf(batch.texts);
      return raisePositionsFrom(batch, text, anyBetween(1, text.length - 1));
    }));
  }

  void aSecondBos() {
    QVERIFY(isFoundWherePlanted("double-bos", all_, [](CheckCase& batch) {
      const CheckCase::Text text = anyOf(batch.texts);
      batch.perSlot["input_ids"][batch.slotOf(text, 1)] = CheckCase::bos;
      return PlantedFault{text.row, text.first + 1};
    }));
  }

  void aWrongLabel() {
    QVERIFY(isFoundWherePlanted("placeholder-supervised", all_,
                                labellingATokenAs(CheckCase::placeholder)));
    QVERIFY(isFoundWherePlanted("label-range", all_, labellingATokenAs(-1)));
    QVERIFY(isFoundWherePlanted("label-range", all_, labellingATokenAs(CheckCase::vocabSize)));
    QVERIFY(isFoundWherePlanted("label-mismatch", all_, labellingATokenAs(7)));
  }

  void aSequenceWithoutLabels() {
    QVERIFY(isFoundWherePlanted("unsupervised", all_, [](CheckCase& batch) {
      const CheckCase::Text text = anyOf(batch.texts);
      std::fill_n(batch.perSlot["labels"].begin() + batch.slotOf(text, 0), text.length,
                  CheckCase::ignored);
      return PlantedFault{text.row, text.first};
    }));
  }

  void aLabelAcrossABoundary() {
    QVERIFY(isFoundWherePlanted("label-leak", packed_, [](CheckCase& batch) {
      return relabel(batch, anyLaterText(batch), 0, CheckCase::bos);
    }));
  }

  void aLabelOnPadding() {
    // The other two pad with filler, which a label turns into text.
    const std::vector<std::string> dialects{"megatron", "nemo-sft", "nemo-thd", "segment-mask",
                                            "padded"};
    QVERIFY(isFoundWherePlanted("padding-supervised", dialects, [](CheckCase& batch) {
      const PlantedFault fault{anyBetween(0, batch.rows - 1), batch.width - anyBetween(1, 2)};
      batch.perSlot["labels"][fault.row * batch.width + fault.index] = CheckCase::pad;
      return fault;
    }));
  }

  void anUntrainedEos() {
    QVERIFY(isFoundWherePlanted("eos-masked", all_, [](CheckCase& batch) {
      const CheckCase::Text text = anyOf(batch.texts);
      relabel(batch, text, text.length - 1, CheckCase::ignored);
      return PlantedFault{text.row, text.first + text.length - 1};
    }));
  }
};

BATCHSCOPE_SUITE(CheckPlantedTest);

}  // namespace
}  // namespace batchscope::test

#include "check_planted_test.moc"
