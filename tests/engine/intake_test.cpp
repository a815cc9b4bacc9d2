#include "engine/intake/intake.h"

#include "engine/core/options.h"
#include "engine/intake/loss_masks.h"
#include "engine/intake/roles.h"
#include "engine/packing/declarations.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

Ints fieldOf(const intake::Batch& batch, std::string_view name) {
  const intake::Field* field = batch.find(name);
  return field != nullptr ? intsOf(*field->tensor()) : Ints();
}

class IntakeTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void theShortestNameWinsAndATieIsRefused() {
    const intake::Batch batch = batchOf(R"({"a": {"b": {"labels": [1]}, "labels": [2], "mask": [3]},
      "input_ids": [4], "c": {"mask": [5], "xlabels": [6]}})");
    QCOMPARE(fieldOf(batch, "labels"), Ints{2});
    VERIFY_REFUSED(batch.find("mask"), "a.mask", "c.mask");
  }

  void aListOfBatchesNeedsAChoice() {
    const std::string json = R"({"pad_id": 7, "steps": [{"x": {"input_ids": [[1]]}},
      {"x": {"input_ids": [[2]]}, "pad_id": 8}]})";
    VERIFY_REFUSED(batchOf(json), "steps.0, steps.1", "--batch");
    VERIFY_REFUSED(batchOf(json, "--batch 5"), "steps.0, steps.1");
    VERIFY_REFUSED(batchOf(R"({"input_ids": [1]})", "--batch 0"), "one batch");

    const intake::Batch second = batchOf(json, "--batch steps.1");
    QCOMPARE(fieldOf(second, "input_ids"), Ints{2});
    QCOMPARE(second.find("input_ids")->origin, "steps.1.x.input_ids");
    QCOMPARE(second.settings.integerIfAny(options::padId), 8);
    QCOMPARE(batchOf(json, "--batch steps.0").settings.integerIfAny(options::padId), 7);
    QCOMPARE(fieldOf(batchOf(json, "--select steps.0"), "input_ids"), Ints{1});
  }

  void aStackIsCutAlongItsFirstAxis() {
    const intake::Batch batch =
        batchOf(R"({"input_ids": [[[1, 2]], [[3, 4]]], "labels": [[[5, 6]], [[7, 8]]],
      "cp_size": [4], "other": [1, 2, 3]})",
                "--batch 1");
    QCOMPARE(batch.find("input_ids")->tensor()->shape(), (Shape{1, 2}));
    QCOMPARE(fieldOf(batch, "labels"), (Ints{7, 8}));
    QCOMPARE(batch.find("other"), nullptr);
    QCOMPARE(batch.settings.integer(options::cp), 4);
  }

  void raggedRowsAndSamplesAreFilledAlike() {
    for (const char* json :
         {R"({"input_ids": [[1], [2, 3]], "labels": [[4], [5, 6]], "loss_mask": [[0.5], [0, 1]]})",
          R"([{"input_ids": [1], "labels": [4], "loss_mask": [0.5], "extra": [9]},
                                 {"input_ids": [2, 3], "labels": [5, 6], "loss_mask": [0, 1]}])"}) {
      const intake::Batch batch = batchOf(json);
      QCOMPARE(fieldOf(batch, "input_ids"), (Ints{1, -1, 2, 3}));
      QCOMPARE(fieldOf(batch, "labels"), (Ints{4, -100, 5, 6}));
      QCOMPARE(fieldOf(batch, "attention_mask"), (Ints{1, 0, 1, 1}));
      QCOMPARE(doublesOf(*batch.find("loss_mask")->tensor()), (std::vector<double>{0.5, 0, 0, 1}));
      QCOMPARE(batch.find("labels")->origin, "labels");
      QCOMPARE(fieldOf(batchOf(json, "--pad-id 0"), "input_ids"), (Ints{1, 0, 2, 3}));
    }
  }

  void flagsBeatTheDumpAndOddValuesArePassedOver() {
    const std::string json =
        R"({"input_ids": [1], "pad_id": 3, "pad_token_id": null, "padding_id": [2],
      "cp_size": 0, "context_parallel_size": 4, "tp_size": "8", "token_alignment": [8, 8],
      "video_token_id": 12, "config": {"image_token_id": 11}})";
    const Settings stored = batchOf(json).settings;
    QCOMPARE(stored.integerIfAny(options::padId), 2);
    QCOMPARE(stored.integer(options::cp), 4);
    QVERIFY(stored.isFrom(options::cp, Source::Dump));
    QVERIFY(!stored.has(options::tp) && !stored.has(options::tokenAlignment));
    QCOMPARE(stored.integers(options::placeholderId), (Ints{11, 12}));
    QCOMPARE(batchOf(json, "--cp 2").settings.integer(options::cp), 2);
  }

  void mapGivesATensorAnotherRole() {
    const std::string json =
        R"({"input_ids": [1], "labels": [2], "target_ids": [3], "deep": {"mine": [4]}})";
    const intake::Batch mapped = batchOf(json, "--map labels=mine");
    QCOMPARE(mapped.find(packing::targetsRole)->origin, "deep.mine");

    const intake::Batch swapped = batchOf(json, "--map labels=input_ids --map input_ids=labels");
    QCOMPARE(fieldOf(swapped, "input_ids"), Ints{2});
    QCOMPARE(fieldOf(swapped, "labels"), Ints{1});

    QCOMPARE(fieldOf(batchOf(R"([{"x": [[1]]}, {"x": [[2]]}])", "--map input_ids=x --batch 1"),
                     "input_ids"),
             Ints{2});
    QCOMPARE(fieldOf(batchOf(R"({"x": [[1], [2, 3]]})", "--map input_ids=x"), "input_ids"),
             (Ints{1, -1, 2, 3}));
    VERIFY_REFUSED(batchOf(json, "--map labels=nothing"), "nothing", "deep.mine");
    VERIFY_REFUSED(batchOf(json, "--map labels"), "ROLE=NAME");
  }

  void aNarrowResponseMaskStandsForTheLastColumns() {
    const intake::Batch batch =
        batchOf(R"({"input_ids": [[1, 2, 3], [4, 5, 6]], "response_mask": [[1, 1], [1, 0]]})");
    const auto mask = intake::maskToDeriveLabels(strictContext(), batch, {2, 3});
    QCOMPARE(mask ? intsOf(*mask->tensor()) : Ints(), (Ints{0, 1, 1, 0, 1, 0}));
  }
};

BATCHSCOPE_SUITE(IntakeTest);

}  // namespace
}  // namespace batchscope::test

#include "intake_test.moc"
