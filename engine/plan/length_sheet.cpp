#include "engine/plan/length_sheet.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "engine/core/error.h"
#include "engine/core/memory.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/formats/readers.h"
#include "engine/formats/text/sheet.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/formats/text/text_encoding.h"
#include "engine/intake/mapping.h"
#include "engine/plan/declarations.h"

namespace batchscope::plan {
namespace {

using formats::Sheet;

/// Returns whether any word of a column's name is one of these.
bool hasAnyWord(std::string_view column, std::initializer_list<std::string_view> wanted) {
  const std::string name = lowerCase(column);
  return std::ranges::any_of(splitAtAny(name, " _-.()[]"), [&wanted](std::string_view word) {
    return std::ranges::count(wanted, word) > 0;
  });
}

bool namesLength(std::string_view column) {
  return hasAnyWord(column, {"length", "lengths", "len", "lens", "seqlen", "seqlens", "tokens"}) ||
         (hasAnyWord(column, {"token"}) && hasAnyWord(column, {"count"}));
}

/// pandas gives its index no name, and calls it "Unnamed: 0" once it has read it back.
bool namesIndex(std::string_view column) {
  const std::string name = lowerCase(column);
  return name.empty() || name.starts_with("unnamed:") || name == "#" ||
         hasAnyWord(name, {"index", "idx", "id", "row"});
}

/// Returns whether a text starts with a header. JSON, YAML, printed lists and bare numbers do not.
bool startsWithHeader(std::string_view text) {
  const std::string_view first =
      trimmed(trimmed(text).substr(0, trimmed(text).find_first_of("\r\n")));
  if (first.empty() || first.find_first_of("#-{[<") == 0 ||
      first.find_first_of("[{") != std::string_view::npos || first.ends_with(':') ||
      (first.find(": ") != std::string_view::npos && !lowerCase(first).starts_with("unnamed"))) {
    return false;
  }
  const std::vector<std::string_view> words = splitAtAny(first.substr(0, first.find('#')), ",; \t");
  // A Series without a name has the header ",0".
  return first.find_first_of(",;") == 0 || text.starts_with('\t') ||
         std::ranges::any_of(words, [](std::string_view word) {
           return word.find_first_of("0123456789+-.") != 0 && lowerCase(word) != "nan";
         });
}

/// Reads the cells of one column. Lengths are whole, so a mark before three digits parts thousands.
class LengthColumn {
 public:
  LengthColumn(const Sheet& sheet, size_t column) : sheet_(sheet), column_(column) {}

  bool startsWithNumber() const { return sheet_.rowCount() > 0 && lengthIn(cellOf(0)); }

  HostArray<int64_t> read() const {
    HostArray<int64_t> lengths(sheet_.rowCount());
    bool mayAllBeDecimals = true;
    for (int64_t row = 0; row < sheet_.rowCount(); ++row) {
      if (const auto damage = sheet_.damageOf(row); damage && sheet_.columns().size() > 1) {
        fail("has a damaged row at line {}: {}. Correct or remove it.", sheet_.lineOf(row),
             *damage);
      }
      const std::string cell = cellOf(row);
      const std::optional<int64_t> length = lengthIn(cell);
      if (!length) {
        fail("has \"{:.40}\" at line {} of the column {}, and lengths must be whole numbers.", cell,
             sheet_.lineOf(row), sheet_.columns()[column_]);
      }
      lengths[row] = *length;
      mayAllBeDecimals = mayAllBeDecimals && cell.size() > 4 && cell.size() < 8 &&
                         cell.ends_with("000") && !names::isIndex(cell);
    }
    if (mayAllBeDecimals) {
      fail(
          "has {} at line {}, and nothing tells whether it has thousands or decimals. Save the "
          "lengths as plain whole numbers.",
          cellOf(0), sheet_.lineOf(0));
    }
    return lengths;
  }

 private:
  /// A table of one column needs no quotes, so the comma of 1,024 has split its cell.
  std::string cellOf(int64_t row) const {
    std::string cell(sheet_.cell(row, column_));
    for (size_t next = 1; sheet_.columns().size() == 1 && !sheet_.cell(row, next).empty(); ++next) {
      cell.append(1, sheet_.separator()).append(sheet_.cell(row, next));
    }
    return cell;
  }

  static std::optional<int64_t> lengthIn(std::string cell) {
    for (const std::string_view space : {"\u00a0", "\u202f"}) {
      for (size_t place = 0; (place = cell.find(space)) != std::string::npos;) {
        cell.erase(place + 1, space.size() - 1)[place] = ' ';
      }
    }
    for (const char mark : {',', '.', ' ', '\''}) {
      if (formats::isWholeInThousands(cell, mark)) {
        std::erase(cell, mark);
      }
    }
    // A column with a gap in it has become floats, as in 512.0 or 512,0.
    std::ranges::replace(cell, ',', '.');
    const std::optional<double> number = formats::parseDecimal(cell);
    constexpr double largestExact = 0x1p53;
    return number && *number == std::floor(*number) && std::abs(*number) <= largestExact
               ? std::optional(static_cast<int64_t>(*number))
               : std::nullopt;
  }

  const Sheet& sheet_;
  size_t column_;
};

size_t chooseLengthColumn(const Sheet& sheet) {
  std::vector<size_t> numeric;
  std::vector<size_t> named;
  for (size_t column = 0; column < sheet.columns().size(); ++column) {
    const std::string& name = sheet.columns()[column];
    if (namesLength(name)) {
      named.push_back(column);
    } else if (!namesIndex(name) && LengthColumn(sheet, column).startsWithNumber()) {
      numeric.push_back(column);
    }
  }
  for (const size_t column : named.empty() ? std::vector<size_t>() : numeric) {
    if (const std::string& name = sheet.columns()[column];
        hasAnyWord(name, {"count", "counts", "freq", "frequency"})) {
      fail(
          "has the column {} beside the lengths, so a row may stand for many sequences. Save one "
          "row for each, or give --map lengths={}.",
          name, shellQuoted(sheet.columns()[named.front()]));
    }
  }
  const std::vector<size_t>& candidates = named.empty() ? numeric : named;
  if (candidates.size() != 1) {
    fail(
        "does not show which column holds the lengths. Its columns are: {}. Name one with --map "
        "lengths=NAME.",
        listed(sheet.columns(), 24));
  }
  return candidates.front();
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
  const std::string text = formats::decodeText(input->readString(0, input->size()));
  if (!startsWithHeader(text)) {
    return std::nullopt;
  }
  const Sheet sheet(text, namesLength, progress);
  const auto holdsNumbers = [&sheet](size_t column) {
    return LengthColumn(sheet, column).startsWithNumber();
  };
  if (std::ranges::none_of(std::views::iota(size_t{0}, sheet.columns().size()), holdsNumbers)) {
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
  const size_t chosen = column ? *column : chooseLengthColumn(sheet);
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
