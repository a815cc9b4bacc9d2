#include "kernels/intake/sequence_pairs.h"

#include "kernels/common/marks.h"
#include "kernels/intake/sequence_pairs.cuh"

namespace batchscope::intake {

PairLikeness compareSequences(Device& device, const SequenceTexts& texts,
                              Span<const int64_t> firsts, Span<const int64_t> seconds) {
  const Buffer<int64_t> shared(device, firsts.size());
  const Buffer<int64_t> prompts(device, firsts.size());
  const Buffer<int64_t> partings(device, firsts.size());
  launch(device, firsts.size(),
         CompareSequences{SequenceWalk(texts), firsts, seconds, shared, prompts, partings});
  return {shared, prompts, partings};
}

Buffer<const int64_t> fingerprintSequences(Device& device, const SequenceTexts& texts,
                                           TextPart part) {
  const Buffer<int64_t> fingerprints(device, texts.sequences.count());
  launch(device, fingerprints.size(),
         FingerprintSequences{SequenceWalk(texts), part, fingerprints});
  return fingerprints;
}

Buffer<const int64_t> listOccurrences(Device& device, const Segments& rows, Span<const int64_t> ids,
                                      Span<const int64_t> run) {
  const Buffer<uint8_t> flags(device, rows.items);
  launchRagged(device, rows, FlagOccurrences{ids, run, rows.offsets, flags});
  return listMarked(device, flags, 1);
}

}  // namespace batchscope::intake
