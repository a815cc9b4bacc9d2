#include "engine/check/areas.h"

#include <algorithm>

#include "engine/bev/declarations.h"
#include "engine/bev/rules.h"
#include "engine/check/report.h"
#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/packing/declarations.h"
#include "engine/plan/declarations.h"
#include "engine/positions/declarations.h"
#include "engine/positions/rules.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/rules.h"
#include "engine/tensors/diff.h"
#include "engine/trtllm/declarations.h"
#include "engine/trtllm/rules.h"

namespace batchscope {
namespace {

/// Two areas have a --model, and a settings file does not say for which it is meant.
constexpr Option eitherModel{
    .name = "model",
    .label = "Model",
    .help = "The model: its M-RoPE family, or its folder in a TensorRT-LLM tree",
    .valueName = "NAME",
};

/// Of the options that share a name, the first stays.
OptionList unionOf(OptionList first, const OptionList& second) {
  for (const Option* option : second) {
    if (std::ranges::count(first, option->name, &Option::name) == 0) {
      first.push_back(option);
    }
  }
  return first;
}

}  // namespace

const std::vector<Area>& allAreas() {
  static const std::vector<Area> areas{
      {"packing", unionOf(packing::checkOptions(), packing::packOptions()), packing::checkRoles(),
       packing::packingRules()},
      {"positions", unionOf(positions::positionOptions(), {&positions::textRowOption}),
       positions::positionRoles(), positions::rules::all()},
      {"bev", unionOf(bev::inputOptions(), bev::resultOptions()), bev::bevRoles(),
       bev::rules::all()},
      {"profiling",
       unionOf(profiling::tableOptions(), profiling::lookUpOptions()),
       {},
       profiling::rules::all()},
      {"trtllm",
       unionOf(trtllm::specOptions(), trtllm::overridingOptions()),
       {},
       trtllm::rules::all()},
      {"plan", plan::planOptions(), {&plan::lengthsRole}, {}},
      {"tensors", tensors::diffOptions(), {}, {}},
      {"run", {}, {}, {}},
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

std::vector<const Rule*> allRules() {
  std::vector<const Rule*> all;
  for (const Area& area : allAreas()) {
    all.insert(all.end(), area.rules.begin(), area.rules.end());
  }
  return all;
}

const Rule& ruleNamed(std::string_view name) {
  std::vector<const Rule*> matches = allRules();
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
                         &options::tokenizer, &profiling::atOption, &profiling::queriesOption});
  std::ranges::copy(options::reading(), std::back_inserter(all));
  all.insert(all.end(), {&options::device, &options::output, &options::json});
  return all;
}

}  // namespace batchscope
