#include "engine/profiling/loading/row_parser.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/profiling/ascend.h"
#include "engine/profiling/loading/table_building.h"

namespace batchscope::profiling {
namespace {

constexpr std::array<std::string_view, 3> durationNames{
    "average duration(us)", "profiling average duration(us)", "duration(us)"};

/// Unlike splitAtAny, this keeps the empty parts.
std::vector<std::string_view> trimmedParts(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t begin = 0; begin <= text.size();) {
    const size_t end = std::min(text.find(separator, begin), text.size());
    parts.push_back(trimmed(text.substr(begin, end - begin)));
    begin = end + 1;
  }
  return parts;
}

}  // namespace

bool isDurationColumn(std::string_view name) {
  return std::ranges::count(durationNames, name) > 0;
}

KernelColumns::KernelColumns(const formats::Sheet& sheet)
    : inputs{sheet.columnNamed("Input Shapes"), sheet.columnNamed("Input Data Types"),
             sheet.columnNamed("Input Formats")},
      outputs{sheet.columnNamed("Output Shapes"), sheet.columnNamed("Output Data Types"),
              sheet.columnNamed("Output Formats")},
      messageBytes(sheet.columnNamed("message_bytes")),
      devices(sheet.columnNamed("num_devices")),
      tier(sheet.columnNamed("topology_tier")),
      epSize(sheet.columnNamed("EP Size")),
      length(sheet.columnNamed("Runtime avg_seq_len")),
      sparseMode(sheet.columnNamed("Runtime sparse_mode")),
      keyHeads(sheet.columnNamed("Runtime num_key_value_heads")),
      layout(sheet.columnNamed("Runtime input_layout")) {
  if (!length) {
    length = sheet.columnNamed("avg_seq_len");
  }
  for (const std::string_view name : durationNames) {
    if (const Column column = sheet.columnNamed(name)) {
      durations.push_back(*column);
    }
  }
}

std::vector<size_t> KernelColumns::holdingNumbers() const {
  std::vector<size_t> all = durations;
  for (const Column& column : {messageBytes, devices, tier, epSize, length, sparseMode, keyHeads}) {
    if (column) {
      all.push_back(*column);
    }
  }
  return all;
}

RowParser::RowParser(const formats::Sheet& sheet, TableKind kind)
    : sheet_(sheet), kind_(kind), columns_(sheet), numbers_(sheet, columns_.holdingNumbers()) {}

KernelRow RowParser::parse(int64_t row) const {
  KernelRow parsed{.number = row,
                   .microseconds = durationOf(row),
                   .inputs = operandsOf(row, columns_.inputs),
                   .outputs = operandsOf(row, columns_.outputs),
                   .messageBytes = integerOf(row, columns_.messageBytes),
                   .devices = integerOf(row, columns_.devices),
                   .tier = integerOf(row, columns_.tier),
                   .epSize = integerOf(row, columns_.epSize),
                   .length = integerOf(row, columns_.length),
                   .sparseMode = integerOf(row, columns_.sparseMode),
                   .keyHeads = integerOf(row, columns_.keyHeads)};
  if (columns_.layout && !sheet_.cell(row, *columns_.layout).empty()) {
    parsed.layout = sheet_.cell(row, *columns_.layout);
  }
  for (Operand& input : parsed.inputs) {
    if (!ascend::undoBlocking(input)) {
      rejectCell(sheet_, row, columns_.inputs.shapes.value_or(0),
                 "a shape of rank 4 or more for each " + input.format + " input");
    }
  }
  if (kind_ == TableKind::Communication && !parsed.devices) {
    rejectCell(sheet_, row, columns_.devices.value_or(0), "a number");
  }
  if (kind_ == TableKind::Communication && parsed.messageBytes.value_or(-1) < 0) {
    rejectCell(sheet_, row, columns_.messageBytes.value_or(0), "a number of 0 or more");
  }
  return parsed;
}

std::vector<std::string_view> RowParser::slotsOf(int64_t row, KernelColumns::Column column) const {
  std::string_view cell = column ? sheet_.cell(row, *column) : std::string_view();
  // Profilers quote these cells once too often.
  cell.remove_prefix(std::min(cell.find_first_not_of('"'), cell.size()));
  cell = trimmed(cell.substr(0, cell.find_last_not_of('"') + 1));
  return trimmedParts(cell == "N/A" ? "" : cell, ';');
}

Shape RowParser::shapeOf(std::string_view slot, int64_t row, size_t column) const {
  Shape shape;
  for (const std::string_view part : trimmedParts(slot, ',')) {
    const int64_t size = names::isIndex(part) ? parseInteger(part).value_or(-1) : -1;
    if (size < 0 || size > largestProduct) {
      rejectCell(sheet_, row, column, "a list of shapes such as 8,64;64");
    }
    shape.push_back(size);
  }
  return shape;
}

std::vector<Operand> RowParser::operandsOf(int64_t row,
                                           const KernelColumns::Tensors& columns) const {
  const std::vector<std::string_view> shapes = slotsOf(row, columns.shapes);
  const std::vector<std::string_view> dtypes = slotsOf(row, columns.dtypes);
  const std::vector<std::string_view> formats = slotsOf(row, columns.formats);
  const size_t tensors = shapes.size() - std::ranges::count(shapes, "");

  std::vector<Operand> operands;
  for (size_t slot = 0; slot < shapes.size(); ++slot) {
    // Some profilers leave the empty slots out of the other lists, and some keep them.
    const auto partnerIn = [&](const std::vector<std::string_view>& list,
                               std::string_view missing) {
      const size_t place = list.size() == tensors ? operands.size() : slot;
      return std::string(place < list.size() && !list[place].empty() ? list[place] : missing);
    };
    if (!shapes[slot].empty()) {
      operands.push_back({shapeOf(shapes[slot], row, columns.shapes.value_or(0)),
                          partnerIn(dtypes, ""), partnerIn(formats, "ND")});
    }
  }
  return operands;
}

std::optional<int64_t> RowParser::integerOf(int64_t row, KernelColumns::Column column) const {
  if (!column || sheet_.cell(row, *column).empty()) {
    return std::nullopt;
  }
  const double value = numbers_.parse(sheet_.cell(row, *column)).value_or(HUGE_VAL);
  if (std::abs(value) > static_cast<double>(largestProduct)) {
    rejectCell(sheet_, row, *column, "a number");
  }
  return static_cast<int64_t>(value);
}

double RowParser::durationOf(int64_t row) const {
  for (const size_t column : columns_.durations) {
    const std::string_view cell = sheet_.cell(row, column);
    const double value = cell.empty() ? 0 : numbers_.parse(cell).value_or(-1);
    if (value < 0) {
      rejectCell(sheet_, row, column, "a time of 0 or more");
    }
    if (value > 0) {
      return value;
    }
  }
  return 0;
}

}  // namespace batchscope::profiling
