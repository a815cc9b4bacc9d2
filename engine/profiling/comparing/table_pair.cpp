#include "engine/profiling/comparing/table_pair.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/profiling/comparing/pairing_keys.h"
#include "engine/profiling/curves/quantile.h"

namespace batchscope::profiling {
namespace {

struct CurvePoint {
  int64_t curve = 0;
  Sample sample;
};

/// The curves of one table that have the same values of the shared keys.
using AlikeCurves = std::vector<int64_t>;

/// Groups the curves' points by size. A size has a point from each kernel that was measured at it,
/// and the earliest row comes first.
std::map<double, std::vector<CurvePoint>> pointsBySize(const Table& table,
                                                       const AlikeCurves& curves) {
  std::map<double, std::vector<CurvePoint>> points;
  for (const int64_t curve : curves) {
    for (const Sample& point : table.curves[curve].set.points) {
      points[point.x].push_back({curve, point});
    }
  }
  for (auto& [x, own] : points) {
    std::ranges::sort(own, {}, [](const CurvePoint& point) { return point.sample.row; });
  }
  return points;
}

std::optional<KeyGroup> slowestSizeOf(const Table& table, const TablePair& pair) {
  std::map<std::pair<size_t, double>, std::vector<double>> ratiosOfSize;
  for (size_t curve = 0; curve < pair.curves.size(); ++curve) {
    const std::optional<CurvePair>& paired = pair.curves[curve];
    for (size_t place = 0; paired && place < paired->xs.size(); ++place) {
      for (size_t axis = 0; axis < table.axes.size(); ++axis) {
        const double size =
            table.axes[axis].key ? table.curves[curve].sizes.at(axis) : paired->xs[place];
        ratiosOfSize[{axis, size}].push_back(paired->ratios[place]);
      }
    }
  }
  std::optional<KeyGroup> slowest;
  for (auto& [size, ratios] : ratiosOfSize) {
    const double ratio = quantileOf(ratios, 0.5);
    if (std::ssize(ratios) < pair.paired && (!slowest || ratio > slowest->ratio)) {
      slowest = {table.axes[size.first].name, fmt::to_string(size.second), std::ssize(ratios),
                 ratio};
    }
  }
  return slowest;
}

class Pairing {
 public:
  Pairing(const Table& first, const Table& second)
      : keys_(pairingKeysOf(first, second)),
        pair_{.name = first.name,
              .hasCounterpart = true,
              .other = &second,
              .differences = keys_.differences} {
    pair_.curves.resize(first.curves.size());
  }

  TablePair run() {
    const bool hasSameAxis = lowerCase(tableOf(0).xName) == lowerCase(tableOf(1).xName);
    if (!hasSameAxis) {
      pair_.differences = {
          fmt::format("the axis, {} against {}", tableOf(0).xName, tableOf(1).xName)};
    }
    std::map<std::vector<std::string>, std::array<AlikeCurves, 2>> alike;
    for (size_t side = 0; side < 2; ++side) {
      for (int64_t curve = 0; curve < std::ssize(tableOf(side).curves); ++curve) {
        const PairingSide& keys = keys_.sides.at(side);
        if (hasSameAxis && keys.takesPart(curveOf(side, curve))) {
          alike[keys.sharedValuesOf(curveOf(side, curve))].at(side).push_back(curve);
        } else {
          leaveUnpaired(side, {curve});
        }
      }
    }
    for (const auto& [values, curves] : alike) {
      pairAlike(curves);
    }
    summariseRatios();
    pair_.slowestSize = slowestSizeOf(tableOf(0), pair_);
    for (size_t side = 0; side < 2; ++side) {
      pair_.unpaired.at(side).unusableRows =
          std::ssize(tableOf(side).badRows) + std::ssize(tableOf(side).unmeasuredRows);
      summariseUnpaired(side);
      noteSpareKernels(side);
    }
    return std::move(pair_);
  }

 private:
  const Table& tableOf(size_t side) const { return *keys_.sides.at(side).table; }

  const Curve& curveOf(size_t side, int64_t curve) const { return tableOf(side).curves[curve]; }

  bool hasRivals(size_t side, const AlikeCurves& curves) const {
    return std::ranges::any_of(curves, [&](int64_t curve) {
      return keys_.sides.at(side).areRivals(curveOf(side, curve), curveOf(side, curves.front()));
    });
  }

  void leaveUnpaired(size_t side, const AlikeCurves& curves) {
    for (const int64_t curve : curves) {
      for (const Sample& point : curveOf(side, curve).set.points) {
        unpaired_.at(side).push_back({curve, point});
      }
    }
  }

  std::string_view kernelAt(size_t side, const CurvePoint& point) const {
    return keys_.sides.at(side).kernelOf(curveOf(side, point.curve));
  }

  /// Returns the earliest of a shape's rows that has this kernel, or null.
  const CurvePoint* rowOfKernel(size_t side, const std::vector<CurvePoint>& rows,
                                std::string_view kernel) const {
    const auto found =
        std::ranges::find(rows, kernel, [&](const CurvePoint& row) { return kernelAt(side, row); });
    return found != rows.end() ? &*found : nullptr;
  }

  /// Chooses the two rows that stand for one shape. Each kernel that both tables have for it is
  /// compared with itself, and the highest ratio counts. Without such a kernel the earliest rows
  /// are compared, since the tables' own loaders use those.
  std::pair<CurvePoint, CurvePoint> chooseRows(const std::vector<CurvePoint>& own,
                                               const std::vector<CurvePoint>& theirs) const {
    std::pair chosen{own.front(), theirs.front()};
    double highest = -1;
    for (const CurvePoint& a : own) {
      const CurvePoint* b = rowOfKernel(1, theirs, kernelAt(0, a));
      if (b != nullptr && rowOfKernel(0, own, kernelAt(0, a)) == &a &&
          b->sample.y / a.sample.y > highest) {
        highest = b->sample.y / a.sample.y;
        chosen = {a, *b};
      }
    }
    return chosen;
  }

  /// Counts those of a paired shape's rows that were compared with none of `others`.
  void countSpareKernels(size_t side, const std::vector<CurvePoint>& rows, const CurvePoint& chosen,
                         const std::vector<CurvePoint>& others) {
    for (const CurvePoint& row : rows) {
      const std::string_view kernel = kernelAt(side, row);
      if (kernel != kernelAt(side, chosen) && rowOfKernel(1 - side, others, kernel) == nullptr) {
        ++rowsOfSpareKernel_.at(side)[kernel];
      }
    }
  }

  void noteSpareKernels(size_t side) {
    for (const auto& [kernel, rows] : rowsOfSpareKernel_.at(side)) {
      pair_.differences.push_back(
          fmt::format("the kernel {}, which only the {} has for {} (those rows were not compared)",
                      kernel, side == 0 ? "first" : "second", counted(rows, "paired shape")));
    }
  }

  void pairAlike(const std::array<AlikeCurves, 2>& curves) {
    const bool hasBoth = !curves[0].empty() && !curves[1].empty();
    if (!hasBoth || hasRivals(0, curves[0]) || hasRivals(1, curves[1])) {
      const int64_t before = std::ssize(unpaired_[0]);
      leaveUnpaired(0, curves[0]);
      leaveUnpaired(1, curves[1]);
      pair_.ambiguous += hasBoth ? std::ssize(unpaired_[0]) - before : 0;
      return;
    }
    auto own = pointsBySize(tableOf(0), curves[0]);
    const auto counterpart = std::make_shared<PointSet>();
    for (const int64_t curve : curves[0]) {
      pair_.curves[curve] = CurvePair{counterpart};
    }
    for (const auto& [x, theirs] : pointsBySize(tableOf(1), curves[1])) {
      const auto node = own.extract(x);
      if (node.empty()) {
        unpaired_[1].push_back(theirs.front());
        counterpart->points.push_back(theirs.front().sample);
        continue;
      }
      const auto [a, b] = chooseRows(node.mapped(), theirs);
      countSpareKernels(0, node.mapped(), a, theirs);
      countSpareKernels(1, theirs, b, node.mapped());
      counterpart->points.push_back(b.sample);
      if (std::optional<CurvePair>& paired = pair_.curves[a.curve]) {
        paired->otherCurve = b.curve;
        paired->xs.push_back(x);
        paired->ratios.push_back(b.sample.y / a.sample.y);
      }
      pairedCurves_[0].insert(a.curve);
      pairedCurves_[1].insert(b.curve);
      pairedXs_.insert(x);
    }
    for (const auto& [x, points] : own) {
      unpaired_[0].push_back(points.front());
    }
  }

  KeyGroup groupOf(std::string column, std::string value, std::vector<int64_t> curves) const {
    std::vector<double> ratios;
    for (const int64_t curve : curves) {
      if (const std::optional<CurvePair>& paired = pair_.curves[curve]) {
        ratios.insert(ratios.end(), paired->ratios.begin(), paired->ratios.end());
      }
    }
    return {std::move(column), std::move(value), std::ssize(ratios), quantileOf(ratios, 0.5),
            std::move(curves)};
  }

  void summariseRatios() {
    for (std::optional<CurvePair>& paired : pair_.curves) {
      if (paired && !paired->ratios.empty()) {
        std::vector<double> ratios = paired->ratios;
        paired->leastRatio = std::ranges::min(ratios);
        paired->mostRatio = std::ranges::max(ratios);
        paired->medianRatio = quantileOf(ratios, 0.5);
      }
    }
    if (pairedCurves_[0].empty()) {
      return;
    }
    const Table& table = tableOf(0);
    KeyGroup whole =
        groupOf("table", table.name, {pairedCurves_[0].begin(), pairedCurves_[0].end()});
    pair_.paired = whole.rows;
    pair_.ratio = whole.ratio;
    for (const size_t key : keys_.sides[0].shared) {
      std::map<std::string, std::vector<int64_t>> curvesOfValue;
      for (const int64_t curve : table.isAxis(key) ? std::vector<int64_t>() : whole.curves) {
        curvesOfValue[curveOf(0, curve).key[key]].push_back(curve);
      }
      for (auto& [value, curves] : curvesOfValue) {
        if (curvesOfValue.size() > 1) {
          pair_.groups.push_back(groupOf(table.keyNames[key], value, std::move(curves)));
        } else if (!value.empty()) {
          std::tie(whole.column, whole.value) = std::tie(table.keyNames[key], value);
        }
      }
    }
    if (pair_.groups.empty()) {
      pair_.groups.push_back(std::move(whole));
    }
    std::ranges::stable_sort(pair_.groups, std::greater(), &KeyGroup::ratio);
  }

  /// Returns the keys that tell a point's curve from the others, except for the kernel, and then
  /// its size.
  std::vector<Assignment> shapeOf(size_t side, const CurvePoint& point) const {
    const Table& table = tableOf(side);
    std::vector<Assignment> shape;
    for (const size_t key : namingKeys_.at(side)) {
      shape.emplace_back(table.keyNames[key], curveOf(side, point.curve).key[key]);
    }
    shape.emplace_back(table.xName, fmt::to_string(point.sample.x));
    return shape;
  }

  /// Finds the keys by which unpaired rows are described. Plain keys come before axes, since a
  /// whole dtype that is missing says more than a size.
  void findNamingKeys(size_t side) {
    const PairingSide& keys = keys_.sides.at(side);
    const Table& table = tableOf(side);
    std::vector<size_t>& naming = namingKeys_.at(side);
    for (size_t key = 0; key < table.keyNames.size(); ++key) {
      const auto differsFrom = [&](const Table& other, std::optional<size_t> otherKey) {
        return otherKey && std::ranges::any_of(other.curves, [&](const Curve& curve) {
                 return curve.key[*otherKey] != table.curves.front().key[key];
               });
      };
      const Table& other = tableOf(1 - side);
      const bool isShared = std::ranges::count(keys.shared, key) > 0;
      if (key != keys.kernel &&
          (differsFrom(table, key) ||
           (isShared && differsFrom(other, other.keyNamed(table.keyNames[key]))))) {
        naming.push_back(key);
      }
    }
    std::ranges::stable_partition(naming, [&table](size_t key) { return !table.isAxis(key); });
  }

  void summariseUnpaired(size_t side) {
    constexpr size_t mostShapes = 20;
    std::vector<CurvePoint>& points = unpaired_.at(side);
    if (points.empty()) {
      return;
    }
    findNamingKeys(side);
    std::set<Assignment> paired;
    for (const int64_t curve : pairedCurves_.at(side)) {
      const std::vector<Assignment> shape = shapeOf(side, {curve});
      paired.insert(shape.begin(), shape.end() - 1);
    }
    for (const double x : pairedXs_) {
      paired.emplace(tableOf(side).xName, fmt::to_string(x));
    }
    Unpaired& unpaired = pair_.unpaired.at(side);
    unpaired.rows = std::ssize(points);
    std::ranges::sort(points, {}, [](const CurvePoint& point) { return point.sample.row; });
    std::map<Assignment, int64_t> rowsOfValue;
    for (const CurvePoint& point : points) {
      const std::vector<Assignment> shape = shapeOf(side, point);
      const auto isNew = [&paired](const Assignment& each) { return !paired.contains(each); };
      if (const auto cause = std::ranges::find_if(shape, isNew); cause != shape.end()) {
        ++rowsOfValue[*cause];
      }
      unpaired.firstShapes.insert(unpaired.firstShapes.end(),
                                  unpaired.firstShapes.size() < mostShapes ? 1 : 0, shape);
    }
    for (const auto& [cause, rows] : rowsOfValue) {
      unpaired.groups.push_back({cause.first, cause.second, rows});
    }
    std::ranges::stable_sort(unpaired.groups, std::greater(), &KeyGroup::rows);
  }

  PairingKeys keys_;
  TablePair pair_;
  std::array<std::vector<CurvePoint>, 2> unpaired_;
  std::array<std::set<int64_t>, 2> pairedCurves_;
  std::array<std::vector<size_t>, 2> namingKeys_;
  std::array<std::map<std::string_view, int64_t>, 2> rowsOfSpareKernel_;
  std::set<double> pairedXs_;
};

}  // namespace

int64_t typicalCurveOf(const TablePair& pair, const KeyGroup& group) {
  return std::ranges::min(group.curves, {}, [&](int64_t curve) {
    const std::optional<CurvePair>& paired = pair.curves[curve];
    return paired ? std::pair(-std::ssize(paired->xs), std::abs(paired->medianRatio - group.ratio))
                  : std::pair(int64_t{0}, 0.0);
  });
}

TablePair pairTables(const Table& first, const Table& second) {
  return Pairing(first, second).run();
}

}  // namespace batchscope::profiling
