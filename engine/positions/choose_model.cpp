#include "engine/positions/choose_model.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/intake/rows.h"
#include "engine/positions/declarations.h"
#include "engine/positions/model_config.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/intake/starts.h"

namespace batchscope::positions {
namespace {

/// The runs of equal ids in a batch's rows.
class IdRuns {
 public:
  IdRuns(const Context& context, const Tensor& tensor) : device_(context.device) {
    const Shape shape = intake::asRows(tensor.shape());
    if (tensor.size() > 0) {
      const Buffer<const int64_t> ids = context.loadWholeNumbers(tensor);
      const auto starts =
          intake::markRunStarts(device_, evenRows(device_, shape[0], shape[1]), ids, 0);
      ids_ = gather(device_, ids, listMarked(device_, starts, intake::StartMark::Starts));
    }
  }

  int64_t countOf(MaybeId id) const {
    return countMarked(device_, flagWithin(device_, ids_, id.value, id.value), 1);
  }

  bool holdAny(std::initializer_list<MaybeId> ids) const {
    return std::ranges::any_of(ids, [this](MaybeId id) { return countOf(id) > 0; });
  }

 private:
  Device& device_;
  Buffer<const int64_t> ids_;
};

/// Qwen3's patches are 16 pixels wide, and those of Qwen2 and Qwen2.5 are 14.
bool hasPatchesOfQwen3(const intake::Batch& batch) {
  constexpr int64_t valuesInPatch = int64_t{3} * 2 * 16 * 16;
  return std::ranges::any_of(batch.fields, [](const intake::Field& field) {
    return field.roleName().starts_with("pixel_values") && field.tensor() != nullptr &&
           field.tensor()->rank() >= 2 && field.tensor()->shape().back() == valuesInPatch;
  });
}

std::string_view guessModel(const intake::Batch& batch, const IdRuns& runs, const Grids& grids) {
  const SpecialIds& qwen = modelNamed("qwen2-vl").ids;
  const SpecialIds& qwen35 = modelNamed("qwen3.5").ids;
  const SpecialIds& compass = modelNamed("cohere-compass").ids;
  if (grids.areAbsent() && (batch.has("target_sizes") || batch.has("target_sizes_videos"))) {
    requireSupportedType("minicpmv4_7");
  }
  // The largest vocabulary comes first, since the special ids of the others are text in it.
  if (runs.holdAny({compass.start}) && runs.holdAny({compass.image, compass.video})) {
    return "cohere-compass";
  }
  if (runs.holdAny({qwen35.image, qwen35.video})) {
    return "qwen3.5";
  }
  if (!runs.holdAny({qwen.start, qwen.image, qwen.video})) {
    if (runs.holdAny({modelNamed("glm-4v").ids.image})) {
      return "glm-4v";
    }
    if (!runs.holdAny({qwen.end}) && grids.count() > 0) {
      throw Unsupported(
          Unsupported::Cause::Model,
          "has grids, but none of the ids that give a model away. Name it with --model or "
          "--config.");
    }
  }
  const bool hasLargePatches = hasPatchesOfQwen3(batch);
  if (batch.find("video_second_per_grid") != nullptr) {
    return hasLargePatches ? "qwen3-omni" : "qwen2.5-omni";
  }
  if (hasLargePatches) {
    return "qwen3-vl";
  }
  if (batch.find("second_per_grid_ts") != nullptr) {
    return "qwen2.5-vl";
  }
  double frames = 0;
  for (const Grid& grid : grids.videos.grids) {
    frames += static_cast<double>(grid[0]);
  }
  const int64_t videoRuns = runs.countOf(qwen.video);
  return videoRuns > grids.videos.count() && static_cast<double>(videoRuns) == frames ? "qwen3-vl"
                                                                                      : "qwen2-vl";
}

}  // namespace

std::optional<Model> namedModel(const Settings& settings, Progress& progress) {
  const Setting* name = settings.find(modelOption);
  const Setting* config = settings.find(options::config);
  if (name != nullptr && config != nullptr && name->source == config->source) {
    fail("Give either --model or --config, not both.");
  }
  if (config != nullptr && (name == nullptr || config->source < name->source)) {
    return withOverrides(readModelConfig(settings.text(options::config), progress), settings);
  }
  if (name != nullptr) {
    return withOverrides(modelNamed(lowerCase(settings.text(modelOption))), settings);
  }
  return std::nullopt;
}

Model withOverrides(Model model, const Settings& settings) {
  model.mergeSize = settings.integerIfAny(options::mergeSize).value_or(model.mergeSize);
  if (model.isTimed()) {
    model.rate = settings.integerIfAny(rateOption).value_or(model.rate);
  }
  if (settings.has(sectionOption)) {
    const std::string text = settings.text(sectionOption);
    std::vector<int64_t> counts;
    for (const std::string_view count : splitAtAny(text, ", []")) {
      counts.push_back(parseInteger(count).value_or(-1));
    }
    model.section = checkedSection(counts, sectionOption.flag());
  }
  for (const auto& [id, option] : {std::pair{&model.ids.image, &options::imageTokenId},
                                   {&model.ids.video, &options::videoTokenId},
                                   {&model.ids.start, &startIdOption},
                                   {&model.ids.end, &endIdOption}}) {
    if (settings.has(*option)) {
      *id = settings.integerIfAny(*option);
    }
  }
  return model;
}

ChosenModel chooseModel(const Context& context, const intake::Batch& batch, const Grids& grids) {
  if (std::optional<Model> named = namedModel(batch.settings, context.progress)) {
    return {std::move(*named), batch.settings.isFrom(modelOption, Source::Model)};
  }
  const IdRuns runs(context, *batch.find(intake::roles::ids)->tensor());
  return {withOverrides(modelNamed(guessModel(batch, runs, grids)), batch.settings), true};
}

const Variant* namedVariant(const Settings& settings, const Model& model) {
  const Variant* variant = variantNamed(settings.text(variantOption));
  if (variant != nullptr && std::ranges::count(model.variants, variant) == 0) {
    fail("--variant {} is not for {}, which has: {}.", variant->name, model.name,
         listed(namesOf(model.variants)));
  }
  return variant;
}

void addModelPlaceholders(const Context& context, intake::Batch& batch) {
  Settings& settings = batch.settings;
  const bool joinsTokenizer = settings.isFrom(options::placeholderId, Source::Tokenizer);
  const intake::Field* ids = batch.find(intake::roles::ids);
  if ((settings.has(options::placeholderId) && !joinsTokenizer) || ids == nullptr ||
      intake::asRows(ids->tensor()->shape()).size() != 2) {
    return;
  }
  try {
    const bool isNamed = settings.has(modelOption) || settings.has(options::config);
    const Grids grids = isNamed ? Grids() : readGrids(context, batch);
    if (isNamed || grids.count() > 0) {
      const ChosenModel model = chooseModel(context, batch, grids);
      std::vector<std::string> values = settings.texts(options::placeholderId);
      values.insert(values.end(),
                    {std::to_string(model.ids.image.value), std::to_string(model.videoId())});
      settings.set(options::placeholderId, values,
                   joinsTokenizer ? Source::Tokenizer : Source::Model);
    }
  } catch (const Error&) {
    // The error is reported when the position ids are worked on. Work that does not need them can
    // go on.
    return;
  }
}

}  // namespace batchscope::positions
