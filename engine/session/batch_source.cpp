#include "engine/session/batch_source.h"

#include "engine/check/check.h"

namespace batchscope::session {

std::vector<BatchReport> checkAll(const Context& context, BatchSource& source) {
  std::vector<BatchReport> reports;
  context.progress.report("Checking", 0);
  while (const std::optional<intake::Batch> batch = source.next(context)) {
    const BatchReport& report = reports.emplace_back(checkBatch(context, *batch));
    if (!report.refusals.empty()) {
      throw Error(report.refusals.front().error);
    }
    context.progress.report("Checking", source.shareDone());
  }
  return reports;
}

}  // namespace batchscope::session
