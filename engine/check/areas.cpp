#include "engine/check/areas.h"

#include <algorithm>

#include "engine/bev/bev.h"
#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/dataset/dataset.h"
#include "engine/packing/packing.h"
#include "engine/pixels/pixels.h"
#include "engine/plan/plan.h"
#include "engine/positions/declarations.h"
#include "engine/positions/positions.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/profiling.h"
#include "engine/report/report.h"
#include "engine/run/run.h"
#include "engine/tensors/tensors.h"
#include "engine/trtllm/trtllm.h"

namespace batchscope {
namespace {

/// Two areas have a --model, and a settings file does not say for which it is meant.
constexpr Option eitherModel{
    .name = "model",
    .label = "Model",
    .help = "The model: its M-RoPE family, or its folder in a TensorRT-LLM tree",
    .valueName = "NAME",
};

}  // namespace

const std::vector<Area>& allAreas() {
  static const std::vector<Area> areas{
      packing::area(), positions::area(), pixels::area(),  bev::area(), profiling::area(),
      trtllm::area(),  plan::area(),      tensors::area(), run::area(), dataset::area(),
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

RuleList allRules() {
  RuleList all;
  for (const Area& area : allAreas()) {
    all.insert(all.end(), area.rules.begin(), area.rules.end());
  }
  return all;
}

const Rule& ruleNamed(std::string_view name) {
  RuleList matches = allRules();
  std::erase_if(matches, [name](const Rule* rule) { return !names::endsIn(rule->id, name); });
  if (matches.empty()) {
    fail("There is no rule named {}. batchscope-cli rules lists them.", name);
  }
  if (matches.size() > 1) {
    fail("{} could be {} or {}. Give the whole id.", name, matches[0]->id, matches[1]->id);
  }
  return *matches.front();
}

OptionList storableOptions() {
  OptionList all;
  for (const Area& area : allAreas()) {
    all = unionOf(all, area.options);
  }
  std::ranges::replace(all, &positions::modelOption, &eitherModel);
  all.insert(all.end(), {&options::ignore, &options::failOn, &options::map, &options::batch,
                         &options::tokenizer, &profiling::atOption, &profiling::queriesOption,
                         &profiling::setOption, &profiling::maxRatioOption});
  std::ranges::copy(options::reading(), std::back_inserter(all));
  all.insert(all.end(), {&options::device, &options::output, &options::json});
  return all;
}

}  // namespace batchscope
