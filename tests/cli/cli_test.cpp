#include <QJsonArray>

#include "tests/cli/command_suite.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class CliTest : public CommandSuite {
  Q_OBJECT

 private Q_SLOTS:

  void initTestCase() { QCOMPARE(run("batchscope-cli sample tiny -o tiny.npz").exitCode, 0); }

  void helpAndVersion() {
    for (const QString command :
         {"", "convert", "decode", "diff", "info", "pack", "sample", "selftest"}) {
      const ProgramResult help = run("batchscope-cli " + command + " --help");
      QCOMPARE(help.exitCode, 0);
      QVERIFY(help.out.contains("Example:\n  batchscope-cli " + command));
    }
    QVERIFY(run("batchscope-cli --version").out.startsWith("batchscope-cli 0."));
  }

  void packPrintsTheAttentionContract() {
    const ProgramResult result = run("batchscope-cli pack tiny.npz --json -o out.safetensors");
    QCOMPARE(result.exitCode, 0);
    QCOMPARE(result.err, "");
    QCOMPARE(result.json(),
             QJsonDocument::fromJson(R"({"schema": 1, "layout": "thd", "seq_lens": [11, 5],
      "tokens": 16, "slots": 20, "pairs_thd": 3, "pairs_bshd": 3, "seq_lens_padded": [12, 8], "findings": [],
      "model_keys": ["cu_seqlens", "max_seqlen", "position_ids", "qkv_format"],
      "attention": {"qkv_format": "thd", "attn_mask_type": "padding_causal", "cu_seqlens_q": [0, 12, 20],
                    "cu_seqlens_kv": [0, 12, 20], "max_seqlen_q": 12, "max_seqlen_kv": 12}})")
                 .object());
    QCOMPARE(intsOf(tensorIn(readFile(scratch().path("out.safetensors")), "cu_seqlens")),
             (Ints{0, 12, 20}));
  }

  void warningsAreNoFailure() {
    scratch().write("padded.json", R"({"input_ids": [[4, 0]]})");
    const QString line = "cat padded.json | batchscope-cli pack --pad-id 0 -";
    const ProgramResult text = run(line);
    QCOMPARE(text.exitCode, 0);
    QVERIFY(text.out.contains("warning packing.pad-target-dropped"));
    const QJsonObject finding = run(line + " --json").json()["findings"].toArray()[0].toObject();
    QCOMPARE(finding.keys(), (QStringList{"advice", "count", "index", "message", "row", "rule",
                                          "severity", "tensor"}));
  }

  void flagsBeatTheFileAndTheFileBeatsTheDump() {
    scratch().write("s.yaml", "version: 1\ncp: 4\njson: true\n");
    QCOMPARE(run("batchscope-cli pack tiny.npz --settings s.yaml").json()["slots"], 24);
    QCOMPARE(run("batchscope-cli pack tiny.npz --settings s.yaml --cp 1").json()["slots"], 16);
  }

  void flagsTakeNegativeAndRepeatedValues() {
    const ProgramResult result =
        run("batchscope-cli pack --ignore-index -1 --placeholder-id -200 --placeholder-id 100 "
            "tiny.npz -o o.npz");
    QCOMPARE(result.exitCode, 0);
    QCOMPARE(intsOf(tensorIn(readFile(scratch().path("o.npz")), "labels")).front(), -1);
  }

  void theDeviceIsChosenAndShown() {
    QVERIFY(run("batchscope-cli pack tiny.npz").out.contains("CPU, "));
    QVERIFY(run("BATCHSCOPE_DEVICE=strict batchscope-cli pack tiny.npz").out.contains("strict"));
    QVERIFY(run("BATCHSCOPE_DEVICE=cuda batchscope-cli pack tiny.npz --device cpu")
                .out.contains("CPU, "));
    const QJsonObject selftest = run("batchscope-cli selftest --device strict --json").json();
    QVERIFY(selftest["passed"].toBool() && selftest["checks"].toArray().size() > 10);
    const QJsonObject packing = selftest["speeds"].toArray()[1].toObject();
    QCOMPARE(packing["name"], "pack-embeds");
    QCOMPARE(packing["share_of_copy"].toDouble(),
             packing["gb_per_s"].toDouble() / selftest["copy_gb_per_s"].toDouble());
  }

  void aRefusalIsOneLineAndExitTwo_data() {
    QTest::addColumn<QString>("line");
    const auto add = [](const char* cause, const char* line) { QTest::newRow(cause) << line; };
    add("Name a command", "batchscope-cli");
    add("tiny.npz is not a command", "batchscope-cli tiny.npz");
    add("INPUT is required", "batchscope-cli pack");
    add("--bogus", "batchscope-cli pack tiny.npz --bogus");
    add("--cp must be at least 1", "batchscope-cli pack tiny.npz --cp 0");
    add("--tp takes a whole number", "batchscope-cli pack tiny.npz --tp 2.5");
    add("thd, bshd", "batchscope-cli pack tiny.npz --layout sbhd");
    add("--device cpu", "batchscope-cli pack tiny.npz --device cuda -o never.npz");
    add("BATCHSCOPE_DEVICE", "BATCHSCOPE_DEVICE=tpu batchscope-cli pack tiny.npz");
    add("none.npz", "batchscope-cli pack none.npz -o never.npz");
    add("tiny.npz: input_ids has 1 placeholder (id 7)",
        "batchscope-cli pack tiny.npz --placeholder-id 7 -o never.npz");
    add("is the input", "batchscope-cli pack tiny.npz -o ./tiny.npz");
    add("no/such.npz", "batchscope-cli pack tiny.npz -o no/such.npz");
    add("File too large", "ulimit -f 1; batchscope-cli pack tiny.npz -o never.npz");
    add("No space left", "batchscope-cli pack tiny.npz > /dev/full");
    scratch().write("escape.json", R"({"a\u001bc": [1]})");
    add("a\\x1bc", "batchscope-cli pack escape.json");
  }

  void aRefusalIsOneLineAndExitTwo() {
    QFETCH(const QString, line);
    const QStringList filesBefore = scratch().fileNames();
    const ProgramResult result = run(line);
    QCOMPARE(result.exitCode, 2);
    QCOMPARE(result.out, "");
    QVERIFY2(result.err.contains(QTest::currentDataTag()), qPrintable(result.err));
    QCOMPARE(result.err.count('\n'), 1);
    QCOMPARE(scratch().fileNames(), filesBefore);
  }
};

BATCHSCOPE_SUITE(CliTest);

}  // namespace
}  // namespace batchscope::test

#include "cli_test.moc"
