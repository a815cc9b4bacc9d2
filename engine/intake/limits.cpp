#include "engine/intake/limits.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/options.h"
#include "engine/intake/rows.h"

namespace batchscope::intake {

void requireShallowNames(const Dump& dump) {
  constexpr int64_t mostParts = 1024;
  for (const Entry& entry : dump.entries) {
    if (const int64_t parts = names::partCount(entry.name); parts > mostParts) {
      fail("has a name of {} dotted parts, and the limit is {}. Leave it out with --select.", parts,
           mostParts);
    }
  }
}

void requireBoundedRows(std::string_view origin, const Tensor& tensor) {
  constexpr int64_t mostEmptyRows = 65'536;
  const Shape rows = asRows(tensor.shape());
  if (rows[1] == 0 && rows[0] > mostEmptyRows) {
    fail(
        "{} has the shape {}, and the limit is {} rows without tokens. Dump a batch that has some.",
        origin, shapeText(tensor.shape()), mostEmptyRows);
  }
  if (std::max(tensor.size(), rows[1]) > options::largestSize) {
    fail("{} has the shape {}, and the limit is {} tokens. Split the batch.", origin,
         shapeText(tensor.shape()), options::largestSize);
  }
}

CutBudget::CutBudget(const Settings& settings)
    : most_(settings.integer(options::maxNames)), left_(most_) {}

void CutBudget::charge(std::string_view name, int64_t count) {
  // Each piece holds a copy of the name, so a long one counts as several.
  constexpr int64_t bytesPerName = 256;
  const int64_t each = 1 + std::ssize(name) / bytesPerName;
  if (count > left_ / each) {
    fail(
        "cutting {} into {} pieces makes more than {} names. Raise --max-names, or dump less at a "
        "time.",
        name, count, most_);
  }
  left_ -= count * each;
}

}  // namespace batchscope::intake
