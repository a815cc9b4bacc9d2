#include <arrow/type.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>

#include <algorithm>
#include <numeric>

#include "engine/formats/arrow/module/plumbing.h"

namespace batchscope::formats {
namespace {

/// Returns `work()`, and turns Parquet's own exceptions into those of the module.
template <class Work>
auto throughParquet(const Work& work) {
  try {
    return work();
  } catch (const parquet::ParquetException& error) {
    throw std::runtime_error(error.what());
  }
}

void appendLeaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) {
    leaves.push_back(field.column_index);
  }
  for (const parquet::arrow::SchemaField& child : field.children) {
    appendLeaves(child, leaves);
  }
}

class ParquetFile final : public ArrowFile {
 public:
  explicit ParquetFile(const ArrowInput& input) : source_(input) {
    const auto ending = required(source_.part(0, input.size)->ReadAt(input.size - 4, 4, false));
    if (ending->ToString() != "PAR1") {
      throw std::runtime_error("its " + std::to_string(input.size) +
                               " bytes end in no footer, and without that no row can be found");
    }
    const std::shared_ptr<parquet::arrow::FileReader> reader = openReader();
    metadata_ = reader->parquet_reader()->metadata();
    require(reader->GetSchema(&schema_));
    for (const parquet::arrow::SchemaField& field : reader->manifest().schema_fields) {
      appendLeaves(field, leavesOfField_.emplace_back());
    }
    for (int group = 0; group < metadata_->num_row_groups(); ++group) {
      pieces_.push_back(
          {metadata_->RowGroup(group)->num_rows(), metadata_->RowGroup(group)->total_byte_size()});
    }
  }

  void describe(ArrowSchema& schema) const override {
    require(arrow::ExportSchema(*schema_, &schema));
  }

  std::vector<ArrowPiece> pieces() const override { return pieces_; }

  void read(const ArrowReading& reading, ArrowArrayStream& stream) const override {
    throughParquet([&] {
      std::vector<int> leaves;
      for (const int field : fieldsNamed(*schema_, reading.columns)) {
        std::ranges::copy(leavesOfField_.at(field), std::back_inserter(leaves));
      }
      std::vector<int> groups(reading.pieces);
      std::iota(groups.begin(), groups.end(), static_cast<int>(reading.firstPiece));
      const std::shared_ptr<parquet::arrow::FileReader> reader = openReader();
      reader->set_batch_size(rowsPerBatch(groups, leaves, reading.valuesPerBatch));
      const std::shared_ptr<arrow::RecordBatchReader> batches =
          required(reader->GetRecordBatchReader(groups, leaves));
      // The batches need their reader, so they come second in the pair and are destroyed first.
      exportBatches(
          batches->schema(),
          [readers = std::pair(reader, batches)] { return required(readers.second->Next()); },
          stream);
    });
  }

 private:
  /// Each stream has a reader of its own, which holds a few pages at a time and not a row group.
  std::shared_ptr<parquet::arrow::FileReader> openReader() const {
    parquet::ReaderProperties stored(&source_.pool);
    stored.enable_buffered_stream();
    stored.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties decoded(false);
    decoded.set_pre_buffer(false);
    return required(parquet::arrow::FileReader::Make(
        &source_.pool,
        parquet::ParquetFileReader::Open(source_.part(0, source_.input.size), stored, metadata_),
        decoded));
  }

  int64_t rowsPerBatch(const std::vector<int>& groups, const std::vector<int>& leaves,
                       int64_t values) const {
    int64_t valuesPerRow = 1;
    for (const int group : groups) {
      const std::unique_ptr<parquet::RowGroupMetaData> stored = metadata_->RowGroup(group);
      for (const int leaf : leaves) {
        valuesPerRow = std::max(valuesPerRow, stored->ColumnChunk(leaf)->num_values() /
                                                  std::max<int64_t>(stored->num_rows(), 1));
      }
    }
    return std::max<int64_t>(values / valuesPerRow, 1);
  }

  ArrowSource source_;
  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<std::vector<int>> leavesOfField_;
  std::vector<ArrowPiece> pieces_;
};

}  // namespace

std::unique_ptr<ArrowFile> openParquetFile(const ArrowInput& input) {
  return throughParquet([&] { return std::make_unique<ParquetFile>(input); });
}

}  // namespace batchscope::formats
