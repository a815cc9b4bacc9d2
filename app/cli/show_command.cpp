#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "app/cli/commands.h"
#include "engine/check/check.h"
#include "engine/dataset/dataset.h"
#include "engine/packing/declarations.h"
#include "engine/packing/dumped_view.h"
#include "engine/packing/transcript_text.h"
#include "engine/report/json.h"
#include "engine/scan/row_queries.h"
#include "engine/scan/scan.h"

namespace batchscope::cli {
namespace {

using packing::BatchView;

struct Shown {
  BatchReport report;
  BatchView view;
  std::vector<int64_t> sequences;
  std::optional<int64_t> rowInDataset;
};

constexpr size_t mostShown = 16;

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
  std::ranges::stable_partition(sequences,
                                [&view](int64_t sequence) { return hasOffenders(view, sequence); });
  sequences.resize(std::min(sequences.size(), mostShown));
  std::ranges::sort(sequences);
  return sequences;
}

/// All that `show` prints.
struct Showing {
  std::string source;
  BatchReport report;
  std::vector<Shown> batches;  ///< A dump has one, and a dataset one for each row that is shown.
  std::string leftOut;         ///< It says what is not shown, or it is empty.
};

Showing showDump(Console& console) {
  const Dump dump = console.readDump(console.operand(0));
  Shown shown = console.runOnBatch(dump, "packing", showBatch);
  const int64_t all = std::ssize(shown.sequences);
  if (!console.wantsJson() && !console.settings().has(packing::rowOption)) {
    shown.sequences = fewOf(shown.view, shown.sequences);
  }
  const int64_t hidden = all - std::ssize(shown.sequences);
  Showing showing{dump.source,
                  shown.report,
                  {},
                  hidden > 0 ? countedWith(hidden, "more sequence", "is", "are") +
                                   " not shown. Choose with --row or --sequence."
                             : ""};
  showing.batches.push_back(std::move(shown));
  return showing;
}

/// Returns a few of the rows that have been read, in their order. Those at fault are taken first.
std::vector<int64_t> fewRowsOf(const scan::AlignedRows& rows, const BatchReport& report,
                               size_t most) {
  std::set<int64_t> chosen;
  const auto take = [&](int64_t row) {
    if (chosen.size() < most && rows.part(IndexRange::one(row)).tokens() > 0) {
      chosen.insert(row);
    }
  };
  for (const Finding& finding : report.findings) {
    std::ranges::for_each(finding.firstRows, take);
  }
  std::ranges::for_each(std::views::iota(rows.firstRow, rows.rows().end), take);
  return {chosen.begin(), chosen.end()};
}

/// Looks at no more than a thousand rows, so that it answers at once.
Showing showDataset(Console& console) {
  constexpr int64_t mostRead = 1000;
  const Settings& settings = console.settings();
  const scan::SharedSplit split = chosenSplit(console);
  const std::optional<int64_t> row = settings.integerIfAny(packing::rowOption);
  // Where each row is one sample, the two flags count alike.
  const std::optional<int64_t> only = row ? row : settings.integerIfAny(packing::sequenceOption);
  IndexRange wanted =
      only ? IndexRange::one(std::min(*only, dataset::allRows.end)) : dataset::chosenRows(settings);
  wanted.end = std::min(wanted.end, wanted.begin + mostRead);
  const scan::SplitScan scanned =
      scan::scanDataset({split->source, {split}}, {.rows = wanted}, console.progress())
          .splits.front();
  const scan::AlignedRows rows = readRows(*split, wanted);

  Showing showing{split->source, scanned.report};
  for (const int64_t each :
       only ? std::vector{*only}
            : fewRowsOf(rows, scanned.report, console.wantsJson() ? mostRead : mostShown)) {
    intake::Batch batch = batchOfRow(*split, rows, each, scanned.settled);
    batch.settings.unset(packing::rowOption);
    if (!row) {
      batch.settings.unset(packing::sequenceOption);
    }
    showing.batches.push_back(console.run([&](const Context& context) {
      return aboutFile(split->source, [&] { return showBatch(context, batch); });
    }));
    showing.batches.back().rowInDataset = each;
  }
  if (const std::optional<int64_t> all = split->rowCount();
      !only && all != std::ssize(showing.batches)) {
    showing.leftOut = fmt::format(
        "Rows {} to {} were checked, and {} shown. Choose with --row or --rows.", rows.firstRow,
        rows.rows().end - 1, countedWith(std::ssize(showing.batches), "row", "is", "are"));
  }
  return showing;
}

/// Calls `use(transcript, view)` for each sequence that is shown.
template <class Use>
void forEachTranscript(const Showing& showing, const tokenizer::Tokenizer* tokenizer,
                       const Use& use) {
  for (const Shown& shown : showing.batches) {
    for (const int64_t sequence : shown.sequences) {
      packing::Transcript transcript = transcribe(shown.view, tokenizer, sequence);
      if (shown.rowInDataset) {
        transcript.row = *shown.rowInDataset;
        transcript.sequence =
            shown.view.figures.spanOfSequence.size() > 1 ? sequence : transcript.row;
      }
      use(transcript, shown.view);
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

int runShow(Console& console) {
  requireSoundSettings(console.settings());
  const Showing showing =
      console.isDataset(console.operand(0)) ? showDataset(console) : showDump(console);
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
                  batchInputOptions(),
                  generalOptions()}},
      runShow};
}

}  // namespace batchscope::cli
