#include "engine/core/natural_order.h"

#include <algorithm>
#include <tuple>

namespace batchscope {
namespace {

bool isDigit(char letter) {
  return letter >= '0' && letter <= '9';
}

/// Takes a run of digits, or one other character, off the front, and returns what it sorts by.
auto takePiece(std::string_view& text) {
  const auto digits = static_cast<size_t>(std::ranges::find_if_not(text, isDigit) - text.begin());
  std::string_view piece = text.substr(0, std::max<size_t>(digits, 1));
  text.remove_prefix(piece.size());
  const bool endsFolder = piece == "/";
  piece.remove_prefix(std::min(piece.find_first_not_of('0'), piece.size()));
  return std::tuple(!endsFolder, digits == 0, piece.size(), piece);
}

}  // namespace

bool NaturalOrder::operator()(std::string_view a, std::string_view b) const {
  // Paths share long starts, in which there is nothing to compare.
  auto shared = static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  while (shared > 0 && isDigit(a[shared - 1])) {
    --shared;
  }
  std::string_view first = a.substr(shared);
  std::string_view second = b.substr(shared);
  while (!first.empty() && !second.empty()) {
    if (const auto order = takePiece(first) <=> takePiece(second); std::is_neq(order)) {
      return std::is_lt(order);
    }
  }
  return first.empty() && second.empty() ? a < b : first.empty();
}

}  // namespace batchscope
