#pragma once

#include <map>
#include <set>
#include <string>

#include "engine/core/json_writer.h"
#include "engine/trtllm/inventory.h"
#include "engine/trtllm/rules/inspection.h"

namespace batchscope::trtllm {

/// A whole tree, with every rule run on it.
struct Scan {
  Inventory inventory;
  Verdicts verdicts;
  std::set<std::string> passedOver;  ///< These results have no usable prompts.

  /// For each prompts file, it names the first results file that needs it.
  std::map<std::string, std::string> firstUsers;

  /// Writes the keys that `check --json` has for a tree, into the object that is open.
  void writeJson(JsonWriter& json) const;

  /// Returns what `trtllm --json` prints without a spec.
  std::string toJson() const;
};

/// Runs every rule on a tree. Obeys --prompts, --pad-id and --end-id for every model. What cannot
/// be read is a finding.
Scan scanTree(const Context& context, const ResourceTree& tree, const Settings& settings);

}  // namespace batchscope::trtllm
