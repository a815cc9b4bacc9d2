#include "engine/audit/last_step.h"

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>

#include "engine/audit/listing.h"
#include "engine/audit/stamp.h"
#include "engine/core/natural_order.h"

namespace batchscope::audit {
namespace {

using namespace std::chrono_literals;

/// The ranks of a step write at about the same time, so a step that has lain still for this long is
/// taken as it is.
constexpr auto longestStillness = 5s;
constexpr auto longestWait = 60s;

std::vector<std::string> presentFilesOf(const CheckedStep& step,
                                        const std::vector<std::string>& paths,
                                        const RunNames& names, Progress& progress) {
  std::set<std::string, NaturalOrder> files;
  for (const CheckedFile& file : step.files) {
    files.insert(file.record.file);
  }
  const std::optional<int64_t> key = names.stepKeyOf(*files.begin());
  Lister lister(
      [&](const std::string& path) {
        if (names.stepKeyOf(path) == key) {
          files.insert(path);
        }
      },
      progress);
  for (const std::string& path : paths) {
    lister.addPath(path);
  }
  return {files.begin(), files.end()};
}

}  // namespace

CheckedStep waitForShards(CheckedStep step, const std::vector<std::string>& paths, RunNames names,
                          Checker& checker, Progress& progress) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  Clock::time_point changed = start - longestStillness;
  for (const CheckedFile& file : step.files) {
    // A file server's clock may be ahead of ours.
    const auto now = std::filesystem::file_time_type::clock::now();
    const auto written = std::clamp(stampOf(file.record.file).written, now - longestStillness, now);
    changed = std::max(changed, start - (now - written));
  }
  while (step.lacksShards && Clock::now() < changed + longestStillness &&
         Clock::now() < start + longestWait) {
    progress.report("Waiting for the last step to be written", 0);
    std::this_thread::sleep_for(100ms);
    std::vector<std::string> files = presentFilesOf(step, paths, names, progress);
    if (std::ranges::equal(files, step.files, [](const std::string& path, const CheckedFile& file) {
          return stampOf(path).text() == file.record.stamp;
        })) {
      continue;
    }
    for (const std::string& file : files) {
      names.addRankOf(file);
    }
    changed = Clock::now();
    checker.checkAll(
        names, [&files] { return std::exchange(files, {}); },
        [&step](CheckedStep checked) { step = std::move(checked); }, progress);
  }
  return step;
}

}  // namespace batchscope::audit
