#pragma once

// Decides which columns of a dataset are read, and in which roles.

#include "engine/formats/dataset/row_file.h"
#include "engine/intake/batch.h"

namespace batchscope::scan {

struct PlannedColumn {
  formats::WantedColumn stored;
  std::string role;  ///< It is the usual name of its role, such as "labels".
  bool isMapped = false;
};

struct ColumnPlan {
  std::vector<PlannedColumn> slots;  ///< Each has a value for each token. The ids come first.
  /// It names the column that lists the samples of a packed row, or it is empty.
  std::string samples;
  bool listsStarts = false;  ///< That column has their starts, and not their lengths.
  /// The first rows lack these columns. A later row that has one must not pass unjudged.
  std::vector<std::string> watched;
  std::vector<PlannedColumn> spares;  ///< They are as long as the ids, and have no role.
  std::vector<intake::LeftOut> unused;
  std::vector<intake::Defect> defects;
  std::string foreignLabels;  ///< See intake::Batch.
  intake::Recognition recognition;
  int64_t ignoreIndex = 0;

  /// Asks for the slots, then for the samples, and then for what is watched.
  formats::RowRequest request() const;

  /// Returns a plan for the columns that say where the tokens of each sample are, and no others.
  ColumnPlan forLengths() const;
};

/// Returns the columns as fields under the usual names of their roles. Obeys --map and --trainer.
std::vector<intake::Field> nameColumns(const std::vector<formats::ColumnInfo>& columns,
                                       const Settings& settings, intake::Recognition& recognition);

/// Returns whether a column of that name lists the samples of a packed row.
bool isSampleListName(std::string_view name);

/// Returns whether the plan of a dataset has a use for a column of that usual name.
bool isPlannedName(std::string_view name);

/// Plans by the columns and the first rows of a file. Throws Error, listing the columns, if none
/// has ids.
ColumnPlan planColumns(const formats::RowFile& file, const Settings& settings);

}  // namespace batchscope::scan
