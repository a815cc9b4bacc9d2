#include "engine/audit/merge.h"

#include <filesystem>
#include <map>

#include <fmt/format.h>

#include "engine/audit/report.h"
#include "engine/audit/report_writer.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/output_file.h"
#include "engine/session/run_detection.h"

namespace batchscope::audit {
namespace {

struct ShardReport {
  std::string path;
  ReportHeader header;
  std::optional<ReportEnding> ending;  ///< Only a finished shard has one.
  std::string someFile;                ///< It is empty if the shard has no files.
};

void requireSameAudit(const ShardReport& one, const ShardReport& other) {
  const auto refuse = [&](const std::string& how) {
    fail("{} and {} are not shards of one audit: {}.", one.path, other.path, how);
  };
  if (one.header.shard.count != other.header.shard.count) {
    refuse(fmt::format("they are {} and {}", one.header.shard.text(), other.header.shard.text()));
  }
  if (const std::string flags = one.header.flagsThatDiffer(other.header); !flags.empty()) {
    refuse("they differ in " + flags);
  }
  if (one.header.hadOtherTokenizer(other.header)) {
    refuse("the files of --tokenizer changed between them");
  }
  if (!one.someFile.empty() && one.header.meansOtherFile(one.someFile, other.header)) {
    refuse(
        fmt::format("they were begun in {} and {}", one.header.directory, other.header.directory));
  }
  if (one.ending && other.ending && one.ending->listDigest != other.ending->listDigest) {
    refuse(
        fmt::format("they split different lists, of {} and {}. If the folder is still changing, "
                    "give all shards one list with --files-from",
                    grouped(one.ending->listed), counted(other.ending->listed, "file")));
  }
}

class ShardSet {
 public:
  void read(const std::string& path, SortedLines& records, Progress& progress) {
    if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
      faults_.push_back(path + " is missing");
      return;
    }
    if (!session::mayBecomeReport(path)) {
      throw Error(path, "is no audit report. Name the files that audit -o wrote.");
    }
    std::string someFile;
    const ReportFacts facts = readReport(path, progress, [&](Record record, std::string_view line) {
      someFile = record.file;
      record.addTo(tally_);
      records.add(std::move(record.file), line);
    });
    if (!facts.header) {
      faults_.push_back(path + " is unfinished, and does not say which shard it is");
      return;
    }
    add({path, *facts.header, facts.isFinished() ? facts.ending : std::nullopt, someFile});
  }

  const Tally& tally() const { return tally_; }

  /// Returns the first shard. Throws Error unless all shards are there and finished.
  const ShardReport& requireWhole() {
    const int64_t count = shards_.empty() ? 0 : shards_.begin()->second.header.shard.count;
    std::vector<std::string> missing;
    for (Shard shard{0, count}; shard.index < count; ++shard.index) {
      const auto found = shards_.find(shard.index);
      if (found == shards_.end()) {
        missing.push_back(shard.text());
      } else if (!found->second.ending) {
        faults_.push_back(
            fmt::format("shard {} ({}) is unfinished", shard.text(), found->second.path));
      }
    }
    constexpr size_t mostNamed = 1000;
    if (!missing.empty()) {
      faults_.push_back(fmt::format(
          fmt::runtime(missing.size() > 1 ? "shards {} are missing" : "shard {} is missing"),
          listed(missing, mostNamed)));
    }
    if (!faults_.empty()) {
      fail("Nothing was merged: {}. Run each such audit again, with --resume.",
           fmt::join(faults_, "; "));
    }
    for (const auto& [index, shard] : shards_) {
      requireSameAudit(shards_.at(0), shard);
    }
    return shards_.at(0);
  }

 private:
  void add(const ShardReport& shard) {
    if (!shards_.empty()) {
      requireSameAudit(shards_.begin()->second, shard);
    }
    if (const auto [known, isNew] = shards_.try_emplace(shard.header.shard.index, shard); !isNew) {
      fail("{} and {} are both shard {}. Name each shard once.", known->second.path, shard.path,
           shard.header.shard.text());
    }
  }

  std::map<int64_t, ShardReport> shards_;
  std::vector<std::string> faults_;
  Tally tally_;
};

}  // namespace

Merged mergeReports(const std::vector<std::string>& paths, const std::string& output,
                    Progress& progress) {
  for (const std::string& path : paths) {
    formats::requireOtherFile(output, path);
  }
  requireRoomForReport(output);
  const ReportHold hold(output);
  SortedLines records(output);
  ShardSet shards;
  for (const std::string& path : paths) {
    shards.read(path, records, progress);
  }
  const ShardReport& first = shards.requireWhole();
  ReportHeader header = first.header;
  header.shard = {};
  const Settings settings = aboutFile(first.path, [&header] { return header.settings(); });
  if (!isWorthReport(shards.tally(), output)) {
    return {shards.tally(), settings};
  }
  const ReportEnding ending = first.ending.value_or(ReportEnding());
  // An earlier release shared the files out in another way, so a mix of shards may miss some.
  if (const int64_t missed = ending.listed - records.fileCount(); missed > 0) {
    fail(
        "Nothing was merged: no shard has checked {} of the list. Run each audit again, with "
        "--resume.",
        counted(missed, "file"));
  }
  return {writeReport(output, header, records, ending, progress), settings};
}

}  // namespace batchscope::audit
