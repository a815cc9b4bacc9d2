#include <algorithm>

#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/findings_text.h"
#include "app/cli/profiling_input.h"
#include "engine/bev/declarations.h"
#include "engine/check/check.h"
#include "engine/core/text.h"
#include "engine/packing/declarations.h"
#include "engine/positions/declarations.h"

namespace batchscope::cli {
namespace {

std::string headlineOf(const BatchReport& batch) {
  if (batch.packing) {
    return batch.packing->headline();
  }
  if (batch.profiling) {
    return batch.profiling->headline();
  }
  if (batch.trtllm) {
    return batch.trtllm->headline();
  }
  return batch.bev ? batch.bev->headline() : "nothing to check";
}

void addTokenFacts(TextTable& facts, const Styles& styles, const BatchReport& batch,
                   const packing::CheckSummary& summary) {
  facts.add({styles.dim("dialect"),
             fmt::format("{}, {} of {}", nameOf(summary.dialect), counted(summary.rows, "row"),
                         counted(summary.width, "slot"))});
  facts.add({styles.dim("labels"), printable(summary.labelsText())});
  if (batch.positions) {
    facts.add({styles.dim("positions"), batch.positions->headline()});
  }
  facts.add({styles.dim("settings"), settingsText(batch.settings, options::storedInDumps())});
  if (!summary.notes.empty()) {
    facts.add({styles.dim("intake"), printable(fmt::format("{}", fmt::join(summary.notes, "; ")))});
  }
}

std::string factsOf(Console& console, const BatchReport& batch) {
  const Styles& styles = console.styles();
  TextTable facts("ll");
  if (batch.packing) {
    addTokenFacts(facts, styles, batch, *batch.packing);
  }
  for (const auto& [label, value] : batch.bev.value_or(bev::PoolingSummary()).facts()) {
    facts.add({styles.dim(label), value});
  }
  if (batch.profiling) {
    facts.add({styles.dim("read as"), std::string(nameOf(batch.profiling->layout))});
  }
  facts.add({styles.dim("device"), console.deviceDescription()});
  return facts.text();
}

std::string tableOfBatches(const CheckReport& report, const Styles& styles) {
  constexpr size_t mostCleanRows = 20;
  TextTable table("llll");
  size_t hidden = 0;
  for (size_t index = 0; index < report.batches.size(); ++index) {
    const BatchReport& batch = report.batches[index];
    if (!batch.anyAreaApplies()) {
      table.add({printable(batch.name), "", headlineOf(batch)});
    } else if (index < mostCleanRows || !batch.findings.empty()) {
      table.add({printable(batch.name),
                 std::string(batch.packing ? nameOf(batch.packing->dialect) : "bev"),
                 headlineOf(batch), verdictOf(batch.findings, styles)});
    } else {
      ++hidden;
    }
  }
  return table.text() + (hidden > 0 ? fmt::format("  and {} more with no findings\n", hidden) : "");
}

std::string checkText(Console& console, const std::string& source, const CheckReport& report) {
  const Styles& styles = console.styles();
  const std::vector<Finding> findings = report.findings();
  std::vector<Unchecked> unchecked;
  int64_t ignored = 0;
  for (const BatchReport& batch : report.batches) {
    unchecked.insert(unchecked.end(), batch.unchecked.begin(), batch.unchecked.end());
    ignored += batch.ignored;
  }

  std::string text =
      fmt::format("{}: {}{}\n", styles.bold(printable(source)), verdictOf(findings, styles),
                  ignored > 0 ? fmt::format(" ({} ignored)", ignored) : "");
  const BatchReport& first = *std::ranges::find_if(report.batches, &BatchReport::anyAreaApplies);
  text +=
      report.batches.size() > 1
          ? fmt::format("\n{}\nBatch {}\n", tableOfBatches(report, styles), printable(first.name))
          : headlineOf(first) + "\n\n";
  text += factsOf(console, first) + "\n";
  const tokenizer::SharedTokenizer& loaded = console.tokenizer();
  return text + abridgedFindings(findings, styles, loaded ? &loaded->tokenizer : nullptr) +
         uncheckedText(unchecked, styles);
}

/// The input's name, and its report.
std::pair<std::string, CheckReport> checkInput(Console& console) {
  if (profiling::isProfilingInput(console.operand(0), console.settings())) {
    const profiling::Profile profile = readProfile(console, console.settings());
    return {profile.source, console.run([&](const Context& context) {
              return checkProfile(context, profile, console.settings());
            })};
  }
  if (trtllm::isTree(console.operand(0))) {
    const trtllm::SharedTree tree = trtllm::openTree(console.operand(0));
    return {tree->source(), console.run([&](const Context& context) {
              return checkTree(context, *tree, console.settings());
            })};
  }
  const Dump dump = console.readDump(console.operand(0));
  const Settings fallbacks = console.tokenizerSettings();
  return {dump.source, console.run([&](const Context& context) {
            return checkDump(context, dump, console.settings(), fallbacks);
          })};
}

int runCheck(Console& console) {
  const auto [source, report] = checkInput(console);
  const std::string text =
      console.wantsJson() ? report.toJson() : checkText(console, source, report);
  console.printTrimmed(text);
  return report.fails(console.settings()) ? exitFound : exitFine;
}

}  // namespace

Command checkCommand() {
  return {{.name = "check",
           .summary = "Say what is wrong with a dump, profiling tables or a TensorRT-LLM tree",
           .example = "batchscope-cli check batch.pt --tokenizer path/to/model",
           .operands = {{"INPUT",
                         "A dump, profiling tables, a TensorRT-LLM tree, or - for standard input"}},
           .groups = {{"Packing", packing::checkOptions()},
                      {"Positions", positions::positionOptions()},
                      {"BEV", bev::inputOptions()},
                      tableOptionGroup(),
                      {"TensorRT-LLM", {&trtllm::endIdOption, &trtllm::promptsOption}},
                      {"Findings", {&options::ignore, &options::failOn}},
                      batchInputOptions(),
                      generalOptions()}},
          runCheck};
}

}  // namespace batchscope::cli
