#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace batchscope {

/// What a check has judged. "No findings" is a promise about this much, and no more.
struct Coverage {
  std::vector<std::string> judged;  ///< They are words such as "labels" and "boundaries".
  /// It names what an area is chiefly there to judge, if that was not judged. Otherwise it is
  /// empty.
  std::string missed;
  bool isAbsent = false;  ///< It is set if the input does not hold what was missed.
  int64_t missedIn = 1;   ///< It was missed in so many of the batches.
  int64_t batches = 1;
  bool isOfDataset = false;  ///< Its batches are then the splits of a dataset.

  /// Returns whether an input without findings deserves a green tick.
  bool isWhole() const { return missed.empty() && !judged.empty(); }

  /// Takes in what another area has judged of the same batch.
  void addArea(const Coverage& other);

  /// Takes in another batch.
  void addBatch(const Coverage& other);

  /// Returns a text such as "no labels in this dump", or an empty one if nothing was missed.
  std::string missedText() const;

  /// Returns a text such as "labels, boundaries and positions".
  std::string judgedText() const;
};

}  // namespace batchscope
