#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/formats/text/sheet_numbers.h"
#include "engine/profiling/profile.h"

namespace batchscope::profiling {

/// Returns whether a column name, in lower case, is that of a duration.
bool isDurationColumn(std::string_view name);

/// The columns in which a database table holds each of its fields.
struct KernelColumns {
  using Column = std::optional<size_t>;

  struct Tensors {
    Column shapes;
    Column dtypes;
    Column formats;
  };

  explicit KernelColumns(const formats::Sheet& sheet);

  std::vector<size_t> holdingNumbers() const;

  std::vector<size_t> durations;  ///< They are in the order of preference.
  Tensors inputs;
  Tensors outputs;
  Column messageBytes;
  Column devices;
  Column tier;
  Column epSize;
  Column length;
  Column sparseMode;
  Column keyHeads;
  Column layout;
};

/// Reads the rows of a usable database table.
class RowParser {
 public:
  /// Throws Error if the sheet's numbers are ambiguous.
  RowParser(const formats::Sheet& sheet, TableKind kind);

  /// Parses one row. An unmeasured row gets a time of 0 microseconds. Throws RowProblem for a bad
  /// one.
  KernelRow parse(int64_t row) const;

 private:
  std::vector<std::string_view> slotsOf(int64_t row, KernelColumns::Column column) const;
  Shape shapeOf(std::string_view slot, int64_t row, size_t column) const;
  std::vector<Operand> operandsOf(int64_t row, const KernelColumns::Tensors& columns) const;
  std::optional<int64_t> integerOf(int64_t row, KernelColumns::Column column) const;
  double durationOf(int64_t row) const;

  const formats::Sheet& sheet_;
  TableKind kind_;
  KernelColumns columns_;
  formats::SheetNumbers numbers_;
};

}  // namespace batchscope::profiling
