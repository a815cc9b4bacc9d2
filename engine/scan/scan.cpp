#include "engine/scan/scan.h"

#include <chrono>
#include <filesystem>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/dataset/dataset.h"
#include "engine/dataset/file_series.h"
#include "engine/packing/rules/families.h"
#include "engine/scan/split_report.h"

namespace batchscope::scan {
namespace {

using Clock = std::chrono::steady_clock;

/// Checks a split on the assumption that the whole is like its first rows. Nearly always that
/// holds, and it is read once. If the census of the whole answers a rule's question otherwise, the
/// split is read again.
class SplitScanner {
 public:
  SplitScanner(SharedSplit split, const ScanOptions& options, const DatasetScan& earlier,
               Progress& progress)
      : split_(std::move(split)),
        options_(options),
        earlier_(earlier),
        progress_(progress),
        rows_(options.rows.value_or(dataset::chosenRows(split_->settings))),
        first_(readFirstRows(*split_)),
        whole_(first_.whole) {}

  SplitTally read() {
    SplitTally tally = readUntilSettled();
    // Chats may begin only after a long stretch of plain text.
    const std::optional<chat::Choice> late =
        split_->lexicon && !whole_.conventions.chats && !tally.census.sighted.empty()
            ? choiceByTokens(*split_->lexicon, split_->settings, tally.census.sighted)
            : std::nullopt;
    if (!late) {
      return tally;
    }
    const intake::Whole plain = whole_;
    whole_.conventions.chats = late;
    SplitTally asChats = readUntilSettled();
    if (isUpheldByTurns(*late, asChats.census.turns,
                        {asChats.summary.samples, asChats.summary.tokens})) {
      return asChats;
    }
    whole_ = plain;
    return tally;
  }

  SplitScan resultOf(const SplitTally& tally) const {
    const intake::Whole whole{whole_.conventions, censusOf(tally)};
    return {split_, first_.settledAs(whole), reportOnSplit(*split_, first_, whole, tally)};
  }

 private:
  /// A part of a split is held to the chat policy of its first rows too.
  intake::Census censusOf(const SplitTally& tally) const {
    intake::Census census = tally.census;
    if (rows_.begin > 0) {
      census.turns.add(first_.whole.census.turns);
    }
    return census;
  }

  SplitTally readUntilSettled() {
    // An answer may lead to a further question, but no rule asks more than a few in a row.
    constexpr int mostReadings = 6;
    for (int reading = 1;; ++reading) {
      SplitTally tally = readOnce();
      whole_.census = censusOf(tally);
      const auto stillHolds = [this](const auto& answered) {
        return answered.first(whole_.census) == answered.second;
      };
      if (reading == mostReadings || std::ranges::all_of(tally.answers, stillHolds)) {
        return tally;
      }
    }
  }

  SplitTally readOnce() {
    SplitTally tally;
    if (options_.watch) {
      tally.profile = RowProfile{.firstRow = rows_.begin};
    }
    const Settled settled = first_.settledAs(whole_);
    forEachChunk(*split_, split_->plan, split_->plan.request(), rows_, options_.pace, progress_,
                 [&](const Context& context, const AlignedRows& rows) {
                   return [&, add = tallyChunk(context, *split_, rows, settled, tally)] {
                     add();
                     tellWatcher(tally);
                   };
                 });
    return tally;
  }

  void tellWatcher(const SplitTally& tally) {
    const Clock::time_point start = Clock::now();
    if (!tally.profile || start < nextNews_) {
      return;
    }
    DatasetScan news = earlier_;
    news.splits.push_back(resultOf(tally));
    news.splits.back().profile = std::make_shared<const RowProfile>(*tally.profile);
    options_.watch(std::move(news));
    // Copying the profile of millions of rows must stay a small part of the work.
    nextNews_ = Clock::now() + std::max<Clock::duration>(std::chrono::milliseconds(250),
                                                         10 * (Clock::now() - start));
  }

  SharedSplit split_;
  const ScanOptions& options_;
  const DatasetScan& earlier_;
  Progress& progress_;
  IndexRange rows_;
  FirstRows first_;
  intake::Whole whole_;
  Clock::time_point nextNews_;
};

/// Holds a split's samples against each other and against those of the splits before it.
void compareSamples(const Split& split, SplitTally& tally, const std::vector<SplitScan>& earlier,
                    std::vector<dataset::SampleIndex>& theirSamples, BatchReport& report) {
  const auto markerOf = [&tally](FindingKey key) {
    return [&tally, key = std::move(key)](int64_t row) {
      if (tally.profile) {
        tally.profile->mark(key, row);
      }
    };
  };
  const auto addWithPlace = [&](Finding finding) {
    const int64_t row = finding.firstRows.front();
    if (const std::string place = split.placeOf(row, 0); !place.empty()) {
      finding.message += fmt::format(". Row {} is {}", row, place);
    }
    addToSplitReport(report, std::move(finding));
  };
  if (std::optional<Finding> finding =
          tally.samples.findDuplicates(markerOf({dataset::rules::duplicates.id}))) {
    addWithPlace(std::move(*finding));
  }
  for (uint32_t other = 0; other < earlier.size(); ++other) {
    if (std::optional<Finding> finding =
            tally.samples.findShared(theirSamples[other], earlier[other].split->name,
                                     markerOf({dataset::rules::sharedSamples.id, {}, other}))) {
      finding->variant = other;
      addWithPlace(std::move(*finding));
    }
  }
}

std::optional<Finding> findMissingFiles(const Split& split) {
  dataset::FileSeries series;
  for (const formats::SharedRowFile& file : split.files) {
    // A file that is named by itself stands for no series.
    if (file->info().path.starts_with((std::filesystem::path(split.source) / "").string())) {
      series.add(file->info().path);
    }
  }
  return series.judge(1);
}

std::shared_ptr<const RowProfile> finishProfile(SplitTally& tally) {
  if (!tally.profile) {
    return nullptr;
  }
  tally.profile->sampleLengths = HostArray<int64_t>(tally.summary.samples);
  int64_t* next = tally.profile->sampleLengths.data();
  for (const auto& [firstRow, lengths] : tally.lengthsByFirstRow) {
    next = std::ranges::copy(lengths, next).out;
  }
  return std::make_shared<const RowProfile>(std::move(*tally.profile));
}

void requireSomeRows(const DatasetScan& scan) {
  const auto hasRows = [](const SplitScan& each) {
    return each.report.summary<dataset::Summary>()->rows > 0;
  };
  if (std::ranges::none_of(scan.splits, hasRows)) {
    const int64_t rows = scan.splits.front().split->rowCount().value_or(0);
    throw Error(
        scan.source,
        rows == 0
            ? "has no rows. See whether a filter drops every sample."
            : fmt::format("has {}, and none of those that are asked for. Rows are counted from 0.",
                          counted(rows, "row")));
  }
}

}  // namespace

CheckReport DatasetScan::report() const {
  CheckReport all{source};
  dataset::Summary total;
  for (const SplitScan& each : splits) {
    all.batches.push_back(each.report);
    total.add(*each.report.summary<dataset::Summary>());
  }
  if (!splits.empty() && !splits.front().split->name.empty()) {
    all.total = total.toResult();
  }
  return all;
}

DatasetScan scanDataset(const Dataset& dataset, const ScanOptions& options, Progress& progress) {
  // The training split goes first, so that the others are compared with it, and not the other way
  // round.
  std::vector<SharedSplit> splits = dataset.splits;
  std::ranges::stable_partition(splits,
                                [](const SharedSplit& split) { return split->name == "train"; });

  DatasetScan scan{dataset.source};
  std::vector<dataset::SampleIndex> samples;
  for (const SharedSplit& split : splits) {
    SplitScanner scanner(split, options, scan, progress);
    SplitTally tally = aboutFile(dataset.source, [&] { return scanner.read(); });
    SplitScan result = scanner.resultOf(tally);
    if (split->rowCount() == 0) {
      addToSplitReport(result.report, {packing::rules::empty, {}, "the split has no rows"});
    }
    if (std::optional<Finding> finding = findMissingFiles(*split)) {
      addToSplitReport(result.report, std::move(*finding));
    }
    progress.report("Looking for duplicates", 1);
    compareSamples(*split, tally, scan.splits, samples, result.report);
    result.profile = finishProfile(tally);
    samples.push_back(std::move(tally.samples));
    scan.splits.push_back(std::move(result));
  }
  requireSomeRows(scan);
  return scan;
}

}  // namespace batchscope::scan
