#include "engine/intake/recognition.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>

#include "engine/core/names.h"
#include "engine/intake/list_items.h"
#include "engine/intake/roles.h"

namespace batchscope::intake {
namespace {

/// The last names of a dump's tensors and plain numbers.
class NameSet {
 public:
  explicit NameSet(const std::vector<Field>& fields) {
    for (const Field& field : fields) {
      const Tensor* tensor = field.tensor();
      if (tensor != nullptr || numberIn(field)) {
        holdsIntegers_[std::string(field.roleName())] |=
            tensor != nullptr && isInteger(tensor->dtype());
      }
    }
    // Beside input_ids, a tensor named tokens is only another column of a dataset.
    if (has("input_ids")) {
      holdsIntegers_.erase("tokens");
    }
  }

  bool has(const std::string& name) const { return holdsIntegers_.contains(name); }

  /// Returns the first sign that the names show, or null.
  const std::vector<std::string>* signOf(const Naming& naming) const {
    const auto holds = [&](const std::string& name) {
      if (name.starts_with('!')) {
        return !has(name.substr(1));
      }
      // Words such as "inputs" and "targets" are used for images and scores too.
      const auto usual = naming.usualNames.find(name);
      const bool standsForTokens =
          usual != naming.usualNames.end() &&
          (roles::ids.goesBy(usual->second) || roles::labels.goesBy(usual->second));
      return has(name) && (!standsForTokens || holdsIntegers_.at(name));
    };
    const auto sign = std::ranges::find_if(
        naming.signs, [&](const auto& names) { return std::ranges::all_of(names, holds); });
    return sign == naming.signs.end() ? nullptr : &*sign;
  }

 private:
  std::unordered_map<std::string, bool> holdsIntegers_;
};

/// Gives the usual names to the tensors, lists and objects that have one of the naming's own. Each
/// must lie beside the ids, or beside a tensor with such a name, which may be itself.
void giveUsualNames(const Naming& naming, const NameSet& present, std::vector<Field>& fields) {
  auto usualNames = naming.usualNames;
  std::erase_if(usualNames, [&present](const auto& names) { return present.has(names.second); });
  if (usualNames.empty()) {
    return;
  }
  std::unordered_set<std::string> holders;
  for (const Field& field : fields) {
    if (field.tensor() != nullptr &&
        (usualNames.contains(field.roleName()) || roles::ids.goesBy(field.roleName()))) {
      holders.emplace(names::parentOf(names::withoutIndices(field.name)));
    }
  }
  for (Field& field : fields) {
    for (std::string_view name = field.name; !name.empty() && !field.isMapped;
         name = names::parentOf(name)) {
      const std::string_view part = names::lastPart(name);
      const auto usual = usualNames.find(part);
      if (usual != usualNames.end() && holders.contains(std::string(names::parentOf(name)))) {
        field.name.replace(name.size() - part.size(), part.size(), usual->second);
        break;
      }
    }
  }
}

/// Names the items of a dump that is one tuple of [B, 1, S] tensors, and drops that middle axis.
bool nameTuple(const std::vector<std::string>& usualNames, std::vector<Field>& fields) {
  std::vector<Field*> items;
  for (Field& field : fields) {
    if (field.tensor() != nullptr && field.tensor()->size() > 1) {
      items.push_back(&field);
    }
  }
  if (items.empty() || items.size() != usualNames.size()) {
    return false;
  }
  const Shape shape = items.front()->tensor()->shape();
  const std::string holder(names::parentOf(items.front()->name));
  if (shape.size() != 3 || shape[1] != 1 || !isInteger(items.front()->tensor()->dtype())) {
    return false;
  }
  for (size_t index = 0; index < items.size(); ++index) {
    if (items[index]->name != names::join(holder, std::to_string(index)) ||
        items[index]->tensor()->shape() != shape) {
      return false;
    }
  }
  for (size_t index = 0; index < items.size(); ++index) {
    Field& item = *items[index];
    item = item.replacedBy(names::join(holder, usualNames[index]),
                           item.tensor()->reshaped({shape[0], shape[2]}));
  }
  return true;
}

std::string signText(std::vector<std::string> sign) {
  std::erase_if(sign, [](const std::string& name) { return name.starts_with('!'); });
  const std::string last = sign.back();
  sign.pop_back();
  return fmt::format("it has {}{}{}", fmt::join(sign, ", "), sign.empty() ? "" : " and ", last);
}

Recognition findTrainer(std::vector<Field>& fields, const NameSet& present,
                        const Settings& settings) {
  const std::string wanted = settings.text(trainerOption);
  for (const Trainer& trainer : trainerTable().trainers) {
    if (!wanted.empty() && trainer.name != wanted) {
      continue;
    }
    const bool isTuple = nameTuple(trainer.tuple, fields);
    if (!wanted.empty()) {
      return {&trainer, "--trainer says so"};
    }
    if (isTuple) {
      return {&trainer, fmt::format("it is a tuple of {} [B, 1, S] tensors", trainer.tuple.size())};
    }
    if (const std::vector<std::string>* sign = present.signOf(trainer.naming)) {
      return {&trainer, signText(*sign)};
    }
  }
  return {};
}

}  // namespace

Recognition recogniseTrainer(std::vector<Field>& fields, const Settings& settings) {
  NameSet present(fields);
  const Recognition found = findTrainer(fields, present, settings);
  if (found.trainer != nullptr && !found.trainer->naming.usualNames.empty()) {
    giveUsualNames(found.trainer->naming, present, fields);
    present = NameSet(fields);
  }
  for (const Naming& naming : trainerTable().otherNames) {
    if (present.signOf(naming) != nullptr) {
      giveUsualNames(naming, present, fields);
    }
  }
  return found;
}

}  // namespace batchscope::intake
