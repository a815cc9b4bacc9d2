#include <QJsonArray>

#include "tests/cli/command_suite.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class DumpCommandsTest : public CommandSuite {
  Q_OBJECT

 private Q_SLOTS:

  void initTestCase() {
    for (const char* name : {"batch.pt", "batch_legacy.pt", "batch.pkl", "batch.npz",
                             "batch.safetensors", "kinds.pt"}) {
      scratch().write(name, contentOf(dataFile(name)));
    }
    scratch().write("cut.pt", contentOf(dataFile("batch.pt")).substr(0, 500));
    scratch().write("a.json", "[[1.0, 2.0], [3.0, NaN]]");
    scratch().write("b.json", "[[1.0, 2.0], [4.0, NaN]]");
    scratch().write("model/tokenizer.json", R"({"decoder": {"type": "ByteLevel"},
        "added_tokens": [{"id": 0, "content": "<pad>", "special": true}],
        "model": {"vocab": {"Hi": 1, "Ġyou": 2, "ě": 3}}})");
    scratch().write("model/tokenizer_config.json", R"({"pad_token": "<pad>"})");
  }

  void oneBatchPacksTheSameFromEveryFormat() {
    const std::string ids = "[[5, 6, 7, 0], [8, 9, 0, 0]]";
    const std::string mask = "[[1, 1, 1, 0], [1, 1, 0, 0]]";
    const std::string json = fmt::format(R"({{"input_ids": {}, "attention_mask": {}}})", ids, mask);
    scratch().write("batch.json", json);
    scratch().write("batch.jsonl", json + "\n");
    scratch().write("batch.yaml", fmt::format("input_ids: {}\nattention_mask: {}\n", ids, mask));
    scratch().write(
        "batch.txt",
        fmt::format("{{'input_ids': tensor({}), 'attention_mask': tensor({})}}", ids, mask));
    const std::string header = "{'descr': '<i8', 'fortran_order': False, 'shape': (2, 4)}";
    scratch().write("folder/input_ids.npy", npyFile(header, bytesOf(Ints{5, 6, 7, 0, 8, 9, 0, 0})));
    scratch().write("folder/attention_mask.npy",
                    npyFile(header, bytesOf(Ints{1, 1, 1, 0, 1, 1, 0, 0})));

    const ProgramResult expected = cli("pack batch.npz --json -o expected.npz");
    QCOMPARE(expected.json()["seq_lens"].toArray(), (QJsonArray{3, 2}));
    for (const QString input :
         {"batch.pt", "batch_legacy.pt", "batch.pkl", "batch.safetensors", "batch.json",
          "batch.jsonl", "batch.yaml", "batch.txt", "folder", "- < batch.pt"}) {
      const ProgramResult result = cli("pack --json -o packed.npz " + input);
      QVERIFY2(result.out == expected.out, qPrintable(input + result.out + result.err));
      QVERIFY2(contentOf(scratch().path("packed.npz")) == contentOf(scratch().path("expected.npz")),
               qPrintable(input));
    }
  }

  void infoListsWhatIsSelected() {
    const ProgramResult result = cli("info kinds.pt --select params --json");
    QCOMPARE(result.exitCode, 0);
    QCOMPARE(result.json()["format"], "torch");
    QCOMPARE(result.json()["tensors"].toArray(),
             QJsonDocument::fromJson(
                 R"([{"name": "cu_seqlens_q", "dtype": "int32", "shape": [2], "device": "cpu"}])")
                 .array());
    QCOMPARE(result.json()["attributes"].toObject(), (QJsonObject{{"qkv_format", "thd"}}));
  }

  void infoReadsDataOnlyForStatistics() {
    scratch().write("big.npy", npyFile("{'descr': '|u1', 'fortran_order': False, 'shape': (9999,)}",
                                       std::string(9999, '\0')));
    QCOMPARE(cli("info big.npy --max-bytes 999").exitCode, 0);
    QCOMPARE(cli("info big.npy --max-bytes 999 --stats").exitCode, 2);
    QVERIFY(cli("info a.json --stats").out.contains("1 NaN, 1 to 3, mean 2"));
  }

  void convertKeepsValuesAndSaysWhatItLeavesOut() {
    const ProgramResult result = cli("convert kinds.pt -o kinds.npz");
    QCOMPARE(result.exitCode, 0);
    QVERIFY2(result.err.contains("5 texts") && result.err.contains("1 item"),
             qPrintable(result.err));
    const QString compared = cli("diff kinds.pt kinds.npz").out;
    QVERIFY2(compared.contains(
                 QRegularExpression("\\n\\d+ tensors equal, 1 only in A, 2 not compared\\n")),
             qPrintable(compared));
    // NumPy has no bfloat16.
    QVERIFY(cli("diff kinds.pt kinds.npz --strict-dtype").out.contains("dtypes differ"));
  }

  void diffExitsWithOneForADifference() {
    const ProgramResult result = cli("diff a.json b.json --json");
    QCOMPARE(result.exitCode, 1);
    QCOMPARE(result.json()["tensors"].toArray(), QJsonDocument::fromJson(R"([{"name": "a",
        "dtype_a": "float64", "dtype_b": "float64", "shape_a": [2, 2], "shape_b": [2, 2], "count": 1,
        "status": "values", "max_abs": 1, "max_rel": 0.25, "first": [1, 0], "a": 3, "b": 4}])")
                                                     .array());
    QVERIFY(cli("diff a.json b.json").out.contains("first at [1, 0]"));
    QCOMPARE(cli("diff a.json b.json --rtol 0.25").exitCode, 0);
    QCOMPARE(cli("diff b.json a.json --rtol 0.25").exitCode, 1);
    QCOMPARE(cli("diff a.json b.json --atol 1").exitCode, 0);
  }

  void decodeListsEveryId() {
    const ProgramResult result = cli("decode model --ids 1,2,0,-100 --skip-special --json");
    QCOMPARE(result.exitCode, 0);
    QCOMPARE(result.json()["text"], "Hi you");
    const QJsonArray tokens = result.json()["tokens"].toArray();
    QVERIFY(tokens[2]["special"].toBool() && tokens[3]["piece"].isNull());
    QCOMPARE(tokens[1]["display"], " you");

    const QString escaped = cli("decode model --ids 3").out;
    QVERIFY(escaped.contains("\\x1b") && !escaped.contains(QChar(0x1b)));
  }

  void aTokenizerSuppliesThePadIdUnlessAFlagDoes() {
    scratch().write("padded.json", R"({"input_ids": [[1, 2, 0]]})");
    QCOMPARE(cli("pack padded.json --tokenizer model --json").out,
             cli("pack padded.json --pad-id 0 --json").out);
    QVERIFY(cli("pack padded.json --tokenizer model --json").out.contains("pad-target-dropped"));
    QVERIFY(!cli("pack padded.json --tokenizer model --pad-id 9 --json")
                 .out.contains("pad-target-dropped"));
  }

  void aRefusalIsOneLineAndExitTwo_data() {
    QTest::addColumn<QString>("arguments");
    QTest::newRow("cut off") << "info cut.pt";
    QTest::newRow("--select") << "info batch.pt --select none";
    QTest::newRow("-o out.npz") << "convert batch.pt";
    QTest::newRow("is the input") << "convert batch.npz -o batch.npz";
    QTest::newRow("cut.pt") << "convert cut.pt -o never.npz";
    QTest::newRow("B is required") << "diff a.json";
    QTest::newRow("none.json") << "diff a.json none.json";
    QTest::newRow("--rtol") << "diff a.json b.json --rtol -1";
    QTest::newRow("--ids 1,2,3") << "decode model";
    QTest::newRow("whole numbers") << "decode model --ids 1,x";
    QTest::newRow("no tokenizer.json") << "decode a.json --ids 1";
  }

  void aRefusalIsOneLineAndExitTwo() {
    QFETCH(const QString, arguments);
    const QStringList filesBefore = scratch().fileNames();
    const ProgramResult result = cli(arguments);
    QCOMPARE(result.exitCode, 2);
    QCOMPARE(result.out, "");
    QVERIFY2(result.err.contains(QTest::currentDataTag()), qPrintable(result.err));
    QCOMPARE(result.err.count('\n'), 1);
    QCOMPARE(scratch().fileNames(), filesBefore);
  }
};

BATCHSCOPE_SUITE(DumpCommandsTest);

}  // namespace
}  // namespace batchscope::test

#include "dump_commands_test.moc"
