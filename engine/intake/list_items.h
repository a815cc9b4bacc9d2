#pragma once

// A list that mixes tensors and plain numbers is read as a field for each item.

#include <optional>
#include <string_view>

#include "engine/core/names.h"
#include "engine/intake/batch.h"

namespace batchscope::intake {

/// Returns the name of a field, or that of its list if it is an item of one.
inline std::string_view holderOf(const Field& field) {
  return names::isIndex(names::lastPart(field.name)) ? names::parentOf(field.name) : field.name;
}

inline std::optional<double> numberIn(const Field& field) {
  if (const auto* whole = std::get_if<int64_t>(field.attribute())) {
    return static_cast<double>(*whole);
  }
  const auto* real = std::get_if<double>(field.attribute());
  return real != nullptr ? std::optional(*real) : std::nullopt;
}

}  // namespace batchscope::intake
