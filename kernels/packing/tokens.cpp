#include "kernels/packing/tokens.h"

#include <numeric>

#include "kernels/common/marks.h"
#include "kernels/device/algorithms.h"
#include "kernels/packing/tokens.cuh"

namespace batchscope::packing {

MarkedTokens markTokens(Device& device, const TokenRows& tokens) {
  const Buffer<uint8_t> facts = filledMarks(device, tokens.ids.size(), TokenFact::All);
  unmarkWhere(device, tokens.keepMask, 0, TokenFact::Unmasked, facts);
  unmarkWhere(device, tokens.targets, tokens.ignoreIndex, TokenFact::HasTarget, facts);
  unmarkWhere(device, tokens.lossMask, 0, TokenFact::HasTarget, facts);
  for (const int64_t id : tokens.placeholderIds) {
    unmarkWhere(device, tokens.ids, id, TokenFact::NoPlaceholder, facts);
  }

  MarkedInEach text;
  if (tokens.padId && tokens.keepMask.empty()) {
    unmarkWhere(device, tokens.ids, *tokens.padId, TokenFact::NoPad, facts);
    if (tokens.dropsLeadingPads) {
      text = surveyMarked(device, tokens.rows, facts, TokenFact::NoPad);
    }
  }

  const Buffer<uint8_t> marks(device, facts.size());
  launchRuns(device, tokens.rows, MarkTokens{facts, text.first, text.last, marks});
  return {marks, listMarked(device, marks, TokenMark::Placeholder)};
}

SplicedRows spliceRows(Device& device, const TokenRows& tokens, const MarkedTokens& marked,
                       const Segments& replacements) {
  const Buffer<uint8_t> ends(device, marked.marks.size());
  launchRagged(device, tokens.rows, FlagPieceEnds{marked.marks, ends});
  const Buffer<const int64_t> lastTokens = listMarked(device, ends, 1);

  const Buffer<int64_t> firstTokens(device, lastTokens.size() + 1);
  const Buffer<int64_t> starts(device, firstTokens.size());
  launch(device, starts.size(),
         MeasurePieces{lastTokens, marked.marks, marked.placeholders, replacements.offsets,
                       firstTokens, starts});
  exclusiveSum(device, starts);

  const Buffer<int64_t> lengths(device, tokens.rows.count());
  const Buffer<uint8_t> opensWithTarget(device, tokens.rows.count());
  launch(device, lengths.size(),
         MeasureSequences{
             tokens.rows.offsets, {firstTokens, starts}, marked.marks, lengths, opensWithTarget});

  const HostArray<int64_t> onHost = lengths.download(device);
  return {.tokensOfPieces = {firstTokens, marked.marks.size()},
          .slotsOfPieces = {starts, std::accumulate(onHost.begin(), onHost.end(), int64_t{0})},
          .lengths = onHost,
          .opensWithTarget = opensWithTarget.download(device)};
}

}  // namespace batchscope::packing
