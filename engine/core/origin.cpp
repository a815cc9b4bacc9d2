#include "engine/core/origin.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "engine/core/text.h"

namespace batchscope {
namespace {

/// In each list, the surest word comes first.
constexpr std::array<std::string_view, 9> stepWords{
    "globalstep", "step", "steps", "iteration", "iter", "it", "batch", "checkpoint", "s"};
constexpr std::array<std::string_view, 8> rankWords{"globalrank", "rank", "r",   "dp",
                                                    "worker",     "proc", "gpu", "device"};
constexpr std::string_view decimalDigits = "0123456789";

struct NamedNumber {
  std::string word;  ///< These are the letters before the number, in lower case.
  int64_t value = 0;
  size_t offset = 0;
};

std::string wordBefore(std::string_view text) {
  if (!text.empty() && std::string_view("_-=. ").find(text.back()) != std::string_view::npos) {
    text.remove_suffix(1);
  }
  const auto first = std::ranges::find_if_not(
      text.rbegin(), text.rend(), [](unsigned char letter) { return std::isalpha(letter) != 0; });
  return lowerCase({first.base(), text.end()});
}

std::vector<NamedNumber> numbersIn(std::string_view path) {
  std::vector<NamedNumber> numbers;
  for (size_t end = 0, start = 0;
       (start = path.find_first_of(decimalDigits, end)) != std::string_view::npos;) {
    end = std::min(path.find_first_not_of(decimalDigits, start), path.size());
    if (const std::optional<int64_t> value = parseInteger(path.substr(start, end - start))) {
      numbers.push_back({wordBefore(path.substr(0, start)), *value, start});
    }
  }
  return numbers;
}

/// Takes the number that follows one of the words out of `numbers`. If two follow the same word,
/// the one nearer to the file counts.
std::optional<int64_t> takeNamed(std::vector<NamedNumber>& numbers,
                                 std::span<const std::string_view> words) {
  for (const std::string_view word : words) {
    const auto found =
        std::ranges::find_if(numbers.rbegin(), numbers.rend(),
                             [word](const NamedNumber& number) { return number.word == word; });
    if (found != numbers.rend()) {
      const int64_t value = found->value;
      numbers.erase(std::next(found).base());
      return value;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string Place::text() const {
  return fmt::format("{}{}{}", step ? "step " + grouped(*step) : "", step && rank ? ", " : "",
                     rank ? fmt::format("rank {}", *rank) : "");
}

Place placeInName(std::string_view path) {
  std::vector<NamedNumber> numbers = numbersIn(path);
  Place place{takeNamed(numbers, stepWords), takeNamed(numbers, rankWords)};
  if (!place.step) {
    std::erase_if(numbers, [name = path.rfind('/') + 1](const NamedNumber& number) {
      return number.offset < name;
    });
    place.step = numbers.size() == 1 ? std::optional(numbers.front().value) : std::nullopt;
  }
  return place;
}

}  // namespace batchscope
