#pragma once

#include "kernels/common/maybe_id.h"
#include "kernels/device/launch.h"

namespace batchscope::packing {

struct DecoderFault {
  enum : uint8_t {
    OnPadding = 1,
    StartsTwice = 2,
  };
};

/// What a decoder is given, in rows of its own. Any of the three tables may be empty.
struct DecoderRows {
  Segments rows;
  Buffer<const int64_t> labels;
  Buffer<const int64_t> inputs;
  Buffer<const int64_t> mask;
  int64_t ignoreIndex = -100;
  MaybeId padId;
  bool padIsDistinct = false;  ///< The pad id is known to be no EOS.
  MaybeId startId;
};

/// Returns a DecoderFault for each slot of the rows. Devices agree exactly.
Buffer<const uint8_t> findDecoderFaults(Device& device, const DecoderRows& decoder);

}  // namespace batchscope::packing
