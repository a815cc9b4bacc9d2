#include "engine/positions/compute.h"

#include <algorithm>

#include "engine/core/json_writer.h"
#include "engine/positions/comparison.h"
#include "engine/positions/declarations.h"
#include "engine/positions/prompt_rules.h"
#include "kernels/common/marks.h"

namespace batchscope::positions {
namespace {

Tensor tensorOfIds(Device& device, const Buffer<const double>& ids, DType dtype, Shape shape) {
  const StoredElements stored{ids.as<const std::byte>(), DType::Float64};
  if (dtype == DType::Float32) {
    return {dtype, std::move(shape), toFloat32(device, stored).download(device)};
  }
  const HostArray<int64_t> whole = toWholeNumbers(device, stored).download(device);
  if (dtype == DType::Int64) {
    return {dtype, std::move(shape), whole};
  }
  HostArray<int32_t> narrow(whole.size());
  std::ranges::transform(whole, narrow.data(), [](int64_t id) { return static_cast<int32_t>(id); });
  return {dtype, std::move(shape), narrow};
}

std::vector<NamedTensor> tensorsOf(Device& device, const PreparedPrompt& prepared, const Walk& walk,
                                   Span<const Position> positions) {
  const Prompt& prompt = prepared.prompt;
  const bool forTgi = walk.variant->isTgi();
  const DType dtype = prompt.model.isFractional ? DType::Float32 : DType::Int64;
  const int64_t axes = prepared.batch.settings.isOn(textRowOption) ? 4 : 3;
  const int64_t slots = prompt.rows * prompt.width;
  const intake::AxisStrides strides =
      forTgi ? intake::AxisStrides{3, 1, 0, 3} : intake::AxisStrides{axes, slots, prompt.width, 1};
  const Buffer<const double> ids =
      storePositions(device, prepared.sequences, positions, prepared.slots, {strides, prompt.width},
                     axes * slots, prompt.model.isFractional ? 0 : walk.variant->padValue);

  std::vector<NamedTensor> tensors{
      {"position_ids", forTgi ? tensorOfIds(device, ids, DType::Int32, {prompt.width, 3})
                              : tensorOfIds(device, ids, dtype, {axes, prompt.rows, prompt.width})},
      {"mrope_position_deltas", tensorOfIds(device, upload(device, walk.deltas(prompt)), dtype,
                                            {std::ssize(prompt.sequences), 1})}};
  if (prompt.wasExpanded) {
    tensors.push_back({"input_ids", Tensor(DType::Int64, {1, prompt.width}, prompt.ids)});
  }
  return tensors;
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

  Verdicts verdicts(prompt);
  checkPrompt(device, prepared, false, verdicts);
  if (!verdicts.hasError()) {
    checkVideoTime(prompt, result.walk, "position_ids", verdicts);
    const Buffer<const Position> positions = result.walk.fill(device, prepared);
    for (const Variant* variant : prompt.applyingVariants()) {
      const auto marks =
          comparePositions(device, prepared.sequences,
                           Walk(prompt, *variant).fill(device, prepared), positions, false);
      if (variant == result.walk.variant || countMarked(device, marks, Difference::Differs) == 0) {
        result.sameAs.push_back(variant);
      }
    }
    if (output == Output::Tensors) {
      result.tensors = tensorsOf(device, prepared, result.walk, positions);
    }
  }
  result.findings = std::move(verdicts.findings());
  return result;
}

}  // namespace batchscope::positions
