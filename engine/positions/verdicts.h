#pragma once

#include <string>
#include <vector>

#include "engine/positions/prompt.h"
#include "engine/positions/rules.h"

namespace batchscope::positions {

/// The findings on one prompt.
class Verdicts {
 public:
  explicit Verdicts(const Prompt& prompt) : prompt_(prompt) {}

  /// The reference holds until the next finding is added.
  Finding& add(const Rule& rule, std::string tensor, std::string message);

  /// For offenders that are rising tokens. The message is `seen`, the first one's place, and
  /// `detail`.
  Finding& addAtTokens(const Rule& rule, std::string tensor, std::span<const int64_t> tokens,
                       std::string_view seen, std::string_view detail = {});

  bool hasError() const { return worstOf(findings_) == Severity::Error; }

  std::vector<Finding>& findings() { return findings_; }

 private:
  const Prompt& prompt_;
  std::vector<Finding> findings_;
};

/// Makes a finding a warning, and says why, if it may be due to seconds that had to be assumed.
void softenIfTimeIsAssumed(const Prompt& prompt, Finding& finding);

}  // namespace batchscope::positions
