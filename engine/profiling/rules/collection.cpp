// The rules on whether a flat table was collected completely, and on the device that it claims.

#include <filesystem>
#include <map>
#include <set>

#include "engine/profiling/device_names.h"
#include "engine/profiling/estimates/sweeps.h"
#include "engine/profiling/rules/families.h"
#include "engine/profiling/rules/offences.h"

namespace batchscope::profiling {
namespace rules {

constexpr Rule thinCurve{
    .id = "profiling.thin-curve",
    .severity = Severity::Warning,
    .when =
        "Every curve of one set of keys has at most a third of the points of the op's longest "
        "curve.",
    .why =
        "Its collection has likely failed for most sizes. Queries for those keys then miss, or are "
        "blended over wide gaps.",
    .advice = "Read the collector's log for those keys, and measure them again.",
};

constexpr Rule otherDevice{
    .id = "profiling.other-device",
    .severity = Severity::Warning,
    .when =
        "The device column names two models of GPU, or another one than a folder such as h200_sxm "
        "above the file.",
    .why =
        "Readers go by the folder and ignore the column, so they answer with another GPU's times.",
    .advice = "Measure those rows on the right device, or move them to its own folder.",
};

}  // namespace rules

namespace {

/// How densely the curves of one sweep were measured.
struct SweepDensity {
  size_t longestCurve = 0;
  double largestX = 0;
  std::vector<int64_t> rows;
  std::vector<std::string_view> op;  ///< These are its values of the keys that name the op.
};

std::vector<SweepDensity> densitiesOf(const Table& table, const Sweeps& sweeps) {
  // The curves of one shape that differ only in their kernel count as one.
  std::map<std::pair<int32_t, std::array<double, mostAxes>>, std::set<double>> sizes;
  std::vector<SweepDensity> densities(sweeps.values.size());
  for (size_t number = 0; number < table.curves.size(); ++number) {
    const Curve& curve = table.curves[number];
    SweepDensity& density = densities[sweeps.ofCurve[number]];
    std::set<double>& xs = sizes[{sweeps.ofCurve[number], curve.sizes}];
    std::ranges::transform(curve.set.points, std::inserter(xs, xs.end()), &Sample::x);
    density.longestCurve = std::max(density.longestCurve, xs.size());
    density.largestX = std::max(density.largestX, curve.set.points.back().x);
    std::ranges::transform(curve.set.points, std::back_inserter(density.rows), &Sample::row);
    density.op.clear();
    for (const char* name : {"op_name", "phase", "operation"}) {
      if (const std::optional<size_t> key = table.keyNamed(name)) {
        density.op.emplace_back(curve.key[*key]);
      }
    }
  }
  return densities;
}

/// Returns whether a sweep is meant to stay at a length of 0 or 1. A step of decoding has one
/// token, and a prefill has no cache. Such rows sweep another axis.
bool keepsLengthByDesign(const Table& table, const SweepDensity& density) {
  const std::string x = lowerCase(table.xName);
  return density.largestX <= 1 && (x == "isl" || x == "seq_len" || x == "step" ||
                                   x == "kv_cache_size" || x == "prefill_chunk_size");
}

std::string keysOfSweepText(const Table& table, const Sweeps& sweeps, size_t sweep) {
  std::vector<Assignment> keys;
  for (const size_t key : tellingKeysOf(sweeps)) {
    const std::string& value = sweeps.values[sweep][key];
    keys.emplace_back(table.keyNames[sweeps.keys[key]],
                      value == Sweeps::Tie::value ? value.substr(1) : value);
  }
  return assignmentsText(keys);
}

void checkThinCurves(const Table& table, Collector& collector) {
  const Sweeps sweeps = sweepsAcrossKernelsOf(table);
  const std::vector<SweepDensity> densities = densitiesOf(table, sweeps);
  std::map<std::vector<std::string_view>, size_t> densestOfOp;
  for (size_t sweep = 0; sweep < densities.size(); ++sweep) {
    size_t& densest = densestOfOp.try_emplace(densities[sweep].op, sweep).first->second;
    densest = densities[sweep].longestCurve > densities[densest].longestCurve ? sweep : densest;
  }
  Offences thin(rules::thinCurve);
  for (size_t sweep = 0; sweep < densities.size(); ++sweep) {
    const SweepDensity& own = densities[sweep];
    const size_t densest = densestOfOp[own.op];
    if (3 * own.longestCurve > densities[densest].longestCurve || keepsLengthByDesign(table, own)) {
      continue;
    }
    for (const int64_t row : own.rows) {
      thin.add(row, [&] {
        return fmt::format("has {}, whose longest curve along {} has {}, where that of {} has {}",
                           keysOfSweepText(table, sweeps, sweep), table.xName,
                           counted(static_cast<int64_t>(own.longestCurve), "point"),
                           keysOfSweepText(table, sweeps, densest),
                           densities[densest].longestCurve);
      });
    }
  }
  thin.report(table, collector);
}

/// Returns the name of the nearest folder above a file that is named after a GPU, if there is one.
std::string gpuFolderAbove(const std::string& file) {
  constexpr int mostLevels = 5;
  std::error_code ignored;
  std::filesystem::path path = std::filesystem::absolute(file, ignored).lexically_normal();
  for (int level = 0; file != "stdin" && level < mostLevels; ++level) {
    path = path.parent_path();
    if (!gpuOfFolder(path.filename().string()).model.empty()) {
      return path.filename();
    }
  }
  return {};
}

std::map<std::string_view, std::vector<int64_t>> rowsByDevice(const Table& table, size_t column) {
  std::map<std::string_view, std::vector<int64_t>> rows;
  for (const Curve& curve : table.curves) {
    for (const Sample& point : curve.set.points) {
      rows[table.sheet->cell(point.row, column)].push_back(point.row);
    }
    for (const auto& [sample, place, conflicts] : curve.set.duplicates) {
      if (sample.row != curve.set.points[place].row) {
        rows[table.sheet->cell(sample.row, column)].push_back(sample.row);
      }
    }
  }
  return rows;
}

void checkDevice(const Table& table, Collector& collector) {
  const std::optional<size_t> column = table.sheet->columnNamed("device");
  // Where the device is a key, several are kept apart. Only aiconfigurator's loader ignores it.
  const bool keepsThemApart = table.layout != Layout::Aiconfigurator && table.keyNamed("device");
  if (!column || table.isPart) {
    return;
  }
  const auto rows = rowsByDevice(table, *column);
  if (keepsThemApart && rows.size() > 1) {
    return;
  }
  const std::string folder = gpuFolderAbove(table.file);
  GpuModel expected = gpuOfFolder(folder);
  std::string witness = "the file lies in " + folder;
  size_t mostRows = 0;
  for (const auto& [device, own] : rows) {
    if (folder.empty() && own.size() > mostRows && !gpuOfDevice(device).model.empty()) {
      mostRows = own.size();
      expected = gpuOfDevice(device);
      witness = fmt::format("{} {}", countedWith(std::ssize(own), "row", "has", "have"), device);
    }
  }
  Offences others(rules::otherDevice);
  for (const auto& [device, own] : rows) {
    const std::string_view name = device;
    if (gpuOfDevice(name).contradicts(expected)) {
      for (const int64_t row : own) {
        others.add(row, [&] { return fmt::format("has the device {}, but {}", name, witness); });
      }
    }
  }
  others.report(table, collector);
}

}  // namespace

void checkCollection(const Table& table, Collector& collector) {
  if (table.kind != TableKind::Flat || table.curves.empty()) {
    return;
  }
  if (table.isBenchmark() && !table.isPart) {
    checkThinCurves(table, collector);
  }
  checkDevice(table, collector);
}

RuleList collectionRules() {
  return {&rules::thinCurve, &rules::otherDevice};
}

}  // namespace batchscope::profiling
