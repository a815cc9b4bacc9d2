#include "engine/profiling/loading/load.h"

#include <filesystem>

#include "engine/core/text.h"
#include "engine/formats/text/text_encoding.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/column_names.h"
#include "engine/profiling/loading/row_parser.h"
#include "engine/profiling/loading/shelf.h"
#include "engine/profiling/loading/table_file.h"

namespace batchscope::profiling {
namespace {

std::string adviceOnColumns(const std::vector<std::string>& columns) {
  if (std::ranges::any_of(columns, isDurationColumn, lowerCase)) {
    return "Name two of its columns with --x and --y, or open the database folder that it belongs "
           "to.";
  }
  if (std::ranges::any_of(columns, namesTime)) {
    return "Name its sizes with --x, as in --x m,n,k, and its keys with --group. Name its times "
           "with --y if not all columns that are named as times are wanted.";
  }
  return std::ranges::any_of(columns, namesRate)
             ? "It has a throughput, and no column that is named as a time. Save the times too, "
               "and name the sizes and the times with --x and --y."
             : "No column is named as a time, as time_ms would be. Name the sizes and the times "
               "with --x and --y.";
}

}  // namespace

bool isProfilingInput(const std::string& path, const Settings& settings) {
  if (path == "-") {
    return settings.has(xOption);
  }
  if (isDatabasePath(path)) {
    return true;
  }
  if (isFolder(path)) {
    return isShelfFolder(path, settings);
  }
  const std::filesystem::path file(path);
  const std::string extension = lowerCase(file.extension().string());
  const bool isNamedAsTable = settings.has(xOption) || file.stem().string().ends_with("_perf");
  if (extension == ".csv" || extension == ".tsv" ||
      (extension == ".txt" && settings.has(xOption)) ||
      (extension == ".parquet" && isNamedAsTable)) {
    return true;
  }
  // A pointer under any other name more likely stands for a dump or a dataset.
  return startsAsKnownTable(path, settings) &&
         (extension == ".txt" || !formats::isLfsPointer(formats::headOfFile(path, 64)));
}

Profile loadProfile(const std::string& path, const Settings& settings, Progress& progress) {
  formats::Reading reading = formats::readingWith(settings, progress);
  return aboutFile(path == "-" ? "stdin" : path, [&] {
    if (isDatabasePath(path)) {
      return loadDatabaseFolder(path, settings, reading);
    }
    return isFolder(path)
               ? openShelf(path, settings, progress)
               : loadTableFile(formats::openInput(path, *reading.budget), settings, reading);
  });
}

void requireKnownLayout(const Profile& profile) {
  if (profile.layout != Layout::Unknown || !profile.tables.front().isUsable()) {
    return;
  }
  const std::vector<std::string>& columns = profile.tables.front().sheet->columns();
  throw Error(profile.source,
              fmt::format("is in no layout that Batchscope knows. {} Its columns are: {}.",
                          adviceOnColumns(columns), listed(columns, 24)));
}

void requireColumnsOfConditions(const Profile& profile) {
  if (profile.absentColumns.empty()) {
    return;
  }
  const auto readable = std::ranges::find_if(
      profile.tables, [](const Table& table) { return table.sheet != nullptr; });
  throw Error(profile.source,
              fmt::format("has no column {}, which --where names.{}", profile.absentColumns.front(),
                          readable == profile.tables.end()
                              ? ""
                              : fmt::format(" Those of {} are: {}.", readable->name,
                                            listed(readable->sheet->columns(), 24))));
}

void requirePoints(const Profile& profile, const Settings& settings) {
  if (profile.summary().points > 0 || !std::ranges::all_of(profile.tables, &Table::isUsable)) {
    return;
  }
  for (const Table& table : profile.tables) {
    // Rows of a database that lie on no curve can still be looked up.
    if (table.kernelRows && !table.kernelRows->all.empty()) {
      return;
    }
  }
  std::string cause = settings.has(whereOption)
                          ? fmt::format(
                                "has no row where {}. Cells are compared as text: look at how the "
                                "table spells them.",
                                settings.text(whereOption))
                          : "has no rows. If it is still being written, wait; else save it again.";
  for (const Table& table : profile.tables) {
    if (!table.badRows.empty()) {
      const auto& [row, reason] = table.badRows.front();
      cause = fmt::format("has no row that can be used. In {} of {}, {}.",
                          table.sheet->placeOf(row), table.name, reason);
    } else if (!table.unmeasuredRows.empty()) {
      cause = "has no row with a time above 0. Measure it again, or name another column with --y.";
    }
  }
  throw Error(profile.source, cause);
}

void requireNoFlatPointer(const Profile& profile) {
  if (profile.layout == Layout::Unknown && profile.tables.front().defect == Defect::LfsPointer) {
    throw Error(profile.source, pointerRefusal());
  }
}

void requireDatabasePath(const std::string& path) {
  if (!isDatabasePath(path)) {
    throw Error(path, fmt::format("is not a folder with an {}. For other tables, use estimate.",
                                  mappingFileName));
  }
}

}  // namespace batchscope::profiling
