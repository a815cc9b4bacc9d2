#include "engine/intake/stored_settings.h"

#include <algorithm>

#include "engine/core/element.h"
#include "engine/core/names.h"
#include "engine/core/options.h"

namespace batchscope::intake {
namespace {

std::vector<int64_t> integersIn(const Field& field, int64_t most) {
  if (const auto* value = std::get_if<int64_t>(field.attribute())) {
    return {*value};
  }
  std::vector<int64_t> values;
  const Tensor* tensor = field.tensor();
  if (tensor != nullptr && tensor->size() <= most && isInteger(tensor->dtype())) {
    Progress unwatched;
    for (int64_t index = 0; index < tensor->size(); ++index) {
      values.push_back(std::visit([](auto value) { return static_cast<int64_t>(value); },
                                  elementAt(tensor->bytes(unwatched), tensor->dtype(), index)));
    }
  }
  return values;
}

std::vector<int64_t> firstValuesNamed(const std::vector<Field>& fields, std::string_view name,
                                      const Option& option) {
  constexpr int64_t mostInList = 16;
  const auto isTaken = [&option](int64_t value) {
    return value >= option.least && value <= option.most;
  };
  for (const Field& field : fields) {
    if (names::lastPart(field.name) != name) {
      continue;
    }
    std::vector<int64_t> values = integersIn(field, option.leadsWithMainValue ? mostInList : 1);
    if (!values.empty() && std::ranges::all_of(values, isTaken)) {
      return values;
    }
  }
  return {};
}

}  // namespace

Settings storedSettings(const std::vector<Field>& fields) {
  Settings settings;
  for (const Option* option : options::storedInDumps()) {
    std::vector<std::string> values;
    for (const std::string_view name : option->dumpNames) {
      if (values.empty() || option->isList()) {
        for (const int64_t value : firstValuesNamed(fields, name, *option)) {
          values.push_back(std::to_string(value));
        }
      }
    }
    if (!values.empty()) {
      settings.set(*option, values, Source::Dump);
    }
  }
  return settings;
}

}  // namespace batchscope::intake
