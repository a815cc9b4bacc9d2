#include "engine/dataset/offending_rows.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/core/text.h"

namespace batchscope::dataset {

void OffendingRows::tell(Finding& finding) const {
  if (empty()) {
    return;
  }
  finding.row = first();
  finding.rowCount = count_;
  finding.firstRows = first_;
  if (count_ > 1) {
    const int64_t others = count_ - std::ssize(first_);
    finding.message += fmt::format(". The rows are {}{}", fmt::join(first_, ", "),
                                   others > 0 ? fmt::format(" and {} more", grouped(others)) : "");
  }
}

}  // namespace batchscope::dataset
