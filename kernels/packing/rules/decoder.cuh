#pragma once

#include <cstdint>

#include "kernels/device/intrinsics.cuh"
#include "kernels/device/launch_shapes.cuh"
#include "kernels/packing/rules/decoder.h"

namespace batchscope::packing {

struct FindDecoderFaults {
  Span<const int64_t> labels;
  Span<const int64_t> inputs;
  Span<const int64_t> mask;
  int64_t ignoreIndex;
  MaybeId padId;
  bool padIsDistinct;
  MaybeId startId;
  Span<uint8_t> faults;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    faults[slot.index] = bitsIf(!labels.empty() && trainsPadding(slot), DecoderFault::OnPadding) |
                         bitsIf(repeatsStart(slot), DecoderFault::StartsTwice);
  }

  BATCHSCOPE_KERNEL bool trainsPadding(RaggedItem slot) const {
    const int64_t label = labels[slot.index];
    const bool followsPad = slot.reaches(-1) && padId.is(labels[slot.index - 1]);
    // A mask that was made for the labels, and not for the shifted inputs, may be one slot short.
    const bool isHidden =
        !mask.empty() && slot.reaches(-1) && mask[slot.index] == 0 && mask[slot.index - 1] == 0;
    return label != ignoreIndex && (isHidden || (padId.is(label) && (padIsDistinct || followsPad)));
  }

  /// Without inputs, the model makes them by putting the start token before the labels.
  BATCHSCOPE_KERNEL bool repeatsStart(RaggedItem slot) const {
    if (inputs.empty()) {
      return slot.place == 0 && startId.is(labels[slot.index]);
    }
    return slot.place == 1 && startId.is(inputs[slot.index]) && startId.is(inputs[slot.index - 1]);
  }
};

}  // namespace batchscope::packing
