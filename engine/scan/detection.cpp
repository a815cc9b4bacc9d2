#include "engine/scan/detection.h"

#include <filesystem>

#include "engine/check/areas.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/dataset/dataset_files.h"
#include "engine/formats/dataset/inflow.h"
#include "engine/formats/input.h"
#include "engine/intake/roles.h"
#include "engine/scan/column_plan.h"

namespace batchscope::scan {
namespace {

using formats::RowFormat;

enum class LineContent : uint8_t { Other, Text, Tokens };

bool isCompressed(const std::string& path) {
  return formats::compressionOf(formats::headOfFile(path, 4)) != formats::Compression::None;
}

/// Returns whether a field shows that each line is a whole batch. Offsets, grids and settings do,
/// and areas that a scan does not run would have to read them.
bool isOfBatches(const intake::Field& field) {
  return !isPlannedName(field.name) && std::ranges::any_of(allAreas(), [&field](const Area& area) {
    return area.check != nullptr && std::ranges::count(area.names, field.name) > 0;
  });
}

LineContent contentOfLines(const std::string& path, const Settings& settings) {
  static constexpr auto textNames = options::detail::words(
      "messages", "conversations", "text", "content", "prompt", "instruction", "chosen");
  try {
    Progress unwatched;
    const std::vector<formats::ColumnInfo> columns =
        formats::openRowFile(path, settings, {}, unwatched)->info().columns;
    intake::Recognition recognition;
    LineContent content = LineContent::Other;
    for (const intake::Field& field : nameColumns(columns, settings, recognition)) {
      const formats::ColumnInfo& info =
          *std::ranges::find(columns, field.origin, &formats::ColumnInfo::name);
      const bool isNested = isPlannedName(field.name) && info.type == "list<list>";
      if (isOfBatches(field) || isNested || (field.name == "input_ids" && !info.holdsLists())) {
        return LineContent::Other;
      }
      if (intake::roles::ids.goesBy(field.name) && info.holdsLists()) {
        content = LineContent::Tokens;
      } else if (std::ranges::count(textNames, field.name) > 0) {
        content = std::max(content, LineContent::Text);
      }
    }
    return content;
  } catch (const Error&) {
    // Whoever reads the file says what is wrong with it.
    return LineContent::Other;
  }
}

/// A number in a name may count steps or the files of a dataset, so only a word tells them apart.
bool isNamedAsStep(std::string_view path) {
  static constexpr auto words =
      options::detail::words("step", "iter", "iteration", "rank", "batch", "microbatch");
  const std::string name = lowerCase(path);
  return std::ranges::any_of(splitAtAny(name, "/-_.=0123456789"), [](std::string_view word) {
    return std::ranges::count(words, word) > 0;
  });
}

/// Returns the last two parts of a path, since a folder for each step is usual too.
std::string_view tailOf(std::string_view path) {
  const size_t last = path.rfind('/');
  return last == std::string_view::npos || last == 0 ? path
                                                     : path.substr(path.rfind('/', last - 1) + 1);
}

}  // namespace

bool isDataset(const std::string& path, const Settings& settings) {
  const formats::DatasetFiles files =
      path == "-" ? formats::DatasetFiles() : formats::listDatasetFiles(path, settings);
  if (files.splits.empty() || files.isSavedToDisk) {
    return files.isSavedToDisk;
  }
  // A shard that is lost, or that has a single row, does not show what its folder is.
  const std::vector<std::string>& paths = files.splits.front().paths;
  const auto telling = std::ranges::find_if(paths, [](const std::string& each) {
    std::error_code ignored;
    return std::filesystem::exists(each, ignored) && !formats::isOneJsonValue(each);
  });
  const std::string& first = telling != paths.end() ? *telling : paths.front();
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    return isFileOfDataset(first, settings) ||
           (formats::rowFormatOf(first, settings) == RowFormat::JsonLines &&
            !isNamedAsStep(tailOf(first)) && contentOfLines(first, settings) == LineContent::Text);
  }
  if (formats::rowFormatOf(first, settings) != RowFormat::JsonLines ||
      (isCompressed(first) && first.find(".jsonl") != std::string::npos)) {
    return true;
  }
  return !settings.has(options::select) && !formats::isOneJsonValue(first) &&
         contentOfLines(first, settings) != LineContent::Other;
}

bool isFileOfDataset(const std::string& path, const Settings& settings) {
  const std::optional<RowFormat> format = formats::rowFormatOf(path, settings);
  if (format == RowFormat::JsonLines) {
    return !isNamedAsStep(tailOf(path)) && !formats::isOneJsonValue(path) &&
           !settings.has(options::select) && contentOfLines(path, settings) == LineContent::Tokens;
  }
  if (format == RowFormat::BareTokens) {
    const std::string name = std::filesystem::path(path).filename().string();
    return settings.has(options::tokenDtype) ||
           (!formats::splitInName(name).empty() && !isNamedAsStep(name) &&
            !name.starts_with("training_"));
  }
  return format.has_value();
}

bool isTableWithoutTokens(const std::string& path, const Settings& settings) {
  try {
    Progress unwatched;
    return std::ranges::none_of(formats::openRowFile(path, settings, {}, unwatched)->info().columns,
                                [](const formats::ColumnInfo& column) {
                                  return column.kind == formats::ColumnInfo::Kind::Integers ||
                                         intake::roles::ids.goesBy(column.name);
                                });
  } catch (const Error&) {
    return false;
  }
}

bool isSmallDump(const std::string& path, const Settings& settings) {
  constexpr uintmax_t largest = uintmax_t{16} << 20U;
  const std::optional<RowFormat> format = formats::rowFormatOf(path, settings);
  std::error_code ignored;
  return (format == RowFormat::PickledPacks ||
          (format == RowFormat::JsonLines && !isCompressed(path))) &&
         std::filesystem::file_size(path, ignored) <= largest;
}

}  // namespace batchscope::scan
