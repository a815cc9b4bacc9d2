#pragma once

// Small profiling databases and flat tables, with their curves, answers and findings in short form.

#include <map>
#include <string>
#include <vector>

#include "engine/profiling/profile.h"
#include "engine/profiling/queries/answer.h"
#include "tests/support/checking.h"

namespace batchscope::test {

using ProfileFiles = std::map<std::string, std::string>;

inline constexpr std::string_view lfsPointerFile =
    "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";

/// A table from rows such as "8,64;64 DT_BF16;FLOAT 12.5": the shapes of `side`, their dtypes, the
/// time, and then a cell for each of `moreColumns`. A dash stands for a blank cell.
std::string kernelCsv(const std::vector<std::string>& rows, std::string_view moreColumns = {},
                      std::string_view side = "Input");

/// `mapping` is the whole of op_mapping.yaml, and `tables` are by the names of their kernels.
profiling::Profile databaseWith(std::string_view mapping, const ProfileFiles& tables,
                                std::string_view flagWords = {});

/// A database that maps the one op `op`. `entry` holds its keys, as in "kernel_type: Add".
profiling::Profile databaseOfOp(std::string_view entry, const ProfileFiles& tables,
                                std::string_view op = "op");

/// Through a file named times.csv.
profiling::Profile flatProfile(std::string_view content, std::string_view flagWords = {});

profiling::QueryTensor queryTensor(Shape shape, std::string_view dtype = "bfloat16");

/// A query for `op`, with inputs of one dtype.
profiling::Query queryWith(const std::vector<Shape>& shapes, std::string_view dtype = "bfloat16");

profiling::Answer answerTo(const profiling::Profile& profile, const profiling::Query& query,
                           std::string_view flagWords = {});

/// The source, the microseconds, the origin and, after @, the confidence:
/// "MEASURED 10 Add row 0 padded @1", "INTERPOLATED 15 Add linear 12 in [8, 16] @0.7",
/// "MISS out_of_range 20 [8, 16]".
QString answerText(const profiling::Answer& answer);

QString lookedUp(const profiling::Profile& profile, const profiling::Query& query,
                 std::string_view flagWords = {});

/// "times (n=64) 1:10 2:20; ...": each curve's table and label, then x:microseconds.
QString curvesIn(const profiling::Profile& profile);

/// As outlineOf, with the offending rows: "W outlier Add x2 [3, 7]".
QString faultsIn(const profiling::Profile& profile);

}  // namespace batchscope::test
