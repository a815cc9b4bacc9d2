#include "kernels/trtllm/rows.h"

#include "kernels/common/rows.h"

namespace batchscope::trtllm {

MeasuredPrompts measurePrompts(Device& device, const Segments& rows, Span<const int64_t> ids,
                               int64_t padId) {
  const Buffer<int64_t> lengths = filled(device, rows.count(), rows.evenWidth());
  launchRagged(device, rows, FindFirstPads{ids, padId, lengths});

  const Buffer<uint8_t> marks(device, rows.items);
  launchRagged(device, rows, MarkPromptTokens{ids, lengths, padId, marks});
  return {lengths, marks};
}

MeasuredBeams measureBeams(Device& device, const Segments& rows, const BeamRows& beams) {
  const Buffer<int64_t> generated = filled(device, rows.count(), beams.steps);
  const Buffer<int64_t> partings = filled(device, rows.count(), beams.steps);
  const Buffer<int64_t> wrongPrompts = filled(device, rows.count(), 0);
  launchRagged(device, rows, MeasureBeams{beams, generated, partings, wrongPrompts});
  launch(device, rows.count(), FindPartings{generated, beams.steps, partings});

  const Buffer<uint8_t> marks(device, rows.items);
  launchRagged(device, rows, MarkBeamTokens{beams, generated, wrongPrompts, marks});
  return {generated, partings, marks};
}

Buffer<const int64_t> numberColumns(Device& device, const Segments& rows,
                                    Span<const int64_t> lengths, MaybeId onPadding) {
  const Buffer<int64_t> positions(device, rows.items);
  launchRagged(device, rows, NumberColumns{lengths, onPadding, positions});
  return positions;
}

}  // namespace batchscope::trtllm
