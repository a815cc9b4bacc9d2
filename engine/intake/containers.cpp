#include "engine/intake/containers.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/natural_order.h"
#include "engine/core/text.h"
#include "engine/intake/defects.h"
#include "engine/intake/jagged.h"
#include "engine/intake/mapping.h"
#include "engine/intake/pairs.h"
#include "engine/intake/recognition.h"
#include "engine/intake/roles.h"
#include "engine/intake/samples.h"
#include "engine/intake/stored_settings.h"
#include "engine/intake/tuples.h"

namespace batchscope::intake {
namespace {

constexpr auto anchorNames = options::detail::words(
    "input_ids", "tokens", "chosen_input_ids", "chosen_ids", "completion_input_ids",
    "completion_ids", "shift_labels", "labels", "target_ids");

constexpr int64_t maxStackedBatches = 100'000;

/// Each batch lists the tensors that it leaves out, so there is a bound on those that all share.
constexpr size_t mostNamed = 32;

/// Returns the *anchors*, which are the names of the tensors or ragged fields that each mark one
/// batch.
std::vector<std::string> findAnchors(const std::vector<Field>& fields) {
  std::vector<std::string_view> candidates;
  for (const Field& field : fields) {
    if (const Tensor* tensor = field.tensor()) {
      const bool isRow = tensor->rank() == 1 && names::isIndex(names::lastPart(field.name));
      candidates.push_back(isRow ? names::parentOf(field.name) : field.name);
    }
  }
  for (const std::string_view anchor : anchorNames) {
    if (const auto matches = bestMatches(candidates, anchor); !matches.empty()) {
      return {matches.begin(), matches.end()};
    }
  }
  return {};
}

/// Returns each anchor's name, up to the last part in which the anchors differ.
std::vector<std::string> batchNamesOf(std::vector<std::string> anchors) {
  const auto endsAsFirst = [&](const std::string& name) {
    return names::lastPart(name) == names::lastPart(anchors.front());
  };
  while (!anchors.front().empty() && std::ranges::all_of(anchors, endsAsFirst)) {
    for (std::string& name : anchors) {
      name.resize(names::parentOf(name).size());
    }
  }
  return anchors;
}

/// Returns the names of the items, with those of the same list whose ids are no tensor. In JSON
/// Lines, any line is an item, unless it only holds settings.
std::vector<std::string> withOddItems(std::vector<std::string> items,
                                      const std::vector<Field>& fields, bool isLines) {
  const std::string list(names::parentOf(items.front()));
  const auto isItem = [&list](std::string_view name) {
    return names::parentOf(name) == list && names::isIndex(names::lastPart(name));
  };
  if (!std::ranges::all_of(items, isItem)) {
    return items;
  }
  const std::unordered_set<std::string_view> known(items.begin(), items.end());
  std::map<std::string, std::vector<Field>> others;
  for (const Field& field : fields) {
    const std::string_view name = field.name;
    const std::string_view item = name.substr(0, name.find('.', list.size() + 1));
    if (isItem(item) && !known.contains(item)) {
      others[std::string(item)].push_back(field);
    }
  }
  const size_t count = items.size();
  for (const auto& [name, own] : others) {
    const auto namesIds = [](const Field& field) { return roles::ids.goesBy(field.roleName()); };
    if (std::ranges::any_of(own, namesIds) ||
        (isLines && list.empty() && storedSettings(own) == Settings())) {
      items.push_back(name);
    }
  }
  if (items.size() > count) {
    std::ranges::sort(items, NaturalOrder());
  }
  return items;
}

std::string placeOfItem(const std::string& name, const Dump& dump) {
  const int64_t index = parseInteger(name).value_or(-1);
  return index >= 0 && index < std::ssize(dump.lineOfItem)
             ? fmt::format("line {}", dump.lineOfItem[index])
             : "sample " + name;
}

FoundBatches splitList(std::vector<Field> fields, const std::vector<std::string>& batchNames,
                       const Dump& dump) {
  FoundBatches found;
  std::unordered_map<std::string_view, size_t> indexOfName;
  for (const std::string& name : batchNames) {
    indexOfName.emplace(name, found.batches.size());
    found.batches.push_back({.name = name, .place = placeOfItem(name, dump)});
  }

  std::vector<Field> outside;
  for (Field& field : fields) {
    std::string_view owner = field.name;
    while (!owner.empty() && !indexOfName.contains(owner)) {
      owner = names::parentOf(owner);
    }
    if (owner.empty()) {
      if (field.tensor() != nullptr && field.tensor()->size() > 1 &&
          (found.outside.size() < mostNamed || field.isMapped)) {
        found.outside.push_back(field.asLeftOut());
      }
      outside.push_back(std::move(field));
    } else {
      FoundBatch& batch = found.batches[indexOfName.at(owner)];
      field.name.erase(0, owner.size() + 1);
      batch.fields.push_back(std::move(field));
    }
  }
  found.ofOutside = storedSettings(outside);
  return found;
}

/// Appends n batches for ids of shape [n, B, S], and one batch for any other ids.
void appendUnstacked(FoundBatch found, CutBudget& budget, std::vector<FoundBatch>& batches) {
  const Batch whole{.fields = found.fields};
  const Field* ids = whole.find(roles::ids);
  if (ids == nullptr || ids->tensor()->rank() != 3 || ids->tensor()->size() == 0) {
    batches.push_back(std::move(found));
    return;
  }
  const int64_t count = ids->tensor()->shape().front();
  if (count > maxStackedBatches) {
    fail("{} is a stack of {} batches, and the limit is {}. Dump fewer at a time.", ids->origin,
         count, maxStackedBatches);
  }

  std::vector<Field> stacked;
  std::vector<Field> shared;
  std::vector<Field> leftOut;
  for (Field& field : found.fields) {
    const Tensor* tensor = field.tensor();
    if (tensor != nullptr && tensor->rank() > 0 && tensor->shape().front() == count) {
      budget.charge(field.origin, count);
      stacked.push_back(std::move(field));
    } else if (roles::isOfSlotsOrOffsets(field.roleName())) {
      // It may be meant for every batch of the stack. If it does not fit them, a rule says so.
      budget.charge(field.origin, count);
      shared.push_back(std::move(field));
    } else {
      if (tensor != nullptr && tensor->size() > 1 && found.leftOut.size() < mostNamed) {
        found.leftOut.push_back(field.asLeftOut());
      }
      leftOut.push_back(std::move(field));
    }
  }

  const Settings ofLeftOut = storedSettings(leftOut);
  for (int64_t index = 0; index < count; ++index) {
    FoundBatch& batch = batches.emplace_back(
        FoundBatch{names::join(found.name, std::to_string(index)), stacked, ofLeftOut});
    for (Field& field : batch.fields) {
      field.content = field.tensor()->at(index);
    }
    batch.fields.insert(batch.fields.end(), shared.begin(), shared.end());
    batch.leftOut = found.leftOut;
  }
}

/// Returns the batches that the anchors mark, before any stack is cut.
FoundBatches splitAtAnchors(std::vector<Field> fields, const std::vector<std::string>& anchors,
                            const Dump& dump, int64_t ignoreIndex) {
  std::vector<std::string> items;
  std::string anchor;
  if (!anchors.empty()) {
    items = anchors.size() > 1 ? batchNamesOf(anchors)
                               : std::vector{std::string(names::parentOf(anchors.front()))};
    anchor = names::below(anchors.front(), items.front()).value_or("");
    items = withOddItems(std::move(items), fields, !dump.lineOfItem.empty());
  }
  if (items.size() <= 1) {
    return {{{.fields = std::move(fields)}}};
  }
  FoundBatches found = splitList(std::move(fields), items, dump);
  if (std::optional<FoundBatch> joined = joinSamples(found.batches, anchor, ignoreIndex)) {
    found.batches.push_back(std::move(*joined));
    return found;
  }
  for (FoundBatch& batch : found.batches) {
    if (findAnchors(batch.fields).empty() && !anchor.empty()) {
      const Skipped* damage = batch.fields.empty() ? nullptr : batch.fields.front().skipped();
      batch.defects.push_back(
          {batch.place,
           fmt::format("{} was left out: {}", batch.place,
                       damage != nullptr ? damage->reason : "it has no tensor of " + anchor)});
    }
  }
  return found;
}

}  // namespace

FoundBatches findBatches(const Dump& dump, const Settings& settings, Claim isClaimed) {
  CutBudget budget(settings);
  std::vector<Field> fields =
      mappedFields(withoutLookalikes(withJaggedRows(dump, budget), settings), settings);
  const Recognition recognition = recogniseTrainer(fields, settings);
  nameLabelsOfKeyedPairs(fields);
  std::vector<std::string> anchors = findAnchors(fields);
  if (anchors.empty() && (isClaimed == nullptr || !isClaimed(fields))) {
    markTuples(fields);
    namePairs(fields);
    anchors = findAnchors(fields);
  }

  FoundBatches found =
      splitAtAnchors(std::move(fields), anchors, dump, settings.integer(options::ignoreIndex));
  found.recognition = recognition;
  for (FoundBatch& batch : std::exchange(found.batches, {})) {
    appendUnstacked(std::move(batch), budget, found.batches);
  }
  return found;
}

}  // namespace batchscope::intake
