#include "engine/check/areas.h"

#include <algorithm>

#include "engine/packing/declarations.h"

namespace batchscope {

const std::vector<Area>& allAreas() {
  static const std::vector<Area> areas{
      {"packing", packing::packOptions(), packing::packRoles()},
  };
  return areas;
}

OptionList storableOptions() {
  OptionList all;
  for (const Area& area : allAreas()) {
    std::ranges::copy_if(area.options, std::back_inserter(all), [&all](const Option* option) {
      return std::ranges::count(all, option) == 0;
    });
  }
  all.insert(all.end(), {&options::map, &options::batch});
  std::ranges::copy(options::reading(), std::back_inserter(all));
  all.insert(all.end(), {&options::device, &options::output, &options::json});
  return all;
}

}  // namespace batchscope
