#include "engine/formats/output_file.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <random>

#include "engine/core/error.h"

namespace batchscope::formats {
namespace {

/// A link is written through, not replaced.
std::filesystem::path resolvedTarget(const std::string& path) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  if (!exists(status)) {
    return path;
  }
  if (!is_regular_file(status)) {
    throw Error(path, "cannot be written: it is a folder or a device. Name a file.");
  }
  return std::filesystem::canonical(path);
}

}  // namespace

OutputFile::OutputFile(std::string path)
    : name_(std::move(path)),
      target_(resolvedTarget(name_)),
      temporary_(target_.parent_path() /
                 fmt::format("{}{:08x}.tmp", temporaryPrefix, std::random_device()())),
      file_(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {
  if (!file_.isOpen()) {
    failToWrite();
  }
  std::error_code ignored;
  if (const auto replaced = std::filesystem::status(target_, ignored); exists(replaced)) {
    permissions(temporary_, replaced.permissions(), ignored);
  }
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) {
    unlink(temporary_.c_str());
  }
}

void OutputFile::write(std::string_view bytes) {
  if (!file_.writeAll(bytes)) {
    failToWrite();
  }
  size_ += std::ssize(bytes);
}

void OutputFile::write(const Bytes& bytes, Progress& progress) {
  constexpr int64_t bytesPerReport = int64_t{16} << 20;
  const std::string_view all(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  for (int64_t done = 0; done < bytes.size(); done += bytesPerReport) {
    progress.report("Writing", static_cast<double>(done) / static_cast<double>(bytes.size()));
    write(all.substr(done, bytesPerReport));
  }
}

void OutputFile::commit() {
  if (!file_.close() || std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    failToWrite();
  }
  temporary_.clear();
}

void OutputFile::failToWrite() const {
  throw Error(name_,
              fmt::format("cannot be written: {}. Choose another place.", systemReason(errno)));
}

void requireOtherFile(const std::string& output, const std::string& input) {
  std::error_code ignored;
  if (std::filesystem::equivalent(output, input, ignored)) {
    throw Error(output, "is the input, and would be overwritten. Choose another name.");
  }
}

}  // namespace batchscope::formats
