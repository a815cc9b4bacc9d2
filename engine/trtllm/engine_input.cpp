#include "engine/trtllm/engine_input.h"

#include <algorithm>

#include "engine/packing/packing.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"
#include "kernels/trtllm/rows.h"

namespace batchscope::trtllm {
namespace {

/// The prompts, packed once, from which each layout's tensors are made.
class InputMaker {
 public:
  InputMaker(const Context& context, const Resolution& resolution)
      : context_(context),
        device_(context.device),
        resolution_(resolution),
        prompts_(usablePromptsOf(resolution)),
        packed_(packPrompts()) {}

  std::vector<NamedTensor> input(InputLayout layout) const {
    const int64_t count = prompts_.count();
    const Tensor lengths = narrowed(upload(device_, prompts_.lengths), {count});
    if (layout == InputLayout::Packed) {
      return {{"input_ids", narrowed(packedValues("input_ids"), {prompts_.total})},
              {"input_lengths", lengths},
              {"last_token_ids",
               narrowed(upload(device_, packed_.summary.offsets.slice(1, count)), {count})},
              {"position_ids", narrowed(packedValues("position_ids"), {prompts_.total})}};
    }

    // Without a plugin, the runtime makes the positions from the mask, and puts 1 on padding.
    const MaybeId onPadding = resolution_.spec.hasPlugin() ? MaybeId() : MaybeId(1);
    const Buffer<const int64_t> positions =
        numberColumns(device_, evenRows(device_, count, prompts_.longest),
                      upload(device_, prompts_.lengths), onPadding);
    return {{"input_ids", padded(packedValues("input_ids"), resolution_.facts.padId.value_or(0))},
            {"input_lengths", lengths},
            {"last_token_ids", lengths},
            {"position_ids", narrowed(positions, {count, prompts_.longest})}};
  }

  NamedTensor boundaries(InputLayout layout) const {
    if (layout == InputLayout::Packed) {
      return {"cu_seqlens",
              narrowed(upload(device_, packed_.summary.offsets), {prompts_.count() + 1})};
    }
    return {"attention_mask", padded(filled(device_, prompts_.total, 1), 0)};
  }

  Tensor narrowed(const Buffer<const int64_t>& values, Shape shape) const {
    if (reduce(device_, values, Reduction::Min) < INT32_MIN ||
        reduce(device_, values, Reduction::Max) > INT32_MAX) {
      fail("The ids do not all fit int32, so no engine can be fed them. Check the files' dtype.");
    }
    return {DType::Int32, std::move(shape), toInt32(device_, values).download(device_)};
  }

 private:
  static const Prompts& usablePromptsOf(const Resolution& resolution) {
    if (!resolution.hasUsablePrompts()) {
      fail("There is no engine input, since {}.", resolution.whyNoPrompts());
    }
    if (resolution.prompts->count() == 0) {
      fail("There is no engine input, since {} holds no prompts.", resolution.prompts->path);
    }
    return *resolution.prompts;
  }

  packing::PackedTensors packPrompts() const {
    const Shape shape{prompts_.count(), prompts_.width};
    const Buffer<const uint8_t> mask =
        flagMarked(device_, upload(device_, prompts_.marks), TokenMark::Prompt);
    intake::Batch batch;
    batch.fields = {
        {{"input_ids", Tensor(DType::Int64, shape, prompts_.ids)}, prompts_.path},
        {{"attention_mask", Tensor(DType::Bool, shape, mask.download(device_))}, prompts_.path}};
    return packing::pack(context_, batch);
  }

  Buffer<const int64_t> packedValues(std::string_view name) const {
    return context_.loadIntegers(
        std::ranges::find(packed_.tensors, name, &NamedTensor::name)->tensor);
  }

  Tensor padded(const Buffer<const int64_t>& values, int64_t filler) const {
    const Segments rows = uploadSegments(device_, packed_.summary.offsets);
    return narrowed(fillRows(device_, rows, values, prompts_.longest, filler),
                    {prompts_.count(), prompts_.longest});
  }

  const Context& context_;
  Device& device_;
  const Resolution& resolution_;
  const Prompts& prompts_;
  packing::PackedTensors packed_;
};

}  // namespace

std::vector<NamedTensor> engineTensorsOf(const Context& context, const Resolution& resolution) {
  const InputMaker maker(context, resolution);
  std::vector<NamedTensor> tensors =
      maker.input(resolution.spec.packed ? InputLayout::Packed : InputLayout::Padded);
  if (const Results* results = resolution.results.get()) {
    const int64_t count = resolution.prompts->count();
    tensors.push_back({"output_ids", maker.narrowed(upload(context.device, results->ids),
                                                    {count, results->beam, results->width})});
    tensors.push_back(
        {"generated_lengths",
         maker.narrowed(upload(context.device, results->generated), {count, results->beam})});
  }
  return tensors;
}

Dump dumpOfEngineInput(const Context& context, const Resolution& resolution, InputLayout layout) {
  const InputMaker maker(context, resolution);
  std::vector<NamedTensor> tensors = maker.input(layout);
  tensors.push_back(maker.boundaries(layout));

  Dump dump{.source = std::string(fileNameOf(resolution.prompts->path)),
            .format = layout == InputLayout::Packed ? "packed input" : "padded input"};
  dump.add(tensors);
  dump.entries.push_back({"pad_token_id", Attribute(resolution.facts.padId.value_or(0))});
  return dump;
}

}  // namespace batchscope::trtllm
