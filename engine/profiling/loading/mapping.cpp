#include "engine/profiling/loading/mapping.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/formats/naming.h"
#include "engine/formats/text/yaml_reader.h"
#include "engine/profiling/ascend.h"

namespace batchscope::profiling {
namespace {

using formats::as;
using formats::Value;
using formats::valueAt;

/// Returns a scalar as text, or an empty text for null and for containers.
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

/// Returns the names in a list. A single name counts as a list of one.
std::vector<std::string> namesIn(const Value& value) {
  const auto* list = as<formats::List>(value);
  std::vector<std::string> names;
  for (const Value& item : list != nullptr ? *list : formats::List{value}) {
    names.push_back(scalarText(item));
  }
  std::erase(names, "");
  return names;
}

/// Aliases can make a small file stand for an endless tree, so its values and their text are
/// counted. Once a value has been listed, it is safe to read.
class KeyLister {
 public:
  explicit KeyLister(int64_t mostValues) : mostValues_(mostValues) {}

  std::string countedText(const Value& value) {
    const auto* text = as<std::string>(value);
    countBytes(text != nullptr ? text->size() : 0);
    return scalarText(value);
  }

  void list(const std::string& path, const Value& value, KeyTexts& keys, int depth = 0) {
    countValue();
    countBytes(path.size());
    if (depth > formats::maxNesting) {
      formats::failTooDeep();
    }
    if (const auto* dict = as<formats::Dict>(value)) {
      for (const auto& [key, child] : *dict) {
        list(names::join(path, countedText(key)), child, keys, depth + 1);
      }
    } else if (const auto* items = as<formats::List>(value)) {
      listItems(path, *items, keys, depth);
    } else {
      keys.emplace_back(path, countedText(value));
    }
  }

 private:
  static constexpr size_t mostBytes = size_t{64} << 20U;

  /// A list of nothing but names is one key.
  void listItems(const std::string& path, const formats::List& items, KeyTexts& keys, int depth) {
    std::vector<std::string> texts;
    texts.reserve(items.size());
    for (const Value& item : items) {
      countValue();
      texts.push_back(countedText(item));
    }
    if (std::ranges::none_of(texts, &std::string::empty)) {
      keys.emplace_back(path, fmt::format("{}", fmt::join(texts, ", ")));
      return;
    }
    for (size_t index = 0; index < items.size(); ++index) {
      list(names::join(path, std::to_string(index)), items[index], keys, depth + 1);
    }
  }

  void countValue() {
    if (++values_ > mostValues_) {
      formats::failTooManyNames(mostValues_);
    }
  }

  void countBytes(size_t bytes) {
    bytes_ += bytes;
    if (bytes_ > mostBytes) {
      failPastLimit(
          "holds more than {} MiB of text, with its aliases spelt out. Is it the right file?",
          mostBytes >> 20U);
    }
  }

  int64_t mostValues_;
  int64_t values_ = 0;
  size_t bytes_ = 0;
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

OpEntry entryOf(const std::string& op, const Value& value, KeyTexts keys) {
  OpEntry entry{.op = op,
                .subKernels = namesIn(valueAt(value, "sub_kernels")),
                .queryMode = scalarText(valueAt(value, "query_mode")),
                .keys = std::move(keys)};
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
    if (const std::string name = lister.countedText(key); name != entriesKey) {
      lister.list(name, value, mapping.keys);
    }
  }
  for (const auto& [key, value] : itemsOf(entries)) {
    const std::string op = lister.countedText(key);
    KeyTexts keys;
    lister.list({}, value, keys);
    mapping.entries[op] = entryOf(op, value, std::move(keys));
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
