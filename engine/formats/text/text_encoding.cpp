#include "engine/formats/text/text_encoding.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace batchscope::formats {
namespace {

constexpr std::string_view utf8Mark = "\xef\xbb\xbf";
constexpr std::string_view utf16LittleMark = "\xff\xfe";
constexpr std::string_view utf16BigMark = "\xfe\xff";

bool isUtf16(std::string_view bytes) {
  return bytes.starts_with(utf16LittleMark) || bytes.starts_with(utf16BigMark);
}

std::string fromUtf16(std::string_view bytes) {
  const size_t highByte = bytes.starts_with(utf16BigMark) ? 0 : 1;
  const auto unitAt = [&](size_t offset) -> char32_t {
    return static_cast<uint8_t>(bytes[offset + highByte]) * 256U +
           static_cast<uint8_t>(bytes[offset + 1 - highByte]);
  };

  std::string text;
  for (size_t offset = 2; offset + 2 <= bytes.size(); offset += 2) {
    char32_t character = unitAt(offset);
    const char32_t next = offset + 4 <= bytes.size() ? unitAt(offset + 2) : 0;
    if ((character & 0xfc00U) == 0xd800 && (next & 0xfc00U) == 0xdc00) {
      character = 0x10000 + ((character & 0x3ffU) << 10U) + (next & 0x3ffU);
      offset += 2;
    }
    appendUtf8(text, character);
  }
  return text;
}

}  // namespace

bool mayBeText(std::string_view head) {
  const auto isBinary = [](char byte) { return byte >= 0 && byte < '\t'; };
  return isUtf16(head) || std::ranges::none_of(head, isBinary);
}

std::string decodeText(std::string bytes) {
  std::string text = isUtf16(bytes) ? fromUtf16(bytes) : std::move(bytes);
  size_t marks = 0;
  while (std::string_view(text).substr(marks).starts_with(utf8Mark)) {
    marks += utf8Mark.size();
  }
  text.erase(0, marks);
  for (size_t offset = 0; offset < text.size();) {
    const Utf8Step step = nextUtf8(std::string_view(text).substr(offset));
    if (step.character.value_or(0) == 0) {
      fail("is not UTF-8 or UTF-16 text (see {}). Save it as UTF-8.", placeInText(text, offset));
    }
    offset += step.length;
  }
  return text;
}

std::string placeInText(std::string_view text, size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return fmt::format("line {}, column {}", std::ranges::count(before, '\n') + 1,
                     characterCount(before.substr(before.rfind('\n') + 1)) + 1);
}

}  // namespace batchscope::formats
