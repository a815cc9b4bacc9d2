// What is judged in a batch that has no tensor of grids.

#include <fmt/ranges.h>

#include "tests/engine/positions_case.h"
#include "tests/support/prompts.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Returns a dump of one row with these positions, and no grids.
std::string gridlessDump(std::string_view letters, const Ints& t, const Ints& h, const Ints& w,
                         std::string_view more = {}) {
  return promptJson(letters, fmt::format(R"("position_ids": [[{}], [{}], [{}]]{})", t, h, w, more));
}

/// Returns an image of 2 by 2 tokens, whose end marker is at `resumed`.
std::string gridlessImage(int64_t resumed, std::string_view more = {}) {
  return gridlessDump("SIIIIEb", {0, 1, 1, 1, 1, resumed, resumed + 1},
                      {0, 1, 1, 2, 2, resumed, resumed + 1}, {0, 1, 2, 1, 2, resumed, resumed + 1},
                      more);
}

/// The ids of every accepted variant must pass, and any one of them that is moved in text must not.
void assertStepsAreJudged(Device& device, const PositionsCase& batch) {
  RC_PRE(batch.variant != "hf-5.3" && batch.images.size() + batch.videos.size() > 0);
  std::vector<NamedTensor> tensors = batch.tensors;
  std::erase_if(tensors, [](const NamedTensor& each) { return each.name.ends_with("grid_thw"); });
  const std::vector<double> expected = referencePositions(batch, batch.variant).ids;
  std::vector<float> ids(expected.begin(), expected.end());
  const auto findings = [&] {
    putTensor(tensors, "position_ids", tensorOfFloats({4, batch.rows, batch.width}, ids));
    const Context context = contextOn(device);
    const intake::Batch stored = session::Session(flags("--model " + batch.model.name))
                                     .chosenBatch(context, dumpOf(tensors), "positions");
    return outlineOf(positions::checkPositions(context, stored).verdicts.findings).toStdString();
  };
  RC_ASSERT(findings() == "I no-grids input_ids");

  Ints textSlots;
  for (const Ints& slots : batch.sequences) {
    std::ranges::copy_if(slots, std::back_inserter(textSlots), [&batch](int64_t slot) {
      return batch.ids[slot] != batch.model.image && batch.ids[slot] != batch.model.video;
    });
  }
  ids[anyBetween(1, 3) * batch.rows * batch.width + anyOf(textSlots)] += 1;
  RC_ASSERT(findings().find("E mismatch") != std::string::npos);
}

class PositionsWithoutGridsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aSoundBatchGetsANoteAndNamesNoVariant() {
    const std::string json =
        gridlessImage(3, R"(, "rope_deltas": [-2], "pixel_values": [[0.5], [0.5]])");
    QCOMPARE(positionFindingsIn(json), "I no-grids input_ids");
    QVERIFY(!checkedPositionsOf(json).wasCompared);
    QCOMPARE(positionFindingsIn(promptJson("aSIIE")), "I no-grids input_ids");
  }

  void anEmptyTensorOfGridsIsOne() {
    for (const char* name : {"image_grid_thw", "video_grid_thw"}) {
      QCOMPARE(positionFindingsIn(gridlessImage(3, fmt::format(R"(, "{}": [])", name))),
               "E grid-missing input_ids 0:1");
    }
  }

  void idsCannotBeComputedWithoutGrids() {
    QCOMPARE(outlineOf(computedFor(promptJson("aSIIE")).findings), "E grid-missing input_ids 0:2");
  }

  void imagesThatAreNumberedAsText() {
    const Ints counting{0, 1, 2, 3, 4, 5, 6};
    const std::string flat = fmt::format(R"("position_ids": [{}])", counting);
    for (const std::string& json :
         {promptJson("SIESIIE", flat), gridlessDump("SIESIIE", counting, counting, counting)}) {
      QCOMPARE(positionFindingsIn(json),
               "I no-grids input_ids; E one-dimensional position_ids 0:4");
    }
    QCOMPARE(positionFindingsIn(promptJson("SIESIEa", flat)), "I no-grids input_ids");
  }

  void textMustGoOnFromAnImage() {
    QCOMPARE(positionFindingsIn(gridlessImage(5)),
             "I no-grids input_ids; E mismatch position_ids 0:5");
    QVERIFY(checkedPositionsOf(gridlessImage(5))
                .findings.at(1)
                .message.ends_with("found (5, 5, 5) after (1, 2, 2)"));
    QCOMPARE(positionFindingsIn(gridlessImage(5), "--variant hf-5.3"), "I no-grids input_ids");
  }

  void sequencesMustStartAtZero() {
    QCOMPARE(positionFindingsIn(
                 gridlessDump(".SIIE", {0, 1, 2, 2, 4}, {0, 1, 2, 2, 4}, {0, 1, 2, 3, 4})),
             "I no-grids input_ids; W offset position_ids 0:1");
    QCOMPARE(positionFindingsIn(gridlessDump("SIIEa", {0, 1, 1, 3, 4}, {0, 1, 1, 3, 4},
                                             {0, 1, 2, 3, 4}, R"(, "cu_seqlens": [0, 4, 5])")),
             "I no-grids input_ids; W no-restart position_ids 0:4");
  }

  void tokenTypesAreStillJudged() {
    QCOMPARE(
        positionFindingsIn(gridlessImage(3, R"(, "mm_token_type_ids": [[0, 1, 1, 1, 0, 0, 0]])")),
        "I no-grids input_ids; E token-types mm_token_type_ids 0:4");
  }

  void threeEqualRowsAreAlsoReadRowsFirst() {
    const std::vector<std::vector<Ints>> rows(3, {{0, 1, 1, 3}, {0, 1, 1, 3}, {0, 1, 2, 3}});
    QCOMPARE(positionFindingsIn(
                 promptJson("SIIE/SIIE/SIIE", fmt::format(R"("position_ids": {})", rows))),
             "I no-grids input_ids; W axis-order position_ids");
  }

  void theImageOfAnUnknownModelIsNoMismatch() {
    const auto dumpWith = [](const char* letters) {
      return gridlessDump(letters, {0, 1, 1, 3}, {0, 1, 1, 3}, {0, 1, 2, 3});
    };
    QCOMPARE(positionFindingsIn(dumpWith("axxb")), "I unsupported");
    QCOMPARE(positionFindingsIn(dumpWith("axyb")), "E mismatch position_ids 0:2");
    QCOMPARE(positionFindingsIn(dumpWith("axxb"), "--model qwen2-vl"),
             "E mismatch position_ids 0:2");
  }

  void everyDeviceJudgesTheStepsOfEveryVariant() {
    QVERIFY(rc::check([] {
      const PositionsCase batch = PositionsCase::collated(anyOf(ReferenceModel::all()));
      RC_LOG() << batch.describe();
      for (Device* device : allDevices()) {
        assertStepsAreJudged(*device, batch);
      }
    }));
  }
};

BATCHSCOPE_SUITE(PositionsWithoutGridsTest);

}  // namespace
}  // namespace batchscope::test

#include "positions_without_grids_test.moc"
