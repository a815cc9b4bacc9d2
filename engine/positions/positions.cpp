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
  if (const std::optional<Model> model = namedModel(settings, unwatched)) {
    namedVariant(settings, *model);
  }
}

/// The config.json beside a tokenizer names the model, if its position ids are known.
void adoptModelConfig(const tokenizer::ModelFiles& model, Settings& settings) {
  if (modelOfType(model.modelType) != nullptr) {
    settings.setText(options::config, model.configPath, Source::Tokenizer);
  }
}

bool appliesTo(const intake::Batch& batch) {
  return intake::isCollated(batch) && hasPositionsToCheck(batch);
}

AreaCheck checkForReport(const Context& context, const intake::Batch& batch) {
  CheckedPositions checked = checkPositions(context, batch);
  AreaResult result{.facts = {{"positions", checked.summary.headline()}},
                    .marksSlots = !checked.summary.wasExpanded,
                    .stretches = std::move(checked.visionStretches)};
  result.keep("positions", std::move(checked.summary));
  return {std::move(result), std::move(checked.verdicts)};
}

}  // namespace

const Area& area() {
  static const Area described{
      .name = "positions",
      .title = "Positions",
      .options = unionOf(positionOptions(), {&textRowOption}),
      .checkOptions = positionOptions(),
      .optionsOfOneInput = {&expandOption},
      .roles = positionRoles(),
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
