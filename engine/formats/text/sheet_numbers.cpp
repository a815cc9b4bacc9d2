#include "engine/formats/text/sheet_numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"

namespace batchscope::formats {
namespace {

/// Returns whether `mark` parts the thousands of a cell, as a comma does in "1,234" and
/// "12,345,678.9".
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

/// Takes out the spaces or apostrophes that part the thousands of a cell, if it has any.
std::string withoutSpacedThousands(std::string_view cell) {
  std::string plain(cell);
  for (const std::string_view space : {"\u00a0", "\u202f"}) {
    for (size_t place = 0; (place = plain.find(space)) != std::string::npos;) {
      plain.erase(place + 1, space.size() - 1)[place] = ' ';
    }
  }
  for (const char mark : {' ', '\''}) {
    if (isWholeInThousands(std::string_view(plain).substr(0, plain.find_first_of(",.")), mark)) {
      std::erase(plain, mark);
    }
  }
  return plain;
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

[[noreturn]] void failOverCommas(const Sheet& sheet, const SheetCell& cell) {
  fail(
      "has {} at line {}, and nothing tells whether the commas of column {} are decimal commas "
      "or part thousands. Save the table with decimal points and without thousands separators.",
      sheet.cell(cell.row, cell.column), sheet.lineOf(cell.row), sheet.columns()[cell.column]);
}

/// Throws Error if a cell such as 1.024 may just as well mean 1024. In a file of semicolons it
/// always may, since spreadsheets that write those also write such points. In a file of tabs it may
/// only if its column also has plain whole numbers.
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

/// Throws Error if a column of sizes has a cell such as 1.024, and no fraction of its own to show
/// that `decimalMark` is one there too. A spreadsheet formats each column by itself.
void requirePlainSizes(const Sheet& sheet, const std::vector<size_t>& sizes, char decimalMark) {
  const auto isGrouped = [=](std::string_view cell) {
    return isWholeInThousands(cell, decimalMark);
  };
  const auto isFraction = [&](std::string_view cell) {
    return cell.find(decimalMark) != std::string_view::npos && !isGrouped(cell);
  };
  for (const size_t column : sizes) {
    const std::optional<SheetCell> grouped = findCell(sheet, {column}, isGrouped);
    if (grouped && !findCell(sheet, {column}, isFraction) &&
        (sheet.separator() == ';' || findCell(sheet, {column}, names::isIndex))) {
      fail(
          "has {} at line {}, and nothing tells whether the sizes in column {} have decimals or "
          "thousands. Save the table with commas between its cells, and without thousands "
          "separators.",
          sheet.cell(grouped->row, column), sheet.lineOf(grouped->row), sheet.columns()[column]);
    }
  }
}

/// Returns whether the quoted commas of a file of commas part thousands. They do not if any is a
/// decimal comma. Throws Error if no number without a comma shows how the file writes them.
bool hasQuotedThousands(const Sheet& sheet, const std::vector<size_t>& columns,
                        const std::vector<size_t>& sizes) {
  const auto isGrouped = [](std::string_view cell) {
    return isInThousands(cell, ',') && parseWithMarks(cell, ',');
  };
  const auto isFraction = [](std::string_view cell) { return provesDecimalMark(cell, ','); };
  if (!findCell(sheet, columns, isGrouped) || findCell(sheet, columns, isFraction)) {
    return false;
  }
  const auto hasPoint = [](std::string_view cell) { return provesDecimalMark(cell, '.'); };
  if (findCell(sheet, columns, hasPoint)) {
    return true;
  }
  for (const size_t column : columns) {
    const std::optional<SheetCell> grouped = findCell(sheet, {column}, isGrouped);
    if (grouped && std::ranges::count(sizes, column) == 0 &&
        !findCell(sheet, {column}, names::isIndex)) {
      failOverCommas(sheet, *grouped);
    }
  }
  return true;
}

}  // namespace

std::optional<double> parseGrouped(std::string_view cell, char thousandsMark) {
  if (cell.find_first_of("0123456789+-.") != 0) {
    return std::nullopt;
  }
  return parseWithMarks(withoutSpacedThousands(cell), thousandsMark);
}

bool provesDecimalMark(std::string_view cell, char mark) {
  const char other = mark == ',' ? '.' : ',';
  return cell.find(mark) != std::string_view::npos && parseWithMarks(cell, other) &&
         !isInThousands(cell.substr(cell.find_first_of("+-") == 0 ? 1 : 0), mark);
}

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

SheetNumbers::SheetNumbers(const Sheet& sheet, const std::vector<size_t>& columns,
                           const std::vector<size_t>& sizes)
    : allowsDecimalComma_(sheet.separator() != ',') {
  if (sheet.separator() == ',') {
    if (hasQuotedThousands(sheet, columns, sizes)) {
      thousandsMark_ = ',';
    }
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
  // The columns that are read decide. The others are consulted only if those leave it open.
  const bool hasDecimalPoints = !withComma || isProven('.', columns);
  if (isProven(',', columns) ||
      (!isProven('.', columns) && isProven(',', columnsButShapes(sheet)))) {
    thousandsMark_ = '.';
  } else if (hasDecimalPoints) {
    requirePlainPoints(sheet, columns);
    thousandsMark_ = ',';
  } else {
    failOverCommas(sheet, *withComma);
  }
  requirePlainSizes(sheet, sizes, thousandsMark_ == ',' ? '.' : ',');
}

std::optional<double> SheetNumbers::parse(std::string_view cell) const {
  const auto parsePlain = [this](std::string_view text) {
    return thousandsMark_ && (allowsDecimalComma_ || isInThousands(text, ','))
               ? parseWithMarks(text, *thousandsMark_)
               : parseDecimal(text);
  };
  const std::optional<double> number = parsePlain(cell);
  // Spreadsheets part thousands with no-break spaces. Plain ones may part the sizes of a shape.
  return number || !startsWithDigit(cell) || cell.find(' ') != std::string_view::npos
             ? number
             : parsePlain(withoutSpacedThousands(cell));
}

}  // namespace batchscope::formats
