#pragma once

// The first half of the reference: from tensors to spans, padding, sequences and live labels.

#include <functional>
#include <optional>

#include "tests/engine/check_case.h"

namespace batchscope::test {

/// Slots are flat indices. A tensor that the batch lacks is empty.
class ReferenceSlots {
 public:
  using Test = std::function<bool(int64_t slot)>;

  explicit ReferenceSlots(const CheckCase& stored);

  Ints where(const Test& test) const;
  std::optional<int64_t> flag(const std::string& name) const;
  bool padIsDistinct() const;
  bool inOneRow(int64_t a, int64_t b) const;
  bool inOneSequence(int64_t a, int64_t b) const;

  bool isReal(int64_t slot) const { return !padding_[slot]; }

  bool predictsNext() const { return batch.task != "masked"; }

  bool isMasked(int64_t slot) const { return !mask.empty() && mask[slot] == 0; }

  bool sees(int64_t query, int64_t key) const;

  bool startsSpan(int64_t slot) const { return starts_[slot]; }

  bool isMarked(int64_t slot) const;
  bool isLive(int64_t slot) const;
  bool opensLater(int64_t slot) const;
  int64_t shift() const;

  CheckCase batch;
  int64_t width;  ///< of all rows together, if they are joined
  Ints ids;
  Ints labels;
  Ints positions;
  Ints mask;
  std::string dialect;
  bool derived = false;
  int64_t base = 0;
  int64_t expected = 0;
  int64_t voters = 0;
  std::optional<int64_t> offset;
  std::vector<Ints> sequences;

 private:
  Ints tensor(const std::string& name) const;
  bool opensBlock(int64_t slot) const;

  void readSquareMask();
  std::string detectDialect() const;
  void cutByOffsets();
  void cutByValues();
  void markPadRuns(int64_t first, int64_t last);
  void markFiller(int64_t first, int64_t last);
  void findSequences();
  void vote();

  Ints lossMask_;
  std::vector<bool> starts_;
  std::vector<bool> padding_;
};

}  // namespace batchscope::test
