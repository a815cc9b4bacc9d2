#include "engine/report/text_layout.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/text.h"

namespace batchscope {
namespace {

/// Returns the columns that a text takes in a terminal, where colour codes take no room.
size_t widthOnScreen(std::string_view text) {
  size_t width = 0;
  for (size_t code = 0; (code = text.find('\x1b')) != std::string_view::npos;) {
    width += columnsInTerminal(text.substr(0, code));
    text.remove_prefix(std::min(text.find('m', code), text.size() - 1) + 1);
  }
  return width + columnsInTerminal(text);
}

}  // namespace

std::string Styles::of(Severity severity, std::string_view text) const {
  if (severity == Severity::Info) {
    return bold(text);
  }
  return styled(severity == Severity::Error ? "1;31" : "1;33", text);
}

std::string Styles::offender(Severity severity, std::string_view text, bool isTrained) const {
  const std::string code = isTrained ? "4;7" : "7";
  if (severity == Severity::Info) {
    return styled(code, text);
  }
  return styled(code + (severity == Severity::Error ? ";31" : ";33"), text);
}

std::string Styles::styled(std::string_view code, std::string_view text) const {
  return colours_ ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

std::string TextTable::text() const {
  std::vector<size_t> widths(sides_.size());
  for (const auto& row : rows_) {
    for (size_t column = 0; column < row.size(); ++column) {
      widths.at(column) = std::max(widths.at(column), widthOnScreen(row[column]));
    }
  }

  std::string text;
  for (const auto& row : rows_) {
    text.append(indent_ - 2, ' ');
    for (size_t column = 0; column < row.size(); ++column) {
      const std::string gap(widths[column] - widthOnScreen(row[column]), ' ');
      text += "  " + (sides_[column] == 'r' ? gap + row[column] : row[column] + gap);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string wrapped(std::string_view text, size_t indent, std::optional<size_t> hanging) {
  constexpr size_t width = 100;
  std::string lines;
  size_t column = 0;
  for (const std::string_view word : splitAtAny(text, " ")) {
    if (lines.empty() || column + 1 + widthOnScreen(word) > width) {
      column = lines.empty() ? indent : hanging.value_or(indent);
      lines += (lines.empty() ? "" : "\n") + std::string(column, ' ');
    } else {
      lines += ' ';
      ++column;
    }
    lines += word;
    column += widthOnScreen(word);
  }
  return lines + '\n';
}

std::string moreText(int64_t hidden) {
  return hidden > 0 ? fmt::format("  and {} more; --json lists them all\n", grouped(hidden)) : "";
}

}  // namespace batchscope
