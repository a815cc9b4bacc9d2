#pragma once

// A database or a flat file, as tables of curves.

#include <memory>
#include <string>
#include <vector>

#include "engine/core/json_writer.h"
#include "engine/core/settings.h"
#include "engine/formats/text/sheet.h"
#include "engine/profiling/curves/point_set.h"
#include "engine/profiling/loading/kernel_rows.h"
#include "engine/profiling/loading/mapping.h"

namespace batchscope::profiling {

enum class TableKind : uint8_t { Compute, Elementwise, Attention, Communication, Flat };

std::string_view nameOf(TableKind kind);

/// Why a table is unusable.
enum class Defect : uint8_t { None, LfsPointer, BadTable, Raw };

struct Curve {
  std::vector<std::string> key;  ///< a value for each of its table's keyNames
  PointSet set;
};

struct BadRow {
  int64_t row = 0;
  std::string reason;
};

struct Table {
  /// "n=4096, k=512": the keys that have a value. "all rows" if none has.
  std::string labelOf(const Curve& curve) const;

  /// The same, of the telling keys alone.
  std::string shortLabelOf(const Curve& curve) const;

  /// The same, of the keys in which all curves agree. It may be empty.
  std::string sharedKeysText() const;

  void setCurves(std::vector<Curve> made);

  int64_t pointCount() const;

  bool isUsable() const { return defect == Defect::None; }

  std::string name;
  TableKind kind = TableKind::Flat;
  Defect defect = Defect::None;
  std::string defectText;  ///< completes "the table ..."
  Method defaultMethod = Method::Auto;
  std::string xName;
  std::vector<std::string> keyNames;
  std::vector<Curve> curves;  ///< by their first usable row
  /// The keys that it takes to tell the curves apart, those with the fewest values first.
  std::vector<size_t> tellingKeys;

  std::shared_ptr<const formats::Sheet> sheet;  ///< null if the file is no CSV
  std::vector<size_t> columns;                  ///< those of the sheet that concern this table
  std::vector<BadRow> badRows;
  std::vector<int64_t> unmeasuredRows;
  std::shared_ptr<const KernelRows> kernelRows;  ///< for a usable table of a database
};

enum class Layout : uint8_t { Database, Tidy, Aiconfigurator, Vidur, Unknown };

std::string_view nameOf(Layout layout);

struct ProfileSummary {
  /// "3 tables · 41 curves · 880 points"
  std::string headline() const;

  void writeJson(JsonWriter& json) const;

  Layout layout = Layout::Unknown;
  int64_t tables = 0;
  int64_t curves = 0;
  int64_t points = 0;
};

struct Profile {
  /// Null if there is no such table.
  const Table* tableNamed(std::string_view name) const;

  /// The first of these that there is, usable or not, or null.
  const Table* firstTableOf(const std::vector<std::string>& tableNames) const;

  bool hasAnyOf(const std::vector<std::string>& tableNames) const {
    return firstTableOf(tableNames) != nullptr;
  }

  /// In the order of the names.
  std::vector<const Table*> usableTablesOf(const std::vector<std::string>& tableNames) const;

  ProfileSummary summary() const;

  std::string source;
  Layout layout = Layout::Unknown;
  std::vector<Table> tables;  ///< by name
  Mapping mapping;
  bool isOneTableChosen = false;
  std::vector<std::string> notes;
};

/// The curves of all tables, in their order.
CurveBatch batchOfCurves(const Context& context, const Profile& profile);

/// That of --method, or the table's default.
Method methodFor(const Table& table, const Settings& settings);

/// "1,024" or "0.25"
std::string numberText(double value);

/// "12.35 µs", "1.204 ms"
std::string timeText(double microseconds);

/// "0.42%", "12%"
std::string errorText(double fraction);

}  // namespace batchscope::profiling
