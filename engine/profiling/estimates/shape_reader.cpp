#include "engine/profiling/estimates/shape_reader.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "engine/core/natural_order.h"
#include "engine/core/text.h"
#include "engine/formats/text/sheet_numbers.h"

namespace batchscope::profiling {
namespace {

std::shared_ptr<const Refusal> refusalFor(Refusal::Reason reason, std::string column,
                                          std::string message) {
  return std::make_shared<const Refusal>(Refusal{reason, std::move(column), std::move(message)});
}

/// Returns the distance of two values of a key: 0 if they are equal, and else 1. Two numbers get a
/// little less than 1, and the nearer they are, the less.
double distanceOfValues(const std::string& a, const std::string& b) {
  if (a == b) {
    return 0;
  }
  const double first = formats::parseDecimal(a).value_or(-1);
  const double second = formats::parseDecimal(b).value_or(-1);
  return first < 0 || second < 0
             ? 1
             : 1 - 0.25 * (1 + std::min(first, second)) / (1 + std::max(first, second));
}

}  // namespace

std::string_view nameOf(Refusal::Reason reason) {
  static constexpr std::array<std::string_view, 6> names{"invalid_query", "missing_axis",
                                                         "unknown_key",   "ambiguous_key",
                                                         "out_of_range",  "unmeasured_region"};
  return names.at(static_cast<size_t>(reason));
}

ShapeReader::ShapeReader(const Surface& surface, const ShapeQueries& queries)
    : surface_(surface), queries_(queries), mayBeBlank_(surface.sweeps().keys.size()) {
  const Table& table = surface.table();
  for (size_t axis = 0; axis < surface.axisCount(); ++axis) {
    const std::optional<size_t> column = queries.columnNamed(surface.axisName(axis));
    const bool mayBeX = axis == table.xAxis() && !table.keyNamed("x");
    axisColumns_.push_back(column || !mayBeX ? column : queries.columnNamed("x"));
  }
  const Sweeps& sweeps = surface.sweeps();
  for (size_t key = 0; key < sweeps.keys.size(); ++key) {
    keyColumns_.push_back(queries.columnNamed(surface.keyName(key)));
  }
  for (const std::vector<std::string>& values : sweeps.values) {
    std::vector<std::string>& plain = plainValues_.emplace_back();
    for (size_t key = 0; key < values.size(); ++key) {
      plain.push_back(plainSpellingOf(values[key]));
      mayBeBlank_[key] = mayBeBlank_[key] || values[key].empty();
    }
  }
  if (sweeps.tie) {
    const size_t key = sweeps.keys[sweeps.tie->key];
    const std::string& first = table.curves.front().key[key];
    if (std::ranges::all_of(table.curves,
                            [&](const Curve& each) { return each.key[key] == first; })) {
      onlyTiedValue_ = first;
    }
  }
}

AskedShape ShapeReader::read(int64_t query) {
  AskedShape asked;
  if (const std::optional<std::string> damage = queries_.damageOf(query)) {
    asked.refusal = refusalFor(Refusal::Reason::BadQuery, {}, *damage + ".");
    return asked;
  }
  asked.refusal = readSizes(query, asked);
  if (asked.refusal) {
    return asked;
  }
  const auto [match, isNew] = matches_.try_emplace(readKeys(query, asked));
  if (isNew) {
    match->second = matchKeys(match->first);
  }
  asked.shape.sweep = match->second.sweep;
  asked.refusal = match->second.refusal;
  return asked;
}

std::shared_ptr<const Refusal> ShapeReader::readSizes(int64_t query, AskedShape& asked) const {
  std::vector<std::string> missing;
  for (size_t axis = 0; axis < axisColumns_.size(); ++axis) {
    const std::string& name = surface_.axisName(axis);
    const std::optional<size_t> column = axisColumns_[axis];
    const std::string_view cell = column ? queries_.cell(query, *column) : std::string_view();
    double size = surface_.valuesOf(axis).front();
    if (!cell.empty()) {
      ++asked.cellsUsed;
      const std::optional<double> plain = formats::parseDecimal(cell);
      size = plain ? *plain : formats::parseGrouped(cell, ',').value_or(-1);
    } else if (surface_.valuesOf(axis).size() > 1) {
      missing.push_back(name);
    }
    if (size < 0) {
      return refusalFor(
          Refusal::Reason::BadQuery, name,
          fmt::format("The axis {} is \"{}\", where a number of 0 or more belongs.", name, cell));
    }
    asked.shape.sizes.at(axis) = std::abs(size);
  }
  if (missing.empty()) {
    return nullptr;
  }
  return refusalFor(Refusal::Reason::MissingAxis, missing.front(),
                    fmt::format("The query has no size for the {} {}.",
                                missing.size() > 1 ? "axes" : "axis", listed(missing)));
}

ShapeReader::GivenKeys ShapeReader::readKeys(int64_t query, AskedShape& asked) const {
  GivenKeys given(keyColumns_.size());
  for (size_t key = 0; key < given.size(); ++key) {
    if (const std::optional<size_t> column = keyColumns_[key]) {
      if (const std::string_view cell = queries_.cell(query, *column);
          !cell.empty() || mayBeBlank_[key]) {
        given[key] = cell;
        ++asked.cellsUsed;
      }
    }
  }
  if (const auto& tie = surface_.sweeps().tie) {
    std::optional<std::string>& heads = given[tie->key];
    heads = heads ? heads : onlyTiedValue_;
    if (heads && formats::parseDecimal(*heads) == asked.shape.sizes.at(tie->axis)) {
      heads = Sweeps::Tie::value;
    }
  }
  return given;
}

ShapeReader::KeyMatch ShapeReader::matchKeys(const GivenKeys& given) const {
  const std::vector<std::vector<std::string>>& values = surface_.sweeps().values;
  std::vector<int32_t> fitting(values.size());
  std::iota(fitting.begin(), fitting.end(), 0);
  for (size_t key = 0; key < given.size(); ++key) {
    if (const std::optional<std::string>& wanted = given[key]) {
      // An exact match of the text is preferred, since the versions 1.1 and 1.10 are the same
      // number.
      const bool hasText = std::ranges::any_of(
          values, [&](const std::vector<std::string>& each) { return each[key] == *wanted; });
      const std::string plain = plainSpellingOf(*wanted);
      std::erase_if(fitting, [&](int32_t sweep) {
        return hasText ? values[sweep][key] != *wanted : plainValues_[sweep][key] != plain;
      });
    }
  }
  if (fitting.size() < 2) {
    return fitting.empty() ? refuseUnknown(given) : KeyMatch{fitting.front()};
  }
  std::vector<std::string> open;
  std::string message = "The query fits several sets of keys.";
  for (size_t key = 0; key < given.size(); ++key) {
    const auto differs = [&](int32_t sweep) {
      return values[sweep][key] != values[fitting[0]][key];
    };
    if (std::ranges::any_of(fitting, differs)) {
      open.push_back(surface_.keyName(key));
      message += fmt::format(" Give {} as one of: {}.", open.back(), valuesText(key, fitting));
    }
  }
  return {-1, refusalFor(Refusal::Reason::AmbiguousKey, open.front(), message)};
}

ShapeReader::KeyMatch ShapeReader::refuseUnknown(const GivenKeys& given) const {
  std::vector<std::string> plain(given.size());
  std::ranges::transform(given, plain.begin(), [](const std::optional<std::string>& value) {
    return plainSpellingOf(value.value_or(""));
  });
  const auto distanceIn = [&](size_t key, int32_t sweep) {
    return given[key] ? distanceOfValues(plain[key], plainValues_[sweep][key]) : 0;
  };
  const auto distanceOf = [&](int32_t sweep) {
    double sum = 0;
    for (size_t key = 0; key < given.size(); ++key) {
      sum += distanceIn(key, sweep);
    }
    return sum;
  };
  std::vector<int32_t> sweeps(plainValues_.size());
  std::iota(sweeps.begin(), sweeps.end(), 0);
  const int32_t nearest = std::ranges::min(sweeps, {}, distanceOf);

  size_t culprit = 0;
  while (culprit + 1 < given.size() && distanceIn(culprit, nearest) == 0) {
    ++culprit;
  }
  const bool isKnown =
      std::ranges::any_of(sweeps, [&](int32_t sweep) { return distanceIn(culprit, sweep) == 0; });
  std::erase_if(sweeps, [&](int32_t sweep) {
    for (size_t key = 0; isKnown && key < given.size(); ++key) {
      if (key != culprit && distanceIn(key, sweep) != distanceIn(key, nearest)) {
        return true;
      }
    }
    return false;
  });
  const std::string& name = surface_.keyName(culprit);
  return {nearest,
          refusalFor(
              Refusal::Reason::UnknownKey, name,
              fmt::format("No row has {}={}{}. A key is never interpolated, and the rows{} "
                          "have: {}.",
                          name, given[culprit].value_or(""), isKnown ? " with the other keys" : "",
                          isKnown ? " with those" : "", valuesText(culprit, sweeps)))};
}

std::string ShapeReader::valuesText(size_t key, const std::vector<int32_t>& sweeps) const {
  constexpr size_t longestValue = 120;
  std::set<std::string, NaturalOrder> values;
  for (const int32_t sweep : sweeps) {
    const std::string& value = surface_.sweeps().values[sweep][key];
    values.insert(value.empty() ? "(blank)"
                                : repairUtf8(value.substr(0, longestValue)) +
                                      (value.size() > longestValue ? "…" : ""));
  }
  return listed({values.begin(), values.end()});
}

}  // namespace batchscope::profiling
