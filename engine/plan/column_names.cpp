#include "engine/plan/column_names.h"

#include <algorithm>

#include "engine/core/text.h"

namespace batchscope::plan {

bool hasAnyWord(std::string_view column, std::initializer_list<std::string_view> wanted) {
  const std::string name = lowerCase(column);
  return std::ranges::any_of(splitAtAny(name, " _-.()[]"), [&wanted](std::string_view word) {
    return std::ranges::count(wanted, word) > 0;
  });
}

bool namesLength(std::string_view column) {
  return hasAnyWord(column, {"length", "lengths", "len", "lens", "seqlen", "seqlens", "tokens"}) ||
         (hasAnyWord(column, {"token"}) && hasAnyWord(column, {"count"}));
}

bool namesIndex(std::string_view column) {
  const std::string name = lowerCase(column);
  return name.empty() || name.starts_with("unnamed:") || name == "#" ||
         hasAnyWord(name, {"index", "idx", "id", "row"});
}

bool namesCounts(std::string_view column) {
  return hasAnyWord(column, {"count", "counts", "freq", "frequency", "anzahl"}) &&
         (!hasAnyWord(column, {"token", "tokens"}) || hasAnyWord(column, {"of", "von"}));
}

bool mayNameCounts(std::string_view column) {
  const std::string name = lowerCase(column);
  return name == "0" || name == "n" || name == "num" || name == "number" || name == "size" ||
         hasAnyWord(name, {"samples", "sequences", "seqs", "examples", "docs", "documents", "rows",
                           "occurrences", "proportion", "percent", "share"});
}

}  // namespace batchscope::plan
