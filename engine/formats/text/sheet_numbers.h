#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/formats/text/sheet.h"

namespace batchscope::formats {

/// Reads digits with an optional sign, fraction and exponent. It never returns NaN or an infinity.
std::optional<double> parseDecimal(std::string_view text);

inline bool startsWithDigit(std::string_view cell) {
  return cell.find_first_of("0123456789") == 0;
}

/// Returns whether a text is a whole number whose thousands are parted by `mark`, as in "1,024".
bool isWholeInThousands(std::string_view text, char mark);

/// Reads a number whose thousands may be parted by `thousandsMark`, or by spaces or apostrophes. A
/// comma or a point that parts no thousands is the decimal mark.
std::optional<double> parseGrouped(std::string_view cell, char thousandsMark);

/// Returns whether a cell is a number in which `mark` cannot be parting thousands.
bool provesDecimalMark(std::string_view cell, char mark);

/// Reads numbers as one sheet spells them. Where commas do not part the cells, they may be the
/// decimal mark, and either mark may part thousands. Where they do, a quoted one parts thousands.
class SheetNumbers {
 public:
  /// `columns` are those that will be read. `sizes` are those among them that mostly hold whole
  /// numbers, so that the fractions of another column prove nothing about them. Throws Error,
  /// naming a column, if nothing in the sheet tells what its commas or its points mean.
  SheetNumbers(const Sheet& sheet, const std::vector<size_t>& columns,
               const std::vector<size_t>& sizes = {});

  std::optional<double> parse(std::string_view cell) const;

 private:
  std::optional<char> thousandsMark_;
  bool allowsDecimalComma_ = false;
};

}  // namespace batchscope::formats
