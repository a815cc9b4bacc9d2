#include "engine/formats/numbers.h"

#include <charconv>
#include <limits>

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

}  // namespace batchscope::formats
