#include "engine/profiling/loading/load.h"

#include <filesystem>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/text/text_encoding.h"
#include "engine/profiling/ascend.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/database_table.h"
#include "engine/profiling/loading/flat_tables.h"
#include "engine/profiling/loading/kernel_rows.h"
#include "engine/profiling/loading/row_parser.h"
#include "engine/profiling/loading/table_building.h"

namespace batchscope::profiling {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view pointerText = "is a Git LFS pointer, not the file that it stands for";

std::string pointerRefusal() {
  return fmt::format("{}. Run git lfs pull.", pointerText);
}

bool isParquet(std::string_view bytes) {
  return bytes.starts_with("PAR1");
}

bool isFolder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool isDatabasePath(const fs::path& path) {
  return isFolder(path) || path.filename() == mappingFileName;
}

/// Decodes a table's bytes. If they are no text, it throws an Error that says what they are.
std::string textOfTable(std::string bytes, const fs::path& path) {
  if (isParquet(bytes)) {
    fail(
        "is Parquet, which Batchscope does not read yet. Turn it into CSV: import pandas; "
        "pandas.read_parquet({}).to_csv({}, index=False)",
        pythonQuoted(path.string()),
        pythonQuoted(fs::path(path).replace_extension(".csv").string()));
  }
  if (bytes.starts_with("PK\x03\x04")) {
    fail("is a zip archive, such as a spreadsheet's workbook. Save the table as CSV.");
  }
  return formats::decodeText(std::move(bytes));
}

void noteTotals(const formats::Sheet& sheet, const std::string& file, Profile& profile) {
  if (const std::vector<int64_t>& lines = sheet.linesOfTotals(); !lines.empty()) {
    profile.notes.push_back(
        fmt::format("{}: {} left out, {}at line {}.", file,
                    countedWith(std::ssize(lines), "row", "of totals was", "of totals were"),
                    lines.size() > 1 ? "the first " : "", lines.front()));
  }
}

/// The files of a database, wherever they are.
struct DatabaseFiles {
  std::function<std::string(const fs::path&)> read;
  /// Returns the files of the tables that go with a mapping, by the tables' names.
  std::function<std::map<std::string, fs::path>(const Mapping&)> list;
};

/// Only ambiguous numbers and limits stop the reading. Any other fault is the table's alone.
Table loadTable(const std::string& name, const fs::path& path, const Mapping& mapping,
                const DatabaseFiles& files, const Settings& settings, Progress& progress) {
  Table table = describeTable(name, mapping);
  std::string text;
  try {
    text = textOfTable(files.read(path), path);
  } catch (const LimitError&) {
    throw;
  } catch (const Error& error) {
    table.defect = Defect::BadTable;
    table.defectText = error.what();
    table.defectText.resize(table.defectText.find_last_not_of('.') + 1);
    return table;
  }
  if (formats::isLfsPointer(text)) {
    table.defect = Defect::LfsPointer;
    table.defectText = pointerText;
  } else {
    table.sheet = std::make_shared<const formats::Sheet>(text, isDurationColumn, progress);
    readDatabaseTable(table, settings);
  }
  return table;
}

Profile databaseOf(const std::string& source, const fs::path& folder, const DatabaseFiles& files,
                   const Settings& settings, formats::Reading& reading) {
  Profile profile{
      .source = source, .layout = Layout::Database, .isOneTableChosen = settings.has(tableOption)};
  profile.mapping = aboutFile((folder / mappingFileName).string(), [&] {
    const std::string text = formats::decodeText(files.read(folder / mappingFileName));
    if (formats::isLfsPointer(text)) {
      throw Error(pointerRefusal());
    }
    return parseMapping(text, reading);
  });

  const std::map<std::string, fs::path> paths = files.list(profile.mapping);
  std::vector<std::string> names;
  names.reserve(paths.size());
  for (const auto& [name, path] : paths) {
    names.push_back(name);
  }
  requireChosenTable(names, settings);
  for (const std::string& name : profile.isOneTableChosen ? settings.texts(tableOption) : names) {
    reading.progress.report("Reading tables", static_cast<double>(profile.tables.size()) /
                                                  static_cast<double>(names.size()));
    profile.tables.push_back(aboutFile(paths.at(name).string(), [&] {
      return loadTable(name, paths.at(name), profile.mapping, files, settings, reading.progress);
    }));
    if (const Table& table = profile.tables.back(); table.sheet) {
      noteTotals(*table.sheet, paths.at(name).string(), profile);
    }
  }
  RowFilter::requireColumns(profile.tables, settings);
  return profile;
}

void addTablesIn(const fs::path& folder, bool communicationOnly,
                 std::map<std::string, fs::path>& paths) {
  try {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const std::string name = entry.path().stem().string();
      // macOS puts a file of metadata beside each file that it copies to a foreign disk.
      if (entry.path().extension() == ".csv" && !formats::isMetadataFile(name) &&
          !isFolder(entry.path()) && (!communicationOnly || ascend::isCommunication(name))) {
        paths[name] = entry.path();
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Error(folder.string(), fmt::format("cannot be listed: {}.", error.code().message()));
  }
}

std::string readFileOfFolder(const fs::path& file, formats::ByteBudget& budget) {
  // Nobody named this pipe, so it may well have no writer, and opening it would wait for ever.
  if (std::error_code ignored; fs::is_fifo(file, ignored)) {
    fail("is a pipe, not a file.");
  }
  return formats::readWholeFile(file, budget);
}

Profile loadFolder(const std::string& path, const Settings& settings, formats::Reading& reading) {
  const fs::path folder =
      isFolder(path) ? fs::path(path) : fs::path(".") / fs::path(path).parent_path();
  if (std::error_code ignored; !fs::exists(folder / mappingFileName, ignored)) {
    fail(
        "has no {}, so it is no profiling database. Name the folder that has one, or one flat "
        "table.",
        mappingFileName);
  }
  const DatabaseFiles files{
      [&reading](const fs::path& file) { return readFileOfFolder(file, *reading.budget); },
      [&folder](const Mapping& mapping) {
        std::map<std::string, fs::path> paths;
        addTablesIn(folder, false, paths);
        if (!mapping.communicationFolder.empty() &&
            isFolder(folder / mapping.communicationFolder)) {
          addTablesIn(folder / mapping.communicationFolder, true, paths);
        }
        return paths;
      }};
  return databaseOf(path, folder, files, settings, reading);
}

formats::Sheet flatSheetOf(std::string_view text, const Settings& settings, Progress& progress) {
  return {text, [&settings](std::string_view name) { return isFlatHeaderCell(name, settings); },
          progress};
}

Profile loadFlatFile(const std::string& path, const Settings& settings, formats::Reading& reading) {
  const std::string text = textOfTable(formats::readWholeFile(path, *reading.budget), path);
  const std::string stem = path == "-" ? "stdin" : fs::path(path).stem().string();
  Profile profile{.source = path == "-" ? stem : path};
  if (trimmed(text).empty()) {
    fail("is empty. If it is still being written, wait; else save it again.");
  }
  if (formats::isLfsPointer(text)) {
    profile.tables.push_back(
        {.name = stem, .defect = Defect::LfsPointer, .defectText = std::string(pointerText)});
    return profile;
  }

  const auto sheet =
      std::make_shared<const formats::Sheet>(flatSheetOf(text, settings, reading.progress));
  profile.layout = layoutOf(*sheet, settings);
  if (profile.layout == Layout::Unknown) {
    profile.tables.push_back({.name = stem, .sheet = sheet});
    return profile;
  }
  profile.tables = readFlatTables(stem, sheet, settings, reading.progress);
  RowFilter::requireColumns(profile.tables, settings);
  for (const Option* option : {&yOption, &unitOption, &groupOption}) {
    if (profile.layout != Layout::Tidy && settings.has(*option)) {
      profile.notes.push_back(
          fmt::format("{} has no effect unless both --x and --y are given.", option->flag()));
    }
  }
  noteTotals(*sheet, profile.source, profile);
  return profile;
}

/// Returns the start of a file. It returns an empty text for a pipe, which can be read only once.
std::string headOfFile(const std::string& path) {
  constexpr int64_t headBytes = 65536;
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
    return {};
  }
  formats::ByteBudget budget(headBytes);
  const formats::SharedByteSource input = formats::openInput(path, budget);
  return input->readString(0, std::min(input->size(), headBytes));
}

bool startsAsKnownTable(const std::string& head, const Settings& settings) {
  // The head may end within a character. In UTF-16, a line end is one byte of two.
  const size_t lineEnd = head.find_last_of("\r\n");
  try {
    const std::string text = formats::decodeText(head.substr(0, lineEnd));
    Progress unwatched;
    return formats::isLfsPointer(text) ||
           layoutOf(flatSheetOf(text, settings, unwatched), settings) != Layout::Unknown;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

bool isProfilingInput(const std::string& path, const Settings& settings) {
  if (std::error_code ignored; isDatabasePath(path)) {
    return !isFolder(path) || fs::exists(fs::path(path) / mappingFileName, ignored);
  }
  const std::string extension = lowerCase(fs::path(path).extension().string());
  const std::string head = aboutFile(path, [&path] { return headOfFile(path); });
  // Any other Parquet file is taken for a dataset.
  const bool isNamedAsTable = extension == ".txt" ||
                              fs::path(path).stem().string().ends_with("_perf") ||
                              settings.has(xOption);
  if (extension == ".csv" || extension == ".tsv" || (isParquet(head) && isNamedAsTable)) {
    return true;
  }
  if (path == "-") {
    return settings.has(xOption);
  }
  return extension == ".txt" && (settings.has(xOption) || startsAsKnownTable(head, settings));
}

Profile loadProfile(const std::string& path, const Settings& settings, Progress& progress) {
  formats::Reading reading = formats::readingWith(settings, progress);
  return aboutFile(path == "-" ? "stdin" : path, [&] {
    return isDatabasePath(path) ? loadFolder(path, settings, reading)
                                : loadFlatFile(path, settings, reading);
  });
}

Profile loadDatabase(const std::string& source, const std::map<std::string, std::string>& files,
                     const Settings& settings, Progress& progress) {
  formats::Reading reading = formats::readingWith(settings, progress);
  const DatabaseFiles inMemory{[&files](const fs::path& file) { return files.at(file.string()); },
                               [&files](const Mapping& /*mapping*/) {
                                 std::map<std::string, fs::path> paths;
                                 for (const auto& [name, content] : files) {
                                   if (name != mappingFileName) {
                                     paths[fs::path(name).stem().string()] = name;
                                   }
                                 }
                                 return paths;
                               }};
  return aboutFile(source, [&] { return databaseOf(source, {}, inMemory, settings, reading); });
}

void requireKnownLayout(const Profile& profile) {
  if (profile.layout != Layout::Unknown || !profile.tables.front().isUsable()) {
    return;
  }
  const formats::Sheet& sheet = *profile.tables.front().sheet;
  const bool isOfDatabase = std::ranges::any_of(sheet.columns(), isDurationColumn, lowerCase);
  throw Error(profile.source,
              fmt::format("is in no layout that Batchscope knows. Name two of its columns with --x "
                          "and --y{}. They are: {}.",
                          isOfDatabase ? ", or open the database folder that it belongs to" : "",
                          listed(sheet.columns(), 24)));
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
      cause = fmt::format("has no row that can be used. In line {} of {}, {}.",
                          table.sheet->lineOf(row), table.name, reason);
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
    throw Error(path,
                fmt::format("is not a folder with an {}. For a flat table, use curves --at X.",
                            mappingFileName));
  }
}

}  // namespace batchscope::profiling
