#include "engine/tokenizer/load.h"
#include "tests/engine/positions_reference.h"
#include "tests/support/one_call.h"
#include "tests/support/prompts.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

positions::Model modelWith(const std::string& flagWords) {
  const auto computed = computedFor(promptJson("ab"), flagWords);
  return static_cast<const positions::Model&>(computed.prompt.model);
}

positions::Model configuredModel(std::string_view config, const std::string& moreFlags = "") {
  const Scratch scratch;
  return modelWith("--config " + scratch.write("config.json", config) + " " + moreFlags);
}

/// Start, end, image and video.
Ints visionIdsOf(const positions::Model& model) {
  return {model.ids.start.value, model.ids.end.value, model.ids.image.value, model.videoId()};
}

Ints sectionOf(const positions::Model& model) {
  return {model.section.begin(), model.section.end()};
}

class PositionsModelsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void eachPresetHasItsIdsAndVariants() {
    QCOMPARE(positions::modelPresets().size(), ReferenceModel::all().size());
    for (const positions::Model& preset : positions::modelPresets()) {
      QCOMPARE(std::ranges::count(preset.variants, nullptr), 0);
    }
    for (const ReferenceModel& expected : ReferenceModel::all()) {
      const positions::Model model = modelWith("--model " + expected.name);
      const int64_t video =
          expected.video == ReferenceModel::none ? expected.image : expected.video;
      QCOMPARE(visionIdsOf(model), (Ints{expected.start, expected.end, expected.image, video}));
      QCOMPARE(model.rate, expected.rate);
      QCOMPARE(variantNamesOf(model.variants), expected.variants());
    }
  }

  void eachModelTypePicksItsPreset() {
    for (const auto& [type, name, section] :
         {std::tuple{"qwen2_vl", "qwen2-vl", Ints{16, 24, 24}},
          {"qwen2_5_vl", "qwen2.5-vl", {16, 24, 24}},
          {"qwen3_vl", "qwen3-vl", {24, 20, 20}},
          {"qwen3_vl_moe", "qwen3-vl", {24, 20, 20}},
          {"qwen3_5", "qwen3.5", {11, 11, 10}},
          {"qwen3_5_moe", "qwen3.5", {11, 11, 10}},
          {"qwen4", "qwen3.5", {11, 11, 10}},
          {"qwen4_moe", "qwen3.5", {11, 11, 10}},
          {"qwen4_exp", "qwen3.5", {11, 11, 10}},
          {"cosmos3_omni", "qwen3-vl", {24, 20, 20}},
          {"cosmos3_edge", "cosmos3-edge", {24, 20, 20}},
          {"cohere_compass", "cohere-compass", {24, 20, 20}},
          {"qwen2_5_omni_thinker", "qwen2.5-omni", {16, 24, 24}},
          {"qwen3_omni_moe_thinker", "qwen3-omni", {24, 20, 20}},
          {"glm4v", "glm-4v", {8, 12, 12}},
          {"glm4v_moe", "glm-4v", {8, 12, 12}},
          {"glm46v", "glm-4v", {8, 12, 12}},
          {"glm_ocr", "glm-4v", {8, 12, 12}},
          {"ernie4_5_vl_moe", "ernie-4.5-vl", {22, 22, 20}},
          {"paddleocr_vl", "paddleocr-vl", {16, 24, 24}},
          {"qwen2_5_omni", "qwen2.5-omni", {16, 24, 24}},
          {"qwen3_omni_moe", "qwen3-omni", {24, 20, 20}}}) {
      const positions::Model model =
          configuredModel(fmt::format(R"({{"model_type": "{}"}})", type));
      QCOMPARE(model.name, name);
      QCOMPARE(sectionOf(model), section);
    }
  }

  void theFirstGuessThatFitsIsTaken() {
    const std::string twoSteps = R"("video_grid_thw": [[2, 2, 2]])";
    const std::string seconds = twoSteps + R"(, "second_per_grid_ts": [1.0])";
    for (const auto& [json, name] : std::vector<std::pair<std::string, std::string>>{
             {R"({"input_ids": [248056, 255028, 255031]})", "cohere-compass"},
             {R"({"input_ids": [151655, 248056]})", "qwen3.5"},
             {R"({"input_ids": [248057]})", "qwen3.5"},
             {R"({"input_ids": [151343, 151653]})", "glm-4v"},
             {R"({"input_ids": [151343, 151652]})", "qwen2-vl"},
             {promptJson("SVVE", seconds + R"(, "video_second_per_grid": [1.0])"), "qwen2.5-omni"},
             {promptJson("SVESVE", seconds), "qwen2.5-vl"},
             {promptJson("SVESVE", twoSteps), "qwen3-vl"},
             {promptJson("SVESVESVE", twoSteps), "qwen2-vl"},
             {promptJson("SVVE", twoSteps), "qwen2-vl"},
             {promptJson("ab"), "qwen2-vl"}}) {
      const PositionsAndFindings summary = checkedPositionsOf(json);
      QCOMPARE(summary.model, name);
      QVERIFY(summary.isGuessed);
    }
    QVERIFY(!checkedPositionsOf(promptJson("ab"), "--model qwen2-vl").isGuessed);
    VERIFY_REFUSED(computedFor(promptJson("ab", twoSteps)), "--model");
  }

  void theRootOfAConfigWinsOverItsTextConfig() {
    const positions::Model model = configuredModel(R"({"model_type": "qwen2_5_vl",
        "image_token_index": 3, "video_token_id": null, "image_start_token_id": 1,
        "text_config": {"image_token_id": 30, "video_token_id": 4},
        "rope_scaling": {"mrope_section": [1, 2, 3]},
        "vision_config": {"spatial_merge_size": 3, "temporal_merge_size": 2, "tokens_per_second": 7}})");
    QCOMPARE(visionIdsOf(model), (Ints{1, 151653, 3, 4}));
    QCOMPARE(sectionOf(model), (Ints{1, 2, 3}));
    QCOMPARE((Ints{model.mergeSize, model.temporalMerge, model.rate}), (Ints{3, 1, 7}));
  }

  void theSectionOfTheTextConfigComesFirst() {
    const positions::Model model = configuredModel(R"({"model_type": "qwen2_vl",
        "rope_parameters": {"mrope_section": [9, 9, 9]},
        "text_config": {"rope_scaling": {"mrope_section": [1, 1, 2], "mrope_interleaved": true}}})");
    QCOMPARE(model.frequencyAxes(), "thww");
  }

  void theSectionMayBelongToAKindOfLayer() {
    QCOMPARE(sectionOf(configuredModel(R"({"model_type": "cohere_compass", "text_config":
        {"rope_parameters": {"full_attention": null,
                             "sliding_attention": {"mrope_section": [4, 2, 2]}}}})")),
             (Ints{4, 2, 2}));
  }

  void aModelThatNumbersInItsOwnWayIsOnlyANoteToCheck() {
    const Scratch folder;
    folder.write("tokenizer.json", R"({"added_tokens": [], "model": {"vocab": {"a": 0}}})");
    const std::string json = promptJson("aII", R"("image_grid_thw": [[1, 2, 2]],
        "position_ids": [[[0, 1, 1]], [[0, 1, 1]], [[0, 1, 2]]])");
    for (const char* type : {"minicpmv4_7", "hy_v4_vl", "hunyuan_vl", "glm_image"}) {
      const std::string config =
          "--config " + folder.write("config.json", fmt::format(R"({{"model_type": "{}"}})", type));
      QCOMPARE(positionFindingsIn(json, config), "I unsupported");
      VERIFY_REFUSED(computedFor(json, config), type, "not supported");

      const CheckReport report = checkDump(strictContext(), dumpOfJson(json),
                                           flags("").setText(options::tokenizer, folder.path("")));
      const auto summary = report.batches.front().summary<positions::PositionsSummary>();
      QVERIFY(summary->whyUnsupported.find(type) != std::string::npos);
    }
    QCOMPARE(positionFindingsIn(promptJson("aII", R"("target_sizes": [[4, 8]])")), "I unsupported");
  }

  void aThinkerConfigIsTheRoot() {
    const positions::Model model = configuredModel(R"({"model_type": "qwen3_omni_moe",
        "image_token_id": 30, "video_token_id": 40, "position_id_per_seconds": 50,
        "thinker_config": {"model_type": "other", "image_token_id": 3, "position_id_per_seconds": 5,
                           "text_config": {"vision_end_token_id": 2}}})");
    QCOMPARE(visionIdsOf(model), (Ints{151652, 2, 3, 151656}));
    QCOMPARE(model.rate, 5);
  }

  void aMissingRateIsTheClassDefault() {
    QCOMPARE(configuredModel(R"({"model_type": "qwen2_5_vl"})").rate, 4);
    QCOMPARE(configuredModel(R"({"model_type": "qwen3_omni_moe"})").rate, 25);
    QCOMPARE(
        configuredModel(R"({"model_type": "qwen2_vl", "vision_config": {"tokens_per_second": 2}})")
            .rate,
        0);
  }

  void glmAndErnieReadTheirVideoMarkers() {
    const Scratch scratch;
    const auto configOf = [&scratch](const char* type) {
      return "--config " + scratch.write("config.json", fmt::format(R"({{"model_type": "{}",
          "image_start_token_id": 1, "image_end_token_id": 2, "image_token_id": 3,
          "video_token_id": 4, "video_start_token_id": 5, "video_end_token_id": 6,
          "vision_config": {{"temporal_merge_size": 3}}}})",
                                                                    type));
    };
    QCOMPARE(
        positionFindingsIn(R"({"input_ids": [5, 1, 3, 2, 6, 4], "video_grid_thw": [[1, 2, 2]]})",
                           configOf("glm4v")),
        "");
    QCOMPARE(positionFindingsIn(R"({"input_ids": [5, 4, 4, 6], "video_grid_thw": [[6, 2, 2]]})",
                                configOf("ernie4_5_vl_moe")),
             "");
  }

  void aBadConfigIsRefused() {
    VERIFY_REFUSED(configuredModel(R"({"model_type": "llava"})"), "llava", "config.json");
    VERIFY_REFUSED(configuredModel(R"({"vocab_size": 9})"), "model_type");
    VERIFY_REFUSED(configuredModel(
                       R"({"model_type": "qwen2_vl", "vision_config": {"spatial_merge_size": 0}})"),
                   "spatial_merge_size");
    VERIFY_REFUSED(configuredModel(R"({"model_type": "qwen2_vl"})", "--model qwen2-vl"), "--model",
                   "--config");
  }

  void overridesWinOverEverySource() {
    const std::string overrides =
        "--merge-size 4 --tokens-per-second 9 --mrope-section 3,2,1 --vision-start-token-id 1 "
        "--vision-end-token-id 2 --image-token-id 3 --video-token-id 4";
    for (const positions::Model& model :
         {modelWith("--model qwen2.5-vl " + overrides),
          configuredModel(R"({"model_type": "qwen2_5_vl", "image_token_id": 30})", overrides)}) {
      QCOMPARE(visionIdsOf(model), (Ints{1, 2, 3, 4}));
      QCOMPARE(sectionOf(model), (Ints{3, 2, 1}));
      QCOMPARE((Ints{model.mergeSize, model.rate}), (Ints{4, 9}));
    }
    const positions::Model untimed = modelWith(overrides);
    QCOMPARE((Ints{untimed.mergeSize, untimed.rate}), (Ints{4, 0}));
  }

  void aConfigBesideTheTokenizerNamesTheModel() {
    const Scratch folder;
    folder.write("tokenizer.json", R"({"added_tokens": [], "model": {"vocab": {"a": 0}}})");
    const auto modelFor = [&folder](std::string_view config, std::string_view flagWords) {
      folder.write("config.json", config);
      const CheckReport report =
          checkDump(strictContext(), dumpOfJson(promptJson("ab")),
                    flags(flagWords).setText(options::tokenizer, folder.path("")));
      const auto summary = report.batches.front().summary<positions::PositionsSummary>();
      return summary ? summary->model : "";
    };
    QCOMPARE(modelFor(R"({"model_type": "qwen3_vl"})", ""), "qwen3-vl");
    QCOMPARE(modelFor(R"({"model_type": "qwen3_vl"})", "--model glm-4v"), "glm-4v");
    QCOMPARE(modelFor(R"({"model_type": "llama"})", ""), "");
  }

  void theModelIsTheLastSourceOfPlaceholderIds() {
    const std::string image = promptJson("aSIE", R"("image_grid_thw": [[1, 2, 2]])");
    const Settings guessed = reportOn(image).settings;
    QCOMPARE(guessed.integers(options::placeholderId), (Ints{151655, 151656}));
    QVERIFY(guessed.isFrom(options::placeholderId, Source::Model));
    QCOMPARE(reportOn(promptJson("ab"), "--model glm-4v").settings.integers(options::placeholderId),
             Ints{151343});
    QCOMPARE(reportOn(image, "--placeholder-id 5").settings.integers(options::placeholderId),
             Ints{5});
    QVERIFY(!reportOn(promptJson("aSIE")).settings.has(options::placeholderId));
  }
};

BATCHSCOPE_SUITE(PositionsModelsTest);

}  // namespace
}  // namespace batchscope::test

#include "positions_models_test.moc"
