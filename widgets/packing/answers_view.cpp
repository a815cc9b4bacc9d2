#include "widgets/packing/answers_view.h"

#include <algorithm>
#include <cmath>

#include <QMouseEvent>
#include <QScrollBar>

#include "engine/core/text.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"
#include "widgets/packing/token_styles.h"
#include "widgets/packing/value_styles.h"

namespace batchscope::widgets {
namespace {

using packing::Advantage;
using packing::ShownAnswer;

QString advantageText(const Advantage& advantage) {
  const auto withSign = [](float value) {
    return (std::isfinite(value) && value > 0 ? "+" : "") + valueText(value);
  };
  const QString least = withSign(advantage.least);
  const QString most = withSign(advantage.most);
  return least == most ? least : QObject::tr("%1 to %2").arg(least, most);
}

float largestAdvantageIn(const packing::ShownAnswers& set) {
  FloatExtent extent;
  for (const ShownAnswer& answer : set.answers) {
    if (answer.advantage) {
      extent.add(answer.advantage->least);
      extent.add(answer.advantage->most);
    }
  }
  return packing::magnitudeOf(extent);
}

uint8_t offenderMarksIn(const packing::BatchView& view, IndexRange slots) {
  return view.source.marks.over(slots.begin, slots.end).marks & packing::SlotMark::Offender;
}

/// Paints the background of a fold's button or a column's head, in the colour of any offender.
void paintPlate(QPainter& painter, const QRect& rect, uint8_t offenderMarks) {
  const Theme& colours = theme();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(offenderMarks != 0 ? mixed(offenderColour(offenderMarks), colours.canvas, 0.25)
                                      : mixed(colours.text, colours.canvas, 0.07));
  painter.drawRoundedRect(rect, 3, 3);
  painter.setRenderHint(QPainter::Antialiasing, false);
  if (offenderMarks != 0) {
    paintOutline(painter, rect, offenderColour(offenderMarks), 1.5);
  }
}

void paintFoldArrow(QPainter& painter, QPointF centre, double size, bool isOpen) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(centre);
  painter.rotate(isOpen ? 90 : 0);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().mutedText);
  painter.drawPolygon(QPolygonF{{-0.7 * size, -size}, {size, 0}, {-0.7 * size, size}});
  painter.restore();
}

}  // namespace

AnswersView::AnswersView(PackingState& state, QWidget* parent) : TextCanvas(state, parent) {
  setAccessibleName(tr("Answers"));
  setAccessibleDescription(
      tr("The arrow keys select tokens. Enter unfolds the tokens that the answers share."));
}

QString AnswersView::subtitleOf(const packing::BatchView& view) {
  const QString sets =
      shown(counted(std::ssize(view.answerSets), holdsPairs(view) ? "pair" : "group"));
  return !view.answerSets.empty() && view.answerSets.front().answers.front().advantage
             ? tr("%1, with advantages").arg(sets)
             : sets;
}

int64_t AnswersView::layOut() {
  layout_.reset();
  if (laidOut_.lock() != state().view()) {
    laidOut_ = state().view();
    unfolded_.clear();
  }
  if (!state().view() || state().view()->answerSets.empty()) {
    return 0;
  }
  const QRect area(QPoint(fontMetrics().height(), lineHeight() / 2), QPoint(rightEdge(), height()));
  layout_ = std::make_unique<AnswersLayout>(*state().view(), state().tokenizer(), font(), area,
                                            lineHeight(), unfolded_);
  return layout_->lastPosition();
}

AnswersLayout::Sight AnswersView::sight() const {
  return layout_ ? layout_->sightFrom(scrollBar().value()) : AnswersLayout::Sight();
}

std::vector<PlacedLine> AnswersView::linesInSight() const {
  return sight().lines;
}

void AnswersView::scrollByLines(int lines) {
  if (layout_) {
    scrollBar().setValue(static_cast<int>(layout_->moved(scrollBar().value(), lines)));
  }
}

const ShownAnswer& AnswersView::answerAt(AnswerIndex index) const {
  return state().view()->answerSets[index.set].answers[index.answer];
}

std::optional<AnswerIndex> AnswersView::answerHolding(int64_t slot) const {
  const packing::BatchView& view = *state().view();
  const int64_t sequence = view.spans.sequences[view.spans.at(slot)];
  for (int64_t set = 0; set < std::ssize(view.answerSets); ++set) {
    const std::vector<ShownAnswer>& answers = view.answerSets[set].answers;
    if (const auto found = std::ranges::find(answers, sequence, &ShownAnswer::sequence);
        found != answers.end()) {
      return AnswerIndex{set, found - answers.begin()};
    }
  }
  return std::nullopt;
}

/// Shared tokens unfold only for a selection that lies wholly among them. A set is shown from its
/// top if that leaves room for the selection.
void AnswersView::bringIntoSight(IndexRange slots) {
  const std::optional<AnswerIndex> index = answerHolding(slots.begin);
  if (!index) {
    return;
  }
  const ShownAnswer& answer = answerAt(*index);
  const bool isShared = slots.end <= answer.shared.end || answer.own.empty();
  const int64_t slot = isShared ? slots.begin : std::max(slots.begin, answer.own.begin);
  const auto scrollsTo = [&](int64_t position) {
    scrollBar().setValue(static_cast<int>(position));
    return showsSlot(slot);
  };
  if (showsSlot(slot) || scrollsTo(layout_->positionOfSet(index->set))) {
    return;
  }
  if (isShared) {
    unfolded_[index->set] = index->answer;
    relayOut();
  }
  const int64_t position = layout_->positionOf(*index, slot);
  if (!scrollsTo(layout_->positionOfSet(index->set)) &&
      !scrollsTo(layout_->moved(position, -height() / lineHeight() / 3))) {
    scrollsTo(position);
  }
}

void AnswersView::toggle(const AnswersLayout::Fold& fold) {
  const int64_t set = fold.shown.set;
  const bool isTop = layout_->setAt(scrollBar().value()) == set;
  if (unfolded_.erase(set) == 0) {
    unfolded_[set] = fold.shown.answer;
  }
  relayOut();
  if (isTop) {
    scrollBar().setValue(static_cast<int>(layout_->positionOfSet(set)));
  }
}

QString AnswersView::nameOfAnswer(AnswerIndex index) const {
  if (holdsPairs(*state().view())) {
    return index.answer == 0 ? tr("chosen") : tr("rejected");
  }
  return tr("sequence %1").arg(answerAt(index).sequence);
}

QString AnswersView::headingOf(AnswerIndex index) const {
  const ShownAnswer& answer = answerAt(index);
  QString heading = nameOfAnswer(index) + ", " + shown(counted(answer.ownTokens, "token"));
  if (answer.advantage) {
    heading += tr(", advantage %1").arg(advantageText(*answer.advantage));
  }
  return heading;
}

QStringList AnswersView::headings() const {
  const AnswersLayout::Sight inSight = sight();
  QStringList words;
  for (const AnswersLayout::Fold& fold : inSight.folds) {
    words << foldTextOf(*state().view(), fold.shown.set);
  }
  for (const AnswersLayout::Column& column : inSight.columns) {
    words << headingOf(column.index);
  }
  return words;
}

QRect AnswersView::rectOfFold(int64_t set) const {
  for (const AnswersLayout::Fold& fold : sight().folds) {
    if (fold.shown.set == set) {
      return fold.button;
    }
  }
  return {};
}

void AnswersView::paintSurroundings(QPainter& painter) const {
  const AnswersLayout::Sight inSight = sight();
  for (const AnswersLayout::Fold& fold : inSight.folds) {
    paintFold(painter, fold);
  }
  for (const AnswersLayout::Column& column : inSight.columns) {
    paintHead(painter, column);
  }
}

void AnswersView::paintFold(QPainter& painter, const AnswersLayout::Fold& fold) const {
  const packing::BatchView& view = *state().view();
  const QRect& button = fold.button;
  if (button.top() > lineHeight()) {
    painter.fillRect(button.left(), button.top() - lineHeight() / 2 + 1,
                     rightEdge() - button.left(), 1, theme().border);
  }
  uint8_t marks = 0;
  for (const ShownAnswer& answer : view.answerSets[fold.shown.set].answers) {
    marks |= offenderMarksIn(view, answer.shared);
  }
  if (marks != 0) {
    paintPlate(painter, button, marks);
  }
  paintFoldArrow(painter, QRectF(button).center() - QPointF(button.width() - lineHeight(), 0) / 2,
                 lineHeight() / 6.0, fold.isOpen);
  painter.setFont(TextFonts(font()).small);
  painter.setPen(theme().text);
  painter.drawText(button.adjusted(lineHeight(), 0, 0, 0), Qt::AlignVCenter,
                   foldTextOf(view, fold.shown.set));

  const QRect rest(button.topRight(), QPoint(rightEdge(), button.bottom()));
  painter.setFont(scaledFont(font(), 0.92));
  painter.setPen(theme().mutedText);
  if (fold.isOpen) {
    painter.drawText(rest.adjusted(lineHeight() / 4, 0, 0, 0), Qt::AlignVCenter,
                     tr("as in sequence %1").arg(answerAt(fold.shown).sequence));
  } else if (fold.hidesAny) {
    painter.drawText(rest.adjusted(lineHeight() / 4, 0, 0, 0), Qt::AlignVCenter, "…");
  }
}

void AnswersView::paintHead(QPainter& painter, const AnswersLayout::Column& column) const {
  const ShownAnswer& answer = answerAt(column.index);
  const int margin = lineHeight() / 4;
  paintPlate(painter, column.head, offenderMarksIn(*state().view(), answer.own));
  QRect room = column.head.adjusted(margin, 0, -margin, 0);
  const auto write = [&](const QString& text, QFont::Weight weight, Qt::Alignment side) {
    painter.setFont(scaledFont(font(), 0.92, weight));
    if (paintTextIfFits(painter, room, text,
                        weight == QFont::Normal ? theme().mutedText : theme().text,
                        side | Qt::AlignVCenter)) {
      const int used = painter.fontMetrics().horizontalAdvance(text) + margin;
      room.adjust(side == Qt::AlignLeft ? used : 0, 0, side == Qt::AlignLeft ? 0 : -used, 0);
    }
  };

  // The texts are written in order of importance, so a narrow column drops the later ones.
  if (answer.advantage) {
    paintAdvantage(painter, column.head, column.index);
    write(advantageText(*answer.advantage), QFont::DemiBold, Qt::AlignRight);
  }
  write(nameOfAnswer(column.index), QFont::DemiBold, Qt::AlignLeft);
  write(answer.advantage ? tr("advantage") : shown(counted(answer.ownTokens, "token")),
        QFont::Normal, Qt::AlignRight);
  if (holdsPairs(*state().view())) {
    write(tr("sequence %1").arg(answer.sequence), QFont::Normal, Qt::AlignLeft);
  }
  if (answer.own.empty()) {
    room = column.head.translated(margin, lineHeight() + 3);
    write(tr("ends with the shared tokens"), QFont::Normal, Qt::AlignLeft);
  }
}

/// Paints the advantage as a bar along the bottom of the head. It starts in the middle, and the
/// whole set shares its scale.
void AnswersView::paintAdvantage(QPainter& painter, const QRect& head, AnswerIndex index) const {
  constexpr int thickness = 3;
  const Advantage advantage = answerAt(index).advantage.value_or(Advantage());
  const QRect track(head.left(), head.bottom() + 1 - thickness, head.width(), thickness);
  if (!std::isfinite(advantage.most)) {
    painter.fillRect(track, theme().nonFinite);
    return;
  }
  const float largest = largestAdvantageIn(state().view()->answerSets[index.set]);
  const int middle = track.center().x();
  for (const float value : {std::min(advantage.least, 0.0F), std::max(advantage.most, 0.0F)}) {
    const int length = value == 0 ? 0 : qRound(double{value / largest} * (track.width() - 1) / 2);
    painter.fillRect(std::min(middle, middle + length), track.top(), std::abs(length), thickness,
                     colourOfSign(value));
  }
  painter.fillRect(middle, track.top(), 1, thickness, theme().mutedText);
}

QString AnswersView::toolTipAt(QPoint point) const {
  const AnswersLayout::Sight inSight = sight();
  for (const AnswersLayout::Fold& fold : inSight.folds) {
    if (fold.button.contains(point)) {
      return tr("Fold or unfold the tokens that these answers open with (Enter)");
    }
  }
  for (const AnswersLayout::Column& column : inSight.columns) {
    if (column.head.contains(point)) {
      return headingOf(column.index);
    }
  }
  return TextCanvas::toolTipAt(point);
}

void AnswersView::mousePressEvent(QMouseEvent* event) {
  const AnswersLayout::Sight inSight =
      event->button() == Qt::LeftButton ? sight() : AnswersLayout::Sight();
  for (const AnswersLayout::Fold& fold : inSight.folds) {
    if (fold.button.contains(event->pos())) {
      toggle(fold);
      return;
    }
  }
  for (const AnswersLayout::Column& column : inSight.columns) {
    if (column.head.contains(event->pos())) {
      const ShownAnswer& answer = answerAt(column.index);
      state().selection().select({Space::Slots, {answer.shared.begin, answer.own.end}});
      return;
    }
  }
  TextCanvas::mousePressEvent(event);
}

/// Enter folds or unfolds the set that holds the selection, or else the set at the top.
void AnswersView::keyPressEvent(QKeyEvent* event) {
  if (!layout_ || (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)) {
    TextCanvas::keyPressEvent(event);
    return;
  }
  const IndexRange selected = state().slotsOf(state().selection().current());
  const AnswerIndex top{layout_->setAt(scrollBar().value()), 0};
  const AnswerIndex index = selected.empty() ? top : answerHolding(selected.begin).value_or(top);
  toggle({.shown = index});
  if (rectOfFold(index.set).isEmpty()) {
    scrollBar().setValue(static_cast<int>(layout_->positionOfSet(index.set)));
  }
}

}  // namespace batchscope::widgets
