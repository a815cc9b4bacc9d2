#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/packing/geometry.h"
#include "engine/packing/replacements.h"

namespace batchscope::packing {

/// A batch as packing needs it. Its shapes and dtypes agree with each other.
struct PackInput {
  NamedTensor ids;
  HostArray<int64_t> rowOffsets;
  /// It is set if text_cu_seqlens cut the rows, so that they have no padding to drop.
  bool rowsWereCut = false;
  std::optional<Tensor> targets;
  std::optional<Tensor> lossMask;
  std::optional<Tensor> keepMask;  ///< This is the attention mask, if the rows are unpadded by it.
  bool hasAttentionMask = false;
  std::optional<Tensor> embeds;
  Replacements replacements;

  Geometry geometry;
  std::optional<int64_t> padId;
  std::vector<int64_t> placeholderIds;
  int64_t ignoreIndex = 0;

  std::vector<std::string> notes;  ///< They tell the user what was assumed.

  int64_t vectorWidth() const { return embeds ? embeds->shape().back() : 0; }
};

/// Skipping the splicing gives each placeholder one slot and reads no vectors. That is for drawing
/// what can be drawn of a batch whose replacements are at fault.
enum class Splicing : uint8_t { Done, Skipped };

/// Throws Error for a batch that cannot be packed.
PackInput readPackInput(const Context& context, const intake::Batch& batch, Splicing splicing);

}  // namespace batchscope::packing
