#include "engine/intake/tuples.h"

#include <algorithm>
#include <map>

#include "engine/core/text.h"
#include "engine/intake/likeness.h"
#include "engine/intake/roles.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"

namespace batchscope::intake {
namespace {

bool mayBeOfTuple(const Field& field) {
  const Tensor* tensor = field.tensor();
  return tensor != nullptr && field.form == Entry::Form::Data && tensor->rank() == 2 &&
         !tensor->isPlainList() && names::isIndex(names::lastPart(field.name));
}

void giveRole(Field& field, std::string_view role, std::vector<std::string>& readings) {
  field.name = names::join(names::parentOf(field.name), role);
  readings.push_back(fmt::format("{} as {}", field.origin, role));
}

/// Returns the first tensor that is neither a mask nor positions, and has no ignore index in it.
Field* idsAmong(const Context& context, const std::vector<Field*>& members) {
  for (Field* member : members) {
    const Tensor& tensor = *member->tensor();
    if (isInteger(tensor.dtype()) && tensor.size() > 0 &&
        reduce(context.device, context.loadWholeNumbers(tensor), Reduction::Min) >= 0) {
      if (const Likeness own = likenessOf(context, tensor, tensor);
          !own.isMask() && !own.countsLikePositions()) {
        return member;
      }
    }
  }
  return members.front();
}

std::string_view roleByValues(const Context& context, const Tensor& tensor, const Tensor& ids) {
  const Likeness likeness = likenessOf(context, tensor, ids);
  if (const std::optional<int64_t> offset = likeness.echoOffset()) {
    // The rejected answer of a pair echoes the chosen one through their prompt, and ignores
    // nothing.
    if (offset == 0 && likeness.counts.echoingOwn < likeness.counts.voters &&
        reduce(context.device, context.loadWholeNumbers(tensor), Reduction::Min) >= 0) {
      return "";
    }
    return offset == 0 ? "labels" : "shift_labels";
  }
  if (likeness.countsLikePositions()) {
    return "position_ids";
  }
  return likeness.isMask() ? "attention_mask" : "";
}

/// Loss masks and token types are 0 and 1 as well. The attention mask has the most ones, and has
/// some in every row.
Field* widestMaskOf(const Context& context, const std::multimap<std::string_view, Field*>& byRole) {
  Field* widest = nullptr;
  int64_t mostOnes = 0;
  for (const auto& [role, field] : byRole) {
    if (role != "attention_mask") {
      continue;
    }
    Device& device = context.device;
    const Shape& shape = field->tensor()->shape();
    const Buffer<const int64_t> ones =
        countMarkedInEach(device, evenRows(device, shape[0], shape[1]),
                          toFlags(device, context.load(*field->tensor())), 1);
    if (const int64_t all = reduce(device, ones, Reduction::Sum);
        all > mostOnes && reduce(device, ones, Reduction::Min) > 0) {
      widest = field;
      mostOnes = all;
    }
  }
  return widest;
}

}  // namespace

void markTuples(std::vector<Field>& fields) {
  std::map<std::string_view, std::vector<Field*>> tuples;
  for (Field& field : fields) {
    if (mayBeOfTuple(field) && !isFloat(field.tensor()->dtype())) {
      tuples[names::parentOf(field.origin)].push_back(&field);
    }
  }
  for (auto& [name, members] : tuples) {
    const Shape shape = members.front()->tensor()->shape();
    std::erase_if(members,
                  [&shape](const Field* field) { return field->tensor()->shape() != shape; });
    // Two tensors in a plain tuple are an (x, y) pair, and many are a list of like things.
    constexpr size_t mostMembers = 6;
    const bool isOfDataclass = names::lastPart(name) == "state";
    if (members.size() < (isOfDataclass ? 2 : 3) || members.size() > mostMembers ||
        !(names::withoutIndices(name).empty() || isOfDataclass ||
          names::lastPart(name) == "batch")) {
      continue;
    }
    for (Field* member : members) {
      member->pairing = Pairing::Unnamed;
    }
    members.front()->name = names::join(names::parentOf(members.front()->name), "input_ids");
  }
}

void nameByValues(const Context& context, Batch& batch) {
  std::vector<Field*> members;
  std::vector<std::string> readings;
  for (Field& field : batch.fields) {
    if (field.pairing == Pairing::Unnamed) {
      field.pairing = Pairing::None;
      field.name = names::join(names::parentOf(field.name),
                               "#" + std::string(names::lastPart(field.origin)));
      members.push_back(&field);
    } else if (field.pairing == Pairing::Bare && field.tensor()->rank() == 2) {
      const Tensor& ids = *batch.find(roles::ids)->tensor();
      if (likenessOf(context, *field.tensor(), ids).isMask() &&
          !likenessOf(context, ids, ids).isMask()) {
        field.pairing = Pairing::None;
        giveRole(field, "attention_mask", readings);
      }
    }
  }

  if (!members.empty()) {
    Field* ids = idsAmong(context, members);
    std::erase(members, ids);
    giveRole(*ids, "input_ids", readings);
    std::multimap<std::string_view, Field*> byRole;
    for (Field* member : members) {
      byRole.emplace(roleByValues(context, *member->tensor(), *ids->tensor()), member);
    }
    for (const std::string_view role : {"labels", "shift_labels", "position_ids"}) {
      if (byRole.contains(role)) {
        giveRole(*byRole.lower_bound(role)->second, role, readings);
      }
    }
    if (Field* mask = widestMaskOf(context, byRole)) {
      // Loaders that shift their labels hand out (x, y, loss mask).
      const bool isOfLoss = byRole.contains("shift_labels") && byRole.count("attention_mask") == 1;
      giveRole(*mask, isOfLoss ? "loss_mask" : "attention_mask", readings);
      batch.maskWasMade = true;
    }
  }
  if (!readings.empty()) {
    batch.notes.push_back("going by their values, read " + listed(readings));
  }
}

}  // namespace batchscope::intake
