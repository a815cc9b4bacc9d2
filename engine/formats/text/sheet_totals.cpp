#include "engine/formats/text/sheet_totals.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <functional>
#include <ranges>

#include "engine/core/text.h"
#include "engine/formats/text/sheet_numbers.h"

namespace batchscope::formats {
namespace {

/// No more rows than this stand below a table to sum it up.
constexpr int64_t mostFooterRows = 16;

/// A row without a telling label is a total only if it is the sum of at least so many.
constexpr int64_t fewestTermsWithoutLabel = 8;

constexpr size_t longestTotalLabel = 64;

enum class TotalWord : uint8_t { None, Possible, Certain };

/// Says whether a cell is one of the words with which spreadsheets and pandas label a row of
/// totals.
TotalWord totalWordIn(std::string_view cell) {
  constexpr size_t longestWord = 12;
  if (cell.empty() || cell.size() > longestWord ||
      std::isalpha(static_cast<unsigned char>(cell.front())) == 0) {
    return TotalWord::None;
  }
  const std::string word = lowerCase(cell.substr(0, cell.find(':')));
  if (isAnyOf(word,
              {"total", "totals", "subtotal", "grand total", "summe", "gesamt", "ergebnis"})) {
    return TotalWord::Certain;
  }
  return isAnyOf(word, {"sum", "mean", "average", "avg"}) ? TotalWord::Possible : TotalWord::None;
}

/// Returns whether a label may be that of a total. The row's numbers must still bear it out.
bool hintsAtTotal(std::string_view label) {
  static constexpr std::array<std::string_view, 9> stems{
      "total", "gesamt", "ergebnis", "summ", "mittelwert", "тог", "计", "計", "平均"};
  const std::string lower = lowerCase(label.substr(0, longestTotalLabel));
  const auto hasStem = [&lower](std::string_view stem) {
    return lower.find(stem) != std::string::npos;
  };
  const auto isWord = [](std::string_view word) {
    return isAnyOf(word, {"all", "overall", "sum", "mean", "average", "avg"});
  };
  return std::ranges::any_of(stems, hasStem) ||
         std::ranges::any_of(splitAtAny(lower, " :()"), isWord);
}

/// What the numbers of one column add up to, over some rows.
struct ColumnSum {
  int64_t terms = 0;
  double sum = 0;
  double least = HUGE_VAL;
  double most = -HUGE_VAL;

  void add(double number) {
    ++terms;
    sum += number;
    least = std::min(least, number);
    most = std::max(most, number);
  }
};

/// Returns by how much a number may have been rounded when it was written as this cell.
double roundingOf(std::string_view cell, char thousandsMark) {
  const size_t mark = cell.rfind(thousandsMark == ',' ? '.' : ',');
  const size_t decimals = mark == std::string_view::npos ? 0 : cell.size() - mark - 1;
  return 0.5 * std::pow(10.0, -static_cast<double>(decimals));
}

/// Adds up the rows of a sheet from the top, in one of the two ways to read its marks. Rows are
/// added only when a total asks for them, so that a table without one costs nothing.
class RunningSums {
 public:
  RunningSums(const Sheet& sheet, char thousandsMark)
      : sheet_(sheet),
        mark_(thousandsMark),
        ofAll_(sheet.columns().size()),
        ofGroup_(sheet.columns().size()) {}

  /// Adds the rows above `row` that are no totals. `row` rises from call to call.
  void advanceTo(int64_t row, const std::vector<int64_t>& totals) {
    for (; next_ < row; ++next_) {
      if (std::ranges::binary_search(totals, next_)) {
        continue;
      }
      if (std::ranges::binary_search(totals, next_ - 1)) {
        std::ranges::fill(ofGroup_, ColumnSum());
      }
      for (size_t column = 0; column < sheet_.cellCountOf(next_); ++column) {
        if (const std::optional<double> number = parseGrouped(sheet_.cell(next_, column), mark_)) {
          ofAll_[column].add(*number);
          ofGroup_[column].add(*number);
        }
      }
    }
  }

  /// Returns whether each number of the next row is the sum or the mean of its column, over all
  /// rows above or over those since the last total.
  bool sumsUp(int64_t fewestTerms) const {
    const auto isAnySum = [fewestTerms](const ColumnSum& above, double number, double rounding) {
      return above.terms >= fewestTerms && isSum(above, number, rounding);
    };
    const auto isMean = [](const ColumnSum& above, double number, double rounding) {
      return above.terms > 1 &&
             std::abs(above.sum / static_cast<double>(above.terms) - number) <= rounding;
    };
    return holdsForAll(ofAll_, isAnySum) || holdsForAll(ofGroup_, isAnySum) ||
           holdsForAll(ofAll_, isMean) || holdsForAll(ofGroup_, isMean);
  }

  /// Returns whether the next row is the sum of all above, and could hardly be so by chance. That
  /// can happen by chance after equal numbers and after numbers that double, so those do not count.
  bool isSurelySum() const {
    return holdsForAll(ofAll_, [](const ColumnSum& above, double number, double rounding) {
      return above.terms >= fewestTermsWithoutLabel && above.least < above.most &&
             3 * above.most <= above.sum && isSum(above, number, rounding);
    });
  }

 private:
  /// Whole numbers must add up exactly. Fractions get some slack, since each term may have been
  /// rounded as the sum was.
  static bool isSum(const ColumnSum& above, double number, double rounding) {
    const double slack =
        rounding < 0.5 ? rounding * std::sqrt(static_cast<double>(above.terms)) : 0;
    return std::abs(above.sum - number) <= slack + 1e-12 * std::abs(number);
  }

  template <class Test>
  bool holdsForAll(const std::vector<ColumnSum>& sums, const Test& test) const {
    bool hasNumber = false;
    for (size_t column = 0; column < sheet_.cellCountOf(next_); ++column) {
      const std::string_view cell = sheet_.cell(next_, column);
      if (const std::optional<double> number = parseGrouped(cell, mark_)) {
        if (!test(sums[column], *number, roundingOf(cell, mark_))) {
          return false;
        }
        hasNumber = hasNumber || *number != 0;
      }
    }
    return hasNumber;
  }

  const Sheet& sheet_;
  char mark_;
  int64_t next_ = 0;
  std::vector<ColumnSum> ofAll_;
  std::vector<ColumnSum> ofGroup_;
};

/// A word such as "total" or "sum" may also be a key, as the name of a phase or of an op is. So a
/// row is a total only if its place or its numbers show it too.
class TotalsFinder {
 public:
  explicit TotalsFinder(const Sheet& sheet)
      : sheet_(sheet), sums_{{{sheet, ','}, {sheet, '.'}}}, footer_(sheet.rowCount()) {
    while (footer_ > 2 && sheet.rowCount() - footer_ < mostFooterRows && mayBeFooter(footer_ - 1)) {
      --footer_;
    }
  }

  std::vector<int64_t> find() {
    for (int64_t row = 0; row < sheet_.rowCount(); ++row) {
      if (isTotalByPlace(row) || isTotalByNumbers(row) || followsTotal(row)) {
        totals_.push_back(row);
      }
    }
    return totals_;
  }

 private:
  /// Returns the column of a row's first text, or the number of its cells if it has none.
  size_t labelColumnOf(int64_t row) const {
    size_t column = 0;
    while (column < sheet_.cellCountOf(row) &&
           (sheet_.cell(row, column).empty() || startsWithDigit(sheet_.cell(row, column)))) {
      ++column;
    }
    return column;
  }

  std::string_view labelOf(int64_t row) const { return sheet_.cell(row, labelColumnOf(row)); }

  bool mayBeFooter(int64_t row) const {
    return labelsStatistic(labelOf(row)) ||
           std::ranges::any_of(std::views::iota(size_t{0}, sheet_.cellCountOf(row)),
                               [&](size_t column) {
                                 return totalWordIn(sheet_.cell(row, column)) != TotalWord::None;
                               });
  }

  bool isUnique(int64_t row, size_t column) const {
    return std::ranges::none_of(
        std::views::iota(int64_t{0}, sheet_.rowCount()), [&](int64_t other) {
          return other != row && sheet_.cell(other, column) == sheet_.cell(row, column);
        });
  }

  /// Returns the first column in which a row is blank and the first row is not, if there is one.
  std::optional<size_t> blankIn(int64_t row) const {
    for (size_t column = 0; column < sheet_.columns().size(); ++column) {
      if (sheet_.cell(row, column).empty() && !sheet_.cell(0, column).empty()) {
        return column;
      }
    }
    return std::nullopt;
  }

  /// Returns whether a row has a word for a total in a column where its neighbour or the first row
  /// has a number, or is among the last rows and is the only one with that word.
  bool isTotalByPlace(int64_t row) const {
    const int64_t neighbour = row > 0 ? row - 1 : std::min<int64_t>(1, sheet_.rowCount() - 1);
    for (size_t column = 0; column < sheet_.cellCountOf(row); ++column) {
      const TotalWord kind = totalWordIn(sheet_.cell(row, column));
      if (kind != TotalWord::None) {
        return startsWithDigit(sheet_.cell(neighbour, column)) ||
               startsWithDigit(sheet_.cell(0, column)) ||
               (row >= footer_ && (kind == TotalWord::Certain || blankIn(row)) &&
                isUnique(row, column));
      }
    }
    return false;
  }

  bool isTotalByNumbers(int64_t row) {
    const size_t column = labelColumnOf(row);
    const std::string_view label = sheet_.cell(row, column);
    const bool isLast = row + 1 == sheet_.rowCount();
    const bool isKey = row == 0 || sheet_.cell(row - 1, column) == label ||
                       (!isLast && sheet_.cell(row + 1, column) == label);
    if (!isKey && hintsAtTotal(label)) {
      // A subtotal such as "web Total" may stand below a single row.
      const bool isOfGroup = label.find(' ') != std::string_view::npos;
      return holdsEitherWay(
          row, [=](const RunningSums& sums) { return sums.sumsUp(isOfGroup ? 1 : 2); });
    }
    if (!isLast || row < 2 || sheet_.damageOf(row)) {
      return false;
    }
    const std::optional<size_t> blank = blankIn(row);
    if (blank && label.empty() && isUnique(row, *blank)) {
      return holdsEitherWay(row, [](const RunningSums& sums) { return sums.sumsUp(2); });
    }
    return outgrowsRowAbove(row) && holdsEitherWay(row, &RunningSums::isSurelySum);
  }

  /// Returns whether each number of a row is at least twice the one above it. This quick test
  /// spares most tables the adding up.
  bool outgrowsRowAbove(int64_t row) const {
    return std::ranges::any_of(std::array{',', '.'}, [&](char mark) {
      return std::ranges::none_of(
          std::views::iota(size_t{0}, sheet_.cellCountOf(row)), [&](size_t column) {
            return parseGrouped(sheet_.cell(row, column), mark).value_or(HUGE_VAL) <
                   2 * parseGrouped(sheet_.cell(row - 1, column), mark).value_or(0);
          });
    });
  }

  template <class Test>
  bool holdsEitherWay(int64_t row, const Test& test) {
    for (RunningSums& sums : sums_) {
      sums.advanceTo(row, totals_);
      if (std::invoke(test, sums)) {
        return true;
      }
    }
    return false;
  }

  /// Returns whether a row is one of the statistics that stand below a total at the table's end.
  bool followsTotal(int64_t row) const {
    return row >= footer_ && !totals_.empty() && totals_.back() == row - 1 &&
           labelsStatistic(labelOf(row)) && isUnique(row, labelColumnOf(row));
  }

  const Sheet& sheet_;
  std::array<RunningSums, 2> sums_;
  int64_t footer_;  ///< From this row on, each is labelled as a total or as another statistic.
  std::vector<int64_t> totals_;
};

}  // namespace

std::vector<int64_t> rowsOfTotals(const Sheet& sheet) {
  return TotalsFinder(sheet).find();
}

bool labelsStatistic(std::string_view cell) {
  return isAnyOf(lowerCase(cell.substr(0, cell.find(':'))),
                 {"count", "sum", "mean", "average", "avg", "median", "std", "stdev", "min",
                  "minimum", "max", "maximum"}) ||
         (cell.ends_with('%') && parseDecimal(cell.substr(0, cell.size() - 1)));
}

}  // namespace batchscope::formats
