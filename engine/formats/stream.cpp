#include "engine/formats/stream.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/memory.h"

namespace batchscope::formats {
namespace {

class InputStream final : public Stream {
 public:
  InputStream(SharedByteSource input, int64_t offset) : input_(std::move(input)), offset_(offset) {}

  void read(std::span<std::byte> target) override {
    input_->read(offset_, target);
    offset_ += std::ssize(target);
  }

  void skip(int64_t count) override { offset_ += count; }

 private:
  SharedByteSource input_;
  int64_t offset_;
};

}  // namespace

void Stream::skip(int64_t count) {
  constexpr int64_t block = int64_t{1} << 20;
  for (; count > 0; count -= block) {
    readString(std::min(count, block));
  }
}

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

Bytes StreamSource::load(int64_t offset, int64_t count, ByteBudget& budget,
                         Progress& progress) const {
  return aboutFile(fileName, [&] {
    const std::unique_ptr<Stream> stream = open();
    stream->skip(offset);
    return stream->readBytes(count, budget, progress);
  });
}

SharedByteSource StreamSource::toInput(ByteBudget& budget) const {
  budget.spend(size);
  requireMemory(size, 1, "a pickle");
  return inputFromMemory(fileName, open()->readString(size));
}

StreamSource streamOf(const SharedByteSource& input, int64_t offset, int64_t size) {
  return {input->name(), size, [=] { return std::make_unique<InputStream>(input, offset); }, true};
}

Tensor storedTensor(DType dtype, Shape shape, const StreamSource& source, int64_t offset,
                    const std::shared_ptr<ByteBudget>& budget) {
  const int64_t bytes = checkedByteCount(dtype, shape);
  const auto loadWhole = [=](Progress& progress) {
    return source.load(offset, bytes, *budget, progress);
  };
  const auto loadPart = [=](int64_t first, int64_t count, Progress& progress) {
    Bytes part = source.load(offset + first, count, *budget, progress);
    // A part is let go soon, so it has to fit the budget but is not charged to it.
    budget->refund(count);
    return part;
  };
  return {dtype, std::move(shape), loadWhole,
          source.allowsParts ? Tensor::PartLoader(loadPart) : nullptr};
}

}  // namespace batchscope::formats
