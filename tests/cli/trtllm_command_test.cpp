#include <QJsonArray>

#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "tests/support/tree_case.h"

namespace batchscope::test {
namespace {

ProgramResult runIn(const TreeCase& tree, const QString& line) {
  return runShell(tree.root(), "unset LLM_ROOT; " + line);
}

class TrtllmCommandTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aSpecGivesItsPathsAndBeams() {
    const ProgramResult result = runIn(TreeCase(), "batchscope-cli trtllm --base --beam 2 --json");
    QCOMPARE(result.exitCode, 0);
    const QJsonObject json = result.json();
    QCOMPARE(json["paths"]["results"].toObject(),
             (QJsonObject{{"path", TreeCase::twoBeams}, {"exists", true}}));
    QCOMPARE(json["paths"].toObject().size(), 12);
    const QJsonValue beam = json["prompts"][0]["beams"][1];
    QCOMPARE(beam["generated"].toArray(), (QJsonArray{10, 13}));
    QCOMPARE(beam["ended"].toBool(), true);
    QCOMPARE(beam["parts_at"].toInt(), 1);
  }

  void theTextMarksWhereABeamPartsAndEnds() {
    const ProgramResult result = runIn(TreeCase(), "batchscope-cli trtllm --base --beam 2");
    QVERIFY2(result.out.contains(" 10 ▸ 13 ■\n"), qPrintable(result.out));
  }

  void theRootIsTheArgumentThenTheVariableThenHere() {
    const TreeCase tree;
    const auto enginesFound = [&tree](const QString& line) {
      return runIn(tree, line + " --json").json()["engines"].toArray().size();
    };
    QCOMPARE(enginesFound("LLM_ROOT= batchscope-cli trtllm"), 1);
    QCOMPARE(enginesFound("cd data; LLM_ROOT=.. batchscope-cli trtllm"), 1);
    QCOMPARE(enginesFound("LLM_ROOT=data batchscope-cli trtllm ."), 1);
    const ProgramResult result = runIn(tree, "LLM_ROOT=nowhere batchscope-cli trtllm");
    QCOMPARE(result.exitCode, 2);
    QVERIFY2(result.err.contains("nowhere"), qPrintable(result.err));
  }

  void checkIsTheScan() {
    const TreeCase tree;
    tree.write(TreeCase::results, "broken");
    const ProgramResult checked = runIn(tree, "batchscope-cli check . --json");
    QCOMPARE(checked.exitCode, 1);
    QCOMPARE(checked.json()["findings"].toArray(),
             runIn(tree, "batchscope-cli trtllm --json").json()["findings"].toArray());
    QCOMPARE(runIn(tree, "batchscope-cli check . --ignore trtllm.unreadable").exitCode, 0);
  }

  void theEngineInputIsWrittenForASpecAlone() {
    const TreeCase tree;
    QCOMPARE(runIn(tree, "batchscope-cli trtllm --base -o fed.npz").exitCode, 0);
    QCOMPARE(intsOf(tensorIn(readFile(tree.path("fed.npz")), "last_token_ids")), (Ints{3, 5}));
    QCOMPARE(runIn(tree, "batchscope-cli trtllm -o other.npz").exitCode, 2);

    const std::string prompts = contentOf(tree.path(TreeCase::prompts));
    QCOMPARE(runIn(tree, "batchscope-cli trtllm --base -o data/input_tokens.npy").exitCode, 2);
    QCOMPARE(contentOf(tree.path(TreeCase::prompts)), prompts);
  }

  void aBadValueNamesItsFlag() {
    const TreeCase tree;
    for (const QString flag : {"--dtype half", "--tp 0", "--beam 0", "--max-output-len -1"}) {
      const ProgramResult result = runIn(tree, "batchscope-cli trtllm " + flag);
      QCOMPARE(result.exitCode, 2);
      QVERIFY2(result.err.contains(flag.section(' ', 0, 0)), qPrintable(result.err));
    }
  }

  void namesInTheTreeStayText() {
    const TreeCase tree;
    tree.write("data/\x1b[31m/sampling/output_tokens_fp16_paged_tp1_pp1.npy", npyOfIds({{1}}));
    tree.write("data/gpt2/sampling/\x1b]0;title\x07.npy", "");
    for (const QString command : {"trtllm", "check ."}) {
      const ProgramResult result = runIn(tree, "batchscope-cli " + command);
      QVERIFY2(result.out.contains("[31m") && !result.out.contains('\x1b'), qPrintable(result.out));
    }
  }

  void theSampleHasItsThreeErrors() {
    const ProgramResult result = runIn(
        TreeCase(), "batchscope-cli sample trtllm -o s >&2 && batchscope-cli trtllm s --json");
    QStringList rules;
    for (const QJsonValue finding : result.json()["findings"].toArray()) {
      rules << finding["rule"].toString().section('.', 1);
    }
    rules.sort();
    QCOMPARE(rules.join(' '), "engine-config engine-incomplete name-unknown results-prompt");
  }
};

BATCHSCOPE_SUITE(TrtllmCommandTest);

}  // namespace
}  // namespace batchscope::test

#include "trtllm_command_test.moc"
