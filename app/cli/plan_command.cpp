#include <fmt/core.h>

#include "app/cli/commands.h"
#include "engine/check/mappings.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/dataset/dataset.h"
#include "engine/intake/mapping.h"
#include "engine/plan/declarations.h"
#include "engine/plan/lengths.h"
#include "engine/plan/plan.h"
#include "engine/scan/row_queries.h"

namespace batchscope::cli {
namespace {

using plan::Planner;
using plan::Strategy;

struct PlanResult {
  std::string origin;
  plan::PlanSummary summary;
  std::vector<NamedTensor> tensors;
};

PlanResult planLengths(const Context& context, const Settings& settings,
                       const plan::Lengths& lengths, bool wantsTensors) {
  Planner planner(context, lengths.values, plan::PlanRules::of(settings));
  requireSomethingToPack(planner);

  std::vector<NamedTensor> tensors;
  for (const Strategy strategy : plan::allStrategies) {
    const bool written = wantsTensors && strategy == plan::chosenStrategy(settings);
    const plan::Bins bins =
        planner.pack(strategy, written ? Planner::Detail::Sequences : Planner::Detail::BinsOnly);
    planner.record(strategy, bins);
    if (written) {
      tensors = bins.tensors();
    }
  }
  return {lengths.origin, planner.summary(), tensors};
}

std::string planText(const std::string& source, const PlanResult& result, const Styles& styles) {
  const plan::PlanSummary& summary = result.summary;
  const int64_t padded = summary.of(Strategy::None).bins;
  TextTable table("lrrrrl");
  table.add({"", styles.dim("rows"), styles.dim("efficiency"), styles.dim("rows saved"),
             styles.dim("imbalance")});
  for (const Strategy strategy : plan::allStrategies) {
    const plan::StrategyFigures& figures = summary.of(strategy);
    table.add({styles.bold(nameOf(strategy)), grouped(figures.bins),
               percentage(summary.tokens, figures.bins * summary.rules.capacity),
               percentage(padded - figures.bins, padded), fmt::format("{:.2f}", figures.imbalance),
               styles.dim(descriptionOf(strategy))});
  }
  return fmt::format(
      "{}: rows of {}, lengths from {}\n{}\n\n{}\nNo packing needs fewer than {}. Imbalance is the "
      "heaviest "
      "row's attention work over the mean.\n",
      styles.bold(printable(source)), counted(summary.rules.capacity, "slot"),
      printable(result.origin), summary.headline(), table.text(),
      counted(summary.lowerBound, "row"));
}

std::pair<std::string, PlanResult> planDataset(Console& console) {
  const scan::SharedSplit split = chosenSplit(console);
  const plan::Lengths lengths{
      "the dataset's samples",
      lengthsOfSamples(*split, dataset::chosenRows(console.settings()), console.progress())};
  return {split->source, aboutFile(split->source, [&] {
            return console.run([&](const Context& context) {
              return planLengths(context, console.settings(), lengths, console.wantsTensors());
            });
          })};
}

std::pair<std::string, PlanResult> planDump(Console& console) {
  const Dump dump = console.readDump(console.operand(0), session::readLengths);
  requireKnownRoles(console.settings(), "plan");
  // A tokenizer that cannot be loaded is refused, even if the lengths need no batch.
  console.tokenizer();
  return {dump.source, aboutFile(dump.source, [&] {
            return console.run([&](const Context& context) {
              const auto makeBatch = [&] {
                return console.session().chosenBatch(context, dump, "plan");
              };
              return planLengths(context, console.settings(),
                                 plan::findLengths(context, dump, console.settings(), makeBatch),
                                 console.wantsTensors());
            });
          })};
}

/// Returns whether the lengths are those of a dataset's samples, and in no column that names them.
bool plansDataset(const Console& console) {
  const auto mapsLengths = [](const intake::Mapping& mapping) {
    return mapping.role == plan::lengthsRole.name();
  };
  return console.isDataset(console.operand(0)) &&
         std::ranges::none_of(intake::mappingsOf(console.settings()), mapsLengths);
}

int runPlan(Console& console) {
  plan::PlanRules::of(console.settings());
  const auto [source, result] = plansDataset(console) ? planDataset(console) : planDump(console);
  const std::string written = console.wantsTensors() ? console.writeOutput(result.tensors) : "";
  console.print(console.wantsJson() ? result.summary.toJson() + "\n"
                                    : planText(source, result, console.styles()) + written);
  return exitFine;
}

}  // namespace

Command planCommand() {
  return {
      {.name = "plan",
       .summary = "Compare four ways to pack a list of lengths into rows",
       .example = "batchscope-cli plan lengths.npy --capacity 4096",
       .operands = {{"INPUT", "A list of lengths, a batch, a dataset, or - for standard input"}},
       .groups = {{"Planning", plan::planOptions()},
                  datasetOptions(),
                  batchInputOptions(),
                  {"Output", {&options::output}},
                  generalOptions()}},
      runPlan};
}

}  // namespace batchscope::cli
