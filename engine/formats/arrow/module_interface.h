#pragma once

// All that the engine and its Arrow module know of each other. The module is a library of its own,
// so that only a program that opens such a file pays for loading Arrow.

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/formats/arrow/c_interface.h"

namespace batchscope::formats {

struct ArrowInput {
  std::string name;  ///< It is the path, if the input is a file.
  int64_t size = 0;
  /// Fills the target from that offset on, or throws. Any thread may call it.
  std::function<void(int64_t offset, std::span<std::byte> target)> read;
  int64_t mostBytes = 0;  ///< The module holds no more of the file than this at a time.
};

/// A row group of Parquet, or a record batch of Arrow's own format.
struct ArrowPiece {
  int64_t rows = 0;
  int64_t bytes = 0;
};

struct ArrowReading {
  int64_t firstPiece = 0;
  int64_t pieces = 0;
  std::vector<std::string> columns;  ///< Those that the file lacks are left out.
  /// It is the size to aim for, in a format that lets the reader choose the size of a batch.
  int64_t valuesPerBatch = 0;
};

/// A file of Arrow or Parquet. Any thread may use it, and it must outlive its streams. What is
/// wrong with it is a std::runtime_error whose message is a clause.
class ArrowFile {
 public:
  ArrowFile() = default;
  ArrowFile(const ArrowFile&) = delete;
  ArrowFile& operator=(const ArrowFile&) = delete;
  virtual ~ArrowFile() = default;

  virtual void describe(ArrowSchema& schema) const = 0;
  virtual std::vector<ArrowPiece> pieces() const = 0;

  /// The batches of the stream have been validated in full.
  virtual void read(const ArrowReading& reading, ArrowArrayStream& stream) const = 0;
};

/// The module exports one function of this type, under this name.
using OpenArrowFile = void(const ArrowInput& input, bool isParquet,
                           std::unique_ptr<ArrowFile>& file);
inline constexpr const char* arrowModuleEntry = "batchscopeOpenArrowFile2";

}  // namespace batchscope::formats
