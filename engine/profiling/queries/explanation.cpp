#include "engine/profiling/queries/explanation.h"

#include "engine/profiling/declarations.h"
#include "engine/profiling/queries/lookup.h"
#include "engine/profiling/queries/part_lookup.h"

namespace batchscope::profiling {

Explanation explainQuery(const Context& context, const Profile& profile, const Query& query,
                         const Settings& settings) {
  Explanation explanation{lookUp(context, profile, {query}, settings).front()};
  const Answer& answer = explanation.answer;
  if (answer.basis == Basis::Interpolated && settings.text(methodOption) != nameOf(Method::Auto)) {
    Settings byAuto = settings;
    byAuto.setText(methodOption, std::string(nameOf(Method::Auto)));
    explanation.byAuto = lookUp(context, profile, {query}, byAuto).front().microseconds;
  }
  for (const Answer& part : answer.lookUps()) {
    explanation.nearRows.push_back(nearestRows(profile, part));
  }
  return explanation;
}

Explanation explainPlace(const Context& context, const Table& table, const Curve& curve, double x,
                         const Settings& settings) {
  const Method method = methodFor(table, settings);
  Explanation explanation{.answer = answerOnCurve(context, table, curve, x, method),
                          .nearRows = std::vector<std::vector<NearRow>>(1)};
  if (explanation.answer.basis == Basis::Interpolated && method != Method::Auto) {
    explanation.byAuto = answerOnCurve(context, table, curve, x, Method::Auto).microseconds;
  }
  return explanation;
}

}  // namespace batchscope::profiling
