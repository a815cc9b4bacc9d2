#include "tests/fuzz/line_mutator.h"

#include <algorithm>
#include <array>
#include <random>

#include <fmt/format.h>

#include "engine/check/areas.h"
#include "engine/core/text.h"

namespace batchscope::fuzz {
namespace {

using Line = std::vector<std::string>;

/// The values of a tensor follow its name, its dtype and its shape.
constexpr int64_t firstValue = 3;

std::vector<Line> linesOf(const std::string& input) {
  std::vector<Line> lines;
  for (const std::string_view line : splitAtAny(input, "\n")) {
    if (const auto words = splitAtAny(line, " "); words.size() >= 2) {
      lines.emplace_back(words.begin(), words.end());
    }
  }
  return lines;
}

class LineMutator {
 public:
  LineMutator(const std::string& input, uint64_t seed) : lines_(linesOf(input)), random_(seed) {}

  std::string mutate(const std::vector<std::string>& donors) {
    if (lines_.empty() || below(8) == 0) {
      const std::vector<Line> offered = linesOf(anyOf(donors));
      lines_.insert(lines_.begin(), anyOf(offered));
    } else if (const int64_t place = below(std::ssize(lines_)); below(16) == 0) {
      lines_.erase(lines_.begin() + place);
    } else if (std::ssize(lines_[place]) <= firstValue) {
      lines_[place].back() = anyValue();
    } else {
      changeTensor(lines_[place]);
    }
    std::string text;
    for (const Line& line : lines_) {
      text += fmt::format("{}\n", fmt::join(line, " "));
    }
    return text;
  }

 private:
  int64_t below(int64_t count) { return static_cast<int64_t>(random_() % count); }

  template <class List>
  List::value_type anyOf(const List& list) {
    return list[below(std::ssize(list))];
  }

  std::string anyValue() {
    return below(2) == 0
               ? std::to_string(below(12))
               : anyOf(std::array{"0", "1", "-1", "-100", "0.5", "a", "b", "c", "d", "e"});
  }

  void changeTensor(Line& line) {
    const auto value = line.begin() + firstValue + below(std::ssize(line) - firstValue);
    switch (below(8)) {
      case 0:
        addUnderAnotherName(line);
        break;
      case 1:
        line[1] = anyOf(std::array{"int64", "int32", "uint8", "bool", "float32", "bfloat16"});
        break;
      case 2:
        resizeAllLike(std::string(line[2]));
        break;
      case 3:
        std::rotate(line.begin() + firstValue, value, line.end());
        break;
      case 4:
        std::fill(value, value + below(line.end() - value) + 1, std::string(*value));
        break;
      default:
        *value = anyValue();
    }
  }

  /// A copy has the right shape for most roles.
  void addUnderAnotherName(Line line) {
    if (const auto& names = allAreas()[below(std::ssize(allAreas()))].names; !names.empty()) {
      line[0] = anyOf(names);
      lines_.insert(lines_.begin(), std::move(line));
    }
  }

  void resizeAllLike(const std::string& shape) {
    const std::string other = fmt::format("{},{}", 1 + below(4), below(40));
    for (Line& line : lines_) {
      if (line.size() > 2 && line[2] == shape) {
        line[2] = other;
      }
    }
  }

  std::vector<Line> lines_;
  std::mt19937_64 random_;
};

}  // namespace

std::string mutateLines(const std::string& input, const std::vector<std::string>& donors,
                        uint64_t seed) {
  return LineMutator(input, seed).mutate(donors);
}

}  // namespace batchscope::fuzz
