#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace batchscope::formats {

/// Returns whether a file that starts with `head` may be text.
bool mayBeText(std::string_view head);

inline bool isLfsPointer(std::string_view head) {
  return head.starts_with("version https://git-lfs");
}

inline constexpr std::string_view utf8Mark = "\xef\xbb\xbf";

inline std::string_view withoutUtf8Mark(std::string_view text) {
  return text.substr(text.starts_with(utf8Mark) ? utf8Mark.size() : 0);
}

/// Returns iconv's name for the UTF-16 or UTF-32 that a byte-order mark announces, or else null.
const char* wideEncodingOf(std::string_view head);

/// Returns a text file as UTF-8 without a byte-order mark. The file is read in the encoding that
/// its mark names, as PowerShell writes one, and as UTF-8 if it has none. Throws Error, naming the
/// line, for bytes that are no text in that encoding.
std::string decodeText(std::string bytes);

/// Does the same, but leaves in the text any bytes that are no UTF-8.
std::string decodeUnchecked(std::string bytes);

/// Returns the offset of the first byte that is NUL or no UTF-8, if there is one.
std::optional<size_t> firstBadByte(std::string_view text);

/// Throws Error, naming the line, if a text has such a byte.
void requireUtf8(std::string_view text);

/// Returns the lines of a text that are not blank.
std::vector<std::string_view> filledLinesOf(std::string_view text);

/// Returns a text such as "line 3, column 14", where both are counted from 1.
std::string placeInText(std::string_view text, size_t offset);

}  // namespace batchscope::formats
