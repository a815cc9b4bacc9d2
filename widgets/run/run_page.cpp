#include "widgets/run/run_page.h"

#include <QCheckBox>

#include "widgets/common/controls.h"
#include "widgets/common/layouts.h"
#include "widgets/common/minimap.h"
#include "widgets/run/files_table.h"

namespace batchscope::widgets {

RunPage::RunPage(RunState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      heading_(new ViewHeading),
      follow_(new QCheckBox(tr("Follow"))),
      plot_(new RunPlot(state)) {
  follow_->setObjectName("follow");
  follow_->setToolTip(tr("Keep looking for new and rewritten files"));
  auto* minimap = new Minimap(state.axis(), [&state](const LaneFrame& frame) {
    if (state.run()) {
      paintRunOverview(frame, *state.run());
    }
  });
  minimap->setTitle(tr("whole run"));
  auto* table = new FilesTable(state);

  auto* head = new QHBoxLayout;
  head->setContentsMargins(0, 4, fontMetrics().height(), 0);
  head->addWidget(heading_, 1);
  head->setSpacing(fontMetrics().height() / 2);
  head->addWidget(makeOriginalButton());
  head->addWidget(follow_);
  auto* upper = new QWidget;
  QVBoxLayout* column = tightColumn(upper);
  column->addLayout(head);
  column->addWidget(minimap);
  column->addWidget(plot_, 1);
  tightColumn(this)->addWidget(splitterOf(Qt::Vertical, upper, table, {7200, 2800}));
  setFocusProxy(plot_);

  connect(plot_, &RunPlot::openRequested, this, &RunPage::openRequested);
  connect(table, &FilesTable::openRequested, this, &RunPage::openRequested);
  connect(&state, &RunState::changed, this, [&state, minimap, table] {
    minimap->setVisible(state.axis().length() > 0);
    minimap->refresh();
    table->setVisible(state.run() && !state.run()->files.empty());
  });
}

QWidget* RunPage::makeOriginalButton() {
  QToolButton* button = toolButton("original", tr("Go to Original"),
                                   tr("Go to the dump that the selected one repeats"));
  const auto originalOfSelected = [this]() -> int64_t {
    const std::optional<int64_t> file = state_.selectedFile();
    return file && state_.run() ? state_.run()->files[*file].original : -1;
  };
  const auto refresh = [this, button, originalOfSelected] {
    button->setVisible(state_.run() && !state_.run()->repeats.empty());
    button->setEnabled(originalOfSelected() >= 0);
  };
  connect(&state_, &RunState::changed, this, refresh);
  connect(&state_.selection(), &SelectionModel::changed, this, refresh);
  connect(button, &QToolButton::clicked, this, [this, originalOfSelected] {
    const int64_t original = originalOfSelected();
    state_.setFilter({});
    state_.selectFile(original);
  });
  button->hide();
  return button;
}

void RunPage::showStatus(const QString& status) {
  const bool hasHint = status.isEmpty() && state_.axis().length() > 0;
  heading_->setContent(
      tr("Run"), hasHint ? tr("click to open a batch, drag to zoom") : status,
      [this] { return state_.run() ? legendOfRun(*state_.run()) : std::vector<LegendEntry>(); });
}

}  // namespace batchscope::widgets
