#include "engine/formats/output_file.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <random>

#include "engine/core/error.h"

namespace batchscope::formats {
namespace {

/// Returns the path of the file to replace. For a link, that is the file to which it leads.
std::filesystem::path resolvedTarget(const std::string& path, const OutputKind& kind) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  if (!exists(status)) {
    return path;
  }
  if (!is_regular_file(status)) {
    throw Error(path, "cannot be written: it is a folder or a device. Name a file.");
  }
  requireReplaceable(path, kind);
  return std::filesystem::canonical(path);
}

}  // namespace

void requireReplaceable(const std::string& path, const OutputKind& kind) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (!is_regular_file(status)) {
    return;
  }
  // A rename would replace even a read-only file, so the permissions are checked here. The mode is
  // read too, since `access` allows root to write any file.
  constexpr fs::perms anyWrite =
      fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  if ((status.permissions() & anyWrite) == fs::perms::none || access(path.c_str(), W_OK) != 0) {
    throw Error(path, "is read-only, and was left as it is. Choose another name.");
  }
  if (kind.isKindOf != nullptr && fs::file_size(path, ignored) > 0 && !kind.isKindOf(path)) {
    throw Error(
        path,
        fmt::format("is not {}, and was left as it is. Choose another name, or remove it first.",
                    kind.name));
  }
}

OutputFile::OutputFile(std::string path, const OutputKind& kind)
    : name_(std::move(path)),
      target_(resolvedTarget(name_, kind)),
      temporary_([this] { return openTemporary(); }) {
  std::error_code ignored;
  if (const auto replaced = std::filesystem::status(target_, ignored); exists(replaced)) {
    permissions(temporary_.path(), replaced.permissions(), ignored);
  }
}

std::filesystem::path OutputFile::openTemporary() {
  std::filesystem::path path =
      target_.parent_path() / fmt::format("{}{:08x}.tmp", temporaryPrefix, std::random_device()());
  file_ = std::make_unique<Descriptor>(
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file_->isOpen()) {
    failToWrite();
  }
  return path;
}

void OutputFile::write(std::string_view bytes) {
  if (!file_->writeAll(bytes)) {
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
  if (!file_->close() || std::rename(temporary_.path().c_str(), target_.c_str()) != 0) {
    failToWrite();
  }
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
