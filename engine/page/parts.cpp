#include "engine/page/parts.h"

#include "engine/core/version.h"
#include "engine/formats/input.h"
#include "engine/page/page.h"

namespace batchscope::page {
namespace {

constexpr std::string_view pageStart = "<!doctype html>\n<!-- Batchscope -->\n";

}  // namespace

std::string_view toneOf(std::optional<Severity> worst, bool isWhole) {
  if (worst > Severity::Info || (worst && isWhole)) {
    return nameOf(worst.value_or(Severity::Info));
  }
  return isWhole ? "good" : "unjudged";
}

Html headerOf(std::string_view source, std::string_view tone, std::string_view verdict,
              const std::vector<std::string>& lines) {
  Html header("<p class='muted'>{}</p>\n<h1 class='tone {}'>{}</h1>\n", source, tone, verdict);
  for (const std::string& line : lines) {
    header += line.empty() ? Html() : Html("<p>{}</p>\n", line);
  }
  return header;
}

Html cardOf(const Finding& finding, std::string_view place, const BatchSections& sections) {
  const std::string anchor = sections.anchorOf(finding);
  return Html(
      "<div class='card finding {}'>{}<p><span class='level'>{}</span> <b>{}</b> <span "
      "class='muted'>{}</span></p><p>{}</p><p class='muted'>{} <b>Try:</b> {}</p></div>\n",
      nameOf(finding.severity),
      anchor.empty() ? Html() : Html("<a href='#{}'>Show in the text</a>", anchor),
      nameOf(finding.severity), finding.rule->id, place, finding.message, finding.rule->why,
      finding.rule->advice);
}

Html foldedTable(std::string_view title,
                 const std::vector<std::pair<std::string, std::string>>& rows) {
  constexpr size_t mostRows = 60;
  Html lines;
  for (const auto& [label, value] : std::span(rows).first(std::min(rows.size(), mostRows))) {
    lines += Html("<tr><td class='muted'>{}</td><td>{}</td></tr>\n", label, value);
  }
  return rows.empty() ? Html()
                      : Html(
                            "<details><summary>{}</summary><div "
                            "class='card'><table>{}</table></div></details>\n",
                            title, lines);
}

std::string documentOf(std::string_view title, const Html& body) {
  // The policy is a second guard. Even a fault in the escaping could then run or load nothing.
  const Html page(R"(<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{} · Batchscope</title>
<style>{}</style></head>
<body><main>
{}<footer>Made by Batchscope {}</footer>
</main></body></html>
)",
                  title, Html::styleSheet(), body, versionText());
  return std::string(pageStart) + page.markup();
}

formats::OutputKind pageKind() {
  return {"a page of Batchscope", [](const std::string& old) {
            return formats::headOfFile(old, pageStart.size()) == pageStart;
          }};
}

}  // namespace batchscope::page
