#include "engine/formats/tree.h"

#include "engine/core/error.h"

namespace batchscope::formats {

void failTooDeep() {
  fail("is nested more than {} levels deep. Save a flatter structure.", maxNesting);
}

Value valueAt(const Value& dict, std::string_view key) {
  Value found;
  if (const Dict* entries = as<Dict>(dict)) {
    for (const auto& [name, value] : *entries) {
      if (const auto* text = as<std::string>(name); text != nullptr && *text == key) {
        found = value;
      }
    }
  }
  return found;
}

}  // namespace batchscope::formats
