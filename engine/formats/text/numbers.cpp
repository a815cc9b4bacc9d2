#include "engine/formats/text/numbers.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include <fmt/core.h>

#include "engine/core/names.h"
#include "engine/core/text.h"

namespace batchscope::formats {
namespace {

/// from_chars gives no value past a double's range, where Python gives infinity or zero.
double beyondRange(std::string_view text) {
  const bool tiny = text.find("e-") != std::string_view::npos ||
                    text.find("E-") != std::string_view::npos ||
                    (text.find_first_of("eE") == std::string_view::npos &&
                     text.find('.') < text.find_first_of("123456789"));
  const double magnitude = tiny ? 0 : std::numeric_limits<double>::infinity();
  return text.starts_with('-') ? -magnitude : magnitude;
}

}  // namespace

std::optional<Value> parseNumber(std::string_view text, Tree& tree) {
  if (const std::optional<int64_t> integer = parseInteger(text)) {
    return *integer;
  }
  if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  if (names::isIndex(text.substr(text.starts_with('-') ? 1 : 0))) {
    return tree.add(std::string(text));
  }

  double real = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), real);
  if (error == std::errc::invalid_argument || end != text.end()) {
    return std::nullopt;
  }
  return error == std::errc::result_out_of_range ? beyondRange(text) : real;
}

Value integerOfBytes(std::string_view bytes, Tree& tree) {
  // Finding the digits takes quadratic time.
  constexpr size_t longest = 512;
  if (bytes.size() > longest) {
    return tree.add(fmt::format("<integer of {} bytes>", bytes.size()));
  }
  const bool negative = !bytes.empty() && static_cast<uint8_t>(bytes.back()) >= 0x80;
  if (bytes.size() <= sizeof(int64_t)) {
    int64_t value = negative ? -1 : 0;
    std::ranges::copy(bytes, reinterpret_cast<char*>(&value));
    return value;
  }

  std::string digits = "0";  // The least significant digit comes first.
  const auto multiplyAndAdd = [&digits](int factor, int carry) {
    for (char& digit : digits) {
      carry += (digit - '0') * factor;
      digit = static_cast<char>('0' + carry % 10);
      carry /= 10;
    }
    for (; carry > 0; carry /= 10) {
      digits += static_cast<char>('0' + carry % 10);
    }
  };
  for (size_t index = bytes.size(); index-- > 0;) {
    multiplyAndAdd(256, static_cast<uint8_t>(negative ? ~bytes[index] : bytes[index]));
  }
  multiplyAndAdd(1, negative ? 1 : 0);
  digits += negative ? "-" : "";
  std::ranges::reverse(digits);
  return parseNumber(digits, tree).value_or(Value());
}

}  // namespace batchscope::formats
