#include "widgets/positions/positions_state.h"

#include <algorithm>

#include <QColor>

#include "widgets/common/theme.h"

namespace batchscope::widgets {

PositionsState::PositionsState(SelectionModel& selection, QObject* parent)
    : QObject(parent), selection_(selection) {}

void PositionsState::setView(std::shared_ptr<const positions::PositionsView> view,
                             tokenizer::SharedTokenizer loaded) {
  view_ = std::move(view);
  tokenizer_ = std::move(loaded);
  if (view_) {
    const std::vector<positions::Segment>& segments = prompt().segments;
    const auto vision = std::ranges::find_if(segments, &positions::Segment::isVision);
    mostTellingSegment_ = vision == segments.end() ? 0 : vision - segments.begin();
    if (!view_->differing.empty()) {
      mostTellingSegment_ = prompt().segmentAt(view_->differing[0]);
    }
  }
  if (const int64_t count = view_ ? prompt().tokenCount() : 0; count != tokenAxis_.length()) {
    tokenAxis_.reset(count);
  }
  Q_EMIT viewChanged();
}

IndexRange PositionsState::selectedTokens() const {
  const Selection current = selection_.current();
  if (!view_ || prompt().wasExpanded != (current.space == Space::Expanded)) {
    return {};
  }
  return prompt().tokensOfSlots(prompt().wasExpanded ? current.range
                                                     : selection_.tokensOf(current));
}

void PositionsState::select(IndexRange tokens) {
  selection_.select(
      {prompt().wasExpanded ? Space::Expanded : Space::Tokens, prompt().slotsOfTokens(tokens)});
}

int64_t PositionsState::currentSegment() const {
  const IndexRange tokens = selectedTokens();
  return tokens.empty() ? mostTellingSegment_ : prompt().segmentAt(tokens.begin);
}

std::optional<int64_t> PositionsState::currentVisionSegment() const {
  const int64_t current = currentSegment();
  const IndexRange siblings = prompt().sequences[prompt().segments[current].sequence].segments;
  for (const int64_t segment : {current, current - 1, current + 1}) {
    if (siblings.contains(segment) && prompt().segments[segment].isVision()) {
      return segment;
    }
  }
  return std::nullopt;
}

std::optional<PictureKey> PositionsState::pictureOf(const positions::Segment& segment) const {
  const pixels::Gallery& gallery = pictures_->gallery();
  const bool isVideo = segment.kind == positions::SegmentKind::Video;
  const std::optional<int64_t> place =
      segment.gridIndex
          ? gallery.find(isVideo ? pixels::PictureKind::Video : pixels::PictureKind::Image,
                         *segment.gridIndex)
          : std::nullopt;
  if (!place || gallery.pictures[*place].tokenSide == 0) {
    return std::nullopt;
  }
  const pixels::Picture& picture = gallery.pictures[*place];
  return PictureKey{
      *place, std::min(segment.frame.value_or(0) * picture.layout.depth, picture.frameCount() - 1)};
}

QColor colourOf(const positions::Segment& segment) {
  // Images and videos are numbered apart, and the first of each must not look alike.
  const int64_t number =
      segment.gridIndex.value_or(0) + (segment.kind == positions::SegmentKind::Video ? 2 : 0);
  return segment.isVision() ? Theme::segmentColour(number) : theme().padding;
}

QColor colourOfAxis(int axis) {
  const QColor spatial = axis == 1 ? theme().trained : theme().spliced;
  return axis == 0 ? theme().accent : spatial;
}

QString nameOfAxis(int axis) {
  return QString("thw").at(axis);
}

}  // namespace batchscope::widgets
