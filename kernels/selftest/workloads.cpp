#include "kernels/selftest/workloads.h"

#include <algorithm>
#include <numeric>

#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/packing/rules/labels.h"
#include "kernels/packing/rules/positions.h"
#include "kernels/packing/rules/sequences.h"
#include "kernels/positions/ids.h"
#include "kernels/selftest/checks.h"

namespace batchscope::selftest {
namespace {

/// Left-padded rows with three placeholders each.
struct SpeechBatch {
  static constexpr int64_t width = 2048;
  static constexpr int64_t splices = 3;
  static constexpr int64_t padId = 0;
  static constexpr int64_t placeholderId = 1;
  static constexpr int64_t unit = 4;

  SpeechBatch(int64_t rowCount, int64_t bytesOfVector)
      : rows(rowCount),
        vectorBytes(bytesOfVector),
        ids(seededArray<int64_t>(rows * width, 2, 150'000)),
        replacementOffsets(seededOffsets(rows * splices, 100, 400)),
        embeds(ids.size() * vectorBytes),
        frames(frameCount() * vectorBytes) {
    const HostArray<int64_t> paddings = seededArray<int64_t>(rows, 0, width / 2 - 1);
    for (int64_t row = 0; row < rows; ++row) {
      int64_t* text = std::fill_n(&ids[row * width], paddings[row], padId);
      for (int64_t splice = 1; splice <= splices; ++splice) {
        text[100 * splice] = placeholderId;
      }
    }
    std::ranges::fill(embeds.writable(), std::byte{1});
    std::ranges::fill(frames.writable(), std::byte{2});
  }

  int64_t frameCount() const { return replacementOffsets[rows * splices]; }

  int64_t bytesRead() const {
    const int64_t textTokens =
        std::ranges::count_if(ids, [](int64_t id) { return id > placeholderId; });
    return bytesOf(ids) + (textTokens + frameCount()) * vectorBytes;
  }

  int64_t rows;
  int64_t vectorBytes;
  HostArray<int64_t> ids;
  HostArray<int64_t> replacementOffsets;
  Bytes embeds;
  Bytes frames;
};

Computation packingOn(Device& device, const SpeechBatch& batch) {
  using namespace packing;
  const Buffer<const int64_t> ids = upload(device, batch.ids);
  const TokenRows tokens{.rows = evenRows(device, batch.rows, SpeechBatch::width),
                         .ids = ids,
                         .targets = ids,
                         .placeholderIds = {SpeechBatch::placeholderId},
                         .padId = SpeechBatch::padId};
  return [&device, tokens, replacements = uploadSegments(device, batch.replacementOffsets),
          embeds = upload(device, batch.embeds), frames = upload(device, batch.frames),
          vectorBytes = batch.vectorBytes] {
    const MarkedTokens marked = markTokens(device, tokens);
    const SplicedRows spliced = spliceRows(device, tokens, marked, replacements);
    const Slots slots = fillSlots(device, tokens, marked, spliced,
                                  placeInChunks(spliced.lengths, SpeechBatch::unit, Layout::Thd));
    Results results = resultsOf(slots.ids, slots.labels, slots.positions);
    if (vectorBytes > 0) {
      results.push_back(gatherRows(device, embeds, frames, vectorBytes,
                                   locateVectors(device, slots, marked, replacements.offsets)));
    }
    return results;
  };
}

Workload packingWorkload(std::string name, const SpeechBatch& batch) {
  return {std::move(name), batch.bytesRead(),
          [batch](Device& device) { return packingOn(device, batch); }};
}

/// One row of sound sequences.
struct FlattenedBatch {
  explicit FlattenedBatch(int64_t sequences)
      : offsets(seededOffsets(sequences, 100, 900)),
        ids(seededArray<int64_t>(offsets[sequences], 0, 150'000)),
        labels(HostArray<int64_t>::copyOf(ids)),
        positions(ids.size()) {
    for (int64_t sequence = 0; sequence < sequences; ++sequence) {
      labels[offsets[sequence]] = -100;
      std::iota(&positions[offsets[sequence]], positions.data() + offsets[sequence + 1], 0);
    }
  }

  HostArray<int64_t> offsets;
  HostArray<int64_t> ids;
  HostArray<int64_t> labels;
  HostArray<int64_t> positions;
};

Computation checkingOn(Device& device, const FlattenedBatch& batch) {
  const Segments row = evenRows(device, 1, batch.ids.size());
  const intake::SpanLayout layout{row, uploadSegments(device, batch.offsets), row};
  const intake::SlotTensors tensors{.ids = upload(device, batch.ids),
                                    .labels = upload(device, batch.labels),
                                    .positions = upload(device, batch.positions)};
  return [&device, layout, tensors] {
    const intake::FoundSequences found = findSequences(device, tensors, layout);
    const Buffer<const uint8_t> votes = voteOnShift(device, tensors, layout, found.facts);
    intake::markLive(device, layout.rows, false, found.facts);
    const packing::CollatedSlots slots{tensors, layout, found};
    const packing::LabelFaults faults =
        packing::LabelScreening(device, slots, {}, {.followIds = true}).finish(device, slots);
    return resultsOf(countMarkedInEach(device, layout.rows, votes, intake::Vote::Same),
                     listMarked(device, findPositionFaults(device, slots, 0), 0xff),
                     findUnsupervised(device, slots, faults.evidence.marks()).list(device));
  };
}

}  // namespace

packing::Placement placeInChunks(const HostArray<int64_t>& lengths, int64_t unit,
                                 packing::Layout layout) {
  packing::Placement placement{layout, HostArray<int64_t>(lengths.size() + 1),
                               HostArray<int64_t>(lengths.size())};
  placement.offsets[0] = 0;
  for (int64_t row = 0; row < lengths.size(); ++row) {
    const int64_t start = placement.offsets[row];
    const int64_t end = start + divideRoundingUp(lengths[row], unit) * unit;
    placement.offsets[row + 1] = end;
    placement.firstSlots[row] = layout == packing::Layout::Thd ? start : end - lengths[row];
  }
  return placement;
}

Workload idPackingWorkload(int64_t scale) {
  return packingWorkload("pack-ids", SpeechBatch(scale, 0));
}

Workload embedPackingWorkload(int64_t scale) {
  return packingWorkload("pack-embeds", SpeechBatch(scale, 4096));
}

Workload checkingWorkload(int64_t scale) {
  const FlattenedBatch batch(500 * scale);
  return {"check", 3 * bytesOf(batch.ids),
          [batch](Device& device) { return checkingOn(device, batch); }};
}

Workload positionsWorkload(int64_t scale) {
  constexpr int64_t side = 16;
  std::vector<positions::SegmentLayout> layouts(16 * scale);
  for (size_t image = 1; image < layouts.size(); image += 2) {
    layouts[image] = {.height = side, .width = side, .numbering = positions::Numbering::Frames};
  }
  return {"positions", 0, [layouts](Device& device) -> Computation {
            const Segments segments = evenRows(device, std::ssize(layouts), side * side);
            return [&device, segments, uploaded = upload(device, layouts),
                    slots = countingUp(device, segments.items)] {
              return resultsOf(positions::storePositions<int64_t>(
                  device, segments, segments, uploaded, slots, {.slots = slots.size()}));
            };
          }};
}

}  // namespace batchscope::selftest
