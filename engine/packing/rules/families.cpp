#include "engine/packing/rules/families.h"

#include <algorithm>

namespace batchscope::packing {

const FamilyRule* familyRuleOf(const Rule& rule) {
  for (const Family& family : families()) {
    if (const auto found = std::ranges::find(family.rules, &rule, &FamilyRule::rule);
        found != family.rules.end()) {
      return &*found;
    }
  }
  return nullptr;
}

std::optional<Expectation> expectationAt(const SlotValues& values, const Rule& rule, int64_t slot) {
  const FamilyRule* known = familyRuleOf(rule);
  if (known == nullptr || known->expectationAt == nullptr) {
    return std::nullopt;
  }
  return known->expectationAt(values, slot);
}

}  // namespace batchscope::packing
