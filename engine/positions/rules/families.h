#pragma once

// The rules on M-RoPE position ids. Each family is one file with its declarations, messages and
// check.

#include <string>
#include <vector>

#include "engine/report/finding.h"

namespace batchscope::positions {

class Inspection;
struct Walk;

/// A stage runs only if no earlier one has found an error. Only the last needs dumped position ids.
enum class Stage : uint8_t { Support, Grids, Markers, Counts, Numbering };

/// The rules of one file in this folder, which are checked together.
struct Family {
  Stage stage = Stage::Support;
  RuleList rules;
  void (*check)(Inspection& check) = nullptr;
};

Family supportFamily();
Family gridFamily();
Family markerFamily();
Family countFamily();
Family sideTensorFamily();
Family layoutFamily();
Family timeFamily();
Family numberingFamily();

/// Returns all families in the order in which they run, which is by stage.
inline const std::vector<Family>& families() {
  static const std::vector<Family> all{supportFamily(), gridFamily(),       markerFamily(),
                                       countFamily(),   sideTensorFamily(), layoutFamily(),
                                       timeFamily(),    numberingFamily()};
  return all;
}

/// Runs the stages up to `last`, and skips the rules of those that an error keeps from running.
/// Returns whether `last` has run.
bool runFamilies(Inspection& check, Stage last);

/// Returns the verdicts on a batch whose position ids cannot be computed, for that reason.
Verdicts verdictsOnUnsupported(std::string_view reason, Severity severity);

/// Reports what a variant does to the time of videos.
void checkVideoTime(Inspection& check, const Walk& walk, const std::string& tensor);

/// Returns whether a finding is one that checkVideoTime makes.
bool concernsVideoTime(const Finding& finding);

}  // namespace batchscope::positions
