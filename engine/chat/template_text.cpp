#include "engine/chat/template_text.h"

#include <algorithm>

namespace batchscope::chat {
namespace {

bool mentions(std::string_view text, std::string_view part) {
  return !part.empty() && text.find(part) != std::string_view::npos;
}

std::string_view afterSpace(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

bool opensWithAny(std::string_view text, std::string_view letters) {
  return !text.empty() && letters.find(text.front()) != std::string_view::npos;
}

/// `rest` is what is left of a string literal in a template. This removes and returns the white
/// space that opens it, and goes on into any literal that is joined to it with + or ~.
std::string takeGap(std::string_view& rest) {
  std::string gap;
  while (true) {
    const std::string_view sign = opensWithAny(rest, "'\"") ? afterSpace(rest.substr(1)) : "";
    if (opensWithAny(rest, " \n") || rest.starts_with("\\n")) {
      gap += rest.front() == ' ' ? ' ' : '\n';
      rest.remove_prefix(rest.front() == '\\' ? 2 : 1);
    } else if (opensWithAny(sign, "+~") && opensWithAny(afterSpace(sign.substr(1)), "'\"")) {
      rest = afterSpace(sign.substr(1)).substr(1);
    } else {
      return gap;
    }
  }
}

/// Returns whether the text after a gap surely adds nothing to it.
bool endsGap(const Family& family, std::string_view rest) {
  if (!opensWithAny(rest, "'\"")) {
    return rest.starts_with("{%") ||
           std::ranges::any_of(family.markers, [rest](const Marker& marker) {
             return marker.role != Role::None && rest.starts_with(marker.text);
           });
  }
  rest = afterSpace(rest.substr(1));
  if (!rest.starts_with("}}")) {
    return true;
  }
  // White space after an expression is written too, unless the next tag strips it with a dash.
  rest.remove_prefix(2);
  const std::string_view next = afterSpace(rest);
  return next.size() == rest.size() || next.size() < 3 || next[2] == '-';
}

}  // namespace

bool isTemplateOf(const Family& family, std::string_view text) {
  return !family.templateSigns.empty() &&
         std::ranges::all_of(family.templateSigns,
                             [text](const std::string& sign) { return mentions(text, sign); });
}

bool namesAssistant(const Family& family, std::string_view text) {
  return std::ranges::any_of(family.markers, [text](const Marker& marker) {
    return marker.role == Role::Assistant && mentions(text, marker.text);
  });
}

bool writesStart(const tokenizer::LoadedTokenizer& loaded, const Family& family) {
  const std::string& text = loaded.model.chatTemplate;
  const std::optional<int64_t> bos = loaded.model.templateBosId;
  return mentions(text, family.markerThat(Act::Start)) ||
         (bos && (mentions(text, "bos_token") ||
                  (family.opensWithBos && mentions(text, loaded.tokenizer.runningTextOf(*bos)))));
}

bool mayWriteOtherGaps(const Family& family, std::string_view text) {
  for (const Marker& marker : family.markers) {
    size_t found = marker.acts == Act::Stop ? text.find(marker.text) : std::string_view::npos;
    for (; found != std::string_view::npos; found = text.find(marker.text, found + 1)) {
      std::string_view rest = text.substr(found + marker.text.size());
      const std::string gap = takeGap(rest);
      if (std::ranges::count(family.gaps, gap) == 0 || !endsGap(family, rest)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace batchscope::chat
