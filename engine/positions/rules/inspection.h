#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/positions/comparison.h"
#include "engine/positions/expansion.h"
#include "engine/report/collector.h"

namespace batchscope::positions {

/// This is what a rule lacks in a batch that has no grids.
inline constexpr std::string_view gridTensorNames = "image_grid_thw or video_grid_thw";

/// One check of one prompt: what the rules look at, and the collector that they report to.
class Inspection : public Collector {
 public:
  /// `comparison` is null unless the batch has dumped ids of 3 or 4 axes. With `allowsPartial`, it
  /// is no error that a prompt has not been expanded yet, or that its batch has no grids.
  Inspection(const Context& context, const PreparedPrompt& prepared, const Comparison* comparison,
             bool allowsPartial)
      : context_(context),
        prepared_(prepared),
        comparison_(comparison),
        allowsPartial_(allowsPartial) {}

  const Context& context() const { return context_; }

  Device& device() const { return context_.device; }

  const PreparedPrompt& prepared() const { return prepared_; }

  const Prompt& prompt() const { return prepared_.prompt; }

  const Comparison* comparison() const { return comparison_; }

  /// Returns the comparison. If there is none, it skips the rules that need one and returns null.
  const Comparison* comparisonFor(const RuleList& rules);

  bool allowsCompact() const { return allowsPartial_; }

  /// Returns whether the images and videos are judged without grids. No variant then tells what
  /// their positions should be.
  bool goesWithoutGrids() const { return allowsPartial_ && prompt().lacksGrids(); }

  /// Returns whether the grids are there. If they are not, it skips the rules.
  bool hasGridsFor(const RuleList& rules);

  /// A compact prompt has no placeholders to count or to number, so it ends the check.
  bool isCompact() const { return isCompact_; }

  void setCompact(bool isCompact) { isCompact_ = isCompact; }

  /// Adds a finding whose offenders are tokens, in rising order. Its message is `seen`, then the
  /// first one's place, and then `detail`.
  Finding& addAtTokens(const Rule& rule, std::string tensor, std::span<const int64_t> tokens,
                       std::string_view seen, std::string_view detail = {});

 private:
  const Context& context_;
  const PreparedPrompt& prepared_;
  const Comparison* comparison_;
  bool allowsPartial_;
  bool isCompact_ = false;
};

/// Returns the first token of each vision segment that `offends`.
template <class Offends>
std::vector<int64_t> firstTokensWhere(const Prompt& prompt, const Offends& offends) {
  std::vector<int64_t> tokens;
  for (const Segment& segment : prompt.segments) {
    if (segment.isVision() && offends(segment)) {
      tokens.push_back(segment.tokens.begin);
    }
  }
  return tokens;
}

/// Makes a finding a warning, and says why, if it may be due to seconds that had to be assumed.
void softenIfTimeIsAssumed(const Prompt& prompt, Finding& finding);

/// Returns whether dumped position ids have one number for each token of the prompt.
bool hasOneIdPerToken(const Prompt& prompt, const intake::Field& positions);

}  // namespace batchscope::positions
