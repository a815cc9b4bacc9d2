#include <fmt/core.h>

#include "app/cli/profiling_input.h"
#include "engine/core/text.h"
#include "engine/profiling/curves/curve_values.h"

namespace batchscope::cli {
namespace {

using profiling::numberText;
using profiling::timeText;

constexpr size_t mostCurvesOfTable = 30;

std::string estimateText(const profiling::Estimate& estimate, const profiling::TimeRange& range,
                         const Styles& styles) {
  if (estimate.isRefused()) {
    return styles.dim("out of range");
  }
  const std::string ends =
      range.high > range.low ? " (" + profiling::rangeText(range.low, range.high) + ")" : "";
  return (estimate.isMeasured() ? "" : "~") + timeText(estimate.y) + styles.dim(ends);
}

std::string pointsText(const profiling::CurveValues& values, const Styles& styles) {
  TextTable table("rrr");
  table.add({styles.dim("row"), styles.dim(printable(values.table->xName)), styles.dim("time")});
  for (const profiling::Sample& point : values.curve->set.points) {
    table.add({std::to_string(point.row), numberText(point.x), timeText(point.y)});
  }
  return table.text();
}

std::string curvesOfTableText(std::span<const profiling::CurveValues> curves,
                              const std::vector<double>& at, const Styles& styles) {
  const profiling::Table& table = *curves.front().table;
  std::vector<std::string> titles;
  const size_t columns = table.tellingKeys.size() + at.size() + 4;
  titles.reserve(columns);
  for (const size_t key : table.tellingKeys) {
    titles.push_back(printable(table.keyNames[key]));
  }
  titles.insert(titles.end(), {"points", printable(table.xName), "time"});
  for (const double x : at) {
    titles.push_back("at " + numberText(x));
  }
  titles.emplace_back(at.empty() ? "" : "method");
  TextTable rows(std::string(table.tellingKeys.size(), 'l') + "rll" + std::string(at.size(), 'r') +
                 "l");
  std::ranges::transform(titles, titles.begin(),
                         [&styles](const std::string& title) { return styles.dim(title); });
  rows.add(titles);

  for (const profiling::CurveValues& values :
       curves.first(std::min(curves.size(), mostCurvesOfTable))) {
    const std::vector<profiling::Sample>& points = values.curve->set.points;
    std::vector<std::string> cells;
    cells.reserve(columns);
    for (const size_t key : table.tellingKeys) {
      cells.push_back(printable(values.curve->key[key]));
    }
    cells.insert(cells.end(), {grouped(std::ssize(points)),
                               numberText(points.front().x) + " to " + numberText(points.back().x),
                               timeText(points.front().y) + " to " + timeText(points.back().y)});
    for (int64_t place = 0; place < values.estimates.size(); ++place) {
      cells.push_back(estimateText(values.estimates[place], values.ranges[place], styles));
    }
    cells.emplace_back(at.empty() ? "" : nameOf(values.method));
    rows.add(cells);
  }
  const std::string shared = table.sharedKeysText();
  const size_t hidden = curves.size() - std::min(curves.size(), mostCurvesOfTable);
  return fmt::format(
      "\n{}\n{}{}{}", styles.bold(printable(table.name)),
      shared.empty() ? "" : wrapped(printable(shared), 2), rows.text(),
      hidden > 0 ? fmt::format("  and {} more; narrow them with --where, or use --json\n", hidden)
                 : "");
}

std::string curvesText(const profiling::Profile& profile, const profiling::CurveListing& listing,
                       const Styles& styles) {
  std::string text =
      fmt::format("{}: {}\n", styles.bold(printable(profile.source)), profile.summary().headline());
  for (std::span<const profiling::CurveValues> rest = listing.curves; !rest.empty();) {
    const size_t count = rest.front().table->curves.size();
    text += curvesOfTableText(rest.first(count), listing.at, styles);
    rest = rest.subspan(count);
  }
  if (listing.curves.size() == 1) {
    text += "\n" + pointsText(listing.curves.front(), styles);
  }
  return text +
         (listing.at.empty()
              ? ""
              : styles.dim("\nA ~ marks an interpolated time, and its 90% range follows.") + "\n");
}

int runCurves(Console& console) {
  const profiling::Profile profile = readUsableProfile(console);
  const profiling::CurveListing listing = console.run(
      [&](const Context& context) { return listCurves(context, profile, console.settings()); });
  console.print(console.wantsJson() ? listing.toJson() + "\n"
                                    : curvesText(profile, listing, console.styles()));
  return exitFine;
}

}  // namespace

Command curvesCommand() {
  return {
      {.name = "curves",
       .summary = "List the curves of profiling tables, and read values off them",
       .example = "batchscope-cli curves gemm_perf.csv --where n=4096 --where k=4096 --at 100,3000",
       .operands = {tablesOperand()},
       .groups = {{"Values", {&profiling::atOption, &profiling::methodOption}},
                  tableOptionGroup(),
                  generalOptions()}},
      runCurves};
}

}  // namespace batchscope::cli
