#include <algorithm>

#include "kernels/common/rows.h"
#include "kernels/packing/slots.h"
#include "kernels/selftest/checks.h"
#include "kernels/selftest/workloads.h"

namespace batchscope::selftest {
namespace {

using namespace packing;

/// Ids from a tiny vocabulary, so that pad ids and placeholders turn up everywhere.
struct SeededBatch {
  static constexpr int64_t padId = 0;
  static constexpr int64_t placeholderId = 1;
  static constexpr int64_t cp = 2;

  explicit SeededBatch(int64_t size)
      : rowOffsets(seededOffsets(size / 256, 1, 511)),
        ids(seededArray<int64_t>(tokenCount(), 0, 15)),
        targets(seededArray<int64_t>(tokenCount(), -101, -99)),
        mask(seededArray<uint8_t>(tokenCount(), 0, 7)),
        replacementOffsets(seededOffsets(std::ranges::count(ids, placeholderId), 0, 9)),
        norms(seededArray<float>(tokenCount() + 9 * replacementOffsets.size(), 0, 999)) {}

  int64_t tokenCount() const { return rowOffsets[rowOffsets.size() - 1]; }

  TokenRows uploadTo(Device& device) const {
    return {.rows = uploadSegments(device, rowOffsets),
            .ids = upload(device, ids),
            .targets = upload(device, targets),
            .lossMask = upload(device, mask),
            .placeholderIds = {placeholderId},
            .padId = padId};
  }

  HostArray<int64_t> rowOffsets;
  HostArray<int64_t> ids;
  HostArray<int64_t> targets;
  HostArray<uint8_t> mask;
  HostArray<int64_t> replacementOffsets;
  HostArray<float> norms;
};

struct PackedOnDevice {
  PackedOnDevice(Device& device, const SeededBatch& batch, Layout layout)
      : tokens(batch.uploadTo(device)),
        replacements(uploadSegments(device, batch.replacementOffsets)),
        marked(markTokens(device, tokens)),
        spliced(spliceRows(device, tokens, marked, replacements)),
        placement(placeInChunks(spliced.lengths, 2 * SeededBatch::cp, layout)),
        slots(fillSlots(device, tokens, marked, spliced, placement)) {}

  TokenRows tokens;
  Segments replacements;
  MarkedTokens marked;
  SplicedRows spliced;
  Placement placement;
  Slots slots;
};

Outputs packOutputs(Device& device, const SeededBatch& batch, Layout layout) {
  const PackedOnDevice packed(device, batch, layout);
  const Slots& slots = packed.slots;
  Outputs outputs = downloadAll(device, packed.marked.marks, slots.ids, slots.labels,
                                slots.positions, slots.marks, slots.tokenOfSlot, slots.slotOfToken);
  outputs.push_back(packed.spliced.opensWithTarget.as<std::byte>());
  return outputs;
}

}  // namespace

std::vector<Check> packingChecks(int64_t size) {
  const SeededBatch batch(size);
  std::vector<Check> checks;

  checks.emplace_back("unpad by mask", [=](Device& device) {
    TokenRows tokens = batch.uploadTo(device);
    std::swap(tokens.keepMask, tokens.lossMask);
    const MarkedTokens marked = markTokens(device, tokens);
    return downloadAll(device, marked.marks, marked.placeholders);
  });
  checks.emplace_back("pack THD",
                      [=](Device& device) { return packOutputs(device, batch, Layout::Thd); });
  checks.emplace_back("pack BSHD",
                      [=](Device& device) { return packOutputs(device, batch, Layout::Bshd); });
  checks.emplace_back("pack, then one CP rank", [=](Device& device) {
    const PackedOnDevice packed(device, batch, Layout::Thd);
    const RankSlots rank = listRankSlots(device, packed.placement.offsets, SeededBatch::cp, 1);
    return downloadAll(device, rank.narrowSlots, gather(device, packed.slots.labels, rank.slots));
  });
  checks.emplace_back("pack, then slot norms", [=](Device& device) {
    const PackedOnDevice packed(device, batch, Layout::Thd);
    const Buffer<const int64_t> rows =
        locateVectors(device, packed.slots, packed.marked, packed.replacements.offsets);
    const Buffer<const float> textNorms = upload(device, batch.norms.slice(0, batch.tokenCount()));
    return downloadAll(
        device, rows,
        gatherNorms(device, textNorms, upload(device, batch.norms), rows, packed.slots.marks));
  });
  checks.emplace_back("pack, then search", [=](Device& device) {
    const PackedOnDevice packed(device, batch, Layout::Thd);
    return downloadAll(device, findIds(device, packed.slots.ids, packed.slots.tokenOfSlot,
                                       upload(device, std::vector<int64_t>{5, 6})));
  });
  return checks;
}

}  // namespace batchscope::selftest
