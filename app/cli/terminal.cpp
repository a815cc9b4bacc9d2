#include "app/cli/terminal.h"

#include <unistd.h>

#include <iostream>

#include <fmt/core.h>

#include "engine/core/text.h"

namespace batchscope::cli {
namespace {

constexpr std::string_view eraseLine = "\r\x1b[K";

bool isCapableTerminal(int descriptor) {
  return isatty(descriptor) != 0 && environmentValue("TERM") != "dumb";
}

}  // namespace

Styles stylesOfStandardOutput() {
  return Styles(isCapableTerminal(STDOUT_FILENO) && environmentValue("NO_COLOR").empty());
}

ProgressLine::ProgressLine() : onTerminal_(isCapableTerminal(STDERR_FILENO)) {}

void ProgressLine::show(std::string_view stage, double share) {
  if (!onTerminal_ || Clock::now() < nextUpdate_) {
    return;
  }
  nextUpdate_ = Clock::now() + std::chrono::milliseconds(100);
  shown_ = true;
  std::cerr << fmt::format("{}{} {:.0f}%", eraseLine, printable(stage), 100 * share) << std::flush;
}

void ProgressLine::clear() {
  if (std::exchange(shown_, false)) {
    std::cerr << eraseLine << std::flush;
  }
}

}  // namespace batchscope::cli
