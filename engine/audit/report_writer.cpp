#include "engine/audit/report_writer.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/output_file.h"
#include "engine/session/run_detection.h"

namespace batchscope::audit {
namespace {

void lockReport(const formats::Descriptor& file, int kind, const std::string& path) {
  // Some cluster file systems have no locks, which is no reason to stop.
  if (flock(file.number(), kind | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error(path, "is being written by another audit. Wait for it, or choose another name.");
  }
}

}  // namespace

bool isWorthReport(const Tally& tally, const std::string& path) {
  if (tally.files() == 0) {
    fail("There is no file to check, so no report was written. Name a folder that holds dumps.");
  }
  if (const FileCount& skipped = tally.skipped(); skipped.files == tally.files()) {
    fail("No file is a dump, so no report was written. {} skipped, {}{}: {}",
         countedWith(skipped.files, "file", "was", "were"), skipped.files > 1 ? "first " : "",
         skipped.firstFile, skipped.firstMessage);
  }
  return tally.checked() > 0 || !session::isReport(path);
}

void requireRoomForReport(const std::string& path) {
  const formats::OutputKind report{"an audit's report", session::mayBecomeReport};
  formats::requireReplaceable(path, report);
  // An empty file may be a report that was only just begun, or a dump that a trainer has only just
  // opened. So its name decides.
  if (std::error_code ignored; session::isNamedAsDump(path) &&
                               !lowerCase(path).ends_with(".jsonl") &&
                               std::filesystem::exists(path, ignored) && !session::isReport(path)) {
    throw Error(path,
                "is named as a dump, and was left as it is. Name a file that ends in .jsonl.");
  }
}

ReportAppender::ReportAppender(std::string path)
    : path_(std::move(path)),
      file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (!file_.isOpen()) {
    throw Error(path_,
                fmt::format("cannot be written: {}. Choose another place.", systemReason(errno)));
  }
  lockReport(file_, LOCK_EX, path_);
}

void ReportAppender::start(const ReportHeader& header) {
  cutAt(0);
  append(lineOf(header));
}

void ReportAppender::goOnAfter(int64_t endOfLine) {
  cutAt(endOfLine);
  append({});
}

void ReportAppender::append(std::string_view line) {
  // A node that loses power loses what is not flushed, and a network disk may only then say that it
  // is full.
  constexpr std::chrono::seconds longestUnflushed(10);
  if (!file_.writeAll(fmt::format("{}\n", line))) {
    failToWrite();
  }
  if (Clock::now() - flushed_ > longestUnflushed) {
    flush();
  }
}

// A pipe or a device can be neither flushed nor cut, and says so with EINVAL.
void ReportAppender::flush() {
  if (fdatasync(file_.number()) != 0 && errno != EINVAL) {
    failToWrite();
  }
  flushed_ = Clock::now();
}

void ReportAppender::cutAt(int64_t size) {
  if (ftruncate(file_.number(), size) != 0 && errno != EINVAL) {
    failToWrite();
  }
}

void ReportAppender::failToWrite() const {
  throw Error(
      path_,
      fmt::format("cannot be written: {}. What it holds is kept: make room, and add --resume.",
                  systemReason(errno)));
}

ReportHold::ReportHold(const std::string& path)
    : file_(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)) {
  if (file_.isOpen()) {
    lockReport(file_, LOCK_SH, path);
  }
}

std::string endingLineOf(ReportEnding ending, const ReportHeader& header, Summary& summary) {
  summary.finish(header.settings(), header.shard.count == 1);
  ending.files = summary.tally().files();
  ending.findings = summary.tally().findingsAcrossFiles();
  return lineOf(ending);
}

Tally writeReport(const std::string& path, const ReportHeader& header, SortedLines& records,
                  std::optional<ReportEnding> ending, Progress& progress) {
  constexpr size_t blockBytes = 65536;
  formats::OutputFile file(path);
  std::string block = lineOf(header) + "\n";
  Summary summary(records.folderLength());
  records.visit([&](std::string_view line, double share) {
    progress.report("Writing the report", share);
    if (ending) {
      summary.add(std::get<Record>(parseReportLine(line)));
    }
    block.append(line).push_back('\n');
    if (block.size() > blockBytes) {
      file.write(std::exchange(block, {}));
    }
  });
  if (ending) {
    block += endingLineOf(std::move(*ending), header, summary) + "\n";
  }
  file.write(block);
  file.commit();
  return summary.tally();
}

}  // namespace batchscope::audit
