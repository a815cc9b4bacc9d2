#include "engine/positions/expansion.h"

#include <algorithm>

#include "engine/core/names.h"
#include "engine/positions/declarations.h"

namespace batchscope::positions {
namespace {

constexpr int64_t mostExpandedTokens = int64_t{1} << 28;

void requireExpandable(const Prompt& prompt, bool forTgi) {
  const char* asker = forTgi ? "A tgi variant" : "--expand";
  if (prompt.rows != 1 || prompt.tokenCount() != prompt.width || prompt.isPacked) {
    fail("{} takes one row of one sequence, without padding.", asker);
  }
  if (prompt.grids.videos.count() > 0 && (forTgi || prompt.model.splitsFrames)) {
    fail("{} cannot expand the videos of {}{}.", asker, prompt.grids.videos.origin,
         forTgi ? "" : ", whose frames each have a timestamp in " + prompt.model.name);
  }
}

class PieceList {
 public:
  void add(Piece piece, int64_t length) {
    if (length > mostExpandedTokens - offsets_.back()) {
      fail("Expanded, the prompt would have more than {} tokens. Check its grids.",
           mostExpandedTokens);
    }
    pieces_.push_back(piece);
    offsets_.push_back(offsets_.back() + length);
  }

  Tensor join(Device& device, Span<const int64_t> ids) const {
    const Segments lengths = uploadSegments(device, HostArray<int64_t>::copyOf(offsets_));
    return {DType::Int64,
            {1, lengths.items},
            copyPieces(device, lengths, upload(device, pieces_), ids).download(device)};
  }

 private:
  std::vector<Piece> pieces_;
  std::vector<int64_t> offsets_{0};
};

/// Replaces whatever lies between each pair of markers with the placeholders of the next grid.
Tensor expandedIds(Device& device, const PromptOnDevice& compact, bool forTgi) {
  const Prompt& prompt = compact.prompt;
  PieceList pieces;
  int64_t copied = 0;
  int64_t nextImage = 0;
  int64_t nextVideo = 0;
  for (int64_t marker = 0; marker < prompt.markers.size(); ++marker) {
    if (!opensSpan(prompt, marker)) {
      continue;
    }
    const int64_t inside = prompt.markers[marker] + 1;
    const bool isVideo = !forTgi && prompt.model.ids.video.is(prompt.ids[inside]);
    const GridList& list = isVideo ? prompt.grids.videos : prompt.grids.images;
    int64_t& next = isVideo ? nextVideo : nextImage;
    if (next < list.count()) {
      const Grid shape = shapeOfGrid(prompt.model, list.grids[next++],
                                     isVideo ? SegmentKind::Video : SegmentKind::Image);
      pieces.add({copied, true}, inside - copied);
      pieces.add({isVideo ? prompt.model.videoId() : prompt.model.ids.image.value},
                 productOf(shape));
      copied = prompt.markers[marker + 1];
    }
  }
  pieces.add({copied, true}, prompt.tokenCount() - copied);
  return pieces.join(device, compact.ids);
}

void replaceIds(intake::Batch& batch, const Tensor& expanded) {
  const intake::Field ids = idsOf(batch).replacedBy("input_ids", expanded);
  std::erase_if(batch.fields, [](const intake::Field& field) {
    return std::ranges::any_of(
        std::array{"input_ids", "tokens", "attention_mask", "seq_idx"},
        [&field](const char* name) { return names::endsIn(field.name, name); });
  });
  batch.fields.push_back(ids);
}

void requireNoAudioInVideo(const Prompt& prompt) {
  for (const int64_t marker : prompt.model.hearsVideos() ? prompt.markers : HostArray<int64_t>()) {
    if (prompt.is(marker, TokenClass::Start) &&
        prompt.sequenceAt(marker).tokens.contains(marker + 1) &&
        !prompt.is(marker + 1, TokenClass::Placeholder | TokenClass::Marker)) {
      throw Unsupported(
          Unsupported::Cause::Scheme,
          fmt::format("has audio inside a video, at row {}, index {}, which is not supported.",
                      prompt.slots[marker] / prompt.width, prompt.slots[marker] % prompt.width));
    }
  }
}

}  // namespace

PreparedPrompt preparePrompt(const Context& context, const intake::Batch& batch,
                             intake::Reading reading) {
  idsOf(batch);
  const Grids grids = readGrids(context, batch);
  const ChosenModel model = chooseModel(context, batch, grids);
  const Variant* variant = namedVariant(batch.settings, model);
  const bool forTgi = variant != nullptr && variant->isTgi();
  const bool expands = forTgi || batch.settings.isOn(expandOption);

  intake::Batch whole = batch;
  if (expands) {
    const PromptOnDevice compact =
        readPrompt(context, batch, model, grids, intake::Reading::ToNumber);
    requireNoAudioInVideo(compact.prompt);
    requireExpandable(compact.prompt, forTgi);
    replaceIds(whole, expandedIds(context.device, compact, forTgi));
  }
  PreparedPrompt prepared{readPrompt(context, whole, model, grids, reading), std::move(whole),
                          variant};
  prepared.prompt.wasExpanded = expands;
  requireNoAudioInVideo(prepared.prompt);
  return prepared;
}

std::vector<const Variant*> acceptedVariants(const PreparedPrompt& prepared) {
  if (prepared.variant != nullptr) {
    return {prepared.variant};
  }
  std::vector<const Variant*> accepted = prepared.prompt.model.variants;
  std::erase_if(accepted, [](const Variant* variant) { return !variant->isAccepted; });
  return accepted;
}

bool opensSpan(const Prompt& prompt, int64_t marker) {
  const HostArray<int64_t>& markers = prompt.markers;
  return marker >= 0 && marker + 1 < markers.size() &&
         prompt.is(markers[marker], TokenClass::Start) &&
         prompt.is(markers[marker + 1], TokenClass::End) &&
         prompt.sequenceAt(markers[marker]).tokens.contains(markers[marker + 1]);
}

}  // namespace batchscope::positions
