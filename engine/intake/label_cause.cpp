#include "engine/intake/label_cause.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/index_range.h"
#include "engine/core/text.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/intake/sequence_pairs.h"

namespace batchscope::intake {
namespace {

/// A shorter run of labels could turn up among the ids by chance.
constexpr int64_t shortestRun = 4;
constexpr int64_t longestRun = 256;

/// Recognises labels in which another filler value was written in place of the ignore index.
LabelCause findFiller(Device& device, const Collated& batch, Span<const int64_t> voters,
                      Span<const uint8_t> votes) {
  const Buffer<const int64_t> labels = gather(device, batch.tensors.labels, voters);
  const int64_t commonest = commonestOf(device, labels).value;
  const Buffer<uint8_t> others = filledMarks(device, votes.size(), 1);
  unmarkWhere(device, flagMarked(device, votes, Vote::Voter), 0, 1, others);
  unmarkWhere(device, batch.tensors.labels, commonest, 1, others);
  const int64_t otherCount = countMarked(device, others, 1);
  unmarkWhere(device, flagMarked(device, votes, voteFor(batch.labels.expected)), 0, 1, others);
  if (otherCount < shortestRun || 10 * countMarked(device, others, 1) < 9 * otherCount) {
    return {};
  }
  return {fmt::format("{} of them are {}, as if that were the ignore index, which is {}",
                      grouped(voters.size() - otherCount), commonest, batch.tensors.ignoreIndex),
          true};
}

/// Returns the slots of the first run of labels that is long enough, and is not the ids under it.
IndexRange firstStrangeRun(const HostArray<uint8_t>& votes, int64_t width, uint8_t expected) {
  for (int64_t begin = 0, end = 0; begin < votes.size(); begin = std::max(end, begin + 1)) {
    const int64_t limit = std::min(begin - begin % width + width, begin + longestRun);
    int64_t agreeing = 0;
    for (end = begin; end < limit && (votes[end] & Vote::Voter) != 0; ++end) {
      agreeing += (votes[end] & expected) != 0 ? 1 : 0;
    }
    if (end - begin >= shortestRun && 2 * agreeing < end - begin) {
      return {begin, end};
    }
  }
  return {};
}

/// Recognises labels that are ids from elsewhere in the batch.
LabelCause findElsewhere(Device& device, const Collated& batch,
                         const Buffer<const uint8_t>& votes) {
  const int64_t shift = batch.labels.expected;
  const IndexRange run = firstStrangeRun(votes.download(device), batch.width, voteFor(shift));
  if (run.empty()) {
    return {};
  }
  // A shifted run may end in a token that is no input.
  const Buffer<const int64_t> labels =
      gather(device, batch.tensors.labels, countingUp(device, run.size() - shift, run.begin));
  const int64_t row = run.begin / batch.width;
  const int64_t column = run.begin % batch.width + shift;
  const int64_t padding =
      batch.width - downloadOne(device,
                                countMarkedInEach(device, batch.layout.rows, batch.sequences.facts,
                                                  SlotFact::Real)
                                    .span(),
                                row);
  LabelCause cause;
  for (const int64_t slot :
       listOccurrences(device, batch.layout.rows, batch.tensors.ids, labels).download(device)) {
    const int64_t distance = std::abs(slot % batch.width - column);
    if (slot / batch.width != row && distance == 0) {
      return {fmt::format("those of row {} are the ids of row {}", row, slot / batch.width), true};
    }
    if (slot / batch.width == row && distance == padding) {
      return {fmt::format("those of row {} are {} away from their ids, so they are padded on the "
                          "other side",
                          row, counted(distance, "slot")),
              true};
    }
    if (slot / batch.width == row) {
      cause.text =
          fmt::format("those of row {} are {} away from their ids", row, counted(distance, "slot"));
    } else if (cause.text.empty()) {
      cause.text =
          fmt::format("those of row {} are among the ids of row {}", row, slot / batch.width);
    }
  }
  return cause;
}

}  // namespace

LabelCause findLabelCause(Device& device, const Collated& batch,
                          const Buffer<const uint8_t>& votes) {
  const LabelCause cause = findFiller(device, batch, listMarked(device, votes, Vote::Voter), votes);
  return cause.text.empty() ? findElsewhere(device, batch, votes) : cause;
}

}  // namespace batchscope::intake
