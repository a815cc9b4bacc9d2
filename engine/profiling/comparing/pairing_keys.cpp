#include "engine/profiling/comparing/pairing_keys.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "engine/core/natural_order.h"
#include "engine/core/text.h"
#include "engine/profiling/estimates/sweeps.h"

namespace batchscope::profiling {
namespace {

std::vector<std::string> distinctValuesOf(const Table& table, size_t key) {
  std::set<std::string, NaturalOrder> values;
  for (const Curve& curve : table.curves) {
    values.insert(curve.key[key]);
  }
  return {values.begin(), values.end()};
}

std::set<std::string> textsOfKey(const Table& table, size_t key) {
  std::set<std::string> texts;
  for (const Curve& curve : table.curves) {
    texts.insert(curve.key[key]);
  }
  return texts;
}

void findCommonTexts(PairingSide& own, PairingSide& theirs) {
  for (size_t place = 0; place < own.shared.size(); ++place) {
    // An axis pairs by its number, also where the other table has it as a plain key.
    if (own.table->isAxis(own.shared[place]) || theirs.table->isAxis(theirs.shared[place])) {
      continue;
    }
    std::set<std::string>& common = own.commonTexts[own.shared[place]];
    std::ranges::set_intersection(textsOfKey(*own.table, own.shared[place]),
                                  textsOfKey(*theirs.table, theirs.shared[place]),
                                  std::inserter(common, common.end()));
    theirs.commonTexts[theirs.shared[place]] = common;
  }
}

bool isUnset(const std::string& value) {
  return value.empty() || plainSpellingOf(value) == "0";
}

bool shareValue(const std::vector<std::string>& own, const std::vector<std::string>& theirs) {
  std::set<std::string> plain;
  std::ranges::transform(own, std::inserter(plain, plain.end()), plainSpellingOf);
  return std::ranges::any_of(theirs, [&plain](const std::string& value) {
    return plain.contains(plainSpellingOf(value));
  });
}

/// Returns whether a key only tells the two tables apart, as a version or a device does.
bool labelsTables(const Table& table, size_t key, const std::vector<std::string>& own,
                  const std::vector<std::string>& theirs) {
  // In a database every key is a shape or a setting of the kernel.
  if (table.kind != TableKind::Flat || table.isAxis(key)) {
    return false;
  }
  const std::string name = lowerCase(table.keyNames[key]);
  const bool isSingle = own.size() == 1 && theirs.size() == 1;
  if (name == "framework" || name == "version" || name == "device") {
    return isSingle ? own != theirs : !shareValue(own, theirs);
  }
  return table.layout != Layout::Aiconfigurator && isSingle && !shareValue(own, theirs);
}

void passOverOwnKey(size_t key, std::string_view whose, PairingSide& side,
                    std::vector<std::string>& differences) {
  const std::vector<std::string> values = distinctValuesOf(*side.table, key);
  const auto unset = std::ranges::find_if(values, isUnset);
  const bool narrows = values.size() > 1 && unset != values.end();
  (narrows ? side.mustBeUnset : side.passedOver).push_back(key);
  differences.push_back(fmt::format(
      "{}, which only the {} has{}", side.table->keyNames[key], whose,
      narrows ? fmt::format(" (its rows with {} were taken)", unset->empty() ? "none" : *unset)
              : ""));
}

}  // namespace

std::vector<std::string> PairingSide::sharedValuesOf(const Curve& curve) const {
  std::vector<std::string> values;
  values.reserve(shared.size());
  for (const size_t key : shared) {
    const auto axis = std::ranges::find(table->axes, std::optional(key), &Axis::key);
    if (axis != table->axes.end()) {
      values.push_back(fmt::to_string(curve.sizes.at(axis - table->axes.begin())));
    } else {
      // The commas in a database's shapes are not thousands separators.
      const std::string& text = curve.key[key];
      const auto common = commonTexts.find(key);
      const bool isExact = table->kind != TableKind::Flat ||
                           (common != commonTexts.end() && common->second.contains(text));
      // The mark keeps an exact 1.1 apart from the plain spelling of 1.10.
      values.push_back(isExact ? '\0' + text : plainSpellingOf(text));
    }
  }
  return values;
}

bool PairingSide::takesPart(const Curve& curve) const {
  return std::ranges::all_of(mustBeUnset, [&curve](size_t key) { return isUnset(curve.key[key]); });
}

bool PairingSide::areRivals(const Curve& a, const Curve& b) const {
  const auto differs = [&](size_t key) { return a.key[key] != b.key[key]; };
  return std::ranges::any_of(passedOver, differs) || std::ranges::any_of(shared, [&](size_t key) {
           return differs(key) && !table->isAxis(key);
         });
}

PairingKeys pairingKeysOf(const Table& first, const Table& second) {
  PairingKeys keys{{PairingSide{.table = &first, .kernel = first.keyNamed(kernelSourceColumn)},
                    PairingSide{.table = &second, .kernel = second.keyNamed(kernelSourceColumn)}}};
  auto& [own, theirs] = keys.sides;
  for (size_t key = 0; key < first.keyNames.size(); ++key) {
    const std::optional<size_t> otherKey = second.keyNamed(first.keyNames[key]);
    if (key == own.kernel) {
      continue;
    }
    if (!otherKey) {
      passOverOwnKey(key, "first", own, keys.differences);
      continue;
    }
    const std::vector<std::string> ownValues = distinctValuesOf(first, key);
    const std::vector<std::string> theirValues = distinctValuesOf(second, *otherKey);
    const bool isLabel = labelsTables(first, key, ownValues, theirValues);
    (isLabel ? own.passedOver : own.shared).push_back(key);
    (isLabel ? theirs.passedOver : theirs.shared).push_back(*otherKey);
    if (isLabel) {
      keys.differences.push_back(fmt::format("{} {} against {}", first.keyNames[key],
                                             listed(ownValues, 2), listed(theirValues, 2)));
    }
  }
  for (size_t key = 0; key < second.keyNames.size(); ++key) {
    if (key != theirs.kernel && !first.keyNamed(second.keyNames[key])) {
      passOverOwnKey(key, "second", theirs, keys.differences);
    }
  }
  findCommonTexts(own, theirs);
  return keys;
}

}  // namespace batchscope::profiling
