#include "engine/positions/compute.h"

#include <cmath>

#include "engine/core/json_writer.h"
#include "engine/positions/declarations.h"
#include "engine/positions/rules/families.h"
#include "engine/positions/rules/inspection.h"
#include "engine/report/json.h"
#include "kernels/common/marks.h"
#include "kernels/positions/ids.h"

namespace batchscope::positions {
namespace {

Tensor idTensorOf(Device& device, const PreparedPrompt& prepared, const Walk& walk) {
  const Prompt& prompt = prepared.prompt;
  const bool forTgi = walk.variant->isTgi();
  const IdTensor tensor{
      .axes = prepared.batch.settings.isOn(textRowOption) ? 4 : 3,
      .slots = prompt.rows * prompt.width,
      .hasAxesLast = forTgi,
      .padValue = prompt.model.isFractional ? 0 : static_cast<int>(walk.variant->padValue)};
  const Shape shape = {tensor.axes, prompt.rows, prompt.width};
  const Buffer<const SegmentLayout> layouts = upload(device, walk.layouts);
  const auto stored = [&]<class Id>(Id /*type*/) {
    return storePositions<Id>(device, prepared.sequences, prepared.segments, layouts,
                              prepared.slots, tensor);
  };

  if (forTgi) {
    return {DType::Int32, {prompt.width, 3}, toInt32(device, stored(int64_t{})).download(device)};
  }
  return prompt.model.isFractional
             ? Tensor(DType::Float32, shape, stored(float{}).download(device))
             : Tensor(DType::Int64, shape, stored(int64_t{}).download(device));
}

Tensor deltaTensorOf(Device& device, const Prompt& prompt, const Walk& walk) {
  const StoredElements deltas{upload(device, walk.deltas(prompt)).as<const std::byte>(),
                              DType::Float64};
  const Shape shape{deltas.size(), 1};
  return prompt.model.isFractional
             ? Tensor(DType::Float32, shape, toFloat32(device, deltas).download(device))
             : Tensor(DType::Int64, shape, toWholeNumbers(device, deltas).download(device));
}

std::vector<NamedTensor> tensorsOf(Device& device, const PreparedPrompt& prepared,
                                   const Walk& walk) {
  const Prompt& prompt = prepared.prompt;
  std::vector<NamedTensor> tensors{{"position_ids", idTensorOf(device, prepared, walk)},
                                   {"mrope_position_deltas", deltaTensorOf(device, prompt, walk)}};
  if (prompt.wasExpanded) {
    tensors.push_back({"input_ids", Tensor(DType::Int64, {1, prompt.width}, prompt.ids)});
  }
  return tensors;
}

/// Returns whether two walks give the same ids. The segments nearly always tell, so that no token
/// need be numbered.
bool giveSameIds(Device& device, const PreparedPrompt& prepared, const Walk& one,
                 const Walk& other) {
  bool isSettled = true;
  for (size_t segment = 0; segment < one.layouts.size(); ++segment) {
    const SegmentLayout& layout = one.layouts[segment];
    if (layout == other.layouts[segment]) {
      continue;
    }
    for (const int64_t token : {int64_t{0}, prepared.prompt.segments[segment].tokens.size() - 1}) {
      if (layout.positionOf(token) != other.layouts[segment].positionOf(token)) {
        return false;
      }
    }
    // Text and single frames rise evenly, so their two ends settle all that lies between. The time
    // of a video need not rise evenly.
    isSettled = isSettled && layout.steps == 1;
  }
  if (isSettled) {
    return true;
  }
  const Buffer<const uint8_t> marks = comparePositions(
      device, prepared.sequences, one.fill(device, prepared), other.fill(device, prepared), false);
  return countMarked(device, marks, Difference::Differs) == 0;
}

void writeNumbers(JsonWriter& json, std::string_view key, std::span<const double> numbers,
                  const Model& model) {
  constexpr double largestWhole = 0x1p62;
  json.key(key).beginArray();
  for (const double number : numbers) {
    if (model.isFractional || !(std::abs(number) < largestWhole)) {
      json.number(number);
    } else {
      json.integer(static_cast<int64_t>(number));
    }
  }
  json.endArray();
}

void writeSegment(JsonWriter& json, const Prompt& prompt, const Segment& segment,
                  const SegmentLayout& layout) {
  const int64_t row = prompt.sequences[segment.sequence].row;
  const IndexRange slots = prompt.slotsOfTokens(segment.tokens);
  json.beginObject();
  json.key("row").integer(row);
  json.key("sequence").integer(segment.sequence);
  json.key("kind").text(nameOf(segment.kind));
  json.key("begin").integer(slots.begin - row * prompt.width);
  json.key("end").integer(slots.end - row * prompt.width);
  for (const auto& [key, token] :
       {std::pair{"first", int64_t{0}}, {"last", segment.tokens.size() - 1}}) {
    const Position position = layout.positionOf(token);
    writeNumbers(json, key, std::array{position.t, position.h, position.w}, prompt.model);
  }
  if (segment.gridIndex) {
    json.key("grid_index").integer(*segment.gridIndex);
    json.key("grid").integers(segment.grid);
  }
  if (segment.frame) {
    json.key("frame").integer(*segment.frame);
  }
  json.endObject();
}

}  // namespace

std::string ComputedPositions::toJson() const {
  const Model& model = prompt.model;
  JsonWriter json = JsonWriter::report();
  json.key("model").text(model.name);
  json.key("variant").text(walk.variant->name);
  json.key("merge_size").integer(model.mergeSize);
  json.key("mrope_section").integers(model.section);
  json.key("frequency_axes").text(model.frequencyAxes());
  if (isSound()) {
    writeNumbers(json, "deltas", walk.deltas(prompt), model);
    json.key("same_as").texts(namesOf(sameAs));
    json.key("segments").beginArray();
    for (size_t index = 0; index < prompt.segments.size(); ++index) {
      writeSegment(json, prompt, prompt.segments[index], walk.layouts[index]);
    }
    json.endArray();
  }
  writeFindings(json, findings);
  return json.finish();
}

ComputedPositions computePositions(const Context& context, const intake::Batch& batch,
                                   Output output) {
  Device& device = context.device;
  const Variant* named = variantNamed(batch.settings.text(variantOption));
  if (named != nullptr && named->isTgi() && batch.settings.isOn(textRowOption)) {
    fail("--variant {} has no text row. Leave --text-row out.", named->name);
  }
  const PreparedPrompt prepared = preparePrompt(context, batch, intake::Reading::ToNumber);
  const Prompt& prompt = prepared.prompt;
  ComputedPositions result{
      prompt, Walk(prompt, named != nullptr ? *named : *prompt.model.variants.front())};

  Inspection check(context, prepared, nullptr, false);
  runFamilies(check, Stage::Counts);
  if (!check.hasError()) {
    checkVideoTime(check, result.walk, "position_ids");
    for (const Variant* variant : prompt.applyingVariants()) {
      if (variant == result.walk.variant ||
          giveSameIds(device, prepared, Walk(prompt, *variant), result.walk)) {
        result.sameAs.push_back(variant);
      }
    }
    if (output == Output::Tensors) {
      result.tensors = tensorsOf(device, prepared, result.walk);
    }
  }
  result.findings = check.finish().findings;
  return result;
}

}  // namespace batchscope::positions
