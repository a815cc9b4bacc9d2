#pragma once

// A dataset is checked in chunks. A chunk is a batch whose tensors are one long row, in which the
// rows of the dataset lie end to end with no padding between them.

#include <map>
#include <memory>
#include <optional>

#include "engine/chat/chats.h"
#include "engine/intake/census.h"
#include "engine/intake/labels.h"
#include "engine/report/finding.h"

namespace batchscope::intake {

/// How a dataset is read. Its first rows settle that for all, so no chunk guesses by itself.
struct Conventions {
  const Dialect* dialect = nullptr;
  int64_t base = 0;
  LabelReading labels;
  FoundTask task;
  std::optional<int64_t> hiddenId;  ///< It is the first id that a mask hides.
  int64_t longest = 0;
  std::optional<chat::Choice> chats;
};

/// What a chunk is told of its dataset.
struct Whole {
  Conventions conventions;
  Census census;
  /// Once the dataset has been read, this is the count of each finding in all of it.
  std::map<FindingKey, int64_t> counts;
};

struct Chunk {
  int64_t firstRow = 0;
  HostArray<int64_t> rowOffsets;
  /// A sample is a row, or one of the sequences that a packed row lists. None is empty. The rules
  /// take each for a row of its own, since a collator is yet to put them together.
  HostArray<int64_t> sampleOffsets;
  /// Unless this is set, an id that may be EOS is never taken for padding without a mask.
  bool mayBePadded = false;
  std::shared_ptr<const Whole> whole;  ///< It is null for the rows that settle the conventions.
};

}  // namespace batchscope::intake
