#include "engine/profiling/loading/shelf.h"

#include <unistd.h>

#include <algorithm>
#include <map>

#include "engine/core/text.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/database_folder.h"
#include "engine/profiling/loading/load.h"
#include "engine/profiling/loading/table_building.h"
#include "engine/profiling/loading/table_file.h"
#include "engine/profiling/word_list.h"

namespace batchscope::profiling {
namespace {

namespace fs = std::filesystem;

enum Facet : uint8_t { FolderFacet, OpFacet, FrameworkFacet, VersionFacet };

constexpr std::string_view perfSuffix = "_perf";
constexpr int64_t mostEntriesOfShelf = 100'000;

bool hasExtensionOf(const fs::path& path, std::string_view extensions) {
  return isListedWord(lowerCase(path.extension().string()), extensions);
}

bool isNamedAsPerfTable(const fs::path& path) {
  return hasExtensionOf(path, ".parquet .csv .txt") && path.stem().string().ends_with(perfSuffix);
}

bool hasExtensionOfTable(const fs::path& path) {
  return hasExtensionOf(path, ".parquet .csv .tsv .txt .log .out .json .gz");
}

bool isTableOfShelf(const fs::path& path, const Settings& settings) {
  return isNamedAsPerfTable(path) ||
         (hasExtensionOfTable(path) && startsAsKnownTable(path, settings));
}

/// Returns why a walk cannot look into an entry that may hold tables, or an empty text. A file that
/// is named as a table has no such obstacle: if it cannot be read, it is a bad table.
std::string_view obstacleAt(const fs::directory_entry& entry, int depth) {
  constexpr int deepest = 8;
  const fs::path& path = entry.path();
  std::error_code ignored;
  if (entry.is_directory(ignored)) {
    if (access(path.c_str(), R_OK | X_OK) != 0) {
      return "cannot be listed";
    }
    if (isDatabasePath(path)) {
      return "a database, to be named by itself";
    }
    return depth >= deepest && !fs::is_empty(path, ignored) ? "nested too deep" : "";
  }
  if (isNamedAsPerfTable(path)) {
    return {};
  }
  if (!entry.exists(ignored)) {
    return "a link that leads nowhere";
  }
  return hasExtensionOfTable(path) && access(path.c_str(), R_OK) != 0 ? "cannot be read" : "";
}

/// Calls `visit` for the files below a folder until it returns false. Hidden files are passed over,
/// and what cannot be looked into is added to `leftOut`. Returns whether it came to the end within
/// `mostEntries`.
template <class Visit>
bool walkFiles(const std::string& folder, int64_t mostEntries, std::vector<std::string>& leftOut,
               const Visit& visit) {
  std::error_code error;
  fs::recursive_directory_iterator entry(folder,
                                         fs::directory_options::skip_permission_denied |
                                             fs::directory_options::follow_directory_symlink,
                                         error);
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    std::error_code ignored;
    if (--mostEntries < 0) {
      return false;
    }
    const fs::path& path = entry->path();
    if (path.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (const std::string_view obstacle = obstacleAt(*entry, entry.depth());
               !obstacle.empty()) {
      leftOut.push_back(fmt::format("{} ({})", path.lexically_relative(folder).string(), obstacle));
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(ignored)) {
      entry.disable_recursion_pending();
      if ((entry->is_regular_file(ignored) || isNamedAsPerfTable(path)) && !visit(path)) {
        break;
      }
    }
  }
  if (error) {
    fail("cannot be listed: {}.", error.message());
  }
  return true;
}

/// aiconfigurator's tables lie in FRAMEWORK/VERSION.
ShelfEntry entryOfFile(const fs::path& path, const std::string& folder) {
  const fs::path relative = path.lexically_relative(folder);
  const std::string stem = stemOfTable(path);
  ShelfEntry entry{(relative.parent_path() / stem).string(), path.string()};
  fs::path above = relative.parent_path();
  entry.facets[OpFacet] = stem;
  if (stem.ends_with(perfSuffix)) {
    entry.facets[OpFacet].resize(stem.size() - perfSuffix.size());
    if (formats::startsWithDigit(above.filename().string())) {
      entry.facets[VersionFacet] = above.filename();
      entry.facets[FrameworkFacet] = above.parent_path().filename();
      above = above.parent_path().parent_path();
    }
  }
  entry.facets[FolderFacet] = above;
  return entry;
}

/// Takes the last part off the folders if it follows from the op, as "attention" does from
/// context_attention.
void dropFoldersOfOps(std::vector<ShelfEntry>& entries) {
  std::map<std::string, std::string> folderOfOp;
  for (const ShelfEntry& entry : entries) {
    const std::string last = fs::path(entry.facets[FolderFacet]).filename();
    if (entry.facets[VersionFacet].empty() ||
        folderOfOp.try_emplace(entry.facets[OpFacet], last).first->second != last) {
      return;
    }
  }
  for (ShelfEntry& entry : entries) {
    entry.facets[FolderFacet] = fs::path(entry.facets[FolderFacet]).parent_path();
  }
}

/// A table that is there as both CSV and Parquet keeps its extensions.
void tellTwinsApart(std::vector<ShelfEntry>& entries) {
  std::map<std::string, int> uses;
  for (const ShelfEntry& entry : entries) {
    ++uses[entry.name];
  }
  for (ShelfEntry& entry : entries) {
    if (uses[entry.name] > 1) {
      const std::string extension = fs::path(entry.path).extension();
      entry.name += extension;
      entry.facets[OpFacet] += extension;
    }
  }
}

bool hasPathParts(const ShelfEntry& entry, const std::string& wanted) {
  const std::string name = lowerCase(entry.name);
  const std::string lower = lowerCase(wanted);
  const std::vector<std::string_view> parts = splitAtAny(name, "/");
  return std::ranges::all_of(splitAtAny(lower, "/"), [&](std::string_view part) {
    return std::ranges::count(parts, part) > 0 || part == lowerCase(entry.facets[OpFacet]) ||
           part == lowerCase(fs::path(entry.path).filename().string()) ||
           part == lowerCase(stemOfTable(entry.path));
  });
}

/// Reading a pipe would never end.
void requirePlainFileOfShelf(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_other(path, ignored)) {
    fail("is a pipe or a device, not a file.");
  }
  if (fs::status(path, ignored).type() == fs::file_type::not_found) {
    fail("is gone, or is a link that leads nowhere.");
  }
}

Profile profileOfUnreadableFile(const ShelfEntry& entry, const Error& error) {
  Profile profile{.source = entry.path};
  markUnreadable(profile.tables.emplace_back(Table{.name = entry.name, .file = entry.path}), error);
  return profile;
}

}  // namespace

bool isShelfFolder(const std::string& folder, const Settings& settings) {
  constexpr int64_t entriesToJudge = 2000;
  constexpr int64_t mostOtherFilesToOpen = 64;
  int64_t tables = 0;
  int64_t others = 0;
  int64_t otherJson = 0;
  bool hasBatches = false;
  const auto judge = [&](const fs::path& path) {
    if (isTableOfShelf(path, settings)) {
      ++tables;
    } else {
      hasBatches = hasExtensionOf(
          path,
          ".pt .pth .pkl .pickle .npy .npz .safetensors .jsonl .parquet .arrow .bin .idx .zst");
      otherJson += hasExtensionOf(path, ".json .gz") ? 1 : 0;
      ++others;
    }
    return !hasBatches && (tables > 0 || others < mostOtherFilesToOpen);
  };
  try {
    std::vector<std::string> leftOut;
    walkFiles(folder, entriesToJudge, leftOut, judge);
  } catch (const Error&) {
    return false;
  }
  return !hasBatches && tables > 0 && tables >= otherJson;
}

Profile openShelf(const std::string& folder, const Settings& settings, Progress& progress) {
  Profile profile{.source = folder, .layout = Layout::Shelf};
  std::vector<std::string> unknown;
  const bool isWhole =
      walkFiles(folder, mostEntriesOfShelf, profile.leftOut, [&](const fs::path& path) {
        progress.report("Listing tables", 0);
        if (isTableOfShelf(path, settings)) {
          profile.shelf.push_back(entryOfFile(path, folder));
        } else if (hasExtensionOf(path, ".csv .tsv .parquet")) {
          unknown.push_back(path.lexically_relative(folder));
        }
        return true;
      });
  if (!isWhole) {
    failPastLimit("holds more than {} files and folders. Name one that is nearer to the tables.",
                  grouped(mostEntriesOfShelf));
  }
  if (profile.shelf.empty()) {
    fail(
        "has neither an {} nor a table of a known layout. Name the folder of a database, or one "
        "flat table.",
        mappingFileName);
  }
  if (!unknown.empty()) {
    std::ranges::sort(unknown);
    profile.notes.push_back(fmt::format("{} of no known layout, and left out: {}.",
                                        countedWith(std::ssize(unknown), "file", "is", "are"),
                                        listed(unknown, 3)));
  }
  if (!profile.leftOut.empty()) {
    std::ranges::sort(profile.leftOut);
    profile.notes.push_back(
        fmt::format("Not searched for tables: {}.", listed(profile.leftOut, 3)));
  }
  dropFoldersOfOps(profile.shelf);
  tellTwinsApart(profile.shelf);
  std::ranges::sort(profile.shelf, {}, &ShelfEntry::name);

  if (const auto chosen = chosenEntriesOf(profile, settings); chosen.size() == 1) {
    Profile file = loadShelfEntry(*chosen.front(), settings, progress);
    profile.tables = std::move(file.tables);
    profile.absentColumns = std::move(file.absentColumns);
    profile.notes.insert(profile.notes.end(), file.notes.begin(), file.notes.end());
  }
  return profile;
}

std::vector<const ShelfEntry*> chosenEntriesOf(const Profile& shelf, const Settings& settings) {
  const std::string wanted = settings.text(tableOption);
  std::vector<const ShelfEntry*> chosen;
  std::vector<std::string> names;
  for (const ShelfEntry& entry : shelf.shelf) {
    if (entry.name == wanted || wanted.starts_with(entry.name + ":")) {
      return {&entry};
    }
    if (hasPathParts(entry, wanted)) {
      chosen.push_back(&entry);
    }
    names.push_back(entry.name);
  }
  if (chosen.empty()) {
    throw Error(shelf.source,
                fmt::format("has no table {}, which --table names. Its tables are: {}.", wanted,
                            listed(names, 24)));
  }
  return chosen;
}

Profile loadShelfEntry(const ShelfEntry& entry, const Settings& settings, Progress& progress) {
  Settings ofFile = settings;
  ofFile.unset(tableOption);
  Profile profile;
  try {
    requirePlainFileOfShelf(entry.path);
    formats::Reading reading = formats::readingWith(settings, progress);
    profile = loadTableFile(formats::openInput(entry.path, *reading.budget), ofFile, reading);
    requireKnownLayout(profile);
  } catch (const LimitError& error) {
    throw LimitError(entry.path, error.cause());
  } catch (const Error& error) {
    return profileOfUnreadableFile(entry, error);
  }
  for (Table& table : profile.tables) {
    table.name = table.series.empty() ? entry.name : entry.name + ":" + table.series;
    table.file = entry.path;
  }
  std::ranges::stable_sort(profile.tables, {}, &Table::name);
  if (const std::string wanted = settings.text(tableOption); wanted.starts_with(entry.name + ":")) {
    std::vector<std::string> names;
    std::ranges::transform(profile.tables, std::back_inserter(names), &Table::name);
    aboutFile(entry.path, [&] { requireChosenTable(names, settings); });
    std::erase_if(profile.tables, [&wanted](const Table& table) { return table.name != wanted; });
  }
  return profile;
}

void forEachFileOf(const Profile& shelf, const Settings& settings, Progress& progress,
                   const std::function<void(Profile)>& take) {
  const std::vector<const ShelfEntry*> chosen = chosenEntriesOf(shelf, settings);
  std::optional<Profile> lacking;
  bool hasTaken = false;
  for (size_t place = 0; place < chosen.size(); ++place) {
    progress.report("Reading tables",
                    static_cast<double>(place) / static_cast<double>(chosen.size()));
    Progress unwatched;
    Profile file = loadShelfEntry(*chosen[place], settings, unwatched);
    if (file.absentColumns.empty()) {
      hasTaken = true;
      take(std::move(file));
    } else if (!lacking) {
      lacking = std::move(file);
    }
  }
  if (lacking && !hasTaken) {
    requireColumnsOfConditions(*lacking);
  }
}

Profile withChosenFilesRead(Profile shelf, const Settings& settings, Progress& progress) {
  if (!shelf.isUnreadShelf()) {
    return shelf;
  }
  // A row takes about this much for each of its cells.
  constexpr int64_t bytesPerCell = 32;
  formats::ByteBudget budget(settings.integer(options::maxBytes));
  std::vector<Table> tables;
  std::vector<std::string> notes;
  forEachFileOf(shelf, settings, progress, [&](Profile file) {
    for (Table& table : file.tables) {
      if (!table.curves.empty() || !table.badRows.empty() || !table.isUsable()) {
        const int64_t cells =
            table.sheet ? table.sheet->rowCount() * std::ssize(table.columns) : int64_t{0};
        aboutFile(shelf.source, [&] { budget.spend(cells * bytesPerCell); });
        tables.push_back(std::move(table));
      }
    }
    notes.insert(notes.end(), file.notes.begin(), file.notes.end());
  });
  shelf.tables = std::move(tables);
  std::ranges::stable_sort(shelf.tables, {}, &Table::name);
  for (const std::string& note : notes) {
    if (std::ranges::count(shelf.notes, note) == 0) {
      shelf.notes.push_back(note);
    }
  }
  return shelf;
}

}  // namespace batchscope::profiling
