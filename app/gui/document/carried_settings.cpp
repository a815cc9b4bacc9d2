#include "app/gui/document/carried_settings.h"

#include <algorithm>

#include "engine/check/areas.h"
#include "engine/core/options.h"
#include "engine/core/origin.h"
#include "engine/profiling/declarations.h"

namespace batchscope::gui {
namespace {

bool speaksOfOneFile(const Option* option) {
  OptionList own{&options::select, &options::map, &options::batch};
  for (const Area& area : allAreas()) {
    own.insert(own.end(), area.optionsOfOneInput.begin(), area.optionsOfOneInput.end());
  }
  return std::ranges::count(own, option) > 0;
}

}  // namespace

Settings carriedOver(const Settings& settings, const session::Locator& from,
                     const session::Locator& to) {
  Settings kept = settings;
  for (const auto& [name, setting] : settings.given()) {
    const Option* option = setting.option;
    const bool shapesBatch =
        option == &options::tokenizer || (!option->label.empty() && option != &options::device);
    if (speaksOfOneFile(option) || (shapesBatch && (from.isSample || to.isSample))) {
      kept.unset(*option);
    }
  }
  return kept;
}

OptionList storableInDumps(const Settings& settings) {
  OptionList options;
  for (const auto& [name, setting] : settings.given()) {
    if (!setting.option->dumpNames.empty() ||
        std::ranges::count(areaNamed("bev").checkOptions, name, &Option::name) > 0) {
      options.push_back(setting.option);
    }
  }
  return options;
}

bool readsOtherwise(const Settings& before, const Settings& after, bool isProfile) {
  const auto differs = [&](const Option* option) {
    return before.text(*option) != after.text(*option);
  };
  return std::ranges::any_of(options::reading(), differs) ||
         (isProfile && std::ranges::any_of(profiling::tableOptions(), differs));
}

bool joinsOtherwise(const Settings& before, const Settings& after,
                    const session::Locator& locator) {
  const OptionList joining{&options::cp, &options::cut, &options::tp, &options::map};
  return locator.isFile() && rankInName(locator.name).isKnown() &&
         before.only(joining) != after.only(joining);
}

}  // namespace batchscope::gui
