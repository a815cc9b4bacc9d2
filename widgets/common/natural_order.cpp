#include "widgets/common/natural_order.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "engine/formats/sheet_numbers.h"

namespace batchscope::widgets {
namespace {

/// Takes a run of digits, or one other character, off the front.
std::string_view takePiece(std::string_view& text) {
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::string_view piece = text.substr(0, std::max<size_t>(digits, 1));
  text.remove_prefix(piece.size());
  return piece;
}

auto orderOfPiece(std::string_view piece) {
  const bool isNumber = piece.front() >= '0' && piece.front() <= '9';
  return std::tuple(!isNumber, piece.size(), piece);
}

}  // namespace

bool isNaturallyBefore(std::string_view a, std::string_view b) {
  const std::optional<double> first = formats::parseDecimal(a);
  const std::optional<double> second = formats::parseDecimal(b);
  if (first || second) {
    return std::tuple(!first, first, a) < std::tuple(!second, second, b);
  }
  while (!a.empty() && !b.empty()) {
    if (const auto order = orderOfPiece(takePiece(a)) <=> orderOfPiece(takePiece(b));
        std::is_neq(order)) {
      return std::is_lt(order);
    }
  }
  return !b.empty();
}

std::vector<int64_t> naturalRanks(const std::vector<std::string_view>& texts) {
  std::map<std::string_view, int64_t> rankOf;
  std::vector<std::string_view> distinct;
  for (const std::string_view text : texts) {
    if (rankOf.try_emplace(text).second) {
      distinct.push_back(text);
    }
  }
  std::ranges::sort(distinct, isNaturallyBefore);
  for (int64_t rank = 0; rank < std::ssize(distinct); ++rank) {
    rankOf[distinct[rank]] = rank;
  }
  std::vector<int64_t> ranks;
  ranks.reserve(texts.size());
  for (const std::string_view text : texts) {
    ranks.push_back(rankOf[text]);
  }
  return ranks;
}

}  // namespace batchscope::widgets
