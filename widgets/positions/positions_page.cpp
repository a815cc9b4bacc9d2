#include "widgets/positions/positions_page.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QSplitter>
#include <QTableView>
#include <QToolButton>

#include "widgets/common/controls.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/tables.h"
#include "widgets/common/theme.h"
#include "widgets/common/view_heading.h"
#include "widgets/positions/curves_view.h"
#include "widgets/positions/frequencies_view.h"
#include "widgets/positions/patches_view.h"
#include "widgets/positions/positions_details.h"
#include "widgets/positions/positions_navigator.h"
#include "widgets/positions/segments_model.h"

namespace batchscope::widgets {
PositionsPage::PositionsPage(PositionsState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      typed_(new QLineEdit),
      shown_(new QComboBox),
      against_(new QComboBox),
      verdict_(new ViewHeading),
      space_(new SpaceView(state)),
      segmentsModel_(new SegmentsModel(state, this)),
      segments_(makeRowTable(*segmentsModel_, tr("Segments"))),
      reason_(placeholderLabel()),
      layoutRow_(makeLayoutRow()),
      placeholder_(makePlaceholder()),
      views_(makeViews()) {
  QVBoxLayout* column = tightColumn(this);
  column->addWidget(layoutRow_);
  column->addWidget(views_, 1);
  column->addWidget(placeholder_, 1);
  showLayout(std::nullopt);
  segments_->setObjectName("segments");
  segments_->setIconSize(QSize(12, 7) * (fontMetrics().height() / 6.0));

  connect(&state, &PositionsState::viewChanged, this, &PositionsPage::showView);
  connect(&state.selection(), &SelectionModel::changed, this, &PositionsPage::followSelection);
  connect(segmentsModel_, &SegmentsModel::modelReset, this, &PositionsPage::followSelection,
          Qt::QueuedConnection);
  connect(segments_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this](const QItemSelection& chosen) {
            if (!following_ && !chosen.isEmpty()) {
              state_.select(
                  state_.prompt().segments[segmentsModel_->itemOfRow(chosen.front().top())].tokens);
            }
          });
  showView();
}

QWidget* PositionsPage::makeLayoutRow() {
  const int line = fontMetrics().height();
  typed_->setObjectName("prompt-layout");
  typed_->setAccessibleName(tr("Prompt layout"));
  typed_->setToolTip(
      tr("text N, image HxW and video TxHxW @SECONDS, parted by commas.\nGrids are in patches."));
  connect(typed_, &QLineEdit::returnPressed, this, [this] { Q_EMIT layoutTyped(typed_->text()); });

  auto* box = new QWidget;
  auto* row = new QHBoxLayout(box);
  row->setContentsMargins(line, 8, line, 0);
  row->addWidget(mutedLabel(tr("Prompt")));
  row->addWidget(typed_, 1);
  return box;
}

QWidget* PositionsPage::makePlaceholder() {
  auto* button = new QPushButton(tr("Type a prompt's layout instead"));
  connect(button, &QPushButton::clicked, this, [this] { Q_EMIT layoutTyped({}); });

  auto* box = new QWidget;
  auto* column = new QVBoxLayout(box);
  column->setSpacing(fontMetrics().height());
  column->addStretch();
  column->addWidget(reason_);
  column->addWidget(button, 0, Qt::AlignHCenter);
  column->addStretch();
  return box;
}

QWidget* PositionsPage::makeViews() {
  QSplitter* tables = splitterOf(Qt::Vertical, segments_, new PatchesView(state_), {3400, 6600});
  QSplitter* lower = splitterOf(Qt::Horizontal, makeSpacePane(), tables, {4700, 5300});
  auto* box = new QWidget;
  QVBoxLayout* column = tightColumn(box);
  column->addLayout(makeChoiceRow());
  column->addWidget(splitterOf(Qt::Vertical, new CurvesView(state_), lower, {3200, 6800}), 1);
  column->addWidget(new FrequenciesView(state_));
  return box;
}

QLayout* PositionsPage::makeChoiceRow() {
  QHBoxLayout* row = controlRow(*this);
  for (const auto& [box, label] : {std::pair{shown_, tr("Show")}, {against_, tr("against")}}) {
    box->setObjectName(box == shown_ ? "shown" : "against");
    box->setAccessibleName(box == shown_ ? tr("Ids to show") : tr("Ids to compare with"));
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    row->addWidget(mutedLabel(label));
    row->addWidget(box);
    connect(box, &QComboBox::activated, this, [this] {
      Q_EMIT choiceChanged(
          {shown_->currentText().toStdString(), against_->currentText().toStdString()});
    });
  }
  row->addWidget(verdict_, 1);
  return row;
}

QWidget* PositionsPage::makeSpacePane() {
  auto* row = new QHBoxLayout;
  row->setContentsMargins(fontMetrics().height(), 6, 8, 0);
  row->setSpacing(4);
  const auto addButton = [row](const QString& name, const QString& text, const QString& meaning,
                               const QString& tip = {}) {
    QToolButton* button = toolButton(name, text, meaning, tip);
    row->addWidget(button);
    return button;
  };
  connect(addButton("corner", tr("3D"), tr("Look from a corner"),
                    tr("Look from a corner (Ctrl+0); drag to turn")),
          &QToolButton::clicked, this, [this] { space_->snapTo(std::nullopt); });
  row->addWidget(mutedLabel(tr(" along")));
  for (int axis = 0; axis < 3; ++axis) {
    const QString name = nameOfAxis(axis);
    connect(addButton("along-" + name, name, tr("Look along %1").arg(name)), &QToolButton::clicked,
            this, [this, axis] { space_->snapTo(axis); });
  }
  row->addStretch();
  QToolButton* isolate = addButton("isolate", tr("Isolate"), tr("Show the selected segment alone"));
  isolate->setCheckable(true);
  connect(isolate, &QToolButton::toggled, space_, &SpaceView::setIsolating);

  return paneOf(row, space_);
}

void PositionsPage::perform(Move move) {
  if (state_.view()) {
    performInPositions(move, state_, *space_);
  }
}

void PositionsPage::showLayout(const std::optional<std::string>& typed) {
  const bool isNew = typed && layoutRow_->isHidden();
  layoutRow_->setVisible(typed.has_value());
  if (const QString text = QString::fromStdString(typed.value_or("")); text != typed_->text()) {
    typed_->setText(text);
  }
  setFocusProxy(typed ? static_cast<QWidget*>(typed_) : space_);
  if (isNew) {
    startTypingIn(*typed_);
  }
}

void PositionsPage::setPlaceholder(const QString& text) {
  reason_->setText(text);
}

void PositionsPage::paintEvent(QPaintEvent* /*event*/) {
  QPainter(this).fillRect(rect(), theme().canvas);
}

void PositionsPage::showView() {
  const std::shared_ptr<const positions::PositionsView> view = state_.view();
  segmentsModel_->setView(view);
  views_->setVisible(view != nullptr);
  placeholder_->setVisible(view == nullptr);
  if (!view) {
    verdict_->setContent({}, {}, {});
    return;
  }
  shown_->clear();
  against_->clear();
  against_->addItem(shown(positions::nothingName));
  for (const std::string& name : view->offered) {
    shown_->addItem(shown(name));
    against_->addItem(shown(name));
  }
  shown_->setCurrentText(shown(view->shown.name));
  against_->setCurrentText(shown(view->against.name));

  verdict_->setContent({}, shown(verdictOf(*view)), [view] { return CurvesView::legendOf(*view); });
}

void PositionsPage::followSelection() {
  const QScopedValueRollback guard(following_, true);
  const IndexRange tokens = state_.selectedTokens();
  const int row = tokens.empty() ? -1 : segmentsModel_->rowOfItem(state_.currentSegment());
  segments_->setCurrentIndex(segmentsModel_->index(row, 0));
  if (!tokens.empty()) {
    state_.tokenAxis().reveal(tokens.begin);
  }
}

}  // namespace batchscope::widgets
