#include "widgets/packing/attention_view.h"

#include <algorithm>
#include <cmath>

#include <QMouseEvent>
#include <QPainter>
#include <fmt/core.h>

#include "engine/core/text.h"
#include "widgets/common/axis_canvas.h"
#include "widgets/common/move.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/pointer.h"
#include "widgets/common/theme.h"
#include "widgets/common/token_text.h"

namespace batchscope::widgets {
namespace {

using packing::AttentionSource;
using packing::PairMark;

QColor crossingColour(const packing::BatchView& view) {
  return attentionSourceOf(view) == AttentionSource::PlainMask ? theme().warning : theme().error;
}

/// Returns the first of the slots that offends a rule on attention, or the first of all if none
/// does.
int64_t firstLeakIn(const packing::BatchView& view, IndexRange slots) {
  for (const Finding& finding : view.findings) {
    if (packing::concernsAttention(finding) && anyWithin(finding.offenders, slots)) {
      return *std::ranges::lower_bound(finding.offenders, slots.begin);
    }
  }
  return slots.begin;
}

QImage imageOf(const packing::BatchView& view, const packing::AttentionPicture& picture) {
  const auto side = static_cast<int>(picture.side);
  const QRgb crossing = crossingColour(view).rgb();
  const QRgb seen = theme().textToken.rgb();
  const QRgb unseen = theme().track.rgb();
  QImage image(side, side, QImage::Format_RGB32);
  for (int line = 0; line < side; ++line) {
    auto* pixels = reinterpret_cast<QRgb*>(image.scanLine(line));
    for (int column = 0; column < side; ++column) {
      const uint8_t marks = picture.cells[line * picture.side + column];
      const QRgb plain = marks != 0 ? seen : unseen;
      pixels[column] = (marks & PairMark::Crosses) != 0 ? crossing : plain;
    }
  }
  return image;
}

/// Paints the axis of the keys. Its name goes between the two indices if it fits there, and else
/// after them.
void paintKeyAxis(QPainter& painter, const QRect& area, const QString& first, const QString& last) {
  const QFontMetrics metrics = painter.fontMetrics();
  const int gap = metrics.height() / 2;
  const QRect between = area.adjusted(metrics.horizontalAdvance(first) + gap, 0,
                                      -metrics.horizontalAdvance(last) - gap, 0);
  if (between.width() >= -gap) {
    painter.drawText(area, Qt::AlignLeft, first);
  }
  painter.drawText(area, Qt::AlignRight | Qt::TextDontClip, last);
  const QString name = AttentionView::tr("key →");
  if (!paintTextIfFits(painter, between, name, theme().mutedText)) {
    painter.drawText(area.translated(area.width() + gap, 0), Qt::AlignLeft | Qt::TextDontClip,
                     name);
  }
}

}  // namespace

double AttentionView::Square::offsetOf(int64_t slot) const {
  return static_cast<double>(slot - slots.begin) / static_cast<double>(slots.size()) * rect.width();
}

int64_t AttentionView::Square::slotAt(int offset) const {
  return slots.begin + (2 * offset + 1) * slots.size() / (int64_t{2} * rect.width());
}

AttentionView::AttentionView(PackingState& state, QWidget* parent)
    : QWidget(parent), state_(state) {
  setAccessibleName(tr("Attention"));
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setProperty(takesMovesProperty, true);
  const auto repaintLater = qOverload<>(&QWidget::update);
  connect(&state, &PackingState::viewChanged, this, &AttentionView::forget);
  connect(&state.slotAxis(), &AxisView::changed, this, repaintLater);
  connect(&state.selection(), &SelectionModel::changed, this, repaintLater);
}

QString AttentionView::subtitleOf(const packing::BatchView& view) {
  switch (attentionSourceOf(view)) {
    case AttentionSource::StoredMask:
      return tr("from %1, head 0").arg(shown(view.dumped->squareMaskName));
    case AttentionSource::PlainMask:
      return tr("if the model obeys the 0/1 mask");
    case AttentionSource::Boundaries:
      break;
  }
  return tr("drawn from the boundaries, for a causal model");
}

std::vector<LegendEntry> AttentionView::legendOf(const packing::BatchView& view) {
  std::vector<LegendEntry> legend{{tr("may attend"), theme().textToken}};
  if (attentionSourceOf(view) != AttentionSource::Boundaries) {
    legend.push_back({tr("across sequences"), crossingColour(view)});
  }
  return legend;
}

void AttentionView::forget() {
  images_ = {};
  update();
}

/// Returns the squares of the whole row and of the close-up. The row is that of the selection. The
/// close-up is what the lanes show of the row, or if they show all of it, one sequence and its
/// neighbour.
std::array<AttentionView::Square, 2> AttentionView::squares() const {
  const packing::BatchView& view = *state_.view();
  const IndexRange selected = state_.slotsOf(state_.selection().current());
  const IndexRange inSight = state_.slotsInSight();
  const int64_t anchor =
      inSight.clippedTo(selected).empty() ? firstLeakIn(view, inSight) : selected.begin;
  const IndexRange row = attentionRowAround(view, std::max(anchor, inSight.begin));

  IndexRange close = inSight.clippedTo(row);
  QString closeTitle = tr("in the lanes");
  if (close == row) {
    const IndexRange span = view.spans.around(std::max(anchor, row.begin)).clippedTo(row);
    close = span.begin > row.begin
                ? IndexRange{view.spans.around(span.begin - 1).begin, span.end}
                : IndexRange{span.begin, view.spans.around(std::min(span.end, row.end - 1)).end};
    close = close.clippedTo(row);
    closeTitle = tr("close up");
  }

  const int line = fontMetrics().height();
  const int gutter = gutterWidth(*this);
  const int side = std::max(8, std::min(height() - 3 * line, (width() - 2 * gutter - line) / 2));
  const QRect first(gutter, line * 2 / 3, side, side);
  return {{{tr("row %1").arg(row.begin / row.size()), row, first},
           {closeTitle, close, first.translated(side + gutter, 0)}}};
}

QPoint AttentionView::pointOfPair(int64_t query, int64_t key) const {
  const Square whole = squares().front();
  const auto middleOf = [&whole](int64_t slot) {
    return static_cast<int>((whole.offsetOf(slot) + whole.offsetOf(slot + 1)) / 2);
  };
  return whole.rect.topLeft() + QPoint(middleOf(key), middleOf(query));
}

std::optional<AttentionView::Pair> AttentionView::pairAt(QPoint point) const {
  if (state_.view()) {
    for (const Square& square : squares()) {
      if (square.rect.contains(point)) {
        const QPoint within = point - square.rect.topLeft();
        return Pair{square.slotAt(within.y()), square.slotAt(within.x())};
      }
    }
  }
  return std::nullopt;
}

QString AttentionView::toolTipOf(Pair pair) const {
  const packing::BatchView& view = *state_.view();
  const auto nameOf = [&](int64_t slot) {
    const std::string token =
        view.ids.empty() ? ""
                         : fmt::format(" ({})", tokenWithText(view.ids[slot], state_.tokenizer()));
    return shown(grouped(slot - attentionRowAround(view, slot).begin) + token);
  };
  const uint8_t marks = attentionBetween(view, pair.query, pair.key);
  const QString verb = marks == 0 ? tr("does not see") : tr("sees");
  return tr("Index %1\n%2 index %3%4")
      .arg(nameOf(pair.query), verb, nameOf(pair.key),
           (marks & PairMark::Crosses) != 0 ? tr(", of another sequence") : QString());
}

void AttentionView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().canvas);
  if (!state_.view()) {
    return;
  }
  paintFocusEdge(painter, *this);
  painter.setFont(scaledFont(font(), 0.92));
  const auto [whole, close] = squares();
  paintSquare(painter, whole, images_[0]);
  paintSquare(painter, close, images_[1]);
  if (close.slots != whole.slots) {
    const double first = whole.offsetOf(close.slots.begin);
    const double side = std::max(4.0, whole.offsetOf(close.slots.end) - first);
    paintOutline(painter,
                 QRectF(first, first, side, side).toRect().translated(whole.rect.topLeft()),
                 theme().mutedText, 1, Qt::DashLine);
  }
}

void AttentionView::paintSquare(QPainter& painter, const Square& square,
                                CachedImage& cached) const {
  const packing::BatchView& view = *state_.view();
  const QRect& area = square.rect;
  if (cached.slots != square.slots || cached.side != area.width()) {
    const auto cells = static_cast<int64_t>(area.width() * devicePixelRatioF());
    cached = {square.slots, area.width(),
              imageOf(view, pictureOfAttention(view, square.slots, cells))};
  }
  painter.drawImage(area, cached.image);
  if (area.width() >= leastChipWidth * static_cast<double>(square.slots.size())) {
    for (int64_t slot = square.slots.begin + 1; slot < square.slots.end; ++slot) {
      const int offset = qRound(square.offsetOf(slot));
      painter.fillRect(area.left() + offset, area.top(), 1, area.height(), theme().canvas);
      painter.fillRect(area.left(), area.top() + offset, area.width(), 1, theme().canvas);
    }
  }
  paintAxes(painter, square);

  const IndexRange queries = state_.slotsOf(state_.selection().current()).clippedTo(square.slots);
  if (!queries.empty()) {
    const int top = area.top() + qRound(square.offsetOf(queries.begin));
    const int bottom = area.top() + qRound(square.offsetOf(queries.end));
    paintOutline(painter,
                 QRect(area.left() - 2, top - 1, area.width() + 4, std::max(3, bottom - top + 2)),
                 theme().text, 1);
  }
}

void AttentionView::paintAxes(QPainter& painter, const Square& square) const {
  const QRect& area = square.rect;
  const int line = painter.fontMetrics().height();
  const int64_t rowStart = attentionRowAround(*state_.view(), square.slots.begin).begin;
  const QString first = shown(grouped(square.slots.begin - rowStart));
  const QString last = shown(grouped(square.slots.end - 1 - rowStart));
  const QRect left(area.left() - gutterWidth(*this), area.top(), gutterWidth(*this) - line / 2,
                   area.height());
  const QRect below(area.left(), area.bottom() + 4, area.width(), line);

  painter.setPen(theme().mutedText);
  if (area.height() >= 4 * line) {
    painter.drawText(left, Qt::AlignRight | Qt::AlignTop, first);
    painter.drawText(left, Qt::AlignRight | Qt::AlignBottom, last);
  }
  painter.drawText(left.translated(0, line / 2),
                   Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, tr("query ↓"));
  paintKeyAxis(painter, below, first, last);
  painter.setPen(theme().text);
  painter.drawText(left.translated(0, -line / 2),
                   Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, square.title);
}

bool AttentionView::event(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    forget();
  }
  const auto tipAt = [this](QPoint point) {
    const std::optional<Pair> pair = pairAt(point);
    return pair ? toolTipOf(*pair) : QString();
  };
  return answerToolTip(*this, *event, tipAt) || QWidget::event(event);
}

void AttentionView::mousePressEvent(QMouseEvent* event) {
  if (const std::optional<Pair> pair = pairAt(event->pos());
      pair && event->button() == Qt::LeftButton) {
    state_.selection().select({Space::Slots, IndexRange::one(pair->query)});
  }
}

void AttentionView::mouseMoveEvent(QMouseEvent* event) {
  const std::optional<Pair> pair = pairAt(event->pos());
  state_.selection().hover(pair ? Selection{Space::Slots, IndexRange::one(pair->key)}
                                : Selection());
}

void AttentionView::wheelEvent(QWheelEvent* event) {
  if (const std::optional<Pair> pair = pairAt(event->position().toPoint())) {
    const double notches = notchesOf(*event).y();
    state_.slotAxis().zoomAbout(static_cast<double>(pair->query), std::pow(1.5, -notches));
  }
}

void AttentionView::leaveEvent(QEvent* /*event*/) {
  state_.selection().hover({});
}

}  // namespace batchscope::widgets
