#include "engine/audit/audit.h"

#include <filesystem>
#include <set>
#include <utility>

#include "engine/audit/declarations.h"
#include "engine/audit/estimate.h"
#include "engine/audit/listing.h"
#include "engine/audit/report.h"
#include "engine/audit/report_writer.h"
#include "engine/core/error.h"
#include "engine/core/natural_order.h"
#include "engine/core/text.h"
#include "engine/session/run_detection.h"

namespace batchscope::audit {
namespace {

Shard shardOf(const Settings& settings) {
  return settings.has(shardOption) ? Shard::parse(settings.text(shardOption)) : Shard();
}

/// The files of one shard, in order. Each of N shards takes every Nth file, so that all shards get
/// some of each phase of a run.
class ShardFiles {
 public:
  ShardFiles(const std::vector<std::string>& paths, const Settings& settings, Progress& progress)
      : shard_(shardOf(settings)) {
    Lister lister([this](std::string path) { all_.push_back(std::move(path)); }, progress,
                  settings.text(reportOption));
    for (const std::string& path : paths) {
      lister.addPath(path);
    }
    if (settings.has(filesFromOption)) {
      lister.addListed(settings.text(filesFromOption));
    }
    sortByName(all_);
  }

  int64_t count() const {
    return (std::ssize(all_) + shard_.count - 1 - shard_.index) / shard_.count;
  }

  std::optional<std::string> next() {
    while (listed_ < std::ssize(all_)) {
      std::string& file = all_[listed_];
      addToDigest(file);
      if (listed_++ % shard_.count == shard_.index) {
        return std::move(file);
      }
    }
    return std::nullopt;
  }

  /// Returns the ending of the report. Call it after the last file, when the digest is complete.
  ReportEnding endingOf(int64_t records) const {
    return {records, listed_, fmt::format("{:016x}", digest_)};
  }

 private:
  /// Hashes a name into the digest by FNV-1a, with a zero byte after each name.
  void addToDigest(const std::string& path) {
    constexpr uint64_t prime = 0x100000001b3;
    for (const char letter : path) {
      digest_ = (digest_ ^ static_cast<unsigned char>(letter)) * prime;
    }
    digest_ *= prime;
  }

  Shard shard_;
  std::vector<std::string> all_;
  int64_t listed_ = 0;
  uint64_t digest_ = 0xcbf29ce484222325;
};

ReportHeader headerOf(const std::vector<std::string>& paths, const Settings& settings,
                      const tokenizer::LoadedTokenizer* loaded) {
  std::error_code ignored;
  const ReportHeader header{std::filesystem::current_path(ignored),
                            paths,
                            settings.text(filesFromOption),
                            ReportHeader::flagsOf(settings),
                            shardOf(settings),
                            loaded != nullptr ? loaded->checksum : ""};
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

/// Returns whether a file is to be checked again. One that was unreadable is, since the cause may
/// have lain elsewhere. The line of a file that is gone stays, as trainers remove their old dumps.
bool isOutdated(const Record& record, const Stamp& ofReport) {
  const Stamp now = stampOf(record.file);
  if (now == Stamp()) {
    return false;
  }
  return record.status == Status::Unreadable ||
         (record.stamp.empty() ? now.written > ofReport.written : now.text() != record.stamp);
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
        progress_(progress),
        tokenizer_(loaded),
        header_(headerOf(paths, settings, loaded)),
        files_(paths, settings, progress) {
    requireRoomForReport(path_);
    if (std::error_code ignored; std::filesystem::exists(path_, ignored)) {
      report_.emplace(path_);
      isBegun_ = settings.isOn(resumeOption) && takeUpEarlier();
    }
    // One shard of several may rightly have nothing to check, and the merge waits for its report.
    if (!isBegun_ && header_.shard.count > 1 && !session::isReport(path_)) {
      begin();
    }
    sortByName(done_);
  }

  Tally run(Checker& checker) {
    const auto start = std::chrono::steady_clock::now();
    const int64_t earlier = summary_.files();
    const int64_t toDo = files_.count() - earlier;
    checker.checkAll(
        [this] { return nextToCheck(); },
        [&](CheckedFile checked) {
          count(checked.record);
          write(std::move(checked.line));
          const int64_t done = summary_.files() - earlier;
          const int64_t total = std::max(done, toDo);
          progress_.report(
              progressText(done, total, std::chrono::steady_clock::now() - start) + ":",
              static_cast<double>(done) / static_cast<double>(total));
        },
        progress_);
    if (header_.shard.count == 1 && !isWorthReport(summary_, path_) && !isBegun_) {
      return summary_;
    }
    begin();
    if (isInOrder_) {
      report().append(lineOf(files_.endingOf(summary_.files())));
      report().flush();
    } else {
      putInOrder();
    }
    return summary_;
  }

 private:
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

  /// Lines wait until a file has been checked, so that an audit of nothing leaves the old report.
  void write(std::string line) {
    waiting_.push_back(std::move(line));
    if (isBegun_ || summary_.checked() > 0) {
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
    std::set<std::string> outdated;
    std::string someFile;
    ReportFacts facts =
        readReport(path_, progress_, [&](const Record& record, std::string_view /*line*/) {
          someFile = record.file;
          if (isOutdated(record, ofReport)) {
            outdated.insert(record.file);
          } else {
            count(record);
            done_.push_back(record.file);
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
    if (outdated.empty()) {
      report().goOnAfter(facts.endOfRecords);
    } else {
      writeReport(path_, header_, linesWithout(outdated), std::nullopt, progress_);
      // The report is another file now, which must be opened and locked.
      report_.emplace(path_);
    }
    return true;
  }

  std::vector<FileLine> linesWithout(const std::set<std::string>& files) {
    std::vector<FileLine> lines;
    readReport(path_, progress_, [&](Record record, std::string_view line) {
      if (!files.contains(record.file)) {
        lines.push_back({std::move(record.file), std::string(line)});
      }
    });
    return lines;
  }

  std::optional<std::string> nextToCheck() {
    while (std::optional<std::string> file = files_.next()) {
      if (!std::ranges::binary_search(done_, *file, NaturalOrder())) {
        return file;
      }
    }
    return std::nullopt;
  }

  void count(const Record& record) {
    isInOrder_ = isInOrder_ && NaturalOrder()(lastFile_, record.file);
    lastFile_ = record.file;
    record.addTo(summary_);
  }

  /// Writes the report again in order, since files that have come since the audit began may sort
  /// before those that it had done.
  void putInOrder() {
    summary_ = writeReport(path_, header_, linesWithout({}), files_.endingOf(0), progress_);
  }

  std::string path_;
  Progress& progress_;
  const tokenizer::LoadedTokenizer* tokenizer_;  ///< It is null if none was given.
  ReportHeader header_;
  ShardFiles files_;

  std::optional<ReportAppender>
      report_;  ///< A new report is made only when there is something to put in it.
  bool isBegun_ = false;
  std::vector<std::string> waiting_;
  std::vector<std::string> done_;  ///< An earlier audit has checked these files.
  Tally summary_;
  std::string lastFile_;
  bool isInOrder_ = true;
};

}  // namespace

void listFiles(const std::vector<std::string>& paths, const Settings& settings, Progress& progress,
               const std::function<void(const std::string&)>& visit) {
  ShardFiles files(paths, settings, progress);
  while (const std::optional<std::string> file = files.next()) {
    visit(*file);
  }
}

Tally runAudit(const std::vector<std::string>& paths, const Settings& settings, Checker& checker,
               Progress& progress) {
  return Audit(paths, settings, checker.loadedTokenizer(), progress).run(checker);
}

}  // namespace batchscope::audit
