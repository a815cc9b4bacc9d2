#include "engine/intake/samples.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "engine/core/element.h"
#include "engine/core/text.h"
#include "engine/intake/defects.h"
#include "engine/intake/roles.h"
#include "engine/intake/stored_settings.h"

namespace batchscope::intake {
namespace {

const Field* fieldNamed(const FoundBatch& item, std::string_view name) {
  const auto field = std::ranges::find(item.fields, name, &Field::name);
  return field == item.fields.end() ? nullptr : &*field;
}

const Tensor* tensorNamed(const FoundBatch& item, std::string_view name) {
  const Field* field = fieldNamed(item, name);
  return field == nullptr ? nullptr : field->tensor();
}

bool isPerSlot(const Field& field) {
  return roles::isOfSlots(names::lastPart(field.name));
}

/// Returns whether the items are samples: flat ids, with tensors of their length. A few may have
/// labels or a mask of another length. If most do, that is how they are meant, as in seq2seq.
bool areSamples(const std::vector<FoundBatch>& items, std::string_view anchorName) {
  int64_t anchored = 0;
  int64_t misfits = 0;
  for (const FoundBatch& item : items) {
    const Tensor* anchor = tensorNamed(item, anchorName);
    if (anchor == nullptr) {
      continue;
    }
    const auto isMisfit = [anchor](const Field& field) {
      const Tensor* tensor = field.tensor();
      return tensor != nullptr && tensor->rank() > 0 && tensor->shape() != anchor->shape();
    };
    const auto isOfBatch = [&](const Field& field) { return isMisfit(field) && !isPerSlot(field); };
    if (anchor->rank() != 1 || std::ranges::any_of(item.fields, isOfBatch)) {
      return false;
    }
    ++anchored;
    misfits += std::ranges::any_of(item.fields, isMisfit) ? 1 : 0;
  }
  return anchored > 0 && 2 * misfits <= anchored;
}

/// A list of numbers with a null or a text among them is a field for each item. This makes it a row
/// again, with `filler` in the holes, and says what the first hole held. It returns an empty text
/// if there is no such list of that name.
std::string mendHoles(FoundBatch& sample, const std::string& name, int64_t filler) {
  const auto isItem = [&name](const Field& field) {
    return field.attribute() != nullptr && names::parentOf(field.name) == name;
  };
  std::vector<int64_t> values;
  std::string firstHole;
  for (const Field& field : sample.fields) {
    if (isItem(field)) {
      const auto* number = std::get_if<int64_t>(field.attribute());
      if (number == nullptr && firstHole.empty()) {
        firstHole = fmt::format("{}[{}] is {}", name, values.size(), valueText(*field.attribute()));
      }
      values.push_back(number != nullptr ? *number : filler);
    }
  }
  if (!values.empty()) {
    std::erase_if(sample.fields, isItem);
    sample.fields.push_back(
        {{name, Tensor(DType::Int64, {std::ssize(values)}, HostArray<int64_t>::copyOf(values))},
         name});
  }
  return firstHole;
}

int64_t idAt(const Tensor& row, int64_t index) {
  Progress unwatched;
  return std::llround(toDouble(elementAt(row.bytes(unwatched), row.dtype(), index)));
}

/// Returns whether a sample's labels are a text of their own, as in seq2seq. They have another
/// length than its ids, but ignore no prompt and end in the same EOS. Labels that only lack the
/// first id were shifted and not padded.
bool hasOwnTarget(const FoundBatch& sample, std::string_view anchorName) {
  const Tensor* ids = tensorNamed(sample, anchorName);
  const Tensor* labels = tensorNamed(sample, "labels");
  const auto isText = [](const Tensor* row) {
    return row != nullptr && row->rank() == 1 && row->size() > 1 && isInteger(row->dtype());
  };
  if (!isText(ids) || !isText(labels) || ids->size() == labels->size()) {
    return false;
  }
  const bool isShifted = labels->size() == ids->size() - 1 && idAt(*labels, 0) == idAt(*ids, 1) &&
                         idAt(*labels, 0) != idAt(*ids, 0);
  return !isShifted && idAt(*labels, 0) >= 0 &&
         idAt(*labels, labels->size() - 1) == idAt(*ids, ids->size() - 1);
}

/// A seq2seq model's labels never begin with an ignored one.
bool ignoresPrompt(const FoundBatch& sample) {
  const Tensor* labels = tensorNamed(sample, "labels");
  return labels != nullptr && labels->size() > 0 && isInteger(labels->dtype()) &&
         idAt(*labels, 0) < 0;
}

/// Gives a sample that has no mask or no positions, where the others do, those that a model
/// assumes.
void addAssumedRow(FoundBatch& sample, const std::string& name, int64_t length) {
  const Field* field = fieldNamed(sample, name);
  if ((field != nullptr && !field->isNull()) ||
      !(roles::attentionMask.goesBy(name) || roles::positions.goesBy(name))) {
    return;
  }
  std::vector<int64_t> values(length, 1);
  if (roles::positions.goesBy(name)) {
    std::iota(values.begin(), values.end(), 0);
  }
  std::erase_if(sample.fields, [&name](const Field& each) { return each.name == name; });
  sample.fields.push_back(
      {{name, Tensor(DType::Int64, {length}, HostArray<int64_t>::copyOf(values))}, name});
}

class SampleJoiner {
 public:
  SampleJoiner(std::vector<FoundBatch> samples, std::string_view anchorName, int64_t ignoreIndex)
      : samples_(std::move(samples)),
        anchorName_(anchorName),
        ignoreIndex_(ignoreIndex),
        isUsed_(samples_.size(), true) {}

  FoundBatch join() {
    const auto isSeq2seq = [this](const FoundBatch& sample) {
      return hasOwnTarget(sample, anchorName_);
    };
    if (std::ranges::any_of(samples_, isSeq2seq) && std::ranges::none_of(samples_, ignoresPrompt)) {
      joined_.foreignLabels = "labels";
      for (FoundBatch& sample : samples_) {
        std::erase_if(sample.fields, [](const Field& field) { return field.name == "labels"; });
      }
    }
    findUsualNames();
    for (size_t row = 0; row < samples_.size(); ++row) {
      if (std::string problem = problemOf(row); !problem.empty()) {
        joined_.defects.push_back(
            {samples_[row].place, std::move(problem), static_cast<int64_t>(row)});
      }
    }
    takeRows();
    joined_.notes.push_back("joined " + counted(std::ssize(samples_), "sample") + " into rows");
    return std::move(joined_);
  }

 private:
  static bool isRow(const Field& field) {
    return field.tensor() != nullptr && field.tensor()->rank() == 1;
  }

  /// Finds the roles that at least half of the samples with ids have, and whether they hold floats.
  void findUsualNames() {
    std::map<std::string, std::pair<int64_t, int64_t>> rowsAndFloats;
    for (const FoundBatch& sample : samples_) {
      for (const Field& field : sample.fields) {
        if (isRow(field) && (isPerSlot(field) || field.name == anchorName_)) {
          auto& [rows, floats] = rowsAndFloats[field.name];
          ++rows;
          floats += isFloat(field.tensor()->dtype()) ? 1 : 0;
        }
      }
    }
    const int64_t anchored = rowsAndFloats[anchorName_].first;
    for (const auto& [name, counts] : rowsAndFloats) {
      if (2 * counts.first >= anchored) {
        holdsFloats_.emplace(name, 2 * counts.second > counts.first);
      }
    }
    hasLabels_ = std::ranges::any_of(
        holdsFloats_, [](const auto& usual) { return roles::labels.goesBy(usual.first); });
    std::erase_if(holdsFloats_, [this](const auto& usual) { return isSpare(usual.first); });
  }

  /// Returns whether no rule would read a role, since another one is taken before it.
  bool isSpare(const std::string& name) const {
    return (roles::ids.goesBy(name) && name != anchorName_) ||
           (hasLabels_ && roles::trainedMask.goesBy(name) && !roles::lossMask.goesBy(name));
  }

  /// Says why a sample has no row of that name and of its ids' length, or returns an empty text.
  std::string lackOf(const FoundBatch& sample, const std::string& name) const {
    const Field* field = fieldNamed(sample, name);
    if (field == nullptr) {
      const Field* whole = fieldNamed(sample, "");
      return whole != nullptr && whole->skipped() != nullptr
                 ? whole->skipped()->reason
                 : fmt::format("it has no list of {}", name);
    }
    if (field->tensor() == nullptr) {
      return field->skipped() != nullptr
                 ? fmt::format("{} cannot be read: {}", name, field->skipped()->reason)
                 : fmt::format("{} is {}", name, valueText(*field->attribute()));
    }
    const Shape& shape = tensorNamed(sample, anchorName_)->shape();
    return field->tensor()->shape() == shape
               ? ""
               : fmt::format("{} has the shape {}, and {} {}", name,
                             shapeText(field->tensor()->shape()), anchorName_, shapeText(shape));
  }

  /// Says what is odd about a sample that can be checked all the same, or returns an empty text.
  std::string oddityOf(const FoundBatch& sample) const {
    for (const Field& field : sample.fields) {
      const auto* text = std::get_if<std::string>(field.attribute());
      if (text != nullptr && roles::labels.goesBy(field.name) && text->starts_with('[') &&
          text->find_first_not_of("[]-0123456789, ") == std::string::npos) {
        return fmt::format("{} is {}, where numbers were expected", field.name, valueText(*text));
      }
      if (!isRow(field) || !isPerSlot(field) || isSpare(field.name)) {
        continue;
      }
      const auto usual = holdsFloats_.find(field.name);
      if (usual == holdsFloats_.end()) {
        if (roles::labels.goesBy(field.name) || roles::trainedMask.goesBy(field.name)) {
          return fmt::format("it has {}, which most samples lack", field.name);
        }
        continue;
      }
      const bool holdsIds = roles::ids.goesBy(field.name) || roles::labels.goesBy(field.name);
      if (holdsIds && isFloat(field.tensor()->dtype()) && !usual->second) {
        return fmt::format("{} holds a float, where the other samples have integers", field.name);
      }
    }
    return {};
  }

  int64_t fillerOfHoles(std::string_view name) const {
    if (roles::labels.goesBy(name)) {
      return ignoreIndex_;
    }
    return roles::ids.goesBy(name) ? -1 : 1;
  }

  std::string problemOf(size_t row) {
    FoundBatch& sample = samples_[row];
    std::string hole;
    for (const auto& [name, floats] : holdsFloats_) {
      std::string own = mendHoles(sample, name, fillerOfHoles(name));
      hole = hole.empty() ? std::move(own) : hole;
    }
    std::string lack = lackOf(sample, anchorName_);
    for (const auto& [name, floats] : holdsFloats_) {
      if (lack.empty()) {
        addAssumedRow(sample, name, tensorNamed(sample, anchorName_)->size());
        lack = lackOf(sample, name);
      }
    }
    isUsed_[row] = lack.empty();
    if (!lack.empty()) {
      return lack + ", so it was left out";
    }
    return hole.empty() ? oddityOf(sample) : hole;
  }

  /// Returns the names of the rows that all usable samples have, each with its count.
  std::map<std::string, int64_t> sharedRowNames() const {
    std::map<std::string, int64_t> samplesWith;
    for (size_t row = 0; row < samples_.size(); ++row) {
      for (const Field& field : samples_[row].fields) {
        samplesWith[field.name] += isUsed_[row] && isRow(field) ? 1 : 0;
      }
    }
    const int64_t used = std::ranges::count(isUsed_, true);
    std::erase_if(samplesWith, [&](const auto& named) {
      return named.second < used || (used == 0 && named.first != anchorName_);
    });

    return samplesWith;
  }

  void takeRows() {
    const std::map<std::string, int64_t> samplesWith = sharedRowNames();
    std::vector<Field> leftOut;
    std::set<std::string> leftOutNames;
    const Tensor emptyRow(DType::Int64, {0}, HostArray<int64_t>());
    for (size_t row = 0; row < samples_.size(); ++row) {
      const auto addRow = [&](Field field) {
        field.name = names::join(field.name, std::to_string(row));
        field.origin = field.name;
        joined_.fields.push_back(std::move(field));
      };
      for (Field& field : samples_[row].fields) {
        if (isUsed_[row] && samplesWith.contains(field.name)) {
          addRow(std::move(field));
          continue;
        }
        if (isUsed_[row] && roles::labels.goesBy(field.name) && field.attribute() != nullptr &&
            !field.isNull()) {
          joined_.foreignLabels = field.name;
        }
        if (isUsed_[row] && isRow(field) && leftOutNames.insert(field.name).second) {
          field.origin = field.name;
          joined_.leftOut.push_back(field.asLeftOut());
        }
        leftOut.push_back(std::move(field));
      }
      for (const auto& [name, count] : samplesWith) {
        if (!isUsed_[row]) {
          addRow({{name, emptyRow}});
        }
      }
    }
    joined_.ofLeftOut = storedSettings(leftOut);
  }

  std::vector<FoundBatch> samples_;
  std::string anchorName_;
  int64_t ignoreIndex_;
  std::vector<bool> isUsed_;
  bool hasLabels_ = false;
  std::map<std::string, bool> holdsFloats_;  ///< It has an entry for each usual name.
  FoundBatch joined_;
};

}  // namespace

std::optional<FoundBatch> joinSamples(std::vector<FoundBatch>& items, std::string_view anchorName,
                                      int64_t ignoreIndex) {
  if (!areSamples(items, anchorName)) {
    return std::nullopt;
  }
  return SampleJoiner(std::exchange(items, {}), anchorName, ignoreIndex).join();
}

}  // namespace batchscope::intake
