#include "widgets/packing/padding_cost_view.h"

#include <array>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "widgets/common/axis_canvas.h"
#include "widgets/common/lane.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"
#include "widgets/packing/token_styles.h"

namespace batchscope::widgets {
namespace {

struct LayoutCost {
  QString name;
  int64_t slots;
  bool chosen;
  QString text;
};

std::array<LayoutCost, 2> costsOf(const packing::PackSummary& summary) {
  const auto describe = [&summary](int64_t slots) {
    return fmt::format("{} · {} padding", counted(slots, "slot"),
                       percentage(slots - summary.tokens, slots));
  };
  const double ratio =
      static_cast<double>(summary.bshdSlots) / static_cast<double>(summary.thdSlots);
  return {{{"THD", summary.thdSlots, summary.isThd(),
            shown(describe(summary.thdSlots) + (summary.isThd() ? "" : ", unaligned"))},
           {"BSHD", summary.bshdSlots, !summary.isThd(),
            shown(fmt::format("{} · {:.2f}× THD", describe(summary.bshdSlots), ratio))}}};
}

void paintCostBar(QPainter& painter, const QRect& whole, const packing::BatchView& view,
                  int64_t slots) {
  const packing::PackSummary& summary = view.packed->summary;
  const int64_t most = std::max(summary.thdSlots, summary.bshdSlots);
  const auto widthOf = [&](int64_t count) {
    return qRound(whole.width() * static_cast<double>(count) / static_cast<double>(most));
  };
  const MarkCounts counts = view.marks.overAll();
  int64_t done = 0;
  for (const KindStyle& style : slotStyles(view)) {
    const int64_t count =
        style.mark == packing::SlotMark::Padding ? slots - summary.tokens : counts.of(style.mark);
    const int left = widthOf(done);
    done += count;
    painter.fillRect(whole.left() + left, whole.top(), widthOf(done) - left, whole.height(),
                     style.fill);
  }
}

}  // namespace

PaddingCostView::PaddingCostView(PackingState& state, QWidget* parent)
    : QWidget(parent), state_(state) {
  setAccessibleName(tr("Padding cost of THD and BSHD"));
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  connect(&state, &PackingState::viewChanged, this, [this] {
    if (state_.view() && state_.view()->packed) {
      const auto [thd, bshd] = costsOf(state_.view()->packed->summary);
      setToolTip(QString("THD: %1\nBSHD: %2").arg(thd.text, bshd.text));
    }
    update();
  });
}

QSize PaddingCostView::sizeHint() const {
  return {0, 2 * (fontMetrics().height() + 2)};
}

void PaddingCostView::paintEvent(QPaintEvent* /*event*/) {
  if (!state_.view() || !state_.view()->packed || !state_.view()->packed->refusal.empty()) {
    return;
  }
  QPainter painter(this);
  const std::array<LayoutCost, 2> costs = costsOf(state_.view()->packed->summary);
  const int line = fontMetrics().height();
  const int left = fontMetrics().horizontalAdvance("BSHD") + line;
  const int textWidth =
      QFontMetrics(scaledFont(font(), 0.92)).horizontalAdvance(costs[1].text) + line;
  const int barWidth = std::clamp(width() - left - textWidth, 0, 22 * line);

  QRect row(left, 0, width() - left, height() / 2);
  for (const LayoutCost& cost : costs) {
    painter.setFont(scaledFont(font(), 0.92, cost.chosen ? QFont::DemiBold : QFont::Normal));
    paintLaneTitle(painter, {.title = cost.name}, row);
    paintCostBar(painter, QRect(left, row.top() + 3, barWidth, row.height() - 6), *state_.view(),
                 cost.slots);

    const QRect text = row.adjusted(barWidth + line / 2, 0, 0, 0);
    painter.setFont(scaledFont(font(), 0.92));
    painter.setPen(cost.chosen ? theme().text : theme().mutedText);
    painter.drawText(text, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(cost.text, Qt::ElideRight, text.width()));
    row.translate(0, row.height());
  }
}

}  // namespace batchscope::widgets
