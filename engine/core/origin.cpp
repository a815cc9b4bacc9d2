#include "engine/core/origin.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <ranges>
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
constexpr std::array<std::string_view, 2> epochWords{"epoch", "ep"};
constexpr std::string_view decimalDigits = "0123456789";

struct NamedNumber {
  std::string word;  ///< These are the letters before the number, in lower case.
  int64_t value = 0;
  size_t offset = 0;
  size_t digits = 0;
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
      numbers.push_back({wordBefore(path.substr(0, start)), *value, start, end - start});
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

/// Returns the axis that the words before a number name, as "cp" and "cp_rank" do.
std::optional<RankName::Axis> axisOfNumber(std::string_view path, const NamedNumber& number) {
  using enum RankName::Axis;
  static constexpr std::array<std::pair<std::string_view, RankName::Axis>, 5> axisWords{
      {{"tp", Tensor}, {"cp", Context}, {"sp", Context}, {"dp", Data}, {"pp", Pipeline}}};
  constexpr std::string_view rank = "rank";
  std::string word = number.word;
  if (word.ends_with(rank)) {
    word = wordBefore(path.substr(0, lowerCase(path.substr(0, number.offset)).rfind(rank)));
  }
  const auto* found =
      std::ranges::find(axisWords, word, &std::pair<std::string_view, RankName::Axis>::first);
  return found != axisWords.end() ? std::optional(found->second) : std::nullopt;
}

/// Calls `use(number, axis)` for the number of the global rank, with no axis. If the path names no
/// global rank, it calls it for each number that is a rank along an axis.
template <class Use>
void visitRankNumbers(std::string_view path, const Use& use) {
  const std::vector<NamedNumber> numbers = numbersIn(path);
  for (const std::string_view word : rankWords) {
    for (const NamedNumber& number : std::views::reverse(numbers)) {
      if (number.word == word && !axisOfNumber(path, number)) {
        use(number, std::optional<RankName::Axis>());
        return;
      }
    }
  }
  for (const NamedNumber& number : numbers) {
    if (const std::optional<RankName::Axis> axis = axisOfNumber(path, number)) {
      use(number, axis);
    }
  }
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
    std::erase_if(numbers, [path, name = path.rfind('/') + 1](const NamedNumber& number) {
      return number.offset < name || axisOfNumber(path, number);
    });
    place.step = numbers.size() == 1 ? std::optional(numbers.front().value) : std::nullopt;
  }
  return place;
}

RankName rankInName(std::string_view path) {
  // No cluster has more ranks along one axis, and below this limit the ranks of all axes can be
  // multiplied without overflow.
  constexpr int64_t mostAlongAxis = 1 << 15;
  RankName rank;
  visitRankNumbers(path, [&rank](const NamedNumber& number, std::optional<RankName::Axis> axis) {
    if (number.value < (axis ? mostAlongAxis : INT32_MAX)) {
      (axis ? rank.along.at(*axis) : rank.global) = number.value;
    }
  });
  return rank;
}

std::string withRank(std::string_view path, const RankName& rank) {
  std::string renamed;
  size_t copied = 0;
  visitRankNumbers(path, [&](const NamedNumber& number, std::optional<RankName::Axis> axis) {
    renamed += path.substr(copied, number.offset - copied);
    if (const std::optional<int64_t> value = axis ? rank.along.at(*axis) : rank.global) {
      renamed += fmt::format("{:0{}}", *value, path[number.offset] == '0' ? number.digits : 1);
    }
    copied = number.offset + number.digits;
  });
  return renamed.append(path.substr(copied));
}

std::string seriesInName(std::string_view path) {
  std::string series = withRank(path, {});
  series.resize(
      std::min(series.find_first_of(decimalDigits, series.rfind('/') + 1), series.size()));
  const std::vector<NamedNumber> numbers = numbersIn(series);
  for (const NamedNumber& number : std::views::reverse(numbers)) {
    if (std::ranges::count(stepWords, number.word) + std::ranges::count(epochWords, number.word) >
        0) {
      series.erase(number.offset, number.digits);
    }
  }
  return series;
}

bool isNamedAsEvaluation(std::string_view path) {
  const std::string lower = lowerCase(path);
  return std::ranges::any_of(splitAtAny(lower, "/_-=. 0123456789"), [](std::string_view word) {
    return word == "val" || word == "dev" || word == "test" || word.starts_with("eval") ||
           word.starts_with("valid") || word.starts_with("predict");
  });
}

std::optional<int64_t> epochInName(std::string_view path) {
  std::vector<NamedNumber> numbers = numbersIn(path);
  return takeNamed(numbers, epochWords);
}

void SharedFolder::add(std::string_view path) {
  if (!shared_) {
    shared_ = path;
  }
  shared_->erase(std::ranges::mismatch(*shared_, path).in1, shared_->end());
}

}  // namespace batchscope
