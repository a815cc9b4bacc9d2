#include "engine/formats/text/sheet.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/formats/text/sheet_totals.h"

namespace batchscope::formats {
namespace {

constexpr std::string_view lineEnds = "\r\n";

/// A spreadsheet has no more columns than this.
constexpr int64_t mostSheetColumns = 16384;

struct SheetRecord {
  std::vector<std::string> cells;
  size_t end = 0;  ///< This is the offset past its line end.
  bool hasOpenQuote = false;
  /// This is the last offset at which text follows a closing quote.
  std::optional<size_t> textAfterQuote;

  int64_t filledCells() const { return std::ssize(cells) - std::ranges::count(cells, ""); }
};

size_t pastLineEnd(std::string_view text, size_t offset) {
  const size_t end = text.find_first_of(lineEnds, offset);
  return end == std::string_view::npos ? text.size()
                                       : end + (text.substr(end, 2) == lineEnds ? 2 : 1);
}

/// Spreadsheets also pad with no-break spaces.
std::string_view trimmedCell(std::string_view cell) {
  constexpr std::string_view noBreakSpace = "\u00a0";
  cell = trimmed(cell);
  while (cell.starts_with(noBreakSpace) || cell.ends_with(noBreakSpace)) {
    cell = trimmed(cell.substr(cell.starts_with(noBreakSpace) ? noBreakSpace.size() : 0,
                               cell.size() - noBreakSpace.size()));
  }
  return cell;
}

/// Reads on from an opening quote, and returns the offset past the closing one, if there is one.
std::optional<size_t> readQuoted(std::string_view text, size_t offset, std::string& cell) {
  while (true) {
    const size_t quote = text.find('"', offset + 1);
    cell += text.substr(offset + 1, quote - offset - 1);
    if (quote == std::string_view::npos) {
      return std::nullopt;
    }
    if (text.substr(quote + 1, 1) != "\"") {
      return quote + 1;
    }
    cell += '"';
    offset = quote + 1;
  }
}

SheetRecord splitRecord(std::string_view text, size_t offset, char separator) {
  SheetRecord record;
  while (true) {
    std::string cell;
    offset = std::min(text.find_first_not_of(' ', offset), text.size());
    const bool isQuoted = text.substr(offset, 1) == "\"";
    if (isQuoted) {
      const std::optional<size_t> closed = readQuoted(text, offset, cell);
      record.hasOpenQuote = !closed;
      offset = closed.value_or(text.size());
    }
    const size_t begin = offset;
    while (offset < text.size() && text[offset] != separator && text[offset] != '\n' &&
           text[offset] != '\r') {
      ++offset;
    }
    const std::string_view rest = text.substr(begin, offset - begin);
    if (isQuoted && !trimmed(rest).empty()) {
      record.textAfterQuote = begin;
    }
    record.cells.emplace_back(trimmedCell(cell.append(rest)));
    if (offset == text.size() || text[offset] != separator) {
      record.end = pastLineEnd(text, offset);
      return record;
    }
    ++offset;
  }
}

SheetRecord splitLine(std::string_view text, size_t offset, char separator) {
  return splitRecord(text.substr(0, pastLineEnd(text, offset)), offset, separator);
}

/// A quoted cell may span lines. One that was only cut off must not swallow the rows after it.
class SheetRecords {
 public:
  SheetRecords(std::string_view text, char separator) : text_(text), separator_(separator) {}

  /// `offset` rises from call to call.
  SheetRecord at(size_t offset) {
    SheetRecord line = splitLine(text_, offset, separator_);
    if (!line.hasOpenQuote || line.textAfterQuote || line.end <= brokenAt_) {
      return line;
    }
    SheetRecord spanning = splitRecord(text_, offset, separator_);
    if (spanning.hasOpenQuote || spanning.textAfterQuote) {
      brokenAt_ = spanning.hasOpenQuote ? text_.size() : spanning.textAfterQuote.value_or(0);
      return line;
    }
    return spanning;
  }

 private:
  std::string_view text_;
  char separator_;
  /// The last record that spanned lines went wrong at this offset. Any line before it that leaves a
  /// quote open would run into the same fault, so such a line is not joined to the next.
  size_t brokenAt_ = 0;
};

struct HeaderPlace {
  size_t offset = 0;
  char separator = ',';
};

HeaderPlace findHeader(std::string_view text, const Sheet::HeaderTest& isHeaderCell) {
  const std::string firstLine = lowerCase(text.substr(0, text.find_first_of(lineEnds)));
  const std::string_view declaration =
      std::string_view(firstLine).substr(firstLine.starts_with('"') ? 1 : 0);
  const bool declares = declaration.starts_with("sep=") && declaration.size() > 4;
  const std::string separators = ",;\t" + std::string(declares ? declaration.substr(4, 1) : "");

  const size_t start =
      std::min(text.find_first_not_of(lineEnds, declares ? pastLineEnd(text, 0) : 0), text.size());
  std::optional<HeaderPlace> firstFilled;
  for (size_t offset = start; offset < text.size(); offset = pastLineEnd(text, offset)) {
    for (const char separator : separators) {
      const SheetRecord line = splitLine(text, offset, separator);
      if (line.filledCells() < 2) {
        continue;
      }
      if (std::ranges::any_of(line.cells, isHeaderCell, lowerCase)) {
        return {offset, separator};
      }
      if (!firstFilled) {
        // Numbers under a line with one name in it, such as ",length", are rows and no header.
        const bool isRow = std::ranges::all_of(line.cells, startsWithDigit) && text[start] != '#';
        firstFilled = {isRow ? start : offset, separator};
      }
    }
  }
  return firstFilled.value_or(HeaderPlace{start});
}

int64_t linesIn(std::string_view text) {
  int64_t lines = 0;
  for (size_t offset = 0; offset < text.size(); offset = pastLineEnd(text, offset)) {
    ++lines;
  }
  return lines;
}

}  // namespace

Sheet::Sheet(std::string_view text, const HeaderTest& isHeaderCell, Progress& progress) {
  read(text, isHeaderCell, true, progress);
}

Sheet Sheet::withoutHeader(std::string_view text, Progress& progress) {
  Sheet sheet;
  sheet.read(text, [](std::string_view /*name*/) { return false; }, false, progress);
  return sheet;
}

void Sheet::read(std::string_view text, const HeaderTest& isHeaderCell, bool hasHeader,
                 Progress& progress) {
  const HeaderPlace place = findHeader(text, isHeaderCell);
  separator_ = place.separator;
  SheetRecords records(text, separator_);
  SheetRecord header = records.at(place.offset);
  columns_ = std::move(header.cells);
  if (std::ssize(columns_) > mostSheetColumns) {
    failPastLimit("has {} columns, and a table may have {}. Is it the right file?",
                  grouped(std::ssize(columns_)), grouped(mostSheetColumns));
  }

  for (size_t column = 0; !hasHeader && column < columns_.size(); ++column) {
    columns_[column] = std::to_string(column + 1);
  }

  const size_t firstRow = hasHeader ? header.end : place.offset;
  int64_t line = linesIn(text.substr(0, firstRow)) + 1;
  for (size_t offset = firstRow; offset < text.size();) {
    if (line % 4096 == 0) {
      progress.report("Parsing", static_cast<double>(offset) / static_cast<double>(text.size()));
    }
    const SheetRecord record = records.at(offset);
    if (record.filledCells() > 0) {
      addRow(record.cells, line);
      rows_.back().hasOpenQuote = record.hasOpenQuote;
    }
    line += linesIn(text.substr(offset, record.end - offset));
    offset = record.end;
  }
  dropTotals();
}

void Sheet::addRow(std::span<const std::string> cells, int64_t line) {
  rows_.push_back({cellStarts_.size() - 1, cells.size(), line});
  for (const std::string& cell : cells) {
    cellStarts_.push_back(letters_.append(cell).size());
  }
}

void Sheet::addDamagedRow(std::string reason, int64_t line) {
  damageOfRow_[rowCount()] = std::move(reason);
  addRow({}, line);
}

std::string Sheet::placeOf(int64_t row) const {
  return lineOf(row) > 0 ? fmt::format("line {}", lineOf(row)) : fmt::format("row {}", row);
}

void Sheet::dropTotals() {
  for (const int64_t row : rowsOfTotals(*this)) {
    linesOfTotals_.push_back(rows_[row].line);
  }
  std::erase_if(rows_, [this](const Row& row) {
    return std::ranges::binary_search(linesOfTotals_, row.line);
  });
}

std::optional<size_t> Sheet::columnNamed(std::string_view name) const {
  auto found = std::ranges::find(columns_, name);
  if (found == columns_.end()) {
    found = std::ranges::find(columns_, lowerCase(name), lowerCase);
  }
  return found == columns_.end() ? std::nullopt : std::optional<size_t>(found - columns_.begin());
}

std::string_view Sheet::cell(int64_t row, size_t column) const {
  if (column >= rows_[row].cellCount) {
    return {};
  }
  const size_t index = rows_[row].firstCell + column;
  return std::string_view(letters_).substr(cellStarts_[index],
                                           cellStarts_[index + 1] - cellStarts_[index]);
}

std::optional<std::string> Sheet::damageOf(int64_t row) const {
  if (const auto damage = damageOfRow_.find(row); damage != damageOfRow_.end()) {
    return damage->second;
  }
  if (rows_[row].hasOpenQuote) {
    return "it opens a quote that never closes";
  }
  if (rows_[row].cellCount != columns_.size()) {
    return fmt::format("it has {}, and the header has {}",
                       counted(static_cast<int64_t>(rows_[row].cellCount), "cell"),
                       columns_.size());
  }
  return std::nullopt;
}

void appendCsvLine(std::string& csv, std::span<const std::string> cells) {
  for (const std::string& cell : cells) {
    const bool isFormula = cell.find_first_of("=+-@\t\r") == 0 && !parseDecimal(cell);
    const std::string_view quote =
        cell.find_first_of(",;\t\"\r\n") == std::string::npos ? "" : "\"";
    csv.append(&cell == cells.data() ? "" : ",").append(quote).append(isFormula ? "'" : "");
    for (const char letter : cell) {
      csv.append(letter == '"' ? 2 : 1, letter);
    }
    csv += quote;
  }
  csv += '\n';
}

}  // namespace batchscope::formats
