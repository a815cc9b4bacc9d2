#include "engine/trtllm/trtllm.h"

#include "engine/trtllm/declarations.h"
#include "engine/trtllm/rules/families.h"
#include "engine/trtllm/scan.h"

namespace batchscope::trtllm {

const Area& area() {
  static const Area described{
      .name = "trtllm",
      .title = "TensorRT-LLM",
      .options = unionOf(specOptions(), overridingOptions()),
      .checkOptions = {&endIdOption, &promptsOption},
      .rules = allTreeRules(),
  };
  return described;
}

AreaCheck checkForReport(const Context& context, const ResourceTree& tree,
                         const Settings& settings) {
  Scan scan = scanTree(context, tree, settings);
  if (scan.inventory.coverage().judged.empty() && scan.verdicts.findings.empty()) {
    throw Error(
        tree.source(),
        fmt::format("has no engines and no results{}, so nothing was checked. Name TensorRT-LLM's "
                    "checkout, or its cpp/tests/resources.",
                    tree.resourcesFolder() == "." ? "" : " under " + tree.resourcesFolder()));
  }
  AreaCheck checked{{.headline = scan.inventory.headline(), .coverage = scan.inventory.coverage()},
                    std::exchange(scan.verdicts, {})};
  checked.result.keep("trtllm", std::move(scan));
  return checked;
}

Scan scanOf(const CheckReport& report) {
  const BatchReport& whole = report.batches.front();
  Scan scan = *whole.summary<Scan>();
  scan.verdicts = {whole.findings, whole.unchecked};
  return scan;
}

}  // namespace batchscope::trtllm
