#pragma once

#include <algorithm>
#include <set>
#include <string>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/packing/rules/inspection.h"

namespace batchscope::packing {

/// Gathers the entries of an offset tensor that break a rule. Offsets are few and on the host
/// already, so their rules launch no kernels.
class BadEntries {
 public:
  BadEntries(Inspection& check, const intake::OffsetTensor& tensor)
      : check_(check), tensor_(tensor) {}

  /// `column` is the slot of the row at which views mark the entry. `describe` is called for the
  /// first entry alone, and returns what was seen there and the remark for its excerpt.
  template <class Describe>
  void add(int64_t row, int64_t entry, int64_t column, const Describe& describe) {
    if (count_++ == 0) {
      row_ = row;
      entry_ = entry;
      std::tie(seen_, remark_) = describe();
    }
    const intake::Collated& batch = check_.batch();
    if (batch.slotCount() > 0) {
      slots_.insert(row * batch.width + std::clamp<int64_t>(column, 0, batch.width - 1));
    }
  }

  /// Reports the entries that were gathered. Returns null, and adds no finding, if there are none.
  Finding* report(const Rule& rule) const {
    if (count_ == 0) {
      return nullptr;
    }
    const std::string& name = tensor_.field->origin;
    const std::string row = tensor_.rowCount > 1 ? fmt::format(" in row {}", row_) : "";
    const std::string others =
        count_ > 1 ? fmt::format(" ({} more like it)", grouped(count_ - 1)) : "";
    Finding& finding = check_.add(rule, name, fmt::format("{}{} {}{}", name, row, seen_, others));
    finding.count = count_;
    finding.row = row_;
    finding.index = entry_;
    finding.offenders = HostArray<int64_t>::copyOf(slots_);
    if (!tensor_.row(row_).empty()) {
      finding.excerpt = excerptOfOffsets(name, tensor_.row(row_), entry_, remark_);
    }
    return &finding;
  }

 private:
  Inspection& check_;
  const intake::OffsetTensor& tensor_;
  int64_t count_ = 0;
  int64_t row_ = 0;
  int64_t entry_ = 0;
  std::string seen_;
  std::string remark_;
  std::set<int64_t> slots_;
};

}  // namespace batchscope::packing
