#pragma once

// A profile is a database or a flat file, read as tables of curves.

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
  std::vector<std::string> key;  ///< It has a value for each of the table's keyNames.
  PointSet set;
};

struct BadRow {
  int64_t row = 0;
  std::string reason;
};

struct Table {
  /// Returns the keys that have a value, as in "n=4096, k=512", or "all rows" if none has.
  std::string labelOf(const Curve& curve) const;

  /// Returns a curve's label with the telling keys alone, or the table's name if they have no
  /// values.
  std::string shortLabelOf(const Curve& curve) const;

  /// Returns a label of the keys in which all curves agree. It may be empty.
  std::string sharedKeysText() const;

  void setCurves(std::vector<Curve> made);

  int64_t pointCount() const;

  bool isUsable() const { return defect == Defect::None; }

  std::string name;
  TableKind kind = TableKind::Flat;
  Defect defect = Defect::None;
  std::string defectText;  ///< These words complete the sentence "the table ...".
  Method defaultMethod = Method::Auto;
  std::string xName;
  std::vector<std::string> keyNames;
  std::vector<Curve> curves;  ///< They are in the order of their first usable rows.
  /// It takes these keys to tell the curves apart. Those with the fewest values come first.
  std::vector<size_t> tellingKeys;

  std::shared_ptr<const formats::Sheet> sheet;  ///< It is null if the file is no CSV.
  std::vector<size_t> columns;                  ///< These columns of the sheet concern this table.
  std::vector<BadRow> badRows;
  std::vector<int64_t> unmeasuredRows;
  std::shared_ptr<const KernelRows> kernelRows;  ///< Only a usable table of a database has these.
};

enum class Layout : uint8_t { Database, Tidy, Aiconfigurator, Vidur, Unknown };

std::string_view nameOf(Layout layout);

struct ProfileSummary {
  /// Returns a text such as "3 tables · 41 curves · 880 points".
  std::string headline() const;

  void writeJson(JsonWriter& json) const;

  Layout layout = Layout::Unknown;
  int64_t tables = 0;
  int64_t curves = 0;
  int64_t points = 0;
};

struct Profile {
  /// Returns the table of that name, or null if there is none.
  const Table* tableNamed(std::string_view name) const;

  /// Returns the first of these tables that exists, whether or not it is usable, or null.
  const Table* firstTableOf(const std::vector<std::string>& tableNames) const;

  bool hasAnyOf(const std::vector<std::string>& tableNames) const {
    return firstTableOf(tableNames) != nullptr;
  }

  /// Returns those of these tables that are usable, in the order of the names.
  std::vector<const Table*> usableTablesOf(const std::vector<std::string>& tableNames) const;

  ProfileSummary summary() const;

  std::string source;
  Layout layout = Layout::Unknown;
  std::vector<Table> tables;  ///< They are sorted by name.
  Mapping mapping;
  bool isOneTableChosen = false;
  std::vector<std::string> notes;
};

/// Returns the curves of all tables, in the order of the tables.
CurveBatch batchOfCurves(const Context& context, const Profile& profile);

/// Returns the method that --method names, or else the table's default.
Method methodFor(const Table& table, const Settings& settings);

/// Returns a text such as "1,024" or "0.25".
std::string numberText(double value);

/// Returns a text such as "12.35 µs" or "1.204 ms".
std::string timeText(double microseconds);

/// Returns a text such as "0.42%" or "12%".
std::string errorText(double fraction);

}  // namespace batchscope::profiling
