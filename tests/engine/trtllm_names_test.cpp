#include "engine/trtllm/names.h"
#include "tests/support/builders.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using trtllm::Content;
using trtllm::ModelSpec;

ModelSpec anyModelSpec() {
  using Plugin = ModelSpec::Plugin;
  const auto anyCount = [] { return oneIn(3) ? anyBetween(1, INT32_MAX) : anyBetween(1, 8); };
  return {
      .model = anyOf<std::string>({"gpt2", "vicuna-7b_medusa"}),
      .beam = anyCount(),
      .inputFile = anyOf<std::string>({"input_tokens.npy", "input_tokens_long.npy", "long.npy"}),
      .maxOutputLen = oneIn(2) ? anyCount() : 0,
      .dtype = anyOf<std::string>({"fp32", "fp16", "bf16", "fp8", "fp4", "int4", "int8", "uint8",
                                   "int32", "int64", "bool"}),
      .plugin = anyOf<Plugin>({Plugin::None, Plugin::Gpt, Plugin::Mamba}),
      .packed = oneIn(2),
      .kvCache = anyOf<std::string>({"continuous", "paged", "disabled"}),
      .maxInputLen = oneIn(2) ? anyCount() : 0,
      .specDecoding = anyOf<std::string>(
          {"none", "draft-tokens", "medusa", "lookahead", "explicit-draft-tokens", "eagle"}),
      .lora = oneIn(2),
      .smoothQuant = oneIn(2),
      .multipleProfiles = oneIn(2),
      .gatherLogits = oneIn(2),
      .tp = anyCount(),
      .pp = anyCount(),
      .cp = anyCount(),
      .fmhaFp32Acc = oneIn(2)};
}

ModelSpec carriedByBothNames(const ModelSpec& spec) {
  return {.dtype = spec.dtype,
          .plugin = spec.hasPlugin() ? ModelSpec::Plugin::Gpt : ModelSpec::Plugin::None,
          .packed = spec.packed,
          .kvCache = spec.kvCache,
          .smoothQuant = spec.smoothQuant,
          .gatherLogits = spec.gatherLogits,
          .tp = spec.tp,
          .pp = spec.pp,
          .cp = spec.cp};
}

void assertEngineNameComesBack() {
  const ModelSpec spec = anyModelSpec();
  RC_LOG() << enginePathOf(spec);
  ModelSpec carried = carriedByBothNames(spec);
  carried.maxInputLen = spec.maxInputLen;
  carried.specDecoding = spec.specDecoding;
  carried.lora = spec.lora;
  carried.multipleProfiles = spec.multipleProfiles;
  RC_ASSERT(trtllm::decodeEngineName(modelPathOf(spec), parallelDirOf(spec)) == carried);
  RC_ASSERT(engineKeysOf(carried) == engineKeysOf(spec));
}

void assertResultsNameComesBack() {
  const ModelSpec spec = anyModelSpec();
  const auto content =
      anyOf<Content>({Content::Tokens, Content::ContextLogits, Content::GenerationLogits,
                      Content::LogProbs, Content::CumLogProbs});
  const std::string name = sidecarOf(resultsFileOf(spec), content);
  RC_LOG() << name;
  ModelSpec carried = carriedByBothNames(spec);
  carried.inputFile = spec.hasLongInput() ? spec.inputFile : carried.inputFile;
  carried.maxOutputLen = spec.maxOutputLen;
  carried.fmhaFp32Acc = spec.fmhaFp32Acc;

  const auto decoded = trtllm::decodeResultsName(name).value_or(trtllm::ResultsName{{.tp = 0}});
  RC_ASSERT(decoded.spec == carried);
  RC_ASSERT(decoded.content == content);
  RC_ASSERT(resultsKeysOf(carried) == resultsKeysOf(spec));
  RC_ASSERT(tokensFileOf(name, content) == resultsFileOf(spec));
  RC_ASSERT(trtllm::beamOfFolder(trtllm::resultsFolderOf(spec.beam)) == spec.beam);
}

class TrtllmNamesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void anEngineNameGivesBackWhatItCarries() { QVERIFY(rc::check(assertEngineNameComesBack)); }

  void aResultsNameGivesBackWhatItCarries() { QVERIFY(rc::check(assertResultsNameComesBack)); }

  void theFlagsOfASpecGiveItBackWhole() {
    QVERIFY(rc::check([] {
      const ModelSpec spec = anyModelSpec();
      RC_LOG() << flagsOf(spec);
      RC_ASSERT(trtllm::specOf(flags(flagsOf(spec))) == spec);
      RC_ASSERT(trtllm::specOf(settingsOf(spec)) == spec);
      RC_ASSERT(trtllm::hasSpecFlag(flags(flagsOf(spec))));
    }));
  }

  void everyWordHasItsPlace() {
    const ModelSpec spec = trtllm::specOf(flags(
        "--input-file input_tokens_long.npy --max-output-len 9 --dtype bf16 --mamba-plugin "
        "--packed "
        "--kv-cache disabled --max-input-len 64 --spec-decoding lookahead --lora --smooth-quant "
        "--multiple-profiles --gather-logits --tp 2 --pp 3 --cp 4 --fmha-fp32-acc --beam 5 --model "
        "m"));
    QCOMPARE(
        enginePathOf(spec),
        "models/rt_engine/m/bf16_plugin_packed_no-cache_in64_la-decoding_lora_sq_nprofiles_gather/"
        "tp2-pp3-cp4-gpu");
    QCOMPARE(resultsPathOf(spec),
             "data/m/beam_search_5/"
             "output_tokens_long_out9_bf16_plugin_packed_no-cache_sq_gather_tp2_pp3_cp4_"
             "fmhafp32acc.npy");
    QCOMPARE(modelPathOf(ModelSpec()), "fp16_default_continuous");
    QCOMPARE(resultsFileOf(ModelSpec()), "output_tokens_fp16_continuous_tp1_pp1_cp1.npy");
  }

  void baseYieldsToAnExplicitCacheAndNotToAnotherPlugin() {
    QCOMPARE(modelPathOf(trtllm::specOf(flags("--kv-cache continuous --base"))),
             "fp16_plugin_packed_continuous");
    VERIFY_REFUSED(trtllm::specOf(flags("--gpt-plugin --mamba-plugin")), "--gpt-plugin",
                   "--mamba-plugin");
    VERIFY_REFUSED(trtllm::specOf(flags("--base --mamba-plugin")), "--mamba-plugin");
  }

  void namesFromBeforeContextParallelismReadAsOneRank() {
    const ModelSpec expected{.tp = 2, .pp = 4};
    QVERIFY(trtllm::decodeEngineName("fp16_default_continuous", "tp2-pp4-gpu") == expected);
    QVERIFY(trtllm::decodeResultsName("output_tokens_fp16_continuous_tp2_pp4.npy")
                .value_or(trtllm::ResultsName())
                .spec == expected);
  }

  void aNearMissIsNoName() {
    for (const char* name :
         {"", "fp16", "fp16_plugin_paged_packed", "fp16_packed_paged", "fp16_plugin_paged_",
          "fp16_plugin_paged_lora_lora", "fp16_plugin_paged_in", "fp16_plugin_paged_lookahead",
          "FP16_plugin_paged", "fp16_plugin_disabled"}) {
      QVERIFY2(!trtllm::decodeEngineName(name, "tp1-pp1-cp1-gpu"), name);
    }
    for (const char* ranks : {"tp1-pp1-cp1", "pp1-tp1-gpu", "tp0-pp1-gpu", "tp+1-pp1-gpu", "1-gpu",
                              "tp99999999999999999999-pp1-gpu"}) {
      QVERIFY2(!trtllm::decodeEngineName("fp16_plugin_paged", ranks), ranks);
    }
    for (const char* name : {"output_tokens_fp16_default_paged_tp1_pp1.npy",
                             "output_tokens_fp16_paged_lora_tp1_pp1.npy",
                             "output_tokens_fp16_paged.npy", "output_tokens_fp16_paged_tp1_pp1.csv",
                             "output_tokens_fp16_paged_tp1_pp1_log_probs_log_probs.npy", ".npy"}) {
      QVERIFY2(!trtllm::decodeResultsName(name), name);
    }
  }
};

BATCHSCOPE_SUITE(TrtllmNamesTest);

}  // namespace
}  // namespace batchscope::test

#include "trtllm_names_test.moc"
