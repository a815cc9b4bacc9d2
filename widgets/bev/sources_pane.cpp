#include "widgets/bev/sources_pane.h"

#include <algorithm>
#include <cmath>

#include <QEvent>
#include <QVBoxLayout>

#include "engine/bev/wording.h"
#include "engine/core/text.h"
#include "widgets/bev/layer_colours.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/plot.h"
#include "widgets/common/tables.h"
#include "widgets/common/theme.h"
#include "widgets/common/view_heading.h"

namespace batchscope::widgets {

ContributorsModel::ContributorsModel(QObject* parent)
    : SortedTableModel(
          {{tr("Camera")}, {tr("Weight")}, {tr("Row")}, {tr("Col")}, {tr("Bin")}, {tr("Point")}},
          parent) {}

void ContributorsModel::setContributors(std::vector<bev::Contributor> contributors,
                                        int64_t cameras) {
  beginResetModel();
  contributors_ = std::move(contributors);
  cameras_ = cameras;
  setItemCount(std::ssize(contributors_));
  endResetModel();
}

double ContributorsModel::sortKeyOf(int64_t item, int column) const {
  const auto& [point, source, pixel, weight] = contributors_[item];
  if (column == Weight) {
    // NaN cannot be ordered, so it sorts as infinity.
    return weight && std::isnan(*weight) ? HUGE_VAL : weight.value_or(0);
  }
  return static_cast<double>(
      std::array{source.image % cameras_, source.row, source.column, source.bin, point}.at(
          column == Camera ? 0 : column - 1));
}

QString ContributorsModel::textOf(int64_t item, int column) const {
  if (column != Weight) {
    return QString::number(static_cast<int64_t>(sortKeyOf(item, column)));
  }
  const std::optional<float> weight = contributors_[item].weight;
  return weight ? QString::number(*weight, 'g', 4) : QString();
}

QVariant ContributorsModel::decorationOf(int64_t item, int column) const {
  return column == Camera ? QVariant(cameraColour(contributors_[item].source.image % cameras_))
                          : QVariant();
}

SourcesPane::SourcesPane(BevState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      heading_(new ViewHeading),
      hint_(placeholderLabel(
          tr("Click a cell to see the pixels that feed it.\n\nClick a pixel to see "
             "its depths, and its ray."))),
      model_(new ContributorsModel(this)),
      table_(makeRowTable(*model_, tr("Contributors"))),
      depths_(new Plot),
      pages_(new QStackedWidget) {
  table_->setObjectName("contributors");
  table_->setIconSize(QSize(1, 1) * (fontMetrics().ascent() - 2));
  table_->sortByColumn(ContributorsModel::Weight, Qt::DescendingOrder);
  depths_->setObjectName("depths");
  depths_->setAccessibleName(tr("Depth distribution"));
  for (QWidget* page : std::initializer_list<QWidget*>{hint_, table_, depths_}) {
    pages_->addWidget(page);
  }
  QVBoxLayout* column = tightColumn(this);
  column->addWidget(heading_);
  column->addWidget(pages_, 1);

  connect(&state, &BevState::focusChanged, this, &SourcesPane::showFocus);
  connect(table_, &QTableView::activated, this, [this](const QModelIndex& index) {
    state_.selection().select(
        {Space::Pixels, IndexRange::one(model_->contributorOfRow(index.row()).pixel)});
  });
  connect(depths_, &Plot::clicked, this, [this](double depth) {
    const std::optional<int64_t> source = sourceAtDepth(depth);
    if (const int64_t cell = source ? state_.view().cellOfSource(*source) : -1; cell >= 0) {
      state_.selection().select({Space::Cells, IndexRange::one(cell)});
    }
  });
  depths_->setReadout([this](double depth) {
    const std::optional<int64_t> source = sourceAtDepth(depth);
    if (!source) {
      return QString();
    }
    const int64_t bin = state_.frustum().placeOf(*source).bin;
    const int64_t cell = state_.view().cellOfSource(*source);
    return tr("bin %1 · weight %2\n%3")
        .arg(bin)
        .arg(shortNumber(state_.view().weightsOf(state_.focus().pixels.begin)[bin]),
             cell < 0 ? tr("dropped") : shown(cellText(state_.grid(), cell)));
  });
}

void SourcesPane::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    showFocus();
  }
  QWidget::changeEvent(event);
}

void SourcesPane::showFocus() {
  const BevFocus& focus = state_.focus();
  if (!focus.cells.empty()) {
    showContributors();
  } else if (focus.pixels.size() == 1) {
    showDepths(focus.pixels.begin);
  } else {
    heading_->setContent({}, {}, {});
    pages_->setCurrentWidget(hint_);
  }
}

void SourcesPane::showContributors() {
  const std::vector<bev::Contributor>& contributors = state_.focus().contributors;
  model_->setContributors(contributors, state_.frustum().cameras);
  heading_->setContent(
      shown(counted(std::ssize(contributors), "point")),
      contributors.empty() ? tr("in this cell") : tr("in this cell; double-click for a pixel"), {});
  pages_->setCurrentWidget(table_);
}

std::optional<int64_t> SourcesPane::sourceAtDepth(double depth) const {
  if (state_.focus().pixels.size() != 1) {
    return std::nullopt;
  }
  const bev::BevView& view = state_.view();
  int64_t nearest = 0;
  for (int64_t bin = 1; bin < state_.frustum().bins; ++bin) {
    nearest = std::abs(view.depthOfBin(bin) - depth) < std::abs(view.depthOfBin(nearest) - depth)
                  ? bin
                  : nearest;
  }
  return state_.frustum().pointOf(state_.focus().pixels.begin, nearest);
}

void SourcesPane::showDepths(int64_t pixel) {
  const bev::Frustum& frustum = state_.frustum();
  const bev::BevView& view = state_.view();
  const std::vector<double> weights = view.weightsOf(pixel);
  const QColor colour = cameraColour(pixel / frustum.pixelsPerImage() % frustum.cameras)
                            .darker(theme().dark ? 100 : 115);
  const QColor shade = translucent(theme().padding, 0.2);
  std::vector<Plot::Bar> bars;
  std::vector<Plot::Band> dropped;
  Plot::Axis up{.most = 0};
  for (int64_t bin = 0; bin < frustum.bins; ++bin) {
    const double depth = view.depthOfBin(bin);
    const double before =
        frustum.bins > 1 ? std::abs(depth - view.depthOfBin(bin > 0 ? bin - 1 : 1)) : 1;
    const double after =
        bin + 1 < frustum.bins ? std::abs(view.depthOfBin(bin + 1) - depth) : before;
    const bool isKept = view.cellOfSource(frustum.pointOf(pixel, bin)) >= 0;
    const Plot::Bar& bar = bars.emplace_back(Plot::Bar{
        depth - before / 2, depth + after / 2, std::isfinite(weights[bin]) ? weights[bin] : 0,
        isKept ? colour : theme().padding});
    up.least = std::min(up.least, bar.height);
    up.most = std::max(up.most, bar.height * 1.08);
    if (!isKept && !dropped.empty() && bars[bin - 1].colour == bar.colour) {
      dropped.back().to = bar.to;
    } else if (!isKept) {
      dropped.push_back({bar.from, bar.to, shade, tr("dropped")});
    }
  }
  up.most = up.most > up.least ? up.most : 1;
  depths_->setContent({view.rig ? tr("depth, in m") : tr("bin"), bars.front().from, bars.back().to},
                      up, {});
  depths_->setBands(dropped);
  depths_->addBars(bars);
  heading_->setContent(tr("Weights"), tr("click one for its cell"), [colour] {
    return std::vector<LegendEntry>{{tr("pooled"), colour}, {tr("dropped"), theme().padding}};
  });
  pages_->setCurrentWidget(depths_);
}

}  // namespace batchscope::widgets
