#include "engine/positions/prompt.h"

#include <algorithm>

#include "engine/core/memory.h"
#include "engine/intake/roles.h"
#include "engine/intake/rows.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"

namespace batchscope::positions {
namespace {

void requireUsableMask(const intake::Batch& batch, const intake::Collated& collated) {
  const intake::Field* mask = batch.find(intake::roles::attentionMask);
  if (mask == nullptr || collated.fields.mask != nullptr) {
    return;
  }
  const Tensor& tensor = *mask->tensor();
  if (tensor.rank() == 2 || (tensor.rank() == 1 && tensor.size() == collated.fields.width)) {
    failUnsupported("{} has the shape {}, but the ids have {}.", mask->origin,
                    shapeText(tensor.shape()),
                    shapeText({collated.fields.rows, collated.fields.width}));
  }
}

void requireSoundOffsets(const intake::Offsets& offsets, const intake::Collated& collated) {
  const std::string& name = offsets.spans.field->origin;
  if (collated.fields.rows != 1) {
    failUnsupported("{} needs ids of one row, and they have {}.", name, collated.fields.rows);
  }
  for (const intake::OffsetTensor* tensor :
       {&offsets.spans, offsets.real ? &*offsets.real : nullptr}) {
    if (tensor != nullptr && !tensor->isOrdered()) {
      failUnsupported(
          "{} must be one row of two offsets or more, which starts at 0 and never falls.",
          tensor->field->origin);
    }
  }
  const intake::OffsetRow bounds = offsets.spans.row(0);
  if (bounds.back() > collated.width) {
    failUnsupported("{} ends at {}, past the row's {} tokens.", name, bounds.back(),
                    collated.width);
  }
  const intake::OffsetRow real = offsets.real ? offsets.real->row(0) : bounds;
  for (size_t entry = 1; entry < real.size(); ++entry) {
    const int64_t length = intake::stepTo(real, entry);
    if (const int64_t room = intake::stepTo(bounds, entry); length > room) {
      failUnsupported("{} leaves sequence {} only {} of the {} slots that it needs.", name,
                      entry - 1, room, length);
    }
  }
}

/// Lists the sequences of a prompt. Offsets number the sequences, empty ones too. Without offsets,
/// a row has at least one sequence.
void listSequences(Prompt& prompt, const intake::Collated& collated,
                   const HostArray<int64_t>& filled) {
  if (collated.offsets) {
    const intake::OffsetRow bounds = collated.offsets->spans.row(0);
    for (size_t entry = 1; entry < bounds.size(); ++entry) {
      prompt.sequences.push_back({0, prompt.tokensOfSlots({bounds[entry - 1], bounds[entry]})});
    }
    prompt.isPacked = true;
    return;
  }
  int64_t next = 0;
  for (int64_t row = 0; row < prompt.rows; ++row) {
    const IndexRange tokens = prompt.tokensOfSlots({row * prompt.width, (row + 1) * prompt.width});
    if (tokens.empty()) {
      prompt.sequences.push_back({row, tokens});
    }
    for (; filled[next] < tokens.end; ++next) {
      prompt.sequences.push_back({row, {filled[next], filled[next + 1]}});
    }
  }
  prompt.isPacked = std::ssize(prompt.sequences) > prompt.rows;
  prompt.hasInferredBoundary =
      prompt.isPacked && collated.dialect->boundaries == intake::Boundaries::PositionResets;
}

/// A last sequence of one token looks like filler, but a row whose mask or seq_idx numbers it is
/// packed all the same.
bool losesSequenceToFiller(Device& device, const intake::Collated& collated, int64_t sequences) {
  if (collated.fields.axisPositions == nullptr || collated.spanNumbers().empty()) {
    return false;
  }
  intake::SpanLayout layout = collated.layout;
  layout.guess = intake::PaddingGuess::Nothing;
  const intake::FoundSequences stated = findSequences(device, collated.tensors, layout);
  const Buffer<const int64_t> slots = listMarked(device, stated.facts, intake::SlotFact::Real);
  return listSequenceStarts(device, slots, stated.facts, collated.spanNumbers()).size() > sequences;
}

void listSegments(Prompt& prompt, const HostArray<int64_t>& offsets) {
  int64_t next = 0;
  for (int64_t index = 0; index < std::ssize(prompt.sequences); ++index) {
    Sequence& sequence = prompt.sequences[index];
    sequence.segments.begin = next;
    for (; offsets[next] < sequence.tokens.end; ++next) {
      const auto kind =
          static_cast<SegmentKind>(prompt.classes[offsets[next]] & TokenClass::Placeholder);
      prompt.segments.push_back({{offsets[next], offsets[next + 1]}, index, kind});
    }
    sequence.segments.end = next;
  }
}

/// Each vision segment takes the next grid of its kind, across sequences and rows.
void handOutGrids(Prompt& prompt) {
  int64_t frame = 0;
  for (Segment& segment : prompt.segments) {
    const bool isVideo = segment.kind == SegmentKind::Video;
    const GridList& list = isVideo ? prompt.grids.videos : prompt.grids.images;
    int64_t& next = isVideo ? prompt.nextVideo : prompt.nextImage;
    if (!segment.isVision() || next == list.count()) {
      continue;
    }
    segment.gridIndex = next;
    segment.grid = list.grids[next];
    segment.shape = shapeOfGrid(prompt.model, segment.grid, segment.kind);
    if (isVideo && prompt.model.splitsFrames) {
      segment.frame = frame;
      segment.shape[0] = std::min<int64_t>(segment.shape[0], 1);
      if (++frame < segment.grid[0]) {
        continue;
      }
      frame = 0;
    }
    ++next;
  }
}

}  // namespace

std::string_view nameOf(SegmentKind kind) {
  static constexpr std::array<std::string_view, 3> names{"text", "image", "video"};
  return names.at(static_cast<size_t>(kind));
}

bool Prompt::lacksGrids() const {
  return grids.areAbsent() && std::ranges::any_of(segments, &Segment::isVision);
}

int64_t Prompt::segmentAt(int64_t token) const {
  const auto beginOf = [](const Segment& segment) { return segment.tokens.begin; };
  return std::ranges::upper_bound(segments, token, {}, beginOf) - segments.begin() - 1;
}

IndexRange Prompt::tokensOfSlots(IndexRange range) const {
  return {std::ranges::lower_bound(slots, range.begin) - slots.begin(),
          std::ranges::lower_bound(slots, range.end) - slots.begin()};
}

IndexRange Prompt::slotsOfTokens(IndexRange tokens) const {
  return tokens.empty() ? IndexRange() : IndexRange{slots[tokens.begin], slots[tokens.end - 1] + 1};
}

std::vector<const Variant*> Prompt::applyingVariants() const {
  std::vector<const Variant*> applying = model.variants;
  if (sequences.size() != 1 ||
      std::ranges::count(segments, SegmentKind::Video, &Segment::kind) > 0) {
    std::erase_if(applying, std::mem_fn(&Variant::isTgi));
  }
  return applying;
}

PromptOnDevice readPrompt(const Context& context, const intake::Batch& batch, ChosenModel model,
                          Grids grids, intake::Reading reading) {
  constexpr int64_t bytesPerToken = 128;
  Device& device = context.device;
  requireMemory(idsOf(batch).tensor()->size(), bytesPerToken, "the position ids");
  const intake::Collated collated = intake::readCollated(context, batch, reading);
  requireUsableMask(batch, collated);
  if (collated.offsets) {
    requireSoundOffsets(*collated.offsets, collated);
  }

  PromptOnDevice read{
      .prompt = {.model = std::move(model),
                 .grids = std::move(grids),
                 .idsOrigin = idsOf(batch).origin,
                 .rows = collated.rows,
                 .width = collated.width},
      .slotIds = collated.tensors.ids,
      .slots = listMarked(device, collated.sequences.facts, intake::SlotFact::Real)};
  if (collated.fields.axisPositions != nullptr) {
    read.dumpedAxes = collated.fields.axes;
  }
  const bool hasPadding = read.slots.size() < read.slotIds.size();
  read.ids = hasPadding ? gather(device, read.slotIds, read.slots) : read.slotIds;
  const Buffer<const int64_t> starts =
      hasPadding
          ? listSequenceStarts(device, read.slots, collated.sequences.facts, collated.spanNumbers())
          : collated.sequences.firstSlots;
  const HostArray<int64_t> filled = intake::closedBy(starts.download(device), read.slots.size());
  read.sequences = uploadSegments(device, filled);
  read.classes = classifyTokens(device, read.sequences, read.ids, read.prompt.model.ids);
  const HostArray<int64_t> offsets =
      intake::closedBy(listMarked(device, read.classes, TokenClass::OpensSegment).download(device),
                       read.slots.size());
  read.segments = uploadSegments(device, offsets);

  Prompt& prompt = read.prompt;
  prompt.slots = read.slots.download(device);
  prompt.ids = read.ids.download(device);
  prompt.classes = read.classes.download(device);
  prompt.markers = listMarked(device, read.classes, TokenClass::Marker).download(device);
  listSequences(prompt, collated, filled);
  prompt.isPacked = prompt.isPacked || losesSequenceToFiller(device, collated, filled.size() - 1);
  listSegments(prompt, offsets);
  handOutGrids(prompt);
  return read;
}

const intake::Field& idsOf(const intake::Batch& batch) {
  const intake::Field* ids = batch.find(intake::roles::ids);
  if (ids == nullptr) {
    failUnsupported(
        "has no input_ids. Its tensors are: {}. Name the ids with --map input_ids=NAME.",
        batch.tensorList());
  }
  const Tensor& tensor = *ids->tensor();
  if (intake::asRows(tensor.shape()).size() != 2 ||
      (tensor.size() > 0 && !isInteger(tensor.dtype()))) {
    failUnsupported("{} is {}, and should be integers of the shape [B, S] or [S].", ids->origin,
                    tensor.typeText());
  }
  return *ids;
}

bool trainerStoresRowsFirst(const intake::Batch& batch) {
  return batch.trainer != nullptr && batch.trainer->storesRowsFirst;
}

Grid shapeOfGrid(const Model& model, const Grid& grid, SegmentKind kind) {
  const Grid merge{kind == SegmentKind::Video ? model.temporalMerge : 1, model.mergeSize,
                   model.mergeSize};
  Grid shape{};
  for (size_t axis = 0; axis < grid.size(); ++axis) {
    if (grid.at(axis) < 1 || grid.at(axis) % merge.at(axis) != 0) {
      return {};
    }
    shape.at(axis) = grid.at(axis) / merge.at(axis);
  }
  return shape;
}

std::string captionOf(const Segment& segment) {
  std::string caption(nameOf(segment.kind));
  if (segment.isVision()) {
    caption += segment.gridIndex ? " " + gridText(segment.grid) : " without a grid";
  }
  return segment.frame ? fmt::format("{}, frame {}", caption, *segment.frame) : caption;
}

}  // namespace batchscope::positions
