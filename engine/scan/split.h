#pragma once

#include "engine/chat/lexicon.h"
#include "engine/scan/aligned_rows.h"

namespace batchscope::scan {

/// The rows of one split, or of a dataset that has none, with all that it takes to judge them. Any
/// thread may use it.
struct Split {
  std::string source;  ///< It is the dataset as the user named it.
  std::string name;
  std::vector<formats::SharedRowFile> files;  ///< There is at least one.
  ColumnPlan plan;
  Settings settings;            ///< They are the user's, completed from the model's files.
  chat::SharedLexicon lexicon;  ///< It is null without a tokenizer.

  const formats::RowFileInfo& info() const { return files.front()->info(); }

  /// Returns the size of all its files.
  int64_t bytes() const;

  /// Returns nothing until each file has told its own count.
  std::optional<int64_t> rowCount() const;

  /// Returns a text such as "row 21 of part-10.parquet" or "line 7" for a row that has been read,
  /// or an empty one if its number says it all. `line` is 0 unless the file is text.
  std::string placeOf(int64_t row, int64_t line) const;
};

using SharedSplit = std::shared_ptr<const Split>;

struct Dataset {
  std::string source;
  std::vector<SharedSplit> splits;  ///< With --batch, it has only that one.
  std::vector<std::string> notes;   ///< The user should know these things about the reading.
};

/// Rows that lie in another program's memory.
struct OpenSplit {
  std::string name;
  formats::SharedRowFile rows;
};

/// Throws Error, naming the source.
Dataset datasetOf(const std::string& source, std::vector<OpenSplit> splits,
                  const Settings& settings, const chat::SharedLexicon& lexicon);

/// Opens the files of a dataset, and reads no more than their first rows. Throws Error, naming a
/// file.
Dataset openDataset(const std::string& path, const Settings& settings,
                    const chat::SharedLexicon& lexicon, Progress& progress);

}  // namespace batchscope::scan
