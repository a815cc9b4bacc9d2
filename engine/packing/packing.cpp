#include "engine/packing/packing.h"

#include <algorithm>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/packing/check.h"
#include "engine/packing/declarations.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/pack_warnings.h"
#include "engine/packing/traits.h"
#include "engine/packing/used_fields.h"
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
      {"task", fmt::format("{}, since {}", nameOf(summary.task), summary.taskBecause)},
      {"labels", summary.labelsText()},
      {.label = "settings",
       .value = settingsText(settings, options::storedInDumps()),
       .isFootnote = true}};
  if (summary.trainer != nullptr) {
    facts.insert(facts.begin(),
                 {"trainer", fmt::format("read as {}, since {}", summary.trainer->title,
                                         summary.trainerBecause)});
  }
  if (summary.chats) {
    facts.push_back(
        {"chat", fmt::format("{}, since {}", summary.chats->formatText(), summary.chats->because)});
  } else if (summary.lacksTokenizer) {
    facts.push_back({"chat",
                     "perhaps, since prompts are masked. --tokenizer would show its turns, and "
                     "judge who is trained"});
  }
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
  return {summary.sequences,
          summary.tokens,
          summary.supervised,
          summary.knowsPadding ? std::optional(summary.slotCount() - summary.tokens) : std::nullopt,
          summary.longest,
          summary.supervisedPadding};
}

bool isOfIds(const intake::Defect& defect) {
  return intake::roles::ids.goesBy(defect.origin);
}

bool hasRowsOrDefects(const intake::Batch& batch) {
  return intake::isCollated(batch) ||
         (batch.name.empty() ? std::ranges::any_of(batch.defects, isOfIds)
                             : !batch.defects.empty());
}

/// A batch without usable ids is refused. Among several, it is a finding, so that the others are
/// checked.
AreaCheck checkDefectsAlone(const intake::Batch& batch) {
  if (batch.name.empty()) {
    fail("has no ids that can be used: {}. Dump them as a plain tensor.",
         std::ranges::find_if(batch.defects, isOfIds)->text());
  }
  Collector collector;
  reportDefects(batch, collector);
  return {{.area = "packing",
           .headline = "unusable",
           .coverage = {.missed = "labels"},
           .writeJson = [](JsonWriter&) {}},
          collector.finish()};
}

std::vector<std::string_view> allPackingNames() {
  std::vector<std::string_view> all = intake::roles::allNames();
  all.insert(all.end(), detail::maximumNames.begin(), detail::maximumNames.end());
  for (const intake::Role* role : packRoles()) {
    all.insert(all.end(), role->names.begin(), role->names.end());
  }
  return all;
}

void adoptModelTask(const tokenizer::ModelFiles& model, Settings& settings) {
  if (const auto task = intake::taskOfArchitecture(model.architecture, model.isEncoderDecoder)) {
    settings.setText(intake::taskOption, std::string(nameOf(*task)), Source::Tokenizer);
  }
}

AreaCheck checkForReport(const Context& context, const intake::Batch& batch) {
  if (!intake::isCollated(batch)) {
    return checkDefectsAlone(batch);
  }
  const intake::Collated collated = intake::readCollated(context, batch);
  CheckedBatch checked = checkCollated(context, batch, collated);
  AreaResult result = resultOf(checked.summary, batch.settings);
  result.traits = batch.isCompared ? traitsOf(context, batch, collated, checked.summary) : Traits();
  result.usedFields = usedFieldsOf(batch, collated);
  return {std::move(result), std::move(checked.verdicts)};
}

}  // namespace

AreaResult resultOf(const CheckSummary& summary, const Settings& settings) {
  AreaResult result{.headline = summary.headline(),
                    .remark = summary.chats ? summary.chats->trainedText() : "",
                    .kind = std::string(summary.dialect->name),
                    .facts = factsOf(summary, settings),
                    .notes = summary.notes,
                    .figures = tokenFiguresOf(summary),
                    .coverage = summary.coverage(),
                    .marksSlots = true};
  result.keep("packing", summary);
  return result;
}

const Area& area() {
  static const Area described{
      .name = "packing",
      .title = "Packing",
      .options = unionOf(checkOptions(), packOptions()),
      .checkOptions = checkOptions(),
      .optionsOfOneInput = {&intake::trainerOption, &intake::taskOption, &intake::dialectOption,
                            &chat::familyOption},
      .roles = checkRoles(),
      .names = allPackingNames(),
      .rules = allPackingRules(),
      .leadingRoles = {&intake::roles::ids, &intake::roles::labels},
      .lack = "no input_ids or labels of rank 1 or 2",
      .requireSoundSettings = [](const Settings& settings) { chat::customFamily(settings); },
      .adoptModel = adoptModelTask,
      .appliesTo = hasRowsOrDefects,
      .check = checkForReport,
  };
  return described;
}

std::string caveatOfPacking(const intake::Batch& batch, const BatchReport& report) {
  if (hasReplacements(batch)) {
    return {};
  }
  if (!report.refusals.empty()) {
    return report.refusals.front().error.what();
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
