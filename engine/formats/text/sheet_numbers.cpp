#include "engine/formats/text/sheet_numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"

namespace batchscope::formats {
namespace {

/// "1,234" or "12,345,678.9", with a comma as `mark`.
bool isInThousands(std::string_view cell, char mark) {
  return isWholeInThousands(cell.substr(0, cell.find(mark == ',' ? '.' : ',')), mark);
}

std::optional<double> parseWithMarks(std::string_view cell, char thousandsMark) {
  std::string plain(cell);
  if (isInThousands(cell, thousandsMark)) {
    std::erase(plain, thousandsMark);
  }
  std::ranges::replace(plain, ',', '.');
  return parseDecimal(plain);
}

/// Whether the cell is a number in which `mark` cannot be parting thousands.
bool provesDecimalMark(std::string_view cell, char mark) {
  const char other = mark == ',' ? '.' : ',';
  const size_t place = cell.rfind(mark);
  if (place == std::string_view::npos || !parseWithMarks(cell, other)) {
    return false;
  }
  const std::string_view after = cell.substr(place + 1);
  return cell.find(other) < place || after.size() != 3 || !names::isIndex(after);
}

struct SheetCell {
  int64_t row;
  size_t column;
};

template <class Test>
std::optional<SheetCell> findCell(const Sheet& sheet, const std::vector<size_t>& columns,
                                  const Test& test) {
  std::vector<int64_t> soundRows;
  for (int64_t row = 0; row < sheet.rowCount(); ++row) {
    if (!sheet.damageOf(row)) {
      soundRows.push_back(row);
    }
  }
  for (const size_t column : columns) {
    for (const int64_t row : soundRows) {
      if (test(sheet.cell(row, column))) {
        return SheetCell{row, column};
      }
    }
  }
  return std::nullopt;
}

/// The commas of a shape, such as "8,64", say nothing about numbers.
std::vector<size_t> columnsButShapes(const Sheet& sheet) {
  std::vector<size_t> columns;
  for (size_t column = 0; column < sheet.columns().size(); ++column) {
    if (lowerCase(sheet.columns()[column]).find("shape") == std::string::npos) {
      columns.push_back(column);
    }
  }
  return columns;
}

/// Throws Error if a cell such as 1.024 may as well be a thousand. Semicolons are a sign of a
/// spreadsheet that writes so. With tabs, it takes a column that has whole numbers besides.
void requirePlainPoints(const Sheet& sheet, const std::vector<size_t>& columns) {
  const auto isGrouped = [](std::string_view cell) { return isWholeInThousands(cell, '.'); };
  const auto isFraction = [&isGrouped](std::string_view cell) {
    return cell.find('.') != std::string_view::npos && parseDecimal(cell) && !isGrouped(cell);
  };
  if (findCell(sheet, columns, isFraction)) {
    return;
  }
  for (const size_t column : columns) {
    const std::optional<SheetCell> grouped = findCell(sheet, {column}, isGrouped);
    if (grouped && (sheet.separator() == ';' || findCell(sheet, {column}, names::isIndex))) {
      fail(
          "has {} at line {}, and nothing tells whether the points of column {} are decimal points "
          "or part thousands. Save the table with commas between its cells, and without thousands "
          "separators.",
          sheet.cell(grouped->row, column), sheet.lineOf(grouped->row), sheet.columns()[column]);
    }
  }
}

}  // namespace

bool isWholeInThousands(std::string_view text, char mark) {
  if (text.size() < 5 || text.size() % 4 == 0 || text.starts_with('0')) {
    return false;
  }
  for (size_t index = 0; index < text.size(); ++index) {
    const bool isBetweenGroups = (text.size() - index) % 4 == 0;
    if (isBetweenGroups ? text[index] != mark : !names::isIndex(text.substr(index, 1))) {
      return false;
    }
  }
  return true;
}

std::optional<double> parseDecimal(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && std::isfinite(value) ? std::optional(value)
                                                                           : std::nullopt;
}

SheetNumbers::SheetNumbers(const Sheet& sheet, const std::vector<size_t>& columns) {
  if (sheet.separator() == ',') {
    return;
  }
  const auto isProven = [&sheet](char mark, const std::vector<size_t>& witnesses) {
    return findCell(sheet, witnesses,
                    [mark](std::string_view cell) { return provesDecimalMark(cell, mark); })
        .has_value();
  };
  const std::optional<SheetCell> withComma = findCell(sheet, columns, [](std::string_view cell) {
    return cell.find(',') != std::string_view::npos && parseWithMarks(cell, ',');
  });
  // The columns that are read speak first, and the others only if those leave it open.
  const bool hasDecimalPoints = !withComma || isProven('.', columns);
  if (isProven(',', columns) ||
      (!isProven('.', columns) && isProven(',', columnsButShapes(sheet)))) {
    thousandsMark_ = '.';
  } else if (hasDecimalPoints) {
    requirePlainPoints(sheet, columns);
    thousandsMark_ = ',';
  } else {
    fail(
        "has {} at line {}, and nothing tells whether the commas of column {} are decimal commas "
        "or part thousands. Save the table with decimal points and without thousands separators.",
        sheet.cell(withComma->row, withComma->column), sheet.lineOf(withComma->row),
        sheet.columns()[withComma->column]);
  }
}

std::optional<double> SheetNumbers::parse(std::string_view cell) const {
  return thousandsMark_ ? parseWithMarks(cell, *thousandsMark_) : parseDecimal(cell);
}

}  // namespace batchscope::formats
