#pragma once

// What a check found, and what --ignore and --fail-on make of it.

#include <optional>
#include <string>
#include <vector>

#include "engine/bev/check.h"
#include "engine/core/options.h"
#include "engine/packing/check_summary.h"
#include "engine/positions/check.h"
#include "engine/profiling/check.h"
#include "engine/trtllm/inventory.h"

namespace batchscope {

namespace options {

namespace detail {
inline constexpr auto failLevels = words("error", "warning");
}  // namespace detail

inline constexpr Option ignore{
    .name = "ignore",
    .type = OptionType::TextList,
    .help = "Leave out the findings of this rule",
    .valueName = "RULE",
};

inline constexpr Option failOn{
    .name = "fail-on",
    .type = OptionType::Choice,
    .help = "The least severity that gives exit code 1",
    .defaultValue = "error",
    .choices = detail::failLevels,
};

}  // namespace options

/// Those of --ignore. Throws Error for an unknown name.
std::vector<const Rule*> ignoredRules(const Settings& settings);

/// The worst first, and without those of --ignore.
std::vector<Finding> withoutIgnored(std::vector<Finding> findings, const Settings& settings);

/// That of --fail-on.
Severity leastFailingSeverity(const Settings& settings);

/// Whether a finding is as bad as --fail-on.
bool anyFails(const std::vector<Finding>& findings, const Settings& settings);

struct BatchReport {
  std::string name;  ///< empty if the dump is one batch
  Settings settings;
  std::optional<packing::CheckSummary> packing;
  std::optional<positions::PositionsSummary> positions;
  std::optional<bev::PoolingSummary> bev;
  std::optional<profiling::ProfileSummary> profiling;
  std::optional<trtllm::Inventory> trtllm;

  /// Of all areas, the worst first, and without those of --ignore.
  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;
  int64_t ignored = 0;

  bool anyAreaApplies() const { return packing || bev || profiling || trtllm; }
};

struct CheckReport {
  std::vector<BatchReport> batches;

  std::vector<Finding> findings() const;

  bool anyAreaApplies() const;

  bool fails(const Settings& settings) const;

  /// What `check --json` prints.
  std::string toJson() const;
};

}  // namespace batchscope
