#include "engine/profiling/profile.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/profiling/declarations.h"

namespace batchscope::profiling {

namespace {

std::vector<size_t> allKeysOf(const Table& table) {
  std::vector<size_t> keys(table.keyNames.size());
  std::iota(keys.begin(), keys.end(), 0);
  return keys;
}

size_t countCombinations(const std::vector<Curve>& curves, const std::vector<size_t>& keys) {
  std::set<std::vector<std::string_view>> seen;
  for (const Curve& curve : curves) {
    std::vector<std::string_view> values;
    values.reserve(keys.size());
    for (const size_t key : keys) {
      values.emplace_back(curve.key[key]);
    }
    seen.insert(std::move(values));
  }
  return seen.size();
}

std::string keysText(const Table& table, const Curve& curve, const std::vector<size_t>& keys) {
  std::vector<std::string> parts;
  for (const size_t key : keys) {
    if (!curve.key[key].empty()) {
      parts.push_back(table.keyNames[key] + "=" + curve.key[key]);
    }
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

std::string_view nameOf(TableKind kind) {
  static constexpr std::array<std::string_view, 5> names{"compute", "elementwise", "attention",
                                                         "communication", "flat"};
  return names.at(static_cast<size_t>(kind));
}

std::string_view nameOf(Layout layout) {
  static constexpr std::array<std::string_view, 5> names{
      "profiling database", "tidy table", "aiconfigurator table", "Vidur table", "table"};
  return names.at(static_cast<size_t>(layout));
}

std::string Table::labelOf(const Curve& curve) const {
  const std::string label = keysText(*this, curve, allKeysOf(*this));
  return label.empty() ? "all rows" : label;
}

std::string Table::shortLabelOf(const Curve& curve) const {
  const std::string label = keysText(*this, curve, tellingKeys);
  return label.empty() ? name : label;
}

std::string Table::sharedKeysText() const {
  std::vector<size_t> shared = allKeysOf(*this);
  std::erase_if(shared, [this](size_t key) { return countCombinations(curves, {key}) > 1; });
  return curves.empty() ? "" : keysText(*this, curves.front(), shared);
}

void Table::setCurves(std::vector<Curve> made) {
  curves = std::move(made);
  tellingKeys = allKeysOf(*this);
  std::vector<size_t> valueCounts;
  valueCounts.reserve(keyNames.size());
  for (const size_t key : tellingKeys) {
    valueCounts.push_back(countCombinations(curves, {key}));
  }
  std::erase_if(tellingKeys, [&](size_t key) { return valueCounts[key] < 2; });
  std::ranges::stable_sort(tellingKeys, {}, [&](size_t key) { return valueCounts[key]; });

  // A key may only restate a later one, as a kernel's name does its backend.
  for (const size_t key : std::vector(tellingKeys)) {
    const auto restates = [&](size_t other) {
      return other > key && valueCounts[other] == valueCounts[key] &&
             countCombinations(curves, {key, other}) == valueCounts[key];
    };
    if (kind == TableKind::Flat && std::ranges::any_of(tellingKeys, restates)) {
      std::erase(tellingKeys, key);
    }
  }
}

int64_t Table::pointCount() const {
  int64_t count = 0;
  for (const Curve& curve : curves) {
    count += std::ssize(curve.set.points);
  }
  return count;
}

const Table* Profile::tableNamed(std::string_view name) const {
  const auto found = std::ranges::lower_bound(tables, name, std::less(), &Table::name);
  return found != tables.end() && found->name == name ? &*found : nullptr;
}

bool Profile::hasAnyOf(const std::vector<std::string>& tableNames) const {
  return std::ranges::any_of(
      tableNames, [this](const std::string& name) { return tableNamed(name) != nullptr; });
}

Summary Profile::summary() const {
  Summary sums{layout, std::ssize(tables)};
  for (const Table& table : tables) {
    sums.curves += std::ssize(table.curves);
    sums.points += table.pointCount();
  }
  return sums;
}

std::string Summary::headline() const {
  return fmt::format("{} · {} · {}", counted(tables, "table"), counted(curves, "curve"),
                     counted(points, "point"));
}

void Summary::writeJson(JsonWriter& json) const {
  json.key("tables").integer(tables);
  json.key("curves").integer(curves);
  json.key("points").integer(points);
}

Method methodFor(const Table& table, const Settings& settings) {
  const auto* named = std::ranges::find(methodNames, settings.text(methodOption));
  return named != methodNames.end() ? static_cast<Method>(named - methodNames.begin())
                                    : table.defaultMethod;
}

std::string numberText(double value) {
  const bool isWhole = value == std::floor(value) && std::abs(value) < 1e15;
  return isWhole ? grouped(static_cast<int64_t>(value)) : fmt::format("{:.6g}", value);
}

std::string timeText(double microseconds) {
  if (microseconds < 999.95) {
    return fmt::format("{:.4g} µs", microseconds);
  }
  return microseconds < 999'950 ? fmt::format("{:.4g} ms", microseconds / 1e3)
                                : fmt::format("{:.4g} s", microseconds / 1e6);
}

std::string errorText(double fraction) {
  return fmt::format("{:.{}f}%", 100 * fraction, fraction < 0.1 ? 2 : 1);
}

}  // namespace batchscope::profiling
