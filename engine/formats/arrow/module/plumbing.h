#pragma once

// The module's readers of Arrow and of Parquet share these helpers.

#include <arrow/c/bridge.h>
#include <arrow/io/interfaces.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/result.h>

#include <stdexcept>

// Arrow's own declaration of the C interface must come before ours in module_interface.h, since it
// declares more under the same guards.
#include <arrow/c/abi.h>

#include "engine/formats/arrow/module_interface.h"

namespace batchscope::formats {

inline void require(const arrow::Status& status) {
  if (!status.ok()) {
    throw std::runtime_error(status.message());
  }
}

template <class T>
T required(arrow::Result<T> result) {
  require(result.status());
  return std::move(result).ValueUnsafe();
}

/// Parquet's reader grows its buffers for each batch, which jemalloc can do without a copy.
inline arrow::MemoryPool* growingPool() {
  arrow::MemoryPool* pool = nullptr;
  require(arrow::jemalloc_memory_pool(&pool));
  return pool;
}

/// A file's bytes, and the memory that may be spent on them.
struct ArrowSource {
  explicit ArrowSource(ArrowInput bytes)
      : input(std::move(bytes)), pool(growingPool(), input.mostBytes) {}

  /// Returns a part of the file as a file of its own. The source must outlive it.
  std::shared_ptr<arrow::io::RandomAccessFile> part(int64_t offset, int64_t size) const;

  ArrowInput input;
  mutable arrow::CappedMemoryPool pool;
};

/// Returns the indices of the first field of each of these names that a schema has, rising.
std::vector<int> fieldsNamed(const arrow::Schema& schema, const std::vector<std::string>& names);

/// Makes a stream of what `next` returns, until that is null. Each batch is validated, and whatever
/// `next` throws is the stream's error.
void exportBatches(std::shared_ptr<arrow::Schema> schema,
                   std::function<std::shared_ptr<arrow::RecordBatch>()> next,
                   ArrowArrayStream& stream);

std::unique_ptr<ArrowFile> openIpcFile(const ArrowInput& input);
std::unique_ptr<ArrowFile> openParquetFile(const ArrowInput& input);

}  // namespace batchscope::formats
