#include "engine/plan/length_sheet.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

#include "engine/core/error.h"
#include "engine/core/memory.h"
#include "engine/core/text.h"
#include "engine/formats/readers.h"
#include "engine/formats/text/sheet.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/formats/text/sheet_totals.h"
#include "engine/formats/text/text_encoding.h"
#include "engine/intake/mapping.h"
#include "engine/plan/column_names.h"
#include "engine/plan/declarations.h"
#include "engine/plan/length_column.h"

namespace batchscope::plan {
namespace {

using formats::Sheet;

/// Returns whether a text starts with a comment. A # before a separator is a column's name instead.
bool startsWithComment(std::string_view text) {
  return text.starts_with('#') && text.substr(1, 1).find_first_of(",;\t") == std::string_view::npos;
}

/// Empties the comment lines at the top of a text, so that the other lines keep their numbers.
std::string withoutLeadingComments(std::string_view text) {
  std::string kept;
  while (startsWithComment(text) || text.starts_with('\r') || text.starts_with('\n')) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    kept += text.substr(end, 1);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return kept.append(text);
}

/// Returns whether a text starts with a header. JSON, YAML, printed lists and bare numbers do not.
bool startsWithHeader(std::string_view text) {
  const std::string_view first =
      trimmed(trimmed(text).substr(0, trimmed(text).find_first_of("\r\n")));
  if (first.empty() || startsWithComment(first) || first.find_first_of("-{[<") == 0 ||
      first.find_first_of("[{") != std::string_view::npos || first.ends_with(':') ||
      (first.find(": ") != std::string_view::npos && !lowerCase(first).starts_with("unnamed"))) {
    return false;
  }
  const std::vector<std::string_view> words = splitAtAny(first.substr(0, first.find('#')), ",; \t");
  // A Series without a name has the header ",0".
  return first.find_first_of(",;#") == 0 || text[text.find_first_not_of("\r\n")] == '\t' ||
         std::ranges::any_of(words, [](std::string_view word) {
           return word.find_first_of("0123456789+-.") != 0 && lowerCase(word) != "nan";
         });
}

/// Returns whether numbers count the rows from 0 or from 1, in any order.
bool areRowNumbers(std::vector<int64_t> numbers) {
  std::ranges::sort(numbers);
  return !numbers.empty() && (numbers.front() == 0 || numbers.front() == 1) &&
         std::ranges::adjacent_find(numbers, [](int64_t a, int64_t b) { return b != a + 1; }) ==
             numbers.end();
}

bool areDistinct(const std::vector<int64_t>& numbers) {
  return !numbers.empty() && std::set(numbers.begin(), numbers.end()).size() == numbers.size();
}

/// Returns whether what was taken for the header is a row, since it has a number above numbers.
/// pandas numbers the columns that have no name, from 0.
bool lacksHeader(const Sheet& sheet) {
  int64_t unnamed = 0;
  bool hasNumber = false;
  for (size_t column = 0; column < sheet.columns().size(); ++column) {
    const std::string& name = sheet.columns()[column];
    if (!LengthColumn(sheet, column).startsWithNumber()) {
      continue;
    }
    if (!formats::parseGrouped(name, ',') && !formats::parseGrouped(name, '.')) {
      // A name above numbers shows that the line is a header.
      return false;
    }
    hasNumber = hasNumber || name != std::to_string(unnamed++);
  }
  return hasNumber;
}

struct LengthSheet {
  Sheet sheet;
  bool hasHeader = true;
};

/// Reads a text as a sheet, whose header is the line that names a length. A cell of a data row may
/// have a word such as "length" too. If no numbers stand below the word, the text is read again
/// without looking for it.
LengthSheet lengthSheetOf(std::string_view text, Progress& progress) {
  Sheet sheet(text, namesLength, progress);
  const auto holdsLengths = [&sheet](size_t column) {
    return namesLength(sheet.columns()[column]) && LengthColumn(sheet, column).hasAnyNumber();
  };
  if (std::ranges::any_of(sheet.columns(), namesLength) &&
      std::ranges::none_of(std::views::iota(size_t{0}, sheet.columns().size()), holdsLengths)) {
    sheet = Sheet(text, [](std::string_view /*name*/) { return false; }, progress);
  }
  if (lacksHeader(sheet)) {
    return {Sheet::withoutHeader(text, progress), false};
  }
  return {std::move(sheet)};
}

/// Throws Error for a summary of lengths, such as that of pandas' describe().
void refuseStatistics(const Sheet& sheet) {
  const auto isStatistic = [&sheet](int64_t row) {
    return formats::labelsStatistic(sheet.cell(row, 0));
  };
  if (sheet.rowCount() > 0 &&
      std::ranges::all_of(std::views::iota(int64_t{0}, sheet.rowCount()), isStatistic)) {
    fail(
        "holds statistics, such as {} at line {}, and not the lengths themselves. Save one row for "
        "each sequence.",
        sheet.cell(0, 0), sheet.lineOf(0));
  }
}

/// Returns whether the keys of an index are lengths, and the values beside them counts. Counts are
/// sorted from the greatest, or are often 1, or belong to bins of round sizes. An index that has
/// only lost some rows shows none of that.
bool looksLikeHistogram(const std::vector<int64_t>& keys, const std::vector<int64_t>& values) {
  if (keys.size() < 2 || values.empty() || !areDistinct(keys) || areRowNumbers(keys)) {
    return false;
  }
  const int64_t step = std::accumulate(keys.begin(), keys.end(), int64_t{0},
                                       [](int64_t a, int64_t b) { return std::gcd(a, b); });
  return (std::ranges::is_sorted(values, std::greater()) && values.front() > values.back()) ||
         10 * std::ranges::count(values, 1) >= std::ssize(values) || step >= 8;
}

/// Returns the column that may count the sequences of each length, if the table may be a histogram.
std::optional<size_t> countsColumnOf(const Sheet& sheet, size_t chosen) {
  const std::vector<std::string>& names = sheet.columns();
  const bool hasFewColumns = std::ssize(names) - std::ranges::count_if(names, namesIndex) <= 2;
  for (size_t other = 0; other < names.size(); ++other) {
    const LengthColumn beside(sheet, other);
    if (other == chosen || sheet.rowCount() == 0 ||
        !formats::parseGrouped(sheet.cell(0, other), ',')) {
      continue;
    }
    const bool holdsKeys = names[other].empty() ||
                           lowerCase(names[other]).starts_with("unnamed:") ||
                           hasAnyWord(names[other], {"index", "labels"});
    if (holdsKeys && names.size() == 2) {
      const std::vector<int64_t> keys = beside.wholeNumbers();
      if (namesCounts(names[chosen])
              ? !areRowNumbers(keys)
              : looksLikeHistogram(keys, LengthColumn(sheet, chosen).wholeNumbers())) {
        return chosen;
      }
    } else if (namesCounts(names[other]) ||
               (hasFewColumns && mayNameCounts(names[other]) &&
                areDistinct(LengthColumn(sheet, chosen).wholeNumbers()))) {
      return other;
    }
  }
  return namesCounts(names[chosen]) && namesLength(names[chosen]) ? std::optional(chosen)
                                                                  : std::nullopt;
}

void refuseHistogram(const Sheet& sheet, size_t chosen) {
  if (const std::optional<size_t> counts = countsColumnOf(sheet, chosen)) {
    fail(
        "seems to count the sequences of each length in the column {}, so a row may stand for many "
        "sequences. Save one row for each. If it has that already, give --map lengths={}.",
        sheet.columns()[*counts], shellQuoted(sheet.columns()[chosen]));
  }
}

size_t chooseLengthColumn(const Sheet& sheet, bool hasHeader) {
  std::vector<size_t> numeric;
  std::vector<size_t> named;
  for (size_t column = 0; column < sheet.columns().size(); ++column) {
    const std::string& name = sheet.columns()[column];
    const LengthColumn cells(sheet, column);
    if (namesLength(name)) {
      named.push_back(column);
    } else if (!namesIndex(name) && cells.startsWithNumber() &&
               (hasHeader || column > 0 || !areRowNumbers(cells.wholeNumbers()))) {
      numeric.push_back(column);
    }
  }
  const std::vector<size_t>& candidates = named.empty() ? numeric : named;
  if (candidates.size() != 1) {
    fail(
        "does not show which column holds the lengths. Its columns are: {}. Name one with --map "
        "lengths=NAME.",
        listed(sheet.columns(), 24));
  }
  refuseHistogram(sheet, candidates.front());
  return candidates.front();
}

/// Throws Error if a table without numbers is one of lengths all the same. Any other text may be in
/// another format.
void refuseIfMeantAsTable(const Sheet& sheet, std::string_view file) {
  const bool isAssignment = sheet.columns().front().find('=') != std::string::npos;
  if (!isAssignment &&
      (std::ranges::any_of(sheet.columns(), namesLength) || file.ends_with(".csv"))) {
    fail("has the header {}, and {} below it. Save one row for each sequence, with its length.",
         listed(sheet.columns(), 24),
         sheet.rowCount() == 0 ? "no rows" : "no column of whole numbers");
  }
}

}  // namespace

std::optional<Dump> readLengthSheet(const formats::SharedByteSource& input,
                                    const Settings& settings, Progress& progress) {
  constexpr int64_t headBytes = 512;
  const std::string head = input->readString(0, std::min(input->size(), headBytes));
  if (head.empty() || formats::startsAsBinaryDump(head) || !formats::mayBeText(head) ||
      formats::isLfsPointer(head)) {
    return std::nullopt;
  }
  formats::ByteBudget(settings.integer(options::maxBytes)).spend(input->size());
  requireMemory(input->size(), 8, "reading this text");
  const std::string text =
      withoutLeadingComments(formats::decodeUnchecked(input->readString(0, input->size())));
  if (!startsWithHeader(text)) {
    return std::nullopt;
  }
  formats::requireUtf8(text);
  const LengthSheet table = lengthSheetOf(text, progress);
  const Sheet& sheet = table.sheet;
  refuseStatistics(sheet);
  const auto holdsNumbers = [&sheet](size_t column) {
    const LengthColumn cells(sheet, column);
    return namesLength(sheet.columns()[column]) ? cells.hasAnyNumber() : cells.startsWithNumber();
  };
  if (std::ranges::none_of(std::views::iota(size_t{0}, sheet.columns().size()), holdsNumbers)) {
    refuseIfMeantAsTable(sheet, input->name());
    return std::nullopt;
  }

  std::string name(lengthsRole.name());
  std::optional<size_t> column;
  for (const intake::Mapping& mapping : intake::mappingsOf(settings)) {
    if (lengthsRole.goesBy(mapping.role)) {
      name = mapping.source;
      column = sheet.columnNamed(name);
      if (!column) {
        fail("has no column {}, which --map names. Its columns are: {}.", name,
             listed(sheet.columns(), 24));
      }
    }
  }
  const size_t chosen = column ? *column : chooseLengthColumn(sheet, table.hasHeader);
  const HostArray<int64_t> lengths = LengthColumn(sheet, chosen).read();
  Dump dump{.source = input->name(),
            .format = "csv",
            .entries = {{name, Tensor(DType::Int64, {lengths.size()}, lengths)}}};
  if (sheet.columns().size() > 1) {
    dump.notes.push_back(
        fmt::format("The lengths are those of the column {}.", sheet.columns()[chosen]));
  }
  for (const int64_t line : sheet.linesOfTotals()) {
    dump.notes.push_back(fmt::format("The row of totals at line {} was left out.", line));
  }
  return dump;
}

bool looksLikeLengths(const std::vector<std::string>& columns) {
  const auto namesTime = [](std::string_view column) {
    return hasAnyWord(column, {"time", "latency", "duration", "ns", "us", "ms", "s"});
  };
  const auto others = std::ssize(columns) - std::ranges::count_if(columns, namesIndex);
  return std::ranges::none_of(columns, namesTime) && others == 1 &&
         (columns.size() <= 2 || std::ranges::any_of(columns, namesLength));
}

}  // namespace batchscope::plan
