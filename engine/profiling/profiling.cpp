#include "engine/profiling/profiling.h"

#include "engine/profiling/check.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/shelf.h"
#include "engine/profiling/rules/families.h"

namespace batchscope::profiling {
namespace {

RuleList allTableRules() {
  RuleList all;
  for (const RuleList& family : {tableRules(), curveRules(), collectionRules(), mappingRules()}) {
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
      .optionsOfOneInput = unionOf(tableOptions(), {&atOption, &setOption}),
      .rules = allTableRules(),
  };
  return described;
}

AreaCheck checkForReport(const Context& context, const Profile& profile, const Settings& settings) {
  TableCheck check;
  ProfileSummary summary = profile.summary();
  if (profile.isUnreadShelf()) {
    forEachFileOf(profile, settings, context.progress, [&](const Profile& file) {
      check.add(context, file);
      summary.tables += file.summary().tables;
      summary.curves += file.summary().curves;
      summary.points += file.summary().points;
    });
  } else {
    check.add(context, profile);
  }
  if (!settings.has(tableOption)) {
    check.skipLeftOutOf(profile);
  }
  AreaResult result{.headline = summary.headline(),
                    .facts = {{"read as", std::string(nameOf(summary.layout))}},
                    .coverage = summary.points > 0 ? Coverage{{"rows"}, check.missed()}
                                                   : Coverage{.missed = "rows"}};
  if (summary.points > 0 && check.hasJudgedCurves()) {
    result.coverage.judged.emplace_back("curves");
  }
  if (summary.layout == Layout::Database && !profile.isOneTableChosen) {
    result.coverage.judged.emplace_back("the mapping");
  }
  result.keep("profiling", summary);
  return {std::move(result), check.finish()};
}

}  // namespace batchscope::profiling
