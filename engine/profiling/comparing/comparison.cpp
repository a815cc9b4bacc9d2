#include "engine/profiling/comparing/comparison.h"

#include <algorithm>
#include <set>

#include "engine/core/error.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/estimates/estimation.h"
#include "engine/profiling/loading/shelf.h"
#include "engine/profiling/loading/table_building.h"
#include "engine/profiling/loading/table_file.h"

namespace batchscope::profiling {
namespace {

using Entries = std::vector<const ShelfEntry*>;

const Table* counterpartOf(const Table& table, const Profile& profile, const Profile& other) {
  if (profile.tables.size() == 1 && other.tables.size() == 1) {
    return &other.tables.front();
  }
  const auto found = std::ranges::find(other.tables, table.series, &Table::series);
  return found != other.tables.end() ? &*found : nullptr;
}

bool hasRows(const Table& table) {
  return !table.curves.empty() || !table.badRows.empty() || !table.unmeasuredRows.empty();
}

/// Lists a table that has no counterpart, or that cannot be read. One that --where has left empty
/// is not listed.
void noteUnpairedTable(const Table& table, std::vector<std::string>& names) {
  if (!table.isUsable()) {
    names.push_back(fmt::format("{}, which {}", table.name, table.defectText));
  } else if (hasRows(table)) {
    names.push_back(table.name);
  }
}

void addPairsOfTables(const Profile& first, const Profile& second, Comparison& comparison) {
  std::set<const Table*> used;
  for (const Table& table : first.tables) {
    const Table* counterpart = counterpartOf(table, first, second);
    if (counterpart != nullptr && hasRows(*counterpart) && hasRows(table)) {
      used.insert(counterpart);
      comparison.tables.push_back(pairTables(table, *counterpart));
    } else {
      comparison.tables.emplace_back(TablePair{table.name}).curves.resize(table.curves.size());
      noteUnpairedTable(table, comparison.unpairedTables[0]);
    }
  }
  for (const Table& table : second.tables) {
    if (!used.contains(&table)) {
      noteUnpairedTable(table, comparison.unpairedTables[1]);
    }
  }
}

/// Returns the shelf entry of a profile's file. A file that was opened without a shelf gets an
/// entry of its own, so that it can be paired in the same way.
ShelfEntry entryOfProfile(const Profile& profile) {
  const std::string& file = profile.tables.empty() ? profile.source : profile.tables.front().file;
  const auto entry = std::ranges::find(profile.shelf, file, &ShelfEntry::path);
  return entry != profile.shelf.end() ? *entry : ShelfEntry{stemOfTable(file), file};
}

/// Files pair by their paths. Those that are left pair by their op and framework, and then by their
/// op alone, where that leaves no choice.
std::vector<std::pair<const ShelfEntry*, const ShelfEntry*>> pairEntries(Entries& first,
                                                                         Entries& second) {
  using Naming = std::string (*)(const ShelfEntry*);
  const std::array<Naming, 3> namings{
      [](const ShelfEntry* entry) { return entry->name; },
      [](const ShelfEntry* entry) { return stemOfTable(entry->path) + "/" + entry->framework(); },
      [](const ShelfEntry* entry) { return stemOfTable(entry->path); }};
  std::vector<std::pair<const ShelfEntry*, const ShelfEntry*>> pairs;
  for (const Naming naming : namings) {
    std::map<std::string, std::array<Entries, 2>> named;
    for (const ShelfEntry* entry : first) {
      named[naming(entry)][0].push_back(entry);
    }
    for (const ShelfEntry* entry : second) {
      named[naming(entry)][1].push_back(entry);
    }
    for (const auto& [name, entries] : named) {
      if (entries[0].size() == 1 && entries[1].size() == 1) {
        pairs.emplace_back(entries[0].front(), entries[1].front());
        std::erase(first, pairs.back().first);
        std::erase(second, pairs.back().second);
      }
    }
  }
  std::ranges::sort(pairs, {}, [](const auto& pair) { return pair.first->name; });
  return pairs;
}

/// A file that cannot be read might hide any change, so it is never passed over. A database has
/// tables that it does not use, and those are only listed.
void requireReadable(const Profile& profile) {
  for (const Table& table : profile.tables) {
    if (!table.isUsable() && profile.layout != Layout::Database) {
      throw Error(table.file, table.defectText + ".");
    }
  }
}

/// One input of a comparison, as a list of files.
class InputFiles {
 public:
  InputFiles(const Profile& profile, const Settings& settings)
      : profile_(profile), own_(entryOfProfile(profile)) {
    entries = profile.isUnreadShelf() ? chosenEntriesOf(profile, settings) : Entries{&own_};
  }

  InputFiles(const InputFiles&) = delete;
  InputFiles& operator=(const InputFiles&) = delete;
  ~InputFiles() = default;

  /// Returns the profile of one file. The reference is valid until the next call.
  const Profile& read(const ShelfEntry& entry, const Settings& settings) {
    if (!profile_.isUnreadShelf()) {
      return profile_;
    }
    Progress unwatched;
    file_ = loadShelfEntry(entry, settings, unwatched);
    return file_;
  }

  Entries entries;

 private:
  const Profile& profile_;
  ShelfEntry own_;
  Profile file_;
};

void writeGroup(JsonWriter& json, const KeyGroup& group, const std::string& table = {}) {
  json.beginObject();
  if (!table.empty()) {
    json.key("table").text(table);
  }
  json.key("column").text(group.column);
  json.key("value").text(group.value);
  if (group.ratio > 0) {
    json.key("ratio").number(group.ratio);
  }
  json.key("rows").integer(group.rows);
  json.endObject();
}

void writeGroups(JsonWriter& json, const std::vector<KeyGroup>& groups) {
  json.key("groups").beginArray();
  for (const KeyGroup& group : groups) {
    writeGroup(json, group);
  }
  json.endArray();
}

void writeTablePair(JsonWriter& json, const TablePair& pair) {
  json.beginObject();
  json.key("name").text(pair.name);
  json.key("paired").integer(pair.paired);
  writeTimeOrNull(json.key("ratio"), pair.ratio);
  json.key("differences").texts(pair.differences);
  writeGroups(json, pair.groups);
  if (pair.slowestSize) {
    writeGroup(json.key("slowest_size"), *pair.slowestSize);
  }
  for (size_t side = 0; side < 2; ++side) {
    const Unpaired& unpaired = pair.unpaired.at(side);
    json.key(side == 0 ? "only_in_old" : "only_in_new").beginObject();
    json.key("rows").integer(unpaired.rows);
    json.key("unusable_rows").integer(unpaired.unusableRows);
    writeGroups(json, unpaired.groups);
    json.key("shapes").beginArray();
    for (const std::vector<Assignment>& shape : unpaired.firstShapes) {
      writeShape(json, shape);
    }
    json.endArray();
    json.endObject();
  }
  json.endObject();
}

}  // namespace

const TablePair* Comparison::worstTable() const {
  const auto worst = std::ranges::max_element(tables, {}, [](const TablePair& pair) {
    return pair.groups.empty() ? 0 : pair.groups.front().ratio;
  });
  return worst != tables.end() && worst->paired > 0 ? &*worst : nullptr;
}

int64_t Comparison::paired() const {
  int64_t count = 0;
  for (const TablePair& pair : tables) {
    count += pair.paired;
  }
  return count;
}

bool Comparison::fails(const Settings& settings) const {
  const TablePair* worst = worstTable();
  return worst != nullptr && settings.has(maxRatioOption) &&
         exceeds(worst->groups.front().ratio, settings.real(maxRatioOption));
}

std::string Comparison::toJson(const Settings& settings) const {
  JsonWriter json = JsonWriter::report();
  json.key("passed").boolean(!fails(settings));
  json.key("paired").integer(paired());
  if (const TablePair* worst = worstTable()) {
    writeGroup(json.key("worst"), worst->groups.front(), worst->name);
  }
  json.key("tables").beginArray();
  for (const TablePair& pair : tables) {
    if (pair.hasCounterpart) {
      writeTablePair(json, pair);
    }
  }
  json.endArray();
  json.key("only_in_old").texts(unpairedTables[0]);
  json.key("only_in_new").texts(unpairedTables[1]);
  return json.finish();
}

Comparison compareProfiles(const Profile& profile, std::shared_ptr<const Profile> other,
                           const Settings& settings, Progress& progress) {
  if (other->isUnreadShelf()) {
    Settings ofOther = settings;
    ofOther.unset(tableOption);
    // All of a shelf's files take part, so that the open one gets no other's counterpart.
    const ShelfEntry own = entryOfProfile(profile);
    Entries first = profile.shelf.empty() ? Entries{&own} : chosenEntriesOf(profile, ofOther);
    Entries second = chosenEntriesOf(*other, ofOther);
    for (const auto& [entry, counterpart] : pairEntries(first, second)) {
      if (entry->path == own.path) {
        Profile read = loadShelfEntry(*counterpart, ofOther, progress);
        other = std::make_shared<const Profile>(std::move(read));
        break;
      }
    }
  }
  Comparison comparison{other};
  addPairsOfTables(profile, *other, comparison);
  return comparison;
}

Comparison compareInputs(const Profile& first, const Profile& second, const Settings& settings,
                         Progress& progress) {
  std::array<InputFiles, 2> files{InputFiles(first, settings), InputFiles(second, settings)};
  const auto pairs =
      first.isUnreadShelf() || second.isUnreadShelf()
          ? pairEntries(files[0].entries, files[1].entries)
          : std::vector{std::pair{files[0].entries.front(), files[1].entries.front()}};
  Comparison comparison;
  std::set<std::string> absent;
  for (const Assignment& condition : assignmentsOf(whereOption, settings)) {
    absent.insert(condition.first);
  }
  for (size_t place = 0; place < pairs.size(); ++place) {
    progress.report("Comparing", static_cast<double>(place) / static_cast<double>(pairs.size()));
    const Profile& own = files[0].read(*pairs[place].first, settings);
    const Profile& theirs = files[1].read(*pairs[place].second, settings);
    requireReadable(own);
    requireReadable(theirs);
    std::erase_if(absent, [&](const std::string& column) {
      return std::ranges::count(own.absentColumns, column) == 0 ||
             std::ranges::count(theirs.absentColumns, column) == 0;
    });
    const size_t known = comparison.tables.size();
    addPairsOfTables(own, theirs, comparison);
    for (TablePair& pair : std::span(comparison.tables).subspan(known)) {
      pair.other = nullptr;
      pair.curves = {};
    }
  }
  if (!absent.empty() && !pairs.empty()) {
    fail("Neither {} nor {} has a column {}, which --where names.", first.source, second.source,
         *absent.begin());
  }
  for (size_t side = 0; side < 2 && (first.isUnreadShelf() || second.isUnreadShelf()); ++side) {
    std::ranges::transform(files.at(side).entries,
                           std::back_inserter(comparison.unpairedTables.at(side)),
                           [](const ShelfEntry* entry) { return entry->name; });
  }
  return comparison;
}

}  // namespace batchscope::profiling
