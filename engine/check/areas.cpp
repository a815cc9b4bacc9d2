#include "engine/check/areas.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/packing/declarations.h"
#include "engine/tensors/diff.h"

namespace batchscope {

const std::vector<Area>& allAreas() {
  static const std::vector<Area> areas{
      {"packing", packing::packOptions(), packing::packRoles()},
      {"tensors", tensors::diffOptions(), {}},
  };
  return areas;
}

const Area& areaNamed(std::string_view name) {
  std::vector<std::string> names;
  for (const Area& area : allAreas()) {
    if (area.name == name) {
      return area;
    }
    names.emplace_back(area.name);
  }
  fail("There is no area named {}. The areas are: {}.", name, listed(names));
}

OptionList storableOptions() {
  OptionList all;
  for (const Area& area : allAreas()) {
    std::ranges::copy_if(area.options, std::back_inserter(all), [&all](const Option* option) {
      return std::ranges::count(all, option) == 0;
    });
  }
  all.insert(all.end(), {&options::map, &options::batch, &options::tokenizer});
  std::ranges::copy(options::reading(), std::back_inserter(all));
  all.insert(all.end(), {&options::device, &options::output, &options::json});
  return all;
}

}  // namespace batchscope
