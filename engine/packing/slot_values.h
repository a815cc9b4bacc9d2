#pragma once

#include <optional>
#include <string>

#include "engine/core/index_range.h"
#include "engine/intake/collated.h"
#include "engine/report/finding.h"

namespace batchscope::packing {

/// What a rule wanted at an offender, and what is there.
struct Expectation {
  struct Side {
    std::string_view words;  ///< The number, if there is one, follows these words.
    std::optional<int64_t> number;
    bool isToken = false;

    std::string text() const;
  };

  Side expected;
  Side actual;
};

/// The slots of a collated batch in host memory, to say what is at an offender.
struct SlotValues {
  SlotValues(Device& device, const intake::Batch& stored, const intake::Collated& batch);

  HostArray<int64_t> rowOffsets;
  int64_t firstRow = 0;  ///< The first row has this number in its dataset.
  int64_t shift = 0;
  int64_t base = 0;
  int64_t ignoreIndex = 0;
  std::optional<int64_t> vocabSize;

  // Each of these three is empty if the batch lacks it.
  HostArray<int64_t> ids;
  HostArray<int64_t> labels;
  HostArray<int64_t> positions;
  HostArray<uint8_t> facts;  ///< Each slot has an intake::SlotFact.

  bool has(int64_t slot, uint8_t fact) const { return (facts[slot] & fact) != 0; }

  int64_t rowOf(int64_t slot) const { return firstRow + stretchAt(rowOffsets, slot); }

  IndexRange rowAround(int64_t slot) const {
    const int64_t row = stretchAt(rowOffsets, slot);
    return {rowOffsets[row], rowOffsets[row + 1]};
  }

  Expectation::Side labelAt(int64_t slot) const { return {"label", labels[slot], true}; }

  Excerpt excerptAround(int64_t slot, std::string remark) const;
};

/// Returns what a rule expects of a label that should not be trained.
Expectation expectIgnoredLabel(const SlotValues& values, int64_t slot);

/// Returns what a rule expects of a token that should be trained.
Expectation expectTokenTrained(const SlotValues& values, int64_t slot);

/// Returns an excerpt of an offset tensor's row around one of its entries.
Excerpt excerptOfOffsets(std::string name, intake::OffsetRow entries, int64_t entry,
                         std::string remark);

}  // namespace batchscope::packing
