#include "engine/bev/bev.h"

#include "engine/bev/check.h"
#include "engine/bev/rules/families.h"

namespace batchscope::bev {
namespace {

RuleList allPoolingRules() {
  RuleList all;
  for (const Family& family : families()) {
    std::ranges::copy(family.ruleList(), std::back_inserter(all));
  }
  return all;
}

}  // namespace

const Area& area() {
  static const Area described{
      .name = "bev",
      .title = "BEV",
      .options = unionOf(inputOptions(), resultOptions()),
      .checkOptions = inputOptions(),
      .optionsOfOneInput = {&rebuildOption, &swapFeatOption, &outputOrderOption, &outputFlipOption,
                            &gradOrderOption, &forwardOption},
      .roles = bevRoles(),
      .names = {detail::allNames.begin(), detail::allNames.end()},
      .rules = allPoolingRules(),
      .leadingRoles = {&ranksBevRole, &intrinsicsRole},
      .lack = "no ranks_bev, and no sensor2ego with intrins",
      .claims = areForPooling,
      .completeBatch = showStoredBounds,
      .appliesTo = hasBevInput,
      .check = checkPooling,
  };
  return described;
}

}  // namespace batchscope::bev
