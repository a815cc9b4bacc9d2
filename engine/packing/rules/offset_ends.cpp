// The rule that holds the offsets against the length of the rows.

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/packing/rules/bad_entries.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule cuEnd{
    .id = "packing.cu-end",
    .severity = Severity::Error,
    .when = "The last offset is not the row's length. Only a warning if it falls short.",
    .why =
        "Past the end, attention reads beyond the batch. Short of it, the last slots get no "
        "attention output, which can be NaN.",
    .advice =
        "Compute the offsets after truncating and padding, and count the padding as a last "
        "sequence.",
};

}  // namespace rules

namespace {

void checkOffsetEnds(Inspection& check) {
  const intake::Collated& batch = check.batch();
  check.canRun(rules::cuEnd, {check.offsets()});
  if (!batch.offsets || batch.shard.count > 1) {
    return;
  }
  const intake::OffsetTensor& spans = batch.offsets->spans;
  BadEntries bad(check, spans);
  bool overshoots = false;
  for (int64_t row = 0; row < spans.rowCount; ++row) {
    const int64_t last = spans.row(row).back();
    overshoots = overshoots || last > batch.width;
    if (last != batch.width) {
      bad.add(row, std::ssize(spans.row(row)) - 1, last, [&] {
        return std::pair{
            fmt::format("{} {}, but the row has {}", spans.isSummed ? "adds up to" : "ends at",
                        last, counted(batch.width, "slot")),
            fmt::format("expected {}", batch.width)};
      });
    }
  }
  if (Finding* finding = bad.report(rules::cuEnd)) {
    finding->severity = overshoots ? Severity::Error : Severity::Warning;
    if (!check.settings().has(options::cp) && shardCountOf(*batch.offsets, batch.width, {}) > 1) {
      finding->message +=
          ". The positions show a row that was cut off. If it is a context-parallel slice, give "
          "its --cp";
    }
  }
  if (check.hasError(rules::cuEnd)) {
    check.endFor("offsets that end within the row");
  }
}

}  // namespace

Family offsetEndFamily() {
  return {Stage::End, {{&rules::cuEnd}}, checkOffsetEnds};
}

}  // namespace batchscope::packing
