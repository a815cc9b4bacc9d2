#include "engine/profiling/loading/kernel_rows.h"

#include <algorithm>

namespace batchscope::profiling {
namespace {

/// Returns a hash of all sizes but the first.
int64_t tailKeyOf(Sizes shape) {
  const std::span<const std::byte> bytes = std::as_bytes(shape.subspan(1));
  return static_cast<int64_t>(
      std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
}

int64_t leastSizePaddedBy(int64_t size) {
  return size % 8 == 0 ? std::max<int64_t>(size - mostPadding, std::min<int64_t>(size, 1)) : size;
}

}  // namespace

void PairIndex::sort() {
  std::ranges::sort(entries_);
}

void PairIndex::collect(Places& places, int64_t first, int64_t least, int64_t most) const {
  for (auto entry = std::ranges::lower_bound(entries_, std::array{first, least, int64_t{0}});
       entry != entries_.end() && (*entry)[0] == first && (*entry)[1] <= most; ++entry) {
    places.push_back((*entry)[2]);
  }
}

void ShapeIndex::add(Sizes shape, int64_t companion, int64_t place) {
  bySize_.add(shape.back(), elementsOf(shape), place);
  byTail_.add(tailKeyOf(shape), companion, place);
  if (strip(shape).size() < shape.size()) {
    byTail_.add(tailKeyOf(strip(shape)), companion, place);
  }
}

void ShapeIndex::sort() {
  bySize_.sort();
  byTail_.sort();
}

void ShapeIndex::collectAlike(Places& places, Sizes form, bool mayPad) const {
  Shape smallest(form.begin(), form.end());
  if (mayPad) {
    std::ranges::transform(form, smallest.begin(), leastSizePaddedBy);
  }
  for (int64_t lastSize = smallest.back(); lastSize <= form.back(); ++lastSize) {
    smallest.back() = lastSize;
    collectSized(places, lastSize, elementsOf(smallest), elementsOf(form));
  }
}

void ShapeIndex::collectAligned(Places& places, Sizes wanted,
                                std::optional<int64_t> companion) const {
  byTail_.collect(places, tailKeyOf(wanted), companion.value_or(INT64_MIN),
                  companion.value_or(INT64_MAX));
}

KernelRows::KernelRows(std::vector<KernelRow> rows, bool withEpSize)
    : all(std::move(rows)), hasEpSize(withEpSize) {
  for (int64_t place = 0; place < std::ssize(all); ++place) {
    const KernelRow& row = all[place];
    if (!row.inputs.empty()) {
      byInput.add(row.inputs[0].shape, row.inputs.size() > 1 ? elementsOf(row.inputs[1].shape) : 0,
                  place);
    }
    if (!row.outputs.empty()) {
      byOutput.add(row.outputs[0].shape, 0, place);
    }
    if (row.devices && row.messageBytes) {
      byDevices.add(*row.devices, *row.messageBytes, place);
    }
  }
  byInput.sort();
  byOutput.sort();
  byDevices.sort();
}

std::vector<const KernelRow*> KernelRows::at(Places places) const {
  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
  std::vector<const KernelRow*> rows;
  rows.reserve(places.size());
  for (const int64_t place : places) {
    rows.push_back(&all[place]);
  }
  return rows;
}

}  // namespace batchscope::profiling
