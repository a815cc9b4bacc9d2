#include <QJsonArray>

#include "tests/cli/command_suite.h"
#include "tests/support/run_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

std::string arrayOf(const Ints& values) {
  return npyFile(
      fmt::format("{{'descr': '<i8', 'fortran_order': False, 'shape': (1, {})}}", values.size()),
      bytesOf(values));
}

class NoWrongGreenTest : public CommandSuite {
  Q_OBJECT

 private Q_SLOTS:

  void aMapMustNameARoleAndHaveAnEffect() {
    scratch().write("b.json", R"({"input_ids": [[5, 6, 7]], "other": [[5, 6, 7]]})");
    VERIFY_EXIT(cli("check b.json --map lables=other"), 2, "no role named lables");
    VERIFY_EXIT(cli("audit b.json -o r.jsonl --map lables=other"), 2, "no role named lables");
    VERIFY_EXIT(cli("check b.json --map lengths=other"), 2, "has no effect");
    VERIFY_EXIT(cli("check b.json --map padding_mask=other"), 2, "has no effect");
    VERIFY_EXIT(cli("pack b.json --map ranks_bev=other"), 2, "has no effect");
    VERIFY_EXIT(cli("check b.json --map labels=other --map labels=input_ids"), 2,
                "both other and input_ids");
    VERIFY_EXIT(cli("check b.json --map labels=other"), 0, "no findings in labels");
  }

  void aMapOfOneBatchLeavesTheOthersUnjudged() {
    const std::string batch =
        R"({"input_ids": [[21, 35, 17, 48, 52]], "tgt": [[21, 35, 17, 48, 52]]})";
    scratch().write("two.json", "[" + batch + ", " + batch + "]");
    VERIFY_EXIT(cli("check two.json --map labels=0.tgt"), 0,
                "1 warning; no labels in 1 of 2 batches");
  }

  void tablesWithoutPointsAreRefused() {
    scratch().write("header.csv", "op_name,m,latency\n");
    scratch().write("gemm.csv", "op_name,m,n,latency\ngemm,1,4096,0.5\ngemm,2,4096,0.6\n");
    scratch().write("words.csv", "op_name,m,latency\ngemm,1,slow\n");
    for (const QString command : {"check ", "curves ", "accuracy "}) {
      VERIFY_EXIT(cli(command + "header.csv"), 2, "has no rows");
      VERIFY_EXIT(cli(command + "gemm.csv --where n=4097"), 2, "no row where n=4097");
      VERIFY_EXIT(cli(command + "words.csv"), 2, "line 2");
    }
  }

  void aWrongTreeIsRefused() {
    scratch().write("elsewhere/readme.txt", "text");
    scratch().write("bare/cpp/tests/resources/readme.txt", "text");
    VERIFY_EXIT(cli("trtllm elsewhere"), 2, "no engines and no results");
    VERIFY_EXIT(cli("check bare"), 2, "no engines and no results");
  }

  void anAuditThatChecksNothingFailsAndLeavesTheOldReport() {
    scratch().write("good/step_1.json", cleanDump());
    scratch().write("logs/train.log", "loss 1.5");
    scratch().write("broken/step_1.json", cutDump());
    QCOMPARE(run("mkdir none && batchscope-cli audit good -o old.jsonl").exitCode, 0);
    const std::string before = contentOf(scratch().path("old.jsonl"));
    for (const QString folder : {"none", "logs"}) {
      VERIFY_EXIT(cli("audit " + folder + " -o old.jsonl"), 2, "no report was written");
      QCOMPARE(contentOf(scratch().path("old.jsonl")), before);
    }
    QCOMPARE(run("batchscope-cli audit logs -o new.jsonl; test -e new.jsonl").exitCode, 1);
    VERIFY_EXIT(cli("audit broken -o old.jsonl"), 1, "older report was left");
    QCOMPARE(contentOf(scratch().path("old.jsonl")), before);
    VERIFY_EXIT(cli("audit broken -o new.jsonl"), 1, "1 unreadable");
    QCOMPARE(recordsIn(scratch().path("new.jsonl")).size(), 1);

    QCOMPARE(
        run("for i in 0 1; do batchscope-cli audit logs --shard $i/2 -o s$i.jsonl || exit 9; done")
            .exitCode,
        0);
    VERIFY_EXIT(cli("merge s0.jsonl s1.jsonl -o old.jsonl"), 2, "No file is a dump");
  }

  void anAuditNeverMerelySkipsADump() {
    scratch().write("mixed/step_1.json", cleanDump());
    scratch().write("mixed/step_2.json", R"({"sequences": [[5, 6, 7]]})");
    scratch().write("mixed/other.pt", contentOf(dataFile("newer.pt")));
    scratch().write("mixed/config.json", R"({"hidden_size": 8, "mrope_section": [1, 2, 1]})");
    const ProgramResult result = cli("audit mixed -o mixed.jsonl --json");
    QCOMPARE(result.exitCode, 1);
    QCOMPARE(result.json()["unreadable"].toInt(), 2);
    QCOMPARE(result.json()["skipped"].toInt(), 1);
  }

  void anAuditKnowsADumpByItsNameOrItsStart() {
    scratch().write("named/step_1.json", cleanDump());
    for (const char* name : {"step_2.bin", "step_3.ckpt", "rank_0.txt", "step_6.log"}) {
      scratch().write(std::string("named/") + name, "");
    }
    scratch().write("named/step_4.txt", "{'input_ids': tensor([[1, 2, ..., 4]])}");
    scratch().write("named/step_5.jsonl.gz", "\x1f\x8b\x08");
    scratch().write("named/quoted.jsonl", R"({"input_ids": ["5", "6"]})");
    scratch().write("named/rank_1.txt", "[10:00] saw 'input_ids': tensor([[1, ..., 4]])");
    scratch().write("named/rank_2.txt", "{'loss': 2.5, 'tokens': 9}\n{'loss': 2.4}");
    const QJsonObject summary = cli("audit named -o named.jsonl --json").json();
    QCOMPARE(summary["unreadable"].toInt(), 5);
    QCOMPARE(summary["skipped"].toInt(), 4);
  }

  void anAuditKeepsNotesAndSaysWhereLabelsWereMissing() {
    scratch().write("noted/step_1.pkl", contentOf(dataFile("batch.pkl")) + "junk");
    const ProgramResult result = cli("audit noted -o noted.jsonl");
    VERIFY_EXIT(result, 0, "4 bytes after the last object");
    VERIFY_EXIT(result, 0, "1 with no labels judged");
    const audit::Record record = recordsIn(scratch().path("noted.jsonl")).at(0);
    QCOMPARE(record.notes.size(), 1);
    QCOMPARE(record.missed, "no labels in this dump");
  }

  void aLogBesideArraysChangesNothing() {
    scratch().write("arrays/step_1/input_ids.npy", arrayOf({5, 6, 7, 0, 0}));
    scratch().write("arrays/step_1/labels.npy", arrayOf({5, 6, 7, 0, 0}));
    scratch().write("arrays/step_1/attention_mask.npy", arrayOf({1, 1, 1, 0, 0}));
    VERIFY_EXIT(cli("audit arrays -o arrays.jsonl"), 1, "padding-supervised");
    const std::string before = contentOf(scratch().path("arrays.jsonl"));
    scratch().write("arrays/step_1/log.txt", "hello");
    QCOMPARE(cli("audit arrays -o arrays.jsonl").exitCode, 1);
    QCOMPARE(contentOf(scratch().path("arrays.jsonl")), before);
  }

  void resumingChecksAgainWhatHasChanged() {
    writeCleanRun(scratch(), 3);
    QCOMPARE(cli("audit run -o resumed.jsonl").exitCode, 0);
    scratch().write("run/step_1/rank_0.json", faultyDump(9));
    VERIFY_EXIT(cli("audit run -o resumed.jsonl --resume"), 1, "run/step_1/rank_0.json");
    QCOMPARE(cli("audit run -o fresh.jsonl").exitCode, 1);
    QCOMPARE(contentOf(scratch().path("resumed.jsonl")), contentOf(scratch().path("fresh.jsonl")));

    // The report of an earlier release has no stamps, and goes by its own time.
    scratch().write("run/step_1/rank_0.json", cleanDump(7));
    QCOMPARE(
        run(R"(sed -i 's/"stamp": *"[0-9:]*", *//' resumed.jsonl && ! grep stamp resumed.jsonl && touch -d '1 hour ago' resumed.jsonl)")
            .exitCode,
        0);
    QCOMPARE(cli("audit run -o resumed.jsonl --resume").exitCode, 0);
  }

  void aChangedTokenizerIsNeitherResumedNorMerged() {
    scratch().write("tokened/step_1.json", cleanDump());
    scratch().write("tokened/step_2.json", cleanDump());
    scratch().write("model/config.json", R"({"vocab_size": 5000})");
    QCOMPARE(cli("sample tokenizer -o model/tokenizer.json").exitCode, 0);
    const QString audit = "audit tokened --tokenizer model -o ";
    QCOMPARE(cli(audit + "t0.jsonl --shard 0/2").exitCode, 0);
    QCOMPARE(cli(audit + "t.jsonl").exitCode, 0);
    QCOMPARE(run("touch model/*; batchscope-cli " + audit + "t.jsonl --resume").exitCode, 0);

    scratch().write("model/config.json", R"({"vocab_size": 6000})");
    VERIFY_EXIT(cli(audit + "t.jsonl --resume"), 2, "--tokenizer model changed");
    QCOMPARE(cli(audit + "t1.jsonl --shard 1/2").exitCode, 0);
    VERIFY_EXIT(cli("merge t0.jsonl t1.jsonl -o t01.jsonl"), 2, "--tokenizer changed");
    QCOMPARE(cli(audit + "t.jsonl").exitCode, 0);
    scratch().write("model/generation_config.json", R"({"eos_token_id": 2})");
    VERIFY_EXIT(cli(audit + "t.jsonl --resume"), 2, "--tokenizer model changed");

    // The report of an earlier release has no checksum, and goes by its own time.
    QCOMPARE(
        run(R"(sed -i 's/, *"tokenizer_checksum": *"[0-9a-f]*"//' t.jsonl && ! grep checksum t.jsonl)")
            .exitCode,
        0);
    QCOMPARE(cli(audit + "t.jsonl --resume").exitCode, 0);
    VERIFY_EXIT(run("touch -d '1 hour ago' t.jsonl; batchscope-cli " + audit + "t.jsonl --resume"),
                2, "--tokenizer model changed");
  }

  void diffMissesARoleThatIsNoTensor() {
    scratch().write("bare.json", R"({"input_ids": [1, 2, 3]})");
    for (const auto& [rest, code] : {std::pair{R"("labels": "[1, 2, 3]")", 1},
                                     {R"("labels": ["1", "2"])", 1},
                                     {R"("labels": null)", 0},
                                     {R"("name": "x")", 0}}) {
      scratch().write("more.json", fmt::format(R"({{"input_ids": [1, 2, 3], {}}})", rest));
      QCOMPARE(cli("diff more.json bare.json").exitCode, code);
      QCOMPARE(cli("diff bare.json more.json").exitCode, code);
    }
  }

  void convertRefusesToHideWhatIsUnusable() {
    const std::string line = R"({"input_ids": [5, 6, 7], "labels": [5, 6, 7], "text": "x"})"
                             "\n";
    for (const char* odd : {R"({"ids": [5, 6]})", R"({"input_ids": "oops"})", "[5, 6]", "null"}) {
      scratch().write("odd.jsonl", fmt::format("{0}{0}{1}\n", line, odd));
      VERIFY_EXIT(cli("convert odd.jsonl -o odd.npz"), 2, "line 3");
    }
    scratch().write("mask.json", R"({"input_ids": [[5, 6, 7]], "attention_mask": "causal"})");
    VERIFY_EXIT(cli("convert mask.json -o odd.npz"), 2, "attention_mask is the text");

    scratch().write("sound.jsonl", line + line);
    QCOMPARE(cli("convert sound.jsonl -o odd.npz").exitCode, 0);
    scratch().write("half.json", R"({"input_ids": [[5, 6.5, 7]], "name": "x"})");
    QCOMPARE(cli("convert half.json -o odd.npz").exitCode, 0);
    VERIFY_EXIT(cli("check odd.npz"), 1, "packing.unusable");
  }

  void aBadByteSpoilsItsLineAlone() {
    const std::string line = R"({"input_ids": [5, 6, 7], "labels": [5, 6, 7]})";
    const std::string nuls(600, '\0');
    for (const auto& [odd, words] :
         {std::pair{nuls, "it has a NUL byte at column 1"},
          {line + nuls, "it has a NUL byte at column 46"},
          {"{\"input_ids\": [5], \"text\": \"\xe9\"}", "it is not UTF-8"}}) {
      scratch().write("last.jsonl", fmt::format("{0}\n{0}\n{1}\n", line, odd));
      scratch().write("first.jsonl", fmt::format("{1}\n{0}\n{0}\n", line, odd));
      VERIFY_EXIT(cli("check last.jsonl"), 1, QString("line 3: ") + words);
      VERIFY_EXIT(cli("check - <last.jsonl"), 1, "6 tokens");
      VERIFY_EXIT(cli("check first.jsonl"), 1, QString("line 1: ") + words);
    }
    scratch().write("latin.jsonl", "{\"text\": \"\xe9\"}\n{\"text\": \"\xe9\"}\n");
    VERIFY_EXIT(cli("check latin.jsonl"), 2, "Save it as UTF-8");
  }

  void idsThatAreTextsAreNamedAsTheCause() {
    scratch().write("quoted.jsonl", R"({"input_ids": ["5", "6"], "labels": ["5", "6"]})");
    VERIFY_EXIT(cli("check quoted.jsonl"), 2, R"(input_ids.0 is the text "5")");
  }

  void diffDoesNotPassWhatItCouldNotCompare() {
    const QString wrappers = QString::fromStdString(dataFile("wrappers.pt"));
    const ProgramResult result = cli(QString("diff %1 %1 --select meta --json").arg(wrappers));
    QCOMPARE(result.exitCode, 1);
    QCOMPARE(result.json()["not_compared"].toArray().size(), 3);
    VERIFY_EXIT(cli(QString("diff %1 %1").arg(QString::fromStdString(dataFile("kinds.pkl")))), 1,
                "2 not compared");

    scratch().write("a.json", R"({"a": "text"})");
    scratch().write("c.json", R"({"c": "text"})");
    VERIFY_EXIT(cli("diff a.json c.json"), 2, "nothing was compared");
    scratch().write("short.json", R"({"labels": [5, null]})");
    scratch().write("long.json", R"({"labels": [5, null, 7]})");
    VERIFY_EXIT(cli("diff short.json long.json"), 1, "only in B");
  }

  void packRefusesWhatCheckReadsAsPackedOrShifted() {
    const std::string ids = R"({"input_ids": [[21, 35, 17, 48, 52, 66]], )";
    for (const auto& [rest, words] :
         {std::pair{R"("position_ids": [[0, 1, 2, 0, 1, 2]]})", "packed already"},
          {R"("cu_seqlens": [0, 3, 6]})", "packed already"},
          {R"("attention_mask": [[1, 1, 1, 2, 2, 2]]})", "packed already"},
          {R"("shift_labels": [[-100, -100, -100, -100, 66, -100]]})", "shifted already"},
          {R"("labels": [[35, 17, 48, 52, 66, -100]]})", "shifted already"},
          {R"("attention_mask": [[1, 1, 1]]})", "attention_mask has the shape"},
          {R"("labels": [[21, null, 17, 48, 52, 66]]})", "labels"}}) {
      scratch().write("p.json", ids + rest);
      VERIFY_EXIT(cli("pack p.json"), 2, words);
    }
    scratch().write("p.json", ids + R"("position_ids": [[0, 1, 2, 3, 4, 5]]})");
    QCOMPARE(cli("pack p.json").exitCode, 0);
  }

  void convertKeepsTheVerdict() {
    scratch().write(
        "settings.json",
        R"({"input_ids": [[5, 6, 7, 8, 0, 0]], "labels": [[5, 6, 7, 8, 0, 0]], "pad_token_id": 0, "eos_token_id": 8, "name": "x"})");
    const QString wrappers = QString::fromStdString(dataFile("wrappers.pt"));
    for (const QString& input : {QString("settings.json"), wrappers + " --select jagged"}) {
      const QJsonObject before = cli("check --json " + input).json();
      for (const QString output : {"out.npz", "out.safetensors"}) {
        QCOMPARE(cli("convert " + input + " -o " + output).exitCode, 0);
        QCOMPARE(cli("check --json " + output).json(), before);
      }
    }
    QCOMPARE(run("batchscope-cli convert settings.json -o out.npz && batchscope-cli diff "
                 "settings.json out.npz")
                 .exitCode,
             0);
    VERIFY_EXIT(cli("convert " + wrappers + " --select sparse -o out.npz"), 2,
                "labels cannot be read");
  }

  void noShareIsOverTheWhole() {
    scratch().write(
        "over/step_1.json",
        R"({"input_ids": [[5, 6, 0, 0, 0, 0]], "labels": [[5, 6, 0, 0, 0, 0]], "attention_mask": [[1, 1, 0, 0, 0, 0]]})");
    VERIFY_EXIT(cli("audit over -o over.jsonl"), 1, "2 tokens · 50.0% trained");

    // Trained padding makes up for no untrained token of another file.
    scratch().write("over/step_2.json", R"({"input_ids": [[5, 6]], "labels": [[-100, 6]]})");
    VERIFY_EXIT(cli("audit over -o over.jsonl"), 1, "4 tokens · 50.0% trained");
  }

  void meansOfHugeAndTinyValuesAreRight() {
    scratch().write("huge.json", R"({"huge": [1.5e308, 1.7e308], "tiny": [1e-300, 3e-300]})");
    const QJsonArray tensors = cli("info huge.json --stats --json").json()["tensors"].toArray();
    QCOMPARE(tensors[0]["stats"]["mean"].toDouble(), 1.6e308);
    QCOMPARE(tensors[0]["stats"]["std"].toDouble(), 1e307);
    QCOMPARE(tensors[1]["stats"]["std"].toDouble() * 1e300, 1.0);
  }

  void aTildeInTheCachesPathIsTheHome() {
    scratch().write("home/hf/hub/models--org--name/refs/main", "abc");
    VERIFY_EXIT(run("d=home/hf/hub/models--org--name/snapshots/abc; mkdir -p $d && batchscope-cli "
                    "sample tokenizer -o $d/tokenizer.json && "
                    "HOME=$PWD/home HF_HUB_CACHE= HUGGINGFACE_HUB_CACHE= HF_HOME='~/hf' "
                    "batchscope-cli decode org/name --ids 1 --json"),
                0, "\"text\"");
  }
};

BATCHSCOPE_SUITE(NoWrongGreenTest);

}  // namespace
}  // namespace batchscope::test

#include "no_wrong_green_test.moc"
