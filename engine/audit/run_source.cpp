#include "engine/audit/run_source.h"

#include <deque>
#include <filesystem>
#include <map>

#include <fmt/format.h>

#include "engine/audit/checker.h"
#include "engine/audit/estimate.h"
#include "engine/audit/habits.h"
#include "engine/audit/listing.h"
#include "engine/audit/report.h"
#include "engine/audit/stamp.h"
#include "engine/core/natural_order.h"

namespace batchscope::audit {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

class FolderSource final : public RunSource {
 public:
  explicit FolderSource(std::string path) : path_(std::move(path)) {}

  RunNews advance(const Look& look, Progress& progress) override {
    if (!checker_ || look.settings != look_.settings || look.tokenizer != look_.tokenizer) {
      checker_ = std::make_unique<Checker>(
          session::Session(look.settings).withTokenizer(look.tokenizer), progress);
      pending_.clear();
      pendingFiles_ = 0;
      stepsLearntFrom_ = 0;
      hasChanged_ = true;
      for (auto& [path, entry] : entries_) {
        entry.isStale = true;
      }
    }
    look_ = look;
    if (pending_.empty()) {
      findChanges(progress);
    }
    checkSome(progress);
    return news();
  }

 private:
  struct Entry {
    Stamp stamp;
    Clock::time_point stamped;
    SharedRecord record;
    size_t lineHash = 0;
    int64_t lastSeen = 0;  ///< This is the number of the last listing that had the file.
    bool isStale = true;
    bool lacksShards = false;       ///< It is set for all files of a step that lacks shards.
    Clock::time_point stepStamped;  ///< A file of its step was last seen to change then.
    fs::file_time_type stepWritten;
  };

  using Entries = std::map<std::string, Entry, NaturalOrder>;
  using Step = std::vector<Entries::iterator>;

  bool isBeingWritten(const Entry& entry) const {
    // The second test holds however far the file server's clock is ahead.
    const auto isFresh = [this](fs::file_time_type written, Clock::time_point stamped) {
      return written > fs::file_time_type::clock::now() - look_.patience &&
             Clock::now() - stamped < look_.patience;
    };
    return entry.record && ((entry.record->status == Status::Unreadable &&
                             isFresh(entry.stamp.written, entry.stamped)) ||
                            (entry.lacksShards && isFresh(entry.stepWritten, entry.stepStamped)));
  }

  void findChanges(Progress& progress) {
    ++listings_;
    std::vector<std::string> listed;
    Lister(
        [&](const std::string& path) {
          listed.push_back(path);
          Entry& entry = entries_[path];
          entry.lastSeen = listings_;
          if (const Stamp stamp = stampOf(path); stamp != entry.stamp) {
            entry.stamp = stamp;
            entry.stamped = Clock::now();
            entry.isStale = true;
          }
        },
        progress)
        .addPath(path_);

    const size_t gone = std::erase_if(entries_, [this](const Entries::value_type& named) {
      const Entry& entry = named.second;
      std::error_code ignored;
      return entry.lastSeen != listings_ &&
             (entry.isStale || entry.record->status != Status::Checked ||
              fs::exists(named.first, ignored));
    });
    hasChanged_ = hasChanged_ || gone > 0;
    const auto isDue = [this](const Entries::value_type& named) {
      return needsCheck(named.second);
    };
    if (std::ranges::any_of(entries_, isDue)) {
      queueSteps(StepList(std::move(listed)), progress);
    }
    found_ = pendingFiles_;
    started_ = Clock::now();
  }

  bool needsCheck(const Entry& entry) const {
    return entry.isStale || (isBeingWritten(entry) && entry.record->status == Status::Unreadable);
  }

  /// A step is checked again as a whole. What it lacks depends on the ranks of the run, so a new
  /// rank has all steps checked again.
  void queueSteps(const StepList& steps, const Progress& progress) {
    const bool hasNewRanks = !names_.ranks.includes(steps.names().ranks);
    if (hasNewRanks || stepsLearntFrom_ <= stepsThatShowHabits ||
        names_.folder != steps.names().folder) {
      names_ = checker_->learnFrom(steps, progress);
      stepsLearntFrom_ = steps.stepCount();
    }
    for (int64_t step = 0; step < steps.stepCount(); ++step) {
      Step files;
      for (const int32_t file : steps.filesOf(step)) {
        files.push_back(entries_.find(steps.files()[file]));
      }
      if (hasNewRanks || std::ranges::any_of(files, [this](Entries::iterator named) {
            return needsCheck(named->second);
          })) {
        pendingFiles_ += std::ssize(files);
        pending_.push_back(std::move(files));
      }
    }
  }

  void checkSome(Progress& progress) {
    // Laying out a large run takes time, and must stay a small part of the work.
    const Clock::time_point deadline =
        Clock::now() + std::max<Clock::duration>(std::chrono::milliseconds(300), 10 * layoutTime_);
    size_t begun = 0;
    size_t done = 0;
    checker_->checkAll(
        names_,
        [&] {
          std::vector<std::string> paths;
          if (begun < pending_.size() && Clock::now() < deadline) {
            std::ranges::transform(pending_[begun++], std::back_inserter(paths),
                                   [](Entries::iterator named) { return named->first; });
          }
          return paths;
        },
        [&](CheckedStep checked) { take(pending_[done++], std::move(checked)); }, progress);
    for (; done > 0; --done, pending_.pop_front()) {
      pendingFiles_ -= std::ssize(pending_.front());
    }
  }

  void take(const Step& files, CheckedStep checked) {
    Clock::time_point stamped;
    fs::file_time_type written = fs::file_time_type::min();
    for (const Entries::iterator& named : files) {
      stamped = std::max(stamped, named->second.stamped);
      written = std::max(written, named->second.stamp.written);
    }
    for (size_t index = 0; index < files.size(); ++index) {
      Entry& entry = files[index]->second;
      // A record that says the same stays, so that the open batch is not read again.
      const size_t lineHash = std::hash<std::string>()(checked.files[index].line);
      if (!entry.record || lineHash != entry.lineHash) {
        entry.record = std::make_shared<const Record>(std::move(checked.files[index].record));
        entry.lineHash = lineHash;
        hasChanged_ = true;
      }
      entry.isStale = false;
      entry.lacksShards = checked.lacksShards;
      entry.stepStamped = stamped;
      entry.stepWritten = written;
    }
  }

  RunNews news() {
    std::vector<SharedRecord> records;
    int64_t waiting = 0;
    for (const auto& [path, entry] : entries_) {
      if (isBeingWritten(entry)) {
        ++waiting;
      } else if (entry.record) {
        records.push_back(entry.record);
      }
    }
    if (std::exchange(hasChanged_, false) || records.size() != run_->files.size()) {
      const Clock::time_point start = Clock::now();
      run_ = std::make_shared<const Run>(makeRun(std::move(records), look_.settings, true));
      layoutTime_ = Clock::now() - start;
    }
    const int64_t pending = pendingFiles_;
    return {run_, pending, waiting,
            pending > 0 ? progressText(found_ - pending, found_, Clock::now() - started_) : "",
            checker_->deviceDescription()};
  }

  std::string path_;
  Look look_;
  std::unique_ptr<Checker> checker_;
  Entries entries_;
  int64_t listings_ = 0;
  RunNames names_;
  /// This is how many steps the run had when its habits were learnt.
  int64_t stepsLearntFrom_ = 0;
  std::deque<Step> pending_;
  int64_t pendingFiles_ = 0;
  int64_t found_ = 0;  ///< This is how many files were pending just after the last listing.
  Clock::time_point started_;
  bool hasChanged_ = true;
  std::shared_ptr<const Run> run_;
  Clock::duration layoutTime_{};
};

class ReportSource final : public RunSource {
 public:
  explicit ReportSource(std::string path) : path_(std::move(path)) {}

  RunNews advance(const Look& /*look*/, Progress& progress) override {
    if (const Stamp stamp = stampOf(path_); stamp != stamp_) {
      std::vector<SharedRecord> records;
      const ReportFacts facts =
          readReport(path_, progress, [&records](Record record, std::string_view /*line*/) {
            records.push_back(std::make_shared<const Record>(std::move(record)));
          });
      const ReportHeader header = facts.header.value_or(ReportHeader());
      news_ = {.run = std::make_shared<const Run>(
                   makeRun(std::move(records), header.settings(), header.shard.count == 1)),
               .remark = lackOf(facts)};
      stamp_ = stamp;
    }
    return news_;
  }

 private:
  static std::string lackOf(const ReportFacts& facts) {
    if (!facts.header || !facts.isFinished()) {
      return "this report is not finished";
    }
    return facts.header->shard.count > 1 ? fmt::format("only shard {}", facts.header->shard.text())
                                         : "";
  }

  std::string path_;
  std::optional<Stamp> stamp_;
  RunNews news_;
};

}  // namespace

std::unique_ptr<RunSource> watchFolder(std::string path) {
  return std::make_unique<FolderSource>(std::move(path));
}

std::unique_ptr<RunSource> watchReport(std::string path) {
  return std::make_unique<ReportSource>(std::move(path));
}

}  // namespace batchscope::audit
