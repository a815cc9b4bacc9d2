#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace batchscope {

class JsonWriter;

/// What batches of tokens add up to. A figure is absent unless some batch has it.
struct Figures {
  std::optional<int64_t> sequences;
  std::optional<int64_t> tokens;
  std::optional<int64_t> trained;
  std::optional<int64_t> padding;  ///< It is counted in slots.
  std::optional<int64_t> longest;
  std::optional<int64_t> trainedPadding;  ///< So many of the trained slots are padding.

  std::optional<int64_t> rows;  ///< Only the files of a dataset have it.

  void add(const Figures& other);
  void writeJson(JsonWriter& json) const;

  /// Returns the share of the tokens that is trained, or NaN if it is unknown. Trained padding is
  /// no part of it.
  double trainedShare() const;

  /// Returns the share of the slots that is padding, or NaN if it is unknown.
  double paddingShare() const;

  /// Returns "3 sequences · 27 tokens · 66.7% trained · 10.0% padding", or an empty text.
  std::string headline() const;
};

}  // namespace batchscope
