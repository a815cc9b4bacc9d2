#include "engine/positions/verdicts.h"

#include <algorithm>

namespace batchscope::positions {

Finding& Verdicts::add(const Rule& rule, std::string tensor, std::string message) {
  Finding& finding = findings_.emplace_back(rule);
  finding.tensor = std::move(tensor);
  finding.message = std::move(message);
  return finding;
}

Finding& Verdicts::addAtTokens(const Rule& rule, std::string tensor,
                               std::span<const int64_t> tokens, std::string_view seen,
                               std::string_view detail) {
  const int64_t row = prompt_.slots[tokens.front()] / prompt_.width;
  const int64_t index = prompt_.slots[tokens.front()] % prompt_.width;
  Finding& finding =
      add(rule, std::move(tensor),
          fmt::format("{}; {}at row {}, index {}{}{}", seen, tokens.size() > 1 ? "first " : "", row,
                      index, detail.empty() ? "" : ": ", detail));
  finding.count = std::ssize(tokens);
  finding.row = row;
  finding.index = index;
  finding.offenders = HostArray<int64_t>(finding.count);
  std::ranges::transform(tokens, finding.offenders.data(),
                         [this](int64_t token) { return prompt_.slots[token]; });
  return finding;
}

void softenIfTimeIsAssumed(const Prompt& prompt, Finding& finding) {
  if (!prompt.grids.anyVideoHasSteps() || !prompt.grids.secondsOrigin.empty()) {
    return;
  }
  if (prompt.model.isTimed()) {
    finding.severity = Severity::Warning;
    finding.message += ". The seconds were assumed";
  } else if (prompt.model.isGuessed && prompt.model.name == "qwen2-vl") {
    finding.severity = Severity::Warning;
    finding.message +=
        ". qwen2-vl was a guess: if it is qwen2.5-vl, give --model and dump the seconds";
  }
}

}  // namespace batchscope::positions
