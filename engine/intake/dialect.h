#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "engine/intake/slot_fields.h"

namespace batchscope::intake {

/// What only the values of a batch can tell about its dialect.
struct DialectSigns {
  bool maskNumbersSegments = false;
  bool positionsReset = false;
  bool squareMaskRestarts = false;
};

/// Where the boundaries between sequences are read from, in a batch that has no offsets.
enum class Boundaries : uint8_t {
  Rows,
  Lengths,
  SeqIdx,
  MaskNumbers,
  PositionResets,
  SquareBlocks
};

/// The names of a dialect's offset tensors. A name is empty if the dialect has no such tensor.
struct OffsetNames {
  std::string_view plain;
  /// If the batch has this tensor, it bounds the spans, and `plain` gives their real lengths.
  std::string_view padded;
  /// It takes the place of `padded` when the batch is read to compute or check M-RoPE ids.
  std::string_view paddedWhenLenient;
  std::string_view unpadded;
  /// These are the offsets of the keys. The others are those of the queries.
  std::array<std::string_view, 2> twins;
};

/// How a batch says where its sequences end, and what its trainer then does with it. Code asks for
/// these traits, and never which dialect it has, so a new dialect is one entry in dialect.cpp.
struct Dialect {
  std::string_view name;
  std::string_view needs;  ///< It says in words what `hasTensors` looks for.
  bool (*hasTensors)(const Batch&, const SlotFields&) = nullptr;
  /// Tells this dialect from later ones that have the same tensors. It is null if the tensors
  /// suffice.
  bool (*showsItsSign)(const Batch&, DialectSigns) = nullptr;

  OffsetNames offsets;
  Boundaries boundaries = Boundaries::Rows;

  bool isPacked = true;           ///< A row may hold several sequences.
  bool shiftsLabels = false;      ///< Its labels name the next token.
  bool ignoresLastLabel = false;  ///< The last label of every sequence is meant to be ignored.
  bool usesPaddingMask = false;
  bool usesSeqLens = false;
  bool cutsOffsetsAtMinimum = false;  ///< The trainer drops a row's offsets from their argmin on.
  bool readsPlainMaxSeqlen = false;   ///< The model reads max_seqlen, and not max_seqlen_q.
  bool obeysMask = false;  ///< Given an attention mask, the model goes by it and not by boundaries.
  bool showsShardInPositions = false;  ///< Only its positions can show that it is a CP shard.
};

std::span<const std::string_view> dialectNames();

inline constexpr Option dialectOption{
    .name = "dialect",
    .type = OptionType::Choice,
    .label = "Dialect",
    .help = "How the batch marks its sequences, in place of the first of these that fits",
    .valueName = "NAME",
    .unsetLabel = "detect",
    .listChoices = dialectNames,
};

/// Returns the dialect of plain padded rows, which fits every batch.
const Dialect& paddedDialect();

/// Returns the dialects that the batch has the tensors for.
std::vector<const Dialect*> possibleDialects(const Batch& batch, const SlotFields& fields);

/// Returns the first dialect of the table that fits.
const Dialect& detectDialect(const Batch& batch, const SlotFields& fields, DialectSigns signs);

/// Returns the dialect that --dialect names, or else `detected`. Throws Error if the batch lacks
/// the tensors of the named one.
const Dialect& chooseDialect(const Batch& batch, const SlotFields& fields, const Dialect& detected);

}  // namespace batchscope::intake
