// The rules that each offset tensor must pass by itself.

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/packing/rules/bad_entries.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule cuDtype{
    .id = "packing.cu-dtype",
    .severity = Severity::Error,
    .when = "An offset tensor is not int32.",
    .why =
        "FlashAttention and TransformerEngine take offsets as int32, and refuse or misread any "
        "other dtype.",
    .advice = "Pass dtype=torch.int32 to cumsum, which otherwise widens to int64.",
};

constexpr Rule cuOrder{
    .id = "packing.cu-order",
    .severity = Severity::Error,
    .when = "Offsets do not start at 0, have fewer than two entries, or fall.",
    .why = "Attention kernels take each step as a sequence's length, and then read out of bounds.",
    .advice =
        "Store 0 and then the running sums of the lengths, not the lengths. Pad with -1 or "
        "with the last offset, never with 0.",
};

}  // namespace rules

namespace {

void checkOrderOf(Inspection& check, const intake::OffsetTensor& tensor) {
  BadEntries bad(check, tensor);
  for (int64_t row = 0; row < tensor.rowCount; ++row) {
    const intake::OffsetRow entries = tensor.row(row);
    if (entries.size() < 2) {
      bad.add(row, 0, 0, [&] {
        return std::pair{fmt::format("has {}, where 0 and an end were expected",
                                     counted(std::ssize(entries), "offset")),
                         "expected one more"};
      });
    } else if (entries[0] != 0) {
      bad.add(row, 0, entries[0], [&] {
        return std::pair{fmt::format("starts at {}, and not at 0", entries[0]), "expected 0"};
      });
    }
    for (int64_t entry = 1; entry < std::ssize(entries); ++entry) {
      if (entries[entry] < entries[entry - 1]) {
        bad.add(row, entry, entries[entry], [&] {
          return std::pair{fmt::format("falls from {} to {} at entry {}, and must never fall",
                                       entries[entry - 1], entries[entry], entry),
                           fmt::format("expected {} or more", entries[entry - 1])};
        });
      }
    }
  }
  bad.report(rules::cuOrder);
}

void checkOffsetOrder(Inspection& check) {
  const std::optional<intake::Offsets>& offsets = check.batch().offsets;
  check.canRun(rules::cuDtype, {check.offsets()});
  check.canRun(rules::cuOrder, {check.offsets()});
  if (!offsets) {
    return;
  }
  for (const intake::OffsetTensor* each : offsets->all()) {
    const Tensor& tensor = *each->field->tensor();
    if (tensor.dtype() != DType::Int32 && !tensor.isPlainList() && !each->isSummed) {
      check.add(rules::cuDtype, each->field->origin,
                fmt::format("{} is {}, where int32 was expected", each->field->origin,
                            nameOf(tensor.dtype())));
    }
    checkOrderOf(check, *each);
  }
  if (check.hasError(rules::cuOrder)) {
    check.endFor("offsets that are in order");
  }
}

}  // namespace

Family offsetOrderFamily() {
  return {Stage::Order, {{&rules::cuDtype}, {&rules::cuOrder}}, checkOffsetOrder};
}

}  // namespace batchscope::packing
