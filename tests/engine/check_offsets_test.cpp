#include "tests/support/checking.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// One row of eight slots, with these members of a JSON object.
std::string oneRowWith(std::string_view members) {
  return fmt::format(R"({{"input_ids": [[1, 2, 3, 4, 5, 6, 7, 8]], {}}})", members);
}

/// Two rows of four slots.
std::string twoRowsWith(std::string_view members) {
  return fmt::format(R"({{"input_ids": [[1, 2, 3, 4], [5, 6, 7, 8]], {}}})", members);
}

QString foundInOneRow(std::string_view members, std::string_view flagWords = {}) {
  return findingsIn(oneRowWith(members), flagWords);
}

QString foundInTwoRows(std::string_view members, std::string_view flagWords = {}) {
  return findingsIn(twoRowsWith(members), flagWords);
}

class CheckOffsetsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aMisfitShapeIsNamed() {
    for (const std::string name : {"labels", "loss_mask", "seq_idx", "position_ids"}) {
      QCOMPARE(
          foundInOneRow(fmt::format(R"("cu_seqlens": [0, 8], "{}": [0, 1, 2, 3, 4, 5, 6])", name)),
          QString::fromStdString("E shape " + name));
    }
    QCOMPARE(foundInTwoRows(R"("cu_seq_lens_q": [[0, 4], [0, 4]], "cu_seq_lens_k": [0, 8])"),
             "E shape cu_seq_lens_k");
    QCOMPARE(foundInTwoRows(R"("cu_seqlens": [[0, 4], [0, 4], [0, 4]])"), "E shape cu_seqlens");
  }

  void aDummyMaskAndAMaskOfTheAnswerAreNoMisfit() {
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, 3, 8], "attention_mask": [1])"), "");
    QCOMPARE(foundInOneRow(R"("loss_mask": [1, 1])"), "");
    QCOMPARE(foundInOneRow(R"("position_ids": [0, 1])"), "E shape position_ids");
  }

  void offsetsMustBeInt32UnlessTheyHaveNoDType() {
    const auto withTwinOf = [](DType dtype) {
      return dumpOf({{"input_ids", tensorOf({4}, {1, 2, 3, 4})},
                     {"cu_seqlens_q", tensorOf({2}, {0, 4}, DType::Int32)},
                     {"cu_seqlens_kv", tensorOf({2}, {0, 4}, dtype)}});
    };
    QCOMPARE(findingsIn(withTwinOf(DType::Int32)), "");
    QCOMPARE(findingsIn(withTwinOf(DType::Int64)), "E cu-dtype cu_seqlens_kv");
    QCOMPARE(findingsIn(withTwinOf(DType::Float32)), "E cu-dtype cu_seqlens_kv");
    QCOMPARE(foundInOneRow(R"("cu_seqlens_q": [0, 8])"), "");
  }

  void offsetsStartAtZeroAndNeverFall() {
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [3, 8])"), "E cu-order cu_seqlens 0:0");
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, -1])"), "E cu-order cu_seqlens 0:0");
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, 5, 3, -1, 8])"), "E cu-order cu_seqlens 0:2 x2");
    QCOMPARE(foundInTwoRows(R"("cu_seqlens": [[0, 2, 4], [0, 4, 2]])"),
             "E cu-order cu_seqlens 1:2");
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, 3, 3, 8, 8, -1, -1000])"), "");
  }

  void offsetsEndWithTheRow() {
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, 3, 6])"), "W cu-end cu_seqlens 0:2");
    QCOMPARE(packingOf(reportOn(oneRowWith(R"("cu_seqlens": [0, 3, 6])"))).tokens, 6);
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, 3, 9])"), "E cu-end cu_seqlens 0:2");
    QCOMPARE(foundInTwoRows(R"("cu_seqlens": [[0, 3, -1], [0, 2, 5]])"),
             "E cu-end cu_seqlens 0:1 x2");
  }

  void oneRowOfOffsetsJoinsTheRows() {
    const BatchReport report = reportOn(
        twoRowsWith(R"("cu_seqlens": [0, 6, 8], "position_ids": [[0, 1, 2, 3], [4, 5, 6, 7]])"));
    QCOMPARE(packingOf(report).rows, 1);
    QCOMPARE(packingOf(report).width, 8);
    QCOMPARE(outlineOf(report.findings), "W position-not-reset position_ids 0:6");
  }

  void offsetsOfTheWholeBatchMakeAShard() {
    const std::string shard = oneRowWith(R"("cu_seqlens": [0, 4, 16])");
    QCOMPARE(packingOf(reportOn(shard)).shard.count, 2);
    QCOMPARE(findingsIn(shard, "--cp 2"), "");
    QCOMPARE(findingsIn(shard, "--cp 4"), "E cu-end cu_seqlens 0:2");
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, 6, 16])"), "E cu-end cu_seqlens 0:2");
  }

  void realLengthsMustFitTheirSpans() {
    QCOMPARE(foundInOneRow(R"("cu_seqlens_q_padded": [0, 4, 8], "cu_seqlens_q": [0, 3, 7, 7])"),
             "");
    for (const char* real : {"[0, 5, 7]", "[0, 3, 6, 7]"}) {
      QCOMPARE(foundInOneRow(
                   fmt::format(R"("cu_seqlens_q_padded": [0, 4, 8], "cu_seqlens_q": {})", real)),
               "E boundaries-disagree cu_seqlens_q");
    }
  }

  void listsOfLengthsMustFitTheSpans() {
    const auto reportWith = [](std::string_view members) {
      return reportOn(oneRowWith(fmt::format(R"("cu_seqlens": [0, 4, 8], {})", members)));
    };
    const BatchReport sound = reportWith(R"("seq_lens": [3, 2, -1000], "seq_lens_padded": [4, 4])");
    QCOMPARE(outlineOf(sound.findings), "");
    QCOMPARE(packingOf(sound).tokens, 5);
    for (const char* members : {R"("seq_lens": [3])", R"("seq_lens": [5, 2])"}) {
      QCOMPARE(outlineOf(reportWith(members).findings), "E boundaries-disagree seq_lens");
      QCOMPARE(packingOf(reportWith(members)).tokens, 8);
    }
    QCOMPARE(outlineOf(reportWith(R"("seq_lens_padded": [4, 3])").findings),
             "E boundaries-disagree seq_lens_padded");
  }

  void twinsAndSeqIdxMustMatchTheOffsets() {
    const auto foundWith = [](std::string_view members) {
      return foundInOneRow(fmt::format(R"("cu_seq_lens_q": [0, 3, 8], {})", members));
    };
    QCOMPARE(foundWith(R"("cu_seq_lens_k": [0, 3, 8], "seq_idx": [0, 0, 0, 1, 1, 1, 1, 1])"), "");
    QCOMPARE(foundWith(R"("cu_seq_lens_k": [0, 4, 8])"), "E boundaries-disagree cu_seq_lens_k");
    QCOMPARE(foundWith(R"("seq_idx": [0, 0, 0, 0, 0, 0, 0, 0])"), "E boundaries-disagree seq_idx");
    QCOMPARE(foundWith(R"("seq_idx": [0, 0, 0, 1, 1, 2, 2, 2])"), "E boundaries-disagree seq_idx");
  }

  void nemoMustCutTheOffsetsWhereTheyEnd() {
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, 3, 8, -1], "cu_seqlens_argmin": [3])"), "");
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, 3, 8, -1], "cu_seqlens_argmin": [2])"),
             "E boundaries-disagree cu_seqlens");
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, 3, 8, -1], "cu_seqlens_unpadded": [0, 3, 7])"),
             "E boundaries-disagree cu_seqlens_unpadded");
  }

  void maxSeqlenMayOnlyBeTooLarge() {
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, 3, 8], "max_seqlen": 4)"),
             "E max-seqlen max_seqlen");
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, 3, 8], "max_seqlen": 99)"), "");
    QCOMPARE(foundInOneRow(R"("cu_seq_lens_q": [0, 3, 8], "max_length_q": 5, "max_length_k": 4)"),
             "E max-seqlen max_length_k");
    QCOMPARE(foundInOneRow(R"("cu_seqlens_padded": [0, 8], "cu_seqlens": [0, 6], "max_seqlen": 6)"),
             "");

    const std::string offsets = R"("cu_seqlens": [[0, 2, 4], [0, 4, -1]], "max_seqlen": )";
    QCOMPARE(foundInTwoRows(offsets + "[2, 4]"), "");
    QCOMPARE(foundInTwoRows(offsets + "[4, 2]"), "E max-seqlen max_seqlen");
    QCOMPARE(foundInTwoRows(offsets + "[1, 4, 1]"), "");
  }

  void keysThatAutomodelMisreadsAreWarnedOf() {
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, 8], "max_seqlen_kv": 8)"),
             "W attention-keys max_seqlen_kv");
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, 8], "max_seqlen_q": 8, "max_seqlen": 8)"), "");
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, 8], "cu_seqlens_padded": [0, 8])"),
             "W attention-keys cu_seqlens_padded");
    QCOMPARE(foundInOneRow(R"("cu_seqlens_q": [0, 8], "max_seqlen_q": 8)"), "");
  }

  void cpMustDivideEachSpan() {
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, 4, 8])", "--cp 2"), "");
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, 4, 6, 8])", "--cp 2"),
             "E cp-divisible cu_seqlens 0:2 x2");
    QCOMPARE(foundInOneRow(R"("cu_seqlens": [0, 3, 8])", "--cp 1"), "");
    QCOMPARE(foundInOneRow(R"("cp_size": 3)"), "E cp-divisible");
  }

  void tpAndAlignmentMustDivideTheTotal() {
    const std::string_view offsets = R"("cu_seqlens": [0, 8])";
    QCOMPARE(foundInOneRow(offsets, "--tp 8 --cp 2 --token-alignment 4"), "");
    QCOMPARE(foundInOneRow(offsets, "--tp 3"), "E total-divisible");
    QCOMPARE(foundInOneRow(offsets, "--cp 2 --token-alignment 8"), "E total-divisible");
    QCOMPARE(foundInOneRow(R"("tp_size": 3)"), "W total-divisible");

    const std::string_view shard = R"("cu_seqlens": [0, 16])";
    QCOMPARE(foundInOneRow(shard, "--tp 16"), "");
    QCOMPARE(foundInOneRow(shard, "--token-alignment 16"), "E total-divisible");
  }
};

BATCHSCOPE_SUITE(CheckOffsetsTest);

}  // namespace
}  // namespace batchscope::test

#include "check_offsets_test.moc"
