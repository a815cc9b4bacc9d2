#include "engine/audit/run_source.h"

#include <deque>
#include <filesystem>
#include <map>

#include <fmt/format.h>

#include "engine/audit/checker.h"
#include "engine/audit/estimate.h"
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
    int64_t lastSeen = 0;  ///< This is the number of the last listing that had the file.
    bool isStale = true;
  };

  using Entries = std::map<std::string, Entry, NaturalOrder>;

  bool isBeingWritten(const Entry& entry) const {
    // The second test holds however far the file server's clock is ahead.
    return entry.record && entry.record->status == Status::Unreadable &&
           entry.stamp.written > fs::file_time_type::clock::now() - look_.patience &&
           Clock::now() - entry.stamped < look_.patience;
  }

  void findChanges(Progress& progress) {
    ++listings_;
    Lister(
        [this](const std::string& path) {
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
    for (auto named = entries_.begin(); named != entries_.end(); ++named) {
      if (named->second.isStale || isBeingWritten(named->second)) {
        pending_.push_back(named);
      }
    }
    found_ = std::ssize(pending_);
    started_ = Clock::now();
  }

  void checkSome(Progress& progress) {
    // Laying out a large run takes time, and must stay a small part of the work.
    const Clock::time_point deadline =
        Clock::now() + std::max<Clock::duration>(std::chrono::milliseconds(300), 10 * layoutTime_);
    size_t begun = 0;
    size_t done = 0;
    checker_->checkAll(
        [&] {
          return begun < pending_.size() && Clock::now() < deadline
                     ? std::optional(pending_[begun++]->first)
                     : std::nullopt;
        },
        [&](CheckedFile checked) {
          Entry& entry = pending_[done++]->second;
          hasChanged_ = hasChanged_ || entry.isStale || checked.record.status != Status::Unreadable;
          entry.record = std::make_shared<const Record>(std::move(checked.record));
          entry.isStale = false;
        },
        progress);
    pending_.erase(pending_.begin(), pending_.begin() + static_cast<std::ptrdiff_t>(done));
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
      run_ = std::make_shared<const Run>(makeRun(std::move(records)));
      layoutTime_ = Clock::now() - start;
    }
    const int64_t pending = std::ssize(pending_);
    return {run_, pending, waiting,
            pending > 0 ? progressText(found_ - pending, found_, Clock::now() - started_) : "",
            checker_->deviceDescription()};
  }

  std::string path_;
  Look look_;
  std::unique_ptr<Checker> checker_;
  Entries entries_;
  int64_t listings_ = 0;
  std::deque<Entries::iterator> pending_;
  int64_t found_ = 0;  ///< So many files were pending at first.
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
      news_ = {.run = std::make_shared<const Run>(makeRun(std::move(records))),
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
