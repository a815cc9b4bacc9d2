#include "engine/formats/zip/zip_member.h"

#include <libdeflate.h>

#include <algorithm>
#include <vector>

#include <zlib.h>

#include "engine/core/error.h"
#include "engine/formats/zip/zip_format.h"

namespace batchscope::formats {
namespace {

class InflatingStream final : public Stream {
 public:
  explicit InflatingStream(const StreamSource& packed)
      : packed_(packed.open()), packedLeft_(packed.size) {
    if (inflateInit2(&zlib_, -MAX_WBITS) != Z_OK) {
      throw std::bad_alloc();
    }
  }

  ~InflatingStream() override { inflateEnd(&zlib_); }

  void read(std::span<std::byte> target) override {
    while (!target.empty()) {
      refill();
      const auto room = static_cast<uInt>(std::min<size_t>(target.size(), UINT32_MAX));
      zlib_.next_out = reinterpret_cast<Bytef*>(target.data());
      zlib_.avail_out = room;
      const int status = inflate(&zlib_, Z_NO_FLUSH);
      target = target.subspan(room - zlib_.avail_out);
      if (status != Z_OK && (status != Z_STREAM_END || !target.empty())) {
        failDamagedZip("its compressed data cannot be inflated");
      }
    }
  }

 private:
  /// Blocks start small, since listing a file reads only the head of each member.
  void refill() {
    constexpr int64_t firstBlock = 1024;
    constexpr int64_t largestBlock = int64_t{1} << 20;
    if (zlib_.avail_in > 0 || packedLeft_ == 0) {
      return;
    }
    block_.resize(std::min(packedLeft_,
                           std::clamp<int64_t>(4 * std::ssize(block_), firstBlock, largestBlock)));
    packed_->read(block_);
    packedLeft_ -= std::ssize(block_);
    zlib_.next_in = reinterpret_cast<Bytef*>(block_.data());
    zlib_.avail_in = static_cast<uInt>(block_.size());
  }

  std::unique_ptr<Stream> packed_;
  int64_t packedLeft_;
  std::vector<std::byte> block_;
  z_stream zlib_{};
};

class CheckedStream final : public Stream {
 public:
  CheckedStream(std::unique_ptr<Stream> content, ZipMember member, Crc mode)
      : content_(std::move(content)), member_(std::move(member)), mode_(mode) {}

  void skip(int64_t count) override {
    if (mode_ == Crc::Checked) {
      Stream::skip(count);
    } else {
      // The bytes that are read then never add up to the member's size, so the CRC is not compared.
      content_->skip(count);
    }
  }

  void read(std::span<std::byte> target) override {
    if (target.empty()) {
      return;
    }
    content_->read(target);
    crc_ = libdeflate_crc32(crc_, target.data(), target.size());
    done_ += std::ssize(target);
    if (done_ == member_.size && crc_ != member_.crc) {
      failDamagedZip(fmt::format("the checksum (CRC) of {} is wrong", member_.name));
    }
  }

 private:
  std::unique_ptr<Stream> content_;
  ZipMember member_;
  Crc mode_;
  uint32_t crc_ = 0;
  int64_t done_ = 0;
};

void requireReadable(const ZipMember& member) {
  constexpr int64_t bestDeflateRatio = 1032;
  if (member.encrypted || (member.method != zip::stored && member.method != zip::deflated)) {
    fail("{} is encrypted, or compressed by another method than deflate. Zip it again, plainly.",
         member.name);
  }
  if (member.method == zip::stored ? member.size != member.packedSize
                                   : member.size / bestDeflateRatio > member.packedSize) {
    failDamagedZip(fmt::format("{} claims {} bytes, which its {} stored bytes cannot hold",
                               member.name, member.size, member.packedSize));
  }
}

int64_t dataOffsetOf(const ByteSource& input, const ZipMember& member) {
  constexpr int64_t fixedBytes = 30;
  const std::string header = input.readString(member.headerOffset, fixedBytes);
  const int64_t offset = member.headerOffset + fixedBytes + littleEndian<uint16_t>(header, 26) +
                         littleEndian<uint16_t>(header, 28);
  if (!header.starts_with(zip::localHeaderMagic) || member.packedSize > input.size() - offset) {
    failDamagedZip(fmt::format("{} is not where its directory says", member.name));
  }
  return offset;
}

}  // namespace

StreamSource streamOfMember(const SharedByteSource& input, const ZipMember& member, Crc crc) {
  requireReadable(member);
  StreamSource content = streamOf(input, dataOffsetOf(*input, member), member.packedSize);
  if (member.method == zip::deflated) {
    content = {input->name(), member.size,
               [packed = content] { return std::make_unique<InflatingStream>(packed); }};
  }
  if (crc == Crc::WhenReadWhole && member.crc == 0) {
    return content;
  }
  return {input->name(), member.size,
          [=] { return std::make_unique<CheckedStream>(content.open(), member, crc); },
          crc == Crc::WhenReadWhole && content.allowsParts};
}

}  // namespace batchscope::formats
