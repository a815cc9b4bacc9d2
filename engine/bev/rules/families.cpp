#include "engine/bev/rules/families.h"

#include <algorithm>

namespace batchscope::bev {

RuleList Family::ruleList() const {
  RuleList list;
  std::ranges::transform(rules, std::back_inserter(list), &FamilyRule::rule);
  return list;
}

const Family* familyOf(const Rule& rule) {
  for (const Family& family : families()) {
    if (std::ranges::count(family.rules, &rule, &FamilyRule::rule) > 0) {
      return &family;
    }
  }
  return nullptr;
}

Unit unitOf(const Rule& rule) {
  const Family* family = familyOf(rule);
  return family != nullptr ? std::ranges::find(family->rules, &rule, &FamilyRule::rule)->unit
                           : Unit::Nothing;
}

}  // namespace batchscope::bev
