#include "engine/formats/text/line_reader.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "engine/core/error.h"
#include "engine/formats/input.h"
#include "engine/formats/text/text_encoding.h"

namespace batchscope::formats {
namespace {

constexpr size_t longestLine = size_t{256} << 20U;

bool endsLine(char letter) {
  return letter == '\n' || letter == '\r' || letter == '\0';
}

}  // namespace

LineReader::LineReader(const std::string& path)
    : file_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  struct stat status{};
  if (!file_.isOpen() || fstat(file_.number(), &status) != 0) {
    failToRead(errno);
  }
  size_ = status.st_size;

  readBlock();
  if (buffer_.starts_with(utf8Mark)) {
    place_ = utf8Mark.size();
  } else if (wideEncodingOf(buffer_) != nullptr) {
    isUtf16_ = true;
    while (readBlock()) {
    }
    buffer_ = decodeText(std::move(buffer_));
  }
}

std::optional<std::string_view> LineReader::next() {
  for (; (place_ < buffer_.size() || readBlock()) && endsLine(buffer_[place_]); ++place_) {
    lineNumber_ += buffer_[place_] == '\n' ? 1 : 0;
  }
  size_t length = 0;
  do {
    const std::string_view rest = std::string_view(buffer_).substr(place_ + length);
    length += std::ranges::find_if(rest, endsLine) - rest.begin();
    if (length > longestLine) {
      failPastLimit("has a line of more than {} bytes. Is it the right file?", longestLine);
    }
  } while (place_ + length == buffer_.size() && readBlock());

  const std::string_view line = std::string_view(buffer_).substr(place_, length);
  place_ += length;
  return line.empty() ? std::nullopt : std::optional(line);
}

double LineReader::share() const {
  return size_ > 0 ? std::min(1.0, static_cast<double>(endOfLine()) / static_cast<double>(size_))
                   : 0;
}

/// Drops what has been handed out, and returns whether the file had more.
bool LineReader::readBlock() {
  buffer_.erase(0, place_);
  dropped_ += static_cast<int64_t>(std::exchange(place_, 0));

  std::array<char, 65536> block{};
  ssize_t count = 0;
  while ((count = read(file_.number(), block.data(), block.size())) < 0) {
    if (errno != EINTR) {
      failToRead(errno);
    }
  }
  buffer_.append(block.data(), count);
  return count > 0;
}

}  // namespace batchscope::formats
