#include "engine/positions/rules/inspection.h"

#include <algorithm>

#include "engine/intake/rows.h"

namespace batchscope::positions {

const Comparison* Inspection::comparisonFor(const RuleList& rules) {
  if (comparison_ == nullptr) {
    skip(rules, "position_ids of 3 or 4 axes");
  }
  return comparison_;
}

bool Inspection::hasGridsFor(const RuleList& rules) {
  if (goesWithoutGrids()) {
    skip(rules, gridTensorNames);
    return false;
  }
  return true;
}

Finding& Inspection::addAtTokens(const Rule& rule, std::string tensor,
                                 std::span<const int64_t> tokens, std::string_view seen,
                                 std::string_view detail) {
  const int64_t row = prompt().slots[tokens.front()] / prompt().width;
  const int64_t index = prompt().slots[tokens.front()] % prompt().width;
  Finding& finding =
      add(rule, std::move(tensor),
          fmt::format("{}; {}at row {}, index {}{}{}", seen, tokens.size() > 1 ? "first " : "", row,
                      index, detail.empty() ? "" : ": ", detail));
  finding.count = std::ssize(tokens);
  finding.row = row;
  finding.index = index;
  finding.offenders = HostArray<int64_t>(finding.count);
  std::ranges::transform(tokens, finding.offenders.data(),
                         [this](int64_t token) { return prompt().slots[token]; });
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

bool hasOneIdPerToken(const Prompt& prompt, const intake::Field& positions) {
  const Shape shape = intake::asRows(positions.tensor()->shape());
  return shape == Shape{prompt.rows, prompt.width} || shape == Shape{1, prompt.width};
}

}  // namespace batchscope::positions
