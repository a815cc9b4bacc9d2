#include "engine/packing/packing.h"

#include <algorithm>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/packing/check.h"
#include "engine/packing/declarations.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/pack_warnings.h"
#include "engine/report/findings_text.h"

namespace batchscope::packing {
namespace {

RuleList allPackingRules() {
  RuleList all;
  for (const Family& family : families()) {
    std::ranges::transform(family.rules, std::back_inserter(all), &FamilyRule::rule);
  }
  std::ranges::copy(packRules(), std::back_inserter(all));
  return all;
}

std::vector<Fact> factsOf(const CheckSummary& summary, const Settings& settings) {
  std::vector<Fact> facts{
      {"dialect", fmt::format("{}, {} of {}", summary.dialect->name, counted(summary.rows, "row"),
                              counted(summary.width, "slot"))},
      {"labels", summary.labelsText()},
      {.label = "settings",
       .value = settingsText(settings, options::storedInDumps()),
       .isFootnote = true}};
  if (!summary.notes.empty()) {
    facts.push_back({.label = "intake",
                     .value = fmt::format("{}", fmt::join(summary.notes, "; ")),
                     .isFootnote = true});
  }
  return facts;
}

Figures tokenFiguresOf(const CheckSummary& summary) {
  if (!summary.hasFigures()) {
    return {};
  }
  return {summary.sequences, summary.tokens, summary.supervised,
          summary.knowsPadding ? std::optional(summary.slotCount() - summary.tokens) : std::nullopt,
          summary.longest};
}

AreaCheck checkForReport(const Context& context, const intake::Batch& batch) {
  CheckedBatch checked = checkCollated(context, batch, intake::readCollated(context, batch));
  const CheckSummary& summary = checked.summary;
  AreaResult result{.headline = summary.headline(),
                    .kind = std::string(summary.dialect->name),
                    .facts = factsOf(summary, batch.settings),
                    .notes = summary.notes,
                    .figures = tokenFiguresOf(summary),
                    .marksSlots = true};
  result.keep("packing", std::move(checked.summary));
  return {std::move(result), std::move(checked.verdicts)};
}

}  // namespace

const Area& area() {
  static const Area described{
      .name = "packing",
      .title = "Packing",
      .options = unionOf(checkOptions(), packOptions()),
      .checkOptions = checkOptions(),
      .optionsOfOneInput = {&intake::dialectOption},
      .roles = checkRoles(),
      .rules = allPackingRules(),
      .leadingRoles = {&intake::roles::ids, &intake::roles::labels},
      .lack = "no input_ids or labels of rank 1 or 2",
      .appliesTo = intake::isCollated,
      .check = checkForReport,
  };
  return described;
}

std::string caveatOfPacking(const intake::Batch& batch, const BatchReport& report) {
  const std::shared_ptr<const CheckSummary> dumped = report.summary<CheckSummary>();
  if (hasReplacements(batch)) {
    return {};
  }
  if (!report.refusals.empty()) {
    return report.refusals.front().error.what();
  }
  if (!dumped) {
    return {};
  }
  if (dumped->dialect->isPacked) {
    return fmt::format(
        "This batch is packed already ({}), and Pack takes each row for one sequence.",
        dumped->dialect->name);
  }
  if (dumped->labels.offset >= 1) {
    return "These labels are shifted already, and Pack takes them for unshifted.";
  }
  const auto survivesPacking = [](const Finding& finding) {
    const FamilyRule* own = familyRuleOf(*finding.rule);
    return finding.severity != Severity::Info && (own == nullptr || !own->isCuredByPacking);
  };
  const auto finding = std::ranges::find_if(report.findings, survivesPacking);
  return finding == report.findings.end()
             ? ""
             : fmt::format("As dumped, this batch breaks {}. Turn Pack off to see it.",
                           finding->rule->id);
}

}  // namespace batchscope::packing
