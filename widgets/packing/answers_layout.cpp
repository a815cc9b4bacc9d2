#include "widgets/packing/answers_layout.h"

#include <algorithm>

#include <QObject>

#include "engine/core/text.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {
namespace {

using packing::ShownAnswer;
using packing::ShownAnswers;

/// Returns how many answers stand side by side. A set that needs several bands fills them evenly.
int columnsForAnswers(const packing::BatchView& view, int width, int lineHeight) {
  int64_t largest = 1;
  for (const ShownAnswers& set : view.answerSets) {
    largest = std::max(largest, std::ssize(set.answers));
  }
  const int64_t fitting = std::max(2, width / (8 * lineHeight));
  return static_cast<int>(divideRoundingUp(largest, divideRoundingUp(largest, fitting)));
}

int gapBetweenColumns(int lineHeight) {
  return lineHeight * 2 / 3;
}

/// Returns the first answer that has an offender among its shared tokens, or else the first.
int64_t answerToShowShared(const packing::BatchView& view, const ShownAnswers& set) {
  const auto offending = std::ranges::find_if(set.answers, [&view](const ShownAnswer& answer) {
    const AnyMarks marks = view.source.marks.over(answer.shared.begin, answer.shared.end);
    return (marks.marks & packing::SlotMark::Offender) != 0;
  });
  return offending == set.answers.end() ? 0 : offending - set.answers.begin();
}

}  // namespace

bool holdsPairs(const packing::BatchView& view) {
  return view.dumped && view.dumped->summary.task == intake::Task::Preference;
}

QString foldTextOf(const packing::BatchView& view, int64_t set) {
  return (holdsPairs(view) ? QObject::tr("Pair %1 · %2") : QObject::tr("Group %1 · %2"))
      .arg(shown(grouped(set)), shown(counted(view.answerSets[set].sharedTokens, "shared token")));
}

AnswersLayout::AnswersLayout(const packing::BatchView& view, const tokenizer::Tokenizer* tokenizer,
                             const QFont& font, const QRect& area, int lineHeight,
                             UnfoldedSets unfolded)
    : view_(view),
      buttonMetrics_(TextFonts(font).small),
      area_(area),
      lineHeight_(lineHeight),
      unfolded_(std::move(unfolded)),
      columnCount_(columnsForAnswers(view, area.width(), lineHeight)),
      columnWidth_(
          std::max(lineHeight, (area.width() + gapBetweenColumns(lineHeight)) / columnCount_ -
                                   gapBetweenColumns(lineHeight))),
      sharedText_(view, tokenizer, font, std::max(lineHeight, area.width())),
      answerText_(view, tokenizer, font, columnWidth_) {
  for (int64_t set = 0; set < std::ssize(view.answerSets); ++set) {
    const std::vector<ShownAnswer>& answers = view.answerSets[set].answers;
    const auto open = unfolded_.find(set);
    addBand({set, {}, open != unfolded_.end() ? answers[open->second].shared : IndexRange()});
    for (int64_t first = 0; first < std::ssize(answers); first += columnCount_) {
      const int64_t end = std::min(first + columnCount_, std::ssize(answers));
      const auto longest =
          std::ranges::max_element(answers.begin() + first, answers.begin() + end, {},
                                   [](const ShownAnswer& answer) { return answer.ownTokens; });
      addBand({set, {first, end}, longest->own});
    }
  }
}

void AnswersLayout::addBand(const Band& band) {
  bands_.push_back(band);
  starts_.push_back(starts_.back() + std::max<int64_t>(band.longest.size(), 1));
}

/// Returns a line of the band's longest column, which must not be empty.
TextLine AnswersLayout::lineOf(const Band& band, int64_t offset) {
  return (band.answers.empty() ? sharedText_ : answerText_)
      .lineAround(band.longest.begin + offset, band.longest);
}

int64_t AnswersLayout::moved(int64_t position, int lines) {
  const auto positionsOfLineAt = [this](int64_t at) {
    const int64_t index = stretchAt(starts_, at);
    const Band& band = bands_[index];
    if (band.longest.empty()) {
      return IndexRange::one(at);
    }
    const IndexRange slots = lineOf(band, at - starts_[index]).slots;
    const int64_t shift = starts_[index] - band.longest.begin;
    return IndexRange{slots.begin + shift, slots.end + shift};
  };
  IndexRange line = positionsOfLineAt(position);
  for (; lines > 0 && line.end <= lastPosition(); --lines) {
    line = positionsOfLineAt(line.end);
  }
  for (; lines < 0 && line.begin > 0; ++lines) {
    line = positionsOfLineAt(line.begin - 1);
  }
  return line.begin;
}

int64_t AnswersLayout::positionOfSet(int64_t set) const {
  return starts_[std::ranges::lower_bound(bands_, set, {}, &Band::set) - bands_.begin()];
}

int64_t AnswersLayout::positionOf(AnswerIndex index, int64_t slot) const {
  const ShownAnswer& answer = view_.answerSets[index.set].answers[index.answer];
  const bool isShared = answer.shared.contains(slot);
  const int64_t band = stretchAt(starts_, positionOfSet(index.set)) +
                       (isShared ? 0 : 1 + index.answer / columnCount_);
  const int64_t offset = slot - (isShared ? answer.shared : answer.own).begin;
  return std::min(starts_[band] + offset, starts_[band + 1] - 1);
}

AnswersLayout::Sight AnswersLayout::sightFrom(int64_t position) {
  Sight sight;
  int64_t index = stretchAt(starts_, position);
  int64_t offset = position - starts_[index];
  for (int top = area_.top(); index < std::ssize(bands_) && top <= area_.bottom(); ++index) {
    const Band& band = bands_[index];
    if (band.answers.empty()) {
      top += top > area_.top() ? lineHeight_ / 2 : 0;
      top = placeShared(band, offset, top, sight);
    } else {
      top = placeAnswers(band, offset, top, sight);
    }
    top += lineHeight_ / 4;
    offset = 0;
  }
  return sight;
}

/// Each of these three returns the top of what comes after it.
int AnswersLayout::placeShared(const Band& band, int64_t offset, int top, Sight& sight) {
  const ShownAnswers& set = view_.answerSets[band.set];
  const QRect button(
      area_.left(), top,
      buttonMetrics_.horizontalAdvance(foldTextOf(view_, band.set)) + lineHeight_ * 5 / 4,
      lineHeight_ - 2);
  if (const auto open = unfolded_.find(band.set); open != unfolded_.end()) {
    sight.folds.push_back({{band.set, open->second}, true, button});
    return placeLines(sharedText_, band.longest, offset, {area_.left(), top + lineHeight_}, sight);
  }
  const int64_t answer = answerToShowShared(view_, set);
  const IndexRange shared = set.answers[answer].shared;
  const QRect rest(QPoint(button.right() + lineHeight_, top),
                   QPoint(area_.right(), button.bottom()));
  sight.lines.push_back({sharedText_.endOf(shared, rest.width()), rest});
  sight.folds.push_back(
      {{band.set, answer}, false, button, sight.lines.back().line.slots.size() < shared.size()});
  return top + lineHeight_;
}

int AnswersLayout::placeAnswers(const Band& band, int64_t offset, int top, Sight& sight) {
  const int textTop = top + lineHeight_ * 4 / 3;
  int bottom = textTop + lineHeight_;
  int left = area_.left();
  for (int64_t answer = band.answers.begin; answer < band.answers.end; ++answer) {
    sight.columns.push_back({{band.set, answer}, QRect(left, top, columnWidth_, lineHeight_ + 3)});
    bottom =
        std::max(bottom, placeLines(answerText_, view_.answerSets[band.set].answers[answer].own,
                                    offset, {left, textTop}, sight));
    left += columnWidth_ + gapBetweenColumns(lineHeight_);
  }
  return bottom;
}

int AnswersLayout::placeLines(TextLayout& layout, IndexRange part, int64_t offset, QPoint corner,
                              Sight& sight) const {
  for (int64_t slot = part.begin + offset; slot < part.end && corner.y() <= area_.bottom();) {
    TextLine line = layout.lineAround(slot, part);
    slot = line.slots.end;
    sight.lines.push_back({std::move(line), QRect(corner, QSize(area_.width(), lineHeight_ - 2))});
    corner.ry() += lineHeight_;
  }
  return corner.y();
}

}  // namespace batchscope::widgets
