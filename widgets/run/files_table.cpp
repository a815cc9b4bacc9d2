#include "widgets/run/files_table.h"

#include <algorithm>
#include <cmath>

#include <QScopedValueRollback>
#include <QTableView>

#include "engine/core/text.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/severity_icon.h"
#include "widgets/common/sorted_table_model.h"
#include "widgets/common/tables.h"
#include "widgets/run/run_details.h"

namespace batchscope::widgets {

class FilesTable::Model final : public SortedTableModel {
 public:
  enum Field : uint8_t {
    Name,
    Step,
    Rank,
    Shard,
    Sequences,
    Tokens,
    Trained,
    Padding,
    Longest,
    Findings
  };

  explicit Model(QObject* parent)
      : SortedTableModel({{tr("File"), false},
                          {tr("Step")},
                          {tr("Rank")},
                          {tr("Shard")},
                          {tr("Sequences")},
                          {tr("Tokens")},
                          {tr("Trained")},
                          {tr("Padding")},
                          {tr("Longest")},
                          {tr("Findings"), false}},
                         parent) {}

  void take(const RunState& state) {
    beginResetModel();
    run_ = state.run();
    files_ = state.listed();
    setItemCount(std::ssize(files_));
    endResetModel();
  }

  int64_t fileOfRow(int row) const { return files_[itemOfRow(row)]; }

  int rowOfFile(int64_t file) const {
    const auto found = std::ranges::lower_bound(files_, file);
    return found != files_.end() && *found == file ? rowOfItem(found - files_.begin()) : -1;
  }

 protected:
  double sortKeyOf(int64_t item, int column) const override {
    if (column == Name) {
      return static_cast<double>(item);
    }
    if (column == Findings) {
      const std::optional<Severity> worst = run_->worstOf(files_[item]);
      return worst ? -static_cast<int>(*worst) : 1;
    }
    const std::optional<int64_t> count = countOf(item, column);
    return count ? static_cast<double>(*count) : shareOf(item, column);
  }

  QString textOf(int64_t item, int column) const override {
    if (column == Name) {
      return shown(run_->shortNameOf(files_[item]));
    }
    if (column == Findings) {
      return shown(run_->remarkOn(files_[item]));
    }
    if (const auto& shard = fileOf(item).record->shard; shard && column == Shard) {
      return tr("%1 of %2").arg(shard->index).arg(shard->count);
    }
    const std::optional<int64_t> count = countOf(item, column);
    return shown(count ? grouped(*count) : shareText(shareOf(item, column)));
  }

  QVariant decorationOf(int64_t item, int column) const override {
    const std::optional<Severity> worst = run_->worstOf(files_[item]);
    return column == Findings && worst ? severityIcon(*worst) : QVariant();
  }

 private:
  const audit::RunFile& fileOf(int64_t item) const { return run_->files[files_[item]]; }

  std::optional<int64_t> countOf(int64_t item, int column) const {
    const audit::SharedRecord& record = fileOf(item).record;
    const Place& place = fileOf(item).place;
    switch (column) {
      case Step:
        return place.step;
      case Rank:
        return place.rank;
      case Shard: {
        const std::optional<audit::ShardOfGroup>& shard = record->shard;
        return shard ? std::optional(shard->index) : std::nullopt;
      }
      case Sequences:
        return record->figures.sequences;
      case Tokens:
        return record->figures.tokens;
      case Longest:
        return record->figures.longest;
      default:
        return std::nullopt;
    }
  }

  double shareOf(int64_t item, int column) const {
    const Figures& figures = fileOf(item).record->figures;
    if (column == Trained) {
      return figures.trainedShare();
    }
    return column == Padding ? figures.paddingShare() : std::nan("");
  }

  std::shared_ptr<const audit::Run> run_;
  std::vector<int64_t> files_;
};

FilesTable::FilesTable(RunState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      model_(new Model(this)),
      view_(makeRowTable(*model_, tr("The run's files"))) {
  tightColumn(this)->addWidget(view_);

  connect(&state, &RunState::changed, this, &FilesTable::takeFiles);
  connect(&state.selection(), &SelectionModel::changed, this, &FilesTable::showSelection);
  connect(model_, &Model::modelReset, this, &FilesTable::showSelection);
  connect(view_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this](const QItemSelection& rows) {
            if (!isSelecting_ && !rows.isEmpty()) {
              state_.selectFile(model_->fileOfRow(rows.front().top()));
            }
          });
  for (const auto signal : {&QTableView::clicked, &QTableView::activated}) {
    connect(view_, signal, this, [this](const QModelIndex& index) {
      if (index.isValid()) {
        Q_EMIT openRequested(model_->fileOfRow(index.row()));
      }
    });
  }
}

void FilesTable::takeFiles() {
  model_->take(state_);
  const audit::Run* run = state_.run().get();
  view_->setColumnHidden(Model::Step, run == nullptr || !run->hasSteps);
  view_->setColumnHidden(Model::Rank, run == nullptr || !run->ranks);
  view_->setColumnHidden(Model::Shard, run == nullptr || !run->hasShards);
}

void FilesTable::showSelection() {
  const QScopedValueRollback guard(isSelecting_, true);
  const std::optional<int64_t> file = state_.selectedFile();
  if (const int row = file ? model_->rowOfFile(*file) : -1; row < 0) {
    view_->selectionModel()->clear();
  } else if (row != view_->currentIndex().row()) {
    view_->selectRow(row);
  }
}

}  // namespace batchscope::widgets
