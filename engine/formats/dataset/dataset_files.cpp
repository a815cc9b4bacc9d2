#include "engine/formats/dataset/dataset_files.h"

#include <algorithm>
#include <climits>
#include <filesystem>
#include <map>

#include "engine/core/natural_order.h"
#include "engine/core/text.h"
#include "engine/formats/arrow/arrow_rows.h"
#include "engine/formats/dataset/inflow.h"
#include "engine/formats/dataset/row_readers.h"
#include "engine/formats/readers.h"
#include "engine/formats/text/json_reader.h"
#include "engine/formats/text/text_encoding.h"

namespace batchscope::formats {
namespace {

namespace fs = std::filesystem;

bool endsInAnyOf(std::string_view path, std::initializer_list<std::string_view> endings) {
  const std::string name = lowerCase(path);
  return std::ranges::any_of(endings,
                             [&name](std::string_view ending) { return name.ends_with(ending); });
}

bool isThere(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::string withExtension(const std::string& path, std::string_view extension) {
  return fs::path(path).replace_extension(extension).string();
}

bool hasMegatronIndex(const std::string& path) {
  return path.ends_with(".bin") && isThere(withExtension(path, ".idx"));
}

bool isNamedAsJsonLines(const std::string& path, std::string_view head) {
  if (compressionOf(head) == Compression::None && !endsInAnyOf(path, {".gz", ".zst", ".zstd"})) {
    return endsInAnyOf(path, {".jsonl", ".ndjson"}) ||
           (endsInAnyOf(path, {".json"}) && withoutUtf8Mark(head).starts_with("{\""));
  }
  return endsInAnyOf(fs::path(path).stem().string(), {".jsonl", ".ndjson", ".json"}) ||
         endsInAnyOf(path, {".jsonl"});
}

/// Returns the texts of a list in one of the JSON files of save_to_disk, or those under `key` in
/// its items.
std::vector<std::string> namesListedIn(const fs::path& file, std::string_view list,
                                       std::string_view key) {
  return aboutFile(file.string(), [&] {
    Progress unwatched;
    Reading reading = readingWith({}, unwatched);
    const Value root = requireJson(decodeText(readWholeFile(file, *reading.budget)), reading,
                                   "Save the dataset again.");
    const List* items = as<List>(valueAt(root, list));
    std::vector<std::string> names;
    for (const Value& item : items != nullptr ? *items : List()) {
      const auto* name = as<std::string>(key.empty() ? item : valueAt(item, key));
      if (name == nullptr || name->empty() || *name == "." || *name == ".." ||
          name->find('/') != std::string::npos) {
        fail("lists something in {} that is no name of a file beside it. Save the dataset again.",
             list);
      }
      names.push_back(*name);
    }
    if (names.empty()) {
      fail("lists no {}. Save the dataset again.", list);
    }
    return names;
  });
}

bool isSavedSplit(const fs::path& folder) {
  return isThere(folder / "state.json") && isThere(folder / "dataset_info.json");
}

std::vector<std::string> filesOfSavedSplit(const fs::path& folder) {
  std::vector<std::string> paths = namesListedIn(folder / "state.json", "_data_files", "filename");
  for (std::string& path : paths) {
    path = (folder / path).string();
  }
  return paths;
}

using FilesByFormat = std::map<RowFormat, std::vector<std::string>>;

/// Returns whether a name starts with a dot or an underscore. Writers keep their own records under
/// such names, and loaders pass them over.
bool isHiddenName(const fs::path& path) {
  const std::string name = path.filename().string();
  return name.starts_with('.') || name.starts_with('_');
}

/// Returns the start of a JSON file, up to the end of its first key.
std::string openingOf(const std::string& path) {
  const std::string head = headOfFile(path, 512);
  const std::string_view text = withoutUtf8Mark(head);
  return std::string(text.substr(0, text.find(':')));
}

bool isNamedAsShard(const fs::path& path) {
  const std::string name = path.filename().string();
  return name.find_first_of("0123456789") != std::string::npos || !splitInName(name).empty();
}

/// Finds the files of rows under a folder. It stops at the first dump that it sees, and then
/// returns none. A .json file with a single value is a config, unless it is named as a shard and
/// has that opening.
FilesByFormat findRowFiles(const std::string& folder, const Settings& settings,
                           const std::optional<std::string>& openingOfRows) {
  constexpr int deepest = 6;
  // Only this many JSON files are opened to see whether they hold rows. A dataset has just a few
  // configs beside it, while a run may have a million dumps in JSON.
  int configsToPass = openingOfRows ? INT_MAX : 200;
  const auto isConfig = [&](const std::string& path) {
    return endsInAnyOf(path, {".json"}) &&
           (configsToPass == 0 ||
            (isOneJsonValue(path) && !(isNamedAsShard(path) && openingOf(path) == openingOfRows)));
  };
  FilesByFormat found;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink,
                                         error);
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const std::string path = entry->path().string();
    std::error_code ignored;
    if (isHiddenName(path) || entry.depth() > deepest) {
      entry.disable_recursion_pending();
    } else if (endsInAnyOf(path, {".pt", ".pth", ".npz"})) {
      return {};
    } else if (entry->is_directory(ignored)) {
      if (isSavedSplit(path)) {
        entry.disable_recursion_pending();
        std::ranges::move(filesOfSavedSplit(path), std::back_inserter(found[RowFormat::Arrow]));
      }
    } else if (isConfig(path)) {
      configsToPass = std::max(configsToPass - 1, 0);
    } else if (const std::optional<RowFormat> format =
                   whyOnlyBesideRows(path).empty() ? rowFormatOf(path, settings) : std::nullopt) {
      found[*format].push_back(path);
    }
  }
  if (error && !found.empty()) {
    aboutFile(folder, [&error] { failToRead(error.value()); });
  }
  if (found.contains(RowFormat::Megatron) && found.contains(RowFormat::BareTokens)) {
    throw Error(
        std::ranges::min(found[RowFormat::BareTokens]),
        "has no .idx beside it, as the other files of its dataset have. Copy or build that again.");
  }
  return found;
}

/// A shard with one row looks like a config, so it is told by the shards beside it.
FilesByFormat findRowFiles(const std::string& folder, const Settings& settings) {
  FilesByFormat found = findRowFiles(folder, settings, std::nullopt);
  if (const auto lines = found.find(RowFormat::JsonLines); lines != found.end()) {
    for (const std::string& path : lines->second) {
      if (endsInAnyOf(path, {".json"})) {
        return findRowFiles(folder, settings, openingOf(path));
      }
    }
  }
  return found;
}

/// A link that leads nowhere is a file of the dataset all the same, and must not be missed.
std::optional<RowFormat> formatOfLostFile(const std::string& path) {
  if (endsInAnyOf(path, {".parquet", ".pq"})) {
    return RowFormat::Parquet;
  }
  if (endsInAnyOf(path, {".arrow", ".arrows", ".feather"})) {
    return RowFormat::Arrow;
  }
  return isNamedAsJsonLines(path, "") ? std::optional(RowFormat::JsonLines) : std::nullopt;
}

/// Files are put into splits if their names tell at least two apart.
std::vector<SplitFiles> splitByNames(std::vector<std::string> paths, const std::string& folder) {
  std::ranges::sort(paths, NaturalOrder());
  std::map<std::string, std::vector<std::string>> bySplit;
  for (const std::string& path : paths) {
    bySplit[splitInName(path.substr(folder.size()))].push_back(path);
  }
  if (bySplit.size() - bySplit.count("") < 2) {
    return {{"", std::move(paths)}};
  }
  std::vector<SplitFiles> splits;
  splits.reserve(bySplit.size());
  for (auto& [name, own] : bySplit) {
    splits.push_back({name.empty() ? "other" : name, std::move(own)});
  }
  std::ranges::stable_partition(splits,
                                [](const SplitFiles& split) { return split.name == "train"; });
  return splits;
}

}  // namespace

bool isOneJsonValue(const std::string& path) {
  constexpr size_t firstLine = size_t{4} << 20U;
  if (!endsInAnyOf(path, {".json"})) {
    return false;
  }
  const std::string head = headOfFile(path, firstLine);
  return head.find("}\n{") == std::string::npos && head.find("}\r\n{") == std::string::npos;
}

std::optional<RowFormat> rowFormatOf(const std::string& path, const Settings& settings) {
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
    return fs::is_symlink(path, ignored) && !isThere(path) ? formatOfLostFile(path) : std::nullopt;
  }
  const std::string head = headOfFile(path, 512);
  if (startsAsParquet(head) || startsAsArrow(head)) {
    return startsAsParquet(head) ? RowFormat::Parquet : RowFormat::Arrow;
  }
  if (endsInAnyOf(path, {".parquet", ".pq", ".arrow", ".arrows", ".feather"})) {
    return endsInAnyOf(path, {".parquet", ".pq"}) ? RowFormat::Parquet : RowFormat::Arrow;
  }
  if (head.starts_with(megatronMagic) || hasMegatronIndex(path) ||
      (path.ends_with(".idx") && isThere(withExtension(path, ".bin")))) {
    return RowFormat::Megatron;
  }
  if (startsAsLlmC(head)) {
    return RowFormat::LlmC;
  }
  if (isNamedAsJsonLines(path, head)) {
    return RowFormat::JsonLines;
  }
  if (ByteBudget budget(0); head.starts_with("\x93NUMPY")) {
    return holdsPickledPacks(*openInput(path, budget)) ? std::optional(RowFormat::PickledPacks)
                                                       : std::nullopt;
  }
  const bool isBare = settings.has(options::tokenDtype)
                          ? !mayBeText(head) || endsInAnyOf(path, {".bin"})
                          : endsInAnyOf(path, {".bin"}) && (head.empty() || !mayBeText(head)) &&
                                !startsAsBinaryDump(head);
  return isBare && !endsInAnyOf(path, {".pkl", ".index"}) ? std::optional(RowFormat::BareTokens)
                                                          : std::nullopt;
}

std::string_view whyOnlyBesideRows(const std::string& path) {
  const fs::path folder = fs::path(path).parent_path();
  const std::string name = fs::path(path).filename().string();
  if (hasMegatronIndex(path)) {
    return "holds the tokens of the index beside it, and is checked with that.";
  }
  if (name == "dataset_dict.json" || name == "_metadata" || name == "_common_metadata" ||
      ((name == "state.json" || name == "dataset_info.json") && isSavedSplit(folder))) {
    return "describes a dataset, and holds no rows.";
  }
  return name.starts_with("cache-") && name.ends_with(".arrow") && isSavedSplit(folder)
             ? "is a cache beside a dataset, and no part of it."
             : "";
}

SharedRowFile openRowFile(const std::string& path, const Settings& settings,
                          const std::vector<int64_t>& eosIds, Progress& progress) {
  ByteBudget budget(settings.integer(options::maxBytes));
  const auto openFilled = [&budget](const std::string& file) {
    return aboutFile(file, [&] {
      SharedByteSource input = openInput(file, budget);
      requireContent(input);
      return input;
    });
  };
  return aboutFile(path, [&] {
    const SharedByteSource input = openFilled(path);
    switch (rowFormatOf(path, settings).value_or(RowFormat::Arrow)) {
      case RowFormat::JsonLines:
        return openJsonLines(input, settings);
      case RowFormat::Megatron:
        return openMegatron(
            path.ends_with(".bin") ? openFilled(withExtension(path, ".idx")) : input,
            openFilled(withExtension(path, ".bin")));
      case RowFormat::PickledPacks:
        return openPickledPacks(input, settings, progress);
      case RowFormat::LlmC:
      case RowFormat::BareTokens:
        return openTokenStream(input, settings, eosIds);
      case RowFormat::Parquet:
      case RowFormat::Arrow:
        break;
    }
    return openWithArrow(input, settings);
  });
}

DatasetFiles listDatasetFiles(const std::string& path, const Settings& settings) {
  if (std::error_code ignored; !fs::is_directory(path, ignored)) {
    // Megatron's own flags name a dataset by the prefix that its .bin and .idx files share.
    const std::string file = !isThere(path) && isThere(path + ".idx") ? path + ".idx" : path;
    return rowFormatOf(file, settings) ? DatasetFiles{{{"", {file}}}} : DatasetFiles();
  }
  const fs::path folder(path);
  DatasetFiles files{.isSavedToDisk = true};
  if (isThere(folder / "dataset_dict.json")) {
    for (const std::string& name : namesListedIn(folder / "dataset_dict.json", "splits", "")) {
      files.splits.push_back({name, filesOfSavedSplit(folder / name)});
    }
    return files;
  }
  if (isSavedSplit(folder)) {
    files.splits.push_back({"", filesOfSavedSplit(folder)});
    return files;
  }

  // Tokens are often kept beside the JSON Lines that they were made from.
  FilesByFormat found = findRowFiles(path, settings);
  files.isSavedToDisk = false;
  for (const RowFormat format :
       {RowFormat::Megatron, RowFormat::LlmC, RowFormat::PickledPacks, RowFormat::Parquet,
        RowFormat::Arrow, RowFormat::BareTokens, RowFormat::JsonLines}) {
    if (files.splits.empty() && found.contains(format)) {
      files.splits = splitByNames(found[format], path);
    } else {
      std::ranges::move(found[format], std::back_inserter(files.passedOver));
    }
  }
  std::ranges::sort(files.passedOver, NaturalOrder());
  return files;
}

std::string splitInName(std::string_view path) {
  static const std::map<std::string_view, std::string_view> splitOfWord{
      {"train", "train"},           {"training", "train"},
      {"val", "validation"},        {"valid", "validation"},
      {"validation", "validation"}, {"dev", "validation"},
      {"eval", "validation"},       {"test", "test"}};
  const std::string name = lowerCase(path);
  std::string_view split;
  for (const std::string_view word : splitAtAny(name, "/-_.=0123456789")) {
    split = splitOfWord.contains(word) ? splitOfWord.at(word) : split;
  }
  return std::string(split);
}

}  // namespace batchscope::formats
