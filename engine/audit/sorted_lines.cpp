#include "engine/audit/sorted_lines.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "engine/core/error.h"
#include "engine/core/natural_order.h"
#include "engine/formats/output_file.h"

namespace batchscope::audit {
namespace {

int openSpoolBeside(const std::string& report) {
  std::string path = std::filesystem::path(report).parent_path() /
                     fmt::format("{}XXXXXX", formats::temporaryPrefix);
  const int number = mkostemp(path.data(), O_CLOEXEC);
  if (number >= 0) {
    unlink(path.c_str());
  }
  return number;
}

}  // namespace

SortedLines::SortedLines(std::string report)
    : report_(std::move(report)), spool_(openSpoolBeside(report_)) {
  if (!spool_.isOpen()) {
    failOnDisk();
  }
}

void SortedLines::add(std::string file, std::string_view line) {
  constexpr size_t blockBytes = 65536;
  isSorted_ = false;
  folder_.add(file);
  places_.push_back({std::move(file), size_, std::ssize(line)});
  size_ += std::ssize(line);
  if (unwritten_.append(line).size() > blockBytes) {
    flush();
  }
}

int64_t SortedLines::fileCount() {
  if (!std::exchange(isSorted_, true)) {
    std::ranges::sort(places_, [](const Place& one, const Place& other) {
      return one.file == other.file ? one.offset < other.offset
                                    : NaturalOrder()(one.file, other.file);
    });
    places_.erase(std::ranges::unique(places_, {}, &Place::file).begin(), places_.end());
  }
  return std::ssize(places_);
}

void SortedLines::visit(const std::function<void(std::string_view line, double share)>& take) {
  flush();
  const int64_t count = fileCount();
  std::string line;
  for (int64_t index = 0; index < count; ++index) {
    line.resize(places_[index].length);
    if (pread(spool_.number(), line.data(), line.size(), places_[index].offset) !=
        std::ssize(line)) {
      failOnDisk();
    }
    take(line, static_cast<double>(index) / static_cast<double>(count));
  }
}

void SortedLines::flush() {
  if (!spool_.writeAll(unwritten_)) {
    failOnDisk();
  }
  unwritten_.clear();
}

void SortedLines::failOnDisk() const {
  throw Error(report_, fmt::format("cannot be written: {}. Make room, or choose another place.",
                                   systemReason(errno)));
}

}  // namespace batchscope::audit
