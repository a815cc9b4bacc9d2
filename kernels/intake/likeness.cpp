#include "kernels/intake/likeness.h"

#include "kernels/common/marks.h"
#include "kernels/intake/likeness.cuh"

namespace batchscope::intake {

LikenessCounts countLikeness(Device& device, const Segments& rows, Span<const int64_t> values,
                             Span<const int64_t> ids, int64_t idsWidth, int64_t firstColumn) {
  const Buffer<uint8_t> marks(device, rows.items);
  launchRagged(device, rows, MarkLikeness{values, ids, idsWidth, firstColumn, marks});
  const auto count = [&](uint8_t mark) { return countMarked(device, marks, mark); };
  return {count(LikenessMark::Voter), count(LikenessMark::EchoesOwn),
          count(LikenessMark::EchoesNext), count(LikenessMark::CountsUp),
          count(LikenessMark::NoFlag)};
}

}  // namespace batchscope::intake
