#include "engine/scan/feed.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <chrono>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "kernels/device/device_runner.h"

namespace batchscope::scan {
namespace {

/// Returns `work()`, and has an Error of it say how far the file was read.
template <class Work>
auto whileReading(const formats::RowFile& file, const int64_t& rowsRead, const Work& work) {
  return aboutFile(file.info().path, [&] {
    try {
      return work();
    } catch (const LimitError&) {
      throw;
    } catch (const Error& error) {
      if (error.namesFile()) {
        throw;
      }
      fail("is cut off or damaged after {}: {}. Copy or save it again.", counted(rowsRead, "row"),
           trimmed(error.what()));
    }
  });
}

/// Tells how far a reading is.
class Speedometer {
 public:
  explicit Speedometer(std::string splitName) : splitName_(std::move(splitName)) {}

  void add(const AlignedRows& rows) {
    rows_ += rows.count();
    tokens_ += rows.tokens();
  }

  std::string text(double shareDone) const {
    const double seconds = std::max(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(), 1e-6);
    const double millions = static_cast<double>(tokens_) / seconds / 1e6;
    return fmt::format("{}{}, {:.{}f}M tokens/s{}:", splitName_.empty() ? "" : splitName_ + ": ",
                       counted(rows_, "row"), millions, millions < 10 ? 1 : 0,
                       shareDone > 0 && shareDone < 1
                           ? ", " + timeLeftText(seconds * (1 - shareDone) / shareDone)
                           : "");
  }

 private:
  std::string splitName_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  int64_t rows_ = 0;
  int64_t tokens_ = 0;
};

}  // namespace

Feed::Feed(const Split& split, const ColumnPlan& plan, formats::RowRequest request, IndexRange rows)
    : split_(split),
      plan_(plan),
      request_(std::move(request)),
      rows_(rows),
      bytesToDo_(split.bytes()) {
  if (const std::optional<int64_t> count = split.rowCount()) {
    rowsToDo_ = rows.clippedTo({0, *count}).size();
  }
}

std::optional<Feed::Lane> Feed::nextLane() {
  while (file_ < split_.files.size() && !waitsForCount_ && rowsBefore_ < rows_.end) {
    const formats::RowFile& file = *split_.files[file_];
    const IndexRange wanted{std::max<int64_t>(rows_.begin - rowsBefore_, 0),
                            rows_.end - rowsBefore_};
    const std::optional<int64_t> count = file.rowCount();
    if (!count) {
      waitsForCount_ = true;
      return Lane{&file, rowsBefore_, wanted, true};
    }
    if (entrances_.empty()) {
      entrances_ = file.entrances();
      entrances_.push_back(*count);
    }
    while (++entrance_ < entrances_.size()) {
      if (const IndexRange rows =
              wanted.clippedTo({entrances_[entrance_ - 1], entrances_[entrance_]});
          !rows.empty()) {
        return Lane{&file, rowsBefore_, rows};
      }
    }
    entrances_.clear();
    entrance_ = 0;
    rowsBefore_ += *count;
    ++file_;
  }
  return std::nullopt;
}

std::list<Feed::Lane>::iterator Feed::takeLane(std::unique_lock<std::mutex>& lock) {
  // A wait without a limit would need a newer libstdc++ than RHEL 9 has.
  for (; !isStopped_; laneIsFree_.wait_for(lock, std::chrono::hours(1))) {
    auto lane = std::ranges::find(lanes_, false, &Lane::isBusy);
    if (std::optional<Lane> further = lane == lanes_.end() ? nextLane() : std::nullopt) {
      lane = lanes_.insert(lanes_.end(), std::move(*further));
    }
    if (lane != lanes_.end()) {
      lane->isBusy = true;
      return lane;
    }
    if (lanes_.empty()) {
      break;
    }
  }
  return lanes_.end();
}

/// Gathers small parcels, since a chunk has a cost of its own. The lane has no rows left once its
/// stream has ended.
std::vector<formats::Parcel> Feed::pull(Lane& lane) const {
  if (!lane.stream) {
    lane.stream = lane.file->read(lane.rows, request_);
  }
  std::vector<formats::Parcel> parcels;
  for (int64_t weight = 0; 2 * weight < request_.tokensPerParcel && !lane.rows.empty();) {
    std::optional<formats::Parcel> parcel = lane.stream->next();
    lane.rows.begin = parcel ? parcel->firstRow + parcel->rows : lane.rows.end;
    if (parcel) {
      weight += parcel->tokens + parcel->rows;
      parcels.push_back(std::move(*parcel));
    }
  }
  return parcels;
}

void Feed::close(std::list<Lane>::iterator lane) {
  if (lane->endsFile) {
    // Without a count, the wanted rows have ended within the file.
    const std::optional<int64_t> count = lane->file->rowCount();
    rowsBefore_ += count.value_or(0);
    file_ = count ? file_ + 1 : split_.files.size();
    waitsForCount_ = false;
  }
  lastStream_ = std::move(lane->stream);
  lanes_.erase(lane);
}

std::optional<AlignedRows> Feed::next() {
  std::unique_lock lock(mutex_);
  for (auto lane = takeLane(lock); lane != lanes_.end(); lane = takeLane(lock)) {
    const formats::RowFile& file = *lane->file;
    const int64_t rowsBefore = lane->rowsBefore;
    const IndexRange wanted{rowsBefore + lane->rows.begin, rowsBefore + lane->rows.end};
    lock.unlock();
    const std::vector<formats::Parcel> parcels =
        whileReading(file, lane->rows.begin, [&] { return pull(*lane); });
    lock.lock();
    lane->isBusy = false;
    if (lane->rows.empty()) {
      close(lane);
    }
    for (const formats::Parcel& parcel : parcels) {
      rowsDone_ += parcel.rows;
      bytesDone_ += parcel.storedBytes;
    }
    laneIsFree_.notify_all();
    if (parcels.empty()) {
      continue;
    }

    lock.unlock();
    std::vector<AlignedRows> parts;
    parts.reserve(parcels.size());
    for (const formats::Parcel& parcel : parcels) {
      parts.push_back(alignRows(whileReading(file, parcel.firstRow, parcel.unpack), plan_,
                                rowsBefore + parcel.firstRow));
    }
    return joinRows(parts).part(wanted);
  }
  return std::nullopt;
}

void Feed::stop() {
  const std::scoped_lock lock(mutex_);
  isStopped_ = true;
  laneIsFree_.notify_all();
}

double Feed::shareDone() const {
  const auto shareOf = [](int64_t part, int64_t whole) {
    return std::min(static_cast<double>(part) / static_cast<double>(std::max<int64_t>(whole, 1)),
                    1.0);
  };
  const std::scoped_lock lock(mutex_);
  return std::max(shareOf(rowsDone_, rowsToDo_.value_or(rows_.size())),
                  rowsToDo_ ? 0 : shareOf(bytesDone_, bytesToDo_));
}

void forEachChunk(const Split& split, const ColumnPlan& plan, formats::RowRequest request,
                  IndexRange rows, Pace pace, Progress& progress, const ChunkWork& work) {
  // A core's chunk should stay in its cache, while a GPU needs a large one to repay its launches.
  constexpr int64_t tokensForGpu = int64_t{1} << 22U;
  const std::string device = split.settings.text(options::device);
  if (pace.tokensPerChunk > 0 || device.starts_with("cuda")) {
    request.tokensPerParcel = pace.tokensPerChunk > 0 ? pace.tokensPerChunk : tokensForGpu;
  }
  Feed feed(split, plan, std::move(request), rows);
  std::mutex mutex;
  std::exception_ptr failure;
  Speedometer speedometer(split.name);

  const auto workThrough = [&] {
    DeviceRunner runner(device);
    Progress unwatched;
    while (const std::optional<AlignedRows> chunk = feed.next()) {
      const std::function<void()> finish =
          runner.run([&](Device& own) { return work({own, unwatched}, *chunk); });
      const std::scoped_lock lock(mutex);
      finish();
      speedometer.add(*chunk);
      const double share = feed.shareDone();
      progress.report(speedometer.text(share), share);
    }
  };
  const int threads = pace.threads > 0 ? pace.threads : tbb::this_task_arena::max_concurrency();
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(0, threads, [&](int /*worker*/) {
      try {
        // The cores are busy with other chunks, so each runs the kernels of its own by itself.
        tbb::task_arena(1).execute(workThrough);
      } catch (...) {
        feed.stop();
        const std::scoped_lock lock(mutex);
        failure = failure ? failure : std::current_exception();
      }
    });
  });
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace batchscope::scan
