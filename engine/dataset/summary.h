#pragma once

#include <array>
#include <map>

#include "engine/report/area_result.h"

namespace batchscope::dataset {

/// The figures of a dataset or of one of its splits. Those of its parts add up to them.
struct Summary {
  static constexpr size_t shareBins = 50;

  std::string format;
  int64_t files = 0;
  int64_t rows = 0;
  int64_t samples = 0;
  int64_t tokens = 0;
  std::optional<int64_t> trained;
  std::map<int64_t, int64_t> samplesOfLength;
  /// The samples are counted by the share of their tokens that is trained, in even steps.
  std::array<int64_t, shareBins> samplesOfShare{};

  static int64_t binOfShare(int64_t trainedTokens, int64_t length) {
    return std::min(trainedTokens * int64_t{shareBins} / length, int64_t{shareBins} - 1);
  }

  void addSample(int64_t length, int64_t trainedTokens);
  void add(const Summary& other);

  /// Returns the length at a quantile, such as the median for 0.5, or 0 if there are no samples.
  int64_t lengthAt(double share) const;

  /// Returns a text such as "300 rows · 28,678 tokens · 41.2% trained".
  std::string headline() const;

  /// Returns a text such as "12 to 2,048; median 95, 99% up to 1,210".
  std::string lengthsText() const;

  /// Writes its keys into the object that is open.
  void writeJson(JsonWriter& json) const;

  AreaResult toResult() const;
};

}  // namespace batchscope::dataset
