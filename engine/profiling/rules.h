#pragma once

// The rules on profiling tables. A finding's offenders are row numbers.

#include <vector>

#include "engine/core/finding.h"
#include "engine/profiling/profile.h"

namespace batchscope::profiling::rules {

inline constexpr Rule lfsPointer{
    .id = "profiling.lfs-pointer",
    .severity = Severity::Error,
    .when = "A table is a Git LFS pointer.",
    .why = "Every op that needs the table misses, and a model may then fall back on a guess.",
    .advice = "Run git lfs install and git lfs pull in the repository.",
};

inline constexpr Rule badTable{
    .id = "profiling.bad-table",
    .severity = Severity::Error,
    .when = "A table cannot be read, or lacks its duration, shape or dtype columns.",
    .why = "None of its rows can answer a query.",
    .advice = "Export it again as CSV, with the profiler's own column names.",
};

inline constexpr Rule rawTable{
    .id = "profiling.raw-table",
    .severity = Severity::Warning,
    .when = "A communication or attention table lacks the columns that it is looked up by.",
    .why = "Shapes alone do not say how much was sent or attended to, so it is never used.",
    .advice = "Add message_bytes and num_devices, or avg_seq_len, to each row.",
};

inline constexpr Rule badRow{
    .id = "profiling.bad-row",
    .severity = Severity::Error,
    .when = "A row has the wrong number of cells, or a cell that does not parse.",
    .why = "It is left out here. Another reader may stop at it, or take a wrong cell for its time.",
    .advice = "Mend or delete the row. Look for a run that was cut off, or a comma without quotes.",
};

inline constexpr Rule unmeasuredRow{
    .id = "profiling.unmeasured-row",
    .severity = Severity::Warning,
    .when = "A row's time is blank or 0.",
    .why = "It is left out here. A reader that believes it makes the op free.",
    .advice = "Measure that shape again, or delete the row.",
};

inline constexpr Rule duplicateConflict{
    .id = "profiling.duplicate-conflict",
    .severity = Severity::Warning,
    .when = "A row repeats an earlier one's case, with a time that differs by over 20% and 2 µs.",
    .why = "The earliest row wins, so the answer depends on the order of the file.",
    .advice = "Keep one run, or add a column for what differed between the runs.",
};

inline constexpr Rule outlier{
    .id = "profiling.outlier",
    .severity = Severity::Warning,
    .when = "A point is over twice or under half both of its neighbours, and over 10 µs from them.",
    .why = "Every answer between those neighbours is pulled towards it.",
    .advice = "Measure it again after a warm-up, on an idle device.",
};

inline constexpr Rule nonMonotone{
    .id = "profiling.non-monotone",
    .severity = Severity::Warning,
    .when = "Outliers aside, the point before took over 1.5 times as long, and over 10 µs more.",
    .why =
        "More work in less time means a bad measurement, or a change of kernel that no method can "
        "place.",
    .advice = "Measure both again. If the drop is real, measure closely around it.",
};

inline constexpr Rule wideGap{
    .id = "profiling.wide-gap",
    .severity = Severity::Info,
    .when = "From one point to the next, x grows over 8 times and the time more than doubles.",
    .why = "The methods disagree widely in between, and nothing shows which is right.",
    .advice = "Measure a size in between.",
};

inline constexpr Rule badMapping{
    .id = "profiling.bad-mapping",
    .severity = Severity::Error,
    .when = "An entry has no kernel_type, or is a composite without parts.",
    .why = "Every query for the op misses.",
    .advice = "Give it a kernel_type or sub_kernels, or mark it zero_cost: true.",
};

inline constexpr Rule unsupportedMode{
    .id = "profiling.unsupported-mode",
    .severity = Severity::Info,
    .when = "An entry's query_mode is unknown.",
    .why = "Every query for the op misses here.",
    .advice = "Check its spelling: attention_special, elementwise or moe_fused.",
};

inline constexpr Rule missingTable{
    .id = "profiling.missing-table",
    .severity = Severity::Warning,
    .when = "None of an entry's kernels has a table.",
    .why = "Every query for the op misses.",
    .advice = "Profile the kernel, or correct its name or communication_data_ref.",
};

inline std::vector<const Rule*> all() {
  return {&lfsPointer, &badTable,    &rawTable, &badRow,     &unmeasuredRow,   &duplicateConflict,
          &outlier,    &nonMonotone, &wideGap,  &badMapping, &unsupportedMode, &missingTable};
}

/// The one that an unusable table breaks.
inline const Rule& ofDefect(Defect defect) {
  if (defect == Defect::LfsPointer) {
    return lfsPointer;
  }
  return defect == Defect::Raw ? rawTable : badTable;
}

}  // namespace batchscope::profiling::rules
