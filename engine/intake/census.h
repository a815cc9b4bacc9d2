#pragma once

// Some rules go by the batch as a whole: by what most of it does, or by what it never does. They
// read that from a census, and those of a dataset's chunks add up to that of the dataset.

#include <array>
#include <vector>

#include "kernels/chat/turns.h"

namespace batchscope::intake {

enum class Counted : uint8_t {
  Rows,  ///< Where the rows of a dataset list several samples, each sample counts as a row.
  Slots,
  Sequences,
  Tokens,
  Trained,
  TrainedPadding,
  UnmarkedInside,
  TrainedStops,
  UnknownIds,
  UnknownTokens,
  InnerPadding,
  RowsThatHideText,
  RowsThatTrainPadding,
  RowsThatLeak,
  Eos,
  EosRuns,
  EosDoubles,
  EosAtEnds,
  SpecialRuns,
  SpecialsAtEnds,
  SpecialsInRuns,
  TrainedSpecials,
  Enders,  ///< These are the special tokens that seem to end documents.
  CutTokens,
  CutTrained,
  CutAnswers,
  CutStops,
  Kinds,
};

/// The least and the greatest of some ids.
struct IdBounds {
  int64_t least = INT64_MAX;
  int64_t greatest = INT64_MIN;

  bool holdOneId() const { return least == greatest; }

  void add(IdBounds other) {
    least = std::min(least, other.least);
    greatest = std::max(greatest, other.greatest);
  }
};

struct Census {
  std::array<int64_t, static_cast<size_t>(Counted::Kinds)> counts{};
  chat::TurnTally turns;
  std::vector<chat::Sighted> sighted;
  IdBounds enders;
  IdBounds lostFirstTokens;

  int64_t& operator[](Counted what) { return counts.at(static_cast<size_t>(what)); }

  int64_t operator[](Counted what) const { return counts.at(static_cast<size_t>(what)); }

  /// Returns whether this many cases make a habit of the whole batch or dataset, which takes at
  /// least one for every 100 rows. Fewer are strays.
  bool isHabit(int64_t cases) const {
    constexpr int64_t rowsForOneStray = 100;
    return cases > 0 && rowsForOneStray * cases >= (*this)[Counted::Rows];
  }

  void add(const Census& other);
};

/// Something that a rule asks of a census before it chooses its offenders.
using Question = bool (*)(const Census& whole);

}  // namespace batchscope::intake
