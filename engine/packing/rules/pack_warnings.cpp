#include "engine/packing/rules/pack_warnings.h"

#include <array>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/packing/declarations.h"
#include "engine/packing/spans.h"
#include "kernels/common/marks.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule allPaddingRow{
    .id = "packing.all-padding-row",
    .when = "In pack: a row holds only pad ids.",
    .why = "Such a row becomes a sequence of one pad token, which teaches the model nothing.",
    .advice = "Drop empty samples before collating, and check that the pad id is right.",
};

constexpr Rule trailingPadKept{
    .id = "packing.trailing-pad-kept",
    .when = "In pack: pad ids follow a row's text.",
    .why =
        "Only left padding is removed, so right padding is packed as if it were text and costs "
        "as much.",
    .advice = "Pad on the left, or dump the attention_mask and use --unpad mask.",
};

constexpr Rule padTargetDropped{
    .id = "packing.pad-target-dropped",
    .when = "In pack: a pad id that is kept had a target.",
    .why = "If the pad id is also the EOS id, the model is never taught to stop.",
    .advice = "Give padding an id of its own, or dump the attention_mask and use --unpad mask.",
};

}  // namespace rules

namespace {

struct PackWarning {
  const Rule* rule;
  uint8_t mark;
  bool isCuredByMask;
  std::string (*describe)(int64_t count, int64_t padId);
};

constexpr std::array<PackWarning, 3> packWarningTable{{
    {&rules::allPaddingRow, TokenMark::AllPaddingRow, false,
     [](int64_t count, int64_t padId) {
       return fmt::format("{} of nothing but the pad id {}, where text was expected",
                          counted(count, "row"), padId);
     }},
    {&rules::trailingPadKept, TokenMark::TrailingPadKept, true,
     [](int64_t count, int64_t padId) {
       return fmt::format("{} (id {}) kept after the text of a row, where none were expected",
                          counted(count, "pad token"), padId);
     }},
    {&rules::padTargetDropped, TokenMark::PadTargetDropped, true,
     [](int64_t count, int64_t padId) {
       return fmt::format("{} dropped because the token is the pad id {}", counted(count, "target"),
                          padId);
     }},
}};

}  // namespace

RuleList packRules() {
  RuleList all;
  std::ranges::transform(packWarningTable, std::back_inserter(all), &PackWarning::rule);
  return all;
}

std::vector<Finding> packWarnings(Device& device, const PackInput& input,
                                  Span<const uint8_t> tokenMarks) {
  std::vector<Finding> findings;
  if (!input.padId || input.keepMask) {
    return findings;
  }
  for (const PackWarning& warning : packWarningTable) {
    Finding finding(*warning.rule);
    finding.offenders = listMarked(device, tokenMarks, warning.mark).download(device);
    if (finding.offenders.empty()) {
      continue;
    }
    const int64_t first = finding.offenders[0];
    const int64_t row = stretchAt(input.rowOffsets, first);
    const int64_t index = first - input.rowOffsets[row];
    finding.count = finding.offenders.size();
    finding.tensor = input.ids.name;
    finding.row = row;
    finding.index = index;
    finding.message = fmt::format("{}; first at row {}, index {}",
                                  warning.describe(finding.count, *input.padId), row, index);
    if (warning.isCuredByMask && input.hasAttentionMask) {
      finding.cure = Cure{"Unpad by mask", &unpadOption, "mask"};
    }
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace batchscope::packing
