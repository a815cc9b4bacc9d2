#include "engine/packing/packer.h"

#include <algorithm>

#include <fmt/format.h>

#include "engine/core/error.h"
#include "engine/core/memory.h"
#include "engine/packing/placement.h"
#include "engine/packing/rules/pack_warnings.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"

namespace batchscope::packing {
namespace {

TokenRows uploadTokens(const Context& context, const PackInput& input) {
  Device& device = context.device;
  const auto flagsOf = [&](const std::optional<Tensor>& mask) {
    return mask ? toFlags(device, context.load(*mask)) : Buffer<const uint8_t>();
  };
  const Buffer<const int64_t> ids = context.loadIntegers(input.ids.tensor);
  return {.rows = uploadSegments(device, input.rowOffsets),
          .ids = ids,
          .targets = input.targets ? context.loadIntegers(*input.targets) : ids,
          .lossMask = flagsOf(input.lossMask),
          .keepMask = flagsOf(input.keepMask),
          .placeholderIds = input.placeholderIds,
          .padId = input.padId,
          .dropsLeadingPads = !input.rowsWereCut,
          .ignoreIndex = input.ignoreIndex};
}

}  // namespace

Packer::Packer(const Context& context, const intake::Batch& batch, Splicing splicing)
    : context_(context),
      input_(readPackInput(context, batch, splicing)),
      tokens_(uploadTokens(context, input_)) {
  Device& device = context.device;
  context.progress.report("Packing", 0);
  marked_ = markTokens(device, tokens_);
  if (splicing == Splicing::Skipped) {
    input_.replacements.offsets = evenOffsets(marked_.placeholders.size(), 1);
  }
  requireOneReplacementEach();

  context.progress.report("Packing", 0.2);
  spliced_ =
      spliceRows(device, tokens_, marked_, uploadSegments(device, input_.replacements.offsets));
  requireNoEmptySequence();

  context.progress.report("Packing", 0.4);
  placement_ = placeSequences(spliced_.lengths, input_.geometry);
  summarise();
}

Slots Packer::layOut() const {
  constexpr int64_t bytesPerSlot = 48;
  requireMemory(summary_.slotCount(), bytesPerSlot, fmt::format("{} slots", summary_.slotCount()));
  context_.progress.report("Packing", 0.5);
  return fillSlots(context_.device, tokens_, marked_, spliced_, placement_);
}

Buffer<const int64_t> Packer::vectorRows(const Slots& slots) const {
  return locateVectors(context_.device, slots, marked_,
                       upload(context_.device, input_.replacements.firstRows));
}

void Packer::requireOneReplacementEach() const {
  const Replacements& replacements = input_.replacements;
  const int64_t found = marked_.placeholders.size();
  if (found == replacements.count()) {
    return;
  }
  const std::string offered =
      fmt::format("{} has {} replacement{}", replacements.origin, replacements.count(),
                  replacements.count() == 1 ? "" : "s");
  if (input_.placeholderIds.empty()) {
    fail("{}, for 0 placeholders. Give their id with --placeholder-id.", offered);
  }
  const std::string seen =
      fmt::format("{} has {} placeholder{} (id {})", input_.ids.name, found, found == 1 ? "" : "s",
                  fmt::join(input_.placeholderIds, ", "));
  if (replacements.origin.empty()) {
    fail(
        "{}, but the batch has 0 replacements. Dump replacement_lens too, or leave "
        "--placeholder-id out if they are expanded already.",
        seen);
  }
  fail("{}, but {}. Check --placeholder-id, and whether truncation cut one off.", seen, offered);
}

void Packer::requireNoEmptySequence() const {
  const auto* empty = std::ranges::find(spliced_.lengths, 0);
  if (empty != spliced_.lengths.end()) {
    fail(
        "row {} becomes a sequence of length 0: all its tokens are masked out, or replaced by "
        "nothing. Remove that row.",
        empty - spliced_.lengths.begin());
  }
}

void Packer::summarise() {
  const HostArray<int64_t>& lengths = spliced_.lengths;
  summary_ = {.geometry = input_.geometry,
              .lengths = lengths,
              .offsets = placement_.offsets,
              .keptPads = countMarked(context_.device, marked_.marks, TokenMark::KeptPad),
              .thdSlots = thdSlotCount(lengths, input_.geometry),
              .bshdSlots = bshdSlotCount(lengths),
              .findings = packWarnings(context_.device, input_, marked_.marks),
              .notes = input_.notes};

  // Nothing predicts a sequence's first target in THD. In BSHD its left padding does, if it has
  // any.
  const int64_t longest = std::ranges::max(lengths);
  summary_.thdPairs = countMarked(context_.device, marked_.marks, TokenMark::Target);
  summary_.bshdPairs = summary_.thdPairs;
  for (int64_t row = 0; row < lengths.size(); ++row) {
    summary_.tokens += lengths[row];
    summary_.maxPaddedLength =
        std::max(summary_.maxPaddedLength, summary_.slotsOfSequence(row).size());
    if (spliced_.opensWithTarget[row] != 0) {
      --summary_.thdPairs;
      summary_.bshdPairs -= lengths[row] == longest ? 1 : 0;
    }
  }
}

}  // namespace batchscope::packing
