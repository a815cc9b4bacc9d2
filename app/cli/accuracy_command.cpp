#include <fmt/core.h>

#include "app/cli/profiling_input.h"
#include "engine/core/text.h"
#include "engine/profiling/curves/accuracy.h"

namespace batchscope::cli {
namespace {

using profiling::errorText;
using profiling::Method;

std::string methodsText(const profiling::TableAccuracy& accuracy, const Styles& styles) {
  TextTable rows("lrrrl");
  rows.add({styles.dim("method"), styles.dim("median"), styles.dim("p90"), styles.dim("mean")});
  for (const Method method : rankedMethods(accuracy)) {
    const profiling::ErrorSummary& errors = accuracy.of(method);
    const bool isDefault = method == accuracy.table->defaultMethod;
    rows.add({isDefault || method == Method::Auto ? styles.bold(nameOf(method))
                                                  : std::string(nameOf(method)),
              errorText(errors.median), errorText(errors.p90), errorText(errors.mean),
              isDefault ? "default" : ""});
  }
  return rows.text();
}

std::string gapsText(const profiling::TableAccuracy& accuracy, const Styles& styles) {
  constexpr size_t mostGaps = 3;
  const profiling::Table& table = *accuracy.table;
  std::string text;
  for (const profiling::Gap& gap :
       std::span(accuracy.gaps).first(std::min(accuracy.gaps.size(), mostGaps))) {
    text += wrapped(fmt::format("{} {}", styles.dim("Measure next:"),
                                printable(fmt::format("{} {} of {}, where the methods are {} apart",
                                                      table.xName, profiling::numberText(gap.x),
                                                      table.shortLabelOf(table.curves[gap.curve]),
                                                      errorText(gap.spread)))),
                    2, 4);
  }
  return text;
}

int runAccuracy(Console& console) {
  const profiling::Profile profile = readUsableProfile(console);
  const auto accuracies =
      console.run([&](const Context& context) { return measureAccuracy(context, profile); });
  if (console.wantsJson()) {
    console.print(accuracyJson(accuracies) + "\n");
    return exitFine;
  }

  const Styles& styles = console.styles();
  std::string text = fmt::format(
      "{}: {}\nEach point between two others is left out in turn, and found again from the rest.\n",
      styles.bold(printable(profile.source)), profile.summary().headline());
  for (const profiling::TableAccuracy& accuracy : accuracies) {
    if (accuracy.table->isUsable()) {
      text += fmt::format(
          "\n{}  {} of {} left out\n{}{}", styles.bold(printable(accuracy.table->name)),
          grouped(accuracy.heldOut), counted(accuracy.table->pointCount(), "point"),
          accuracy.heldOut > 0 ? methodsText(accuracy, styles) : "", gapsText(accuracy, styles));
    }
  }
  console.print(text);
  return exitFine;
}

}  // namespace

Command accuracyCommand() {
  return {
      {.name = "accuracy",
       .summary = "Measure how wrong each interpolation method is on profiling tables",
       .example = "batchscope-cli accuracy timings.csv --x batch --y time_ms --unit ms --group gpu",
       .operands = {tablesOperand()},
       .groups = {tableOptionGroup(), generalOptions()}},
      runAccuracy};
}

}  // namespace batchscope::cli
