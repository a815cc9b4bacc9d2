#pragma once

#include <condition_variable>
#include <list>
#include <mutex>

#include "engine/core/context.h"
#include "engine/scan/split.h"

namespace batchscope::scan {

/// Hands out the rows of a split in chunks, to any number of threads. A single thread gets them in
/// their order. A thread that finds all streams busy opens the next, so there are never more open
/// than threads, and reading goes on side by side wherever the files allow it.
class Feed {
 public:
  /// The split and the plan must outlive it. `request` is the plan's.
  Feed(const Split& split, const ColumnPlan& plan, formats::RowRequest request, IndexRange rows);

  /// Returns nothing after the last chunk. Throws Error, naming the file and how far it was read.
  std::optional<AlignedRows> next();

  /// Has all calls of `next` return nothing from now on.
  void stop();

  /// Returns how much has been handed out, from 0 to 1.
  double shareDone() const;

 private:
  /// A stream, and where its rows lie.
  struct Lane {
    const formats::RowFile* file = nullptr;
    int64_t rowsBefore = 0;  ///< This is the number of rows in the earlier files.
    IndexRange rows;         ///< These count within the file, and are yet to be read.
    /// It is set if the file's row count is unknown. The rows of later files cannot be numbered
    /// until this lane has ended.
    bool endsFile = false;
    bool isBusy = false;
    std::unique_ptr<formats::RowStream> stream;
  };

  std::optional<Lane> nextLane();
  std::list<Lane>::iterator takeLane(std::unique_lock<std::mutex>& lock);
  std::vector<formats::Parcel> pull(Lane& lane) const;
  void close(std::list<Lane>::iterator lane);

  const Split& split_;
  const ColumnPlan& plan_;
  formats::RowRequest request_;
  IndexRange rows_;
  std::optional<int64_t> rowsToDo_;
  int64_t bytesToDo_;

  mutable std::mutex mutex_;
  std::condition_variable laneIsFree_;
  std::list<Lane> lanes_;
  /// It keeps its file open until the next stream has begun, which saves parsing a footer again.
  std::unique_ptr<formats::RowStream> lastStream_;
  size_t file_ = 0;
  int64_t rowsBefore_ = 0;
  /// These are the rows at which the current file can be entered, followed by its row count.
  std::vector<int64_t> entrances_;
  size_t entrance_ = 0;
  bool waitsForCount_ = false;
  bool isStopped_ = false;
  int64_t rowsDone_ = 0;
  int64_t bytesDone_ = 0;
};

/// How a reading of many rows is spread. Neither figure changes its result.
struct Pace {
  int threads = 0;             ///< With 0, there is one for each core.
  int64_t tokensPerChunk = 0;  ///< With 0, it suits the device.
};

/// Some work on a chunk. It returns what is then to be done for it by one thread at a time.
using ChunkWork =
    std::function<std::function<void()>(const Context& context, const AlignedRows& rows)>;

/// Does the work for each chunk of those rows, on all cores and in no order. Each thread has a
/// device of its own, and for `--device auto` that is the CPU. `progress` is told the rows, the
/// rate and the time that is left. Throws the first exception of any thread.
void forEachChunk(const Split& split, const ColumnPlan& plan, formats::RowRequest request,
                  IndexRange rows, Pace pace, Progress& progress, const ChunkWork& work);

}  // namespace batchscope::scan
