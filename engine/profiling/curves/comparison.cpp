#include "engine/profiling/curves/comparison.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/profiling/curves/accuracy.h"

namespace batchscope::profiling {
namespace {

using KeyValues = std::vector<std::string_view>;

std::vector<std::string> distinctValuesOf(const Table& table, size_t key) {
  std::set<std::string> values;
  for (const Curve& curve : table.curves) {
    values.insert(curve.key[key]);
  }
  return {values.begin(), values.end()};
}

std::multimap<KeyValues, int64_t> curvesByKeys(const Table& table,
                                               const std::vector<size_t>& keys) {
  std::multimap<KeyValues, int64_t> curves;
  for (int64_t curve = 0; curve < std::ssize(table.curves); ++curve) {
    KeyValues values;
    for (const size_t key : keys) {
      values.emplace_back(table.curves[curve].key[key]);
    }
    curves.emplace(std::move(values), curve);
  }
  return curves;
}

TablePair pairCurves(const Table& table, const Table& other) {
  TablePair pair{&other};
  std::vector<size_t> ownKeys;
  std::vector<size_t> otherKeys;
  for (size_t key = 0; key < table.keyNames.size(); ++key) {
    const size_t otherKey =
        std::ranges::find(other.keyNames, table.keyNames[key]) - other.keyNames.begin();
    if (otherKey == other.keyNames.size()) {
      pair.differences.push_back(table.keyNames[key] + ", which only the first has");
      continue;
    }
    const std::vector<std::string> own = distinctValuesOf(table, key);
    const std::vector<std::string> theirs = distinctValuesOf(other, otherKey);
    const bool sharesValue = std::ranges::any_of(own, [&theirs](const std::string& value) {
      return std::ranges::binary_search(theirs, value);
    });
    // In a database every key is a shape or a setting of the kernel, and none a mere label.
    if (sharesValue || table.kind != TableKind::Flat) {
      ownKeys.push_back(key);
      otherKeys.push_back(otherKey);
    } else {
      pair.differences.push_back(
          fmt::format("{} {} against {}", table.keyNames[key], listed(own, 2), listed(theirs, 2)));
    }
  }

  for (const std::string& name : other.keyNames) {
    if (std::ranges::count(table.keyNames, name) == 0) {
      pair.differences.push_back(name + ", which only the second has");
    }
  }

  const std::multimap<KeyValues, int64_t> own = curvesByKeys(table, ownKeys);
  const std::multimap<KeyValues, int64_t> theirs = curvesByKeys(other, otherKeys);
  pair.curves.resize(table.curves.size());
  for (auto entry = own.begin(); entry != own.end(); entry = own.upper_bound(entry->first)) {
    const size_t ownCount = own.count(entry->first);
    if (const size_t theirCount = theirs.count(entry->first); theirCount == 1 && ownCount == 1) {
      pair.curves[entry->second] = CurvePair{theirs.find(entry->first)->second};
    } else if (theirCount > 0) {
      pair.ambiguous += static_cast<int64_t>(ownCount);
    }
  }
  return pair;
}

const Table* counterpartOf(const Table& table, const Profile& profile, const Profile& other) {
  const Table* found = other.tableNamed(table.name);
  if (found == nullptr && profile.tables.size() == 1 && other.tables.size() == 1) {
    found = &other.tables.front();
  }
  const bool fits = found != nullptr && !found->curves.empty() &&
                    lowerCase(found->xName) == lowerCase(table.xName);
  return fits ? found : nullptr;
}

void summariseRatios(CurvePair& pair, const std::vector<Sample>& points, const Estimate* theirs) {
  for (size_t place = 0; place < points.size(); ++place) {
    if (theirs[place].y > 0 && !theirs[place].isRefused()) {
      pair.xs.push_back(points[place].x);
      pair.ratios.push_back(theirs[place].y / points[place].y);
    }
  }
  if (std::vector<double> ratios = pair.ratios; !ratios.empty()) {
    pair.leastRatio = std::ranges::min(ratios);
    pair.mostRatio = std::ranges::max(ratios);
    pair.medianRatio = quantileOf(ratios, 0.5);
  }
}

void measureRatios(const Context& context, const Profile& profile, Comparison& comparison) {
  std::vector<std::pair<CurvePair*, const PointSet*>> waiting;
  std::vector<const PointSet*> sets;
  std::vector<Probe> probes;
  for (size_t table = 0; table < profile.tables.size(); ++table) {
    TablePair& pair = comparison.tables[table];
    for (size_t curve = 0; curve < pair.curves.size(); ++curve) {
      if (std::optional<CurvePair>& paired = pair.curves[curve]) {
        const PointSet& own = profile.tables[table].curves[curve].set;
        for (const Sample& point : own.points) {
          probes.push_back({std::ssize(sets), point.x, Method::Auto});
        }
        waiting.emplace_back(&*paired, &own);
        sets.push_back(&pair.other->curves[paired->other].set);
      }
    }
  }
  const HostArray<Estimate> estimates = CurveBatch(context, sets).estimates(probes);
  const Estimate* next = estimates.begin();
  for (const auto& [pair, own] : waiting) {
    summariseRatios(*pair, own->points, next);
    next += own->points.size();
  }
}

}  // namespace

Comparison compareProfiles(const Context& context, const Profile& profile,
                           std::shared_ptr<const Profile> other) {
  Comparison comparison;
  for (const Table& table : profile.tables) {
    const Table* counterpart = counterpartOf(table, profile, *other);
    comparison.tables.push_back(counterpart != nullptr ? pairCurves(table, *counterpart)
                                                       : TablePair());
    comparison.tables.back().curves.resize(table.curves.size());
  }
  measureRatios(context, profile, comparison);
  comparison.other = std::move(other);
  return comparison;
}

}  // namespace batchscope::profiling
