#include "engine/report/findings_text.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "engine/core/settings.h"
#include "engine/core/text.h"

namespace batchscope {
namespace {

std::string shownToken(int64_t id, const TokenText& tokenText) {
  const std::optional<std::string> known = tokenText ? tokenText(id) : std::nullopt;
  if (!known) {
    return std::to_string(id);
  }
  // A word is another token with a space in front than without, so spaces are made visible.
  std::string text;
  for (const char letter : printable(*known)) {
    text += letter == ' ' ? std::string("·") : std::string(1, letter);
  }
  return text;
}

/// Returns a line of an excerpt: its name, and then a cell for each column, with a bar where a span
/// starts.
template <class CellOf>
std::vector<std::string> excerptRow(const Excerpt& excerpt, std::string name, std::string_view bar,
                                    const CellOf& cellOf) {
  std::vector<std::string> cells{std::move(name)};
  for (size_t column = 0; column < excerpt.columns.size(); ++column) {
    if (column > 0 && excerpt.columns[column].startsSpan) {
      cells.emplace_back(bar);
    }
    cells.push_back(cellOf(column));
  }
  return cells;
}

std::string excerptText(const Excerpt& excerpt, Severity severity, const Styles& styles,
                        const TokenText& tokenText) {
  const std::vector<Excerpt::Column>& columns = excerpt.columns;
  TextTable table("l" + std::string(2 * columns.size(), 'r'), 4);
  const auto addRow = [&](std::string_view name, const auto& textOf) {
    table.add(excerptRow(excerpt, styles.dim(printable(name)), "│", [&](size_t column) {
      const std::string text = textOf(column);
      return columns[column].index == excerpt.focus ? styles.of(severity, text) : text;
    }));
  };

  addRow("index", [&](size_t column) { return std::to_string(columns[column].index); });
  for (const Excerpt::Line& line : excerpt.lines) {
    addRow(line.name, [&](size_t column) {
      const int64_t value = line.values[column];
      return line.holdsTokens ? shownToken(value, tokenText) : std::to_string(value);
    });
  }
  if (std::ranges::any_of(columns, &Excerpt::Column::isPadding)) {
    addRow("padding",
           [&](size_t column) { return std::string(columns[column].isPadding ? "x" : ""); });
  }
  table.add(excerptRow(excerpt, "", "", [&](size_t column) {
    return std::string(columns[column].index == excerpt.focus ? "^" : "");
  }));

  std::string text = table.text();
  const size_t caret = text.rfind('^');
  return text.replace(caret, 1, styles.of(severity, trimmed("^ " + excerpt.remark)));
}

}  // namespace

std::string findingsText(const std::vector<Finding>& findings, const Styles& styles,
                         const TokenText& tokenText) {
  std::string text;
  for (const Finding& finding : findings) {
    const std::string batch = finding.batch.empty() ? "" : " in batch " + finding.batch;
    const std::string tensor = finding.tensor.empty() ? "" : ", " + finding.tensor;
    text += fmt::format("{} {}{}\n", styles.of(finding.severity, nameOf(finding.severity)),
                        styles.bold(finding.rule->id), styles.dim(printable(batch + tensor)));
    text += wrapped(printable(finding.message) + (finding.message.ends_with('.') ? "" : "."), 2);
    if (finding.excerpt) {
      text += "\n" + excerptText(*finding.excerpt, finding.severity, styles, tokenText);
    }
    text += wrapped(finding.rule->why, 2);
    text += wrapped(fmt::format("{} {}", styles.dim("Try:"), finding.rule->advice), 2) + "\n";
  }
  return text;
}

std::string abridgedFindings(std::vector<Finding> findings, const Styles& styles,
                             const TokenText& tokenText) {
  constexpr int mostShownOfRule = 3;
  std::map<const Rule*, int> seen;
  const size_t hidden = std::erase_if(
      findings, [&seen](const Finding& finding) { return ++seen[finding.rule] > mostShownOfRule; });
  return findingsText(findings, styles, tokenText) +
         (hidden > 0 ? fmt::format("{} more of these rules; see them with {}--json.\n\n",
                                   counted(static_cast<int64_t>(hidden), "finding"),
                                   findings.front().batch.empty() ? "" : "--batch NAME or ")
                     : "");
}

std::string verdictOf(const std::vector<Finding>& findings, const Coverage& coverage,
                      const Styles& styles) {
  const std::string text = verdictText(findings, coverage);
  if (const std::optional<Severity> worst = worstOf(findings)) {
    return styles.of(*worst, text);
  }
  return coverage.isWhole() ? styles.good(text) : styles.bold(text);
}

std::string uncheckedText(const std::vector<Unchecked>& unchecked, const Styles& styles) {
  std::string text = unchecked.empty() ? "" : styles.bold("Not checked") + "\n";
  for (const auto& [lack, rules] : byLack(unchecked)) {
    text += wrapped(fmt::format("{} {}", fmt::join(rules, ", "),
                                styles.dim("— for lack of " + printable(lack))),
                    2, 4);
  }
  return text;
}

std::string settingsText(const Settings& settings, const OptionList& options) {
  std::vector<std::string> given;
  for (const Option* option : options) {
    if (const Setting* setting = settings.find(*option)) {
      const std::string from =
          setting->source == Source::Flag ? "" : fmt::format(" ({})", nameOf(setting->source));
      given.push_back(fmt::format("{} {}{}", option->name, settings.text(*option), from));
    }
  }
  return given.empty() ? "the defaults" : listed(given);
}

}  // namespace batchscope
