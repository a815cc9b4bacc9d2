#include "app/cli/commands.h"
#include "engine/check/check.h"
#include "engine/core/json_writer.h"
#include "engine/core/text.h"
#include "engine/packing/declarations.h"
#include "engine/packing/transcript_text.h"
#include "engine/page/page.h"
#include "engine/report/findings_text.h"
#include "engine/report/json.h"
#include "engine/showing/showing.h"

namespace batchscope::cli {
namespace {

using packing::BatchView;
using showing::Showing;
using showing::Shown;

/// Calls `use(transcript, view)` for each sequence that is shown.
template <class Use>
void forEachTranscript(const Showing& showing, const tokenizer::Tokenizer* tokenizer,
                       const Use& use) {
  for (const Shown& shown : showing.batches) {
    for (const int64_t sequence : shown.sequences) {
      use(shown.transcriptOf(sequence, tokenizer), shown.view);
    }
  }
}

std::string shownText(const Showing& showing, const tokenizer::Tokenizer* tokenizer,
                      const Styles& styles) {
  const BatchReport& report = showing.report;
  std::string text =
      fmt::format("{}: {}\n{}\n", styles.bold(printable(showing.source)),
                  verdictOf(report.findings, report.coverage(), styles), report.headline());
  text += report.remark().empty() ? "" : report.remark() + "\n";
  text +=
      tokenizer == nullptr ? "These are ids. --tokenizer would show their text and turns.\n" : "";
  if (!showing.batches.empty()) {
    text += transcriptLegend(
        std::ranges::max_element(showing.batches, {},
                                 [](const Shown& shown) { return shown.report.findings.size(); })
            ->view,
        styles);
  }
  forEachTranscript(showing, tokenizer,
                    [&](const packing::Transcript& transcript, const BatchView& view) {
                      text += "\n" + transcriptText(transcript, !view.labels.empty(), styles);
                    });
  text += showing.leftOut.empty() ? "" : "\n" + showing.leftOut + "\n";

  std::vector<Finding> findings = report.findings;
  for (Finding& finding : findings) {
    finding.excerpt.reset();
  }
  return text + "\n" + findingsText(findings, styles);
}

std::string shownJson(const Showing& showing, const tokenizer::Tokenizer* tokenizer) {
  JsonWriter json = JsonWriter::report();
  json.key("sequences").beginArray();
  forEachTranscript(showing, tokenizer,
                    [&json](const packing::Transcript& transcript, const BatchView& /*view*/) {
                      writeJson(json, transcript);
                    });
  json.endArray();
  writeFindings(json, showing.report.findings);
  return json.finish();
}

Showing showOperand(Console& console) {
  if (console.isDataset(console.operand(0))) {
    const scan::SharedSplit split = chosenSplit(console);
    return console.run([&](const Context& context) {
      return showing::showSplit(context, split, console.settings(), console.wantsJson());
    });
  }
  const Dump dump = console.readDump(console.operand(0));
  return console.run([&](const Context& context) {
    return showing::showDump(context, console.session(), dump, console.wantsJson());
  });
}

int runShow(Console& console) {
  requireSoundSettings(console.settings());
  console.requirePageCanBeWritten();
  const Showing showing = showOperand(console);
  console.writePage([&](const Context& context) {
    return page::pageOfShowing(context, console.session(), showing);
  });
  const tokenizer::SharedTokenizer loaded = console.tokenizer();
  const tokenizer::Tokenizer* tokenizer = loaded ? &loaded->tokenizer : nullptr;
  console.printTrimmed(console.wantsJson() ? shownJson(showing, tokenizer)
                                           : shownText(showing, tokenizer, console.styles()));
  return anyFails(showing.report.findings, console.settings()) ? exitFound : exitFine;
}

}  // namespace

Command showCommand() {
  return {
      {.name = "show",
       .summary = "Print the text of a batch, with its turns, what is trained, and its findings",
       .example = "batchscope-cli show batch.pt --tokenizer path/to/model --row 0",
       .operands = {{"INPUT", "A dump or a dataset with input_ids, or - for standard input"}},
       .groups = {{"Showing", {&packing::rowOption, &packing::sequenceOption}},
                  {"Packing", packing::checkOptions()},
                  datasetOptions(),
                  {"Findings", {&options::ignore, &options::failOn}},
                  {"Output", {&page::htmlOption}},
                  batchInputOptions(),
                  generalOptions()}},
      runShow};
}

}  // namespace batchscope::cli
