#pragma once

// What one batch shows of being a context-parallel shard. It is small, so that the signs of all
// ranks of a step can be held against each other.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/context.h"
#include "engine/core/cp_split.h"
#include "engine/join/edges.h"

namespace batchscope::join {

/// How well a shard's positions suit one cut and one way of numbering.
struct Vote {
  Cut cut = Cut::Sequences;
  double share = 0;              ///< This share of the probed positions is as expected.
  std::optional<int64_t> shard;  ///< It is set if one shard suits them better than all others.
};

struct Signs {
  enum class Kind : uint8_t {
    Uncut,      ///< Its offsets end where its rows do, or intake has made its rows.
    Described,  ///< Its offsets or its positions describe a batch that is `count` times as wide.
    Bare,       ///< Only its neighbours can show whether it is a part of their rows.
    Foreign,    ///< It is cut in a way that we cannot undo.
  };

  Kind kind = Kind::Uncut;
  int64_t rows = 0;
  int64_t width = 0;
  /// This is the number of shards. For a bare batch, a number above 1 is only a guess.
  int64_t count = 1;
  bool isSurelyCut = false;

  /// Of a described shard, these are the offsets of the whole batch's sequences, over all rows.
  std::vector<int64_t> spans;
  std::optional<uint64_t> boundaries;  ///< It is a digest of the offsets, or else of the spans.
  /// Shards of the same shape and boundaries list their votes in the same order, with the likeliest
  /// cut first.
  std::vector<Vote> votes;

  bool hasOffsets = false;
  bool hasPositions = false;  ///< It is set if one axis of positions counts the tokens.
  bool jumpsAtMiddle = false;
  bool restartsInRows = false;
  std::vector<Edges> edges;       ///< They are those of the first few rows.
  Cut usualCut = Cut::Sequences;  ///< It is that of --cut, or else of the batch's trainer.
  bool isCutStated = false;

  Settings sizes;  ///< It holds those of --cp, --tp and --pp that are known.

  std::optional<int64_t> statedCount() const;

  /// Returns whether the batch may be a shard, going by itself and its sizes.
  bool mayBeShard() const;

  /// The first slice of a row looks like a whole batch, and only the next one gives it away.
  bool mayBeFirstSlice() const { return kind == Kind::Bare && edges.front().start.position; }

  /// Returns how its whole batch is shared out under a cut, or nothing if that cannot be.
  std::optional<CpSplit> splitUnder(Cut cut, int64_t shards) const;
};

Signs readSigns(const Context& context, const intake::Batch& batch);

/// Digests of the tensors of a batch, each of which it may lack.
struct Digests {
  std::optional<uint64_t> ids;
  std::optional<uint64_t> labels;
  std::optional<uint64_t> lossMask;
  std::optional<uint64_t> positions;

  bool operator==(const Digests&) const = default;
};

/// The key is the name that a batch has in its file.
using DigestsByBatch = std::map<std::string, Digests>;

Digests digestsOf(const Context& context, const intake::Batch& batch);

}  // namespace batchscope::join
