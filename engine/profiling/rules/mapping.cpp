// The rules on a database's op_mapping.yaml.

#include <map>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/profiling/rules/families.h"

namespace batchscope::profiling {

namespace rules {

constexpr Rule badMapping{
    .id = "profiling.bad-mapping",
    .severity = Severity::Error,
    .when = "An entry has no kernel_type, or is a composite without parts.",
    .why = "Every query for the op misses.",
    .advice = "Give it a kernel_type or sub_kernels, or mark it zero_cost: true.",
};

constexpr Rule unsupportedMode{
    .id = "profiling.unsupported-mode",
    .severity = Severity::Info,
    .when = "An entry's query_mode is unknown.",
    .why = "Every query for the op misses here.",
    .advice = "Check its spelling: attention_special, elementwise or moe_fused.",
};

constexpr Rule missingTable{
    .id = "profiling.missing-table",
    .severity = Severity::Warning,
    .when = "None of an entry's kernels has a table.",
    .why = "Every query for the op misses.",
    .advice = "Profile the kernel, or correct its name or communication_data_ref.",
};

}  // namespace rules

void checkMapping(const Profile& profile, Collector& collector) {
  std::map<std::string, std::vector<std::string>> opsLacking;
  for (const auto& [op, entry] : profile.mapping.entries) {
    if (entry.isBad) {
      collector.add(rules::badMapping, op, fmt::format("The entry of {} {}", op, entry.lackText()));
    } else if (entry.mode == Mode::Unsupported) {
      collector.add(rules::unsupportedMode, op,
                    fmt::format("The entry of {} has the query_mode {}", op, entry.queryMode));
    }
    for (const std::vector<std::string>& kernels : entry.kernelLists()) {
      if (!profile.hasAnyOf(kernels)) {
        opsLacking[kernels.front()].push_back(op);
      }
    }
  }
  for (const auto& [kernel, ops] : opsLacking) {
    collector
        .add(rules::missingTable, kernel,
             fmt::format("There is no {}.csv for {}", kernel, listed(ops, 3)))
        .count = std::ssize(ops);
  }
}

RuleList mappingRules() {
  return {&rules::badMapping, &rules::unsupportedMode, &rules::missingTable};
}

}  // namespace batchscope::profiling
