#include "engine/page/html.h"

#include "engine/core/text.h"
#include "engine/page/style.h"

namespace batchscope::page {

std::string Html::escaped(std::string_view text, size_t mostBytes) {
  std::string markup;
  for (const char byte : printable(repairUtf8(text.substr(0, mostBytes)))) {
    markup += std::string_view("&<>\"'").find(byte) != std::string_view::npos
                  ? fmt::format("&#{};", int{byte})
                  : std::string(1, byte);
  }
  return text.size() > mostBytes ? markup + "…" : markup;
}

Html Html::ofLines(std::string_view text, size_t mostBytes) {
  Html lines;
  std::string_view rest = text.substr(0, mostBytes);
  for (size_t end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
    lines.markup_ += escaped(rest.substr(0, end), mostBytes) + "<i>↵</i>\n";
    rest.remove_prefix(end + 1);
  }
  lines.markup_ += escaped(rest, mostBytes) + (text.size() > mostBytes ? "…" : "");
  return lines;
}

Html Html::addressOfPng(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  Html address("data:image/png;base64,");
  for (size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view group = bytes.substr(first, 3);
    uint32_t bits = 0;
    for (size_t place = 0; place < group.size(); ++place) {
      bits |= uint32_t{static_cast<uint8_t>(group[place])} << (16 - 8 * place);
    }
    for (size_t place = 0; place < 4; ++place) {
      address.markup_ += place <= group.size() ? digits[bits >> (18 - 6 * place) & 63U] : '=';
    }
  }
  return address;
}

Html Html::styleSheet() {
  Html rules;
  rules.markup_ = styleRules;
  return rules;
}

}  // namespace batchscope::page
