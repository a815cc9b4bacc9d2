#include "engine/packing/pack.h"

#include <algorithm>

#include "engine/core/memory.h"
#include "engine/packing/declarations.h"
#include "engine/packing/packer.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"

namespace batchscope::packing {
namespace {

/// Turns a packer's slots into the tensors of a layout.
class TensorMaker {
 public:
  TensorMaker(const Context& context, const Packer& packer)
      : context_(context),
        device_(context.device),
        packer_(packer),
        summary_(packer.summary()),
        slots_(packer.layOut()) {}

  std::vector<NamedTensor> makeThd() {
    const Geometry& geometry = summary_.geometry;
    shape_ = {summary_.thdSlots};
    if (geometry.cpRank) {
      rank_ = listRankSlots(device_, summary_.offsets, geometry.cp, *geometry.cpRank);
      shape_ = {rank_.slots.size()};
    }
    addEmbeds();
    addPerSlot("labels", slots_.labels);
    addPerSlot("position_ids", slots_.positions);
    addPerSlot("input_ids", slots_.ids);

    const int64_t sequences = summary_.sequenceCount();
    add("seq_lens", DType::Int64, {sequences, 1}, summary_.lengths);
    add("seq_lens_padded", DType::Int64, {sequences, 1},
        HostArray<int64_t>::copyOf(summary_.paddedLengths()));
    add("cu_seqlens", DType::Int32, {sequences + 1}, narrowed(summary_.offsets));
    add("max_seqlen", DType::Int32, {}, narrowed({&summary_.maxPaddedLength, 1}));
    if (geometry.cpRank) {
      add("cp_index", DType::Int32, shape_, rank_.narrowSlots.download(device_));
    }
    return std::move(tensors_);
  }

  std::vector<NamedTensor> makeBshd() {
    shape_ = {summary_.sequenceCount(), summary_.maxPaddedLength};
    addEmbeds();
    addPerSlot("labels", slots_.labels);
    addPerSlot("input_ids", slots_.ids);
    add("attention_mask", DType::Bool, shape_,
        flagMarked(device_, slots_.marks, SlotMark::Text | SlotMark::Spliced).download(device_));
    return std::move(tensors_);
  }

 private:
  static HostArray<int32_t> narrowed(std::span<const int64_t> values) {
    HostArray<int32_t> narrow(std::ssize(values));
    std::ranges::transform(values, narrow.data(),
                           [](int64_t value) { return static_cast<int32_t>(value); });
    return narrow;
  }

  template <class T>
  void add(std::string name, DType dtype, Shape shape, const HostArray<T>& elements) {
    tensors_.push_back({std::move(name), Tensor(dtype, std::move(shape), elements)});
  }

  Buffer<const int64_t> shareOfRank(const Buffer<const int64_t>& perSlot) const {
    return rank_.slots.empty() ? perSlot : gather(device_, perSlot, rank_.slots);
  }

  void addPerSlot(std::string name, const Buffer<const int64_t>& perSlot) {
    add(std::move(name), DType::Int64, shape_, shareOfRank(perSlot).download(device_));
  }

  void addEmbeds() {
    const PackInput& input = packer_.input();
    if (!input.embeds) {
      return;
    }
    const DType dtype = input.embeds->dtype();
    const int64_t rowBytes = input.vectorWidth() * sizeOf(dtype);
    const Buffer<const int64_t> rows = shareOfRank(packer_.vectorRows(slots_));
    requireMemory(rows.size(), rowBytes, "inputs_embeds");

    const StoredElements text = context_.load(*input.embeds);
    const std::optional<Tensor>& vectors = input.replacements.vectors;
    const StoredElements spliced = vectors ? context_.load(*vectors) : StoredElements();
    context_.progress.report("Packing", 0.8);

    Shape shape = shape_;
    shape.push_back(input.vectorWidth());
    add("inputs_embeds", dtype, shape,
        gatherRows(device_, text.bytes, spliced.bytes, rowBytes, rows).download(device_));
  }

  const Context& context_;
  Device& device_;
  const Packer& packer_;
  const PackSummary& summary_;
  Slots slots_;
  RankSlots rank_;  ///< It is empty unless one rank was asked for.
  Shape shape_;     ///< This is the shape of a tensor with one element for each slot.
  std::vector<NamedTensor> tensors_;
};

}  // namespace

PackedTensors pack(const Context& context, const intake::Batch& batch) {
  const Packer packer(context, batch);
  TensorMaker maker(context, packer);
  return {packer.summary(), packer.summary().isThd() ? maker.makeThd() : maker.makeBshd()};
}

PackSummary summarisePack(const Context& context, const intake::Batch& batch) {
  return Packer(context, batch).summary();
}

bool hasReplacements(const intake::Batch& batch) {
  return batch.find(replacementsRole) != nullptr || batch.find(replacementLengthsRole) != nullptr ||
         !batch.findList(replacementsRole).empty();
}

}  // namespace batchscope::packing
