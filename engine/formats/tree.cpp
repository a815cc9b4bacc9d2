#include "engine/formats/tree.h"

#include "engine/core/error.h"

namespace batchscope::formats {

void failTooDeep() {
  failPastLimit("is nested more than {} levels deep. Save a flatter structure.", maxNesting);
}

std::optional<Shape> sizesIn(const Value& value) {
  const List* list = as<List>(value);
  if (list == nullptr) {
    return std::nullopt;
  }
  Shape sizes;
  for (const Value& item : *list) {
    const auto* size = std::get_if<int64_t>(&item);
    // The upper bound leaves room to add a file offset to any size without overflow.
    if (size == nullptr || *size < 0 || *size > INT64_MAX / 2) {
      return std::nullopt;
    }
    sizes.push_back(*size);
  }
  return sizes;
}

std::optional<Value> valueIfAny(const Value& dict, std::string_view key) {
  std::optional<Value> found;
  if (const Dict* entries = as<Dict>(dict)) {
    for (const auto& [name, value] : *entries) {
      if (const auto* text = as<std::string>(name); text != nullptr && *text == key) {
        found = value;
      }
    }
  }
  return found;
}

Value valueAt(const Value& dict, std::string_view key) {
  const std::optional<Value> found = valueIfAny(dict, key);
  return found ? *found : Value();
}

std::string textAt(const Value& dict, std::string_view key, std::string_view otherwise) {
  const auto* text = as<std::string>(valueAt(dict, key));
  return std::string(text != nullptr ? *text : otherwise);
}

}  // namespace batchscope::formats
