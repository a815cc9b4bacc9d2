#include "engine/bev/input.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "engine/bev/forms/info_files.h"
#include "engine/bev/forms/other_operators.h"
#include "engine/bev/forms/stand_ins.h"
#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/intake/defects.h"
#include "engine/intake/list_items.h"

namespace batchscope::bev {
namespace {

constexpr auto augmentationNames = detail::words("bda", "bda_rot");

Given givenOf(const intake::Field* field) {
  return field == nullptr
             ? nullptr
             : std::make_shared<const NamedTensor>(NamedTensor{field->origin, *field->tensor()});
}

void requireNumbers(const Numbers& numbers, size_t count, bool areSound, std::string_view needs) {
  const bool areFinite =
      std::ranges::all_of(numbers.values, [](double value) { return std::isfinite(value); });
  if (numbers.exist() && (numbers.values.size() != count || !areFinite || !areSound)) {
    fail("{} is {}, but must be {}.", numbers.name, fmt::join(numbers.values, ","), needs);
  }
}

bool areCounts(const Numbers& numbers) {
  return std::ranges::all_of(numbers.values,
                             [](double value) { return value >= 1 && value == std::floor(value); });
}

void findBounds(const Context& context, const intake::Batch& batch, PoolingInput& input) {
  for (size_t axis = 0; axis < input.bounds.size(); ++axis) {
    const Bound bound{findNumbers(context, batch, *boundOptions.at(axis))};
    requireNumbers(bound, 3,
                   bound.values.size() == 3 && bound.step() > 0 && bound.high() > bound.low(),
                   "LO,HI,STEP with HI above LO and STEP above 0");
    input.bounds.at(axis) = bound;
  }
}

void findGeometry(const Context& context, const intake::Batch& batch, PoolingInput& input) {
  input.poses = givenOf(batch.find(cameraPosesRole));
  if (!input.poses) {
    input.rotations = givenOf(batch.find(cameraRotationsRole));
    input.translations = givenOf(batch.find("trans"));
  }
  input.intrinsics = givenOf(batch.find(intrinsicsRole));
  input.imageRotations = givenOf(batch.find("post_rots"));
  input.imageShifts = givenOf(batch.find("post_trans"));
  // BEVFusion keeps the image's rotation and its shift in one matrix.
  if (input.isBevFusion && !input.imageShifts) {
    input.imageShifts = input.imageRotations;
  }
  input.augmentation = givenOf(batch.find(intake::Role{.names = augmentationNames}));

  findBounds(context, batch, input);
  input.inputSize = findNumbers(context, batch, inputSizeOption);
  requireNumbers(input.inputSize, 2, areCounts(input.inputSize),
                 "H,W in whole pixels, each 1 or more");
  input.downsample = findNumbers(context, batch, downsampleOption);
  requireNumbers(input.downsample, 1, input.downsample.exist() && input.downsample.values[0] > 0,
                 "one number above 0");
}

/// Throws Error for what has one of the area's names, and is neither absent nor made of numbers.
void requireReadable(const intake::Batch& batch) {
  for (const intake::Field& field : batch.fields) {
    if (std::ranges::count(detail::allNames, field.roleName()) == 0 ||
        std::ranges::count(detail::sceneNames, field.roleName()) > 0 ||
        names::partCount(names::withoutIndices(field.name)) > 1) {
      continue;
    }
    if (field.skipped() != nullptr) {
      fail("{} cannot be read: {}. Dump it as a plain tensor.", field.origin,
           field.skipped()->reason);
    }
    const bool isItem = names::isIndex(names::lastPart(field.name));
    if (isItem && field.attribute() != nullptr && !intake::numberIn(field)) {
      fail("{} is {}, where a number was expected. Dump a plain tensor.", field.origin,
           intake::valueText(*field.attribute()));
    }
  }
}

/// Finds tensors that go together. Throws Error if the batch has only some of them.
void findGroup(const intake::Batch& batch,
               std::initializer_list<std::pair<std::string_view, Given*>> members) {
  std::vector<std::string> found;
  std::vector<std::string> missing;
  for (const auto& [name, given] : members) {
    *given = givenOf(batch.find(name));
    (*given ? found : missing).emplace_back(name);
  }
  if (!found.empty() && !missing.empty()) {
    fail("has {} but no {}, and they go together. Dump it too, or name it with --map {}=NAME.",
         fmt::join(found, " and "), fmt::join(missing, " or "), missing.front());
  }
}

/// Returns the tensors of a list, or the parts of one tensor along its first axis, or that tensor.
std::vector<Given> tablesOfSamples(const intake::Batch& batch, std::string_view name) {
  constexpr int64_t mostSamples = 4096;
  std::vector<Given> tables;
  for (const intake::Field& field : batch.fields) {
    const Tensor* tensor = field.roleName() == name ? field.tensor() : nullptr;
    if (tensor != nullptr && tensor->rank() == 2) {
      tables.push_back(givenOf(&field));
    }
    for (int64_t sample = 0; tensor != nullptr && tensor->rank() == 3 &&
                             sample < std::min(tensor->shape()[0], mostSamples);
         ++sample) {
      tables.push_back(
          std::make_shared<const NamedTensor>(NamedTensor{field.origin, tensor->at(sample)}));
    }
  }
  return tables;
}

void findScene(const intake::Batch& batch, PoolingInput& input) {
  const auto photos = std::ranges::find_if(batch.fields, [](const intake::Field& field) {
    return field.roleName() == "imgs" && field.tensor() != nullptr;
  });
  input.photos = givenOf(photos != batch.fields.end() ? &*photos : nullptr);
  input.lidarPoints = tablesOfSamples(batch, "points");
  input.boxes = tablesOfSamples(batch, "gt_boxes");
  for (const intake::Field& field : batch.fields) {
    if (const auto* name = std::get_if<std::string>(field.attribute());
        name != nullptr && field.roleName() == "cam_names") {
      input.cameraNames.push_back(*name);
    }
  }
}

/// A model also calls later maps `out` or `bev_feat`, so such a tensor is taken for the output only
/// if it has the grid's size.
void findOutputByOtherNames(const intake::Batch& batch, PoolingInput& input) {
  const auto& [x, y, z, depth] = input.bounds;
  const std::vector<double>& sizes = input.gridShape.values;
  const Shape& weights = input.depth->tensor.shape();
  const double bins = weights.size() >= 4 ? static_cast<double>(weights[weights.size() - 3]) : NAN;
  const double channels = static_cast<double>(input.feat->tensor.size()) * bins /
                          static_cast<double>(input.depth->tensor.size());
  const double samples = input.hasGeometry() && input.intrinsics->tensor.rank() > 0
                             ? static_cast<double>(input.intrinsics->tensor.shape()[0])
                             : NAN;
  const double cells = input.hasGeometry() ? samples * x.cellCount() * y.cellCount() * z.cellCount()
                                           : sizes[0] * sizes[1] * sizes[2] * sizes[3];
  for (const char* name : {"out", "bev_feat"}) {
    if (const intake::Field* field = batch.find(name);
        field != nullptr && !input.output &&
        static_cast<double>(field->tensor()->size()) == cells * channels) {
      input.output = givenOf(field);
      input.usedFields.push_back(field->name);
    }
  }
}

void findValuesAndRanks(const intake::Batch& batch, PoolingInput& input) {
  // BEVFusion's loader gives a depth image of the lidar, which holds no weights.
  if (!input.isBevFusion || batch.has("feat")) {
    findGroup(batch, {{"depth", &input.depth}, {"feat", &input.feat}});
  }
  findGroup(batch, {{"ranks_depth", &input.ranksDepth},
                    {"ranks_feat", &input.ranksFeat},
                    {"ranks_bev", &input.ranksBev}});
  findGroup(batch, {{"interval_starts", &input.starts}, {"interval_lengths", &input.lengths}});
  if (!input.ranksBev || input.settings.isOn(rebuildOption)) {
    input.ranksDepth = input.ranksFeat = input.ranksBev = input.starts = input.lengths = nullptr;
  }
}

bool hasPoolingNames(const std::vector<intake::Field>& fields) {
  const auto has = [&fields](const intake::Role& role, int64_t rank = -1) {
    return std::ranges::any_of(fields, [&](const intake::Field& field) {
      return field.tensor() != nullptr && role.goesBy(field.name) &&
             (rank < 0 || field.tensor()->rank() == rank);
    });
  };
  return has(ranksBevRole) ||
         (has(intrinsicsRole) && (has(cameraPosesRole) || has(cameraRotationsRole))) ||
         has({.names = detail::words("geom_feats")}, 2) ||
         (has({.names = detail::words("coor")}, 6) && has(featRole));
}

void requireEnough(const intake::Batch& batch, const PoolingInput& input) {
  if (input.hasGeometry()) {
    return;
  }
  const std::string lacks = listed(input.geometryLacks());
  if (!input.ranksBev) {
    fail(
        "{}, and the geometry to build ranks from lacks {}. Dump those, or give the bounds and the "
        "size as flags such as --xbound -51.2,51.2,0.8. Its tensors are: {}.",
        input.settings.isOn(rebuildOption) ? "is opened with --rebuild-ranks" : "has no ranks_bev",
        lacks, batch.tensorList());
  }
  if (!input.depth) {
    fail("has ranks, but no depth and feat to pool. Dump them, or the geometry, which lacks {}.",
         lacks);
  }
  if (!input.gridShape.exist()) {
    fail(
        "has no bev_feat_shape, so the grid is unknown. Give --bev-shape B,Z,Y,X,C, or the "
        "geometry, which lacks {}.",
        lacks);
  }
  requireNumbers(input.gridShape, 5, areCounts(input.gridShape),
                 "B,Z,Y,X,C in whole numbers, each 1 or more");
}

}  // namespace

Mode PoolingInput::mode() const {
  return *std::ranges::find(allModes, settings.text(modeOption),
                            [](Mode each) { return nameOf(each); });
}

std::vector<std::string> PoolingInput::geometryLacks() const {
  std::vector<std::string> lacks;
  if (!poses && !(rotations && translations)) {
    lacks.emplace_back(rotations ? "trans" : "sensor2ego");
  }
  if (!intrinsics) {
    lacks.emplace_back("intrins");
  }
  for (const Bound& bound : bounds) {
    if (!bound.exist()) {
      lacks.push_back(bound.name);
    }
  }
  if (!inputSize.exist()) {
    lacks.push_back(inputSize.name);
  }
  return lacks;
}

GridFrame PoolingInput::gridFrame() const {
  const auto& [x, y, z, bins] = bounds;
  return {.corner = {x.low(), y.low(), z.low()},
          .step = {x.step(), y.step(), z.step()},
          .truncates = settings.text(edgeOption) == "trunc"};
}

bool areForPooling(const std::vector<intake::Field>& fields) {
  return hasPoolingNames(fields) || isInfoFile(fields) ||
         (mayNeedRenaming(fields) &&
          hasPoolingNames(withUsualNames({.fields = fields}).batch.fields));
}

bool hasBevInput(const intake::Batch& batch) {
  return areForPooling(batch.fields);
}

PoolingInput findInput(const Context& context, const intake::Batch& dumped) {
  const bool isInfo = isInfoFile(dumped.fields);
  const Renamed renamed = isInfo ? rigOfInfoFile(context, dumped) : withUsualNames(dumped);
  const intake::Batch& batch = renamed.batch;
  requireReadable(batch);
  PoolingInput input{.settings = batch.settings,
                     .isBevFusion = renamed.isBevFusion,
                     .notes = isInfo ? batch.notes : std::vector<std::string>(),
                     .usedFields = renamed.used};
  std::ranges::copy(dumped.fieldsNamed(detail::allNames), std::back_inserter(input.usedFields));
  findScene(batch, input);
  input.gridShape = findNumbers(context, batch, gridShapeOption);
  if (const intake::Field* indices = batch.find("geom_feats");
      indices != nullptr && indices->tensor()->rank() == 2 && !batch.has("feat")) {
    takeProducts(context, batch, input);
    findBounds(context, batch, input);
  } else {
    findValuesAndRanks(batch, input);
    findGeometry(context, batch, input);
    addStandIns(context, input);
  }
  if (const intake::Field* coordinates = batch.find("coor"); coordinates != nullptr &&
                                                             input.depth && !input.ranksBev &&
                                                             !input.settings.isOn(rebuildOption)) {
    takeCoordinates(context, *coordinates, input);
  }
  requireEnough(batch, input);
  if (input.depth) {
    input.output = givenOf(batch.find("output"));
    findOutputByOtherNames(batch, input);
  }
  if (input.depth && !input.products) {
    input.gradOut = givenOf(batch.find("grad_out"));
    input.gradDepth = givenOf(batch.find("grad_depth"));
    input.gradFeat = givenOf(batch.find("grad_feat"));
  }
  return input;
}

intake::Batch onTrialGrid(intake::Batch batch, Settings bounds) {
  bounds.fillFrom(batch.settings);
  batch.settings = std::move(bounds);
  batch.settings.setText(rebuildOption, "true");
  batch.settings.unset(gridShapeOption);
  std::erase_if(batch.fields, [](const intake::Field& field) {
    return std::ranges::any_of(
        detail::words("bev_feat_shape", "output", "out", "bev_feat", "grad_out", "grad_depth",
                      "grad_feat"),
        [&field](std::string_view name) { return names::endsIn(holderOf(field), name); });
  });
  return batch;
}

void showStoredBounds(const Context& context, intake::Batch& batch) {
  if (!hasBevInput(batch)) {
    return;
  }
  copyStoredNumbers(context, batch);
}

}  // namespace batchscope::bev
