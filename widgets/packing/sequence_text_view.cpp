#include "widgets/packing/sequence_text_view.h"

#include <QMouseEvent>

#include "engine/core/text.h"
#include "widgets/common/axis_canvas.h"
#include "widgets/common/lane.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

using packing::SlotMark;

constexpr int textLines = 2;

QColor tintOfSlot(const packing::PackedView& view, int64_t slot) {
  const Theme& colours = theme();
  const uint8_t marks = view.marks[slot];
  if ((marks & SlotMark::Offender) != 0) {
    return colours.warning;
  }
  if ((marks & SlotMark::Text) == 0) {
    return (marks & SlotMark::Spliced) != 0 ? colours.spliced : colours.padding;
  }
  const bool isTarget =
      (view.source.marks[view.tokenOfSlot[slot]] & packing::TokenMark::Target) != 0;
  return isTarget ? colours.trained : colours.textToken;
}

}  // namespace

SequenceTextView::SequenceTextView(PackingState& state, QWidget* parent)
    : QWidget(parent), state_(state) {
  setAccessibleName(tr("Sequence text"));
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  hide();
  connect(&state, &PackingState::viewChanged, this, [this] {
    setVisible(state_.view() && state_.tokenizer() != nullptr);
    update();
  });
  connect(&state.slotAxis(), &AxisView::changed, this, qOverload<>(&QWidget::update));
  connect(&state.selection(), &SelectionModel::changed, this, qOverload<>(&QWidget::update));
}

QString SequenceTextView::text() const {
  QString all;
  for (const Word& word : layOut()) {
    all += word.text;
  }
  return all;
}

QSize SequenceTextView::sizeHint() const {
  return {0, textLines * (fontMetrics().height() + 3) + 8};
}

int64_t SequenceTextView::anchorSlot() const {
  const IndexRange selected = state_.slotsOf(state_.selection().current());
  const AxisView& axis = state_.slotAxis();
  return selected.empty() ? AxisScale{axis.window(), axis.length()}.visible().begin
                          : selected.begin;
}

SequenceTextView::Word SequenceTextView::wordAt(int64_t slot, int64_t sequenceEnd) const {
  constexpr int64_t longestCharacter = 4;
  const packing::PackedView& view = *state_.view();
  const uint8_t marks = view.marks[slot];
  if ((marks & SlotMark::Spliced) != 0) {
    const IndexRange frames = view.slotsOfTokens(IndexRange::one(view.tokenOfSlot[slot]));
    return {frames, " [" + shown(counted(frames.size(), "frame")) + "] "};
  }
  if ((marks & SlotMark::Padding) != 0) {
    const int64_t count = view.marks.over(slot, sequenceEnd).of(SlotMark::Padding);
    return {{slot, slot + count}, tr(" [%1 padding] ").arg(count)};
  }

  std::string bytes(state_.tokenizer()->runningTextOf(view.ids[slot]));
  int64_t end = slot + 1;
  for (; !isValidUtf8(bytes) && end < std::min(slot + longestCharacter, sequenceEnd); ++end) {
    bytes += state_.tokenizer()->runningTextOf(view.ids[end]);
  }
  return {{slot, end},
          shown(bytes.empty() ? state_.tokenizer()->display(view.ids[slot])
                              : tokenizer::withBytesEscaped(bytes))};
}

/// From the sequence's start, or from a little before the anchor if that is far into it.
std::vector<SequenceTextView::Word> SequenceTextView::layOut() const {
  std::vector<Word> words;
  if (!state_.view() || state_.tokenizer() == nullptr) {
    return words;
  }
  const packing::PackedView& view = *state_.view();
  const int64_t anchor = anchorSlot();
  const IndexRange sequence = view.summary.slotsOfSequence(view.summary.sequenceAt(anchor));
  const QRect area(QPoint(gutterWidth(*this), 0),
                   QPoint(width() - rightMarginWidth(*this), height()));
  const int lineHeight = fontMetrics().height() + 3;

  const int64_t wordsBefore = area.width() / (2 * lineHeight);
  const IndexRange tokens = view.tokensOfSlots({sequence.begin, anchor + 1});
  int64_t slot = tokens.size() > wordsBefore ? view.source.firstSlots[tokens.end - wordsBefore]
                                             : sequence.begin;
  const auto continuesCharacter = [&](int64_t place) {
    const std::string_view bytes = state_.tokenizer()->runningTextOf(view.ids[place]);
    return !bytes.empty() && characterCount(bytes.substr(0, 1)) == 0;
  };
  while (slot < anchor && continuesCharacter(slot)) {
    ++slot;
  }
  QPoint pen = area.topLeft();
  while (slot < sequence.end) {
    Word word = wordAt(slot, sequence.end);
    const int wordWidth = std::max(3, fontMetrics().horizontalAdvance(word.text) + 1);
    if (pen.x() + wordWidth > area.right()) {
      pen = {area.left(), pen.y() + lineHeight};
    }
    if (pen.y() >= textLines * lineHeight) {
      break;
    }
    word.rect = QRect(pen, QSize(wordWidth, lineHeight - 1));
    pen.rx() += wordWidth;
    slot = word.slots.end;
    words.push_back(std::move(word));
  }
  return words;
}

void SequenceTextView::paintEvent(QPaintEvent* /*event*/) {
  const std::vector<Word> words = layOut();
  if (words.empty()) {
    return;
  }
  QPainter painter(this);
  const packing::PackedView& view = *state_.view();
  const IndexRange selected = state_.slotsOf(state_.selection().current());
  for (const Word& word : words) {
    painter.fillRect(word.rect, mixed(tintOfSlot(view, word.slots.begin), theme().canvas, 0.28));
    painter.setPen(theme().text);
    painter.drawText(word.rect, Qt::AlignVCenter, word.text);
    if (selected.size() <= word.slots.size() && word.slots.contains(selected.begin) &&
        !selected.empty()) {
      paintOutline(painter, word.rect, theme().text, 1.5);
    }
  }
  painter.setFont(scaledFont(font(), 0.92));
  paintLaneTitle(painter,
                 {.title = tr("text"),
                  .caption = tr("sequence %1").arg(view.summary.sequenceAt(anchorSlot()))},
                 QRect(gutterWidth(*this), 0, 1, height() - 9));
}

void SequenceTextView::mousePressEvent(QMouseEvent* event) {
  for (const Word& word : layOut()) {
    if (word.rect.contains(event->pos())) {
      state_.selection().select({Space::Slots, word.slots});
    }
  }
}

}  // namespace batchscope::widgets
