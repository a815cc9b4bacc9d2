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
      if (firstPositions_[run] != 0 && !opensHalf(run)) {
        return false;
      }
      resumes = resumes || firstPositions_[run] != 0;
    }
    return resumes;
  }

  bool jumpElsewhere() const {
    for (int64_t run = 0; run < starts_.size(); ++run) {
      if (firstPositions_[run] > greatestBase && !opensHalf(run)) {
        return true;
      }
    }
    return false;
  }

  /// Returns the zigzag shard that the runs are, and the offsets of its whole batch.
  std::pair<Shard, std::vector<int64_t>> findZigzag(std::optional<int64_t> cp) const {
    const Run first = runFrom(0);
    if (cp == 1 || (first.position == 0 && !anyRowJumps())) {
      return {};
    }
    for (int64_t count = cp.value_or(2); count <= cp.value_or(mostGuessedShards); ++count) {
      // Only the last rank's two chunks are neighbours, so any other's first run is one chunk.
      for (const int64_t rank : {first.position / first.length, count - 1}) {
        if (std::vector<int64_t> offsets = wholeOffsetsAs(rank, count); !offsets.empty()) {
          return {Shard{count, rank}, std::move(offsets)};
        }
      }
    }
    return {};
  }

 private:
  struct Run {
    int64_t position;
    int64_t length;
  };

  /// Returns the part of the run that holds `slot`, from that slot on.
  Run runFrom(int64_t slot) const {
    const int64_t run = stretchAt(starts_, slot);
    const int64_t end = run + 1 < starts_.size() ? starts_[run + 1] : slots_;
    return {firstPositions_[run] + (slot - starts_[run]), end - slot};
  }

  bool opensHalf(int64_t run) const { return 2 * (starts_[run] % width_) % width_ == 0; }

  /// Returns the offsets of the whole batch if the runs are those of that rank out of `count`, and
  /// else nothing.
  std::vector<int64_t> wholeOffsetsAs(int64_t rank, int64_t count) const {
    if (rank < 0 || rank >= count) {
      return {};
    }
    std::vector<int64_t> offsets;
    for (int64_t slot = 0; slot < slots_;) {
      const Run opening = runFrom(slot);
      const int64_t chunk = rank == 0 ? opening.length : opening.position / rank;
      if (chunk < 1 || chunk > opening.length || opening.position != rank * chunk ||
          slot % width_ + 2 * chunk > width_) {
        return {};
      }
      const Run closing = runFrom(slot + chunk);
      if (closing.length < chunk || closing.position != (2 * count - 1 - rank) * chunk) {
        return {};
      }
      offsets.push_back(slot * count);
      slot += 2 * chunk;
    }
    offsets.push_back(slots_ * count);
    return offsets;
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
  return cp || runs.anyRowJumps() ? runs.findZigzag(cp).first : Shard();
}

CutByPositions readCut(Device& device, const Segments& rows, const Buffer<const int64_t>& positions,
                       std::optional<int64_t> cp) {
  const PositionRuns runs(device, rows, positions);
  auto [zigzag, offsets] = runs.findZigzag(cp);
  return {zigzag, std::move(offsets), runs.anyRowJumps(), runs.jumpElsewhere()};
}

}  // namespace batchscope::intake
