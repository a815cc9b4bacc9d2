#include "engine/intake/stored_settings.h"

#include "engine/core/element.h"
#include "engine/core/names.h"
#include "engine/core/options.h"

namespace batchscope::intake {
namespace {

std::optional<int64_t> integerIn(const Field& field) {
  if (const auto* value = std::get_if<int64_t>(field.attribute())) {
    return *value;
  }
  const Tensor* tensor = field.tensor();
  if (tensor != nullptr && tensor->size() == 1 && isInteger(tensor->dtype())) {
    Progress unwatched;
    return std::visit([](auto value) { return static_cast<int64_t>(value); },
                      elementAt(tensor->bytes(unwatched), tensor->dtype(), 0));
  }
  return std::nullopt;
}

std::optional<int64_t> firstValueNamed(const std::vector<Field>& fields, std::string_view name,
                                       const Option& option) {
  for (const Field& field : fields) {
    if (names::lastPart(field.name) != name) {
      continue;
    }
    const std::optional<int64_t> value = integerIn(field);
    if (value && *value >= option.least && *value <= option.most) {
      return value;
    }
  }
  return std::nullopt;
}

}  // namespace

Settings storedSettings(const std::vector<Field>& fields) {
  Settings settings;
  for (const Option* option : options::storedInDumps()) {
    std::vector<std::string> values;
    for (const std::string_view name : option->dumpNames) {
      const std::optional<int64_t> value = firstValueNamed(fields, name, *option);
      if (value && (values.empty() || option->isList())) {
        values.push_back(std::to_string(*value));
      }
    }
    if (!values.empty()) {
      settings.set(*option, values, Source::Dump);
    }
  }
  return settings;
}

}  // namespace batchscope::intake
