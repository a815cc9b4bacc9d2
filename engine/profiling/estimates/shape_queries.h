#pragma once

// The shapes that a user asks about, as text.

#include <string>
#include <vector>

#include "engine/profiling/profile.h"

namespace batchscope::profiling {

/// Each row is a shape. A column is an axis or a key, or is ignored.
class ShapeQueries {
 public:
  /// Makes one query.
  explicit ShapeQueries(const std::vector<Assignment>& shape);

  /// Reads --queries and --set. What --set gives holds for every row of the file. Throws Error,
  /// naming the file.
  ShapeQueries(const Profile& profile, const Settings& settings, Progress& progress);

  int64_t size() const { return sheet_.rowCount(); }

  /// Returns the name of the file, which is empty for a single query.
  const std::string& source() const { return source_; }

  const std::vector<std::string>& notes() const { return notes_; }

  /// Finds a column by its name, in any letter case.
  std::optional<size_t> columnNamed(std::string_view name) const {
    return sheet_.columnNamed(name);
  }

  std::string_view cell(int64_t query, size_t column) const { return sheet_.cell(query, column); }

  /// Says why a row of the file cannot be read, if it cannot.
  std::optional<std::string> damageOf(int64_t query) const { return sheet_.damageOf(query); }

  /// Returns a row's cells in these columns, but for the blank ones.
  std::vector<Assignment> cellsOf(int64_t query, const std::vector<std::string>& columns) const;

 private:
  std::string source_;
  std::vector<std::string> notes_;
  formats::Sheet sheet_;  ///< Its sizes are spelt plainly, whatever the file's marks were.
};

}  // namespace batchscope::profiling
