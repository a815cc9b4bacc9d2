#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include <QThread>

#include "engine/formats/output_file.h"
#include "tests/cli/command_suite.h"
#include "tests/support/run_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class LostFilesTest : public CommandSuite {
  Q_OBJECT

 private Q_SLOTS:

  void initTestCase() {
    scratch().write("dumps/step_1.pt", contentOf(dataFile("batch.pt")));
    scratch().write("dumps/step_2.pt", contentOf(dataFile("batch.pt")));
    scratch().write("dumps/step_3.pt", "");
    scratch().write("train.jsonl", R"({"text": "a sample"})"
                                   "\n");
    scratch().write("settings.yaml", "version: 1\npad-id: 0\n");
    scratch().write(
        "arrays/input_ids.npy",
        npyFile("{'descr': '<i8', 'fortran_order': False, 'shape': (2,)}", bytesOf(Ints{5, 6})));
    scratch().write("model.safetensors", contentOf(dataFile("batch.safetensors")));
    scratch().write("other.npz", contentOf(dataFile("batch.npz")));
    scratch().write("kept.npz", contentOf(dataFile("batch.npz")));
    scratch().write("model/config.json", "{}");
    QCOMPARE(run("chmod a-w kept.npz && batchscope-cli sample tokenizer -o model/tokenizer.json && "
                 "batchscope-cli audit dumps/step_1.pt -o kept.jsonl && cp kept.jsonl shard.jsonl "
                 "&& chmod a-w kept.jsonl")
                 .exitCode,
             0);
  }

  void anOutputNeverReplacesWhatWouldBeALoss_data() {
    QTest::addColumn<QString>("arguments");
    QTest::addColumn<QString>("file");
    const auto row = [](const char* arguments, const char* file) {
      QTest::newRow(arguments) << arguments << file;
    };
    row("audit -o dumps/*.pt", "dumps/step_1.pt");
    row("audit dumps -o dumps/step_3.pt", "dumps/step_3.pt");
    row("audit dumps -o train.jsonl", "train.jsonl");
    row("audit dumps -o kept.jsonl", "kept.jsonl");
    row("audit dumps --tokenizer model -o model/tokenizer.json", "model/tokenizer.json");
    row("merge shard.jsonl -o train.jsonl", "train.jsonl");
    row("convert arrays -o arrays/input_ids.npy", "arrays/input_ids.npy");
    row("convert other.npz -o dumps/step_2.pt", "dumps/step_2.pt");
    row("convert other.npz -o other.npz", "other.npz");
    row("convert other.npz -o kept.npz", "kept.npz");
    row("pack other.npz --settings settings.yaml -o settings.yaml", "settings.yaml");
    row("pack other.npz --tokenizer model -o model/config.json", "model/config.json");
    row("sample tokenizer -o model/config.json", "model/config.json");
  }

  void anOutputNeverReplacesWhatWouldBeALoss() {
    QFETCH(const QString, arguments);
    QFETCH(const QString, file);
    const std::string before = contentOf(scratch().path(file.toStdString()));
    VERIFY_EXIT(cli(arguments), 2, file);
    QCOMPARE(contentOf(scratch().path(file.toStdString())), before);
  }

  void anOutputReplacesItsOwnKind() {
    for (const QString output : {"again.npz", "again.safetensors", "again"}) {
      QCOMPARE(cli("sample tiny -o " + output).exitCode, 0);
      QCOMPARE(cli("convert other.npz -o " + output).exitCode, 0);
      QCOMPARE(cli("diff other.npz " + output).exitCode, 0);
    }
  }

  void anInterruptLeavesNoTemporaryFile() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      const Scratch folder;
      const pid_t child = fork();
      if (child == 0) {
        std::ignore = std::signal(signal, SIG_DFL);
        formats::removeTemporariesOnInterrupt();
        formats::OutputFile file(folder.path("out.npz"));
        file.write("half");
        kill(getpid(), folder.fileNames().size() == 1 ? signal : SIGKILL);
        QThread::sleep(60);
        _exit(0);
      }
      int status = 0;
      QCOMPARE(waitpid(child, &status, 0), child);
      QVERIFY(WIFSIGNALED(status));
      QCOMPARE(WTERMSIG(status), signal);
      QCOMPARE(folder.fileNames(), QStringList());
    }
  }
};

BATCHSCOPE_SUITE(LostFilesTest);

}  // namespace
}  // namespace batchscope::test

#include "lost_files_test.moc"
