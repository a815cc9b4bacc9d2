#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/profiling/profile.h"
#include "engine/report/collector.h"

namespace batchscope::profiling {

/// The rows of one table that break one rule, and what is wrong with the lowest.
class Offences {
 public:
  explicit Offences(const Rule& rule) : rule_(&rule) {}

  template <class Describe>
  void add(int64_t row, const Describe& describe) {
    if (row < lowest_) {
      lowest_ = row;
      first_ = describe();
    }
    rows_.push_back(row);
  }

  void report(const Table& table, Collector& collector) {
    if (rows_.empty()) {
      return;
    }
    std::ranges::sort(rows_);
    Finding& finding = collector.add(Finding(*rule_));
    finding.tensor = table.name;
    finding.count = std::ssize(rows_);
    finding.row = lowest_;
    finding.offenders = HostArray<int64_t>::copyOf(rows_);
    const int64_t line = table.sheet->lineOf(lowest_);
    finding.message = fmt::format(
        "Row {} {}{}{}", lowest_, line > 0 ? fmt::format("(line {}) ", line) : "", first_,
        rows_.size() > 1 ? fmt::format("; {} like it", counted(finding.count - 1, "more row"))
                         : "");
  }

 private:
  const Rule* rule_;
  std::vector<int64_t> rows_;
  int64_t lowest_ = INT64_MAX;
  std::string first_;
};

}  // namespace batchscope::profiling
