#include "widgets/bev/side_pane.h"

#include <QHeaderView>
#include <QTableView>
#include <QVBoxLayout>

#include "engine/core/text.h"
#include "widgets/bev/layer_colours.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/sorted_table_model.h"
#include "widgets/common/tables.h"
#include "widgets/common/view_heading.h"

namespace batchscope::widgets {
namespace {

/// A row for each camera of the sample on screen.
class FatesModel final : public SortedTableModel {
 public:
  FatesModel(const BevState& state, QObject* parent)
      : SortedTableModel({{SidePane::tr("Camera"), false},
                          {SidePane::tr("Kept")},
                          {SidePane::tr("Edge")},
                          {SidePane::tr("Dropped")}},
                         parent) {
    connect(&state, &BevState::resultChanged, this, [this, &state] { take(state); });
  }

 protected:
  double sortKeyOf(int64_t camera, int column) const override {
    return static_cast<double>(column == 0 ? camera : rows_[camera].second.at(column - 1));
  }

  QString textOf(int64_t camera, int column) const override {
    const auto& [name, fates] = rows_[camera];
    if (column == 0) {
      return name;
    }
    const int64_t count = fates.at(column - 1);
    return shown(grouped(count) + " · " + percentage(count, fates[0] + fates[1] + fates[2]));
  }

  QVariant decorationOf(int64_t camera, int column) const override {
    return column == 0 ? QVariant(cameraColour(camera)) : QVariant();
  }

 private:
  void take(const BevState& state) {
    beginResetModel();
    rows_.clear();
    const int64_t cameras = state.hasResult() && state.view().rig ? state.frustum().cameras : 0;
    for (int64_t camera = 0; camera < cameras; ++camera) {
      rows_.emplace_back(cameraName(state, camera),
                         state.view().fates[state.choice().sample * cameras + camera]);
    }
    setItemCount(cameras);
    endResetModel();
  }

  std::vector<std::pair<QString, bev::Fates>> rows_;
};

}  // namespace

SidePane::SidePane(BevState& state, QWidget* parent) : QWidget(parent), view_(new SideView(state)) {
  auto* heading = new ViewHeading;
  heading->setContent(tr("Frustum points"), tr("edge: kept below a bound"), [] {
    std::vector<LegendEntry> legend;
    for (const bev::Fate fate : {bev::Fate::Kept, bev::Fate::Edge, bev::Fate::Dropped}) {
      legend.push_back({nameOfFate(fate), colourOf(fate)});
    }
    return legend;
  });
  QTableView* totals = makeRowTable(*new FatesModel(state, this), tr("Points of each camera"));
  totals->setObjectName("fates");
  totals->setIconSize(QSize(1, 1) * (fontMetrics().ascent() - 2));
  totals->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  totals->setSelectionMode(QAbstractItemView::NoSelection);
  QVBoxLayout* column = tightColumn(this);
  column->addWidget(heading);
  setFocusProxy(view_);
  column->addWidget(splitterOf(Qt::Vertical, view_, totals, {7200, 2800}), 1);
}

}  // namespace batchscope::widgets
