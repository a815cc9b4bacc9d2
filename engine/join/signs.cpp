#include "engine/join/signs.h"

#include <algorithm>
#include <array>

#include "engine/core/options.h"
#include "engine/intake/lengths.h"
#include "engine/intake/roles.h"
#include "engine/intake/shard.h"
#include "kernels/common/rows.h"
#include "kernels/intake/digests.h"

namespace batchscope::join {
namespace {

bool jumpsAtMiddle(const Edges& edges) {
  const int64_t after = edges.afterMiddle.position.value_or(0);
  return edges.beforeMiddle.countsOn && after > intake::greatestBase &&
         after - 1 > edges.beforeMiddle.position;
}

bool opensElsewhere(const Edges& edges) {
  return edges.start.position > intake::greatestBase;
}

/// Returns the positions that count the tokens. Of four axes, those are the first.
std::optional<intake::Field> countingPositionsOf(const intake::SlotFields& fields) {
  const int64_t slots = fields.rows * fields.width;
  if (const intake::Field* all = fields.axisPositions) {
    const bool liesFirst = fields.axes.axes == 4 && (fields.axes.axis == slots || fields.rows == 1);
    return liesFirst ? std::optional(all->replacedBy(all->name, all->tensor()->part(0, slots)))
                     : std::nullopt;
  }
  return fields.positions != nullptr ? std::optional(*fields.positions) : std::nullopt;
}

struct Probe {
  int64_t slot = 0;
  int64_t position = 0;
};

std::vector<Probe> probesOf(const FewValues& positions, const Signs& signs) {
  std::vector<Probe> probes;
  for (int64_t probe = 0; probe < probeCount && positions.exist(); ++probe) {
    const int64_t slot = probe % signs.rows * signs.width + probeSlot(probe, signs.width);
    probes.push_back({slot, positions.at(slot).value_or(0)});
  }
  return probes;
}

Vote voteOf(Cut cut, const std::vector<int64_t>& fitsOfShard) {
  const auto best = std::ranges::max_element(fitsOfShard);
  return {cut, static_cast<double>(*best) / probeCount,
          std::ranges::count(fitsOfShard, *best) == 1 ? std::optional(best - fitsOfShard.begin())
                                                      : std::nullopt};
}

/// Adds a vote for positions that count from the start of each sequence, and one for positions that
/// run on through the row.
void voteOn(Cut cut, const CpSplit& split, const std::vector<Probe>& probes, Signs& signs) {
  std::vector<int64_t> inSequence(split.cp);
  std::vector<int64_t> inRow(split.cp);
  for (const auto [local, position] : probes) {
    const int64_t rowStart = local / signs.width * signs.width * split.cp;
    // From one shard to the next, the same local slot moves by the length of a chunk.
    int64_t slot = wholeSlotOf(split, 0, local);
    const int64_t step = wholeSlotOf(split, 1, local) - slot;
    for (int64_t shard = 0; shard < split.cp; ++shard, slot += step) {
      inSequence[shard] += position == slot - signs.spans[stretchAt(signs.spans, slot)] ? 1 : 0;
      inRow[shard] += position == slot - rowStart ? 1 : 0;
    }
  }
  signs.votes.insert(signs.votes.end(), {voteOf(cut, inSequence), voteOf(cut, inRow)});
}

/// Returns whether the votes show that the batch is a shard. A best vote for the first slice does
/// not, since that looks just like a row that was cut off, and only its neighbours can tell.
bool showCut(const std::vector<Vote>& votes) {
  const double best = std::ranges::max(votes, {}, &Vote::share).share;
  const auto isBestSlice = [best](const Vote& vote) {
    return vote.cut == Cut::Slices && vote.share == best;
  };
  return best > 0.5 && (std::ranges::none_of(votes, isBestSlice) ||
                        std::ranges::any_of(votes, [&](const Vote& vote) {
                          return isBestSlice(vote) && vote.shard > 0;
                        }));
}

std::optional<intake::Offsets> offsetsOf(const Context& context, const intake::Batch& batch,
                                         const intake::SlotFields& fields) {
  const intake::Dialect& dialect = chooseDialect(batch, fields, detectDialect(batch, fields, {}));
  return dialect.boundaries == intake::Boundaries::Lengths
             ? offsetsOfLengths(context, batch, fields.rows, fields.width)
             : readOffsets(context, batch, dialect, fields.rows, false);
}

uint64_t digestOfOffsets(Device& device, const intake::Offsets& offsets) {
  const uint64_t ofSpans = intake::digestValues(device, upload(device, offsets.spans.values));
  return offsets.real
             ? 3 * ofSpans + intake::digestValues(device, upload(device, offsets.real->values))
             : ofSpans;
}

/// Returns how many shards the offsets describe. Slices may hold a little padding past their end.
int64_t countOfOffsets(const intake::OffsetTensor& offsets, const Signs& signs) {
  // Offsets that describe more shards than this are simply wrong.
  constexpr int64_t mostShards = 1024;
  if (!offsets.isOrdered() || offsets.rowCount != signs.rows) {
    return 1;
  }
  int64_t end = 0;
  for (int64_t row = 0; row < offsets.rowCount; ++row) {
    end = std::max(end, offsets.row(row).back());
  }
  const int64_t count = (end - 1) / signs.width + 1;
  return count <= mostShards && signs.statedCount().value_or(count) == count ? count : 1;
}

void describeByOffsets(const intake::Offsets& offsets, const FewValues& positions, Signs& signs) {
  signs.kind = Signs::Kind::Described;
  const HostArray<int64_t> spans =
      spansOf(offsets, signs.rows, signs.count * signs.width, 1).offsets;
  signs.spans.assign(spans.begin(), spans.end());
  const std::vector<Probe> probes = probesOf(positions, signs);
  // The trainer's usual cut chooses the order in which the cuts are tried. A trainer that may cut a
  // whole row still cuts each sequence where their lengths allow it.
  constexpr std::array likeliestFirst{std::array{Cut::Sequences, Cut::Slices, Cut::Row}, allCuts,
                                      std::array{Cut::Slices, Cut::Sequences, Cut::Row}};
  for (const Cut cut : likeliestFirst.at(static_cast<size_t>(signs.usualCut))) {
    if (const std::optional<CpSplit> split = signs.splitUnder(cut, signs.count);
        split && (!signs.isCutStated || cut == signs.usualCut)) {
      voteOn(cut, *split, probes, signs);
    }
  }
  if (signs.votes.empty()) {
    signs.kind = Signs::Kind::Foreign;
    return;
  }
  const bool showsCut =
      signs.hasPositions ? showCut(signs.votes) : shardCountOf(offsets, signs.width, {}) > 1;
  signs.isSurelyCut = showsCut || (signs.sizes.has(options::cp) &&
                                   offsets.spans.row(0).back() == signs.count * signs.width);
}

void readPositions(const Context& context, const Tensor& positions, Signs& signs) {
  Device& device = context.device;
  intake::CutByPositions cut =
      intake::readCut(device, evenRows(device, signs.rows, signs.width),
                      context.loadWholeNumbers(positions), signs.statedCount());
  signs.restartsInRows = cut.restartInRows;
  signs.count = cut.restartInRows ? cut.zigzag.count : 1;
  if (std::ssize(cut.wholeOffsets) > signs.rows + 1) {
    // The last rank's chunks may happen to make one run, and a slice may happen to divide into such
    // chunks. That batch stays bare, and joins a group only if its neighbours describe the same.
    if (cut.restartInRows) {
      signs.kind = Signs::Kind::Described;
      signs.isSurelyCut = true;
    }
    signs.spans = std::move(cut.wholeOffsets);
    signs.boundaries = intake::digestValues(device, upload(device, signs.spans));
    signs.votes = {{Cut::Sequences, 1, cut.zigzag.rank}};
  } else if (cut.jumpElsewhere) {
    signs.kind = Signs::Kind::Foreign;
  }
}

}  // namespace

std::optional<int64_t> Signs::statedCount() const {
  return sizes.has(options::cp) ? sizes.integerIfAny(options::cp) : std::nullopt;
}

bool Signs::mayBeShard() const {
  return kind == Kind::Described || (kind == Kind::Bare && (isSurelyCut || statedCount() > 1));
}

std::optional<CpSplit> Signs::splitUnder(Cut cut, int64_t shards) const {
  const CpSplit split{.cp = shards,
                      .pieces = cut == Cut::Sequences ? HostArray<int64_t>::copyOf(spans)
                                                      : evenOffsets(rows, shards * width),
                      .isZigzag = cut != Cut::Slices,
                      .rows = rows};
  const auto divides = [&split](int64_t offset) { return offset % split.chunksOfPiece() == 0; };
  return !split.pieces.empty() && std::ranges::all_of(split.pieces, divides) &&
                 split.localWidth() == width
             ? std::optional(split)
             : std::nullopt;
}

Signs readSigns(const Context& context, const intake::Batch& batch) {
  Signs signs{.sizes = batch.settings.only({&options::cp, &options::tp, &options::pp})};
  if (!isCollated(batch)) {
    return signs;
  }
  const intake::SlotFields fields = findSlotFields(batch);
  signs.rows = fields.rows;
  signs.width = fields.width;
  if (fields.rows * fields.width == 0 || batch.taskOfParts || batch.wasRagged) {
    return signs;
  }
  if (const intake::Trainer* trainer = batch.trainer) {
    signs.usualCut = trainer->mayCutWholeRow() ? Cut::Row : trainer->cut;
  }
  const std::optional<Cut> stated = statedCut(batch.settings);
  signs.usualCut = stated.value_or(signs.usualCut);
  signs.isCutStated = stated.has_value();
  const std::optional<intake::Field> positions = countingPositionsOf(fields);
  signs.hasPositions = positions.has_value();
  signs.edges = readEdges(context, batch, fields);
  signs.jumpsAtMiddle = std::ranges::any_of(signs.edges, jumpsAtMiddle);
  const bool goesOn = signs.jumpsAtMiddle || std::ranges::any_of(signs.edges, opensElsewhere);

  const std::optional<intake::Offsets> offsets = offsetsOf(context, batch, fields);
  if (!offsets) {
    signs.kind = Signs::Kind::Bare;
    signs.isSurelyCut = goesOn;
    if (positions) {
      readPositions(context, *positions->tensor(), signs);
    }
    return signs;
  }
  signs.hasOffsets = true;
  signs.boundaries = digestOfOffsets(context.device, *offsets);
  signs.count = countOfOffsets(offsets->spans, signs);
  if (signs.count > 1) {
    describeByOffsets(*offsets, {context, positions ? &*positions : nullptr}, signs);
  } else if (goesOn) {
    signs.kind = Signs::Kind::Foreign;
  }
  return signs;
}

Digests digestsOf(const Context& context, const intake::Batch& batch) {
  const auto digestOf = [&](const intake::Role& role) -> std::optional<uint64_t> {
    const intake::Field* field = batch.find(role);
    if (field == nullptr) {
      return std::nullopt;
    }
    return intake::digestValues(context.device, context.loadWholeNumbers(*field->tensor()));
  };
  namespace roles = intake::roles;
  return {digestOf(roles::ids), digestOf(roles::labels), digestOf(roles::trainedMask),
          digestOf(roles::positions)};
}

}  // namespace batchscope::join
