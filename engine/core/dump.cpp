#include "engine/core/dump.h"

#include <fmt/format.h>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"

namespace batchscope {

Dump Dump::select(std::string_view prefix) const {
  Dump selected{source, format, {}, notes};
  for (const Entry& entry : entries) {
    if (const auto rest = names::below(entry.name, prefix)) {
      selected.entries.push_back({std::string(*rest), entry.content});
    }
  }
  if (selected.entries.empty()) {
    fail("--select {0} matches nothing: no name starts with \"{0}.\". The tensors are: {1}.",
         prefix, tensorList());
  }
  return selected;
}

std::string Dump::tensorList() const {
  std::vector<std::string> tensors;
  for (const Entry& entry : entries) {
    if (entry.tensor() != nullptr) {
      tensors.push_back(entry.name);
    }
  }
  return tensors.empty() ? "none" : listed(tensors);
}

std::string attributeText(const Attribute& attribute) {
  return std::visit(
      []<class T>(const T& value) -> std::string {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return "null";
        } else {
          return fmt::format("{}", value);
        }
      },
      attribute);
}

}  // namespace batchscope
