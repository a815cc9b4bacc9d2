#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/formats/text/sheet.h"

namespace batchscope::formats {

/// Digits, with an optional sign, fraction and exponent. Never NaN or infinite.
std::optional<double> parseDecimal(std::string_view text);

/// Returns whether a text is a whole number whose thousands are parted by `mark`, as in "1,024".
bool isWholeInThousands(std::string_view text, char mark);

/// Reads numbers as one sheet spells them. Where commas do not part the cells, they may be the
/// decimal mark, and either mark may part thousands.
class SheetNumbers {
 public:
  /// `columns` are those that will be read. Throws Error, naming one of them, if nothing in the
  /// sheet tells what its commas or its points mean.
  SheetNumbers(const Sheet& sheet, const std::vector<size_t>& columns);

  std::optional<double> parse(std::string_view cell) const;

 private:
  std::optional<char> thousandsMark_;
};

}  // namespace batchscope::formats
