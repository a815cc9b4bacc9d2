#include "engine/intake/containers.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/intake/pairs.h"
#include "engine/intake/roles.h"
#include "engine/intake/stored_settings.h"

namespace batchscope::intake {
namespace {

constexpr auto anchorNames = options::detail::words(
    "input_ids", "tokens", "chosen_input_ids", "chosen_ids", "completion_input_ids",
    "completion_ids", "shift_labels", "labels", "target_ids");

constexpr int64_t maxStackedBatches = 100'000;

/// The tensors or ragged fields that mark a batch each.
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

/// Each anchor's name, up to the last part in which the anchors differ.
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

FoundBatches splitList(std::vector<Field> fields, const std::vector<std::string>& batchNames) {
  FoundBatches found;
  std::unordered_map<std::string_view, size_t> indexOfName;
  for (const std::string& name : batchNames) {
    indexOfName.emplace(name, found.batches.size());
    found.batches.push_back({name});
  }

  std::vector<Field> outside;
  for (Field& field : fields) {
    std::string_view owner = names::parentOf(field.name);
    while (!owner.empty() && !indexOfName.contains(owner)) {
      owner = names::parentOf(owner);
    }
    if (owner.empty()) {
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

const Tensor* tensorNamed(const std::vector<Field>& fields, std::string_view name) {
  const auto field = std::ranges::find(fields, name, &Field::name);
  return field == fields.end() ? nullptr : field->tensor();
}

bool isSample(const FoundBatch& item, std::string_view anchorName) {
  const Tensor* anchor = tensorNamed(item.fields, anchorName);
  return anchor != nullptr && anchor->rank() == 1 &&
         std::ranges::all_of(item.fields, [&](const Field& field) {
           const Tensor* tensor = field.tensor();
           return tensor == nullptr || tensor->rank() == 0 || tensor->shape() == anchor->shape();
         });
}

/// One batch, whose ragged fields are the rank-1 tensors that all samples have.
FoundBatch joinSamples(std::vector<FoundBatch> samples) {
  const auto isRow = [](const Field& field) {
    return field.tensor() != nullptr && field.tensor()->rank() == 1;
  };
  std::map<std::string, size_t> samplesWith;
  for (const FoundBatch& sample : samples) {
    for (const Field& field : sample.fields) {
      samplesWith[field.name] += isRow(field) ? 1 : 0;
    }
  }

  FoundBatch joined{.notes = {"joined " + counted(std::ssize(samples), "sample") + " into rows"}};
  std::vector<Field> leftOut;
  for (size_t row = 0; row < samples.size(); ++row) {
    for (Field& field : samples[row].fields) {
      if (samplesWith[field.name] == samples.size()) {
        field.name = names::join(field.name, std::to_string(row));
        field.origin = field.name;
        joined.fields.push_back(std::move(field));
      } else {
        leftOut.push_back(std::move(field));
      }
    }
  }
  joined.ofLeftOut = storedSettings(leftOut);
  return joined;
}

/// Ids of shape [n, B, S] are n batches. Anything else is one.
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
  std::vector<Field> leftOut;
  for (Field& field : found.fields) {
    const Tensor* tensor = field.tensor();
    if (tensor != nullptr && tensor->rank() > 0 && tensor->shape().front() == count) {
      budget.charge(field.origin, count);
      stacked.push_back(std::move(field));
    } else {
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
  }
}

}  // namespace

FoundBatches findBatches(std::vector<Field> fields, CutBudget& budget, Claim isClaimed) {
  std::vector<std::string> anchors = findAnchors(fields);
  if (anchors.empty() && (isClaimed == nullptr || !isClaimed(fields))) {
    namePairs(fields);
    anchors = findAnchors(fields);
  }

  FoundBatches found;
  if (anchors.size() <= 1) {
    found.batches.push_back({.fields = std::move(fields)});
  } else {
    const std::vector<std::string> batchNames = batchNamesOf(anchors);
    found = splitList(std::move(fields), batchNames);
    const std::string anchor(names::below(anchors.front(), batchNames.front()).value_or(""));
    if (std::ranges::all_of(found.batches,
                            [&](const auto& item) { return isSample(item, anchor); })) {
      FoundBatch joined = joinSamples(std::exchange(found.batches, {}));
      found.batches.push_back(std::move(joined));
    }
  }

  for (FoundBatch& batch : std::exchange(found.batches, {})) {
    appendUnstacked(std::move(batch), budget, found.batches);
  }
  return found;
}

}  // namespace batchscope::intake
