#include "widgets/tensors/tensors_page.h"

#include <QButtonGroup>
#include <QLineEdit>
#include <QPainter>
#include <QSplitter>
#include <QToolButton>
#include <QVBoxLayout>

#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

QToolButton* addToolButton(QLayout& row, const char* name, const QString& text,
                           const QString& tip) {
  auto* button = new QToolButton;
  button->setObjectName(name);
  button->setText(text);
  button->setToolTip(tip);
  row.addWidget(button);
  return button;
}

void addChoice(QButtonGroup& group, QToolButton* button) {
  button->setCheckable(true);
  button->setChecked(true);
  group.addButton(button, static_cast<int>(group.buttons().size()));
}

QWidget* paneOf(QLayout* row, QWidget* body) {
  auto* pane = new QWidget;
  QVBoxLayout* layout = tightColumn(pane);
  if (row != nullptr) {
    layout->addLayout(row);
  }
  layout->addWidget(body, 1);
  return pane;
}

bool hasDifferenceMap(const TensorItem& item) {
  return item.diff && item.diff->status != tensors::DiffStatus::Shape;
}

}  // namespace

TensorsPage::TensorsPage(TensorTreeModel& model, QWidget* parent)
    : QWidget(parent),
      model_(model),
      filter_(new QLineEdit),
      tree_(new TensorTreeView(model)),
      axes_(new AxesBar),
      viewer_(new SliceViewer),
      sides_(new QButtonGroup(this)),
      comparing_(new QWidget) {
  auto* splitter = new QSplitter(Qt::Vertical);
  splitter->addWidget(paneOf(makeTreeRow(), tree_));
  splitter->addWidget(paneOf(makeViewerRow(), viewer_));
  splitter->setChildrenCollapsible(false);
  splitter->setSizes({3500, 6500});
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(splitter);
  setFocusProxy(viewer_);

  connect(tree_, &TensorTreeView::itemChosen, this, &TensorsPage::showCurrentItem);
  connect(axes_, &AxesBar::choiceChanged, this, &TensorsPage::sliceWanted);
  connect(sides_, &QButtonGroup::idClicked, this, &TensorsPage::sliceWanted);
}

QLayout* TensorsPage::makeTreeRow() {
  filter_->setPlaceholderText(tr("Find a name"));
  filter_->setAccessibleName(filter_->placeholderText());
  filter_->setProperty("boxed", true);
  filter_->setClearButtonEnabled(true);
  filter_->setMaximumWidth(16 * fontMetrics().height());
  connect(filter_, &QLineEdit::textChanged, tree_, &TensorTreeView::filterByName);

  auto* buttons = new QHBoxLayout(comparing_);
  buttons->setContentsMargins({});
  buttons->setSpacing(2);
  addChoice(*sides_, addToolButton(*buttons, "side-a", "A", tr("The first dump's values")));
  addChoice(*sides_, addToolButton(*buttons, "side-b", "B", tr("The second dump's values")));
  addChoice(*sides_, addToolButton(*buttons, "side-difference", "A − B",
                                   tr("Where they differ, and by how much")));
  buttons->addSpacing(10);
  QToolButton* first =
      addToolButton(*buttons, "first", tr("First"), tr("Go to the first difference"));
  QToolButton* worst =
      addToolButton(*buttons, "worst", tr("Worst"), tr("Go to the largest difference"));
  connect(first, &QToolButton::clicked, this, [this] { perform(Move::FirstDifference); });
  connect(worst, &QToolButton::clicked, this, [this] { perform(Move::WorstDifference); });
  needDifferences_ = {first, worst};
  comparing_->hide();

  auto* row = new QHBoxLayout;
  row->setContentsMargins(14, 8, 14, 4);
  row->addWidget(filter_, 1);
  row->addStretch();
  row->addWidget(comparing_);
  return row;
}

QLayout* TensorsPage::makeViewerRow() {
  auto* row = new QHBoxLayout;
  row->setContentsMargins(14, 8, 14, 0);
  row->setSpacing(2);
  row->addWidget(axes_, 1);
  auto* forms = new QButtonGroup(this);
  addChoice(*forms,
            addToolButton(*row, "as-heat-map", tr("Heat map"), tr("Show the values as colours")));
  addChoice(*forms, addToolButton(*row, "as-table", tr("Table"), tr("Show the values as numbers")));
  forms->button(0)->setChecked(true);
  for (QAbstractButton* button : forms->buttons()) {
    row->setAlignment(button, Qt::AlignTop);
  }
  connect(forms, &QButtonGroup::idClicked, this,
          [this](int form) { viewer_->showAsTable(form == 1); });
  return row;
}

void TensorsPage::paintEvent(QPaintEvent* /*event*/) {
  QPainter(this).fillRect(rect(), theme().canvas);
}

Side TensorsPage::side() const {
  const TensorItem& item = currentItem();
  const auto asked = static_cast<Side>(sides_->checkedId());
  if (!item.a || !item.b) {
    return item.b ? Side::B : Side::A;
  }
  return asked == Side::Difference && !hasDifferenceMap(item) ? Side::A : asked;
}

const Tensor* TensorsPage::shownTensor() const {
  const TensorItem& item = currentItem();
  return side() == Side::B && item.b ? &*item.b : item.tensor();
}

void TensorsPage::chooseItem(int item) {
  if (!tree_->showsItem(item)) {
    filter_->clear();
  }
  tree_->chooseItem(item);
}

void TensorsPage::showCurrentItem() {
  const TensorItem& item = currentItem();
  pendingIndex_.reset();
  comparing_->setVisible(item.diff != nullptr);
  sides_->button(static_cast<int>(Side::Difference))->setEnabled(hasDifferenceMap(item));
  for (QWidget* button : needDifferences_) {
    button->setEnabled(item.diff && item.diff->differences.count > 0);
  }
  const bool isNew = std::exchange(shownName_, item.name) != item.name;
  // Any other slice may be all equal.
  if (isNew && item.diff && item.diff->differences.count > 0) {
    axes_->setShape(item.diff->a.shape());
    axes_->showIndex(indexOfFlat(item.diff->differences.first, item.diff->a.shape()));
  }
  Q_EMIT sliceWanted();
}

void TensorsPage::goToElement(int64_t flatIndex) {
  const Shape& shape = shownTensor()->shape();
  pendingIndex_ = indexOfFlat(flatIndex, shape);
  axes_->setShape(shape);
  axes_->showIndex(*pendingIndex_);
  Q_EMIT sliceWanted();
}

void TensorsPage::showSlice(ShownSlice slice) {
  const tensors::SliceChoice choice = slice.choice;
  viewer_->setSlice(std::move(slice));
  const std::optional<std::vector<int64_t>> index = std::exchange(pendingIndex_, std::nullopt);
  if (index && viewer_->slice().table && index->size() == choice.index.size()) {
    const auto placeOn = [&index](int axis) {
      return axis == tensors::noAxis ? 0 : index->at(axis);
    };
    viewer_->heatMap().goTo(placeOn(choice.rowAxis), placeOn(choice.columnAxis));
  }
}

void TensorsPage::perform(Move move) {
  const std::shared_ptr<const tensors::TensorDiff> diff = currentItem().diff;

  if (move == Move::Find) {
    filter_->setFocus();
    filter_->selectAll();
  } else if (move == Move::NextFinding || move == Move::PreviousFinding) {
    stepToOddItem(move == Move::NextFinding ? 1 : -1);
  } else if (move == Move::FirstDifference || move == Move::WorstDifference) {
    if (diff && diff->differences.count > 0) {
      goToElement(move == Move::FirstDifference ? diff->differences.first
                                                : diff->differences.worst);
    }
  } else {
    viewer_->perform(move);
  }
}

/// To the next tensor that differs; without a comparison, to the next one's first NaN or Inf.
void TensorsPage::stepToOddItem(int direction) {
  const std::vector<TensorItem>& items = model_.items();
  const bool comparing = !tree_->isColumnHidden(TensorTreeModel::VerdictColumn);
  const auto count = static_cast<int>(items.size());
  for (int steps = 1; steps <= count; ++steps) {
    const int place = (tree_->currentItem() + direction * steps + count) % count;
    const TensorItem& item = items[place];
    if (comparing && item.differs && !item.verdict.empty()) {
      chooseItem(place);
      return;
    }
    if (!comparing && item.statistics && item.statistics->moments.nonFinite() > 0) {
      chooseItem(place);
      goToElement(item.statistics->moments.firstNonFinite);
      return;
    }
  }
}

}  // namespace batchscope::widgets
