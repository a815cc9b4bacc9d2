#include "widgets/profiling/curve_browser.h"

#include <algorithm>
#include <set>

#include <QComboBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QTimer>
#include <QTreeView>

#include "engine/core/text.h"
#include "widgets/common/controls.h"
#include "widgets/common/layouts.h"
#include "widgets/common/natural_order.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/telling_elision.h"

namespace batchscope::widgets {

CurveBrowser::CurveBrowser(ProfilingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      shelf_(new ShelfChooser(state, this)),
      model_(new CurveTreeModel(this)),
      words_(filterField("curve-filter", tr("Filter curves"), tr("Filter, by words or KEY=VALUE"))),
      keyChoices_(new QFormLayout),
      tally_(mutedLabel({})),
      tree_(new QTreeView) {
  const int line = fontMetrics().height();
  tree_->setObjectName("curve-tree");
  tree_->setAccessibleName(tr("Tables and curves"));
  tree_->setModel(model_);
  tree_->setHeaderHidden(true);
  tree_->setItemDelegateForColumn(0, new TellingDelegate(this));
  tree_->setUniformRowHeights(true);
  tree_->setIndentation(line * 3 / 4);
  tree_->setIconSize(QSize(1, 1) * fontMetrics().ascent());
  tree_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  tree_->header()->setStretchLastSection(false);
  tree_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  tree_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  tree_->header()->setResizeContentsPrecision(50);

  auto* filters = new QVBoxLayout;
  filters->setContentsMargins(5, 6, 5, 6);
  filters->setSpacing(5);
  filters->addWidget(words_);
  filters->addWidget(tally_);
  keyChoices_->setContentsMargins(5, 8, 5, 0);
  keyChoices_->setVerticalSpacing(4);
  keyChoices_->setHorizontalSpacing(8);
  // The keys come last, so that the tree stays under the pointer when another table has more.
  QVBoxLayout* column = tightColumn(this);
  column->addWidget(shelf_);
  column->addLayout(filters);
  column->addWidget(tree_, 1);
  column->addLayout(keyChoices_);

  connect(words_, &QLineEdit::textEdited, this, [this](const QString& text) {
    filter_.words = text.toStdString();
    applyFilter();
  });
  connect(tree_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          &CurveBrowser::takeSelection);
  connect(&state, &ProfilingState::surveyChanged, this, &CurveBrowser::showSurvey);
  connect(&state, &ProfilingState::tableChanged, this, &CurveBrowser::showKeyChoices);
  connect(&state, &ProfilingState::curvesChanged, this, &CurveBrowser::followState);
}

void CurveBrowser::focusFilter() {
  startTypingIn(*words_);
}

void CurveBrowser::showSurvey() {
  if (!state_.survey()) {
    filter_ = {};
    words_->clear();
  }
  rebuildTree();
}

void CurveBrowser::showKeyChoices() {
  constexpr int mostKeys = 7;
  discardRows(*keyChoices_);
  if (!state_.hasTable()) {
    return;
  }
  const profiling::Table& table = state_.table();
  for (size_t key = 0; key < table.keyNames.size(); ++key) {
    const std::string& name = table.keyNames[key];
    const bool tells = std::ranges::count(table.tellingKeys, key) > 0;
    if (!filter_.values.contains(name) && (!tells || keyChoices_->rowCount() >= mostKeys)) {
      continue;
    }
    std::set<std::string, decltype(&isNaturallyBefore)> values(isNaturallyBefore);
    for (const profiling::Curve& curve : table.curves) {
      values.insert(curve.key[key]);
    }
    QComboBox* box = narrowBox("key-" + shown(name), shown(name), 4);
    box->setItemDelegate(new TellingDelegate(box));
    box->addItem(tr("any"));
    for (const std::string& value : values) {
      box->addItem(value.empty() ? tr("(blank)") : shown(value));
      if (filter_.values.contains(name) && filter_.values[name] == value) {
        box->setCurrentIndex(box->count() - 1);
      }
    }
    connect(box, &QComboBox::activated, this, [this, name, values](int index) {
      filter_.values.erase(name);
      if (index > 0) {
        filter_.values[name] = *std::next(values.begin(), index - 1);
      }
      applyFilter();
    });
    QLabel* label = plainLabel(
        fontMetrics().elidedText(shown(name), Qt::ElideMiddle, 8 * fontMetrics().height()));
    label->setToolTip(plainToolTip(shown(name)));
    keyChoices_->addRow(label, box);
  }
}

void CurveBrowser::rebuildTree() {
  constexpr int64_t fewCurves = 30;
  const QScopedValueRollback guard(isSyncing_, true);
  model_->setContent(state_.survey(), filter_);
  state_.setFilter(filter_, !filter_.isEmpty() && model_->rowCount() == 0);
  if (model_->curveCount() <= fewCurves) {
    tree_->expandAll();
  }
  tally_->setVisible(!filter_.isEmpty());
  if (state_.survey()) {
    tally_->setText(tr("%1 of %2")
                        .arg(shown(grouped(model_->curveCount())),
                             shown(counted(state_.survey()->profile->summary().curves, "curve"))));
  }
}

/// The curves that pass are drawn, so the filters are also a way to choose curves.
void CurveBrowser::applyFilter() {
  rebuildTree();
  const QModelIndex current = model_->indexOf(state_.place().table, {});
  const QModelIndex table = current.isValid() ? current : model_->index(0, 0);
  tree_->expand(table);
  tree_->setCurrentIndex(table);
}

void CurveBrowser::followState() {
  if (isSyncing_ || !state_.hasTable()) {
    return;
  }
  const ProfilePlace& place = state_.place();
  if (state_.isFilteredOut() && place.curves.empty()) {
    return;
  }
  if (!model_->indexOf(place.table, place.curves).isValid()) {
    filter_ = {};
    words_->clear();
    showKeyChoices();
    rebuildTree();
  }
  const QScopedValueRollback guard(isSyncing_, true);
  const QModelIndex index = model_->indexOf(place.table, place.curves);
  tree_->selectionModel()->setCurrentIndex(
      index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  tree_->expand(index);
  tree_->scrollTo(index);
  // Scroll again once the lists of keys below the tree have taken their room.
  QTimer::singleShot(0, tree_, [this] { tree_->scrollTo(tree_->currentIndex()); });
}

void CurveBrowser::takeSelection() {
  const QModelIndexList selected = tree_->selectionModel()->selectedRows();
  if (isSyncing_ || selected.isEmpty()) {
    return;
  }
  // Only curves of one table share their axes.
  const int64_t table = model_->tableAt(selected.back());
  std::set<int64_t> curves;
  for (const QModelIndex& index : selected) {
    if (model_->tableAt(index) == table) {
      curves.insert(model_->curvesAt(index).begin(), model_->curvesAt(index).end());
    }
  }
  const QScopedValueRollback guard(isSyncing_, true);
  state_.chooseCurves(table, {curves.begin(), curves.end()});
}

}  // namespace batchscope::widgets
