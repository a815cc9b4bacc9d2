#include "engine/intake/shard.h"

#include <algorithm>
#include <numeric>

#include "engine/core/index_range.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/intake/marks.h"
#include "kernels/intake/starts.h"

namespace batchscope::intake {
namespace {

constexpr int64_t mostGuessedShards = 64;

/// Positions as runs that count up by 1. No run goes past the end of a row.
class PositionRuns {
 public:
  PositionRuns(Device& device, const Segments& rows, const Buffer<const int64_t>& positions)
      : slots_(rows.items), width_(rows.items / rows.count()) {
    const Buffer<const int64_t> starts =
        listMarked(device, markRunStarts(device, rows, positions, 1), StartMark::Starts);
    starts_ = starts.download(device);
    firstPositions_ = gather(device, positions, starts).download(device);
  }

  bool anyRowJumps() const { return starts_.size() > slots_ / width_; }

  /// Returns whether the runs are those that count from 0 at each of these slots.
  bool startFromZeroAt(const std::vector<int64_t>& slots) const {
    return std::ranges::equal(starts_, slots) &&
           std::ranges::count(firstPositions_, 0) == firstPositions_.size();
  }

  /// Returns whether some run does not count from 0, and all such runs open a half of their row.
  bool resumeAtHalvesAlone() const {
    bool resumes = false;
    for (int64_t run = 0; run < starts_.size(); ++run) {
      if (firstPositions_[run] != 0 && 2 * (starts_[run] % width_) % width_ != 0) {
        return false;
      }
      resumes = resumes || firstPositions_[run] != 0;
    }
    return resumes;
  }

  /// Only the last rank's two chunks are neighbours, so any other's first run is one chunk.
  std::optional<int64_t> rankAmong(int64_t count) const {
    const Run first = runFrom(0);
    for (const int64_t rank : {first.position / first.length, count - 1}) {
      if (rank >= 0 && rank < count && fits(rank, count)) {
        return rank;
      }
    }
    return std::nullopt;
  }

 private:
  struct Run {
    int64_t position;
    int64_t length;
  };

  /// What is left of the run that holds `slot`.
  Run runFrom(int64_t slot) const {
    const int64_t run = stretchAt(starts_, slot);
    const int64_t end = run + 1 < starts_.size() ? starts_[run + 1] : slots_;
    return {firstPositions_[run] + (slot - starts_[run]), end - slot};
  }

  bool fits(int64_t rank, int64_t count) const {
    for (int64_t slot = 0; slot < slots_;) {
      const Run opening = runFrom(slot);
      const int64_t chunk = rank == 0 ? opening.length : opening.position / rank;
      if (chunk < 1 || chunk > opening.length || opening.position != rank * chunk ||
          slot % width_ + 2 * chunk > width_) {
        return false;
      }
      const Run closing = runFrom(slot + chunk);
      if (closing.length < chunk || closing.position != (2 * count - 1 - rank) * chunk) {
        return false;
      }
      slot += 2 * chunk;
    }
    return true;
  }

  int64_t slots_;
  int64_t width_;
  HostArray<int64_t> starts_;
  HostArray<int64_t> firstPositions_;
};

}  // namespace

bool followUncutOffsets(Device& device, const Segments& rows,
                        const Buffer<const int64_t>& positions, const OffsetTensor& offsets) {
  const int64_t width = rows.evenWidth();
  std::vector<int64_t> starts;
  for (int64_t row = 0; row < offsets.rowCount; ++row) {
    for (const int64_t offset : offsets.row(row)) {
      if (offset < width && (starts.empty() || starts.back() != row * width + offset)) {
        starts.push_back(row * width + offset);
      }
    }
  }
  return !positions.empty() && PositionRuns(device, rows, positions).startFromZeroAt(starts);
}

Buffer<const uint8_t> markSeams(Device& device, const Segments& rows, Span<const int64_t> positions,
                                const HostArray<int64_t>& cutOffsets) {
  const Buffer<uint8_t> seams = positions.empty() ? filledMarks(device, rows.items, 0)
                                                  : markRunStarts(device, rows, positions, 1);
  const HostArray<int64_t> starts = cutOffsets.slice(0, cutOffsets.size() - 1);
  addMarks(device, upload(device, starts), Seam::Possible, seams);
  unmarkWhere(device, positions, 0, Seam::Certain | Seam::Possible, seams);
  std::vector<int64_t> middles(starts.size());
  for (int64_t stretch = 0; stretch < starts.size(); ++stretch) {
    middles[stretch] = std::midpoint(cutOffsets[stretch], cutOffsets[stretch + 1]);
  }
  addMarks(device, upload(device, middles), Seam::Possible, seams);
  return seams;
}

bool showRowZigzag(Device& device, const Segments& rows, const Buffer<const int64_t>& positions) {
  return !positions.empty() && PositionRuns(device, rows, positions).resumeAtHalvesAlone();
}

Shard findShard(Device& device, const Segments& rows, const Buffer<const int64_t>& positions,
                std::optional<int64_t> cp) {
  if (positions.empty() || cp == 1) {
    return {};
  }
  const PositionRuns runs(device, rows, positions);
  if (!cp && !runs.anyRowJumps()) {
    return {};
  }
  for (int64_t count = cp.value_or(2); count <= cp.value_or(mostGuessedShards); ++count) {
    if (const std::optional<int64_t> rank = runs.rankAmong(count)) {
      return {count, rank};
    }
  }
  return {};
}

}  // namespace batchscope::intake
