#include <filesystem>

#include <fmt/format.h>

#include "engine/dataset/summary.h"
#include "engine/scan/row_queries.h"
#include "tests/support/dataset_case.h"
#include "tests/support/devices.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

std::string savedDataset(const QString& name) {
  return dataFile("datasets/" + name.toStdString());
}

Ints lengthsInDataset(const std::string& path, const std::string& flagWords = {}) {
  Progress progress;
  return toVector(
      lengthsOfSamples(*openedDataset(path, flagWords).splits.front(), {0, 1'000'000}, progress));
}

std::string firstMessageOn(const std::string& path, const std::string& flagWords = {}) {
  return scanOf(path, flagWords).splits.at(0).report.findings.at(0).message;
}

class DatasetFormatsTest : public QObject {
  Q_OBJECT

  static void addFormats() {
    QTest::addColumn<QString>("name");
    for (const char* name :
         {"rows.parquet", "rows.feather", "rows.jsonl.gz", "rows.jsonl.zst", "saved/train"}) {
      QTest::newRow(name) << name;
    }
  }

 private Q_SLOTS:

  void everyWriterGivesTheSameRows_data() { addFormats(); }

  void everyWriterGivesTheSameRows() {
    QFETCH(const QString, name);
    const std::string path = savedDataset(name);
    QCOMPARE(lengthsInDataset(path), (Ints{8, 9, 10, 11, 12, 13}));
    QCOMPARE(findingsInDataset(path), "W label-mismatch labels 4:5");
    QCOMPARE(findingsInDataset(path, "--device strict --rows 3:5"), "W label-mismatch labels 4:5");
    QCOMPARE(findingsInDataset(path, "--rows 5:"), "");
    const scan::AlignedRows last = readRows(*openedDataset(path).splits.front(), {5, 9});
    QCOMPARE(last.tokens(), 13);
    QCOMPARE(last.columns.front().at(12), 122);
  }

  void aFileThatIsCutAnywhereIsRefused_data() {
    QTest::addColumn<QString>("name");
    for (const char* name : {"rows.parquet", "rows.feather", "rows.jsonl.zst", "packs.npy",
                             "saved/test/data-00000-of-00001.arrow"}) {
      QTest::newRow(name) << name;
    }
  }

  void aFileThatIsCutAnywhereIsRefused() {
    QFETCH(const QString, name);
    const Scratch scratch;
    const std::string whole = contentOf(savedDataset(name));
    for (size_t size = whole.size() % 8; size < whole.size(); size += 8) {
      const std::string path = scratch.write(name.toStdString(), whole.substr(0, size));
      VERIFY_REFUSED(scanOf(path), path.c_str());
    }
  }

  void aLostShardIsNamed() {
    const Scratch scratch;
    std::filesystem::copy(savedDataset("saved/train"), scratch.path("train"));
    std::filesystem::remove(scratch.path("train/data-00001-of-00002.arrow"));
    VERIFY_REFUSED(scanOf(scratch.path("train")), "data-00001-of-00002.arrow");
    VERIFY_REFUSED(scanOf(scratch.path("")), "data-00001-of-00002.arrow");
  }

  void aGapAmongNumberedFilesIsAWarning() {
    const Scratch scratch;
    const auto write = [&scratch](int part) {
      return scratch.write(fmt::format("hub/train-0000{}-of-00003-a{}.jsonl", part, part),
                           jsonLinesOf({soundRow(part)}));
    };
    write(0);
    QCOMPARE(findingsInDataset(write(2)), "");
    QCOMPARE(findingsInDataset(scratch.path("hub")), "W files-missing");
    QVERIFY(firstMessageOn(scratch.path("hub")).ends_with("2 of its 3 files, and lacks number 1"));
    write(1);
    QCOMPARE(findingsInDataset(scratch.path("hub")), "");
  }

  void aFolderIsReadAsItsWritersLeaveIt() {
    const Scratch scratch;
    scratch.write("all/part-0.json", jsonLinesOf({soundRow(0, 8), soundRow(1, 9)}));
    scratch.write("all/part-1.jsonl", jsonLinesOf({soundRow(2, 10)}));
    scratch.write("all/config.json", R"({"input_ids": [1, 2]})");
    scratch.write("all/_metadata", "PAR1");
    scratch.write("all/_delta_log/0.checkpoint.parquet", "PAR1");
    QCOMPARE(lengthsInDataset(scratch.path("all")), (Ints{8, 9, 10}));
  }

  void aFileOfNoKnownSplitLeavesTheOthersApart() {
    const Scratch scratch;
    scratch.write("all/train_sft.jsonl", jsonLinesOf(soundRows(3)));
    scratch.write("all/test_sft.jsonl", jsonLinesOf(soundRows(1)));
    scratch.write("all/holdout.jsonl", jsonLinesOf({soundRow(9)}));
    QCOMPARE(findingsInDataset(scratch.path("all")), "W shared-between-splits");
  }

  void theMaskOfALaterFileIsRead() {
    const Scratch scratch;
    DatasetRow padded = soundRow(7, 8);
    padded["attention_mask"] = {1, 1, 1, 1, 1, 1, 0, 0};
    scratch.write("all/0.jsonl", jsonLinesOf(soundRows(3)));
    scratch.write("all/1.jsonl", jsonLinesOf({padded}));
    QVERIFY(findingsInDataset(scratch.path("all")).contains("E padding-supervised labels 3:7"));
  }

  void anEmptyOrUnindexedFileOfTokensIsNamed() {
    const Scratch scratch;
    scratch.write("all/train_0.bin", bytesOf<int32_t>({5, 6, 1}));
    scratch.write("all/train_1.bin", "");
    VERIFY_REFUSED(scanOf(scratch.path("all")), "train_1.bin", "empty");
    scratch.write("all/train_0.idx", megatronIndexOf({3}));
    scratch.write("all/train_1.bin", bytesOf<int32_t>({5, 6, 1}));
    VERIFY_REFUSED(scanOf(scratch.path("all")), "train_1.bin", "no .idx");
  }

  void documentsMayEndInThePadTokenButShouldEndInSomething() {
    const Scratch scratch;
    const ToyModel model(chatMlModel());
    const auto findingsIn = [&](std::string_view text, const std::vector<int32_t>& lengths) {
      const Ints ids = model.encode(text).ids;
      scratch.write("text.bin", bytesOf(std::vector<int32_t>(ids.begin(), ids.end())));
      return findingsInDataset(scratch.write("text.idx", megatronIndexOf(lengths)),
                               "--tokenizer " + model.folder());
    };
    QCOMPARE(findingsIn("1¦2<pad>3¦4¦5<pad>", {3, 4}), "");
    QCOMPARE(findingsIn("1¦2<eos>3¦4¦5", {3, 3}), "I no-separator");
    QVERIFY(findingsIn("1<eos><pad><pad><pad>3¦4<eos><pad><pad>", {5, 5})
                .startsWith("E padding-supervised"));
  }

  void splitsAreBatches() {
    const scan::DatasetScan scanned = scanOf(savedDataset("saved"));
    QCOMPARE(scanned.splits.size(), 2);
    QCOMPARE(scanned.splits[1].report.name, "test");
    QCOMPARE(findingsInDataset(savedDataset("saved")),
             "W label-mismatch labels 4:5; W shared-between-splits");
    QCOMPARE(findingsInDataset(savedDataset("saved"), "--batch test"), "");
    VERIFY_REFUSED(scanOf(savedDataset("saved"), "--batch dev"), "train, test");
  }

  void filesAreReadInNaturalOrder() {
    const Scratch scratch;
    for (const int part : {10, 2, 1}) {
      scratch.write(fmt::format("all/part-{}.jsonl", part),
                    jsonLinesOf({soundRow(part, 8 + part)}));
    }
    QCOMPARE(lengthsInDataset(scratch.path("all")), (Ints{9, 10, 18}));
  }

  void listsOfOneLengthAndFlagsAreRead() {
    QCOMPARE(findingsInDataset(savedDataset("masks.parquet")),
             "W unsupervised completion_mask 2:0");
  }

  void nemosPacksAreCutIntoTheirSamples() {
    for (const char* name : {"packs.npy", "packs.parquet"}) {
      QCOMPARE(lengthsInDataset(savedDataset(name)), (Ints{8, 9, 10, 11, 12, 13}));
      QCOMPARE(scanOf(savedDataset(name)).splits[0].report.summary<dataset::Summary>()->rows, 3);
      QCOMPARE(findingsInDataset(savedDataset(name)), "");
    }
  }

  void aNullIsAFindingAndHidesNoOtherFaultOfItsRow() {
    const std::string path = savedDataset("nulls.parquet");
    QCOMPARE(findingsInDataset(path), "E unusable x2; W label-mismatch labels 4:5");
    QCOMPARE(firstMessageOn(path),
             "2 rows cannot be used; first row 1: labels is null. The rows are 1, 4");
    VERIFY_REFUSED(lengthsInDataset(path), "row 4", "input_ids[4] is null");
  }

  void anOddLineIsNamed_data() {
    QTest::addColumn<QString>("line");
    QTest::addColumn<QString>("problem");
    const auto add = [](const char* line, const char* problem) {
      QTest::newRow(problem) << line << problem;
    };
    add(R"({"input_ids": [5, 6, 7]})", "it has no labels");
    add(R"({"input_ids": [5, 6, 7], "labels": [5, 6]})",
        "labels has 2 values, and input_ids has 3");
    add(R"({"input_ids": [5, "a", 7], "labels": [5, 6, 7]})", "input_ids[1] is the text \"a\"");
    add(R"({"input_ids": [5, 6, 7], "labels": [5, 6.5, 7]})", "labels[1] is the float 6.5");
    add(R"({"input_ids": [5, 6, 7], "labels": [null, null, 7]})", "labels[0] is null");
    add(R"({"input_ids": "5 6", "labels": [5, 6]})", "where a list of numbers was expected");
    add("[5, 6]", "it is no object");
    add(R"({"input_ids": [5, 6)", "JSON");
  }

  void anOddLineIsNamed() {
    QFETCH(const QString, line);
    QFETCH(const QString, problem);
    const Scratch scratch;
    const std::string path =
        scratch.write("a.jsonl", jsonLinesOf(soundRows(5)) + "\n" + line.toStdString());
    QCOMPARE(findingsInDataset(path), "E unusable");
    const QString message = QString::fromStdString(firstMessageOn(path));
    QVERIFY2(message.contains("row 5, line 7: ") && message.contains(problem), qPrintable(message));
  }

  void linesAreReadAsPeopleSaveThem() {
    const Scratch scratch;
    const QString clean = QString::fromStdString(jsonLinesOf(soundRows(3)));
    for (const QString& text :
         {QString(clean).replace("\n", "\r\n"), clean.trimmed(), QString(clean).replace("\n", "\r"),
          QChar(0xfeff) + clean + "\n\n"}) {
      QCOMPARE(lengthsInDataset(scratch.write("a.jsonl", text.toStdString())), (Ints{10, 11, 12}));
    }
  }

  void textIsToldToBeTokenized() {
    VERIFY_REFUSED(scanOf(savedDataset("untokenized.parquet")), "messages (list<struct>)",
                   "id (int64)", "Tokenize");
  }

  void megatronsFilesGoByEitherName() {
    const Scratch scratch;
    scratch.write("text.idx", megatronIndexOf({3, 4}));
    scratch.write("text.bin", bytesOf<int32_t>({5, 6, 1, 7, 900, 8, 1}));
    for (const char* name : {"text", "text.idx", "text.bin"}) {
      QCOMPARE(lengthsInDataset(scratch.path(name)), (Ints{3, 4}));
      QCOMPARE(findingsInDataset(scratch.path(name), "--vocab-size 100"),
               "E id-range input_ids 1:1");
    }
  }

  void megatronsFilesMustFitEachOther() {
    const Scratch scratch;
    const std::string index = scratch.write("text.idx", megatronIndexOf({3, 4}));
    scratch.write("text.bin", bytesOf<int32_t>({5, 6, 1, 7}));
    VERIFY_REFUSED(scanOf(index), "text.bin", "after 1 of 2 rows");
    scratch.write("text.bin", bytesOf(std::vector<int32_t>(9, 5)));
    VERIFY_REFUSED(scanOf(index), "text.bin", "names only 28");
    scratch.write("text.idx", megatronIndexOf({3, 6}).substr(0, 50));
    VERIFY_REFUSED(scanOf(index), "text.idx", "cut off");
  }

  void bareTokensArePartedAtTheirEos() {
    const Scratch scratch;
    const std::string path =
        scratch.write("train.bin", bytesOf<uint16_t>({500, 600, 1, 700, 800, 900, 1, 400}));
    QCOMPARE(lengthsInDataset(path, "--eos-id 1"), (Ints{3, 4, 1}));
    QCOMPARE(lengthsInDataset(path), Ints{8});
    QVERIFY(openedDataset(path).splits[0]->info().note.find("uint16") != std::string::npos);
    QCOMPARE(lengthsInDataset(path, "--token-dtype uint32"), Ints{4});
  }

  void aFileOfLlmCMustHoldWhatItsHeaderNames() {
    const Scratch scratch;
    std::vector<int32_t> header{20240520, 1, 3};
    header.resize(256);
    const std::string file = bytesOf(header) + bytesOf<uint16_t>({5, 6, 7});
    QCOMPARE(lengthsInDataset(scratch.write("a.bin", file)), Ints{3});
    VERIFY_REFUSED(scanOf(scratch.write("a.bin", file.substr(0, 1028))), "names 3 tokens",
                   "holds 2");
  }

  void decompressionHasALimit() {
    // Each block of this zstd frame stands for 128 KiB of line endings.
    std::string bomb("\x28\xb5\x2f\xfd\x00\x58", 6);
    for (int block = 0; block < 10'000; ++block) {
      bomb += std::string("\x02\x00\x10\n", 4);
    }
    const Scratch scratch;
    VERIFY_REFUSED(scanOf(scratch.write("a.jsonl.zst", bomb), "--max-bytes 1000000"),
                   "--max-bytes");
  }
};

BATCHSCOPE_SUITE(DatasetFormatsTest);

}  // namespace
}  // namespace batchscope::test

#include "dataset_formats_test.moc"
