#include "engine/audit/audit.h"

#include <filesystem>
#include <utility>

#include "engine/audit/declarations.h"
#include "engine/audit/estimate.h"
#include "engine/audit/last_step.h"
#include "engine/audit/listing.h"
#include "engine/audit/report.h"
#include "engine/audit/report_writer.h"
#include "engine/audit/shard_steps.h"
#include "engine/core/error.h"
#include "engine/core/natural_order.h"
#include "engine/core/text.h"
#include "engine/session/run_detection.h"

namespace batchscope::audit {
namespace {

ReportHeader headerOf(const std::vector<std::string>& paths, const Settings& settings,
                      const Shard& shard, const tokenizer::LoadedTokenizer* loaded) {
  std::error_code ignored;
  const ReportHeader header{
      std::filesystem::current_path(ignored), paths, settings.text(filesFromOption),
      ReportHeader::flagsOf(settings),        shard, loaded != nullptr ? loaded->checksum : ""};
  // The header is returned as it will be read back, so that the two can be compared: JSON does not
  // keep bytes that are no UTF-8.
  return std::get<ReportHeader>(parseReportLine(lineOf(header)));
}

std::vector<std::string> tidyPathsOf(const ReportHeader& header) {
  std::vector<std::string> paths;
  std::ranges::transform(header.paths, std::back_inserter(paths), tidiedPath);
  std::ranges::sort(paths);
  return paths;
}

/// Says why one audit cannot go on where the other stopped, or returns an empty text if it can. A
/// pattern such as step_* may name more files by now.
std::string obstacleToResuming(const ReportHeader& earlier, const ReportHeader& now,
                               const std::string& doneFile) {
  if (earlier.shard != now.shard) {
    return fmt::format("is shard {}, not {}", earlier.shard.text(), now.shard.text());
  }
  if (const std::string flags = earlier.flagsThatDiffer(now); !flags.empty()) {
    return fmt::format("was begun with another value of {}", flags);
  }
  if (!earlier.filesFrom.empty() && tidiedPath(earlier.filesFrom) != tidiedPath(now.filesFrom)) {
    return fmt::format("is an audit of the files in {}", earlier.filesFrom);
  }
  if (!doneFile.empty() && earlier.meansOtherFile(doneFile, now)) {
    return fmt::format("was begun in {}, where its paths lead to other files", earlier.directory);
  }
  return std::ranges::includes(tidyPathsOf(now), tidyPathsOf(earlier))
             ? ""
             : fmt::format("is an audit of {}", listed(earlier.paths, 3));
}

/// Returns whether a file is to be checked again. That holds if it has changed, if it was
/// unreadable (the cause may have lain elsewhere), or if an earlier release recorded no traits for
/// it. The record of a file that is gone stays, as trainers remove their old dumps.
bool isOutdated(const Record& record) {
  const Stamp now = stampOf(record.file);
  return now != Stamp() && (record.status == Status::Unreadable || now.text() != record.stamp ||
                            (record.status == Status::Checked && !record.traits));
}

/// Returns whether the tokenizer's files have changed since a report was begun. An older report has
/// no checksum of them, and goes by its own time.
bool hasTokenizerChanged(const tokenizer::LoadedTokenizer& loaded, const ReportHeader& earlier,
                         const Stamp& ofReport) {
  if (!earlier.tokenizerChecksum.empty()) {
    return earlier.tokenizerChecksum != loaded.checksum;
  }
  return std::ranges::any_of(loaded.files, [&ofReport](const std::string& file) {
    return stampOf(file).written > ofReport.written;
  });
}

class Audit {
 public:
  Audit(const std::vector<std::string>& paths, const Settings& settings,
        const tokenizer::LoadedTokenizer* loaded, Progress& progress)
      : path_(settings.text(reportOption)),
        paths_(paths),
        progress_(progress),
        tokenizer_(loaded),
        steps_(paths, settings, progress),
        names_(steps_.list().names()),
        header_(headerOf(paths, settings, steps_.shard(), loaded)),
        summary_(names_.folder.size()) {
    requireRoomForReport(path_);
    if (std::error_code ignored; std::filesystem::exists(path_, ignored)) {
      report_.emplace(path_);
      isBegun_ = settings.isOn(resumeOption) && takeUpEarlier();
    }
    // One shard of several may rightly have nothing to check, and the merge waits for its report.
    if (!isBegun_ && header_.shard.count > 1 && !session::isReport(path_)) {
      begin();
    }
  }

  Tally run(Checker& checker) {
    checkSteps(checker);
    const Tally& tally = summary_.tally();
    if (header_.shard.count == 1 && !isWorthReport(tally, path_) && !isBegun_) {
      return tally;
    }
    begin();
    ReportEnding ending = steps_.finish();
    if (!isInOrder_) {
      summary_ = Summary();
      return rewrite([](const Record& /*record*/) { return true; }, std::move(ending));
    }
    report().append(endingLineOf(std::move(ending), header_, summary_));
    report().flush();
    return tally;
  }

 private:
  void checkSteps(Checker& checker) {
    names_ = checker.learnFrom(steps_.list(), progress_);
    const auto start = std::chrono::steady_clock::now();
    const int64_t toDo = steps_.countToDo();
    int64_t done = 0;
    std::optional<CheckedStep> unfinished;
    checker.checkAll(
        names_, [this] { return steps_.next(); },
        [&](CheckedStep step) {
          done += std::ssize(step.files);
          if (step.lacksShards &&
              names_.stepKeyOf(step.files.front().record.file) == steps_.list().newestKey()) {
            unfinished = std::move(step);
          } else {
            write(step);
          }
          progress_.report(progressText(done, toDo, std::chrono::steady_clock::now() - start) + ":",
                           static_cast<double>(done) / static_cast<double>(toDo));
        },
        progress_);
    if (unfinished) {
      const CheckedStep last =
          waitForShards(std::move(*unfinished), paths_, names_, checker, progress_);
      for (const CheckedFile& file : last.files) {
        steps_.addIfLate(file.record.file);
      }
      write(last);
    }
  }

  ReportAppender& report() { return report_ ? *report_ : report_.emplace(path_); }

  /// Replaces any older report by the header and the lines that have waited, unless that is done.
  void begin() {
    if (!std::exchange(isBegun_, true)) {
      report().start(header_);
    }
    for (const std::string& line : std::exchange(waiting_, {})) {
      report().append(line);
    }
  }

  /// Appends the lines of a step. They are held back until some file has been checked, so that an
  /// audit that checks nothing leaves the old report as it is. A step goes out in one write, so
  /// that a killed audit seldom leaves half of one.
  void write(const CheckedStep& step) {
    std::string lines;
    for (const CheckedFile& file : step.files) {
      count(file.record);
      lines.append(lines.empty() ? "" : "\n").append(file.line);
    }
    waiting_.push_back(std::move(lines));
    if (isBegun_ || summary_.tally().checked() > 0) {
      begin();
    }
  }

  /// Takes up the records of an earlier audit's report that still hold. Returns whether there was
  /// anything to take up.
  bool takeUpEarlier() {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path_, ignored)) {
      return false;
    }
    const Stamp ofReport = stampOf(path_);
    std::string someFile;
    std::vector<int32_t> current;
    int64_t unlisted = 0;
    RunNames earlier{names_.folder};
    ReportFacts facts =
        readReport(path_, progress_, [&](const Record& record, std::string_view /*line*/) {
          someFile = record.file;
          count(record);
          earlier.addRankOf(record.file);
          if (isOutdated(record)) {
            return;
          }
          if (const std::optional<int32_t> index = steps_.list().indexOf(record.file)) {
            current.push_back(*index);
          } else {
            ++unlisted;
          }
        });
    if (!facts.header && facts.records == 0) {
      return false;
    }
    std::string obstacle = facts.header ? obstacleToResuming(*facts.header, header_, someFile)
                                        : "has lost its first line";
    obstacle = facts.isUtf16 ? "has been saved again as UTF-16" : obstacle;
    if (!obstacle.empty()) {
      throw Error(path_,
                  obstacle + ". Resume with the command that began it, or choose another name.");
    }
    if (tokenizer_ != nullptr && facts.header &&
        hasTokenizerChanged(*tokenizer_, *facts.header, ofReport)) {
      throw Error(path_, fmt::format("was begun before the files of --tokenizer {} changed. Leave "
                                     "out --resume to check all dumps again.",
                                     tokenizer_->source));
    }
    // Which shards a step lacks depends on the ranks of the whole run. So if new ranks have
    // appeared, no earlier record counts as done.
    for (const int32_t file :
         earlier.ranks.includes(names_.ranks) ? current : std::vector<int32_t>()) {
      steps_.markAsDone(file);
    }
    steps_.settle();
    const auto isKept = [this](int32_t file) { return steps_.keeps(file); };
    if (unlisted + std::ranges::count_if(current, isKept) == facts.records) {
      report().goOnAfter(facts.endOfRecords);
    } else {
      dropWhatIsToDo();
    }
    return true;
  }

  /// Leaves in the report only the records that are not made again, here or by another shard.
  void dropWhatIsToDo() {
    summary_ = Summary(names_.folder.size());
    lastFile_.clear();
    isInOrder_ = true;
    rewrite(
        [this](const Record& record) {
          const std::optional<int32_t> index = steps_.list().indexOf(record.file);
          const bool stays = index ? steps_.keeps(*index) : !isOutdated(record);
          if (stays) {
            count(record);
          }
          return stays;
        },
        std::nullopt);
    // The report is another file now, which must be opened and locked.
    report_.emplace(path_);
  }

  /// Writes the records that stay again, in the order of their files.
  Tally rewrite(const std::function<bool(const Record&)>& stays,
                std::optional<ReportEnding> ending) {
    SortedLines lines(path_);
    readReport(path_, progress_, [&](const Record& record, std::string_view line) {
      if (stays(record)) {
        lines.add(record.file, line);
      }
    });
    return writeReport(path_, header_, lines, std::move(ending), progress_);
  }

  void count(const Record& record) {
    isInOrder_ = isInOrder_ && NaturalOrder()(lastFile_, record.file) &&
                 record.file.starts_with(names_.folder);
    lastFile_ = record.file;
    summary_.add(record);
  }

  std::string path_;
  const std::vector<std::string>& paths_;
  Progress& progress_;
  const tokenizer::LoadedTokenizer* tokenizer_;  ///< It is null if none was given.
  ShardSteps steps_;
  RunNames names_;
  ReportHeader header_;

  /// A new report is made only when there is something to put in it.
  std::optional<ReportAppender> report_;
  bool isBegun_ = false;
  std::vector<std::string> waiting_;
  Summary summary_;
  std::string lastFile_;
  /// Lines come out of order if each rank has a folder, or if new files sort before earlier ones.
  /// The report is then written again at the end, and its summary made anew.
  bool isInOrder_ = true;
};

}  // namespace

void listFiles(const std::vector<std::string>& paths, const Settings& settings, Progress& progress,
               const std::function<void(const std::string&)>& visit) {
  const ShardSteps steps(paths, settings, progress);
  for (int32_t file = 0; file < std::ssize(steps.list().files()); ++file) {
    if (steps.isToDo(file)) {
      visit(steps.list().files()[file]);
    }
  }
}

Tally runAudit(const std::vector<std::string>& paths, const Settings& settings, Checker& checker,
               Progress& progress) {
  return Audit(paths, settings, checker.loadedTokenizer(), progress).run(checker);
}

}  // namespace batchscope::audit
