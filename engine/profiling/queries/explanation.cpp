#include "engine/profiling/queries/explanation.h"

#include "engine/profiling/declarations.h"
#include "engine/profiling/queries/lookup.h"
#include "engine/profiling/queries/part_lookup.h"

namespace batchscope::profiling {

Explanation explainQuery(const Context& context, const Profile& profile, const Query& query,
                         const Settings& settings) {
  Explanation explanation{lookUp(context, profile, {query}, settings).front()};
  const Answer& answer = explanation.answer;
  for (const Answer& part : answer.lookUps()) {
    explanation.nearRows.push_back(nearestRows(profile, part));
  }
  return explanation;
}

}  // namespace batchscope::profiling
