#include "engine/showing/showing.h"

#include <ranges>
#include <set>

#include "engine/check/check.h"
#include "engine/core/text.h"
#include "engine/dataset/dataset.h"
#include "engine/intake/roles.h"
#include "engine/packing/dumped_view.h"
#include "engine/scan/row_queries.h"
#include "engine/scan/scan.h"

namespace batchscope::showing {
namespace {

Shown showIds(const Context& context, const intake::Batch& batch) {
  BatchReport report = checkBatch(context, batch);
  report.rethrowRefusalOf("packing");
  Shown shown = shownOf(context, batch, std::move(report));
  if (!shown.hasText()) {
    fail("has no ids to show. Its tensors are: {}. Name the ids with --map input_ids=NAME.",
         batch.tensorList());
  }
  return shown;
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

}  // namespace

packing::Transcript Shown::transcriptOf(int64_t sequence, const tokenizer::Tokenizer* tokenizer,
                                        IndexRange within) const {
  packing::Transcript transcript = transcribe(view, tokenizer, sequence, within);
  if (rowInDataset) {
    transcript.row = *rowInDataset;
    transcript.sequence = view.figures.spanOfSequence.size() > 1 ? sequence : transcript.row;
  }
  return transcript;
}

Shown shownOf(const Context& context, const intake::Batch& batch, BatchReport report) {
  Shown shown{std::move(report)};
  if (shown.report.summary<packing::CheckSummary>() && batch.find(intake::roles::ids) != nullptr) {
    shown.view = packing::viewAsDumped(context, batch, shown.report);
    shown.sequences = chosenSequences(shown.view, batch.settings);
  }
  return shown;
}

int64_t keepFew(Shown& shown, size_t most) {
  std::vector<int64_t>& sequences = shown.sequences;
  const int64_t all = std::ssize(sequences);
  // The first offender of each finding comes before all others, so that one fault hides no other.
  std::set<int64_t> firsts;
  for (const Finding& finding : shown.view.findings) {
    if (!finding.offenders.empty()) {
      firsts.insert(shown.view.spans.sequences[shown.view.spans.at(finding.offenders[0])]);
    }
  }
  std::ranges::stable_sort(sequences, std::greater(), [&](int64_t sequence) {
    return std::pair(firsts.contains(sequence), hasOffenders(shown.view, sequence));
  });
  sequences.resize(std::min(sequences.size(), most));
  std::ranges::sort(sequences);
  return all - std::ssize(sequences);
}

Showing showDump(const Context& context, const session::Session& session, const Dump& dump,
                 bool wantsAll) {
  Shown shown = aboutFile(
      dump.source, [&] { return showIds(context, session.chosenBatch(context, dump, "packing")); });
  const int64_t hidden =
      wantsAll || session.settings().has(packing::rowOption) ? 0 : keepFew(shown);
  Showing showing{dump.source,
                  shown.report,
                  {},
                  hidden > 0 ? countedWith(hidden, "more sequence", "is", "are") +
                                   " not shown. Choose with --row or --sequence."
                             : ""};
  showing.batches.push_back(std::move(shown));
  return showing;
}

Showing showSplit(const Context& context, const scan::SharedSplit& split, const Settings& settings,
                  bool wantsAll) {
  constexpr int64_t mostRead = 1000;
  const std::optional<int64_t> row = settings.integerIfAny(packing::rowOption);
  // Where each row is one sample, the two flags count alike.
  const std::optional<int64_t> only = row ? row : settings.integerIfAny(packing::sequenceOption);
  IndexRange wanted =
      only ? IndexRange::one(std::min(*only, dataset::allRows.end)) : dataset::chosenRows(settings);
  wanted.end = std::min(wanted.end, wanted.begin + mostRead);
  const scan::SplitScan scanned =
      scan::scanDataset({split->source, {split}}, {.rows = wanted}, context.progress)
          .splits.front();
  const scan::AlignedRows rows = readRows(*split, wanted);

  Showing showing{split->source, scanned.report};
  for (const int64_t each :
       only ? std::vector{*only}
            : fewRowsOf(rows, scanned.report, wantsAll ? mostRead : mostShown)) {
    intake::Batch batch = batchOfRow(*split, rows, each, scanned.settled);
    batch.settings.unset(packing::rowOption);
    if (!row) {
      batch.settings.unset(packing::sequenceOption);
    }
    showing.batches.push_back(aboutFile(split->source, [&] { return showIds(context, batch); }));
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

}  // namespace batchscope::showing
