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

  /// Returns the run, which may be null.
  const std::shared_ptr<const audit::Run>& run() const { return run_; }

  void setFilter(audit::RunFilter filter);

  audit::RunFilter filter() const { return filter_; }

  /// Returns the files that pass the filter, in rising order.
  const std::vector<int64_t>& listed() const { return listed_; }

  AxisView& axis() { return axis_; }

  SelectionModel& selection() { return selection_; }

  /// Returns the selected file, if exactly one is selected.
  std::optional<int64_t> selectedFile() const;

  /// Selects a file, and brings it into sight.
  void selectFile(int64_t index);

  /// Returns the next listed file in that direction from the selection for which `suits` is true.
  /// It does not wrap around.
  std::optional<int64_t> nextListed(int direction,
                                    const std::function<bool(int64_t)>& suits = {}) const;

  /// Returns the next listed batch that can be opened. With `ofSameRank`, it must have the rank of
  /// the selected one.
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
