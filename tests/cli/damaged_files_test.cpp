#include "tests/cli/command_suite.h"
#include "tests/support/damage.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class DamagedFilesTest : public CommandSuite {
  Q_OBJECT

 private Q_SLOTS:

  void initTestCase() {
    for (const char* name : {"batch.pt", "batch_legacy.pt", "batch.pkl", "batch.npz",
                             "batch.safetensors", "report_format_1.jsonl"}) {
      scratch().write(name, contentOf(dataFile(name)));
    }
    scratch().write("input_ids.npy",
                    npyFile("{'descr': '<i8', 'fortran_order': False, 'shape': (1, 3), }",
                            bytesOf(Ints{5, 6, 7})));
    scratch().write("batch.json", R"({"input_ids": [[5, 6, 7]], "labels": [[-100, 6, 7]]})");
    scratch().write("batch.yaml", "input_ids: &ids [[5, 6, 7]]\nlabels: *ids\n");
    scratch().write("batch.txt", "{'input_ids': tensor([[5, 6, 7]], device='cuda:0')}");
    scratch().write("settings.yaml", "version: 1\ncp: 2\nmap: [labels=input_ids]\n");
    scratch().write("gemm.csv", "op_name,m,latency\ngemm,1,0.001\ngemm,2,0.004\ngemm,3,0.009\n");
    QCOMPARE(run("for name in video.npz street.safetensors tokenizer.json profiling.d trtllm.d; do "
                 "batchscope-cli sample ${name%.*} -o $name || exit; done")
                 .exitCode,
             0);
  }

  void theExitCodeIsZeroOneOrTwo_data() {
    QTest::addColumn<QString>("command");
    for (const char* file : {"batch.pt", "batch_legacy.pt", "batch.pkl", "batch.npz",
                             "batch.safetensors", "input_ids.npy", "batch.json", "batch.yaml",
                             "batch.txt", "video.npz", "street.safetensors", "gemm.csv"}) {
      QTest::newRow(file) << QString("check ") + file;
    }
    QTest::newRow("settings.yaml") << "check batch.json --settings settings.yaml";
    QTest::newRow("tokenizer.json") << "decode tokenizer.json --ids 1,2,300";
    QTest::newRow("report_format_1.jsonl") << "merge report_format_1.jsonl -o merged.jsonl";
    QTest::newRow("profiling.d/op_mapping.yaml") << "check profiling.d";
    QTest::newRow("profiling.d/MatMulV2.csv") << "accuracy profiling.d";
    QTest::newRow("trtllm.d/cpp/tests/resources/data/input_tokens.npy") << "trtllm trtllm.d --base";
  }

  void theExitCodeIsZeroOneOrTwo() {
    QFETCH(const QString, command);
    const std::string name = QTest::currentDataTag();
    const std::string whole = contentOf(scratch().path(name));
    QVERIFY(!whole.empty());
    const ProgramResult sound = cli(command);
    QVERIFY2(sound.exitCode == 0 || sound.exitCode == 1, qPrintable(sound.err));

    std::mt19937_64 random(whole.size());
    for (int turn = 0; turn < 12; ++turn) {
      scratch().write(name, damaged(whole, random));
      const ProgramResult result = cli(command);
      QVERIFY2(result.exitCode >= 0 && result.exitCode <= 2, qPrintable(result.err));
      QVERIFY2(!result.err.contains("Internal error") && !result.err.contains("Sanitizer") &&
                   !result.err.contains("runtime error"),
               qPrintable(result.err));
      QVERIFY(result.exitCode < 2 || (result.out.isEmpty() && result.err.count('\n') == 1));
    }
    scratch().write(name, whole);
  }
};

BATCHSCOPE_SUITE(DamagedFilesTest);

}  // namespace
}  // namespace batchscope::test

#include "damaged_files_test.moc"
