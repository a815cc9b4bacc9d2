#include "widgets/bev/differences_model.h"

#include <cmath>

#include <fmt/core.h>

#include "engine/bev/wording.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {

DifferencesModel::DifferencesModel(const BevState& state, QObject* parent)
    : SortedTableModel(
          {{tr("Largest differences"), false}, {tr("Channel")}, {}, {}, {tr("Difference")}},
          parent) {
  connect(&state, &BevState::resultChanged, this, [this, &state] { take(state); });
}

void DifferencesModel::take(const BevState& state) {
  beginResetModel();
  rows_.clear();
  if (const std::optional<bev::Comparison> comparison =
          state.hasResult() ? state.pictures().comparison : std::nullopt) {
    pair_ = state.choice().pair;
    const int64_t sample = state.choice().sample;
    const int64_t firstRow = sample * (isGradient(pair_) ? state.frustum().pixelsPerSample()
                                                         : state.grid().cellsPerSample());
    for (const int64_t place : comparison->worstPlaces) {
      const int64_t element = comparison->elements[place];
      const int64_t row = firstRow + element / comparison->channels;
      rows_.push_back(
          {{row, element % comparison->channels},
           shown(isGradient(pair_) ? pixelText(state.frustum(), row) : cellText(state.grid(), row)),
           {comparison->firstValues[place], comparison->secondValues[place],
            comparison->difference.values[place]}});
    }
  }
  setItemCount(std::ssize(rows_));
  endResetModel();
}

bev::Whereabouts DifferencesModel::whereaboutsOfRow(int row) const {
  return whereaboutsOf(pair_, rows_[itemOfRow(row)].element);
}

QVariant DifferencesModel::headerData(int section, Qt::Orientation orientation, int role) const {
  QVariant usual = SortedTableModel::headerData(section, orientation, role);
  if (role != Qt::DisplayRole || section == Place || section == Difference) {
    return usual;
  }
  if (section == Channel) {
    return pair_ == bev::Pair::GradDepth ? usual.toString().replace(tr("Channel"), tr("Bin"))
                                         : usual;
  }
  return shown(section == First ? namesOf(pair_).first : namesOf(pair_).second) + usual.toString();
}

double DifferencesModel::sortKeyOf(int64_t item, int column) const {
  const Row& row = rows_[item];
  if (column < First) {
    return static_cast<double>(column == Place ? row.element.row : row.element.channel);
  }
  const double value = row.values.at(column - First);
  if (std::isnan(value)) {
    return HUGE_VAL;
  }
  return column == Difference ? std::abs(value) : value;
}

QString DifferencesModel::textOf(int64_t item, int column) const {
  const Row& row = rows_[item];
  if (column < First) {
    return column == Place ? row.place : QString::number(row.element.channel);
  }
  return shown(fmt::format("{}", row.values.at(column - First)));
}

}  // namespace batchscope::widgets
