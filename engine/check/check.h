#pragma once

// Runs every area that applies to an input.

#include <optional>
#include <string>
#include <vector>

#include "engine/bev/bev_view.h"
#include "engine/core/dump.h"
#include "engine/core/options.h"
#include "engine/intake/intake.h"
#include "engine/packing/batch_view.h"
#include "engine/packing/check_summary.h"
#include "engine/positions/check.h"
#include "engine/positions/positions_view.h"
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
  std::optional<bev::Summary> bev;
  std::optional<profiling::Summary> profiling;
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

/// A batch of the intake, with the settings that its model supplies.
intake::Batch completeBatch(const Context& context, const intake::Intake& intake, size_t index);

/// Has no area's result if none applies.
BatchReport checkBatch(const Context& context, const intake::Batch& batch);

/// The batch as it is, with the findings of every area marked. Throws Error unless it is collated.
packing::BatchView checkForView(const Context& context, const intake::Batch& batch);

/// The batch's position ids, with the findings of every area. Throws Error if it has none.
positions::PositionsView positionsForView(const Context& context, const intake::Batch& batch,
                                          const positions::ViewChoice& choice);

/// The batch's pooling, without the findings of --ignore.
bev::BevView bevForView(const Context& context, const intake::Batch& batch);

/// Its one report is of the whole input.
CheckReport checkProfile(const Context& context, const profiling::Profile& profile,
                         const Settings& settings);

/// Likewise.
CheckReport checkTree(const Context& context, const trtllm::ResourceTree& tree,
                      const Settings& settings);

/// Checks each batch, or the one of --batch.
CheckReport checkBatches(const Context& context, const Dump& dump, const Settings& settings,
                         const Settings& fallbacks);

/// The same, but it throws Error if no area applies to any.
CheckReport checkDump(const Context& context, const Dump& dump, const Settings& settings,
                      const Settings& fallbacks = {});

}  // namespace batchscope
