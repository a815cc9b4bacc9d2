#include "engine/packing/view_answers.h"

#include <algorithm>
#include <cmath>

#include "engine/packing/batch_view.h"
#include "engine/packing/longest_where.h"

namespace batchscope::packing {
namespace {

int64_t realTokensIn(const BatchView& view, int64_t begin, int64_t end) {
  return end - begin - view.marks.over(begin, end).of(SlotMark::Padding);
}

int64_t tokensBeforeTraining(const BatchView& view, IndexRange span) {
  const int64_t untrained = longestWhere(span.size(), [&](int64_t count) {
    return (view.source.marks.over(span.begin, span.begin + count).marks & SlotMark::Trained) == 0;
  });
  return realTokensIn(view, span.begin, span.begin + untrained);
}

/// Returns the slot that follows the first `tokens` real tokens of a span.
int64_t slotAfterTokens(const BatchView& view, IndexRange span, int64_t tokens) {
  if (tokens == 0) {
    return span.begin;
  }
  const int64_t fewer = longestWhere(span.size(), [&](int64_t count) {
    return realTokensIn(view, span.begin, span.begin + count) < tokens;
  });
  return std::min(span.begin + fewer + 1, span.end);
}

std::optional<Advantage> advantageIn(const ValueSeries& series, IndexRange span) {
  const std::optional<float> worst =
      series.placement.isOfRows ? series.storedAt(span.begin) : series.worstOf(span);
  if (!worst) {
    return std::nullopt;
  }
  if (series.placement.isOfRows || !std::isfinite(*worst)) {
    return Advantage{*worst, *worst};
  }
  const FloatExtent extent = series.finite.over(span.begin, span.end);
  return Advantage{extent.least, extent.most};
}

}  // namespace

std::vector<ShownAnswers> cutAnswers(const BatchView& view, const ValueSeries* advantages) {
  const CheckSummary& summary = view.dumped->summary;
  const auto spanOf = [&view](int64_t sequence) {
    return view.spans.slotsOf(view.figures.spanOfSequence[sequence]);
  };
  std::vector<ShownAnswers> sets;
  for (const auto& set : summary.answerSets) {
    if (set.sequences.empty()) {
      continue;
    }
    ShownAnswers& shown = sets.emplace_back(ShownAnswers{.sharedTokens = set.sharedTokens});
    if (summary.task == intake::Task::Rollout) {
      for (const int64_t sequence : set.sequences) {
        shown.sharedTokens =
            std::min(shown.sharedTokens, tokensBeforeTraining(view, spanOf(sequence)));
      }
    }
    for (const int64_t sequence : set.sequences) {
      const IndexRange span = spanOf(sequence);
      const int64_t cut = slotAfterTokens(view, span, shown.sharedTokens);
      shown.answers.push_back(
          {.sequence = sequence,
           .shared = {span.begin, cut},
           .own = {cut, span.end},
           .ownTokens = realTokensIn(view, cut, span.end),
           .advantage = advantages != nullptr ? advantageIn(*advantages, span) : std::nullopt});
    }
  }
  return sets;
}

}  // namespace batchscope::packing
