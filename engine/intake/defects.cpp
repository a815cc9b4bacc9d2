#include "engine/intake/defects.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <unordered_map>

#include "engine/core/element.h"
#include "engine/core/text.h"
#include "engine/intake/likeness.h"
#include "engine/intake/mapping.h"
#include "engine/intake/ragged_table.h"
#include "engine/intake/roles.h"
#include "engine/intake/rows.h"
#include "kernels/tensors/compare.h"

namespace batchscope::intake {
namespace {

/// Returns a name up to its last part that is a role's name, or an empty text if it has none.
std::string_view upToRole(std::string_view name) {
  while (!name.empty() && !roles::isOfSlotsOrOffsets(names::lastPart(name))) {
    name = names::parentOf(name);
  }
  return name;
}

std::string speltOut(std::string_view text) {
  constexpr size_t mostShown = 40;
  std::string shown;
  for (size_t count = 0; !text.empty() && count < mostShown; ++count) {
    const auto [character, length] = nextUtf8(text);
    const auto code = static_cast<uint32_t>(character.value_or(replacementCharacter));
    shown += code < 0x80 ? std::string(text.substr(0, 1)) : fmt::format("<U+{:04X}>", code);
    text.remove_prefix(length);
  }
  return text.empty() ? shown : shown + "...";
}

/// Returns a name such as labels.0.3 as Python would write it: labels[0][3].
std::string withBrackets(std::string_view name) {
  std::string text(names::withoutIndices(name));
  for (const std::string_view index : splitAtAny(name.substr(text.size()), ".")) {
    text += fmt::format("[{}]", index);
  }
  return text;
}

/// Returns the role that a part of a name would be but for odd characters around it, or for the #2
/// that a repeated key gets. It returns an empty text for any other part.
std::string_view roleMeantBy(std::string_view part) {
  const auto isOfWord = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  const auto isOdd = [](unsigned char letter) { return letter >= 0x80 || letter <= ' '; };
  const auto* const begin = std::ranges::find_if_not(part, isOdd);
  const auto* const end = std::find_if_not(begin, part.end(), isOfWord);
  const std::string_view word(begin, end);
  const std::string_view rest(end, part.end());
  const bool endsOddly = std::ranges::all_of(rest, isOdd) || rest.starts_with(':') ||
                         (rest.starts_with('#') && names::isIndex(rest.substr(1)));
  return word != part && endsOddly && roles::isOfSlotsOrOffsets(word) ? word : std::string_view();
}

void findOddNames(Batch& batch) {
  std::string_view reported;
  for (const Field& field : batch.fields) {
    const std::string_view part = field.roleName();
    const std::string_view role = roleMeantBy(part);
    if (role.empty() || part == std::exchange(reported, part)) {
      continue;
    }
    batch.defects.push_back(
        {field.asLeftOut().origin,
         part.substr(role.size()).starts_with('#')
             ? fmt::format("{} is there more than once, and programs differ in which they take",
                           role)
             : fmt::format("the name \"{}\" is nearly {}, but has odd characters", speltOut(part),
                           role)});
  }
}

/// All fields at or under the name of a role, for which the batch has no tensor.
class Unread {
 public:
  Unread(std::string_view name, std::vector<const Field*> fields)
      : role_(names::lastPart(name)), fields_(std::move(fields)) {
    const Field& first = *fields_.front();
    const size_t below = std::min(first.name.size() - name.size(), first.origin.size());
    origin_ = first.origin.substr(0, first.origin.size() - below);
    isList_ = std::ranges::all_of(
        fields_, [name](const Field* field) { return names::withoutIndices(field->name) == name; });
  }

  const std::string& origin() const { return origin_; }

  bool isLabels() const { return roles::labels.goesBy(role_); }

  bool isNull() const { return std::ranges::all_of(fields_, &Field::isNull); }

  /// Says how the fields are broken in a way that no use of them could excuse, or returns an empty
  /// text.
  std::string damage() const {
    const bool hasNumbers = std::ranges::any_of(fields_, isNumeric);
    for (const Field* field : fields_) {
      if (field->skipped() != nullptr) {
        return fmt::format("{} cannot be read: {}", field->origin, field->skipped()->reason);
      }
      const auto* text = std::get_if<std::string>(field->attribute());
      if (isList_ && !isNumeric(field) &&
          (hasNumbers || (text != nullptr && spellsNumbers(*text)))) {
        return fmt::format("{} is {}, where numbers were expected", withBrackets(field->origin),
                           valueText(*field->attribute()));
      }
    }
    return {};
  }

  bool isRows() const {
    return isList_ && std::ranges::all_of(
                          fields_, [](const Field* field) { return field->tensor() != nullptr; });
  }

  /// Returns whether these rows were meant to go slot by slot with the ids.
  bool followsIds(const Context& context, const Tensor& ids) const {
    const auto isFlat = [](const Field* row) { return row->tensor()->rank() == 1; };
    if (!std::ranges::all_of(fields_, isFlat)) {
      // Single numbers within rows are what is left of a row that had a hole.
      return std::ranges::any_of(fields_, [&ids](const Field* item) {
        const Tensor& tensor = *item->tensor();
        return tensor.rank() == 0
                   ? names::isIndex(names::lastPart(names::parentOf(item->name)))
                   : tensor.rank() > 1 && tensor.shape().back() == ids.shape().back();
      });
    }
    return nearlyCopiesIds(context, RaggedTable(context, fields_).fill(fields_, -1), ids);
  }

  std::string form() const {
    if (isRows()) {
      return fmt::format("{} is a list of {} whose shapes do not fit the rows of the ids", origin_,
                         counted(std::ssize(fields_), "tensor"));
    }
    const auto item = std::ranges::find_if(fields_, &Field::attribute);
    const Field* plain = item != fields_.end() ? *item : nullptr;
    return isList_ && plain != nullptr
               ? fmt::format("{} is {}, where a tensor was expected", plain->origin,
                             valueText(*plain->attribute()))
               : fmt::format("{} is an object or a dict, and no tensor", origin_);
  }

  bool isList() const { return isList_; }

 private:
  template <class Plain>
  static bool holds(const Field* field) {
    return std::get_if<Plain>(field->attribute()) != nullptr;
  }

  static bool isNumeric(const Field* field) {
    return field->tensor() != nullptr || holds<int64_t>(field) || holds<double>(field) ||
           holds<bool>(field);
  }

  /// Returns whether a text spells numbers: it is a printed list, or holds only digits and
  /// separators. A lone number counts only within a nested list, since it could otherwise be a
  /// classifier's label.
  bool spellsNumbers(std::string_view text) const {
    const size_t digit = text.find_first_of("0123456789");
    const bool isPrinted = text.substr(0, digit).find('[') != std::string_view::npos ||
                           splitAtAny(text, "0123456789-, ").empty();
    return digit != std::string_view::npos && isPrinted &&
           (text.find_first_of(", ") != std::string_view::npos ||
            names::isIndex(names::lastPart(names::parentOf(fields_.front()->name))));
  }

  std::string_view role_;
  std::vector<const Field*> fields_;
  std::string origin_;
  bool isList_ = false;  ///< It is set if there is nothing but list indices under the role's name.
};

/// Returns whether the batch has a tensor of that name, or of one that would be taken before it.
bool isFilled(const Batch& batch, std::string_view role) {
  const auto has = [&batch](std::string_view name) {
    return std::ranges::any_of(batch.fields, [name](const Field& field) {
      return field.tensor() != nullptr && names::lastPart(field.name) == name;
    });
  };
  for (const Role* shared : {&roles::ids, &roles::labels}) {
    if (shared->goesBy(role)) {
      return std::any_of(shared->names.begin(), std::ranges::find(shared->names, role) + 1, has);
    }
  }
  // The masks of answers are needed only to derive labels from.
  const bool isSpare = roles::trainedMask.goesBy(role) && !roles::lossMask.goesBy(role);
  return has(role) ||
         (isSpare && (has("loss_mask") || std::ranges::any_of(roles::labels.names, has)));
}

/// Returns the tensor that gives the batch its rows, or null. If several tie, it takes the first,
/// since a tie is refused later, and only by code that needs the ids.
const Field* anyIdsOf(const Batch& batch) {
  const Field* best = nullptr;
  for (const Field& field : batch.fields) {
    if (field.tensor() != nullptr && roles::ids.goesBy(field.name) &&
        asRows(field.tensor()->shape()).size() == 2 &&
        (best == nullptr || names::partCount(field.name) < names::partCount(best->name))) {
      best = &field;
    }
  }
  return best;
}

/// Ids, labels, masks and positions are read as whole numbers, which would hide a fraction or a
/// NaN.
void findFractions(const Context& context, const Field& ids, Batch& batch) {
  for (const Field& field : batch.fields) {
    const Tensor* tensor = field.tensor();
    if (tensor == nullptr || !isFloat(tensor->dtype()) ||
        tensor->shape() != ids.tensor()->shape() ||
        (&field != &ids && !roles::attentionMask.goesBy(field.name) &&
         !roles::positions.goesBy(field.name) &&
         !(roles::labels.goesBy(field.name) &&
           likenessOf(context, *tensor, *ids.tensor()).echoOffset()))) {
      continue;
    }
    findFraction(context, field.origin, *tensor, batch.defects);
  }
}

void judgeUnread(const Context& context, const Unread& unread, bool isBesideIds, const Field* ids,
                 Batch& batch) {
  if (std::string damage = unread.damage(); !damage.empty()) {
    batch.defects.push_back({unread.origin(), std::move(damage)});
  } else if (!isBesideIds) {
    // A config or a nested batch may use the same word for anything.
    return;
  } else if (!unread.isLabels()) {
    batch.defects.push_back(
        {.origin = unread.origin(), .problem = unread.form(), .isCertain = unread.isList()});
  } else if (unread.isRows() && unread.followsIds(context, *ids->tensor())) {
    batch.defects.push_back({unread.origin(), unread.form()});
  } else {
    batch.foreignLabels = unread.origin();
  }
}

}  // namespace

Dump withoutLookalikes(Dump dump, const Settings& settings) {
  std::unordered_map<std::string_view, std::string_view> classOfTensor;
  for (const RecordEntry& record : dump.records) {
    const bool isTensor = record.className.starts_with("torch._utils._rebuild_") ||
                          record.className.ends_with("Tensor");
    if (isTensor && roles::isOfSlotsOrOffsets(names::lastPart(record.name))) {
      classOfTensor.emplace(record.name, names::lastPart(record.className));
    }
  }
  const std::vector<Mapping> mappings = mappingsOf(settings);
  std::vector<Entry> kept;
  for (Entry& entry : dump.entries) {
    const std::string_view role = classOfTensor.empty() && entry.form != Entry::Form::ObjectDetail
                                      ? ""
                                      : upToRole(entry.name);
    const auto isMapped = [&](const Mapping& mapping) {
      return names::endsIn(role, mapping.source);
    };
    if (const auto tensor = classOfTensor.find(role); tensor != classOfTensor.end()) {
      if (kept.empty() || kept.back().name != role) {
        kept.push_back({std::string(role),
                        Skipped{fmt::format("it is no dense tensor, but a {}", tensor->second)}});
      }
    } else if (entry.form == Entry::Form::ObjectDetail &&
               names::withoutIndices(entry.name) == role &&
               (roles::ids.goesBy(role) || roles::labels.goesBy(role)) &&
               std::ranges::none_of(mappings, isMapped)) {
      kept.push_back(
          {entry.name,
           Skipped{"it is a tuple of numbers in an unknown object, and may be only a shape"}});
    } else {
      kept.push_back(std::move(entry));
    }
  }
  dump.entries = std::move(kept);
  return dump;
}

std::string valueText(const Attribute& value) {
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? fmt::format("the text \"{}\"", speltOut(*text)) : attributeText(value);
}

void findFraction(const Context& context, const std::string& origin, const Tensor& tensor,
                  std::vector<Defect>& defects) {
  if (!isFloat(tensor.dtype())) {
    return;
  }
  tensors::Differences fractions;
  tensors::addDifferences(context.device, context.load(tensor),
                          {context.loadWholeNumbers(tensor).as<const std::byte>(), DType::Int64},
                          {}, 0, fractions);
  if (fractions.count > 0) {
    const Element value =
        elementAt(tensor.bytes(context.progress), tensor.dtype(), fractions.first);
    defects.push_back({origin, fmt::format("{}{} is {}, where a whole number was expected", origin,
                                           shapeText(indexOfFlat(fractions.first, tensor.shape())),
                                           elementText(value, tensor.dtype()))});
  }
}

void findDefects(const Context& context, Batch& batch) {
  findOddNames(batch);
  std::map<std::string_view, std::vector<const Field*>> fieldsUnderRole;
  for (const Field& field : batch.fields) {
    const std::string_view role = upToRole(field.name);
    if (!role.empty() && (role != field.name || field.tensor() == nullptr)) {
      fieldsUnderRole[role].push_back(&field);
    }
  }
  const Field* ids = anyIdsOf(batch);
  if (ids != nullptr) {
    findFractions(context, *ids, batch);
  }
  std::map<std::string_view, bool> isRoleFilled;
  for (auto& [name, fields] : fieldsUnderRole) {
    const auto [filled, isNew] = isRoleFilled.try_emplace(names::lastPart(name));
    if (isNew) {
      filled->second = isFilled(batch, filled->first);
    }
    if (const Unread unread(name, std::move(fields)); !filled->second && !unread.isNull()) {
      judgeUnread(context, unread,
                  ids != nullptr && names::parentOf(name) == names::parentOf(ids->name), ids,
                  batch);
    }
  }
}

}  // namespace batchscope::intake
