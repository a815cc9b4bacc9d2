#include "engine/profiling/loading/database_folder.h"

#include "engine/core/error.h"
#include "engine/formats/text/text_encoding.h"
#include "engine/profiling/ascend.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/database_table.h"
#include "engine/profiling/loading/row_parser.h"
#include "engine/profiling/loading/table_building.h"
#include "engine/profiling/loading/table_file.h"

namespace batchscope::profiling {
namespace {

namespace fs = std::filesystem;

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
  table.series = name;
  std::string text;
  try {
    text = textOfTable(files.read(path));
  } catch (const LimitError&) {
    throw;
  } catch (const Error& error) {
    markUnreadable(table, error);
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
      noteTotals(*table.sheet, paths.at(name).string(), profile.notes);
    }
  }

  std::vector<const formats::Sheet*> sheets;
  for (const Table& table : profile.tables) {
    if (table.sheet) {
      sheets.push_back(table.sheet.get());
    }
  }
  Settings narrowed = settings;
  if (std::vector<std::string> absent = dropAbsentConditions(sheets, narrowed); !absent.empty()) {
    profile = databaseOf(source, folder, files, narrowed, reading);
    profile.absentColumns = std::move(absent);
  }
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

}  // namespace

bool isDatabasePath(const fs::path& path) {
  std::error_code ignored;
  return isFolder(path) ? fs::exists(path / mappingFileName, ignored)
                        : path.filename() == mappingFileName;
}

Profile loadDatabaseFolder(const std::string& path, const Settings& settings,
                           formats::Reading& reading) {
  const fs::path folder =
      isFolder(path) ? fs::path(path) : fs::path(".") / fs::path(path).parent_path();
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

}  // namespace batchscope::profiling
