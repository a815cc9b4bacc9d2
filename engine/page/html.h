// Markup in which users' text cannot become anything but text.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include <fmt/format.h>

namespace batchscope::page {

class Html {
 public:
  Html() = default;

  /// Fills each {} of a pattern. Numbers and Html go in as they are, and any other text is escaped.
  /// The pattern is an array, so that only a literal can be one.
  template <size_t Size, class... Values>
  explicit Html(const char (&pattern)[Size], const Values&... values)
      : markup_(fmt::format(fmt::runtime(pattern), safe(values)...)) {}

  /// Escapes a text of tokens, and makes its line ends visible. Past `mostBytes` it is cut.
  static Html ofLines(std::string_view text, size_t mostBytes);

  /// Returns a data: URL that holds the bytes of a PNG file.
  static Html addressOfPng(std::string_view bytes);

  /// Returns the rules of the page's style.
  static Html styleSheet();

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }

  const std::string& markup() const { return markup_; }

  bool empty() const { return markup_.empty(); }

 private:
  /// A longer text is cut. No name or message needs more than this.
  static constexpr size_t mostBytesOfText = 2000;

  static std::string escaped(std::string_view text, size_t mostBytes);

  template <class Value>
  static auto safe(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
      return value;
    } else if constexpr (std::is_same_v<Value, Html>) {
      return std::string_view(value.markup_);
    } else {
      return escaped(value, mostBytesOfText);
    }
  }

  std::string markup_;
};

}  // namespace batchscope::page
