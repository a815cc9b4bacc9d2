#pragma once

#include <optional>

#include "engine/core/context.h"
#include "engine/intake/batch.h"
#include "engine/report/report.h"

namespace batchscope::session {

/// Gives the batches of an input one at a time, so that no rule knows where its rows come from and
/// no more than one batch need be in memory.
class BatchSource {
 public:
  BatchSource() = default;
  BatchSource(const BatchSource&) = delete;
  BatchSource& operator=(const BatchSource&) = delete;
  virtual ~BatchSource() = default;

  /// Returns the next batch, with its origin and all its settings, or nothing after the last one.
  /// Throws Error, naming the file.
  virtual std::optional<intake::Batch> next(const Context& context) = 0;

  /// Returns how much of the input has been given out, from 0 to 1.
  virtual double shareDone() const = 0;

 protected:
  BatchSource(BatchSource&&) = default;
};

/// Checks every batch that the source has left. Throws the Error of the first area that refuses
/// one.
std::vector<BatchReport> checkAll(const Context& context, BatchSource& source);

}  // namespace batchscope::session
