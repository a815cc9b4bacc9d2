#include "widgets/packing/packed_details.h"

#include <fmt/core.h>

#include "engine/core/text.h"
#include "widgets/common/token_text.h"

namespace batchscope::widgets {
namespace {

using packing::BatchView;
using packing::SlotMark;
using tokenizer::Tokenizer;

std::string placeText(const BatchView& view, int64_t token) {
  const auto [row, column] = view.source.placeOf(token);
  return fmt::format("row {}, column {}", grouped(row), grouped(column));
}

std::string kindText(const BatchView& view, int64_t slot) {
  const uint8_t marks = view.marks[slot];
  if ((marks & SlotMark::Padding) != 0) {
    return view.packed->summary.isThd() ? "alignment padding" : "left padding";
  }
  if ((marks & SlotMark::Spliced) != 0) {
    const IndexRange frames = view.slotsOfTokens(IndexRange::one(view.tokenAt(slot)));
    return fmt::format("spliced, frame {} of {}", grouped(slot - frames.begin),
                       grouped(frames.size()));
  }
  return (marks & SlotMark::KeptPad) != 0 ? "a pad id that was kept" : "text";
}

/// Says why the model learns nothing at a slot.
std::string whyUntrained(const BatchView& view, int64_t slot) {
  const IndexRange sequence =
      view.packed->summary.slotsOfSequence(view.packed->summary.sequenceAt(slot));
  if (view.packed->summary.isThd() && (view.marks[slot] & SlotMark::Padding) != 0) {
    return "this is padding";
  }
  const uint8_t next = slot + 1 < sequence.end ? view.marks[slot + 1] : uint8_t{SlotMark::Padding};
  if ((next & SlotMark::Padding) != 0) {
    return view.packed->summary.isThd() || slot + 1 == sequence.end ? "the sequence ends here"
                                                                    : "the next slot is padding";
  }
  if ((next & SlotMark::Spliced) != 0) {
    return "the next slot is spliced";
  }
  return (next & SlotMark::KeptPad) != 0 ? "the next token is the pad id"
                                         : "the next token is masked";
}

void addPrediction(Details& details, const BatchView& view, const Tokenizer* tokenizer,
                   int64_t slot) {
  const int64_t label = view.labels[slot];
  details.add("Label", fmt::format("{}{}", tokenWithText(label, tokenizer),
                                   label == view.ignoreIndex ? " (ignored)" : ""));
  const std::optional<int64_t> predicted = view.predictedSlot(slot);
  if (!predicted) {
    details.add("Predicts", "nothing: " + whyUntrained(view, slot));
    return;
  }
  const int64_t target = view.labels[view.packed->summary.isThd() ? slot : *predicted];
  details.add("Predicts",
              fmt::format("{}, for slot {} ({})", tokenWithText(target, tokenizer),
                          grouped(*predicted), placeText(view, view.tokenAt(*predicted))));
  if (target != view.ids[*predicted]) {
    details.add(
        "But", fmt::format("the token there is {}", tokenWithText(view.ids[*predicted], tokenizer)),
        true);
  }
}

}  // namespace

Details packedSlotDetails(const BatchView& view, const Tokenizer* tokenizer, int64_t slot) {
  const packing::PackSummary& summary = view.packed->summary;
  const int64_t sequence = summary.sequenceAt(slot);
  const int64_t token = view.tokenAt(slot);

  Details details{"Slot " + grouped(slot)};
  details.add("Token", fmt::format("{} ({})", tokenWithText(view.ids[slot], tokenizer),
                                   kindText(view, slot)));
  details.add("Sequence",
              fmt::format("{}, {} {}", grouped(sequence), summary.isThd() ? "position" : "column",
                          grouped(slot - summary.offsets[sequence])));
  details.add("From",
              token == packing::noToken ? "no token: the layout adds it" : placeText(view, token));
  addPrediction(details, view, tokenizer, slot);
  if (!view.norms.empty()) {
    details.add("Norm", fmt::format("{}", view.norms[slot]), !isFinite(view.norms[slot]));
  }
  addRank(details, view, slot);
  addFindings(details, view, tokenizer, token);
  return details;
}

Details sourceTokenDetails(const BatchView& view, const Tokenizer* tokenizer, int64_t token) {
  const uint8_t marks = view.source.marks[token];
  const IndexRange slots = view.slotsOfTokens(IndexRange::one(token));
  const auto [row, column] = view.source.placeOf(token);
  const int64_t target = view.packed->targets[token];
  const bool lost = target != view.ignoreIndex && (marks & SlotMark::Trained) == 0;

  Details details{fmt::format("Row {}, column {}", grouped(row), grouped(column))};
  details.add("Token", tokenWithText(view.source.ids[token], tokenizer));
  details.add("Target",
              fmt::format("{}{}", tokenWithText(target, tokenizer), lost ? " (masked)" : ""));
  if ((marks & SlotMark::Padding) != 0) {
    details.add("Becomes", "nothing: it is dropped as padding");
  } else if ((marks & SlotMark::Spliced) != 0) {
    details.add("Becomes", counted(slots.size(), "spliced slot") +
                               (slots.empty() ? "" : ": " + rangeText(slots)));
  } else {
    details.add("Becomes",
                fmt::format("slot {} ({})", grouped(slots.begin), kindText(view, slots.begin)));
    addPrediction(details, view, tokenizer, slots.begin);
  }
  addFindings(details, view, tokenizer, token);
  return details;
}

Details sourceRangeDetails(const BatchView& view, IndexRange tokens) {
  const IndexRange slots = view.slotsOfTokens(tokens);
  Details details{counted(tokens.size(), "source token")};
  details.add("From", placeText(view, tokens.begin));
  details.add("To", placeText(view, tokens.end - 1));
  details.add("Slots", slots.empty() ? "none" : rangeText(slots));
  if (!slots.empty()) {
    addTotals(details, view, slots);
  }
  return details;
}

Details packedBatchDetails(const BatchView& view) {
  const packing::PackSummary& summary = view.packed->summary;
  Details details{fmt::format("{} in {}", counted(summary.sequenceCount(), "sequence"),
                              counted(summary.slotCount(), "slot"))};
  addTotals(details, view, {0, view.slotCount()});
  if (summary.thdPairs != summary.bshdPairs) {
    details.add("Pairs",
                fmt::format("{} in THD, {} in BSHD, where padding predicts a row's first token",
                            grouped(summary.thdPairs), grouped(summary.bshdPairs)));
  }
  if (summary.geometry.cp > 1) {
    details.add("Each rank", counted(summary.slotCount() / summary.geometry.cp, "slot"));
  }
  if (summary.isThd()) {
    details.add("max_seqlen", grouped(summary.maxPaddedLength));
    details.add("Attention", "thd, padding_causal");
    details.add("Model keys", "cu_seqlens, max_seqlen, position_ids, qkv_format");
  }
  for (const std::string& note : summary.notes) {
    details.add("Note", note);
  }
  return details;
}

}  // namespace batchscope::widgets
