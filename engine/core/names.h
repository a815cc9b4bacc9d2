#pragma once

// These functions work on dotted names, such as `steps.2.input_ids`. The root's name is empty.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace batchscope::names {

inline std::string join(std::string_view parent, std::string_view child) {
  return parent.empty() ? std::string(child) : std::string(parent).append(".").append(child);
}

inline std::string_view lastPart(std::string_view name) {
  return name.substr(name.rfind('.') + 1);
}

inline std::string_view parentOf(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? std::string_view() : name.substr(0, dot);
}

inline int64_t partCount(std::string_view name) {
  return std::ranges::count(name, '.') + 1;
}

/// Returns whether `name` is `ending`, or ends in a dot and `ending`.
inline bool endsIn(std::string_view name, std::string_view ending) {
  return name.ends_with(ending) &&
         (name.size() == ending.size() || name[name.size() - ending.size() - 1] == '.');
}

/// Returns the rest of a name that lies under `ancestor`, or nothing for any other name.
inline std::optional<std::string_view> below(std::string_view name, std::string_view ancestor) {
  if (name.size() > ancestor.size() && name.starts_with(ancestor) && name[ancestor.size()] == '.') {
    return name.substr(ancestor.size() + 1);
  }
  return std::nullopt;
}

/// Returns whether a part of a name is a list index.
inline bool isIndex(std::string_view part) {
  return !part.empty() && part.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Returns a name without the list indices at its end, so `labels` for `labels.2.7`.
inline std::string_view withoutIndices(std::string_view name) {
  while (isIndex(lastPart(name))) {
    name = parentOf(name);
  }
  return name;
}

/// Returns the last part that is no list index, so `labels` for `batch.labels.2.7`.
inline std::string_view lastWord(std::string_view name) {
  return lastPart(withoutIndices(name));
}

}  // namespace batchscope::names
