#pragma once

// Tells which files make up a dataset, by their names and their first bytes.

#include <optional>
#include <string>
#include <vector>

#include "engine/core/settings.h"
#include "engine/formats/dataset/row_file.h"

namespace batchscope::formats {

enum class RowFormat : uint8_t {
  Parquet,
  Arrow,
  JsonLines,
  Megatron,
  PickledPacks,
  LlmC,
  BareTokens
};

/// Returns the format of a file that may hold a dataset. JSON Lines may also be a dump or a log,
/// which only its columns tell.
std::optional<RowFormat> rowFormatOf(const std::string& path, const Settings& settings);

/// Returns whether a file named .json holds a single value. Spark and `datasets` also give that
/// extension to JSON Lines.
bool isOneJsonValue(const std::string& path);

/// Returns why a file that lies beside those of a dataset is not itself to be read, or an empty
/// text if it may be read.
std::string_view whyOnlyBesideRows(const std::string& path);

/// See openTokenStream for `eosIds`. Throws Error, naming the file.
SharedRowFile openRowFile(const std::string& path, const Settings& settings,
                          const std::vector<int64_t>& eosIds, Progress& progress);

struct SplitFiles {
  std::string name;  ///< It is empty in a dataset without splits.
  std::vector<std::string> paths;
};

struct DatasetFiles {
  std::vector<SplitFiles> splits;       ///< There are none if the path holds no dataset.
  bool isSavedToDisk = false;           ///< Hugging Face's save_to_disk has listed them.
  std::vector<std::string> passedOver;  ///< These hold rows too, in another format.
};

/// Lists the files of a dataset in their order. Throws Error if a list of them cannot be read.
DatasetFiles listDatasetFiles(const std::string& path, const Settings& settings);

/// Returns the split that a word of a path names, or an empty text.
std::string splitInName(std::string_view path);

}  // namespace batchscope::formats
