// The rules on tables and rows that cannot be used.

#include "engine/profiling/rules/families.h"
#include "engine/profiling/rules/offences.h"

namespace batchscope::profiling {

namespace rules {

constexpr Rule lfsPointer{
    .id = "profiling.lfs-pointer",
    .severity = Severity::Error,
    .when = "A table is a Git LFS pointer.",
    .why = "Every op that needs the table misses, and a model may then fall back on a guess.",
    .advice = "Run git lfs install and git lfs pull in the repository.",
};

constexpr Rule badTable{
    .id = "profiling.bad-table",
    .severity = Severity::Error,
    .when = "A table cannot be read, or lacks its duration, shape or dtype columns.",
    .why = "None of its rows can answer a query.",
    .advice = "Export it again as CSV, with the profiler's own column names.",
};

constexpr Rule rawTable{
    .id = "profiling.raw-table",
    .severity = Severity::Warning,
    .when = "A communication or attention table lacks the columns that it is looked up by.",
    .why = "Shapes alone do not say how much was sent or attended to, so it is never used.",
    .advice = "Add message_bytes and num_devices, or avg_seq_len, to each row.",
};

constexpr Rule badRow{
    .id = "profiling.bad-row",
    .severity = Severity::Error,
    .when = "A row has the wrong number of cells, or a cell that does not parse.",
    .why = "It is left out here. Another reader may stop at it, or take a wrong cell for its time.",
    .advice = "Mend or delete the row. Look for a run that was cut off, or a comma without quotes.",
};

constexpr Rule unmeasuredRow{
    .id = "profiling.unmeasured-row",
    .severity = Severity::Warning,
    .when = "A row's time is blank or 0.",
    .why = "It is left out here. A reader that believes it makes the op free.",
    .advice = "Measure that shape again, or delete the row.",
};

const Rule& ofDefect(Defect defect) {
  if (defect == Defect::LfsPointer) {
    return lfsPointer;
  }
  return defect == Defect::Raw ? rawTable : badTable;
}

}  // namespace rules

void checkTable(const Table& table, Collector& collector) {
  if (!table.isUsable()) {
    collector.add(rules::ofDefect(table.defect), table.name,
                  fmt::format("The table {} {}", table.name, table.defectText));
    return;
  }
  Offences bad(rules::badRow);
  for (const BadRow& row : table.badRows) {
    bad.add(row.row, [&row] { return "cannot be read: " + row.reason; });
  }
  bad.report(table, collector);

  Offences unmeasured(rules::unmeasuredRow);
  for (const int64_t row : table.unmeasuredRows) {
    unmeasured.add(row, [] { return "has a time that is blank or 0"; });
  }
  unmeasured.report(table, collector);
}

RuleList tableRules() {
  return {&rules::lfsPointer, &rules::badTable, &rules::rawTable, &rules::badRow,
          &rules::unmeasuredRow};
}

}  // namespace batchscope::profiling
