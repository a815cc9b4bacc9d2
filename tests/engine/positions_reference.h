#pragma once

// M-RoPE position ids, one token after the other. It shares no code or data with the product.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace batchscope::test {

using PatchGrid = std::array<int64_t, 3>;
using TokenPosition = std::array<double, 3>;

struct ReferenceModel {
  static constexpr int64_t none = -1;

  std::string name;
  int64_t start = 151652;
  int64_t end = 151653;
  int64_t image = 151655;
  int64_t video = 151656;
  int64_t videoStart = none;
  int64_t videoEnd = none;
  bool hasFrames = false;
  int64_t rate = 0;
  int64_t temporalMerge = 1;
  int64_t merge = 2;

  static const std::vector<ReferenceModel>& all();

  bool isOmni() const { return name.ends_with("omni"); }

  /// In the order of the table, with the tgi ones if it has them.
  std::vector<std::string> variants() const;
};

/// Its placeholders fit its grids.
struct ReferencePrompt {
  ReferenceModel model;
  int64_t rows = 0;
  int64_t width = 0;
  std::vector<int64_t> ids;                     ///< for each slot
  std::vector<std::vector<int64_t>> sequences;  ///< the slots of the real tokens of each
  bool isPacked = false;
  std::vector<PatchGrid> images;
  std::vector<PatchGrid> videos;
  std::vector<float> seconds;
};

struct ReferencePositions {
  std::vector<TokenPosition> ofTokens;
  std::vector<double> ids;  ///< [4, B, S], the text row first
  std::vector<double> deltas;
};

ReferencePositions referencePositions(const ReferencePrompt& prompt, const std::string& variant);

std::vector<std::string> referenceSameAs(const ReferencePrompt& prompt, const std::string& variant);

}  // namespace batchscope::test
