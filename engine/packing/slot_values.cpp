#include "engine/packing/slot_values.h"

#include <fmt/core.h>

#include "engine/core/options.h"
#include "engine/intake/chunk.h"
#include "kernels/common/rows.h"

namespace batchscope::packing {
namespace {

using intake::SlotFact;

IndexRange excerptRange(int64_t focus, IndexRange whole) {
  constexpr int64_t reach = 4;
  return IndexRange{focus - reach, focus + reach + 1}.clippedTo(whole);
}

}  // namespace

std::string Expectation::Side::text() const {
  return number ? fmt::format("{} {}", words, *number) : std::string(words);
}

SlotValues::SlotValues(Device& device, const intake::Batch& stored, const intake::Collated& batch)
    : rowOffsets(stored.chunk ? stored.chunk->rowOffsets : evenOffsets(batch.rows, batch.width)),
      firstRow(stored.chunk ? stored.chunk->firstRow : 0),
      shift(batch.labels.shift()),
      base(batch.base),
      ignoreIndex(batch.tensors.ignoreIndex),
      vocabSize(stored.settings.integerIfAny(options::vocabSize)),
      ids(batch.tensors.ids.download(device)),
      labels(batch.tensors.labels.download(device)),
      positions(batch.tensors.positions.download(device)),
      facts(batch.sequences.facts.download(device)) {}

Expectation expectIgnoredLabel(const SlotValues& values, int64_t slot) {
  return {{"label", values.ignoreIndex}, values.labelAt(slot)};
}

Expectation expectTokenTrained(const SlotValues& values, int64_t slot) {
  return {{"a trained token"}, {"untrained token", values.ids[slot], true}};
}

Excerpt SlotValues::excerptAround(int64_t slot, std::string remark) const {
  const IndexRange row = rowAround(slot);
  const IndexRange shown = excerptRange(slot, row);
  Excerpt excerpt{.focus = slot - row.begin, .remark = std::move(remark)};
  for (int64_t each = shown.begin; each < shown.end; ++each) {
    const bool real = has(each, SlotFact::Real);
    excerpt.columns.push_back({each - row.begin, real && has(each, SlotFact::StartsSpan), !real});
  }

  const auto addLine = [&](std::string name, const HostArray<int64_t>& values, bool holdsTokens) {
    if (!values.empty()) {
      excerpt.lines.push_back({std::move(name),
                               {values.begin() + shown.begin, values.begin() + shown.end},
                               holdsTokens});
    }
  };
  addLine("token", ids, true);
  addLine("label", labels, true);
  if (!labels.empty()) {
    // What a loss mask turns off is as good as ignored.
    for (int64_t each = shown.begin; each < shown.end; ++each) {
      if (!has(each, SlotFact::Marked)) {
        excerpt.lines.back().values[each - shown.begin] = ignoreIndex;
      }
    }
  }
  addLine("position", positions, false);
  return excerpt;
}

Excerpt excerptOfOffsets(std::string name, intake::OffsetRow entries, int64_t entry,
                         std::string remark) {
  const IndexRange shown = excerptRange(entry, {0, std::ssize(entries)});
  Excerpt excerpt{.lines = {{std::move(name)}}, .focus = entry, .remark = std::move(remark)};
  for (int64_t each = shown.begin; each < shown.end; ++each) {
    excerpt.columns.push_back({each});
    excerpt.lines.front().values.push_back(entries[each]);
  }
  return excerpt;
}

}  // namespace batchscope::packing
