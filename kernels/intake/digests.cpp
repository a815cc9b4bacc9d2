#include "kernels/intake/digests.h"

#include "kernels/common/rows.h"
#include "kernels/intake/digests.cuh"

namespace batchscope::intake {

uint64_t digestValues(Device& device, Span<const int64_t> values) {
  const Buffer<int64_t> total = filled(device, 1, 0);
  launchRuns(device, evenRows(device, 1, values.size()), DigestValues{values, total});
  return static_cast<uint64_t>(downloadOne(device, total.span(), 0));
}

Buffer<const int64_t> digestEachSequence(Device& device, const Segments& spans,
                                         Span<const int64_t> tokens,
                                         const FoundSequences& sequences) {
  const Buffer<int64_t> sums = filled(device, sequences.count(), 0);
  if (!sums.empty()) {
    launchRuns(device, spans, DigestTokens{tokens, sequences.facts, sequences.firstSlots, sums});
  }
  return sums;
}

SequenceDigest digestSequences(Device& device, const Segments& spans, Span<const int64_t> tokens,
                               const FoundSequences& sequences) {
  if (sequences.count() == 0) {
    return {};
  }
  const Buffer<const int64_t> sums = digestEachSequence(device, spans, tokens, sequences);
  const Buffer<int64_t> totals = filled(device, 2, 0);
  launch(device, sequences.count(), AddUpSequences{sums, sequences.lengths, totals});
  const HostArray<int64_t> found = totals.download(device);
  return {static_cast<uint64_t>(found[0]), found[1]};
}

}  // namespace batchscope::intake
