#include "kernels/positions/segments.h"

#include "kernels/common/marks.h"
#include "kernels/device/algorithms.h"
#include "kernels/positions/segments.cuh"

namespace batchscope::positions {

Buffer<const int64_t> listSequenceStarts(Device& device, Span<const int64_t> slots,
                                         Span<const uint8_t> facts, Span<const int64_t> numbers) {
  const Buffer<uint8_t> flags(device, slots.size());
  launch(device, slots.size(), FlagSequenceStarts{slots, facts, numbers, flags});
  return listMarked(device, flags, 1);
}

Buffer<const uint8_t> classifyTokens(Device& device, const Segments& sequences,
                                     Span<const int64_t> ids, const SpecialIds& special) {
  const Buffer<uint8_t> classes(device, ids.size());
  launch(device, ids.size(), ClassifyIds{ids, special, classes});
  if (special.opensVideo.given) {
    const Buffer<int64_t> openVideos(device, ids.size());
    launch(device, openVideos.size(), CountVideoBrackets{ids, special, openVideos});
    exclusiveSum(device, openVideos);
    launchRagged(device, sequences, FindFramesOfVideos{openVideos, classes});
  }
  const Buffer<uint8_t> marked(device, ids.size());
  launchRagged(device, sequences, MarkSegmentStarts{classes, marked});
  return marked;
}

Buffer<const int64_t> copyPieces(Device& device, const Segments& lengths, Span<const Piece> pieces,
                                 Span<const int64_t> ids) {
  const Buffer<int64_t> expanded(device, lengths.items);
  launchRagged(device, lengths, CopyPieces{ids, pieces, expanded});
  return expanded;
}

Buffer<const int64_t> listWrongTypes(Device& device, Span<const int64_t> types,
                                     Span<const uint8_t> classes) {
  const Buffer<uint8_t> flags(device, classes.size());
  launch(device, classes.size(), FlagWrongTypes{types, classes, flags});
  return listMarked(device, flags, 1);
}

}  // namespace batchscope::positions
