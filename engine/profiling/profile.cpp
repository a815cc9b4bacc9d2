#include "engine/profiling/profile.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>
#include <unordered_map>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/profiling/declarations.h"

namespace batchscope::profiling {
namespace {

std::vector<size_t> allKeysOf(const Table& table) {
  std::vector<size_t> keys(table.keyNames.size());
  std::iota(keys.begin(), keys.end(), 0);
  return keys;
}

/// How one key sorts the curves into groups.
struct Grouping {
  size_t valueCount = 0;

  /// Each curve is in this group. The groups are numbered as they first appear.
  std::vector<size_t> groups;
};

Grouping groupingBy(size_t key, const std::vector<Curve>& curves) {
  std::unordered_map<std::string_view, size_t> groupOfValue;
  std::vector<size_t> groups;
  groups.reserve(curves.size());
  for (const Curve& curve : curves) {
    groups.push_back(groupOfValue.try_emplace(curve.key[key], groupOfValue.size()).first->second);
  }
  return {groupOfValue.size(), std::move(groups)};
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
  static constexpr std::array<std::string_view, 10> names{
      "profiling database", "tidy table",  "aiconfigurator table", "Vidur table",
      "nccl-tests output",  "nsys report", "ncu report",           "torch.profiler trace",
      "folder of tables",   "table"};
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
  std::erase_if(shared, [this](size_t key) { return groupingBy(key, curves).valueCount > 1; });
  return curves.empty() ? "" : keysText(*this, curves.front(), shared);
}

void Table::setCurves(std::vector<Curve> made) {
  curves = std::move(made);
  if (axes.empty()) {
    axes = {{xName}};
  }
  tellingKeys.clear();
  std::vector<size_t> valueCounts(keyNames.size());
  std::set<std::vector<size_t>> laterGroupings;
  for (size_t key = keyNames.size(); key-- > 0;) {
    Grouping grouping = groupingBy(key, curves);
    valueCounts[key] = grouping.valueCount;
    // A key may only restate a later one, as a kernel's name does its backend.
    if (grouping.valueCount > 1 &&
        (kind != TableKind::Flat || laterGroupings.insert(std::move(grouping.groups)).second)) {
      tellingKeys.push_back(key);
    }
  }
  std::ranges::sort(tellingKeys, {}, [&](size_t key) { return std::pair(valueCounts[key], key); });
}

std::optional<size_t> Table::keyNamed(std::string_view keyName) const {
  const auto found = std::ranges::find(keyNames, lowerCase(keyName), lowerCase);
  return found != keyNames.end() ? std::optional<size_t>(found - keyNames.begin()) : std::nullopt;
}

bool Table::isAxis(size_t key) const {
  return std::ranges::any_of(axes, [key](const Axis& axis) { return axis.key == key; });
}

size_t Table::xAxis() const {
  return std::ranges::find_if(axes, [](const Axis& axis) { return !axis.key; }) - axes.begin();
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

const Table* Profile::firstTableOf(const std::vector<std::string>& tableNames) const {
  for (const std::string& name : tableNames) {
    if (const Table* table = tableNamed(name)) {
      return table;
    }
  }
  return nullptr;
}

std::vector<const Table*> Profile::usableTablesOf(
    const std::vector<std::string>& tableNames) const {
  std::vector<const Table*> usable;
  for (const std::string& name : tableNames) {
    if (const Table* table = tableNamed(name); table != nullptr && table->isUsable()) {
      usable.push_back(table);
    }
  }
  return usable;
}

ProfileSummary Profile::summary() const {
  ProfileSummary sums{layout, std::ssize(tables)};
  for (const Table& table : tables) {
    sums.curves += std::ssize(table.curves);
    sums.points += table.pointCount();
  }
  return sums;
}

std::string ProfileSummary::headline() const {
  return fmt::format("{} · {} · {}", counted(tables, "table"), counted(curves, "curve"),
                     counted(points, "point"));
}

void ProfileSummary::writeJson(JsonWriter& json) const {
  json.key("tables").integer(tables);
  json.key("curves").integer(curves);
  json.key("points").integer(points);
}

CurveBatch batchOfCurves(const Context& context, const Profile& profile) {
  std::vector<const PointSet*> sets;
  for (const Table& table : profile.tables) {
    for (const Curve& curve : table.curves) {
      sets.push_back(&curve.set);
    }
  }
  return {context, sets};
}

std::vector<uint8_t> faultsOfPoints(const Profile& profile, const CurveBatch& batch) {
  std::vector<uint8_t> faults = batch.faults();
  auto first = faults.begin();
  for (const Table& table : profile.tables) {
    std::fill_n(first, table.isBenchmark() ? 0 : table.pointCount(), 0);
    first += table.pointCount();
  }
  return faults;
}

Method methodFor(const Table& table, const Settings& settings) {
  const auto* named = std::ranges::find(methodNames, settings.text(methodOption));
  return named != methodNames.end() ? static_cast<Method>(named - methodNames.begin())
                                    : table.defaultMethod;
}

std::string assignmentsText(const std::vector<Assignment>& assignments) {
  std::string text;
  for (const auto& [column, value] : assignments) {
    text += fmt::format("{}{}={}", text.empty() ? "" : ", ", column, value);
  }
  return text;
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

std::string rangeText(double low, double high) {
  return fmt::format("{} to {}", timeText(low), timeText(high));
}

std::string ratioText(double ratio) {
  return fmt::format("{:.{}f}×", ratio, ratio < 0.1 ? 3 : 2);
}

std::string plainSpellingOf(std::string_view value) {
  constexpr std::string_view torchNamespace = "c10::";
  if (const std::optional<double> number = formats::parseGrouped(value, ',')) {
    return fmt::to_string(*number);
  }
  return lowerCase(value.substr(value.starts_with(torchNamespace) ? torchNamespace.size() : 0));
}

std::string errorText(double fraction) {
  return fmt::format("{:.{}f}%", 100 * fraction, fraction < 0.1 ? 2 : 1);
}

}  // namespace batchscope::profiling
