#include "engine/audit/line_sorter.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "engine/core/error.h"
#include "engine/core/natural_order.h"
#include "engine/core/text.h"
#include "engine/formats/input.h"
#include "engine/formats/output_file.h"

namespace batchscope::audit {
namespace {

std::string temporaryFolder() {
  const std::string_view named = environmentValue("TMPDIR");
  return std::string(named.empty() ? P_tmpdir : named);
}

[[noreturn]] void failToSpill() {
  const std::string reason = systemReason(errno);
  throw Error(
      temporaryFolder(),
      fmt::format("cannot hold what is being sorted: {}. Set TMPDIR to another folder.", reason));
}

std::unique_ptr<formats::Descriptor> openNamelessFile() {
  std::string path = temporaryFolder() + "/.batchscope-XXXXXX";
  auto file = std::make_unique<formats::Descriptor>(mkostemp(path.data(), O_CLOEXEC));
  if (!file->isOpen()) {
    failToSpill();
  }
  unlink(path.c_str());
  return file;
}

}  // namespace

void LineSorter::add(KeyedLine line) {
  ++added_;
  heldBytes_ += std::ssize(line.key) + std::ssize(line.text) + int64_t{sizeof(KeyedLine)};
  held_.push_back(std::move(line));
  if (heldBytes_ > mostBytes_) {
    spill();
  }
}

std::optional<KeyedLine> LineSorter::next() {
  if (std::exchange(isAdding_, false)) {
    finishAdding();
  }
  while (std::optional<KeyedLine> line = takeLeast()) {
    if (line->key != lastKey_) {
      lastKey_ = line->key;
      return line;
    }
  }
  return std::nullopt;
}

bool LineSorter::comesLater(const Stretch& a, const Stretch& b) {
  return a.head.key == b.head.key ? a.end > b.end : NaturalOrder()(b.head.key, a.head.key);
}

void LineSorter::sortHeld() {
  std::ranges::stable_sort(held_, NaturalOrder(), &KeyedLine::key);
}

void LineSorter::spill() {
  sortHeld();
  std::string bytes;
  for (const auto& [key, text] : held_) {
    bytes.append(formats::littleEndianBytes(key.size(), text.size())).append(key).append(text);
  }
  if (!file_) {
    file_ = openNamelessFile();
  }
  if (!file_->writeAll(bytes)) {
    failToSpill();
  }
  const int64_t start = stretches_.empty() ? 0 : stretches_.back().end;
  stretches_.push_back({start, start + std::ssize(bytes)});
  held_.clear();
  heldBytes_ = 0;
}

std::string LineSorter::takeBytes(Stretch& stretch, size_t count) const {
  constexpr int64_t blockBytes = 8192;
  while (stretch.buffer.size() - stretch.place < count) {
    std::string block(std::min(blockBytes, stretch.end - stretch.offset), '\0');
    const ssize_t got = pread(file_->number(), block.data(), block.size(), stretch.offset);
    if (got <= 0) {
      failToSpill();
    }
    stretch.offset += got;
    stretch.buffer.erase(0, std::exchange(stretch.place, 0)).append(block, 0, got);
  }
  return stretch.buffer.substr(std::exchange(stretch.place, stretch.place + count), count);
}

/// Returns whether it had another line.
bool LineSorter::advance(Stretch& stretch) const {
  if (stretch.offset == stretch.end && stretch.place == stretch.buffer.size()) {
    return false;
  }
  const std::string sizes = takeBytes(stretch, 2 * sizeof(size_t));
  stretch.head.key = takeBytes(stretch, formats::littleEndian<size_t>(sizes, 0));
  stretch.head.text = takeBytes(stretch, formats::littleEndian<size_t>(sizes, sizeof(size_t)));
  return true;
}

void LineSorter::finishAdding() {
  if (stretches_.empty()) {
    sortHeld();
    return;
  }
  if (!held_.empty()) {
    spill();
  }
  for (Stretch& stretch : stretches_) {
    advance(stretch);
  }
  std::ranges::make_heap(stretches_, comesLater);
}

std::optional<KeyedLine> LineSorter::takeLeast() {
  if (stretches_.empty()) {
    return given_ < held_.size() ? std::optional(std::move(held_[given_++])) : std::nullopt;
  }
  std::ranges::pop_heap(stretches_, comesLater);
  KeyedLine least = std::move(stretches_.back().head);
  if (advance(stretches_.back())) {
    std::ranges::push_heap(stretches_, comesLater);
  } else {
    stretches_.pop_back();
  }
  return least;
}

}  // namespace batchscope::audit
