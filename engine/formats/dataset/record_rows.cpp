#include "engine/formats/dataset/record_rows.h"

#include <algorithm>
#include <map>

#include "engine/core/element.h"
#include "engine/core/text.h"

namespace batchscope::formats {
namespace {

using ColumnKind = ColumnInfo::Kind;

bool isNullValue(const Value& value) {
  return std::holds_alternative<std::monostate>(value);
}

bool isFlatTensor(const Value& value) {
  return as<Tensor>(value) != nullptr && as<Tensor>(value)->rank() == 1;
}

std::string describeValue(const Value& value) {
  constexpr size_t longestQuote = 40;
  if (const auto* text = as<std::string>(value)) {
    return fmt::format("the text \"{}{}\"", repairUtf8(text->substr(0, longestQuote)),
                       text->size() > longestQuote ? "..." : "");
  }
  if (const auto* real = std::get_if<double>(&value)) {
    return "the float " + attributeText(*real);
  }
  if (std::holds_alternative<Node*>(value)) {
    return as<List>(value) != nullptr || as<Tensor>(value) != nullptr ? "a list in a list"
                                                                      : "an object";
  }
  return isNullValue(value) ? "null" : "a single number";
}

ColumnInfo infoOfValue(const Value& value) {
  if (isFlatTensor(value)) {
    const DType dtype = as<Tensor>(value)->dtype();
    return {{},
            isFloat(dtype) ? ColumnKind::Reals : ColumnKind::Integers,
            fmt::format("list<{}>", nameOf(dtype))};
  }
  const List* list = as<List>(value);
  if (list == nullptr) {
    const bool isText = as<std::string>(value) != nullptr;
    return isText || !std::holds_alternative<Node*>(value)
               ? ColumnInfo{{}, ColumnKind::Single, isText ? "string" : "number"}
               : ColumnInfo{{}, ColumnKind::Other, "object"};
  }
  const auto first = std::ranges::find_if_not(*list, isNullValue);
  if (first != list->end() && std::holds_alternative<Node*>(*first)) {
    if (as<std::string>(*first) != nullptr) {
      return {{}, ColumnKind::Other, "list<string>"};
    }
    return {{}, ColumnKind::Other, as<Dict>(*first) != nullptr ? "list<object>" : "list<list>"};
  }
  return first != list->end() && std::holds_alternative<double>(*first)
             ? ColumnInfo{{}, ColumnKind::Reals, "list<float>"}
             : ColumnInfo{{}, ColumnKind::Integers, "list<integer>"};
}

void addItem(const Value& item, const WantedColumn& wanted, ColumnBuilder& column) {
  std::optional<int64_t> number;
  if (const auto* integer = std::get_if<int64_t>(&item)) {
    number = *integer;
  } else if (const auto* flag = std::get_if<bool>(&item)) {
    number = *flag ? 1 : 0;
  } else if (const auto* real = std::get_if<double>(&item)) {
    number = wanted.integerOf(*real);
  }
  if (number) {
    column.add(*number);
  } else {
    column.addHole(wanted.name, describeValue(item));
  }
}

List itemsOfTensor(const Tensor& tensor) {
  Progress unwatched;
  const Values values{tensor.dtype(), tensor.bytes(unwatched)};
  List items;
  for (int64_t index = 0; index < tensor.size(); ++index) {
    items.push_back(isFloat(values.dtype)
                        ? Value(toDouble(elementAt(values.bytes, values.dtype, index)))
                        : Value(values.at(index)));
  }
  return items;
}

void addCell(const std::optional<Value>& stored, const WantedColumn& wanted,
             ColumnBuilder& column) {
  if (!stored || isNullValue(*stored)) {
    column.failRow(stored ? Flaw::Kind::Null : Flaw::Kind::Missing);
    return;
  }
  const Value cell = withoutAlias(*stored);
  const auto addAll = [&](const List& items) {
    for (const Value& item : items) {
      addItem(item, wanted, column);
    }
    column.endRow();
  };
  if (const List* list = as<List>(cell)) {
    addAll(*list);
  } else if (isFlatTensor(cell)) {
    addAll(itemsOfTensor(*as<Tensor>(cell)));
  } else {
    column.failRow(Flaw::Kind::Wrong, fmt::format("{} is {}, where a list of numbers was expected",
                                                  wanted.name, describeValue(cell)));
  }
}

/// How often a key has each type of value.
struct KeySurvey {
  std::string name;
  int64_t rows = 0;
  std::map<std::string, std::pair<int64_t, ColumnInfo>> types;

  ColumnInfo commonest() const {
    ColumnInfo info =
        std::ranges::max(std::views::values(types), {}, &std::pair<int64_t, ColumnInfo>::first)
            .second;
    info.name = name;
    return info;
  }
};

}  // namespace

Value withoutAlias(Value value) {
  for (int depth = 0; depth < maxNesting && as<Alias>(value) != nullptr; ++depth) {
    value = as<Alias>(value)->target;
  }
  return value;
}

std::vector<ColumnInfo> columnsOfRecords(std::span<const Value> rows) {
  std::vector<KeySurvey> keys;
  std::map<std::string_view, size_t> indexOfKey;
  int64_t rowsWithLists = 0;
  for (const Value& row : rows) {
    const Dict* dict = as<Dict>(row);
    bool hasList = false;
    for (const auto& [key, value] :
         dict != nullptr ? std::span(*dict) : std::span<const Dict::value_type>()) {
      const auto* name = as<std::string>(key);
      if (name == nullptr || isNullValue(value)) {
        continue;
      }
      const auto [place, isNew] = indexOfKey.try_emplace(*name, keys.size());
      KeySurvey& survey = isNew ? keys.emplace_back(KeySurvey{*name}) : keys[place->second];
      const ColumnInfo info = infoOfValue(withoutAlias(value));
      ++survey.rows;
      ++survey.types.try_emplace(info.type, 0, info).first->second.first;
      hasList = hasList || info.holdsLists();
    }
    rowsWithLists += hasList ? 1 : 0;
  }

  std::vector<ColumnInfo> columns;
  for (const KeySurvey& survey : keys) {
    const ColumnInfo info = survey.commonest();
    // A key with a single value is kept however rare it is, since it may be a setting that stands
    // in a line of its own.
    if (2 * survey.rows >= rowsWithLists || info.kind == ColumnKind::Single) {
      columns.push_back(info);
    }
  }
  return columns;
}

void RecordBlockBuilder::add(const Value& row) {
  if (as<Dict>(row) == nullptr) {
    const auto* skipped = as<Skipped>(row);
    block_.flaws.push_back(
        {block_.rows, Flaw::Kind::Wrong,
         skipped != nullptr ? skipped->reason : "it is no object with named columns"});
  }
  for (size_t index = 0; index < wanted_.size(); ++index) {
    addCell(valueIfAny(row, wanted_[index].name), wanted_[index], columns_[index]);
  }
  ++block_.rows;
}

RowBlock RecordBlockBuilder::finish() {
  std::ranges::transform(columns_, std::back_inserter(block_.columns), &ColumnBuilder::finish);
  return std::move(block_);
}

}  // namespace batchscope::formats
