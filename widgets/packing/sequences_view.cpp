#include "widgets/packing/sequences_view.h"

#include <QHBoxLayout>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <QTableView>

#include "widgets/common/tables.h"
#include "widgets/packing/figures_view.h"

namespace batchscope::widgets {

SequencesView::SequencesView(PackingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      model_(new SequencesModel(this)),
      table_(makeRowTable(*model_, tr("Sequences"))) {
  table_->setObjectName("sequences");
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(table_, 4);
  layout->addWidget(new FiguresView(state), 3);
  setFocusProxy(table_);

  connect(&state, &PackingState::viewChanged, this, [this] { model_->setView(state_.view()); });
  connect(model_, &SequencesModel::modelReset, this, &SequencesView::followSelection,
          Qt::QueuedConnection);
  connect(&state.selection(), &SelectionModel::changed, this, &SequencesView::followSelection);
  connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          &SequencesView::selectRows);
  connect(table_, &QTableView::activated, this, [this](const QModelIndex& index) {
    state_.slotAxis().frame(model_->slotsOfRow(index.row()), 1);
  });
}

void SequencesView::showEvent(QShowEvent* /*event*/) {
  followSelection();
}

void SequencesView::followSelection() {
  if (!isVisible()) {
    return;
  }
  const QScopedValueRollback guard(following_, true);
  const IndexRange slots = state_.slotsOf(state_.selection().current());
  const int row =
      slots.empty()
          ? -1
          : model_->rowOfItem(state_.view()->spans.sequences[state_.view()->spans.at(slots.begin)]);
  table_->setCurrentIndex(model_->index(row, 0));
}

void SequencesView::selectRows(const QItemSelection& rows) {
  if (!following_ && !rows.isEmpty()) {
    state_.selection().select({Space::Slots, model_->slotsOfRow(rows.front().top())});
  }
}

}  // namespace batchscope::widgets
