#include "engine/intake/batch.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/intake/chunk.h"

namespace batchscope::intake {
namespace {

std::optional<std::string_view> onlyMatch(const std::vector<std::string_view>& candidates,
                                          std::string_view wanted) {
  const std::vector<std::string_view> matches = bestMatches(candidates, wanted);
  if (matches.size() > 1) {
    fail("{} could be any of {}. Choose one with --map or --select.", wanted,
         listed({matches.begin(), matches.end()}));
  }
  return matches.empty() ? std::nullopt : std::optional(matches.front());
}

bool isListItem(const Field& field) {
  return field.tensor() != nullptr && names::isIndex(names::lastPart(field.name));
}

}  // namespace

std::vector<std::string_view> bestMatches(const std::vector<std::string_view>& candidates,
                                          std::string_view wanted) {
  std::vector<std::string_view> best;
  std::unordered_set<std::string_view> seen;
  int64_t fewest = INT64_MAX;
  for (const std::string_view name : candidates) {
    if (!names::endsIn(name, wanted) || !seen.insert(name).second) {
      continue;
    }
    const int64_t parts = names::partCount(name);
    if (parts < fewest) {
      fewest = parts;
      best.clear();
    }
    if (parts == fewest) {
      best.push_back(name);
    }
  }
  return best;
}

bool Role::goesBy(std::string_view dottedName) const {
  return std::ranges::count(names, batchscope::names::lastPart(dottedName)) > 0;
}

std::string_view Field::roleName() const {
  return names::lastWord(name);
}

LeftOut Field::asLeftOut() const {
  const std::string_view list = names::withoutIndices(origin);
  return {std::string(list.empty() ? origin : list), isMapped ? std::string(roleName()) : ""};
}

Field Field::replacedBy(std::string newName, Tensor tensor) const {
  Field other = *this;
  other.name = std::move(newName);
  other.content = std::move(tensor);
  return other;
}

const Field* Batch::find(std::string_view wanted) const {
  std::vector<std::string_view> tensorNames;
  for (const Field& field : fields) {
    if (field.tensor() != nullptr) {
      tensorNames.emplace_back(field.name);
    }
  }
  const std::optional<std::string_view> match = onlyMatch(tensorNames, wanted);
  for (const Field& field : fields) {
    if (field.tensor() != nullptr && field.name == match) {
      return &field;
    }
  }
  return nullptr;
}

const Field* Batch::find(const Role& role) const {
  for (const Field& field : fields) {
    if (field.isMapped && field.tensor() != nullptr && role.goesBy(field.name)) {
      return &field;
    }
  }
  for (const std::string_view wanted : role.names) {
    if (const Field* field = find(wanted)) {
      return field;
    }
  }
  return nullptr;
}

std::optional<Field> Batch::findNumbers(std::string_view wanted) const {
  if (const Field* field = find(wanted)) {
    return *field;
  }
  std::optional<Field> best;
  for (const Field& field : fields) {
    const auto* value = std::get_if<int64_t>(field.attribute());
    if (value != nullptr && names::endsIn(field.name, wanted) &&
        (!best || names::partCount(field.name) < names::partCount(best->name))) {
      best = field.replacedBy(
          field.name, Tensor(DType::Int64, {}, HostArray<int64_t>::copyOf(std::array{*value})));
    }
  }
  return best;
}

std::map<std::string_view, std::vector<const Field*>> Batch::lists() const {
  std::map<std::string_view, std::vector<const Field*>> itemsOfList;
  for (const Field& field : fields) {
    if (isListItem(field)) {
      itemsOfList[names::parentOf(field.name)].push_back(&field);
    }
  }
  // A safetensors file sorts its names as text, which puts 10 before 2.
  for (auto& [list, items] : itemsOfList) {
    std::ranges::stable_sort(items, {}, [](const Field* item) {
      return parseInteger(names::lastPart(item->name)).value_or(INT64_MAX);
    });
  }
  return itemsOfList;
}

std::vector<const Field*> Batch::findList(std::string_view wanted) const {
  const auto itemsOfList = lists();
  std::vector<std::string_view> listNames;
  listNames.reserve(itemsOfList.size());
  for (const auto& [list, items] : itemsOfList) {
    listNames.push_back(list);
  }
  const std::optional<std::string_view> match = onlyMatch(listNames, wanted);
  return match ? itemsOfList.at(*match) : std::vector<const Field*>();
}

std::vector<const Field*> Batch::findList(const Role& role) const {
  for (const std::string_view wanted : role.names) {
    if (std::vector<const Field*> items = findList(wanted); !items.empty()) {
      return items;
    }
  }
  return {};
}

RaggedRows Batch::findRagged(std::string_view wanted) const {
  RaggedRows rows = findList(wanted);
  const auto isRow = [](const Field* item) { return item->tensor()->rank() == 1; };
  return std::ranges::all_of(rows, isRow) ? rows : RaggedRows();
}

bool Batch::has(std::string_view wanted) const {
  return find(wanted) != nullptr || !findRagged(wanted).empty();
}

std::vector<std::string> Batch::fieldsNamed(std::span<const std::string_view> wanted) const {
  std::vector<std::string> found;
  for (const Field& field : fields) {
    if (std::ranges::count(wanted, field.roleName()) > 0) {
      found.push_back(field.name);
    }
  }
  return found;
}

bool isNamedAsFeatures(std::string_view name) {
  return std::ranges::any_of(
      options::detail::words("image", "video", "audio", "pixel", "feature", "embed", "embs",
                             "replacement"),
      [name](std::string_view word) { return name.find(word) != std::string_view::npos; });
}

bool Batch::mayHoldFeatures() const {
  return std::ranges::any_of(fields, isNamedAsFeatures, &Field::origin) ||
         std::ranges::any_of(leftOut, isNamedAsFeatures, &LeftOut::origin);
}

const Whole* Batch::whole() const {
  return chunk ? chunk->whole.get() : nullptr;
}

const CpSplit* Batch::joinedSplit() const {
  return origin.joining && origin.joining->splits.contains(name) ? &origin.joining->splits.at(name)
                                                                 : nullptr;
}

std::string Batch::tensorList() const {
  std::vector<std::string> origins;
  for (const Field& field : fields) {
    if (field.tensor() != nullptr) {
      origins.push_back(field.origin);
    }
  }
  return origins.empty() ? "none" : listed(origins);
}

}  // namespace batchscope::intake
