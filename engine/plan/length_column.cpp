#include "engine/plan/length_column.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/formats/text/sheet_numbers.h"

namespace batchscope::plan {
namespace {

std::optional<int64_t> wholeNumberIn(std::string_view cell, char thousandsMark) {
  const std::optional<double> number = formats::parseGrouped(cell, thousandsMark);
  constexpr double largestExact = 0x1p53;
  return number && *number == std::floor(*number) && std::abs(*number) <= largestExact
             ? std::optional(static_cast<int64_t>(*number))
             : std::nullopt;
}

/// What the cells of a column show about one mark that stands before three digits.
struct MarkEvidence {
  std::optional<int64_t> firstGrouped;  ///< This is the first row that the mark leaves in doubt.
  bool isDecimal = false;               ///< A cell such as 1024.000 proves a decimal mark.
  bool isThousands = false;             ///< A cell such as 1.024.000 proves a thousands separator.
  bool hasPlain = false;                ///< Some length other than 0 has no mark.
  bool hasPlainThousands = false;
  bool allEndInZeros = true;
  bool anyEndsInZero = false;
  size_t mostLeadingDigits = 0;

  void add(int64_t row, std::string_view cell, char mark) {
    isDecimal = isDecimal || formats::provesDecimalMark(cell, mark);
    if (names::isIndex(cell)) {
      hasPlain = hasPlain || cell != "0";
      hasPlainThousands = hasPlainThousands || cell.size() > 3;
    } else if (formats::isWholeInThousands(cell, mark)) {
      firstGrouped = firstGrouped.value_or(row);
      isThousands = isThousands || cell.find(mark) != cell.rfind(mark);
      allEndInZeros = allEndInZeros && cell.ends_with("000");
      anyEndsInZero = anyEndsInZero || cell.ends_with('0');
      mostLeadingDigits = std::max(mostLeadingDigits, cell.find(mark));
    }
  }

  /// Returns whether the cells show that the mark separates thousands. A number format with three
  /// decimals gives them to every cell, and any other format drops trailing zeros. And no mean
  /// length is as small as 1.024. `isUsual` says that files with this file's field separator mostly
  /// use the mark for thousands.
  bool showsThousands(bool isUsual) const {
    if (isThousands || (allEndInZeros && !hasPlain)) {
      return isThousands;
    }
    return isUsual ? hasPlain || mostLeadingDigits < 3
                   : !hasPlainThousands && (mostLeadingDigits == 1 || (hasPlain && anyEndsInZero));
  }
};

}  // namespace

bool LengthColumn::startsWithNumber() const {
  return sheet_.rowCount() > 0 && holdsLength(0);
}

bool LengthColumn::hasAnyNumber() const {
  return std::ranges::any_of(std::views::iota(int64_t{0}, sheet_.rowCount()),
                             [this](int64_t row) { return holdsLength(row); });
}

std::vector<int64_t> LengthColumn::wholeNumbers() const {
  std::vector<int64_t> numbers;
  for (int64_t row = 0; row < sheet_.rowCount(); ++row) {
    const std::optional<int64_t> number = wholeNumberIn(cellOf(row), usualMark());
    if (!number) {
      return {};
    }
    numbers.push_back(*number);
  }
  return numbers;
}

HostArray<int64_t> LengthColumn::read() const {
  const char mark = thousandsMark();
  HostArray<int64_t> lengths(sheet_.rowCount());
  for (int64_t row = 0; row < sheet_.rowCount(); ++row) {
    if (const auto damage = sheet_.damageOf(row); damage && sheet_.columns().size() > 1) {
      fail("has a damaged row at line {}: {}. Correct or remove it.", sheet_.lineOf(row), *damage);
    }
    const std::string cell = cellOf(row);
    const std::optional<int64_t> length = wholeNumberIn(cell, mark);
    if (!length) {
      fail("has \"{:.40}\" at line {} of the column {}, and lengths must be whole numbers.{}", cell,
           sheet_.lineOf(row), sheet_.columns()[column_],
           row == 0 && !formats::parseGrouped(cell, mark) ? " If that line gives units, remove it."
                                                          : "");
    }
    lengths[row] = *length;
  }
  return lengths;
}

std::string LengthColumn::cellOf(int64_t row) const {
  std::string cell(sheet_.cell(row, column_));
  for (size_t next = 1; sheet_.columns().size() == 1 && !sheet_.cell(row, next).empty(); ++next) {
    cell.append(1, sheet_.separator()).append(sheet_.cell(row, next));
  }
  return cell;
}

bool LengthColumn::holdsLength(int64_t row) const {
  const std::string cell = cellOf(row);
  return wholeNumberIn(cell, ',') || wholeNumberIn(cell, '.');
}

char LengthColumn::usualMark() const {
  return sheet_.separator() == ';' ? '.' : ',';
}

char LengthColumn::thousandsMark() const {
  for (const char mark : {',', '.'}) {
    MarkEvidence evidence;
    for (int64_t row = 0; row < sheet_.rowCount(); ++row) {
      evidence.add(row, cellOf(row), mark);
    }
    if (evidence.isDecimal) {
      return mark == ',' ? '.' : ',';
    }
    if (evidence.firstGrouped && !evidence.showsThousands(mark == usualMark())) {
      fail(
          "has {} at line {}, and nothing tells whether it has thousands or decimals. Save the "
          "lengths as plain whole numbers.",
          cellOf(*evidence.firstGrouped), sheet_.lineOf(*evidence.firstGrouped));
    }
    if (evidence.firstGrouped) {
      return mark;
    }
  }
  return usualMark();
}

}  // namespace batchscope::plan
