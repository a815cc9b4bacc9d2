#include "engine/packing/view_figures.h"

#include <algorithm>
#include <iterator>

#include "kernels/common/marks.h"
#include "kernels/packing/marks.h"

namespace batchscope::packing {
namespace {

LengthHistogram histogramOf(std::vector<int64_t> lengths) {
  const int64_t mostBins = std::clamp<int64_t>(std::ssize(lengths), 8, 32);
  if (lengths.empty()) {
    return {};
  }
  const auto middle = lengths.begin() + std::ssize(lengths) / 2;
  std::ranges::nth_element(lengths, middle);
  LengthHistogram histogram{.shortest = std::ranges::min(lengths),
                            .median = *middle,
                            .longest = std::ranges::max(lengths)};
  while (histogram.longest / histogram.binWidth >= mostBins) {
    histogram.binWidth *= 2;
  }
  histogram.counts.resize(histogram.longest / histogram.binWidth + 1);
  for (const int64_t length : lengths) {
    ++histogram.counts[length / histogram.binWidth];
  }
  return histogram;
}

/// Returns, in rising order, each slot at which a span or a CP chunk starts, and then the end of
/// the last span.
HostArray<int64_t> cutsOf(const Spans& spans, const CpSplit& split) {
  std::vector<int64_t> chunks;
  for (int64_t piece = 0; piece + 1 < split.pieces.size(); ++piece) {
    const int64_t length = (split.pieces[piece + 1] - split.pieces[piece]) / split.chunksOfPiece();
    for (int64_t chunk = 0; chunk < split.chunksOfPiece(); ++chunk) {
      chunks.push_back(split.pieces[piece] + chunk * length);
    }
  }
  std::vector<int64_t> cuts;
  std::ranges::set_union(chunks, spans.offsets, std::back_inserter(cuts));
  return HostArray<int64_t>::copyOf(cuts);
}

std::vector<RankLoad> rankLoadsOf(Device& device, Span<const uint8_t> marks, const Spans& spans,
                                  const CpSplit& split) {
  const HostArray<int64_t> cuts = cutsOf(spans, split);
  const Segments parts = uploadSegments(device, cuts);
  const auto padding = countMarkedInEach(device, parts, marks, SlotMark::Padding).download(device);
  const auto trained = countMarkedInEach(device, parts, marks, SlotMark::Trained).download(device);

  std::vector<RankLoad> loads(split.cp);
  int64_t nextSpan = 0;
  int64_t earlier = 0;  // It counts the tokens of the sequence so far.
  for (int64_t part = 0; part < parts.count(); ++part) {
    if (cuts[part] == spans.offsets[nextSpan]) {
      ++nextSpan;
      earlier = 0;
    }
    const int64_t tokens = cuts[part + 1] - cuts[part] - padding[part];
    RankLoad& load = loads[chunkAt(split, cuts[part]).rank];
    load.tokens += tokens;
    load.trained += trained[part];
    load.attention += tokens * earlier + tokens * (tokens + 1) / 2;
    earlier += tokens;
  }
  // Ranks that hold slices exchange them, and each attends to all tokens with some of the heads.
  if (!split.isZigzag) {
    int64_t total = 0;
    for (const RankLoad& load : loads) {
      total += load.attention;
    }
    for (RankLoad& load : loads) {
      load.attention = total / split.cp;
    }
  }
  return loads;
}

}  // namespace

ViewFigures figuresOf(Device& device, Span<const uint8_t> marks, const Spans& spans,
                      const CpSplit& split) {
  std::vector<int64_t> spanOfSequence;
  std::vector<int64_t> lengths;
  for (int64_t span = 0; span < spans.count(); ++span) {
    if (spans.sequences[span] != Spans::noSequence) {
      spanOfSequence.push_back(span);
      lengths.push_back(spans.lengths[span]);
    }
  }
  const Segments segments = uploadSegments(device, spans.offsets);
  return {
      .spanOfSequence = HostArray<int64_t>::copyOf(spanOfSequence),
      .trained = countMarkedInEach(device, segments, marks, SlotMark::Trained).download(device),
      .offenders = countMarkedInEach(device, segments, marks, SlotMark::Offender).download(device),
      .histogram = histogramOf(std::move(lengths)),
      .ranks = split.cp > 1 ? rankLoadsOf(device, marks, spans, split) : std::vector<RankLoad>()};
}

}  // namespace batchscope::packing
