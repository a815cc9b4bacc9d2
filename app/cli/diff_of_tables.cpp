// This file holds the part of `diff` that compares profiling tables.

#include <fmt/ranges.h>

#include "app/cli/profiling_input.h"
#include "engine/core/text.h"
#include "engine/profiling/comparing/comparison.h"

namespace batchscope::cli {
namespace {

using profiling::Comparison;
using profiling::KeyGroup;
using profiling::ratioText;
using profiling::TablePair;

profiling::Profile readInputOfDiff(Console& console, size_t operand) {
  profiling::Profile profile =
      profiling::loadProfile(console.operand(operand), console.settings(), console.progress());
  requireKnownLayout(profile);
  requireNoFlatPointer(profile);
  for (const std::string& note : profile.notes) {
    console.note(note);
  }
  noteWhatIsLeftOut(console, profile);
  return profile;
}

std::string tablePairText(const TablePair& pair, size_t mostGroups, const Styles& styles) {
  std::string text =
      fmt::format("\n{}  {}\n", styles.bold(printable(pair.name)),
                  pair.paired > 0 ? fmt::format("{} in the median of {}", ratioText(pair.ratio),
                                                counted(pair.paired, "paired row"))
                                  : "no row pairs");
  if (pair.groups.size() > 1) {
    TextTable groups("rrl");
    groups.add({styles.dim("ratio"), styles.dim("rows"), styles.dim("key")});
    const size_t shown = std::min(pair.groups.size(), mostGroups);
    for (const KeyGroup& group : std::span(pair.groups).first(shown)) {
      groups.add({ratioText(group.ratio), grouped(group.rows), printable(group.name())});
    }
    text += groups.text() + moreText(static_cast<int64_t>(pair.groups.size() - shown));
  }
  if (const std::optional<KeyGroup>& size = pair.slowestSize) {
    text += wrapped(
        fmt::format("The slowest size is {}: {} in the median of {}.", printable(size->name()),
                    ratioText(size->ratio), counted(size->rows, "row")),
        2, 4);
  }
  for (const std::string& line : sentencesOnUnpaired(pair)) {
    text += wrapped(printable(line), 2, 4);
  }
  return text;
}

std::string comparisonText(const Comparison& comparison, const TablePair& worst, Console& console) {
  const Styles& styles = console.styles();
  const KeyGroup& group = worst.groups.front();
  const std::string headline = fmt::format(
      "Worst: {}{} takes {} the time, in the median of {}", printable(group.name()),
      comparison.tables.size() > 1 && group.column != "table" ? " of " + printable(worst.name) : "",
      ratioText(group.ratio), counted(group.rows, "row"));
  std::string text = fmt::format(
      "First:  {}\nSecond: {}\n{}\n", printable(console.operand(0)), printable(console.operand(1)),
      comparison.fails(console.settings())
          ? styles.of(Severity::Error,
                      fmt::format("{}. That is over --max-ratio {}.", headline,
                                  console.settings().text(profiling::maxRatioOption)))
          : styles.bold(headline + "."));

  std::vector<const TablePair*> pairs;
  for (const TablePair& pair : comparison.tables) {
    pairs.insert(pairs.end(), pair.hasCounterpart ? 1 : 0, &pair);
  }
  std::ranges::stable_sort(pairs, std::greater(), [](const TablePair* pair) {
    return pair->groups.empty() ? 0 : pair->groups.front().ratio;
  });
  for (const TablePair* pair : pairs) {
    text += tablePairText(*pair, pairs.size() > 1 ? 3 : 30, styles);
  }
  for (size_t side = 0; side < 2; ++side) {
    if (const std::vector<std::string>& names = comparison.unpairedTables.at(side);
        !names.empty()) {
      text +=
          "\n" + wrapped(printable(fmt::format("Only the {} has the tables {}.",
                                               side == 0 ? "first" : "second", listed(names, 24))),
                         0, 2);
    }
  }
  return text;
}

[[noreturn]] void failWithNothingPaired(const Comparison& comparison, const Console& console) {
  std::string cause =
      console.settings().has(profiling::whereOption)
          ? "No table has rows on both sides. Look at how each spells the cells of --where."
          : "No table has a counterpart. Tables pair by their paths, or else by their names.";
  if (const auto pair = std::ranges::find_if(comparison.tables, &TablePair::hasCounterpart);
      pair != comparison.tables.end()) {
    cause = fmt::format("{}", fmt::join(sentencesOnUnpaired(*pair), " "));
  }
  fail("No row of {} has the shape of one in {}, so nothing was compared. {}", console.operand(0),
       console.operand(1), cause);
}

}  // namespace

int runDiffOfTables(Console& console) {
  const profiling::Profile first = readInputOfDiff(console, 0);
  const profiling::Profile second = readInputOfDiff(console, 1);
  const Comparison comparison =
      compareInputs(first, second, console.settings(), console.progress());
  const TablePair* worst = comparison.worstTable();
  if (worst == nullptr) {
    failWithNothingPaired(comparison, console);
  }
  console.print(console.wantsJson() ? comparison.toJson(console.settings()) + "\n"
                                    : comparisonText(comparison, *worst, console));
  return comparison.fails(console.settings()) ? exitFound : exitFine;
}

}  // namespace batchscope::cli
