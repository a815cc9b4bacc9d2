#include "engine/core/dump.h"

#include <fmt/format.h>

#include "engine/core/element.h"
#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"

namespace batchscope {

void Dump::add(const std::vector<NamedTensor>& tensors) {
  for (const auto& [name, tensor] : tensors) {
    entries.push_back({name, tensor});
  }
}

Dump Dump::select(std::string_view prefix) const {
  Dump selected{.source = source, .format = format, .notes = notes};
  for (const RecordEntry& record : records) {
    if (const auto rest = names::below(record.name, prefix)) {
      selected.records.push_back({std::string(*rest), record.className});
    } else if (record.name == prefix) {
      selected.selectedClass = record.className;
    }
  }
  for (const Entry& entry : entries) {
    if (const auto rest = names::below(entry.name, prefix)) {
      selected.entries.push_back({std::string(*rest), entry.content, entry.form});
    }
  }
  if (selected.entries.empty()) {
    fail("--select {0} matches nothing: no name starts with \"{0}.\". The tensors are: {1}.",
         prefix, tensorList());
  }
  return selected;
}

std::vector<NamedTensor> Dump::tensors() const {
  std::vector<NamedTensor> all;
  for (const Entry& entry : entries) {
    if (const Tensor* tensor = entry.tensor()) {
      all.push_back({entry.name, *tensor});
    }
  }
  return all;
}

std::string Dump::tensorList() const {
  std::vector<std::string> all;
  for (NamedTensor& named : tensors()) {
    all.push_back(std::move(named.name));
  }
  return all.empty() ? "none" : listed(all);
}

std::string attributeText(const Attribute& attribute) {
  return std::visit(
      []<class T>(const T& value) -> std::string {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return "null";
        } else if constexpr (std::is_same_v<T, double>) {
          return elementText(value, DType::Float64);
        } else {
          return fmt::format("{}", value);
        }
      },
      attribute);
}

}  // namespace batchscope
