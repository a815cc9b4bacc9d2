#pragma once

#include <string_view>
#include <vector>

#include "engine/area/area.h"

namespace batchscope {

/// Returns the one list of areas. Reports and help pages follow its order.
const std::vector<Area>& allAreas();

/// Returns the area of that name. Throws Error, listing the areas, for an unknown name.
const Area& areaNamed(std::string_view name);

RuleList allRules();

/// Finds a rule by its id, or by the end of its id if only one rule's ends so. Throws Error for an
/// unknown name.
const Rule& ruleNamed(std::string_view name);

/// Returns every option that a settings file may hold.
OptionList storableOptions();

}  // namespace batchscope
