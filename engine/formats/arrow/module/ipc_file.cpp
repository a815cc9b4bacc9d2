// Reads Arrow's own format. A file of it is a stream of messages between a mark and a footer, so
// one walk over the messages indexes both.

#include <arrow/buffer.h>
#include <arrow/ipc/dictionary.h>
#include <arrow/ipc/message.h>
#include <arrow/ipc/reader.h>
#include <arrow/type.h>

#include <algorithm>

#include "engine/formats/arrow/module/plumbing.h"

namespace batchscope::formats {
namespace {

struct StoredMessage {
  std::shared_ptr<arrow::Buffer> metadata;
  std::unique_ptr<arrow::ipc::Message> message;
  int64_t bodyOffset = 0;

  int64_t end() const { return bodyOffset + message->body_length(); }
};

bool usesDictionary(const arrow::DataType& type) {
  return type.id() == arrow::Type::DICTIONARY ||
         std::ranges::any_of(type.fields(),
                             [](const auto& field) { return usesDictionary(*field->type()); });
}

class IpcFile final : public ArrowFile {
 public:
  explicit IpcFile(const ArrowInput& input) : source_(input), whole_(source_.part(0, input.size)) {
    try {
      indexMessages();
    } catch (const std::runtime_error& error) {
      int64_t rows = 0;
      for (const ArrowPiece& piece : pieces_) {
        rows += piece.rows;
      }
      throw std::runtime_error("after " + std::to_string(rows) + " rows, " + error.what());
    }
  }

  void describe(ArrowSchema& schema) const override {
    require(arrow::ExportSchema(*schema_, &schema));
  }

  std::vector<ArrowPiece> pieces() const override { return pieces_; }

  void read(const ArrowReading& reading, ArrowArrayStream& stream) const override {
    std::vector<int> indices = fieldsNamed(*schema_, reading.columns);
    // The dictionaries are not read, and no list of numbers has one.
    std::erase_if(indices,
                  [this](int index) { return usesDictionary(*schema_->field(index)->type()); });
    arrow::FieldVector fields;
    std::ranges::transform(indices, std::back_inserter(fields),
                           [this](int index) { return schema_->field(index); });
    exportBatches(
        arrow::schema(fields),
        [this, indices, next = reading.firstPiece,
         end = reading.firstPiece + reading.pieces]() mutable {
          return next < end ? readBatch(messageAt(offsets_.at(next++)), indices) : nullptr;
        },
        stream);
  }

 private:
  /// Returns a message without its body, or one that is null at the mark that ends the stream.
  StoredMessage messageAt(int64_t offset) const {
    std::array<int32_t, 2> prefix{};
    const int64_t start = offset + int64_t{sizeof(prefix)};
    if (start > source_.input.size) {
      throw std::runtime_error("it ends without the mark that its writer puts last");
    }
    required(whole_->ReadAt(offset, sizeof(prefix), false, prefix.data()));
    if (prefix[0] != -1) {
      throw std::runtime_error("no message begins at byte " + std::to_string(offset));
    }
    if (prefix[1] == 0) {
      return {.bodyOffset = start};
    }
    StoredMessage stored{required(whole_->ReadAt(start, prefix[1], false)), nullptr,
                         start + prefix[1]};
    stored.message = required(arrow::ipc::Message::Open(stored.metadata, nullptr));
    if (stored.message->body_length() < 0 ||
        stored.message->body_length() > source_.input.size - stored.bodyOffset) {
      throw std::runtime_error("it ends within the message at byte " + std::to_string(offset));
    }
    return stored;
  }

  /// Reads only the buffers of these fields. With none, it gives only the number of rows.
  std::shared_ptr<arrow::RecordBatch> readBatch(const StoredMessage& stored,
                                                const std::vector<int>& fields) const {
    if (!stored.message) {
      throw std::runtime_error("it has changed since it was opened");
    }
    arrow::ipc::IpcReadOptions options = arrow::ipc::IpcReadOptions::Defaults();
    options.memory_pool = &source_.pool;
    options.use_threads = false;
    options.included_fields = fields;
    return required(arrow::ipc::ReadRecordBatch(
        *stored.metadata, fields.empty() ? arrow::schema(arrow::FieldVector()) : schema_,
        &dictionaries_, options,
        source_.part(stored.bodyOffset, stored.message->body_length()).get()));
  }

  void indexMessages() {
    const bool hasFooter = required(whole_->ReadAt(0, 6, true))->ToString() == "ARROW1";
    StoredMessage stored = messageAt(hasFooter ? 8 : 0);
    // Arrow would take any other message for a schema, and read past its end.
    if (!stored.message || stored.message->type() != arrow::ipc::MessageType::SCHEMA) {
      throw std::runtime_error("it has no schema");
    }
    schema_ = required(arrow::ipc::ReadSchema(*stored.message, &dictionaries_));
    int64_t rows = 0;
    for (int64_t offset = stored.end(); (stored = messageAt(offset)).message;
         offset = stored.end()) {
      if (stored.message->type() == arrow::ipc::MessageType::RECORD_BATCH) {
        const int64_t count = readBatch(stored, {})->num_rows();
        if (count < 0 || __builtin_add_overflow(rows, count, &rows)) {
          throw std::runtime_error("the message at byte " + std::to_string(offset) +
                                   " names an impossible number of rows");
        }
        pieces_.push_back({count, stored.message->body_length()});
        offsets_.push_back(offset);
      } else if (stored.message->type() != arrow::ipc::MessageType::DICTIONARY_BATCH) {
        throw std::runtime_error("the message at byte " + std::to_string(offset) +
                                 " holds no rows");
      }
    }
    if (hasFooter
            ? required(arrow::ipc::RecordBatchFileReader::Open(whole_))->num_record_batches() !=
                  std::ssize(pieces_)
            : stored.bodyOffset != source_.input.size) {
      throw std::runtime_error("its messages end at byte " + std::to_string(stored.bodyOffset) +
                               ", and more should follow");
    }
  }

  ArrowSource source_;
  std::shared_ptr<arrow::io::RandomAccessFile> whole_;
  std::shared_ptr<arrow::Schema> schema_;
  arrow::ipc::DictionaryMemo dictionaries_;
  std::vector<ArrowPiece> pieces_;
  std::vector<int64_t> offsets_;
};

}  // namespace

std::unique_ptr<ArrowFile> openIpcFile(const ArrowInput& input) {
  return std::make_unique<IpcFile>(input);
}

}  // namespace batchscope::formats
