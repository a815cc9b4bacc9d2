#include <filesystem>

#include <QJsonArray>
#include <fmt/format.h>

#include "tests/cli/command_suite.h"
#include "tests/support/dataset_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class DatasetCommandsTest : public CommandSuite {
  Q_OBJECT

 private Q_SLOTS:

  void initTestCase() {
    std::filesystem::copy(dataFile("datasets"), scratch().path(""),
                          std::filesystem::copy_options::recursive);
  }

  void checkGivesTheFiguresAndTheRows() {
    const ProgramResult checked = cli("check rows.parquet --json --fail-on warning");
    QCOMPARE(checked.exitCode, 1);
    const QJsonObject report = checked.json();
    QCOMPARE(report["dataset"]["rows"], 6);
    QCOMPARE(report["dataset"]["tokens"], 63);
    QCOMPARE(report["dataset"]["trained"], 45);
    QCOMPARE(report["dataset"]["lengths"]["p50"], 10);
    QCOMPARE(report["findings"][0]["row"], 4);
    QCOMPARE(report["findings"][0]["row_count"], 1);
    QCOMPARE(report["findings"][0]["rows"], QJsonArray{4});
  }

  void noShardOfAFolderIsPassedOver() {
    const std::string sound = R"({"input_ids": [21, 35, 17, 48], "labels": [21, 35, 17, 48]})"
                              "\n"
                              R"({"input_ids": [52, 66, 71, 13], "labels": [52, 66, 71, 13]})"
                              "\n";
    const std::string faulty = R"({"input_ids": [94, 25, 38, 44], "labels": [94, -5, 38, 44]})"
                               "\n";
    for (const std::string place : {"0", "2"}) {
      const auto folder = [&](const std::string& name, const std::string& extension) {
        scratch().write(fmt::format("{}{}/part-1{}", name, place, extension), sound);
        scratch().write(fmt::format("{}{}/config.json", name, place), R"({"vocab_size": 100})");
        return fmt::format("{0}{1}/part-{1}{2}", name, place, extension);
      };
      scratch().write(folder("single", ".json"), faulty);
      scratch().write(folder("marked", ".json"), fmt::format("\xef\xbb\xbf{0}{0}", faulty));
      std::filesystem::create_symlink("gone", scratch().path(folder("lost", ".jsonl")));
      const QString number = QString::fromStdString(place);
      VERIFY_EXIT(cli("check single" + number), 1, "label-range");
      VERIFY_EXIT(cli("check single" + number), 1, "2 files");
      VERIFY_EXIT(cli("check marked" + number), 1, "label-range");
      const QString lost = "part-" + number + ".jsonl";
      VERIFY_EXIT(cli("check lost" + number), 2, lost);
    }
  }

  void strangeLabelsInRowsOfUnevenLengthsAreSearchedWithinTheirRows() {
    std::string rows;
    for (const int length : {40, 40, 40, 5}) {
      Ints ids(length, 7);
      Ints labels(length, 7);
      for (int slot = length > 5 ? 0 : length; slot < length; ++slot) {
        ids[slot] = 100 + slot * 11;
        labels[slot] = slot < 10 ? 7 : 900 - slot * 13;
      }
      rows += fmt::format(R"({{"input_ids": [{}], "labels": [{}]}})", fmt::join(ids, ","),
                          fmt::join(labels, ","));
      rows += '\n';
    }
    scratch().write("uneven.jsonl", rows);
    const ProgramResult strict = cli("check uneven.jsonl --json --device strict");
    QCOMPARE(strict.json().value("dataset")["tokens"], 125);
    QCOMPARE(strict.json().value("findings"),
             cli("check uneven.jsonl --json").json().value("findings"));
  }

  void aFindingSaysWhereItsRowIsStored() {
    VERIFY_EXIT(cli("check saved"), 0, "row 1 of train/data-00001-of-00002.arrow");
    VERIFY_EXIT(cli("check rows.jsonl.gz"), 0, "Row 4 is line 5");
  }

  void infoListsEvenWhatIsNotTokenized() {
    VERIFY_EXIT(cli("info untokenized.parquet"), 0, "list<struct>");
    VERIFY_EXIT(cli("check untokenized.parquet"), 2, "Tokenize it");
    const QJsonObject info = cli("info saved --stats --json").json();
    QCOMPARE(info["splits"][0]["tokens"], 63);
    QCOMPARE(info["splits"][1]["name"], "test");
  }

  void showNumbersRowsAsTheDatasetDoes() {
    const QJsonObject shown = cli("show saved --row 4 --json").json();
    QCOMPARE(shown["sequences"].toArray().size(), 1);
    QCOMPARE(shown["sequences"][0]["row"], 4);
    QCOMPARE(shown["findings"][0]["rule"], "packing.label-mismatch");
    VERIFY_EXIT(cli("show saved --row 6"), 2, "6 rows");
  }

  void planTakesTheLengths() {
    scratch().write("lengths.json", R"({"lengths": [8, 9, 10, 11, 12, 13]})");
    const ProgramResult planned = cli("plan packs.parquet --capacity 21 --json");
    QCOMPARE(planned.exitCode, 0);
    QCOMPARE(planned.json(), cli("plan lengths.json --capacity 21 --json").json());
  }

  void theShardsOfAnAuditAddUp() {
    for (int part = 0; part < 4; ++part) {
      DatasetRows rows{soundRow(part), soundRow(part + 10)};
      rows[1]["labels"][5] = part == 2 ? -7 : rows[1]["labels"][5];
      scratch().write(fmt::format("parts/part-{}.jsonl", part), jsonLinesOf(rows));
    }
    const ProgramResult whole = cli("audit parts -o whole.jsonl --json");
    QCOMPARE(whole.exitCode, 1);
    QCOMPARE(whole.json()["rows"], 8);
    QCOMPARE(whole.json()["tokens"], 96);
    cli("audit parts -o a.jsonl --shard 0/2");
    cli("audit parts -o b.jsonl --shard 1/2");
    VERIFY_EXIT(cli("merge a.jsonl b.jsonl -o merged.jsonl"), 1, "part-2.jsonl");
    QCOMPARE(contentOf(scratch().path("merged.jsonl")), contentOf(scratch().path("whole.jsonl")));
  }

  void anAuditSkipsALogButNoDamagedFile() {
    const QJsonObject summary =
        cli("audit rows.parquet untokenized.parquet -o log.jsonl --json").json();
    QCOMPARE(summary["checked"], 1);
    QCOMPARE(summary["skipped"], 1);
    scratch().write("cut.parquet", contentOf(scratch().path("rows.parquet")).substr(0, 900));
    VERIFY_EXIT(cli("audit rows.parquet cut.parquet -o cut.jsonl"), 1, "1 unreadable");
  }

  void anAuditSeesAGapAmongItsFiles() {
    for (const int part : {0, 2}) {
      scratch().write(fmt::format("hub/train-{}-of-3.jsonl", part), jsonLinesOf({soundRow(part)}));
    }
    VERIFY_EXIT(cli("audit hub -o hub.jsonl --fail-on warning"), 1, "dataset.files-missing");
    VERIFY_EXIT(cli("audit hub/train-0-of-3.jsonl -o one.jsonl --fail-on warning"), 0, "1 file");

    scratch().write("hub/train-1-of-3.parquet", "PAR1");
    const QJsonObject summary = cli("audit hub -o hub.jsonl --json").json();
    QCOMPARE(summary["unreadable"], 1);
    QCOMPARE(summary["findings"], QJsonArray());
  }

  void anAuditHoldsTheFilesToOnePolicy() {
    const ToyModel model(chatMlModel());
    for (int part = 0; part < 3; ++part) {
      scratch().write(fmt::format("chats/part-{}.jsonl", part),
                      jsonLinesOf({chatRow(model, numberedChat(part, part == 1)),
                                   chatRow(model, numberedChat(part + 10, part == 1))}));
    }
    VERIFY_EXIT(cli("audit chats -o chats.jsonl --fail-on warning --tokenizer " +
                    QString::fromStdString(model.folder())),
                1, "dataset.files-disagree");
  }

  void aProgramWithoutTheModuleSaysWhatItLacks() {
    VERIFY_EXIT(run("mkdir -p alone/bin && cp \"$(command -v batchscope-cli)\" alone/bin && "
                    "alone/bin/batchscope-cli check rows.parquet"),
                2, "no Arrow module");
    VERIFY_EXIT(run("alone/bin/batchscope-cli check rows.jsonl.zst"), 0, "6 rows");
  }
};

BATCHSCOPE_SUITE(DatasetCommandsTest);

}  // namespace
}  // namespace batchscope::test

#include "dataset_commands_test.moc"
