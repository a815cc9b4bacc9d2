#include "engine/profiling/loading/column_names.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "engine/core/text.h"
#include "engine/profiling/word_list.h"

namespace batchscope::profiling {
namespace {

/// Returns the unit that a word spells, or an empty text.
std::string_view unitSpeltBy(std::string_view word) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 4> spellings{{
      {"ns", "ns nsec nsecs nanos nsecond nanosecond nanoseconds"},
      {"us", "us usec usecs micros usecond microsecond microseconds"},
      {"ms", "ms msec msecs millis msecond millisecond milliseconds"},
      {"s", "s sec secs second seconds"},
  }};
  for (const auto& [unit, spelt] : spellings) {
    if (isListedWord(word, spelt)) {
      return unit;
    }
  }
  return {};
}

/// Returns "min" or "h" if a word spells that unit out. A bare min more often means the minimum.
std::string_view longUnitSpeltBy(std::string_view word) {
  if (isListedWord(word, "mins minute minutes")) {
    return "min";
  }
  return isListedWord(word, "hr hrs hour hours") ? "h" : "";
}

/// Returns whether a text ends in a word such as p50. A bare number such as 100 is a value, and the
/// unit after it is not that of the column.
bool endsInNumberedWord(std::string_view text) {
  const size_t letter = text.find_last_not_of("0123456789");
  return letter != std::string_view::npos && letter + 1 < text.size() && text[letter] != ' ';
}

/// Returns a column's name in lower case, with a space between any two of its words. A slash is a
/// word too. Words also part within timeMs, p50ms and 耗时ms.
std::string withSpacedWords(std::string_view column) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 10> rewordings{{
      {"µ", " u"},
      {"μ", " u"},
      {"纳秒", " ns "},
      {"微秒", " us "},
      {"毫秒", " ms "},
      {"每", " per "},
      {"秒", " s "},
      {"时", " time "},
      {"/", " / "},
      {"／", " / "},
  }};
  // Characters from here on are those of East Asia, whose words have no spaces between them.
  constexpr char32_t firstWide = 0x2e80;
  std::string spaced;
  while (!column.empty()) {
    const auto* const reworded = std::ranges::find_if(
        rewordings, [column](const auto& pair) { return column.starts_with(pair.first); });
    if (reworded != rewordings.end()) {
      spaced += reworded->second;
      column.remove_prefix(reworded->first.size());
      continue;
    }
    const auto [character, length] = nextUtf8(column);
    const auto letter = static_cast<unsigned char>(column.front());
    const auto last = static_cast<unsigned char>(spaced.empty() ? ' ' : spaced.back());
    if (character >= firstWide || std::ispunct(letter) != 0) {
      spaced += ' ';
    } else {
      const bool startsWord = (std::isupper(letter) != 0 && std::islower(last) != 0) ||
                              (std::isalpha(letter) != 0 && endsInNumberedWord(spaced));
      spaced.append(startsWord ? " " : "").append(column.substr(0, length));
    }
    column.remove_prefix(length);
  }
  return lowerCase(spaced);
}

/// Returns whether the unit at that index divides an amount, as in tokens/s or tok_s. In time/s it
/// is that of the values, as physicists write it.
bool isOfRate(const std::vector<std::string_view>& words, size_t index) {
  const auto isTimeWord = [](std::string_view word) {
    return isListedWord(word, "t time latency duration elapsed runtime ttft tpot zeit dauer");
  };
  constexpr std::string_view amounts =
      "tokens toks tok it iters samples steps images imgs img frames requests reqs req bytes kb mb "
      "gb tb flop flops gflop gflops tflop tflops ops";
  const bool isOfPlainSeconds =
      unitSpeltBy(words[index]) == "s" && std::ranges::none_of(words, isTimeWord);
  if (index == 0 || words[index - 1] == "per") {
    return index > 0;
  }
  if (words[index - 1] != "/") {
    return isOfPlainSeconds && isListedWord(words[index - 1], amounts) &&
           std::ranges::count(words, "per") == 0;
  }
  const std::string_view amount = index > 1 ? words[index - 2] : "";
  return isOfPlainSeconds || isListedWord(amount, amounts) || amount == "b";
}

/// Returns the last unit that a name has, of those that divide an amount or of the others. Minutes
/// and hours count only if it has no shorter one, since latency_ms_last_hour is in ms.
std::string_view lastUnitIn(std::string_view column, bool ofRate) {
  const std::string spaced = withSpacedWords(column);
  const std::vector<std::string_view> words = splitAtAny(spaced, " ");
  for (const auto speltBy : {unitSpeltBy, longUnitSpeltBy}) {
    for (size_t index = words.size(); index-- > 0;) {
      if (const std::string_view unit = speltBy(words[index]);
          !unit.empty() && isOfRate(words, index) == ofRate) {
        return unit;
      }
    }
  }
  return {};
}

bool hasListedWord(std::string_view column, std::string_view list) {
  const std::string spaced = withSpacedWords(column);
  return std::ranges::any_of(splitAtAny(spaced, " "),
                             [list](std::string_view word) { return isListedWord(word, list); });
}

}  // namespace

std::string_view unitStatedIn(std::string_view text) {
  return lastUnitIn(text, false);
}

std::string_view unitInName(std::string_view column) {
  const std::string_view unit = unitStatedIn(column);
  return unit.empty() ? "us" : unit;
}

bool hintsAtOtherUnit(std::string_view column) {
  return unitStatedIn(column).empty() &&
         hasListedWord(column, "min h day days ps picoseconds cycles ticks clocks");
}

bool namesRate(std::string_view column) {
  return unitStatedIn(column).empty() &&
         (!lastUnitIn(column, true).empty() ||
          hasListedWord(column,
                        "tflops gflops pflops flops tops gbps mbps gibps bw busbw algbw bandwidth "
                        "throughput qps rps tps fps speedup mfu"));
}

bool namesRepeat(std::string_view column) {
  return hasListedWord(column,
                       "run rep repeat repetition trial attempt iter iteration sample launch seed "
                       "index id note notes comment date timestamp");
}

bool namesTime(std::string_view column) {
  // By itself, s is more often a sequence's length than seconds, and an hour is part of a date.
  const bool hasUnit = unitStatedIn(column).ends_with('s') && lowerCase(column) != "s";
  return (hasUnit || hasListedWord(column, "time latency duration elapsed runtime")) &&
         !namesRate(column) &&
         !hasListedWord(column, "std stddev stdev var err error start end stamp timestamp unit") &&
         column.find('%') == std::string_view::npos;
}

double inMicroseconds(double time, std::string_view unit) {
  if (unit == "ns") {
    return time / 1e3;
  }
  if (unit == "ms") {
    return time * 1e3;
  }
  if (unit == "min" || unit == "h") {
    return time * (unit == "h" ? 3600e6 : 60e6);
  }
  return unit == "s" ? time * 1e6 : time;
}

}  // namespace batchscope::profiling
