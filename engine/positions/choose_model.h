#pragma once

#include <optional>

#include "engine/positions/grids.h"
#include "engine/positions/model.h"

namespace batchscope::positions {

struct ChosenModel : Model {
  bool isGuessed = false;
};

/// Returns the model of --model or --config, with the overrides of the settings, or nothing if
/// neither is given.
std::optional<Model> namedModel(const Settings& settings, Progress& progress);

Model withOverrides(Model model, const Settings& settings);

/// Returns the named model, or else a guess from the batch. Throws Unsupported if there is none.
ChosenModel chooseModel(const Context& context, const intake::Batch& batch, const Grids& grids);

/// Returns the variant that --variant names, or null. Throws Error if it is not one of the model's.
const Variant* namedVariant(const Settings& settings, const Model& model);

/// Makes a model's image and video ids the last source of placeholder ids, if the model is named,
/// or can be guessed for a batch that has a grid.
void addModelPlaceholders(const Context& context, intake::Batch& batch);

}  // namespace batchscope::positions
