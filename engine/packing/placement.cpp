#include "engine/packing/placement.h"

#include <algorithm>
#include <numeric>

#include "engine/core/error.h"

namespace batchscope::packing {
namespace {

int64_t roundedUp(int64_t value, int64_t multiple) {
  return divideRoundingUp(value, multiple) * multiple;
}

/// Returns what the total must be a multiple of. Once that is past maxSlots it grows no more, since
/// it could overflow and the batch is refused anyway.
int64_t totalMultiple(const Geometry& geometry) {
  int64_t multiple = geometry.tokenAlignment * geometry.cp;
  for (const int64_t factor : {geometry.unit(), geometry.tp}) {
    multiple = multiple > maxSlots ? multiple : std::lcm(multiple, factor);
  }
  return multiple;
}

}  // namespace

int64_t thdSlotCount(const HostArray<int64_t>& lengths, const Geometry& geometry) {
  int64_t total = 0;
  for (const int64_t length : lengths) {
    total += roundedUp(length, geometry.unit());
  }
  return roundedUp(total, totalMultiple(geometry));
}

int64_t bshdSlotCount(const HostArray<int64_t>& lengths) {
  return lengths.size() * std::ranges::max(lengths);
}

Placement placeSequences(const HostArray<int64_t>& lengths, const Geometry& geometry) {
  const bool thd = geometry.layout == Layout::Thd;
  int64_t total = std::accumulate(lengths.begin(), lengths.end(), int64_t{0});
  if (total <= maxSlots) {
    total = thd ? thdSlotCount(lengths, geometry) : bshdSlotCount(lengths);
  }
  if (total > maxSlots) {
    fail(
        "packing needs at least {} slots, and int32 offsets reach only {}. Check the replacement "
        "lengths, --cp, --tp and --token-alignment, or split the batch.",
        total, maxSlots);
  }

  const int64_t rows = lengths.size();
  Placement placement{geometry.layout, HostArray<int64_t>(rows + 1), HostArray<int64_t>(rows)};
  int64_t start = 0;
  for (int64_t row = 0; row < rows; ++row) {
    const int64_t padded = thd ? roundedUp(lengths[row], geometry.unit()) : total / rows;
    placement.offsets[row] = start;
    placement.firstSlots[row] = thd ? start : start + padded - lengths[row];
    start += padded;
  }
  // The last sequence takes all the padding that rounds up the total.
  placement.offsets[rows] = total;
  return placement;
}

}  // namespace batchscope::packing
