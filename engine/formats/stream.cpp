#include "engine/formats/stream.h"

#include <algorithm>

#include "engine/core/memory.h"

namespace batchscope::formats {
namespace {

class InputStream final : public Stream {
 public:
  InputStream(SharedInput input, int64_t offset) : input_(std::move(input)), offset_(offset) {}

  void read(std::span<std::byte> target) override {
    input_->read(offset_, target);
    offset_ += std::ssize(target);
  }

 private:
  SharedInput input_;
  int64_t offset_;
};

}  // namespace

std::string Stream::readString(int64_t count) {
  std::string text(count, '\0');
  read(std::as_writable_bytes(std::span(text)));
  return text;
}

Bytes Stream::readBytes(int64_t count, ByteBudget& budget, Progress& progress) {
  constexpr int64_t bytesPerReport = int64_t{16} << 20;
  budget.spend(count);
  try {
    requireMemory(count, 1, "a tensor");
    Bytes bytes(count);
    for (int64_t done = 0; done < count; done += bytesPerReport) {
      progress.report("Reading", static_cast<double>(done) / static_cast<double>(count));
      read(bytes.writable().subspan(done, std::min(bytesPerReport, count - done)));
    }
    return bytes;
  } catch (...) {
    // A cancelled read starts over later, and must not be charged twice.
    budget.refund(count);
    throw;
  }
}

StreamSource streamOf(const SharedInput& input, int64_t offset, int64_t size) {
  return {input->name(), size, [=] { return std::make_unique<InputStream>(input, offset); }};
}

}  // namespace batchscope::formats
