#include "engine/audit/shard_steps.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/audit/declarations.h"
#include "engine/audit/listing.h"

namespace batchscope::audit {
namespace {

std::vector<std::string> allFilesOf(const std::vector<std::string>& paths, const Settings& settings,
                                    Progress& progress) {
  std::vector<std::string> all;
  // A copy takes only the room that the name needs.
  Lister lister([&all](const std::string& path) { all.push_back(path); }, progress,
                settings.text(reportOption));
  for (const std::string& path : paths) {
    lister.addPath(path);
  }
  if (settings.has(filesFromOption)) {
    lister.addListed(settings.text(filesFromOption));
  }
  return all;
}

/// Hashes the names by FNV-1a, with a zero byte after each.
uint64_t digestOfNames(const std::vector<std::string>& files) {
  constexpr uint64_t prime = 0x100000001b3;
  uint64_t digest = 0xcbf29ce484222325;
  for (const std::string& file : files) {
    for (const char letter : file) {
      digest = (digest ^ static_cast<unsigned char>(letter)) * prime;
    }
    digest *= prime;
  }
  return digest;
}

}  // namespace

ShardSteps::ShardSteps(const std::vector<std::string>& paths, const Settings& settings,
                       Progress& progress)
    : shard_(settings.has(shardOption) ? Shard::parse(settings.text(shardOption)) : Shard()),
      list_(allFilesOf(paths, settings, progress)),
      isDone_(list_.files().size()),
      isKept_(isDone_),
      isToDo_(isDone_),
      nextStep_(shard_.index) {
  settle();
}

int64_t ShardSteps::countToDo() const {
  return std::count(isToDo_.begin(), isToDo_.end(), true);
}

void ShardSteps::settle() {
  for (int64_t step = shard_.index; step < list_.stepCount(); step += shard_.count) {
    const std::span<const int32_t> files = list_.filesOf(step);
    const bool areAllDone =
        std::ranges::all_of(files, [this](int32_t file) { return isDone_[file]; });
    for (const int32_t file : files) {
      isKept_[file] = areAllDone || (isDone_[file] && stampOf(list_.files()[file]) == Stamp());
      isToDo_[file] = !isKept_[file];
    }
  }
}

std::vector<std::string> ShardSteps::next() {
  std::vector<std::string> files;
  for (; files.empty() && nextStep_ < list_.stepCount(); nextStep_ += shard_.count) {
    for (const int32_t file : list_.filesOf(nextStep_)) {
      if (isToDo_[file]) {
        files.push_back(list_.files()[file]);
      }
    }
  }
  return files;
}

void ShardSteps::addIfLate(const std::string& file) {
  if (shard_.count == 1 && !list_.indexOf(file)) {
    late_.push_back(file);
  }
}

ReportEnding ShardSteps::finish() {
  if (!late_.empty()) {
    late_.insert(late_.end(), list_.files().begin(), list_.files().end());
    list_ = StepList(std::exchange(late_, {}));
  }
  const StepList list = std::exchange(list_, {});
  return {.listed = std::ssize(list.files()),
          .listDigest = fmt::format("{:016x}", digestOfNames(list.files()))};
}

}  // namespace batchscope::audit
