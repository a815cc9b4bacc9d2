#include "engine/formats/dataset/inflow.h"

#include <zstd.h>

#include <zlib.h>

#include "engine/core/error.h"

namespace batchscope::formats {
namespace {

constexpr int64_t inflowBlock = int64_t{256} << 10U;

class PlainInflow final : public Inflow {
 public:
  PlainInflow(SharedByteSource input, int64_t offset)
      : input_(std::move(input)), position_(offset) {}

  bool appendTo(std::string& text) override {
    const int64_t count = std::min(inflowBlock, input_->size() - position_);
    text.resize(text.size() + count);
    input_->read(position_, std::as_writable_bytes(std::span(text).last(count)));
    position_ += count;
    return count > 0;
  }

  int64_t position() const override { return position_; }

 private:
  SharedByteSource input_;
  int64_t position_;
};

/// Feeds a decoder. A file may hold several streams, one after the other.
class DecodedInflow : public Inflow {
 public:
  DecodedInflow(SharedByteSource input, int64_t mostBytes)
      : stored_(std::move(input), 0), mostBytes_(mostBytes) {}

  bool appendTo(std::string& text) final {
    constexpr int64_t greatestRatio = 1000;
    for (int64_t made = 0; made == 0;) {
      if (used_ == block_.size()) {
        block_.clear();
        used_ = 0;
        if (!stored_.appendTo(block_) && isAtEndOfStream_) {
          return false;
        }
      }
      const size_t start = text.size();
      text.resize(start + inflowBlock);
      const Step step = decode(std::span(block_).subspan(used_), std::span(text).subspan(start));
      text.resize(start + step.made);
      if (step.used == 0 && step.made == 0 && !step.endsStream) {
        fail("its compressed stream has no end");
      }
      used_ += step.used;
      isAtEndOfStream_ = step.endsStream;
      made = static_cast<int64_t>(step.made);
      made_ += made;
    }
    if (made_ > mostBytes_ && made_ / greatestRatio > position()) {
      failPastLimit(
          "grows to more than {} bytes, which is over {} times its size. Raise --max-bytes to "
          "allow that.",
          mostBytes_, greatestRatio);
    }
    return true;
  }

  int64_t position() const final {
    return stored_.position() - static_cast<int64_t>(block_.size() - used_);
  }

 protected:
  struct Step {
    size_t used = 0;
    size_t made = 0;
    bool endsStream = false;
  };

 private:
  virtual Step decode(std::span<char> from, std::span<char> to) = 0;

  PlainInflow stored_;
  int64_t mostBytes_;
  std::string block_;
  size_t used_ = 0;
  int64_t made_ = 0;
  bool isAtEndOfStream_ = false;
};

class GzipInflow final : public DecodedInflow {
 public:
  GzipInflow(SharedByteSource input, int64_t mostBytes)
      : DecodedInflow(std::move(input), mostBytes) {
    constexpr int gzipHeader = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzipHeader) != Z_OK) {
      throw std::bad_alloc();
    }
  }

  GzipInflow(const GzipInflow&) = delete;
  GzipInflow& operator=(const GzipInflow&) = delete;

  ~GzipInflow() override { inflateEnd(&stream_); }

 private:
  Step decode(std::span<char> from, std::span<char> to) override {
    stream_.next_in = reinterpret_cast<Bytef*>(from.data());
    stream_.avail_in = static_cast<uInt>(from.size());
    stream_.next_out = reinterpret_cast<Bytef*>(to.data());
    stream_.avail_out = static_cast<uInt>(to.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      fail("gzip says {}", stream_.msg != nullptr ? stream_.msg : zError(status));
    }
    const Step step{from.size() - stream_.avail_in, to.size() - stream_.avail_out,
                    status == Z_STREAM_END};
    if (step.endsStream) {
      inflateReset(&stream_);
    }
    return step;
  }

  z_stream stream_{};
};

/// The decoder refuses by itself a window of more than 128 MiB.
class ZstdInflow final : public DecodedInflow {
 public:
  using DecodedInflow::DecodedInflow;

 private:
  Step decode(std::span<char> from, std::span<char> to) override {
    if (!context_) {
      throw std::bad_alloc();
    }
    ZSTD_inBuffer source{from.data(), from.size(), 0};
    ZSTD_outBuffer target{to.data(), to.size(), 0};
    const size_t status = ZSTD_decompressStream(context_.get(), &target, &source);
    if (ZSTD_isError(status) != 0) {
      fail("zstd says {}", ZSTD_getErrorName(status));
    }
    return {source.pos, target.pos, status == 0};
  }

  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

}  // namespace

Compression compressionOf(std::string_view head) {
  if (head.starts_with("\x1f\x8b")) {
    return Compression::Gzip;
  }
  // The parallel compressor opens with a frame that is skipped.
  return head.starts_with("\x28\xb5\x2f\xfd") || head.starts_with("\x50\x2a\x4d\x18")
             ? Compression::Zstd
             : Compression::None;
}

std::unique_ptr<Inflow> openInflow(SharedByteSource input, Compression compression, int64_t offset,
                                   int64_t mostBytes) {
  switch (compression) {
    case Compression::Gzip:
      return std::make_unique<GzipInflow>(std::move(input), mostBytes);
    case Compression::Zstd:
      return std::make_unique<ZstdInflow>(std::move(input), mostBytes);
    case Compression::None:
      break;
  }
  return std::make_unique<PlainInflow>(std::move(input), offset);
}

}  // namespace batchscope::formats
