#include "engine/intake/pairs.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "engine/core/names.h"
#include "engine/core/options.h"
#include "kernels/common/marks.h"

namespace batchscope::intake {
namespace {

bool mayBeLabels(const Field& field) {
  const Tensor* tensor = field.tensor();
  return names::lastPart(field.name) == "1" && field.form == Entry::Form::Data &&
         field.pairing == Pairing::None && tensor != nullptr && isInteger(tensor->dtype()) &&
         tensor->rank() >= 1 && tensor->rank() <= 3;
}

/// Returns the fields that may be labels, and whose parent has no child other than `0` and `1`.
std::vector<Field*> labelCandidates(std::vector<Field>& fields) {
  std::unordered_set<std::string_view> crowded;
  for (const Field& field : fields) {
    for (std::string_view name = field.name; !name.empty(); name = names::parentOf(name)) {
      if (names::lastPart(name) != "0" && names::lastPart(name) != "1") {
        crowded.insert(names::parentOf(name));
      }
    }
  }
  std::vector<Field*> candidates;
  for (Field& field : fields) {
    if (mayBeLabels(field) && !crowded.contains(names::parentOf(field.name))) {
      candidates.push_back(&field);
    }
  }
  return candidates;
}

std::unordered_map<std::string, Field*> fieldsByName(std::vector<Field>& fields) {
  std::unordered_map<std::string, Field*> byName;
  for (Field& field : fields) {
    byName.emplace(field.name, &field);
  }
  return byName;
}

bool goTogether(const Field& ids, const Field& labels) {
  const auto holdsIntegers = [](const Field& field) {
    return field.tensor() != nullptr && field.form == Entry::Form::Data &&
           isInteger(field.tensor()->dtype());
  };
  return holdsIntegers(ids) && holdsIntegers(labels) &&
         ids.tensor()->shape() == labels.tensor()->shape();
}

bool holds(const Context& context, const Tensor& tensor, int64_t value) {
  const auto flags = flagWithin(context.device, context.loadWholeNumbers(tensor), value, value);
  return countMarked(context.device, flags, 1) > 0;
}

}  // namespace

void nameLabelsOfKeyedPairs(std::vector<Field>& fields) {
  const auto isInput = [](const Field& field) {
    return names::lastPart(field.origin) == "input" && !field.isMapped &&
           field.tensor() != nullptr && field.form == Entry::Form::Data &&
           isInteger(field.tensor()->dtype());
  };
  if (std::ranges::none_of(fields, isInput)) {
    return;
  }
  const std::unordered_map<std::string, Field*> byName = fieldsByName(fields);
  for (Field& ids : fields) {
    if (!isInput(ids)) {
      continue;
    }
    const std::string holder(names::parentOf(ids.name));
    for (const std::string_view first : {std::string_view(holder), names::parentOf(holder)}) {
      const auto labels =
          byName.find(names::join(names::parentOf(first), "1") + holder.substr(first.size()));
      if (names::lastPart(first) == "0" && labels != byName.end() &&
          goTogether(ids, *labels->second)) {
        ids.name = names::join(holder, "input_ids");
        labels->second->name = names::join(holder, "shift_labels");
        labels->second->pairing = Pairing::Keyed;
        break;
      }
    }
  }
}

void namePairs(std::vector<Field>& fields) {
  if (std::ranges::none_of(fields, mayBeLabels)) {
    return;
  }
  const std::unordered_map<std::string, Field*> byName = fieldsByName(fields);
  for (Field* labels : labelCandidates(fields)) {
    const std::string node(names::parentOf(labels->name));
    const auto ids = byName.find(names::join(node, "0"));
    if (ids != byName.end() && goTogether(*ids->second, *labels)) {
      ids->second->name = names::join(node, "input_ids");
      labels->name = names::join(node, "labels");
      labels->pairing = Pairing::Bare;
    }
  }
}

void describePair(const Context& context, Batch& batch) {
  bool isPair = false;
  bool usesMinusOne = false;
  bool usesDefault = false;
  for (const Field& field : batch.fields) {
    if (field.pairing != Pairing::None) {
      isPair = true;
      usesMinusOne = usesMinusOne || holds(context, *field.tensor(), -1);
      usesDefault = usesDefault || holds(context, *field.tensor(), -100);
    }
  }
  if (isPair) {
    batch.notes.emplace_back("read an (x, y) pair as ids and labels");
  }
  if (usesMinusOne && !usesDefault && !batch.settings.has(options::ignoreIndex)) {
    batch.settings.set(options::ignoreIndex, -1, Source::Dump);
  }
}

}  // namespace batchscope::intake
