// The CSV of Nsight Systems' `nsys stats`, and of Nsight Compute's `ncu --csv`.

#include <algorithm>
#include <cmath>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/profiling/loading/column_names.h"
#include "engine/profiling/profilers/profilers.h"

namespace batchscope::profiling {
namespace {

using formats::Sheet;
using OptionalColumn = std::optional<size_t>;

struct KernelLaunch {
  std::string kernel;
  std::optional<double> blocks;
  std::optional<double> blockSize;
  std::optional<double> microseconds;
  std::string device;
  int64_t line = 0;
};

class KernelLaunches {
 public:
  void add(const KernelLaunch& launch) {
    if (!launch.blocks || !launch.microseconds) {
      addDamaged(launch.blocks ? "it has no duration" : "it has no size of its grid", launch.line);
      return;
    }
    sheet_.addRow(
        std::array{fmt::to_string(*launch.blocks), fmt::to_string(*launch.microseconds),
                   launch.kernel, launch.blockSize ? fmt::to_string(*launch.blockSize) : "",
                   launch.device},
        launch.line);
    ++soundCount_;
  }

  void addDamaged(std::string reason, int64_t line) {
    sheet_.addDamagedRow(std::move(reason), line);
  }

  bool hasSoundLaunch() const { return soundCount_ > 0; }

  std::vector<Launches> finish() {
    std::vector<Launches> launches;
    launches.push_back({{}, std::move(sheet_), {"blocks"}, {"kernel", "block_size", "device"}});
    return launches;
  }

 private:
  Sheet sheet_{{"blocks", std::string(launchTimeColumn), "kernel", "block_size", "device"}};
  int64_t soundCount_ = 0;
};

/// Returns the first column whose name is one of these, with or without a unit after it.
OptionalColumn columnStartingAs(const Sheet& sheet, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    for (size_t column = 0; column < sheet.columns().size(); ++column) {
      const std::string lower = lowerCase(sheet.columns()[column]);
      if (trimmed(std::string_view(lower).substr(0, lower.find_first_of("(["))) == name) {
        return column;
      }
    }
  }
  return std::nullopt;
}

std::string_view cellIfAny(const Sheet& sheet, int64_t row, OptionalColumn column) {
  return column ? sheet.cell(row, *column) : std::string_view();
}

/// Multiplies the sizes of "(4, 32, 1)" or "4 32 1".
std::optional<double> productOfSizes(std::string_view cell) {
  const std::vector<std::string_view> sizes = splitAtAny(cell, "(), ");
  double product = 1;
  for (const std::string_view size : sizes) {
    product *= formats::parseDecimal(size).value_or(NAN);
  }
  return sizes.size() == 3 && std::isfinite(product) ? std::optional(product) : std::nullopt;
}

/// The columns of the three reports that tell each kernel's grid: cuda_gpu_trace,
/// cuda_kern_exec_trace and cuda_gpu_kern_gb_sum.
struct NsysColumns {
  explicit NsysColumns(const Sheet& of)
      : sheet(of),
        time(columnStartingAs(sheet, {"duration", "kernel dur", "med", "avg", "average"})),
        kernel(columnStartingAs(sheet, {"kernel name", "name"})),
        device(columnStartingAs(sheet, {"device"})),
        grid(sizeColumns("gridxyz", "grd")),
        block(sizeColumns("blockxyz", "blk")) {}

  /// Returns one column with all three sizes, or one for each, or none.
  std::vector<size_t> sizeColumns(std::string_view joined, const std::string& prefix) const {
    if (const OptionalColumn column = sheet.columnNamed(joined)) {
      return {*column};
    }
    const OptionalColumn x = sheet.columnNamed(prefix + "x");
    const OptionalColumn y = sheet.columnNamed(prefix + "y");
    const OptionalColumn z = sheet.columnNamed(prefix + "z");
    return x && y && z ? std::vector{*x, *y, *z} : std::vector<size_t>();
  }

  std::optional<double> productIn(int64_t row, const std::vector<size_t>& columns,
                                  const formats::SheetNumbers& numbers) const {
    if (columns.size() < 3) {
      return columns.empty() ? std::nullopt : productOfSizes(sheet.cell(row, columns.front()));
    }
    double product = 1;
    for (const size_t column : columns) {
      product *= numbers.parse(sheet.cell(row, column)).value_or(NAN);
    }
    return std::isfinite(product) ? std::optional(product) : std::nullopt;
  }

  const Sheet& sheet;
  OptionalColumn time;
  OptionalColumn kernel;
  OptionalColumn device;
  std::vector<size_t> grid;
  std::vector<size_t> block;
};

std::vector<Launches> readNsys(std::string_view text, formats::Reading& reading) {
  const Sheet sheet(
      text, [](std::string_view name) { return name == "grdx" || name == "gridxyz"; },
      reading.progress);
  const NsysColumns columns(sheet);
  if (columns.grid.empty() || !columns.time || !columns.kernel) {
    fail(
        "is a report of nsys that has no grid sizes, or is no CSV. Write one with: nsys stats "
        "--report cuda_gpu_trace --format csv --output . REPORT.nsys-rep");
  }
  const std::string_view stated = unitStatedIn(sheet.columns()[*columns.time]);
  const formats::SheetNumbers numbers(sheet, {*columns.time});
  KernelLaunches launches;
  for (int64_t row = 0; row < sheet.rowCount(); ++row) {
    // On standard output, the next report follows a line that announces it.
    if (sheet.cell(row, 0).starts_with("Processing [")) {
      break;
    }
    if (std::optional<std::string> damage = sheet.damageOf(row)) {
      if (formats::startsWithDigit(sheet.cell(row, 0))) {
        launches.addDamaged(std::move(*damage), sheet.lineOf(row));
      }
    } else if (!sheet.cell(row, columns.grid.front()).empty()) {
      // Copies and fills of memory, which have no grid, are left out.
      const std::optional<double> time = numbers.parse(sheet.cell(row, *columns.time));
      // The number in "NVIDIA H100 (3)" only tells equal devices apart.
      const std::string_view device = cellIfAny(sheet, row, columns.device);
      launches.add({std::string(sheet.cell(row, *columns.kernel)),
                    columns.productIn(row, columns.grid, numbers),
                    columns.productIn(row, columns.block, numbers),
                    time ? std::optional(inMicroseconds(*time, stated.empty() ? "ns" : stated))
                         : std::nullopt,
                    std::string(device.substr(0, device.rfind(" ("))), sheet.lineOf(row)});
    }
  }
  if (!launches.hasSoundLaunch()) {
    fail("is a report of nsys without a kernel's launch. Record with: nsys profile --trace cuda");
  }
  return launches.finish();
}

/// Parses a number that ncu wrote. ncu separates thousands as the user's locale does, and its
/// fractions never have three digits. A spreadsheet may shorten a fraction to three digits, but
/// counts and nanoseconds (`isWhole`) have no fraction.
std::optional<double> ncuNumber(std::string_view cell, bool isWhole, char separator) {
  const size_t last = cell.find_last_of(",.");
  if (last == std::string_view::npos) {
    return formats::parseGrouped(cell, ',');
  }
  const char mark = cell[last];
  const bool partsThousands =
      formats::isWholeInThousands(cell, mark) && (isWhole || (mark == ',' && separator == ','));
  const char other = mark == ',' ? '.' : ',';
  return formats::parseGrouped(cell, partsThousands ? mark : other);
}

/// The details page has a row for each metric of a launch. The raw page has a column for each, and
/// their units in its first row.
class NcuReport {
 public:
  explicit NcuReport(const Sheet& sheet)
      : sheet_(sheet),
        id_(sheet.columnNamed("ID")),
        kernel_(sheet.columnNamed("Kernel Name")),
        metric_(sheet.columnNamed("Metric Name")),
        unit_(sheet.columnNamed("Metric Unit")),
        value_(sheet.columnNamed("Metric Value")),
        grid_(sheet.columnNamed("Grid Size")),
        block_(sheet.columnNamed("Block Size")) {
    for (size_t column = 0; !metric_ && column < sheet.columns().size(); ++column) {
      if (meaningOf(sheet.columns()[column]) != nullptr) {
        metricColumns_.push_back(column);
      }
    }
  }

  std::vector<KernelLaunch> launches() const {
    std::vector<KernelLaunch> all;
    std::string_view lastId;
    for (int64_t row = 0; row < sheet_.rowCount(); ++row) {
      const std::string_view id = cellIfAny(sheet_, row, id_);
      if (!formats::startsWithDigit(id)) {
        continue;
      }
      if (std::exchange(lastId, id) != id) {
        all.push_back({.kernel = std::string(cellIfAny(sheet_, row, kernel_)),
                       .blocks = productOfSizes(cellIfAny(sheet_, row, grid_)),
                       .blockSize = productOfSizes(cellIfAny(sheet_, row, block_)),
                       .line = sheet_.lineOf(row)});
      }
      if (value_ && !isCutOff(row, *value_)) {
        takeMetric(cellIfAny(sheet_, row, metric_), cellIfAny(sheet_, row, unit_),
                   sheet_.cell(row, *value_), all.back());
      }
      for (const size_t column : metricColumns_) {
        if (!isCutOff(row, column)) {
          takeMetric(sheet_.columns()[column], sheet_.cell(0, column), sheet_.cell(row, column),
                     all.back());
        }
      }
    }
    return all;
  }

 private:
  using Field = std::optional<double> KernelLaunch::*;

  static Field meaningOf(std::string_view metric) {
    const std::string name = lowerCase(metric);
    if (name == "duration" || name == "gpu__time_duration.sum" ||
        name == "gpu__time_duration.avg") {
      return &KernelLaunch::microseconds;
    }
    if (name == "grid size" || name == "launch__grid_size") {
      return &KernelLaunch::blocks;
    }
    return name == "block size" || name == "launch__block_size" ? &KernelLaunch::blockSize
                                                                : nullptr;
  }

  /// The rows of the details page differ in length, so only an open quote shows one to be cut off.
  bool isCutOff(int64_t row, size_t column) const {
    return sheet_.cellCountOf(row) == column + 1 &&
           contains(sheet_.damageOf(row).value_or(""), "quote");
  }

  void takeMetric(std::string_view metric, std::string_view unitName, std::string_view cell,
                  KernelLaunch& launch) const {
    const Field field = meaningOf(metric);
    if (field == nullptr || launch.*field) {
      return;
    }
    if (field != &KernelLaunch::microseconds) {
      launch.*field = ncuNumber(cell, true, sheet_.separator());
      return;
    }
    const std::string_view unit = unitStatedIn(unitName);
    const std::optional<double> time = ncuNumber(cell, unit == "ns", sheet_.separator());
    if (time && !unit.empty()) {
      launch.microseconds = inMicroseconds(*time, unit);
    }
  }

  const Sheet& sheet_;
  OptionalColumn id_;
  OptionalColumn kernel_;
  OptionalColumn metric_;
  OptionalColumn unit_;
  OptionalColumn value_;
  OptionalColumn grid_;
  OptionalColumn block_;
  std::vector<size_t> metricColumns_;
};

std::vector<Launches> readNcu(std::string_view text, formats::Reading& reading) {
  const Sheet sheet(
      text, [](std::string_view name) { return name == "kernel name"; }, reading.progress);
  KernelLaunches launches;
  for (const KernelLaunch& launch : NcuReport(sheet).launches()) {
    launches.add(launch);
  }
  if (!launches.hasSoundLaunch()) {
    fail(
        "is the output of ncu, but has no launch with both a duration and a grid. Record with: "
        "ncu --csv --metrics gpu__time_duration.sum,launch__grid_size,launch__block_size");
  }
  return launches.finish();
}

}  // namespace

Profiler nsysProfiler() {
  const auto wrote = [](std::string_view head) {
    return (contains(head, "grdx") && contains(head, "blkx")) ||
           (contains(head, "gridxyz") && contains(head, "blockxyz")) ||
           (contains(head, "total time (") && contains(head, "instances") &&
            contains(head, "stddev ("));
  };
  return {Layout::Nsys, wrote, readNsys};
}

Profiler ncuProfiler() {
  const auto wrote = [](std::string_view head) {
    return contains(head, "process id") && contains(head, "kernel name") &&
           (contains(head, "metric value") || contains(head, "process name"));
  };
  return {Layout::Ncu, wrote, readNcu};
}

}  // namespace batchscope::profiling
