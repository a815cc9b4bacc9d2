#include "kernels/packing/tokens.h"

#include <limits>

#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"
#include "kernels/packing/tokens.cuh"

namespace batchscope::packing {

MarkedTokens markTokens(Device& device, const TokenRows& tokens) {
  const bool hasPadId = tokens.padId.has_value() && tokens.keepMask.empty();
  const int64_t padId = tokens.padId.value_or(0);

  Buffer<int64_t> firstText;
  Buffer<int64_t> lastText;
  if (hasPadId && tokens.dropsLeadingPads) {
    firstText = filled(device, tokens.rows.count(), std::numeric_limits<int64_t>::max());
    lastText = filled(device, tokens.rows.count(), -1);
    launchRagged(device, tokens.rows,
                 FindTextBounds{tokens.ids, tokens.rows.offsets, padId, firstText, lastText});
  }

  const Buffer<uint8_t> marks(device, tokens.ids.size());
  launchRagged(device, tokens.rows,
               MarkTokens{.ids = tokens.ids,
                          .targets = tokens.targets,
                          .lossMask = tokens.lossMask,
                          .keepMask = tokens.keepMask,
                          .rowOffsets = tokens.rows.offsets,
                          .firstText = firstText,
                          .lastText = lastText,
                          .placeholderIds = tokens.placeholderIds,
                          .hasPadId = hasPadId,
                          .padId = padId,
                          .ignoreIndex = tokens.ignoreIndex,
                          .marks = marks});
  return {marks, listMarked(device, marks, TokenMark::Placeholder)};
}

SplicedRows spliceRows(Device& device, const TokenRows& tokens, const MarkedTokens& marked,
                       const Segments& replacements) {
  const Buffer<int64_t> starts(device, marked.marks.size() + 1);
  launch(device, starts.size(), CountSlotsOfTokens{marked.marks, starts});
  launch(device, marked.placeholders.size(),
         WidenPlaceholders{marked.placeholders, replacements.offsets, starts});
  exclusiveSum(device, starts);

  const Buffer<int64_t> lengths(device, tokens.rows.count());
  const Buffer<uint8_t> opensWithTarget(device, tokens.rows.count());
  launch(device, lengths.size(),
         MeasureSequences{tokens.rows.offsets, starts, marked.marks, lengths, opensWithTarget});
  return {starts, lengths.download(device), opensWithTarget.download(device)};
}

}  // namespace batchscope::packing
