#include "app/cli/terminal.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include <fmt/core.h>

#include "engine/core/text.h"

namespace batchscope::cli {
namespace {

constexpr std::string_view eraseLine = "\r\x1b[K";

bool isCapableTerminal(int descriptor) {
  return isatty(descriptor) != 0 && environmentValue("TERM") != "dumb";
}

/// Colour codes take no room.
size_t widthOnScreen(std::string_view text) {
  size_t width = characterCount(text);
  for (size_t at = text.find('\x1b'); at != std::string_view::npos;
       at = text.find('\x1b', at + 1)) {
    width -= text.find('m', at) - at + 1;
  }
  return width;
}

}  // namespace

Styles::Styles()
    : colours_(isCapableTerminal(STDOUT_FILENO) && environmentValue("NO_COLOR").empty()) {}

std::string Styles::of(Severity severity, std::string_view text) const {
  if (severity == Severity::Info) {
    return bold(text);
  }
  return styled(severity == Severity::Error ? "1;31" : "1;33", text);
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

ProgressLine::ProgressLine() : onTerminal_(isCapableTerminal(STDERR_FILENO)) {}

void ProgressLine::show(std::string_view stage, double share) {
  if (!onTerminal_ || Clock::now() < nextUpdate_) {
    return;
  }
  nextUpdate_ = Clock::now() + std::chrono::milliseconds(100);
  shown_ = true;
  std::cerr << fmt::format("{}{} {:.0f}%", eraseLine, stage, 100 * share) << std::flush;
}

void ProgressLine::clear() {
  if (std::exchange(shown_, false)) {
    std::cerr << eraseLine << std::flush;
  }
}

}  // namespace batchscope::cli
