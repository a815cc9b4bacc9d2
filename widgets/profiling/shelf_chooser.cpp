#include "widgets/profiling/shelf_chooser.h"

#include <algorithm>
#include <set>

#include <QAbstractItemView>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>

#include "engine/core/natural_order.h"
#include "widgets/common/controls.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/profiling/curve_labels.h"

namespace batchscope::widgets {
namespace {

using profiling::ShelfEntry;

bool agreesBefore(size_t facet, const ShelfEntry& a, const ShelfEntry& b) {
  return std::equal(a.facets.begin(), a.facets.begin() + facet, b.facets.begin());
}

/// Returns the entry that has this value of a facet, and is otherwise most like the open one. Of
/// several it takes the newest.
const ShelfEntry& likestEntry(const std::vector<ShelfEntry>& shelf, const ShelfEntry& open,
                              size_t facet, const std::string& value) {
  const auto likenessOf = [&](const ShelfEntry& entry) {
    std::array<bool, ShelfEntry::facetNames.size() + 1> likeness{entry.facets.at(facet) == value};
    std::ranges::transform(entry.facets, open.facets, likeness.begin() + 1, std::equal_to());
    return likeness;
  };
  return *std::ranges::max_element(shelf, [&](const ShelfEntry& a, const ShelfEntry& b) {
    return likenessOf(a) != likenessOf(b) ? likenessOf(a) < likenessOf(b)
                                          : NaturalOrder()(a.name, b.name);
  });
}

void fitPopup(QComboBox& list) {
  list.view()->setMinimumWidth(
      std::min(list.view()->sizeHintForColumn(0) + 24, 40 * list.fontMetrics().height()));
  list.setToolTip(plainToolTip(list.currentText()));
}

}  // namespace

ShelfChooser::ShelfChooser(ProfilingState& state, QWidget* parent)
    : QWidget(parent), state_(state), form_(new QFormLayout(this)) {
  form_->setContentsMargins(5, 6, 5, 2);
  form_->setVerticalSpacing(4);
  form_->setHorizontalSpacing(8);
  hide();
  // A new survey announces its comparison too.
  connect(&state, &ProfilingState::comparisonChanged, this, &ShelfChooser::showShelf);
}

void ShelfChooser::showShelf() {
  const QString focused =
      isAncestorOf(window()->focusWidget()) ? window()->focusWidget()->objectName() : QString();
  discardRows(*form_);
  if (const ShelfEntry* open = state_.openEntry()) {
    for (size_t facet = 0; facet < open->facets.size(); ++facet) {
      addFacet(*open, facet);
    }
    addCounterparts(*open);
  }
  setVisible(form_->rowCount() > 0);
  if (auto* list = focused.isEmpty() ? nullptr : findChild<QComboBox*>(focused)) {
    list->setFocus();
  }
}

QComboBox* ShelfChooser::addList(const QString& label) {
  QComboBox* list = narrowBox("shelf-" + label.toLower(), label, 4);
  list->setMaxVisibleItems(30);
  form_->addRow(plainLabel(label), list);
  return list;
}

void ShelfChooser::addFacet(const ShelfEntry& open, size_t facet) {
  const std::vector<ShelfEntry>& shelf = state_.survey()->profile->shelf;
  std::set<std::string, NaturalOrder> values;
  bool tells = false;
  for (const ShelfEntry& entry : shelf) {
    tells |= entry.facets.at(facet) != open.facets.at(facet);
    if (agreesBefore(facet, entry, open)) {
      values.insert(entry.facets.at(facet));
    }
  }
  if (!tells || (values.size() == 1 && values.begin()->empty())) {
    return;
  }
  QComboBox* list = addList(shown(ShelfEntry::facetNames.at(facet)));
  for (const std::string& value : values) {
    list->addItem(value.empty() ? tr("(none)") : shown(value),
                  QString::fromStdString(likestEntry(shelf, open, facet, value).name));
  }
  list->setCurrentIndex(
      static_cast<int>(std::distance(values.begin(), values.find(open.facets.at(facet)))));
  fitPopup(*list);
  connect(list, &QComboBox::activated, this,
          [this, list] { Q_EMIT entryChosen(list->currentData().toString().toStdString()); });
}

void ShelfChooser::addCounterparts(const ShelfEntry& open) {
  std::vector<const ShelfEntry*> others;
  for (const ShelfEntry& entry : state_.survey()->profile->shelf) {
    others.insert(others.end(), &entry != &open && entry.op() == open.op() ? 1 : 0, &entry);
  }
  if (others.empty()) {
    return;
  }
  const QString compared =
      state_.comparison() ? QString::fromStdString(state_.comparison()->other->source) : QString();
  QComboBox* list = addList(tr("Against"));
  list->addItem(tr("nothing"), QString());
  for (const ShelfEntry* entry : others) {
    list->addItem(facetsThatDiffer(*entry, open), QString::fromStdString(entry->path));
  }
  if (list->findData(compared) < 0) {
    list->addItem(state_.sourceName(true), compared);
  }
  list->setCurrentIndex(list->findData(compared));
  fitPopup(*list);
  connect(list, &QComboBox::activated, this,
          [this, list] { Q_EMIT counterpartChosen(list->currentData().toString().toStdString()); });
}

const ShelfEntry& firstEntryToShow(const std::vector<const ShelfEntry*>& entries) {
  const ShelfEntry* lastGemm = entries.front();
  for (const ShelfEntry* entry : entries) {
    lastGemm = entry->op() == "gemm" ? entry : lastGemm;
  }
  return *lastGemm;
}

}  // namespace batchscope::widgets
