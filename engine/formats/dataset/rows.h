#pragma once

// The readers of datasets hand out their rows in these types.

#include <optional>
#include <string>
#include <vector>

#include "engine/core/index_range.h"
#include "engine/core/tensor.h"

namespace batchscope::formats {

/// A column as a file declares it, or as its first rows show it.
struct ColumnInfo {
  enum class Kind : uint8_t {
    Integers,  ///< Each row has a list of integers or of flags.
    Reals,     ///< Each row has a list of floats.
    Single,    ///< Each row has one number or one text.
    Other,
  };

  std::string name;
  Kind kind = Kind::Other;
  std::string type;  ///< It is a text such as "list<int32>", for people.

  bool holdsLists() const { return kind == Kind::Integers || kind == Kind::Reals; }
};

/// A column that is asked for. All that is read of it becomes integers.
struct WantedColumn {
  enum class Floats : uint8_t {
    Refused,
    IfWhole,
    Rounded,  ///< They round away from zero, so that a weight stays a flag.
  };

  std::string name;
  Floats floats = Floats::Refused;

  /// Returns the integer that a float stands for, or nothing if it is a flaw in this column.
  std::optional<int64_t> integerOf(double value) const;
};

/// A row that has no list of numbers in some column. Unless the list only has holes, it counts as
/// empty there.
struct Flaw {
  enum class Kind : uint8_t { Missing, Null, Wrong, Holes };

  int64_t row = 0;  ///< It counts within its block.
  Kind kind = Kind::Wrong;
  std::string problem;         ///< For a wrong value, it is a clause such as "labels[2] is null".
  std::vector<int64_t> holes;  ///< The items at these places of the list are no numbers.
};

/// Integers of one type, end to end.
struct Values {
  DType dtype = DType::Int64;
  Bytes bytes;

  static Values of(const std::vector<int64_t>& integers);

  int64_t size() const { return bytes.size() / sizeOf(dtype); }

  int64_t at(int64_t index) const;
  Values slice(IndexRange range) const;
};

/// Returns the parts end to end, as int64 if their types differ.
Values joined(const std::vector<Values>& parts);

struct Column {
  Values values;
  HostArray<int64_t> offsets;  ///< They start at 0, and there is one more than rows.
  std::vector<Flaw> flaws;     ///< They are in the order of their rows.

  IndexRange rangeOf(int64_t row) const { return {offsets[row], offsets[row + 1]}; }
};

/// Some neighbouring rows of a file.
struct RowBlock {
  int64_t rows = 0;
  /// There is one for each wanted column, unless none of the rows has it.
  std::vector<std::optional<Column>> columns;
  std::vector<Flaw> flaws;     ///< These rows could not be read at all.
  std::vector<int64_t> lines;  ///< In a text file, each row stands in this line.
};

/// Makes a column of values that come one by one.
class ColumnBuilder {
 public:
  void add(int64_t value) { values_.push_back(value); }

  /// Adds an item that is no number. `what` is a text such as "null".
  void addHole(std::string_view column, std::string_view what);

  void endRow() { offsets_.push_back(std::ssize(values_)); }

  /// Adds a row that has no list.
  void failRow(Flaw::Kind kind, std::string problem = {});

  std::optional<Column> finish();

 private:
  std::vector<int64_t> values_;
  std::vector<int64_t> offsets_{0};
  std::vector<Flaw> flaws_;
};

}  // namespace batchscope::formats
