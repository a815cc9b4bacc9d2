#include "engine/formats/text/bare_numbers.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/formats/text/numbers.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/formats/text/text_encoding.h"

namespace batchscope::formats {
namespace {

/// Returns a line without its comment. What a spreadsheet writes for a formula that failed is no
/// comment.
std::string_view withoutComment(std::string_view line) {
  static constexpr std::array<std::string_view, 7> failures{"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                                            "#NUM!",   "#REF!", "#VALUE!"};
  const std::string_view comment = line.substr(std::min(line.find('#'), line.size()));
  const auto opensComment = [comment](std::string_view word) { return comment.starts_with(word); };
  return std::ranges::any_of(failures, opensComment) ? line
                                                     : line.substr(0, line.size() - comment.size());
}

std::vector<std::string_view> wordsOfRow(std::string_view line) {
  return splitAtAny(withoutComment(line), ",; \t");
}

/// Says what a spreadsheet may have meant otherwise than we read it, or returns an empty text if
/// there is no doubt.
std::string_view doubtAboutRow(std::string_view line) {
  const std::string_view row = trimmed(withoutComment(line));
  if (row.find(",,") != std::string_view::npos || row.find(";;") != std::string_view::npos) {
    return "an empty cell was left out";
  }
  const bool hasCommaInCell = std::ranges::adjacent_find(row, [](char left, unsigned char right) {
                                return left == ',' && std::isdigit(right) != 0;
                              }) != row.end();
  return hasCommaInCell && row.find_first_of(";\t") != std::string_view::npos
             ? "a comma was read as parting two numbers. For a decimal, write a point"
             : "";
}

/// Returns the rows of a text, without their comments and without those that are then blank.
std::vector<std::string_view> rowsOfText(std::string_view text) {
  std::vector<std::string_view> rows = filledLinesOf(text);
  for (std::string_view& row : rows) {
    row = trimmed(withoutComment(row));
  }
  std::erase(rows, std::string_view());
  return rows;
}

/// Returns the mark that may part thousands, if each row can be one whole number and some have it.
std::optional<char> thousandsMarkOf(const std::vector<std::string_view>& rows) {
  for (const char mark : {',', '.', ' '}) {
    const auto isGrouped = [mark](std::string_view row) { return isWholeInThousands(row, mark); };
    const auto fits = [&](std::string_view row) {
      return isGrouped(row) || (row.size() <= 3 && names::isIndex(row));
    };
    if (std::ranges::all_of(rows, fits) && std::ranges::any_of(rows, isGrouped)) {
      return mark;
    }
  }
  return std::nullopt;
}

void noteDoubt(std::string_view text, std::string_view row, std::string_view doubt,
               Reading& reading) {
  reading.doubt =
      fmt::format("In the row at {}, {}.", placeInText(text, row.data() - text.data()), doubt);
  reading.notes.push_back(reading.doubt);
}

void noteFirstDoubt(std::string_view text, const std::vector<std::string_view>& rows,
                    std::optional<char> thousandsMark, Reading& reading) {
  for (const std::string_view row : rows) {
    if (const std::string_view doubt = doubtAboutRow(row); !doubt.empty()) {
      noteDoubt(text, row, doubt, reading);
      return;
    }
    if (thousandsMark && rows.size() > 1 && isWholeInThousands(row, *thousandsMark)) {
      noteDoubt(text, row,
                fmt::format("{} was read as {}, but may have thousands separators", row,
                            thousandsMark == '.' ? "a fraction" : "several numbers"),
                reading);
      return;
    }
  }
}

}  // namespace

std::optional<Value> readBareNumbers(std::string_view text, Reading& reading) {
  const std::vector<std::string_view> lines = rowsOfText(text);
  const std::optional<char> mark = thousandsMarkOf(lines);
  // A group that starts with 0, as in 1,024, proves that the mark parts thousands, since nobody
  // writes 024 in a list. After a point it proves nothing, since it may be a fraction.
  const bool hasThousands =
      mark && mark != '.' && std::ranges::any_of(lines, [&mark](std::string_view line) {
        return line.find(std::string{*mark, '0'}) != std::string_view::npos;
      });

  std::vector<List> rows;
  for (const std::string_view line : lines) {
    const std::string joined =
        hasThousands ? fmt::format("{}", fmt::join(wordsOfRow(line), "")) : "";
    List row;
    for (const std::string_view word : wordsOfRow(hasThousands ? joined : line)) {
      const std::optional<Value> number = parseNumber(word, reading.tree);
      if (!number) {
        return std::nullopt;
      }
      row.push_back(*number);
    }
    if (!row.empty()) {
      rows.push_back(std::move(row));
    }
  }
  if (rows.empty()) {
    return std::nullopt;
  }
  noteFirstDoubt(text, lines, hasThousands ? std::nullopt : mark, reading);
  if (rows.size() == 1) {
    return reading.tree.add(std::move(rows.front()));
  }
  const bool oneColumn = std::ranges::all_of(rows, [](const List& row) { return row.size() == 1; });
  List table;
  for (List& row : rows) {
    table.push_back(oneColumn ? row.front() : reading.tree.add(std::move(row)));
  }
  return reading.tree.add(std::move(table));
}

void failAsUnknownText(std::string_view text, Reading& reading) {
  std::string cause;
  for (const std::string_view line : filledLinesOf(text)) {
    const std::vector<std::string_view> words = wordsOfRow(line);
    const auto word = std::ranges::find_if(
        words, [&](std::string_view each) { return !parseNumber(each, reading.tree); });
    if (word != words.end()) {
      cause = fmt::format(": \"{:.40}\" at {} is no number", *word,
                          placeInText(text, word->data() - text.data()));
      break;
    }
  }
  fail(
      "is text, but neither JSON, YAML, printed tensors nor bare numbers{}. Save the batch with "
      "torch.save.",
      cause);
}

}  // namespace batchscope::formats
