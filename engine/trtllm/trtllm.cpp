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
  AreaCheck checked{{.headline = scan.inventory.headline()}, std::exchange(scan.verdicts, {})};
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
