#include "engine/profiling/profiling.h"

#include "engine/profiling/check.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/rules/families.h"

namespace batchscope::profiling {
namespace {

RuleList allTableRules() {
  RuleList all;
  for (const RuleList& family : {tableRules(), curveRules(), mappingRules()}) {
    all.insert(all.end(), family.begin(), family.end());
  }
  return all;
}

}  // namespace

const Area& area() {
  static const Area described{
      .name = "profiling",
      .title = "Profiling tables",
      .options = unionOf(tableOptions(), lookUpOptions()),
      .checkOptions = tableOptions(),
      .optionsOfOneInput = unionOf(tableOptions(), {&atOption}),
      .rules = allTableRules(),
  };
  return described;
}

AreaCheck checkForReport(const Context& context, const Profile& profile) {
  const ProfileSummary summary = profile.summary();
  AreaResult result{
      .headline = summary.headline(),
      .facts = {{"read as", std::string(nameOf(summary.layout))}},
      .coverage = summary.points > 0 ? Coverage{{"rows", "curves"}} : Coverage{.missed = "rows"}};
  if (summary.layout == Layout::Database && !profile.isOneTableChosen) {
    result.coverage.judged.emplace_back("the mapping");
  }
  result.keep("profiling", summary);
  return {std::move(result), checkTables(context, profile)};
}

}  // namespace batchscope::profiling
