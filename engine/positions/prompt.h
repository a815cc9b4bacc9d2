#pragma once

// A batch's real tokens, as sequences and segments. A *token* is an index among the real ones, and
// a *slot* a flat index into the rows.

#include <optional>
#include <vector>

#include "engine/core/index_range.h"
#include "engine/intake/collated.h"
#include "engine/positions/choose_model.h"

namespace batchscope::positions {

enum class SegmentKind : uint8_t { Text, Image, Video };

std::string_view nameOf(SegmentKind kind);

struct Sequence {
  int64_t row = 0;
  IndexRange tokens;
  IndexRange segments;
};

/// A whole run of tokens of one kind within a sequence.
struct Segment {
  IndexRange tokens;
  int64_t sequence = 0;
  SegmentKind kind = SegmentKind::Text;

  std::optional<int64_t> gridIndex;  ///< It is unset for text, and if no grid was left.
  std::optional<int64_t> frame;      ///< It is set only for a model that splits videos into frames.
  Grid grid{};                       ///< It is the grid as the batch gives it, in patches.
  Grid shape{};  ///< It is the grid in tokens, or zeros unless the grid is sound.

  bool isVision() const { return kind != SegmentKind::Text; }

  bool hasShape() const { return shape[0] > 0; }
};

/// A batch's tokens, sequences and segments, in host memory.
struct Prompt {
  ChosenModel model;
  Grids grids;
  std::string idsOrigin;
  int64_t rows = 0;
  int64_t width = 0;
  bool isPacked = false;
  bool hasInferredBoundary = false;
  bool wasExpanded = false;

  // These have an entry for each token.
  HostArray<int64_t> slots;
  HostArray<int64_t> ids;
  HostArray<uint8_t> classes;

  std::vector<Sequence> sequences;  ///< They include the empty ones.
  std::vector<Segment> segments;
  HostArray<int64_t> markers;  ///< These tokens are start or end markers.

  // These are the indices of the first grid of each kind that is not used up.
  int64_t nextImage = 0;
  int64_t nextVideo = 0;

  int64_t tokenCount() const { return slots.size(); }

  bool is(int64_t token, uint8_t tokenClass) const { return (classes[token] & tokenClass) != 0; }

  /// Returns whether it has images or videos, and its batch no tensor of grids at all.
  bool lacksGrids() const;

  int64_t segmentAt(int64_t token) const;

  const Sequence& sequenceAt(int64_t token) const {
    return sequences[segments[segmentAt(token)].sequence];
  }

  IndexRange tokensOfSlots(IndexRange range) const;
  IndexRange slotsOfTokens(IndexRange tokens) const;

  /// Returns the model's variants that can number this batch.
  std::vector<const Variant*> applyingVariants() const;
};

/// A prompt, with what kernels need of it.
struct PromptOnDevice {
  Prompt prompt;
  Buffer<const int64_t> slotIds;
  Buffer<const int64_t> slots;
  Buffer<const int64_t> ids;
  Buffer<const uint8_t> classes;
  Segments sequences;  ///< They leave out the empty ones.
  Segments segments;
  std::optional<intake::AxisStrides> dumpedAxes;
};

/// Throws Unsupported for tensors that cannot be numbered.
PromptOnDevice readPrompt(const Context& context, const intake::Batch& batch, ChosenModel model,
                          Grids grids, intake::Reading reading);

/// Returns the batch's ids. Throws Unsupported unless they are integers of rank 1 or 2.
const intake::Field& idsOf(const intake::Batch& batch);

/// Returns whether the batch's trainer keeps position ids with the rows first, and transposes them
/// for the model by itself.
bool trainerStoresRowsFirst(const intake::Batch& batch);

/// Returns a grid in tokens, or zeros if it is a bad one.
Grid shapeOfGrid(const Model& model, const Grid& grid, SegmentKind kind);

/// Returns a text such as "image 1×8×12", "video 4×4×4, frame 2" or "text".
std::string captionOf(const Segment& segment);

}  // namespace batchscope::positions
