#include "engine/profiling/mapping.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/formats/naming.h"
#include "engine/formats/yaml_reader.h"
#include "engine/profiling/ascend.h"

namespace batchscope::profiling {
namespace {

using formats::as;
using formats::Value;
using formats::valueAt;

/// Empty for null and for containers.
std::string scalarText(const Value& value) {
  if (const auto* text = as<std::string>(value)) {
    return std::string(trimmed(*text));
  }
  return std::visit(
      []<class Scalar>(const Scalar& scalar) {
        if constexpr (std::is_arithmetic_v<Scalar>) {
          return fmt::format("{}", scalar);
        } else {
          return std::string();
        }
      },
      value);
}

/// These files are written for PyYAML, to which yes and on are true.
bool isTrue(const Value& value) {
  const std::string word = lowerCase(scalarText(value));
  return word == "true" || word == "yes" || word == "on";
}

/// One name may stand for a list of one.
std::vector<std::string> namesIn(const Value& value) {
  const auto* list = as<formats::List>(value);
  std::vector<std::string> names;
  for (const Value& item : list != nullptr ? *list : formats::List{value}) {
    names.push_back(scalarText(item));
  }
  std::erase(names, "");
  return names;
}

/// Aliases can make a small file stand for an endless tree, so the keys are counted.
class KeyLister {
 public:
  explicit KeyLister(int64_t most) : most_(most) {}

  void list(const std::string& path, const Value& value, KeyTexts& keys, int depth = 0) {
    if (++seen_ > most_) {
      formats::failTooManyNames(most_);
    }
    if (depth > formats::maxNesting) {
      formats::failTooDeep();
    }
    const auto* items = as<formats::List>(value);
    if (const auto* dict = as<formats::Dict>(value)) {
      for (const auto& [key, child] : *dict) {
        list(names::join(path, scalarText(key)), child, keys, depth + 1);
      }
    } else if (items != nullptr && namesIn(value).size() < items->size()) {
      for (size_t index = 0; index < items->size(); ++index) {
        list(names::join(path, std::to_string(index)), (*items)[index], keys, depth + 1);
      }
    } else {
      keys.emplace_back(path, fmt::format("{}", fmt::join(namesIn(value), ", ")));
    }
  }

 private:
  int64_t most_;
  int64_t seen_ = 0;
};

Mode modeOf(const Value& entry, std::string_view queryMode) {
  if (isTrue(valueAt(entry, "composite"))) {
    return Mode::Composite;
  }
  if (scalarText(valueAt(entry, "category")) == "communication") {
    return Mode::Communication;
  }
  if (queryMode == "attention_special") {
    return Mode::Attention;
  }
  if (queryMode == "elementwise") {
    return Mode::Elementwise;
  }
  if (!queryMode.empty()) {
    return queryMode == "moe_fused" ? Mode::Moe : Mode::Unsupported;
  }
  const Value excuse = valueAt(entry, "accepted_miss");
  const bool isExcused = excuse != Value(false) && !namesIn(excuse).empty();
  return isExcused || isTrue(valueAt(entry, "zero_cost")) ? Mode::Free : Mode::Compute;
}

OpEntry entryOf(const std::string& op, const Value& value) {
  OpEntry entry{.op = op,
                .subKernels = namesIn(valueAt(value, "sub_kernels")),
                .queryMode = scalarText(valueAt(value, "query_mode"))};
  entry.mode = modeOf(value, entry.queryMode);

  const std::string kernel = scalarText(valueAt(value, "kernel_type"));
  if (!kernel.empty()) {
    entry.kernels = namesIn(valueAt(value, "alternate_kernel_types"));
    entry.kernels.insert(entry.kernels.begin(), kernel);
  }
  if (const auto count = parseInteger(scalarText(valueAt(value, "tc_input_count"))); count >= 0) {
    entry.inputCount = count;
  }
  if (entry.mode == Mode::Composite) {
    entry.isBad = !ascend::hasRecipe(op) && entry.subKernels.empty();
  } else {
    entry.isBad = kernel.empty() && entry.mode != Mode::Free && entry.mode != Mode::Unsupported;
  }
  return entry;
}

formats::Dict itemsOf(const Value& value) {
  const auto* dict = as<formats::Dict>(value);
  return dict != nullptr ? *dict : formats::Dict();
}

}  // namespace

std::string_view nameOf(Mode mode) {
  static constexpr std::array<std::string_view, 8> names{
      "compute", "elementwise", "attention", "communication",
      "MoE",     "composite",   "free",      "unsupported"};
  return names.at(static_cast<size_t>(mode));
}

std::vector<std::vector<std::string>> OpEntry::kernelLists() const {
  if (isBad || mode == Mode::Free || mode == Mode::Unsupported) {
    return {};
  }
  if (mode != Mode::Composite) {
    return {mode == Mode::Communication ? std::vector{kernels.front()} : kernels};
  }
  if (ascend::hasRecipe(op)) {
    return {};
  }
  std::vector<std::vector<std::string>> lists(1);
  for (const std::string& name : subKernels) {
    (ascend::isCommunication(name) ? lists.emplace_back() : lists.front()).push_back(name);
  }
  std::erase(lists, std::vector<std::string>());
  return lists;
}

bool Mapping::lists(std::string_view table, Mode mode) const {
  return std::ranges::any_of(entries, [&](const auto& named) {
    return named.second.mode == mode && std::ranges::count(named.second.kernels, table) > 0;
  });
}

Mapping parseMapping(const std::string& text, formats::Reading& reading) {
  constexpr std::string_view entriesKey = "operator_mappings";
  const Value root = readYaml(text, reading, ". Correct it.").value_or(Value());
  const Value entries = valueAt(root, entriesKey);
  if (as<formats::Dict>(root) == nullptr ||
      (entries != Value() && as<formats::Dict>(entries) == nullptr)) {
    fail("is no op mapping: it must be a YAML mapping, in which {} maps each op to its entry.",
         entriesKey);
  }

  Mapping mapping{.communicationFolder = scalarText(valueAt(root, "communication_data_ref"))};
  KeyLister lister(reading.maxNames);
  for (const auto& [key, value] : itemsOf(root)) {
    if (scalarText(key) != entriesKey) {
      lister.list(scalarText(key), value, mapping.keys);
    }
  }
  for (const auto& [op, value] : itemsOf(entries)) {
    OpEntry entry = entryOf(scalarText(op), value);
    lister.list({}, value, entry.keys);
    mapping.entries[scalarText(op)] = std::move(entry);
  }
  for (const auto& [table, keys] :
       itemsOf(valueAt(valueAt(root, "interpolation_policy"), "kernel_overrides"))) {
    if (scalarText(valueAt(keys, "shape_transform")) == "sqrt" ||
        scalarText(valueAt(keys, "axis_transform")) == "sqrt_seq") {
      mapping.sqrtTables.insert(scalarText(table));
    }
  }
  return mapping;
}

}  // namespace batchscope::profiling
