#include "widgets/profiling/estimate_plots.h"

#include <QLabel>
#include <QSplitter>

#include "widgets/common/fitted_combo_box.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

using profiling::MapQuantity;

void listAxes(QComboBox& list, const profiling::Surface& surface, const std::vector<size_t>& axes,
              size_t chosen) {
  list.clear();
  for (const size_t axis : axes) {
    list.addItem(shown(surface.axisName(axis)), QString::fromStdString(surface.axisName(axis)));
  }
  list.setCurrentIndex(list.findData(QString::fromStdString(surface.axisName(chosen))));
  list.setEnabled(list.count() > 1);
}

QString shapeOfView(const profiling::ShapeView& view) {
  return shown(profiling::assignmentsText(view.answer.surface->describe(view.answer.shape)));
}

}  // namespace

EstimatePlots::EstimatePlots(ProfilingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      slice_(new SlicePlot(state.estimates())),
      map_(new HeatMapPlot(state.estimates())),
      heading_(new ViewHeading),
      sliceLegend_(new ViewHeading),
      mapLegend_(new ViewHeading),
      along_(makeList("slice-axis", tr("Axis of the slice, and across the map"))),
      up_(makeList("map-axis", tr("Axis up the map"))),
      quantity_(makeList("map-quantity", tr("What the map shows"))),
      placeholder_(placeholderLabel()) {
  QHBoxLayout* sliceRow = controlRow(*this);
  sliceRow->addWidget(mutedLabel(tr("Slice along")));
  sliceRow->addWidget(along_);
  sliceRow->addStretch();
  QHBoxLayout* mapRow = controlRow(*this);
  mapRow->addWidget(mutedLabel(tr("Map of")));
  mapRow->addWidget(quantity_);
  mapRow->addWidget(mutedLabel(tr("against")));
  mapRow->addWidget(up_);
  mapRow->addStretch();
  mapPane_ = paneOf(mapRow, paneOf(mapLegend_, map_));
  splitter_ = splitterOf(Qt::Horizontal, paneOf(sliceRow, paneOf(sliceLegend_, slice_)), mapPane_,
                         {5000, 5000});
  QVBoxLayout* column = tightColumn(this);
  column->addWidget(heading_);
  column->addWidget(splitter_, 1);
  column->addWidget(placeholder_, 1);

  connect(&state.estimates(), &EstimateState::viewChanged, this, &EstimatePlots::showView);
  connect(slice_, &Plot::clicked, this, [this] { isMapInFocus_ = false; });
  connect(map_, &Plot::clicked, this, [this] { isMapInFocus_ = true; });
}

QComboBox* EstimatePlots::makeList(const QString& name, const QString& meaning) {
  auto* list = new FittedComboBox;
  list->setObjectName(name);
  list->setAccessibleName(meaning);
  list->setToolTip(meaning);
  connect(list, &QComboBox::activated, this, [this, list] {
    isMapInFocus_ = list != along_;
    takeChoices();
  });
  return list;
}

const Plot& EstimatePlots::plotInFocus() const {
  return isMapInFocus_ && !mapPane_->isHidden() ? static_cast<const Plot&>(*map_) : *slice_;
}

QString EstimatePlots::titleOfPlotInFocus() const {
  const std::optional<profiling::ShapeView>& view = state_.estimates().view();
  QStringList parts{shown(state_.table().name), view ? shapeOfView(*view) : QString()};
  if (view && view->map && &plotInFocus() == map_) {
    const LegendEntry ramp = HeatMapPlot::legendOf(*view->map);
    parts << tr("colours from %1 to %2").arg(ramp.from, ramp.name);
  }
  return parts.join(" · ");
}

void EstimatePlots::takeChoices() {
  state_.estimates().choose({along_->currentData().toString().toStdString(),
                             up_->currentData().toString().toStdString(),
                             static_cast<MapQuantity>(std::max(quantity_->currentIndex(), 0))});
}

void EstimatePlots::showView() {
  const std::optional<profiling::ShapeView>& view = state_.estimates().view();
  const bool hasPlots = view && view->slice;
  splitter_->setVisible(hasPlots);
  placeholder_->setVisible(!hasPlots);
  placeholder_->setText(view ? shown(view->answer.story()) : QString());
  if (!view) {
    heading_->setContent({}, {}, {});
    sliceLegend_->setContent({}, {}, {});
    mapLegend_->setContent({}, {}, {});
    return;
  }
  heading_->setContent(shown(view->answer.surface->table().name),
                       hasPlots ? shapeOfView(*view) : QString(), {});
  mapPane_->setVisible(view->map.has_value());
  showChoices(*view);
  showHeadings(*view);
}

void EstimatePlots::showChoices(const profiling::ShapeView& view) {
  if (!view.slice) {
    return;
  }
  const profiling::Surface& surface = *view.answer.surface;
  std::vector<size_t> axes = surface.varyingAxes();
  listAxes(*along_, surface, axes.empty() ? std::vector{view.slice->along.axis} : axes,
           view.slice->along.axis);
  if (view.map) {
    std::erase(axes, view.slice->along.axis);
    listAxes(*up_, surface, axes, view.map->up.axis);
    quantity_->clear();
    quantity_->addItems({tr("time"), shown(view.map->unit), tr("error")});
    if (state_.tablePair() != nullptr) {
      quantity_->addItem(tr("ratio"));
    }
    quantity_->setCurrentIndex(static_cast<int>(view.map->quantity));
  }
}

void EstimatePlots::showHeadings(const profiling::ShapeView& view) {
  sliceLegend_->setContent({}, {}, [] {
    return std::vector<LegendEntry>{{tr("estimate"), theme().accent},
                                    {tr("90% range"), SlicePlot::bandColour()},
                                    {tr("rows behind it"), SlicePlot::sourceColour()}};
  });
  if (!view.map) {
    return;
  }
  QString remark = tr("dots are measured");
  if (view.map->quantity == MapQuantity::Ratio) {
    remark = tr("%1 over this").arg(state_.sourceName(true));
  } else if (std::ranges::none_of(view.map->marks, &profiling::HeatMap::Mark::isInPlane)) {
    remark = tr("marks are of the nearest planes");
  }
  mapLegend_->setContent({}, remark, [this] {
    const std::optional<profiling::ShapeView>& now = state_.estimates().view();
    return now && now->map ? std::vector{HeatMapPlot::legendOf(*now->map)}
                           : std::vector<LegendEntry>();
  });
}

}  // namespace batchscope::widgets
