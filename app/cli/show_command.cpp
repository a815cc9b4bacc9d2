#include <algorithm>

#include <fmt/core.h>

#include "app/cli/commands.h"
#include "engine/check/check.h"
#include "engine/packing/declarations.h"
#include "engine/packing/dumped_view.h"
#include "engine/packing/transcript_text.h"
#include "engine/report/json.h"

namespace batchscope::cli {
namespace {

using packing::BatchView;

struct Shown {
  BatchReport report;
  BatchView view;
  std::vector<int64_t> sequences;
};

Shown showBatch(const Context& context, const intake::Batch& batch) {
  BatchReport report = checkBatch(context, batch);
  report.rethrowRefusalOf("packing");
  if (!report.summary<packing::CheckSummary>() || batch.find(intake::roles::ids) == nullptr) {
    fail("has no ids to show. Its tensors are: {}. Name the ids with --map input_ids=NAME.",
         batch.tensorList());
  }
  BatchView view = packing::viewAsDumped(context, batch, report);
  std::vector<int64_t> sequences = chosenSequences(view, batch.settings);
  return {std::move(report), std::move(view), std::move(sequences)};
}

/// Returns a few of many sequences, in their order. Those at fault are taken first.
std::vector<int64_t> fewOf(const BatchView& view, std::vector<int64_t> sequences) {
  constexpr size_t most = 16;
  std::ranges::stable_partition(sequences,
                                [&view](int64_t sequence) { return hasOffenders(view, sequence); });
  sequences.resize(std::min(sequences.size(), most));
  std::ranges::sort(sequences);
  return sequences;
}

std::string shownText(Console& console, const std::string& source, const Shown& shown,
                      const tokenizer::Tokenizer* tokenizer) {
  const Styles& styles = console.styles();
  const BatchReport& report = shown.report;
  std::string text =
      fmt::format("{}: {}\n{}\n", styles.bold(printable(source)),
                  verdictOf(report.findings, report.coverage(), styles), report.headline());
  text += report.remark().empty() ? "" : report.remark() + "\n";
  text +=
      tokenizer == nullptr ? "These are ids. --tokenizer would show their text and turns.\n" : "";
  text += transcriptLegend(shown.view, styles);

  const bool isChosen = console.settings().has(packing::rowOption);
  const std::vector<int64_t> sequences =
      isChosen ? shown.sequences : fewOf(shown.view, shown.sequences);
  for (const int64_t sequence : sequences) {
    text += "\n" + transcriptText(transcribe(shown.view, tokenizer, sequence),
                                  !shown.view.labels.empty(), styles);
  }
  if (const int64_t hidden = std::ssize(shown.sequences) - std::ssize(sequences); hidden > 0) {
    text += fmt::format("\n{} not shown. Choose with --row or --sequence.\n",
                        countedWith(hidden, "more sequence", "is", "are"));
  }
  std::vector<Finding> findings = report.findings;
  for (Finding& finding : findings) {
    finding.excerpt.reset();
  }
  return text + "\n" + findingsText(findings, styles);
}

std::string shownJson(const Shown& shown, const tokenizer::Tokenizer* tokenizer) {
  JsonWriter json = JsonWriter::report();
  json.key("sequences").beginArray();
  for (const int64_t sequence : shown.sequences) {
    writeJson(json, transcribe(shown.view, tokenizer, sequence));
  }
  json.endArray();
  writeFindings(json, shown.report.findings);
  return json.finish();
}

int runShow(Console& console) {
  requireSoundSettings(console.settings());
  const Dump dump = console.readDump(console.operand(0));
  const Shown shown = console.runOnBatch(dump, "packing", showBatch);
  const tokenizer::SharedTokenizer loaded = console.tokenizer();
  const tokenizer::Tokenizer* tokenizer = loaded ? &loaded->tokenizer : nullptr;
  console.printTrimmed(console.wantsJson() ? shownJson(shown, tokenizer)
                                           : shownText(console, dump.source, shown, tokenizer));
  return anyFails(shown.report.findings, console.settings()) ? exitFound : exitFine;
}

}  // namespace

Command showCommand() {
  return {
      {.name = "show",
       .summary = "Print the text of a batch, with its turns, what is trained, and its findings",
       .example = "batchscope-cli show batch.pt --tokenizer path/to/model --row 0",
       .operands = {{"INPUT", "A dump with input_ids, or - for standard input"}},
       .groups = {{"Showing", {&packing::rowOption, &packing::sequenceOption}},
                  {"Packing", packing::checkOptions()},
                  {"Findings", {&options::ignore, &options::failOn}},
                  batchInputOptions(),
                  generalOptions()}},
      runShow};
}

}  // namespace batchscope::cli
