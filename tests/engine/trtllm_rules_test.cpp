#include <sys/stat.h>

#include <cerrno>
#include <filesystem>

#include "engine/trtllm/rules/engines.h"
#include "tests/support/checking.h"
#include "tests/support/suite.h"
#include "tests/support/tree_case.h"

namespace batchscope::test {
namespace {

using trtllm::Content;

constexpr int64_t eot = endOfText;

/// The fields of the findings on an engine of that name and config.
QString contradictionsOf(const std::string& name, std::string_view config) {
  const TreeCase tree;
  tree.addEngine("models/rt_engine/gpt2/" + name + "/tp1-pp1-cp1-gpu", config);
  QStringList fields;
  for (const Finding& finding : tree.scan().verdicts.findings) {
    fields << QString::fromStdString(finding.field);
  }
  fields.sort();
  return fields.join(' ');
}

constexpr std::string_view plainConfig = R"({
  "pretrained_config": {"dtype": "float32", "mapping": {"tp_size": 2, "pp_size": 1, "cp_size": 4},
                        "quantization": {"quant_algo": null}},
  "build_config": {"kv_cache_type": "CONTINUOUS", "max_input_len": 64,
                   "speculative_decoding_mode": 1, "gather_context_logits": false,
                   "plugin_config": {"gpt_attention_plugin": null, "remove_input_padding": false,
                                     "lora_plugin": null, "multiple_profiles": false}}})";

constexpr std::string_view mambaConfig = R"({
  "pretrained_config": {"architecture": "MambaForCausalLM"},
  "build_config": {"plugin_config": {"gpt_attention_plugin": null, "mamba_conv1d_plugin": "auto",
                                     "paged_kv_cache": false}}})";

constexpr std::string_view olderConfig =
    R"({"build_config": {"kv_cache_type": null, "plugin_config": {"paged_kv_cache": true}}})";

constexpr std::string_view lfsPointer =
    "version https://git-lfs.github.com/spec/v1\noid sha256:ab12\nsize 512\n";

/// A folder that may be listed but not entered, which permissions cannot show to root.
class UnenterableEngine final : public trtllm::ResourceTree {
 public:
  UnenterableEngine() : ResourceTree("tree") {}

  Kind kindOf(const std::string& /*path*/) const override { return Kind::Barred; }

  std::vector<std::string> namesIn(const std::string& /*folder*/) const override {
    return {"config.json", "rank0.engine"};
  }

  std::string pathOfOwnFile(const std::string& file) const override { return file; }

  std::string placeOnDisk(const std::string& path) const override { return path; }

 protected:
  formats::SharedByteSource openFile(const std::string& /*path*/,
                                     formats::ByteBudget& /*budget*/) const override {
    formats::failToRead(EACCES);
  }
};

class TrtllmRulesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aSoundTreeHasNoFindings() {
    const TreeCase tree;
    tree.write("data/gpt2/sampling/output_tokens_fp16_plugin_packed_paged_tp1_pp1_cp1.csv", "1,2");
    const trtllm::Scan scan = tree.scan();
    QCOMPARE(scan.inventory.headline(), "1 model · 1 engine · 2 results files");
    QVERIFY(scan.verdicts.findings.empty() && scan.verdicts.unchecked.empty());
  }

  void faultyPromptsAreFoundOnceAndLeaveResultsUnchecked() {
    const TreeCase tree;
    tree.write(TreeCase::prompts, npyOfIds({{1, 2, 3}, {4, eot, 5}, {eot, eot, eot}}));
    QCOMPARE(tree.findings(), "E input-padding input_tokens.npy 1:2 x2");
    QCOMPARE(tree.scan().verdicts.unchecked.size(), 4U);
    tree.write(TreeCase::prompts, npyOfZeros({4}, "<i4"));
    QCOMPARE(tree.findings(), "E unreadable input_tokens.npy");
    tree.remove(TreeCase::prompts);
    QCOMPARE(tree.findings(), "W missing-file input_tokens.npy");
  }

  void otherIntegersAreCheckedFurtherAndFloatsAreNot() {
    const TreeCase tree;
    tree.write(TreeCase::results, npyOfZeros({2, 6}, "<i8"));
    QCOMPARE(tree.findings(), "E dtype base.npy; E results-prompt base.npy 0:0 x2");
    tree.write(TreeCase::results, npyOfZeros({2, 6}));
    QCOMPARE(tree.findings(), "E dtype base.npy");
  }

  void resultsOfAnotherShapeGetOneFinding() {
    const TreeCase tree;
    for (const Shape& shape : {Shape{12}, Shape{4, 6}, Shape{2, 2}, Shape{2, 1, 6}}) {
      tree.write(TreeCase::results, npyOfZeros(shape, "<i4"));
      QCOMPARE(tree.findings(), "E results-rows base.npy");
    }
  }

  void onlyARowWithTheRightPromptHasATail() {
    const TreeCase tree;
    tree.write(TreeCase::twoBeams, npyOfIds({{1, 2, 3, 10, 11, 12},
                                             {1, 9, 3, eot, 7, 7},
                                             {4, 5, eot, eot, 7, eot},
                                             {4, 5, 20, 21, 22, 23}}));
    QCOMPARE(tree.findings(), "E results-prompt base.npy 1:1; W results-tail base.npy 2:4 x2");
  }

  void aNameMayPromiseFewerTokensButNotMore() {
    const TreeCase tree;
    for (const char* promise : {"out2", "out3", "out4"}) {
      tree.write(fmt::format("data/gpt2/sampling/output_tokens_{}_fp16_paged_tp1_pp1.npy", promise),
                 contentOf(tree.path(TreeCase::results)));
    }
    QCOMPARE(tree.findings(), "W results-short output_tokens_out4_fp16_paged_tp1_pp1.npy");
  }

  void sidecarsOfSamplingMustFitThePrompts() {
    const TreeCase tree;
    tree.write(sidecarOf(TreeCase::results, Content::ContextLogits), npyOfZeros({5, 9}));
    tree.write(sidecarOf(TreeCase::results, Content::GenerationLogits), npyOfZeros({2, 1, 7, 9}));
    tree.write(sidecarOf(TreeCase::results, Content::LogProbs), npyOfZeros({2, 1, 8}));
    tree.write(sidecarOf(TreeCase::twoBeams, Content::CumLogProbs), npyOfZeros({3}));
    QCOMPARE(tree.findings(), "");
    tree.write(sidecarOf(TreeCase::results, Content::ContextLogits), npyOfZeros({6, 9}));
    tree.write(sidecarOf(TreeCase::results, Content::CumLogProbs), npyOfZeros({2}));
    QCOMPARE(tree.findings(),
             "E sidecar-shape base_cum_log_probs.npy; E sidecar-shape base_logits_context.npy");
  }

  void aSidecarMustHoldNumbers() {
    const TreeCase tree;
    tree.write(sidecarOf(TreeCase::results, Content::CumLogProbs), npyOfZeros({2, 1}, "|S4"));
    QCOMPARE(tree.findings(), "E unreadable base_cum_log_probs.npy");
  }

  void aFolderIsNoEngineFile() {
    const TreeCase tree;
    const std::string file = trtllm::joinedPath(TreeCase::engine, "rank0.engine");
    tree.remove(file);
    tree.write(file + "/part", "engine");
    QCOMPARE(tree.findings(), "E engine-incomplete rank0.engine");
    QVERIFY(tree.scan().verdicts.findings.at(0).message.starts_with("rank0.engine is a folder"));
  }

  void anEngineNeedsAFileForEachRank() {
    const TreeCase tree;
    const std::string folder = "models/rt_engine/gpt2/fp16_plugin_paged/tp2-pp2-cp1-gpu";
    tree.addEngine(folder);
    for (const char* name : {"rank2.engine", "rank4.engine", "rank01.engine"}) {
      tree.write(trtllm::joinedPath(folder, name), "engine");
    }
    tree.write(folder + "/rank3.engine", "");
    QCOMPARE(tree.findings(), "E engine-incomplete rank1.engine x2");
    tree.remove(folder + "/config.json");
    QCOMPARE(tree.findings(), "E engine-incomplete config.json x3");
  }

  void aNameThatAsksForBillionsOfRanksIsAnsweredAtOnce() {
    const TreeCase tree;
    tree.addEngine("models/rt_engine/gpt2/fp16_plugin_paged/tp100000-pp100000-gpu");
    QCOMPARE(tree.scan().verdicts.findings.at(0).count, 9'999'999'999);
  }

  void theLargestNumberOfRanksDoesNotOverflow() {
    const TreeCase tree;
    // The three multiply to INT64_MAX.
    tree.write("models/rt_engine/gpt2/fp16_plugin_paged/tp1532540863-pp859764727-cp7-gpu/log", "");
    QCOMPARE(tree.scan().verdicts.findings.at(0).count, int64_t{INT64_MAX});
  }

  void anEngineThatCannotBeEnteredIsJudgedByItsListing() {
    const UnenterableEngine tree;
    const Settings settings;
    trtllm::Inspection inspection(strictContext(), tree, settings);
    checkEngine(inspection, {"engine", {.tp = 2}});
    const std::vector<Finding> findings = inspection.finish().findings;
    QCOMPARE(findings.size(), 2U);
    QCOMPARE(findings[0].tensor, "engine/rank1.engine");
    QCOMPARE(findings[1].rule->id, "trtllm.unreadable");
  }

  void aConfigIsHeldAgainstEachWordOfTheName() {
    QCOMPARE(contradictionsOf("fp32_default_continuous", plainConfig), "cp tp");
    const std::string everyWord = "fp16_plugin_packed_paged_in128_medusa_lora_sq_nprofiles_gather";
    QCOMPARE(contradictionsOf(everyWord, plainConfig),
             "cp dtype gather_logits kv_cache lora max_input_len multiple_profiles packed plugin "
             "smooth_quant spec_decoding tp");
    QCOMPARE(contradictionsOf(everyWord, "{}"), "");
    QCOMPARE(contradictionsOf("fp16_plugin_paged", mambaConfig), "");
    QCOMPARE(contradictionsOf("fp16_default_paged", mambaConfig), "plugin");
    QCOMPARE(contradictionsOf("fp16_plugin_paged", olderConfig), "");
    QCOMPARE(contradictionsOf("fp16_plugin_no-cache", olderConfig), "kv_cache");
  }

  void whatIsUnknownIsSaidAndNotChecked() {
    const TreeCase tree;
    tree.write("data/gpt2/sampling/mine.npy", "broken");
    tree.write("data/other/sampling/output_tokens_fp16_paged_tp1_pp1.npy",
               npyOfZeros({9, 9}, "<i4"));
    QCOMPARE(tree.findings(), "I unknown-model other; I name-unknown mine.npy");
    QVERIFY(tree.findings("--pad-id 50256").startsWith("E results-rows"));
  }

  void theScanGoesOnPastWhatCannotBeRead() {
    const TreeCase tree;
    const std::string whole = contentOf(tree.path(TreeCase::twoBeams));
    tree.write(TreeCase::results, npyOfZeros({3, 6}, "<i4"));
    tree.write(std::string(TreeCase::engine) + "/config.json", "{\"build_config\": ");
    for (const std::string& content : {whole.substr(0, whole.size() - 1), whole.substr(0, 20),
                                       std::string(), std::string(lfsPointer)}) {
      tree.write(TreeCase::twoBeams, content);
      QCOMPARE(tree.findings(),
               "E unreadable config.json; E unreadable base.npy; E results-rows base.npy");
    }
    QVERIFY(tree.scan().verdicts.findings.at(1).message.find("LFS") != std::string::npos);
  }

  // Opening a pipe that nobody writes to would never end.
  void neitherAnEngineNorAPipeIsOpened() {
    const TreeCase tree;
    for (const std::string& name :
         {std::string(TreeCase::engine) + "/rank0.engine", std::string(TreeCase::results)}) {
      tree.remove(name);
      QCOMPARE(mkfifo(tree.path(name).c_str(), S_IRWXU), 0);
    }
    QCOMPARE(tree.findings(), "E engine-incomplete rank0.engine; E unreadable base.npy");
  }

  void linksThatLoopEndTheScanAllTheSame() {
    const TreeCase tree;
    std::filesystem::create_symlink("self", tree.path("data/self"));
    std::filesystem::create_symlink(".", tree.path("data/here"));
    std::filesystem::create_symlink("..", tree.path("data/gpt2/beam_search_3"));
    tree.remove(TreeCase::results);
    std::filesystem::create_symlink(tree.path(TreeCase::results), tree.path(TreeCase::results));
    QCOMPARE(tree.findings(), "E unreadable base.npy; I name-unknown input_tokens.npy");
  }
};

BATCHSCOPE_SUITE(TrtllmRulesTest);

}  // namespace
}  // namespace batchscope::test

#include "trtllm_rules_test.moc"
