#pragma once

#include <memory>
#include <vector>

#include <QObject>

#include "engine/audit/run.h"
#include "widgets/common/axis_view.h"
#include "widgets/common/move.h"
#include "widgets/common/selection.h"

namespace batchscope::widgets {

/// The run on screen: which of its files pass the filter, which are in sight, and which is
/// selected.
class RunState : public QObject {
  Q_OBJECT

 public:
  explicit RunState(QObject* parent = nullptr);

  /// The selection and the zoom stay with their files, unless either run is null.
  void setRun(std::shared_ptr<const audit::Run> run);

  /// It may be null.
  const std::shared_ptr<const audit::Run>& run() const { return run_; }

  void setFilter(audit::RunFilter filter);

  audit::RunFilter filter() const { return filter_; }

  /// The files that pass, rising.
  const std::vector<int64_t>& listed() const { return listed_; }

  AxisView& axis() { return axis_; }

  SelectionModel& selection() { return selection_; }

  /// If exactly one is.
  std::optional<int64_t> selectedFile() const;

  /// And brings it into sight.
  void selectFile(int64_t index);

  /// The nearest listed file on from the selection that `suits`. It does not go round.
  std::optional<int64_t> nextListed(int direction,
                                    const std::function<bool(int64_t)>& suits = {}) const;

  /// The nearest listed batch that can be opened; with `ofSameRank`, of the selection's rank.
  std::optional<int64_t> nextBatch(int direction, bool ofSameRank) const;

  void perform(Move move);

 Q_SIGNALS:
  void changed();

 private:
  std::optional<int64_t> targetOf(Move move) const;

  std::shared_ptr<const audit::Run> run_;
  audit::RunFilter filter_;
  std::vector<int64_t> listed_;
  AxisView axis_;
  SelectionModel selection_;
};

}  // namespace batchscope::widgets
