#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace batchscope {

inline constexpr char32_t replacementCharacter = 0xfffd;

struct Utf8Step {
  std::optional<char32_t> character;
  size_t length = 0;  ///< It counts the bytes of the character, or of the maximal invalid subpart.
};

Utf8Step nextUtf8BeyondAscii(std::string_view text);

/// Reads the first character of a text, which must not be empty. It is inline because loading a
/// tokenizer calls it for each character of the vocabulary.
inline Utf8Step nextUtf8(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text.front());
  return lead < 0x80 ? Utf8Step{lead, 1} : nextUtf8BeyondAscii(text);
}

void appendUtf8(std::string& text, char32_t character);
bool isValidUtf8(std::string_view text);

/// Puts U+FFFD in place of what is not UTF-8.
std::string repairUtf8(std::string_view text);

std::string fromLatin1(std::string_view bytes);

/// Returns a text that is safe for one line of a terminal or a label. Control characters become
/// escapes such as `\n`.
std::string printable(std::string_view text);

/// Returns the number of characters in a UTF-8 text.
size_t characterCount(std::string_view text);

/// Counts the columns that a terminal gives a UTF-8 text: two for a wide character, such as 你 or
/// an emoji, and none for a combining one.
size_t columnsInTerminal(std::string_view text);

std::string_view trimmed(std::string_view text);

inline bool isAnyOf(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

/// Returns the text in lower case. Only ASCII letters change.
std::string lowerCase(std::string_view text);

/// Returns the text as a string literal of Python.
std::string pythonQuoted(std::string_view text);

/// Returns the text as one word of a shell, in quotes only if it needs them.
std::string shellQuoted(std::string_view text);

std::vector<std::string_view> splitAtAny(std::string_view text, std::string_view separators);
std::optional<int64_t> parseInteger(std::string_view text);

/// Returns the value of an environment variable, or an empty text if it is not set.
std::string_view environmentValue(const char* name);

/// Returns a number with commas between its thousands, as in "1,234,567".
std::string grouped(int64_t number);

/// Returns a count with its noun, as in "1 slot" or "2,048 slots".
std::string counted(int64_t number, std::string_view noun);

/// Returns a count with its noun and the words that go with it, as in "1 label is" or "3 labels
/// are".
std::string countedWith(int64_t count, std::string_view noun, std::string_view forOne,
                        std::string_view forSeveral);

/// Returns a text such as "12.5%". It is never "0%" or "100%" unless that is exact.
std::string percentage(int64_t part, int64_t whole);

/// Returns a text such as "about 3 min left".
std::string timeLeftText(double seconds);

/// Returns a text such as "a, b, c and 4 more".
std::string listed(const std::vector<std::string>& items, size_t most = 12);

/// Returns a noun with some numbers, as in "rank 3", "ranks 0 and 2" or "ranks 0 to 7 and 9".
std::string numbered(std::string_view noun, const std::vector<int64_t>& numbers);

}  // namespace batchscope
