#include "widgets/tensors/tensors_page.h"

#include <algorithm>

#include <QButtonGroup>
#include <QLineEdit>
#include <QPainter>
#include <QShowEvent>
#include <QSplitter>
#include <QTimer>
#include <QToolButton>
#include <QVBoxLayout>

#include "widgets/common/controls.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

constexpr int pictureForm = 2;

void addChoice(QButtonGroup& group, QLayout& row, QToolButton* button) {
  button->setCheckable(true);
  button->setChecked(group.buttons().isEmpty());
  group.addButton(button, static_cast<int>(group.buttons().size()));
  row.addWidget(button);
}

bool hasDifferenceMap(const TensorItem& item) {
  return item.diff && item.diff->status != tensors::DiffStatus::Shape;
}

}  // namespace

TensorsPage::TensorsPage(TensorTreeModel& model, QWidget* parent)
    : QWidget(parent),
      model_(model),
      filter_(filterField("tensor-filter", tr("Find a name"), tr("Find a name"))),
      tree_(new TensorTreeView(model)),
      axes_(new AxesBar),
      viewer_(new SliceViewer),
      pictures_(new PicturesViewer),
      sides_(new QButtonGroup(this)),
      forms_(new QButtonGroup(this)),
      comparing_(new QWidget) {
  QWidget* upper = paneOf(makeTreeRow(), tree_);
  auto* forms = new QWidget;
  QVBoxLayout* stack = tightColumn(forms);
  stack->addWidget(viewer_);
  stack->addWidget(pictures_);
  pictures_->hide();
  QSplitter* splitter =
      splitterOf(Qt::Vertical, upper, paneOf(makeViewerRow(), forms), {3500, 6500});
  splitter->setChildrenCollapsible(false);
  tightColumn(this)->addWidget(splitter);
  setFocusProxy(viewer_);

  connect(tree_, &TensorTreeView::itemChosen, this, &TensorsPage::showCurrentItem);
  connect(axes_, &AxesBar::choiceChanged, this, &TensorsPage::sliceWanted);
  connect(sides_, &QButtonGroup::idClicked, this, [this](int side) {
    askedSide_ = static_cast<Side>(side);
    Q_EMIT sliceWanted();
  });
}

QLayout* TensorsPage::makeTreeRow() {
  filter_->setMaximumWidth(16 * fontMetrics().height());
  connect(filter_, &QLineEdit::textChanged, tree_, &TensorTreeView::filterByName);

  auto* buttons = new QHBoxLayout(comparing_);
  buttons->setContentsMargins({});
  buttons->setSpacing(2);
  addChoice(*sides_, *buttons,
            toolButton("side-a", "A", tr("Show A"), tr("The first dump's values")));
  addChoice(*sides_, *buttons,
            toolButton("side-b", "B", tr("Show B"), tr("The second dump's values")));
  addChoice(*sides_, *buttons,
            toolButton("side-difference", "A − B", tr("Show A − B"),
                       tr("Where they differ, and by how much")));
  QToolButton* first = toolButton("first", tr("First"), tr("Go to the first difference"));
  QToolButton* worst = toolButton("worst", tr("Worst"), tr("Go to the largest difference"));
  buttons->addSpacing(10);
  buttons->addWidget(first);
  buttons->addWidget(worst);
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
  QSizePolicy keepsRoom = axes_->sizePolicy();
  keepsRoom.setRetainSizeWhenHidden(true);
  axes_->setSizePolicy(keepsRoom);
  addChoice(*forms_, *row,
            toolButton("as-heat-map", tr("Heat map"), tr("Show as a heat map"),
                       tr("Show the values as colours (F6)")));
  addChoice(*forms_, *row,
            toolButton("as-table", tr("Table"), tr("Show as a table"),
                       tr("Show the values as numbers (F6)")));
  addChoice(*forms_, *row,
            toolButton("as-picture", tr("Picture"), tr("Show as a picture"),
                       tr("Undo the normalisation, and show the images (F6)")));
  forms_->button(pictureForm)->hide();
  for (QAbstractButton* button : forms_->buttons()) {
    row->setAlignment(button, Qt::AlignTop);
  }
  connect(forms_, &QButtonGroup::idClicked, this, [this](int form) {
    wantsPictures_ = form == pictureForm || (wantsPictures_ && !pictures_->store().summary());
    showForm(form);
  });
  return row;
}

void TensorsPage::showForm(int form) {
  forms_->button(form)->setChecked(true);
  formOfValues_ = form == pictureForm ? formOfValues_ : form;
  viewer_->showAsTable(formOfValues_ == 1);
  viewer_->setVisible(form != pictureForm);
  axes_->setVisible(form != pictureForm);
  pictures_->setVisible(form == pictureForm);
  setFocusProxy(form == pictureForm ? static_cast<QWidget*>(pictures_) : viewer_);
}

void TensorsPage::offerPictures(std::shared_ptr<const pixels::PixelsSummary> pictures) {
  forms_->button(pictureForm)->setVisible(pictures != nullptr);
  showForm(pictures && wantsPictures_ && !pendingIndex_ ? pictureForm : formOfValues_);
  pictures_->setSummary(std::move(pictures));
}

void TensorsPage::paintEvent(QPaintEvent* /*event*/) {
  QPainter(this).fillRect(rect(), theme().canvas);
}

/// Once it has shown a page, a tab widget gives the focus to the page's first field. This moves it
/// on to the viewer.
void TensorsPage::showEvent(QShowEvent* event) {
  if (!event->spontaneous()) {
    QTimer::singleShot(0, this, [this] {
      if (filter_->hasFocus()) {
        setFocus();
      }
    });
  }
}

Side TensorsPage::side() const {
  const TensorItem& item = currentItem();

  if (!item.a || !item.b) {
    return item.b ? Side::B : Side::A;
  }
  return askedSide_ == Side::Difference && !hasDifferenceMap(item) ? Side::A : askedSide_;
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
  sides_->button(static_cast<int>(side()))->setChecked(true);
  for (QWidget* button : needDifferences_) {
    button->setEnabled(item.diff && item.diff->differences.count > 0);
  }
  const bool isNew = std::exchange(shownName_, item.name) != item.name;
  // Open the slice of the first difference, since any other slice may be all equal.
  if (isNew && item.diff && item.diff->differences.count > 0) {
    axes_->setShape(item.diff->a.shape());
    axes_->showIndex(indexOfFlat(item.diff->differences.first, item.diff->a.shape()));
  }
  Q_EMIT sliceWanted();
}

QString TensorsPage::reasonForNoValues() const {
  const std::vector<TensorItem>& items = model_.items();
  if (const Tensor* tensor = shownTensor()) {
    return tensor->size() == 0 ? tr("This tensor has no elements.")
                               : tr("This tensor could not be read.");
  }
  if (std::ranges::any_of(items, [](const TensorItem& item) { return item.tensor() != nullptr; })) {
    return tr("Choose a tensor above.");
  }
  return items.size() > 1 ? tr("This dump holds no tensors, only the values that are listed above.")
                          : QString();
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
  viewer_->heatMap().setPlaceholder(reasonForNoValues());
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
    startTypingIn(*filter_);
  } else if (move == Move::NextView) {
    forms_->button((forms_->checkedId() + 1) % (pictures_->store().summary() ? 3 : 2))->click();
  } else if (move == Move::NextFinding || move == Move::PreviousFinding) {
    stepToOddItem(directionOf(move));
  } else if (move == Move::FirstDifference || move == Move::WorstDifference) {
    if (diff && diff->differences.count > 0) {
      goToElement(move == Move::FirstDifference ? diff->differences.first
                                                : diff->differences.worst);
    }
  } else {
    viewer_->perform(move);
  }
}

/// Steps to the next tensor that differs. Without a comparison, it steps to the first NaN or Inf of
/// the next tensor that has one.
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
