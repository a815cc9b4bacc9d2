#pragma once

// Output for people.

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/finding.h"

namespace batchscope::cli {

/// Colours, if stdout is a terminal and NO_COLOR is not set.
class Styles {
 public:
  Styles();

  std::string bold(std::string_view text) const { return styled("1", text); }

  std::string dim(std::string_view text) const { return styled("2", text); }

  std::string good(std::string_view text) const { return styled("1;36", text); }

  std::string of(Severity severity, std::string_view text) const;

 private:
  std::string styled(std::string_view code, std::string_view text) const;

  bool colours_;
};

/// Indented rows in aligned columns.
class TextTable {
 public:
  /// One letter for each column: `l` or `r`, for the side it keeps to.
  explicit TextTable(std::string sides, size_t indent = 2)
      : sides_(std::move(sides)), indent_(indent) {}

  void add(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }

  std::string text() const;

 private:
  std::string sides_;
  size_t indent_;
  std::vector<std::vector<std::string>> rows_;
};

/// Indented lines of at most 100 columns. Those after the first are indented by `hanging`, if
/// given.
std::string wrapped(std::string_view text, size_t indent, std::optional<size_t> hanging = {});

/// The line under a table that leaves some rows out. Empty if it leaves none.
std::string moreText(int64_t hidden);

/// One line on stderr, if that is a terminal and the work has taken a second.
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
