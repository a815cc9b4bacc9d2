#include "engine/trtllm/engine_input.h"
#include "engine/trtllm/pairing.h"
#include "engine/trtllm/report.h"
#include "tests/support/checking.h"
#include "tests/support/suite.h"
#include "tests/support/tree_case.h"

namespace batchscope::test {
namespace {

Ints generatedIn(const trtllm::Resolution& resolution, int64_t row) {
  const std::span<const int64_t> ids = resolution.results->generatedBy(row);
  return {ids.begin(), ids.end()};
}

std::vector<NamedTensor> fedBy(const TreeCase& tree, std::string_view flagWords) {
  return engineTensorsOf(strictContext(), tree.resolve(flagWords));
}

class TrtllmResolveTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void beamsStandBesideTheirPrompts() {
    const trtllm::Resolution resolution = TreeCase().resolve("--base --beam 2");
    QCOMPARE(shortOutlineOf(resolution.verdicts.findings), "");
    QCOMPARE(toVector(resolution.prompts->lengths), (Ints{3, 2}));
    QCOMPARE(generatedIn(resolution, 0), (Ints{10, 11, 12}));
    QCOMPARE(generatedIn(resolution, 1), (Ints{10, 13}));
    QCOMPARE(generatedIn(resolution, 3), Ints{20});
    QVERIFY(!resolution.results->hasEnded(0) && resolution.results->hasEnded(1));
    QCOMPARE(toVector(resolution.results->partings), (Ints{-1, 1, -1, -1}));
  }

  void aCheckoutHasItsResourcesFurtherDown() {
    const TreeCase tree;
    QCOMPARE(tree.resolve("--base").pathOf("resources").path, ".");
    tree.write("cpp/tests/resources/data/input_tokens.npy", npyOfIds({{7}}));
    const trtllm::Resolution resolution = tree.resolve("--base --tp 2");
    QCOMPARE(resolution.pathOf("lora").path, "cpp/tests/resources/data/lora-test-weights-gpt2-tp2");
    QCOMPARE(resolution.prompts->count(), 1);
  }

  void eachModelHasItsPromptsAndPadId() {
    const TreeCase tree;
    tree.write("data/input_tokens_own.npy", npyOfIds({{7}}));
    const auto factsWith = [&tree](std::string_view flagWords) {
      const trtllm::ModelFacts facts = tree.resolve(flagWords).facts;
      return fmt::format("{} {} {}", facts.promptsPath, facts.padId.value_or(-1),
                         facts.endId.value_or(-1));
    };
    QCOMPARE(factsWith("--model gpt-j-6b --input-file x.npy"), "data/x.npy 50256 50256");
    QCOMPARE(factsWith("--model Llama-3.2-1B"), "data/input_tokens_llama.npy 128001 128001");
    QCOMPARE(factsWith("--model vicuna-7b --end-id 9"), "data/input_vicuna.npy 2 9");
    QCOMPARE(factsWith("--model own"), "data/input_tokens_own.npy -1 -1");
    QCOMPARE(factsWith("--model other --pad-id 0"), "data/input_tokens.npy 0 0");
  }

  void aMissingFileNamesTheNearestThatIsThere() {
    const TreeCase tree;
    const std::vector<Finding> findings = tree.resolve("--base --tp 2").verdicts.findings;
    QCOMPARE(findings.size(), 2U);
    QVERIFY2(findings[0].message.ends_with("differs in tp (--base)"), findings[0].message.c_str());
    QCOMPARE(shortOutlineOf(tree.resolve("--base --lora").verdicts.findings),
             "W missing-file tp1-pp1-cp1-gpu");
    tree.addEngine("models/rt_engine/gpt2/fp16_plugin_packed_paged_lora/tp1-pp1-cp1-gpu");
    QCOMPARE(shortOutlineOf(tree.resolve("--base --lora").verdicts.findings),
             "W missing-file lora-test-weights-gpt2-tp1");
  }

  void onlyTheSpecsOwnPathsAreChecked() {
    const TreeCase tree;
    tree.write(TreeCase::twoBeams, "broken");
    QCOMPARE(shortOutlineOf(tree.resolve("--base").verdicts.findings), "");
    QCOMPARE(
        shortOutlineOf(
            tree.resolve("--base --results " + tree.path(TreeCase::twoBeams)).verdicts.findings),
        "E unreadable base.npy");
  }

  void packedInputIsThePromptsEndToEnd() {
    const std::vector<NamedTensor> fed = fedBy(TreeCase(), "--base --beam 2");
    QCOMPARE(tensorIn(fed, "input_ids").typeText(), "int32 [5]");
    QCOMPARE(intsOf(tensorIn(fed, "input_ids")), (Ints{1, 2, 3, 4, 5}));
    QCOMPARE(intsOf(tensorIn(fed, "input_lengths")), (Ints{3, 2}));
    QCOMPARE(intsOf(tensorIn(fed, "last_token_ids")), (Ints{3, 5}));
    QCOMPARE(intsOf(tensorIn(fed, "position_ids")), (Ints{0, 1, 2, 0, 1}));
    QCOMPARE(tensorIn(fed, "output_ids").typeText(), "int32 [2, 2, 6]");
    QCOMPARE(intsOf(tensorIn(fed, "generated_lengths")), (Ints{3, 2, 1, 1}));
  }

  void paddedInputIsAsWideAsTheLongestPrompt() {
    const TreeCase tree;
    const std::vector<NamedTensor> fed = fedBy(tree, "--gpt-plugin");
    QCOMPARE(fed.size(), 4U);
    QCOMPARE(intsOf(tensorIn(fed, "input_ids")), (Ints{1, 2, 3, 4, 5, endOfText}));
    QCOMPARE(intsOf(tensorIn(fed, "last_token_ids")), (Ints{3, 2}));
    QCOMPARE(intsOf(tensorIn(fed, "position_ids")), (Ints{0, 1, 2, 0, 1, 2}));
    QCOMPARE(intsOf(tensorIn(fedBy(tree, "--dtype fp16"), "position_ids")),
             (Ints{0, 1, 2, 0, 1, 1}));
  }

  void theInputIsASoundBatchInEitherLayout() {
    const TreeCase tree;
    for (const char* spec : {"--base", "--dtype fp32"}) {
      for (const auto layout : {trtllm::InputLayout::Packed, trtllm::InputLayout::Padded}) {
        QCOMPARE(findingsIn(dumpOfEngineInput(strictContext(), tree.resolve(spec), layout)), "");
      }
    }
  }

  void thereIsNoInputWithoutUsablePrompts() {
    const TreeCase tree;
    VERIFY_REFUSED(fedBy(tree, "--model other"), "other", "--pad-id");
    tree.write(TreeCase::prompts, npyOfIds({{endOfText, 1}}));
    VERIFY_REFUSED(fedBy(tree, "--base"), "input_tokens.npy", "trtllm.input-padding");
  }

  void anEngineIsPairedWithTheResultsThatItsTestsRead() {
    const TreeCase tree;
    tree.addEngine("models/rt_engine/gpt2/fp16_plugin_packed_paged_lora/tp1-pp1-cp1-gpu");
    tree.addEngine("models/rt_engine/gpt2/fp32_default_paged/tp1-pp1-gpu");
    tree.write("data/gpt2/sampling/output_tokens_bf16_paged_tp1_pp1.npy",
               contentOf(tree.path(TreeCase::results)));
    const trtllm::Pairings pairings = pairUp(tree.scan());
    QStringList rows;
    for (const trtllm::Pairing& row : pairings.rows) {
      rows << QString::fromStdString(fmt::format("{} {} {}", modelPathOf(row.spec),
                                                 !row.enginePath.empty(), row.results.size()));
    }
    QCOMPARE(rows,
             (QStringList{"fp16_plugin_packed_paged true 2", "fp16_plugin_packed_paged_lora true 2",
                          "fp32_default_paged true 0", "bf16_default_paged false 1"}));
    QCOMPARE(flagsOf(pairings.firstSight().spec), "--base");
    QVERIFY(pairings.rows.back().choiceAt(2).olderResults.ends_with("tp1_pp1.npy"));
  }
};

BATCHSCOPE_SUITE(TrtllmResolveTest);

}  // namespace
}  // namespace batchscope::test

#include "trtllm_resolve_test.moc"
