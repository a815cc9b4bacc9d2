#include "widgets/common/natural_order.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "engine/core/natural_order.h"
#include "engine/formats/text/sheet_numbers.h"

namespace batchscope::widgets {

bool isNaturallyBefore(std::string_view a, std::string_view b) {
  const std::optional<double> first = formats::parseDecimal(a);
  const std::optional<double> second = formats::parseDecimal(b);
  if (first || second) {
    return std::tuple(!first, first, a) < std::tuple(!second, second, b);
  }
  return NaturalOrder()(a, b);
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
