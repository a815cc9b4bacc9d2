#pragma once

// This file has colours, columns and wrapped lines, for text that people read in a terminal.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/report/finding.h"

namespace batchscope {

/// Wraps text in a terminal's colour codes, or leaves it plain.
class Styles {
 public:
  explicit Styles(bool colours = false) : colours_(colours) {}

  std::string bold(std::string_view text) const { return styled("1", text); }

  std::string dim(std::string_view text) const { return styled("2", text); }

  std::string good(std::string_view text) const { return styled("1;36", text); }

  std::string of(Severity severity, std::string_view text) const;

  /// Trained text is also underlined, which is a cue that needs no colour vision.
  std::string trained(std::string_view text) const { return styled("4;32", text); }

  /// It fills the background, so that white space shows too.
  std::string offender(Severity severity, std::string_view text, bool isTrained) const;

  bool hasColours() const { return colours_; }

 private:
  std::string styled(std::string_view code, std::string_view text) const;

  bool colours_;
};

/// Indented rows in aligned columns.
class TextTable {
 public:
  /// `sides` has a letter for each column: `l` or `r`, for the side that it keeps to.
  explicit TextTable(std::string sides, size_t indent = 2)
      : sides_(std::move(sides)), indent_(indent) {}

  void add(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }

  std::string text() const;

 private:
  std::string sides_;
  size_t indent_;
  std::vector<std::vector<std::string>> rows_;
};

/// Breaks a text into indented lines of at most 100 columns. Those after the first are indented by
/// `hanging`, if that is given.
std::string wrapped(std::string_view text, size_t indent, std::optional<size_t> hanging = {});

/// Returns the line under a table that leaves some rows out, or an empty text if it leaves none.
std::string moreText(int64_t hidden);

}  // namespace batchscope
