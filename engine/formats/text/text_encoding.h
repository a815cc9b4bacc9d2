#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace batchscope::formats {

/// Whether a file that starts with `head` may be text.
bool mayBeText(std::string_view head);

inline bool isLfsPointer(std::string_view head) {
  return head.starts_with("version https://git-lfs");
}

/// A text file as UTF-8 without a byte-order mark. It may be UTF-8, or UTF-16 with such a mark, as
/// PowerShell writes. Throws Error, naming the line, for anything else.
std::string decodeText(std::string bytes);

/// "line 3, column 14", both counted from 1.
std::string placeInText(std::string_view text, size_t offset);

}  // namespace batchscope::formats
