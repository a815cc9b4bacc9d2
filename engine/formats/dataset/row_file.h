#pragma once

#include <functional>
#include <memory>

#include "engine/formats/dataset/rows.h"

namespace batchscope::formats {

struct RowRequest {
  std::vector<WantedColumn> columns;
  int64_t tokensPerParcel = int64_t{1} << 17U;  ///< It is only an aim, since a row is never cut.
  bool needsValues = true;  ///< Unless it is set, a reader may give the offsets alone.
};

/// Rows that have been fetched. `unpack` does the rest of the work on them, and may run in parallel
/// with that of other parcels.
struct Parcel {
  int64_t firstRow = 0;  ///< It counts within the file.
  int64_t rows = 0;
  int64_t tokens = 0;       ///< It may be an estimate.
  int64_t storedBytes = 0;  ///< A file that does not know its rows tells its progress by these.
  std::function<RowBlock()> unpack;
};

/// Gives the parcels of some rows in their order. The first may begin before those rows, and the
/// last may go on after them.
class RowStream {
 public:
  RowStream() = default;
  RowStream(const RowStream&) = delete;
  RowStream& operator=(const RowStream&) = delete;
  virtual ~RowStream() = default;

  /// Throws Error if the file is damaged, and so may the parcel's `unpack`.
  virtual std::optional<Parcel> next() = 0;
};

struct RowFileInfo {
  std::string path;
  std::string format;
  int64_t bytes = 0;
  std::vector<ColumnInfo> columns;
  /// It holds only ids, all of which a trainer takes for labels too.
  bool isBareText = false;
  /// Unless this is set, its rows are windows, which we cut from a stream of tokens.
  bool hasOwnRows = true;
  bool rowsAreDocuments = false;  ///< Its own index says so, and a trainer joins them end to end.
  std::string note;               ///< It says what was assumed in reading it, or it is empty.
};

/// One file of a dataset. Any thread may use it, and it must outlive its streams.
class RowFile {
 public:
  explicit RowFile(RowFileInfo info) : info_(std::move(info)) {}

  RowFile(const RowFile&) = delete;
  RowFile& operator=(const RowFile&) = delete;
  virtual ~RowFile() = default;

  const RowFileInfo& info() const { return info_; }

  /// Returns the number of rows, which some formats know only once they have been read to their
  /// end.
  virtual std::optional<int64_t> rowCount() const = 0;

  /// Returns the rows at which a stream can begin without reading what comes before. They rise
  /// from 0.
  virtual std::vector<int64_t> entrances() const = 0;

  /// If the file knows its rows, `rows` must not go past the next entrance.
  virtual std::unique_ptr<RowStream> read(IndexRange rows, const RowRequest& request) const = 0;

 private:
  RowFileInfo info_;
};

using SharedRowFile = std::shared_ptr<const RowFile>;

/// Returns the entrances 0, `step`, 2 * `step` and so on, for a file of that many rows.
inline std::vector<int64_t> evenEntrances(int64_t rows, int64_t step) {
  std::vector<int64_t> entrances{0};
  while (entrances.back() + step < rows) {
    entrances.push_back(entrances.back() + step);
  }
  return entrances;
}

/// The one column of a file that holds only ids.
inline constexpr std::string_view idsColumn = "input_ids";

/// Returns a block of such a file, with the ids in the place of each wanted column of that name.
inline RowBlock blockOfIds(const RowRequest& request, const Column& ids) {
  RowBlock block{.rows = ids.offsets.size() - 1};
  for (const WantedColumn& wanted : request.columns) {
    block.columns.push_back(wanted.name == idsColumn ? std::optional(ids) : std::nullopt);
  }
  return block;
}

}  // namespace batchscope::formats
