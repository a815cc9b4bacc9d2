#pragma once

// These parts of the output depend on whether it goes to a terminal.

#include <chrono>
#include <string_view>

#include "engine/report/text_layout.h"

namespace batchscope::cli {

/// Returns styles with colours if standard output is a terminal and NO_COLOR is not set.
Styles stylesOfStandardOutput();

/// Shows progress in one line of standard error, if that is a terminal and the work has taken a
/// second.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  ~ProgressLine() { clear(); }

  void show(std::string_view stage, double share);
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool onTerminal_;
  bool shown_ = false;
  Clock::time_point nextUpdate_ = Clock::now() + std::chrono::seconds(1);
};

}  // namespace batchscope::cli
