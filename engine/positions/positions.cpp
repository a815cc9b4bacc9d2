#include "engine/positions/positions.h"

#include "engine/positions/check.h"
#include "engine/positions/choose_model.h"
#include "engine/positions/declarations.h"
#include "engine/positions/rules/families.h"

namespace batchscope::positions {
namespace {

RuleList allPositionRules() {
  RuleList all;
  for (const Family& family : families()) {
    all.insert(all.end(), family.rules.begin(), family.rules.end());
  }
  return all;
}

void requireKnownModel(const Settings& settings) {
  Progress unwatched;
  try {
    if (const std::optional<Model> model = namedModel(settings, unwatched)) {
      namedVariant(settings, *model);
    }
  } catch (const Unsupported&) {
    // The settings are sound, and the check of each batch notes what it could not judge.
    return;
  }
}

/// The config.json beside a tokenizer names the model, if it is one with M-RoPE.
void adoptModelConfig(const tokenizer::ModelFiles& model, Settings& settings) {
  if (modelOfType(model.modelType) != nullptr || !whyTypeIsUnsupported(model.modelType).empty()) {
    settings.setText(options::config, model.configPath, Source::Tokenizer);
  }
}

bool appliesTo(const intake::Batch& batch) {
  return intake::isCollated(batch) && hasPositionsToCheck(batch);
}

/// These are the names that it reads besides those of any collated batch.
constexpr auto visionNames =
    detail::words("image_grid_thw", "video_grid_thw", "second_per_grid_ts", "video_second_per_grid",
                  "rope_deltas", "mrope_position_deltas", "pixel_values", "pixel_values_videos",
                  "mm_token_type_ids");

std::vector<std::string_view> allPositionNames() {
  std::vector<std::string_view> all = intake::roles::allNames();
  all.insert(all.end(), visionNames.begin(), visionNames.end());
  return all;
}

Coverage coverageOf(const PositionsSummary& summary) {
  if (summary.model.empty()) {
    return {};
  }
  return {summary.wasJudged ? std::vector<std::string>{"vision segments", "3D positions"}
                            : std::vector<std::string>{"vision segments"}};
}

AreaCheck checkForReport(const Context& context, const intake::Batch& batch) {
  CheckedPositions checked = checkPositions(context, batch);
  AreaResult result{.facts = {{"positions", checked.summary.headline()}},
                    .coverage = coverageOf(checked.summary),
                    .usedFields = batch.fieldsNamed(visionNames),
                    .marksSlots = !checked.summary.wasExpanded,
                    .stretches = std::move(checked.visionStretches)};
  result.keep("positions", std::move(checked.summary));
  return {std::move(result), std::move(checked.verdicts)};
}

}  // namespace

std::string nameOfGivenModel(const Settings& settings, Progress& progress) {
  try {
    const std::optional<Model> model = namedModel(settings, progress);
    return model ? model->name : "";
  } catch (const Unsupported&) {
    return {};
  }
}

const Area& area() {
  static const Area described{
      .name = "positions",
      .title = "Positions",
      .options = unionOf(positionOptions(), {&textRowOption}),
      .checkOptions = positionOptions(),
      .optionsOfOneInput = {&expandOption},
      .roles = positionRoles(),
      .names = allPositionNames(),
      .rules = allPositionRules(),
      .requireSoundSettings = requireKnownModel,
      .adoptModel = adoptModelConfig,
      .completeBatch = addModelPlaceholders,
      .appliesTo = appliesTo,
      .check = checkForReport,
  };
  return described;
}

}  // namespace batchscope::positions
