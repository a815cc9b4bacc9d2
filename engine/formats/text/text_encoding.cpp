#include "engine/formats/text/text_encoding.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace batchscope::formats {
namespace {

using namespace std::string_view_literals;

/// The mark of UTF-32LE starts with that of UTF-16LE, and so comes first.
constexpr std::array<std::pair<std::string_view, const char*>, 4> wideEncodings{{
    {"\xff\xfe\0\0"sv, "UTF-32LE"},
    {"\0\0\xfe\xff"sv, "UTF-32BE"},
    {"\xff\xfe", "UTF-16LE"},
    {"\xfe\xff", "UTF-16BE"},
}};

/// The byte-order mark is converted too, and comes out as that of UTF-8.
std::string convertedToUtf8(std::string bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    fail("is {} text, which this system cannot convert. Save it as UTF-8.", encoding);
  }
  const std::unique_ptr<void, int (*)(iconv_t)> closer(converter, iconv_close);

  // Two bytes of UTF-16 become three at most, and no other unit grows.
  std::string text(bytes.size() / 2 * 3, '\0');
  char* from = bytes.data();
  char* to = text.data();
  size_t left = bytes.size();
  size_t room = text.size();
  // A text that ends within a character (EINVAL) is cut off, which its own parser will tell.
  const bool isInvalid =
      iconv(converter, &from, &left, &to, &room) == static_cast<size_t>(-1) && errno != EINVAL;
  text.resize(text.size() - room);
  if (isInvalid) {
    const std::string_view before = std::string_view(text).substr(utf8Mark.size());
    fail("is not the {} text that it claims to be (see {}). Save it as UTF-8.", encoding,
         placeInText(before, before.size()));
  }
  return text;
}

}  // namespace

const char* wideEncodingOf(std::string_view head) {
  for (const auto& [mark, encoding] : wideEncodings) {
    if (head.starts_with(mark)) {
      return encoding;
    }
  }
  return nullptr;
}

bool mayBeText(std::string_view head) {
  const auto isBinary = [](char byte) { return byte >= 0 && byte < '\t'; };
  return wideEncodingOf(head) != nullptr || std::ranges::none_of(head, isBinary);
}

std::string decodeUnchecked(std::string bytes) {
  const char* encoding = wideEncodingOf(bytes);
  std::string text =
      encoding != nullptr ? convertedToUtf8(std::move(bytes), encoding) : std::move(bytes);
  size_t marks = 0;
  while (std::string_view(text).substr(marks).starts_with(utf8Mark)) {
    marks += utf8Mark.size();
  }
  text.erase(0, marks);
  return text;
}

std::optional<size_t> firstBadByte(std::string_view text) {
  for (size_t offset = 0; offset < text.size();) {
    if (static_cast<int8_t>(text[offset]) > 0) {
      ++offset;
      continue;
    }
    const Utf8Step step = nextUtf8(text.substr(offset));
    if (step.character.value_or(0) == 0) {
      return offset;
    }
    offset += step.length;
  }
  return std::nullopt;
}

void requireUtf8(std::string_view text) {
  if (const std::optional<size_t> offset = firstBadByte(text)) {
    fail("is not UTF-8 or UTF-16 text (see {}). Save it as UTF-8.", placeInText(text, *offset));
  }
}

std::string decodeText(std::string bytes) {
  std::string text = decodeUnchecked(std::move(bytes));
  requireUtf8(text);
  return text;
}

std::vector<std::string_view> filledLinesOf(std::string_view text) {
  std::vector<std::string_view> lines = splitAtAny(text, "\r\n");
  std::erase_if(lines, [](std::string_view line) { return trimmed(line).empty(); });
  return lines;
}

std::string placeInText(std::string_view text, size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return fmt::format("line {}, column {}", std::ranges::count(before, '\n') + 1,
                     characterCount(before.substr(before.rfind('\n') + 1)) + 1);
}

}  // namespace batchscope::formats
