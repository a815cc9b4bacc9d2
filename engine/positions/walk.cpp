#include "engine/positions/walk.h"

#include <algorithm>

#include "kernels/positions/ids.h"

namespace batchscope::positions {
namespace {

/// `visionSegments` counts the vision segments that come before this one in the batch.
SegmentLayout visionLayout(const Prompt& prompt, const Variant& variant, const Segment& segment,
                           int64_t visionSegments) {
  const Model& model = prompt.model;
  SegmentLayout layout{.steps = segment.shape[0],
                       .height = segment.shape[1],
                       .width = segment.shape[2],
                       .numbering = Numbering::Frames};
  const bool isReleasedBug = variant.timedVideo == Numbering::Released53;
  if (isReleasedBug) {
    layout.numbering = Numbering::Released53;
  }
  if (model.isTimed() && (isReleasedBug || segment.kind == SegmentKind::Video)) {
    layout.rate = static_cast<double>(model.rate);
    layout.seconds =
        prompt.grids.secondsOf(isReleasedBug ? visionSegments : segment.gridIndex.value_or(0));
    layout.numbering = model.isFractional ? Numbering::FractionalTime : variant.timedVideo;
  }
  return layout;
}

double advanceOf(const SegmentLayout& layout, Advance advance) {
  const auto spatial = static_cast<double>(std::max(layout.height, layout.width));
  switch (advance) {
    case Advance::Spatial:
      return spatial;
    case Advance::Width:
      return static_cast<double>(layout.width);
    case Advance::Full:
      break;
  }
  return std::max(layout.timeOf(layout.steps - 1) + 1, spatial);
}

}  // namespace

Walk::Walk(const Prompt& prompt, const Variant& followed) : variant(&followed) {
  const int64_t allVision = std::ranges::count_if(prompt.segments, &Segment::isVision);
  int64_t visionSegments = 0;
  layouts.reserve(prompt.segments.size());
  for (const Sequence& sequence : prompt.sequences) {
    double next = 0;
    double& end = ends.emplace_back(0);
    for (int64_t index = sequence.segments.begin; index < sequence.segments.end; ++index) {
      const Segment& segment = prompt.segments[index];
      SegmentLayout layout;
      auto advance = static_cast<double>(segment.tokens.size());
      if (segment.hasShape()) {
        layout = visionLayout(prompt, followed, segment, visionSegments);
        const bool isLastForTgi = followed.isTgi() && visionSegments + 1 == allVision;
        advance = advanceOf(layout, isLastForTgi ? Advance::Full : followed.advance);
      } else if (followed.hasConstantText && index + 1 < sequence.segments.end) {
        layout.numbering = Numbering::ConstantText;
      }
      layout.start = std::exchange(next, next + advance);
      end = std::max(end, largestPositionOf(layout, segment.tokens.size()) + 1);
      visionSegments += segment.isVision() ? 1 : 0;
      layouts.push_back(layout);
    }
  }
}

double Walk::deltaOf(const Prompt& prompt, int64_t sequence, bool countsPadding) const {
  return ends[sequence] - static_cast<double>(countsPadding
                                                  ? prompt.width
                                                  : prompt.sequences[sequence].tokens.size());
}

std::vector<double> Walk::deltas(const Prompt& prompt) const {
  std::vector<double> all(ends.size());
  for (int64_t sequence = 0; sequence < std::ssize(all); ++sequence) {
    all[sequence] = deltaOf(prompt, sequence, variant->deltaCountsPadding && !prompt.isPacked);
  }
  return all;
}

Buffer<const Position> Walk::fill(Device& device, const PromptOnDevice& prompt) const {
  return fillPositions(device, prompt.segments, upload(device, layouts));
}

double largestPositionOf(const SegmentLayout& layout, int64_t tokens) {
  return largestPositionIn(layout.positionOf(tokens - 1));
}

std::string positionText(const Position& position) {
  return fmt::format("({:.10g}, {:.10g}, {:.10g})", position.t, position.h, position.w);
}

}  // namespace batchscope::positions
