#pragma once

#include <string_view>
#include <vector>

#include "engine/core/finding.h"
#include "engine/intake/batch.h"

namespace batchscope {

/// What the programs need to know of an area without knowing the area.
struct Area {
  std::string_view name;
  OptionList options;
  std::vector<const intake::Role*> roles;
  std::vector<const Rule*> rules;
};

/// The one list of areas.
const std::vector<Area>& allAreas();

/// Throws Error, listing the areas, for an unknown name.
const Area& areaNamed(std::string_view name);

std::vector<const Rule*> allRules();

/// By its id, or by the end of that if only one rule's ends so. Throws Error for an unknown name.
const Rule& ruleNamed(std::string_view name);

/// Every option that a settings file may hold.
OptionList storableOptions();

}  // namespace batchscope
