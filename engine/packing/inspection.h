#pragma once

#include <initializer_list>
#include <optional>
#include <string>

#include "engine/packing/check_summary.h"
#include "engine/packing/slot_values.h"

namespace batchscope::packing {

/// Something that a rule cannot do without.
struct Need {
  bool isMet = false;
  std::string_view what;
};

/// One check of one batch: what the rules look at, and where they report.
class Inspection {
 public:
  Inspection(const Context& context, const intake::Batch& stored, const intake::Collated& collated,
             CheckSummary& summary)
      : context_(context), stored_(stored), collated_(collated), summary_(summary) {}

  const Context& context() const { return context_; }

  Device& device() const { return context_.device; }

  const intake::Batch& stored() const { return stored_; }

  const Settings& settings() const { return stored_.settings; }

  const intake::Collated& batch() const { return collated_; }

  /// Whether all needs are met. The first that is not is recorded as why the rule did not run.
  bool canRun(const Rule& rule, std::initializer_list<Need> needs);

  Need offsets() const { return {collated_.offsets.has_value(), "offsets, such as cu_seqlens"}; }

  Need labels() const;

  Need labelOffset() const {
    return {collated_.labels.offset.has_value(), "at least 4 labels, most of which copy ids"};
  }

  Need ids() const { return {collated_.fields.ids != nullptr, "input_ids"}; }

  /// The reference holds until the next finding is added.
  Finding& add(const Rule& rule, std::string tensor, std::string message);

  /// A finding whose offenders are slots. Its message is `seen` and then the first one's place.
  Finding& addAtSlots(const Rule& rule, std::string tensor, HostArray<int64_t> slots,
                      std::string_view seen);

  /// Has a finding about the whole batch show one slot.
  void illustrate(Finding& finding, int64_t slot, std::string remark);

  bool hasError(const Rule& rule) const;

  /// Downloaded when first asked for, so that a clean batch stays on the device.
  const SlotValues& values();

 private:
  const Context& context_;
  const intake::Batch& stored_;
  const intake::Collated& collated_;
  CheckSummary& summary_;
  std::optional<SlotValues> values_;
};

}  // namespace batchscope::packing
