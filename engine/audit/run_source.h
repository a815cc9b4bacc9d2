#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "engine/audit/run.h"
#include "engine/core/progress.h"
#include "engine/tokenizer/load.h"

namespace batchscope::audit {

/// The settings and the patience with which a run's files are checked.
struct Look {
  Settings settings;
  tokenizer::SharedTokenizer tokenizer;  ///< It may be null.

  /// A file that cannot be read must have lain still this long before it counts as broken, and not
  /// as half written.
  std::chrono::seconds patience{0};
};

struct RunNews {
  std::shared_ptr<const Run> run;  ///< It is the same pointer as last time if nothing has changed.
  int64_t pending = 0;             ///< It counts the files that are yet to be checked.
  int64_t waiting = 0;             ///< It counts the files that are still being written.
  std::string remark;              ///< It says how far the work is, or what the report lacks.
  std::string device;
};

/// A folder or a report, which may still be growing. Use it from one thread at a time.
class RunSource {
 public:
  RunSource() = default;
  RunSource(const RunSource&) = delete;
  RunSource& operator=(const RunSource&) = delete;
  virtual ~RunSource() = default;

  /// Goes on with the pending files for a moment. With none pending, it first looks for what is new
  /// or rewritten. Throws Error.
  virtual RunNews advance(const Look& look, Progress& progress) = 0;
};

/// Returns a source for a folder of dumps. It keeps the records of dumps that are deleted, since
/// trainers delete their oldest.
std::unique_ptr<RunSource> watchFolder(std::string path);

std::unique_ptr<RunSource> watchReport(std::string path);

}  // namespace batchscope::audit
