#include "engine/intake/dialect.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/intake/lengths.h"

namespace batchscope::intake {
namespace {

bool hasCuSeqlens(const Batch& batch, const SlotFields& /*fields*/) {
  return batch.find("cu_seqlens") != nullptr;
}

/// A batch is read as the first of these that fits it. The last one fits every batch.
constexpr std::array dialects{
    Dialect{
        .name = "megatron",
        .needs = "cu_seqlens_q",
        .hasTensors = [](const Batch& batch,
                         const SlotFields&) { return batch.find("cu_seqlens_q") != nullptr; },
        .offsets = {.plain = "cu_seqlens_q",
                    .padded = "cu_seqlens_q_padded",
                    .twins = {"cu_seqlens_kv", "cu_seqlens_kv_padded"}},
        .shiftsLabels = true,
        .usesPaddingMask = true,
    },
    Dialect{
        .name = "nemo-sft",
        .needs = "cu_seqlens",
        .hasTensors = hasCuSeqlens,
        .showsItsSign =
            [](const Batch& batch, DialectSigns) {
              return batch.findNumbers("cu_seqlens_argmin") ||
                     batch.find("cu_seqlens_unpadded") != nullptr;
            },
        .offsets = {.plain = "cu_seqlens", .unpadded = "cu_seqlens_unpadded"},
        .shiftsLabels = true,
        .cutsOffsetsAtMinimum = true,
    },
    Dialect{
        .name = "nemo-thd",
        .needs = "cu_seqlens",
        .hasTensors = hasCuSeqlens,
        .offsets = {.plain = "cu_seqlens", .padded = "cu_seqlens_padded"},
        .shiftsLabels = true,
        .ignoresLastLabel = true,
        .usesPaddingMask = true,
        .usesSeqLens = true,
        .readsPlainMaxSeqlen = true,
        .obeysMask = true,
    },
    Dialect{
        .name = "hf-flatten",
        .needs = "cu_seq_lens_q or seq_idx",
        .hasTensors =
            [](const Batch& batch, const SlotFields& fields) {
              return batch.find("cu_seq_lens_q") != nullptr || fields.seqIdx != nullptr;
            },
        .offsets = {.plain = "cu_seq_lens_q",
                    .paddedWhenLenient = "cu_seq_lens_q_padded",
                    .twins = {"cu_seq_lens_k"}},
        .boundaries = Boundaries::SeqIdx,
        .obeysMask = true,
    },
    Dialect{
        .name = "seq-lens",
        .needs = "seq_lens or seq_lengths, with a row for each row of the ids",
        .hasTensors = [](const Batch& batch,
                         const SlotFields& fields) { return listsLengths(batch, fields.rows); },
        .boundaries = Boundaries::Lengths,
        .obeysMask = true,
    },
    Dialect{
        .name = "segment-mask",
        .needs = "an attention_mask",
        .hasTensors = [](const Batch&, const SlotFields& fields) { return fields.mask != nullptr; },
        .showsItsSign = [](const Batch&, DialectSigns signs) { return signs.maskNumbersSegments; },
        .boundaries = Boundaries::MaskNumbers,
    },
    Dialect{
        .name = "position-ids",
        .needs = "position_ids",
        .hasTensors =
            [](const Batch&, const SlotFields& fields) {
              return fields.positions != nullptr || fields.axisPositions != nullptr;
            },
        .showsItsSign = [](const Batch&, DialectSigns signs) { return signs.positionsReset; },
        .boundaries = Boundaries::PositionResets,
        .obeysMask = true,
        .showsShardInPositions = true,
    },
    Dialect{
        .name = "square-mask",
        .needs = "a square attention_mask",
        .hasTensors = [](const Batch& batch,
                         const SlotFields&) { return batch.squareMask.has_value(); },
        .showsItsSign = [](const Batch&, DialectSigns signs) { return signs.squareMaskRestarts; },
        .boundaries = Boundaries::SquareBlocks,
        .obeysMask = true,
    },
    Dialect{
        .name = "padded",
        .needs = "nothing",
        .hasTensors = [](const Batch&, const SlotFields&) { return true; },
        .isPacked = false,
        .showsShardInPositions = true,
    },
};

}  // namespace

std::span<const std::string_view> dialectNames() {
  static constexpr auto all = [] {
    std::array<std::string_view, dialects.size()> found;
    std::ranges::transform(dialects, found.begin(), &Dialect::name);
    return found;
  }();
  return all;
}

const Dialect& paddedDialect() {
  return dialects.back();
}

std::vector<const Dialect*> possibleDialects(const Batch& batch, const SlotFields& fields) {
  std::vector<const Dialect*> possible;
  for (const Dialect& dialect : dialects) {
    if (dialect.hasTensors(batch, fields)) {
      possible.push_back(&dialect);
    }
  }
  return possible;
}

const Dialect& detectDialect(const Batch& batch, const SlotFields& fields, DialectSigns signs) {
  for (const Dialect* dialect : possibleDialects(batch, fields)) {
    if (dialect->showsItsSign == nullptr || dialect->showsItsSign(batch, signs)) {
      return *dialect;
    }
  }
  return paddedDialect();
}

const Dialect& chooseDialect(const Batch& batch, const SlotFields& fields,
                             const Dialect& detected) {
  const Dialect& named =
      batch.settings.has(dialectOption)
          ? *std::ranges::find(dialects, batch.settings.text(dialectOption), &Dialect::name)
          : detected;
  if (!named.hasTensors(batch, fields)) {
    fail("--dialect {} needs {}, and this batch reads as {}. Leave --dialect out, or use --map.",
         named.name, named.needs, detected.name);
  }
  return named;
}

}  // namespace batchscope::intake
