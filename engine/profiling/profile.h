#pragma once

// A profile is a database, a flat file or a folder tree of flat files, read as tables of curves.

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
  /// It has a size for each of the table's axes. That of the axis which the curve runs along is 0.
  std::array<double, mostAxes> sizes{};
};

/// A column along which times can be estimated.
struct Axis {
  std::string name;
  /// This is its place among the table's keyNames. The axis that curves run along has none.
  std::optional<size_t> key;
};

enum class Layout : uint8_t {
  Database,
  Tidy,
  Aiconfigurator,
  Vidur,
  NcclTests,
  Nsys,
  Ncu,
  TorchTrace,
  Shelf,
  Unknown,
};

std::string_view nameOf(Layout layout);

/// A column's name, and a value of it.
using Assignment = std::pair<std::string, std::string>;

/// Returns a text such as "n=4096, k=512".
std::string assignmentsText(const std::vector<Assignment>& assignments);

struct BadRow {
  int64_t row = 0;
  std::string reason;
};

struct Table {
  /// Returns the keys that have a value, as in "n=4096, k=512", or "all rows" if none has.
  std::string labelOf(const Curve& curve) const;

  /// Returns a curve's label with only the `tellingKeys`, or the table's name if they have no
  /// values.
  std::string shortLabelOf(const Curve& curve) const;

  /// Returns a label of the keys in which all curves agree. It may be empty.
  std::string sharedKeysText() const;

  void setCurves(std::vector<Curve> made);

  int64_t pointCount() const;

  bool isUsable() const { return defect == Defect::None; }

  /// Returns whether its rows were measured to show how the time grows with a size. A trace holds
  /// whatever was launched, and a launch of more blocks may well have less to do.
  bool isBenchmark() const {
    return layout != Layout::Nsys && layout != Layout::Ncu && layout != Layout::TorchTrace;
  }

  /// Returns the place of the key that has this name, in any letter case.
  std::optional<size_t> keyNamed(std::string_view keyName) const;

  /// Returns whether that key is one of the axes, too.
  bool isAxis(size_t key) const;

  /// Returns the place among the axes of the one that the curves run along.
  size_t xAxis() const;

  std::string name;
  /// It tells the table from the others of its file or database, and is empty for one that is named
  /// after its file.
  std::string series;
  std::string file;  ///< It is empty for a table that was not read from a file of its own.
  Layout layout = Layout::Database;
  /// It is set if its times are a part of another table's, as transmit_us is of latency.
  bool isPart = false;
  TableKind kind = TableKind::Flat;
  Defect defect = Defect::None;
  std::string defectText;  ///< These words complete the sentence "the table ...".
  Method defaultMethod = Method::Auto;
  std::string xName;
  std::vector<std::string> keyNames;
  std::vector<Axis> axes;     ///< The outermost comes first.
  std::vector<Curve> curves;  ///< They are in the order of their first usable rows.
  /// These keys are needed to tell the curves apart. Those with the fewest values come first.
  std::vector<size_t> tellingKeys;

  std::shared_ptr<const formats::Sheet> sheet;  ///< It is null if the file cannot be read.
  std::vector<size_t> columns;                  ///< These columns of the sheet concern this table.
  /// These columns of the sheet are no keys, and yet may tell apart rows that share a median.
  std::vector<size_t> pooledColumns;
  std::vector<BadRow> badRows;
  std::vector<int64_t> unmeasuredRows;
  /// These rows of an attention table are sound, but have no inputs or no length of 0 or more.
  std::vector<int64_t> unplacedRows;
  std::shared_ptr<const KernelRows> kernelRows;  ///< Only a usable table of a database has these.
};

struct ProfileSummary {
  /// Returns a text such as "3 tables · 41 curves · 880 points".
  std::string headline() const;

  void writeJson(JsonWriter& json) const;

  Layout layout = Layout::Unknown;
  int64_t tables = 0;
  int64_t curves = 0;
  int64_t points = 0;
};

/// One file of a *shelf*, which is a folder tree of tables.
struct ShelfEntry {
  static constexpr std::array<std::string_view, 4> facetNames{"Folder", "Op", "Framework",
                                                              "Version"};

  const std::string& op() const { return facets[1]; }

  const std::string& framework() const { return facets[2]; }

  std::string name;  ///< It is the path from the shelf's folder, as a rule without the extension.
  std::string path;
  std::array<std::string, facetNames.size()> facets;  ///< What the path does not tell is empty.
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

  /// Returns whether it is a shelf of which no file has been read.
  bool isUnreadShelf() const { return layout == Layout::Shelf && tables.empty(); }

  std::string source;
  Layout layout = Layout::Unknown;
  std::vector<Table> tables;  ///< They are sorted by name.
  Mapping mapping;
  /// These are all files of a shelf, in the order of their names. They are read on demand, and
  /// `tables` holds only those that have been.
  std::vector<ShelfEntry> shelf;
  /// These entries of a shelf's folder were not searched for tables. Each has its reason after it.
  std::vector<std::string> leftOut;
  /// No table has these columns, which --where names. Those conditions have left all rows in.
  std::vector<std::string> absentColumns;
  bool isOneTableChosen = false;
  std::vector<std::string> notes;
};

/// Returns the curves of all tables, in the order of the tables.
CurveBatch batchOfCurves(const Context& context, const Profile& profile);

/// Returns the PointFault of each point of that batch. The points of a table that is no benchmark
/// have none.
std::vector<uint8_t> faultsOfPoints(const Profile& profile, const CurveBatch& batch);

/// Returns the method that --method names, or else the table's default.
Method methodFor(const Table& table, const Settings& settings);

/// Returns a text such as "1,024" or "0.25".
std::string numberText(double value);

/// Returns a text such as "12.35 µs" or "1.204 ms".
std::string timeText(double microseconds);

/// Returns a text such as "11.2 µs to 13.9 µs".
std::string rangeText(double low, double high);

/// Returns a text such as "1.86×".
std::string ratioText(double ratio);

/// Returns a spelling of a key's value in which 4096, 4,096 and 4096.0 are one, as are True and
/// TRUE, or bfloat16 and c10::BFloat16.
std::string plainSpellingOf(std::string_view value);

/// Returns a text such as "0.42%" or "12%".
std::string errorText(double fraction);

}  // namespace batchscope::profiling
