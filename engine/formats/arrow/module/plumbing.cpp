#include "engine/formats/arrow/module/plumbing.h"

#include <arrow/buffer.h>
#include <arrow/type.h>
#include <arrow/util/future.h>

#include <algorithm>

namespace batchscope::formats {
namespace {

/// Reads through the engine, which holds no file open and notices one that changes.
// NOLINTNEXTLINE(misc-multiple-inheritance): the several bases are those of Arrow's class.
class PartOfSource final : public arrow::io::RandomAccessFile {
 public:
  PartOfSource(const ArrowSource& source, int64_t offset, int64_t size)
      : source_(source), offset_(offset), size_(size) {}

  using RandomAccessFile::ReadAsync;
  using RandomAccessFile::ReadAt;

  arrow::Status Close() override { return arrow::Status::OK(); }

  bool closed() const override { return false; }

  arrow::Result<int64_t> GetSize() override { return size_; }

  arrow::Result<int64_t> Tell() const override { return position_; }

  arrow::Status Seek(int64_t position) override {
    position_ = position;
    return arrow::Status::OK();
  }

  arrow::Result<int64_t> ReadAt(int64_t position, int64_t count, bool mayBeShort,
                                void* target) override {
    ARROW_ASSIGN_OR_RAISE(count, countWithin(position, count, mayBeShort));
    try {
      source_.input.read(offset_ + position,
                         {static_cast<std::byte*>(target), static_cast<size_t>(count)});
    } catch (const std::exception& error) {
      return arrow::Status::IOError(error.what());
    }
    return count;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(int64_t position, int64_t count,
                                                       bool mayBeShort) override {
    ARROW_ASSIGN_OR_RAISE(count, countWithin(position, count, mayBeShort));
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer,
                          arrow::AllocateBuffer(count, &source_.pool));
    ARROW_RETURN_NOT_OK(ReadAt(position, count, false, buffer->mutable_data()));
    return buffer;
  }

  /// Reads at once, on the calling thread. On one of Arrow's own threads, a buffer could outlive
  /// the pool that it came from.
  arrow::Future<std::shared_ptr<arrow::Buffer>> ReadAsync(const arrow::io::IOContext& /*context*/,
                                                          int64_t position, int64_t count,
                                                          bool mayBeShort) override {
    return ReadAt(position, count, mayBeShort);
  }

  arrow::Result<int64_t> Read(int64_t count, void* target) override {
    ARROW_ASSIGN_OR_RAISE(count, ReadAt(position_, count, true, target));
    position_ += count;
    return count;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t count) override {
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer, ReadAt(position_, count, true));
    position_ += buffer->size();
    return buffer;
  }

 private:
  arrow::Result<int64_t> countWithin(int64_t position, int64_t count, bool mayBeShort) const {
    if (position < 0 || count < 0 || position > size_ ||
        (!mayBeShort && count > size_ - position)) {
      return arrow::Status::IOError("it refers to bytes that it does not have");
    }
    return std::min(count, size_ - position);
  }

  const ArrowSource& source_;
  int64_t offset_;
  int64_t size_;
  int64_t position_ = 0;
};

class ValidatingReader final : public arrow::RecordBatchReader {
 public:
  ValidatingReader(std::shared_ptr<arrow::Schema> schema,
                   std::function<std::shared_ptr<arrow::RecordBatch>()> next)
      : schema_(std::move(schema)), next_(std::move(next)) {}

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override {
    try {
      *batch = next_();
      return *batch ? (*batch)->ValidateFull() : arrow::Status::OK();
    } catch (const std::exception& error) {
      return arrow::Status::IOError(error.what());
    }
  }

 private:
  std::shared_ptr<arrow::Schema> schema_;
  std::function<std::shared_ptr<arrow::RecordBatch>()> next_;
};

}  // namespace

std::shared_ptr<arrow::io::RandomAccessFile> ArrowSource::part(int64_t offset, int64_t size) const {
  return std::make_shared<PartOfSource>(*this, offset, size);
}

std::vector<int> fieldsNamed(const arrow::Schema& schema, const std::vector<std::string>& names) {
  std::vector<int> indices;
  for (const std::string& name : names) {
    const std::vector<int> all = schema.GetAllFieldIndices(name);
    if (!all.empty() && std::ranges::count(indices, all.front()) == 0) {
      indices.push_back(all.front());
    }
  }
  std::ranges::sort(indices);
  return indices;
}

void exportBatches(std::shared_ptr<arrow::Schema> schema,
                   std::function<std::shared_ptr<arrow::RecordBatch>()> next,
                   ArrowArrayStream& stream) {
  require(arrow::ExportRecordBatchReader(
      std::make_shared<ValidatingReader>(std::move(schema), std::move(next)), &stream));
}

extern "C" [[gnu::visibility("default")]] OpenArrowFile batchscopeOpenArrowFile2;

void batchscopeOpenArrowFile2(const ArrowInput& input, bool isParquet,
                              std::unique_ptr<ArrowFile>& file) {
  file = isParquet ? openParquetFile(input) : openIpcFile(input);
}

}  // namespace batchscope::formats
