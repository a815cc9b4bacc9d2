#include "kernels/packing/slots.h"

#include <algorithm>

#include "kernels/common/marks.h"
#include "kernels/packing/slots.cuh"

namespace batchscope::packing {
namespace {

HostArray<int64_t> paddingOffsetsOf(const Placement& placement, const HostArray<int64_t>& lengths) {
  HostArray<int64_t> offsets(placement.offsets.size());
  offsets[0] = 0;
  for (int64_t row = 0; row < lengths.size(); ++row) {
    offsets[row + 1] =
        offsets[row] + placement.offsets[row + 1] - placement.offsets[row] - lengths[row];
  }
  return offsets;
}

}  // namespace

Slots fillSlots(Device& device, const TokenRows& tokens, const MarkedTokens& marked,
                const SplicedRows& spliced, const Placement& placement) {
  const Segments sequences = uploadSegments(device, placement.offsets);
  const Segments paddings = uploadSegments(device, paddingOffsetsOf(placement, spliced.lengths));
  const Buffer<const int64_t> firstSlots = upload(device, placement.firstSlots);
  const Buffer<const int64_t> lengths = upload(device, spliced.lengths);

  const Buffer<PlacedPiece> pieces(device, spliced.tokensOfPieces.count());
  launch(device, pieces.size(),
         PlacePieces{.pieces = {spliced.tokensOfPieces.offsets, spliced.slotsOfPieces.offsets},
                     .marks = marked.marks,
                     .rowOffsets = tokens.rows.offsets,
                     .sequenceOffsets = sequences.offsets,
                     .firstSlots = firstSlots,
                     .lengths = lengths,
                     .placed = pieces});
  const Buffer<int32_t> slotOfToken(device, tokens.ids.size());
  launchRuns(device, spliced.tokensOfPieces, PlaceTokens{pieces, slotOfToken});

  const int64_t slotCount = sequences.items;
  const Buffer<int32_t> tokenOfSlot(device, slotCount);
  const Buffer<int64_t> ids(device, slotCount);
  const Buffer<int64_t> labels(device, slotCount);
  const Buffer<int64_t> positions(device, placement.layout == Layout::Thd ? slotCount : 0);
  const Buffer<uint8_t> marks(device, slotCount);
  const SlotColumns columns{tokenOfSlot, ids, labels, positions, marks};
  launchRuns(device, spliced.slotsOfPieces,
             FillPieces{.pieces = pieces,
                        .tokenIds = tokens.ids,
                        .targets = tokens.targets,
                        .tokenMarks = marked.marks,
                        .layout = placement.layout,
                        .ignoreIndex = tokens.ignoreIndex,
                        .slots = columns});
  launchRagged(device, paddings,
               FillPadding{sequences.offsets, firstSlots, lengths, tokens.padId.value_or(0),
                           tokens.ignoreIndex, columns});
  return {ids, labels, positions, marks, tokenOfSlot, slotOfToken};
}

RankSlots listRankSlots(Device& device, const HostArray<int64_t>& offsets, int64_t cp,
                        int64_t rank) {
  HostArray<int64_t> localOffsets(offsets.size());
  std::ranges::transform(offsets, localOffsets.data(), [cp](int64_t slot) { return slot / cp; });
  const Segments shares = uploadSegments(device, localOffsets);
  const Buffer<const int64_t> sequenceOffsets = upload(device, offsets);

  const Buffer<int64_t> slots(device, shares.items);
  const Buffer<int32_t> narrowSlots(device, shares.items);
  launchRagged(device, shares, ListRankSlots{sequenceOffsets, cp, rank, slots, narrowSlots});
  return {slots, narrowSlots};
}

Buffer<const int64_t> locateVectors(Device& device, const Slots& slots, const MarkedTokens& marked,
                                    Span<const int64_t> firstReplacementRows) {
  const Buffer<int64_t> vectorRows(device, slots.ids.size());
  launch(device, vectorRows.size(),
         LocateVectors{.tokenOfSlot = slots.tokenOfSlot,
                       .slotOfToken = slots.slotOfToken,
                       .slotMarks = slots.marks,
                       .placeholders = marked.placeholders,
                       .firstReplacementRows = firstReplacementRows,
                       .vectorRows = vectorRows});
  return vectorRows;
}

Buffer<const float> gatherNorms(Device& device, Span<const float> textNorms,
                                Span<const float> replacementNorms, Span<const int64_t> vectorRows,
                                Span<uint8_t> slotMarks) {
  const Buffer<float> norms(device, vectorRows.size());
  launch(device, norms.size(),
         GatherNorms{textNorms, replacementNorms, vectorRows, norms, slotMarks});
  return norms;
}

Buffer<const int64_t> findIds(Device& device, Span<const int64_t> ids,
                              Span<const int32_t> tokenOfSlot, Span<const int64_t> pattern) {
  if (pattern.empty()) {
    return {};
  }
  const Buffer<uint8_t> matches(device, ids.size());
  launch(device, ids.size(), MatchIds{ids, tokenOfSlot, pattern, matches});
  return listMarked(device, matches, 1);
}

}  // namespace batchscope::packing
