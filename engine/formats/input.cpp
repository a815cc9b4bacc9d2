#include "engine/formats/input.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <tuple>

#include "engine/core/error.h"
#include "engine/formats/descriptor.h"

namespace batchscope::formats {
namespace {

using FileStatus = struct stat;

auto identityOfFile(const FileStatus& status) {
  return std::tuple(status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

/// Opens the file anew for each read, so that any number of inputs can be open at once.
class FileInput final : public ByteSource {
 public:
  FileInput(const std::string& path, const FileStatus& status)
      : ByteSource(path, status.st_size), path_(std::filesystem::absolute(path)), opened_(status) {}

 private:
  void readChecked(int64_t offset, std::span<std::byte> target) const override {
    const Descriptor file(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!file.isOpen()) {
      failToRead(errno);
    }
    while (!target.empty()) {
      const ssize_t count = pread(file.number(), target.data(), target.size(), offset);
      if (count == 0) {
        break;
      }
      if (count > 0) {
        target = target.subspan(count);
        offset += count;
      } else if (errno != EINTR) {
        failToRead(errno);
      }
    }
    // The status is taken after the read, so that a write during the read is noticed too.
    FileStatus now{};
    if (!target.empty() || fstat(file.number(), &now) != 0 ||
        identityOfFile(now) != identityOfFile(opened_)) {
      throw Error(name(), "has changed since it was opened. Reload it.");
    }
  }

  std::filesystem::path path_;
  FileStatus opened_;
};

class MemoryInput final : public ByteSource {
 public:
  MemoryInput(std::string name, std::string content)
      : ByteSource(std::move(name), std::ssize(content)), content_(std::move(content)) {}

 private:
  void readChecked(int64_t offset, std::span<std::byte> target) const override {
    std::memcpy(target.data(), content_.data() + offset, target.size());
  }

  std::string content_;
};

class PartInput final : public ByteSource {
 public:
  PartInput(SharedByteSource whole, int64_t offset, int64_t size)
      : ByteSource(whole->name(), size), whole_(std::move(whole)), offset_(offset) {}

 private:
  void readChecked(int64_t offset, std::span<std::byte> target) const override {
    whole_->read(offset_ + offset, target);
  }

  SharedByteSource whole_;
  int64_t offset_;
};

std::string readPipe(int descriptor, ByteBudget& budget) {
  std::string content;
  std::array<char, 65536> block{};
  while (const ssize_t count = ::read(descriptor, block.data(), block.size())) {
    if (count > 0) {
      budget.spend(count);
      content.append(block.data(), count);
    } else if (errno != EINTR) {
      failToRead(errno);
    }
  }
  return content;
}

}  // namespace

void failToRead(int errorNumber) {
  fail("cannot be read: {}. Check the path and its permissions.", systemReason(errorNumber));
}

void ByteBudget::spend(int64_t bytes) {
  if (bytes > limit_ - spent_) {
    failPastLimit(
        "needs more than {} bytes in memory ({} at once). Raise --max-bytes to allow that.", limit_,
        bytes);
  }
  spent_ += bytes;
}

void ByteSource::requireRange(int64_t offset, int64_t count) const {
  if (offset < 0 || count < 0 || offset > size_ - count) {
    fail(
        "is cut off or damaged: it has {} bytes, yet refers to {} bytes at offset {}. Copy or save "
        "it again.",
        size_, count, offset);
  }
}

void ByteSource::read(int64_t offset, std::span<std::byte> target) const {
  requireRange(offset, std::ssize(target));
  if (!target.empty()) {
    readChecked(offset, target);
  }
}

std::string ByteSource::readString(int64_t offset, int64_t count) const {
  requireRange(offset, count);
  std::string text(count, '\0');
  read(offset, std::as_writable_bytes(std::span(text)));
  return text;
}

SharedByteSource openInput(const std::string& path, ByteBudget& budget) {
  if (path == "-") {
    return inputFromMemory("stdin", readPipe(STDIN_FILENO, budget));
  }
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  FileStatus status{};
  if (!file.isOpen() || fstat(file.number(), &status) != 0) {
    failToRead(errno);
  }
  if (S_ISREG(status.st_mode)) {
    return std::make_shared<FileInput>(path, status);
  }
  if (S_ISDIR(status.st_mode)) {
    fail("is a folder. Name a file in it.");
  }
  if (!S_ISFIFO(status.st_mode)) {
    fail("is a device, not a file. Name a file.");
  }
  return inputFromMemory(path, readPipe(file.number(), budget));
}

std::string headOfFile(const std::string& path, size_t count) {
  std::error_code failure;
  // Only a regular file has a size, so no pipe is read from.
  const uintmax_t size = std::filesystem::file_size(path, failure);
  if (failure) {
    return {};
  }
  std::string head(std::min<uintmax_t>(count, size), '\0');
  head.resize(std::ifstream(path).read(head.data(), std::ssize(head)).gcount());
  return head;
}

std::string readWholeFile(const std::string& path, ByteBudget& budget) {
  const SharedByteSource input = openInput(path, budget);
  budget.spend(input->size());
  return input->readString(0, input->size());
}

SharedByteSource partOfInput(const SharedByteSource& whole, int64_t offset, int64_t size) {
  whole->requireRange(offset, size);
  return std::make_shared<PartInput>(whole, offset, size);
}

SharedByteSource inputFromMemory(std::string name, std::string content) {
  return std::make_shared<MemoryInput>(std::move(name), std::move(content));
}

}  // namespace batchscope::formats
