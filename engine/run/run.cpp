#include "engine/run/run.h"

#include "engine/run/rules/across_ranks.h"
#include "engine/run/rules/across_steps.h"

namespace batchscope::run {

const Area& area() {
  static const Area described{
      .name = "run",
      .rules = {&rules::shardMissing, &rules::ranksDisagree, &rules::ranksDuplicate,
                &rules::batchRepeated, &rules::drift, &rules::imbalance}};
  return described;
}

}  // namespace batchscope::run
