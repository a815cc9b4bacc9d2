#include "engine/core/text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include <fmt/core.h>
#include <utf8proc.h>

namespace batchscope {
namespace {

/// Returns whether a character is a control. Controls move a terminal's cursor, and the
/// bidirectional ones reorder the text around them.
bool isUnprintable(char32_t character) {
  return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
         (character >= 0x2028 && character <= 0x202e) ||
         (character >= 0x2066 && character <= 0x2069);
}

std::string escapeOf(char32_t character) {
  switch (character) {
    case '\n':
      return "\\n";
    case '\r':
      return "\\r";
    case '\t':
      return "\\t";
    default:
      break;
  }
  const auto code = static_cast<uint32_t>(character);
  return code < 0x80 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
}

/// Quotes a text as $'...' with escapes, since a control character that is pasted into a terminal
/// would act even between plain quotes.
std::string quotedWithEscapes(std::string_view text) {
  std::string quoted = "$'";
  for (const char letter : text) {
    const auto byte = static_cast<uint8_t>(letter);
    if (byte < 0x20 || byte >= 0x7f) {
      quoted += letter == '\n' ? "\\n" : fmt::format("\\x{:02x}", byte);
    } else {
      quoted.append(letter == '\'' || letter == '\\' ? 1 : 0, '\\').append(1, letter);
    }
  }
  return quoted + '\'';
}

/// Returns a step of length 0 unless the text starts with a whole, valid character.
Utf8Step wholeCharacterAt(std::string_view text) {
  utf8proc_int32_t character = 0;
  const utf8proc_ssize_t length = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &character);
  return length > 0 ? Utf8Step{character, static_cast<size_t>(length)} : Utf8Step();
}

}  // namespace

Utf8Step nextUtf8BeyondAscii(std::string_view text) {
  if (const Utf8Step whole = wholeCharacterAt(text); whole.character) {
    return whole;
  }
  // Tokenizers put a single U+FFFD for all the bytes of a character that is cut off, and we must do
  // the same. Those are the longest prefix that more continuation bytes would make valid.
  for (size_t length = std::min<size_t>(text.size(), 3); length > 1; --length) {
    if (wholeCharacterAt(std::string(text.substr(0, length)) + "\x80\x80").character) {
      return {std::nullopt, length};
    }
  }
  return {std::nullopt, 1};
}

void appendUtf8(std::string& text, char32_t character) {
  const auto code = static_cast<utf8proc_int32_t>(character);
  std::array<utf8proc_uint8_t, 4> bytes{};
  const utf8proc_ssize_t length = utf8proc_encode_char(
      utf8proc_codepoint_valid(code) ? code : utf8proc_int32_t{replacementCharacter}, bytes.data());
  text.append(reinterpret_cast<const char*>(bytes.data()), length);
}

bool isValidUtf8(std::string_view text) {
  while (!text.empty()) {
    const Utf8Step step = nextUtf8(text);
    if (!step.character) {
      return false;
    }
    text.remove_prefix(step.length);
  }
  return true;
}

std::string repairUtf8(std::string_view text) {
  std::string repaired;
  while (!text.empty()) {
    const Utf8Step step = nextUtf8(text);
    appendUtf8(repaired, step.character.value_or(replacementCharacter));
    text.remove_prefix(step.length);
  }
  return repaired;
}

std::string fromLatin1(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    appendUtf8(text, static_cast<uint8_t>(byte));
  }
  return text;
}

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const Utf8Step step = nextUtf8(text);
    const char32_t character = step.character.value_or(replacementCharacter);
    if (isUnprintable(character)) {
      safe += escapeOf(character);
    } else {
      appendUtf8(safe, character);
    }
    text.remove_prefix(step.length);
  }
  return safe;
}

size_t characterCount(std::string_view text) {
  return std::ranges::count_if(
      text, [](char byte) { return (static_cast<uint8_t>(byte) & 0xc0U) != 0x80U; });
}

size_t columnsInTerminal(std::string_view text) {
  size_t columns = 0;
  while (!text.empty()) {
    const Utf8Step step = nextUtf8(text);
    columns += utf8proc_charwidth(
        static_cast<utf8proc_int32_t>(step.character.value_or(replacementCharacter)));
    text.remove_prefix(step.length);
  }
  return columns;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  const size_t first = text.find_first_not_of(space);
  return first == std::string_view::npos
             ? std::string_view()
             : text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return lower;
}

std::string pythonQuoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    quoted.append(letter == '"' || letter == '\\' ? 1 : 0, '\\').append(1, letter);
  }
  return quoted + '"';
}

std::string shellQuoted(std::string_view text) {
  const auto isPlain = [](unsigned char letter) {
    return (letter < 128 && std::isalnum(letter) != 0) ||
           std::string_view("_-./,=:+").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, isPlain)) {
    return std::string(text);
  }
  if (printable(text) != text) {
    return quotedWithEscapes(text);
  }
  std::string quoted = "'";
  for (const char letter : text) {
    quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  }
  return quoted + '\'';
}

std::vector<std::string_view> splitAtAny(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  size_t begin = text.find_first_not_of(separators);
  while (begin != std::string_view::npos) {
    const size_t end = text.find_first_of(separators, begin);
    parts.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return parts;
}

std::optional<int64_t> parseInteger(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::string_view environmentValue(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no thread sets any
  return value != nullptr ? value : "";
}

std::string grouped(int64_t number) {
  std::string digits = std::to_string(number);
  const int64_t first = number < 0 ? 1 : 0;
  for (int64_t place = std::ssize(digits) - 3; place > first; place -= 3) {
    digits.insert(digits.begin() + place, ',');
  }
  return digits;
}

std::string counted(int64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string countedWith(int64_t count, std::string_view noun, std::string_view forOne,
                        std::string_view forSeveral) {
  return fmt::format("{} {}", counted(count, noun), count == 1 ? forOne : forSeveral);
}

std::string percentage(int64_t part, int64_t whole) {
  if (part == 0 || part == whole) {
    return part == 0 ? "0%" : "100%";
  }
  const double percent = 100 * static_cast<double>(part) / static_cast<double>(whole);
  if (percent < 0.1 || (percent > 99.9 && part < whole)) {
    return percent < 0.1 ? "<0.1%" : ">99.9%";
  }
  return fmt::format("{:.1f}%", percent);
}

std::string timeLeftText(double seconds) {
  constexpr double minute = 60;
  constexpr double hour = 3600;
  if (seconds < 1.5 * minute) {
    return fmt::format("about {:.0f} s left", std::ceil(seconds));
  }
  return seconds < 1.5 * hour ? fmt::format("about {:.0f} min left", seconds / minute)
                              : fmt::format("about {:.1f} h left", seconds / hour);
}

std::string listed(const std::vector<std::string>& items, size_t most) {
  std::string text;
  for (size_t index = 0; index < std::min(items.size(), most); ++index) {
    text += (index == 0 ? "" : ", ") + items[index];
  }
  return items.size() > most ? fmt::format("{} and {} more", text, items.size() - most) : text;
}

std::string numbered(std::string_view noun, const std::vector<int64_t>& numbers) {
  constexpr size_t mostNamed = 8;
  std::vector<std::string> items;
  for (size_t first = 0; first < numbers.size();) {
    size_t last = first;
    while (last + 1 < numbers.size() && numbers[last + 1] - 1 == numbers[last]) {
      ++last;
    }
    last = last - first > 1 ? last : first;
    items.push_back(grouped(numbers[first]) +
                    (last > first ? " to " + grouped(numbers[last]) : ""));
    first = last + 1;
  }
  std::string closing;
  if (items.size() > 1 && items.size() <= mostNamed) {
    closing = " and " + items.back();
    items.pop_back();
  }
  return fmt::format("{}{} {}{}", noun, numbers.size() > 1 ? "s" : "", listed(items, mostNamed),
                     closing);
}

}  // namespace batchscope
