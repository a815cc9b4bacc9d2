#include "widgets/bev/compare_pane.h"

#include <algorithm>
#include <cmath>

#include <QGridLayout>
#include <QHeaderView>
#include <QTableView>

#include "engine/core/text.h"
#include "widgets/bev/camera_panels.h"
#include "widgets/bev/differences_model.h"
#include "widgets/bev/map_view.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/tables.h"
#include "widgets/common/theme.h"
#include "widgets/common/view_heading.h"

namespace batchscope::widgets {

ComparePane::ComparePane(BevState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      pair_(new QComboBox),
      worst_(new QPushButton(tr("Worst element"))),
      cure_(new QPushButton),
      verdict_(plainLabel({})) {
  auto* three = new QWidget;
  auto* grid = new QGridLayout(three);
  grid->setContentsMargins({});
  grid->setSpacing(0);
  const std::array names{"first", "second", "difference"};
  const std::array shows{Shows::First, Shows::Second, Shows::Difference};
  for (int place = 0; place < std::ssize(shows); ++place) {
    QStackedWidget* stack = pictures_.at(place) = new QStackedWidget;
    stack->addWidget(new MapView(state, shows.at(place)));
    stack->addWidget(new CameraPanels(state, shows.at(place)));
    stack->widget(0)->setObjectName(names.at(place));
    stack->widget(1)->setObjectName(names.at(place));
    headings_.at(place) = new ViewHeading;
    grid->addWidget(headings_.at(place), 0, place);
    grid->addWidget(stack, 1, place);
    grid->setColumnStretch(place, 1);
  }
  verdict_->setObjectName("verdict");
  verdict_->setWordWrap(true);
  verdict_->setContentsMargins(fontMetrics().height(), 8, fontMetrics().height(), 4);
  QVBoxLayout* column = tightColumn(this);
  column->addLayout(makeRow());
  column->addWidget(verdict_);
  column->addWidget(splitterOf(Qt::Vertical, three, makeTable(), {7000, 3000}), 1);

  connect(&state, &BevState::resultChanged, this, &ComparePane::showResult);
}

QLayout* ComparePane::makeRow() {
  pair_->setObjectName("pair");
  pair_->setAccessibleName(tr("What to compare"));
  pair_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  worst_->setObjectName("worst");
  worst_->setToolTip(
      tr("Go to the largest difference of all samples, levels and channels (Shift+F7)"));
  cure_->setObjectName("apply-cause");
  connect(pair_, &QComboBox::activated, this, [this] {
    state_.choose(&bev::Choice::pair, static_cast<bev::Pair>(pair_->currentData().toInt()));
  });
  connect(worst_, &QPushButton::clicked, this, &ComparePane::worstRequested);
  connect(cure_, &QPushButton::clicked, this, [this] {
    if (const std::optional<Cure> cure = finding() != nullptr ? finding()->cure : std::nullopt) {
      Q_EMIT cureRequested(*cure);
    }
  });
  QHBoxLayout* row = controlRow(*this);
  row->addWidget(mutedLabel(tr("Compare")));
  row->addWidget(pair_);
  row->addWidget(worst_);
  row->addWidget(cure_);
  row->addStretch();
  return row;
}

QWidget* ComparePane::makeTable() {
  auto* model = new DifferencesModel(state_, this);
  QTableView* table = makeRowTable(*model, tr("Largest differences"));
  table->setObjectName("differences");
  table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  table->horizontalHeader()->setSectionResizeMode(DifferencesModel::Place,
                                                  QHeaderView::ResizeToContents);
  table->sortByColumn(DifferencesModel::Difference, Qt::DescendingOrder);
  connect(table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this, model](const QItemSelection& chosen) {
            if (!chosen.isEmpty()) {
              state_.select(model->whereaboutsOfRow(chosen.front().top()));
            }
          });
  return table;
}

const Finding* ComparePane::finding() const {
  return comparedFinding(state_.view(), state_.choice().pair);
}

void ComparePane::showResult() {
  if (!state_.hasResult()) {
    return;
  }
  pair_->clear();
  for (const bev::Pair pair : pairsOf(state_.view())) {
    pair_->addItem(shown(namesOf(pair).both), static_cast<int>(pair));
  }
  pair_->setCurrentIndex(pair_->findData(static_cast<int>(state_.wanted().pair)));
  pair_->setEnabled(pair_->count() > 0);
  worst_->setEnabled(pair_->count() > 0);
  for (QStackedWidget* stack : pictures_) {
    stack->setCurrentIndex(isGradient(state_.choice().pair) ? 1 : 0);
  }
  setFocusProxy(pictures_.back()->currentWidget());
  const std::optional<Cure> cure = finding() != nullptr ? finding()->cure : std::nullopt;
  cure_->setVisible(cure.has_value());
  cure_->setText(cure ? withoutMnemonic(shown(cure->label)) : QString());
  showVerdict();
}

void ComparePane::showVerdict() {
  const std::optional<bev::Comparison>& comparison = state_.pictures().comparison;
  if (!comparison) {
    verdict_->setText(
        pair_->count() > 0 ? QString() : tr("There is nothing to compare without depth and feat."));
    for (ViewHeading* heading : headings_) {
      heading->setContent({}, {}, {});
    }
    return;
  }
  const bev::Choice& choice = state_.choice();
  const bev::Layer& difference = comparison->difference;
  const bool isEqual = comparison->worstPlaces.empty();
  const double largest = std::max(difference.most, -difference.least);
  const QString layer =
      shown(nameOf(isGradient(choice.pair) ? bev::MapLayer::Norm : choice.mapLayer));
  headings_[0]->setContent(shown(namesOf(choice.pair).first), layer, {});
  headings_[1]->setContent(shown(namesOf(choice.pair).second), layer, {});
  QString size = isEqual ? tr("none") : tr("up to %1").arg(shortNumber(largest));
  if (difference.nonFinite > 0) {
    size = tr("NaN or Inf at %1").arg(shown(counted(difference.nonFinite, "place"))) +
           (largest > 0 ? tr(", else %1").arg(size) : "");
  }
  const QString where = state_.grid().samples > 1 ? tr(" in sample %1").arg(choice.sample) : "";
  headings_[2]->setContent(tr("difference"), size + where, {});
  if (finding() != nullptr) {
    verdict_->setText(shown(finding()->message) + '.');
  } else {
    verdict_->setText(isEqual ? tr("What is shown%1 is equal in every element.").arg(where)
                              : tr("The difference%1 is %2.").arg(where, size));
  }
}

}  // namespace batchscope::widgets
