#include "engine/scan/split_tally.h"

#include "engine/chat/lexicon.h"
#include "engine/dataset/dataset.h"
#include "engine/packing/rules/families.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/intake/digests.cuh"
#include "kernels/intake/digests.h"
#include "kernels/intake/marks.h"

namespace batchscope::scan {
namespace {

/// What one chunk shows, before it is added to the others.
struct ChunkTally {
  int64_t firstRow = 0;
  dataset::Summary summary;
  intake::Census census;
  std::map<intake::Question, bool> answers;
  std::vector<std::pair<Offence, std::vector<int64_t>>> offences;  ///< Each has all its rows.
  dataset::DigestRun digests;
  HostArray<int64_t> sampleLengths;
  std::vector<int32_t> lengths;
  std::vector<int32_t> trained;

  void addOffence(const AlignedRows& chunk, const Finding& finding, std::vector<int64_t> rows) {
    rows.erase(std::ranges::unique(rows).begin(), rows.end());
    Offence offence{finding, finding.count};
    offence.first.offenders = {};
    for (const int64_t row : rows) {
      offence.rows.add(row);
    }
    if (!rows.empty() || finding.example) {
      offence.witness =
          chunk
              .part(IndexRange::one(rows.empty() ? chunk.rowOf(finding.example.value_or(0))
                                                 : rows.front()))
              .copy();
    }
    offences.emplace_back(std::move(offence), std::move(rows));
  }

  void addOffenceOfRows(const AlignedRows& chunk, const Rule& rule,
                        const std::vector<int64_t>& rows) {
    if (!rows.empty()) {
      Finding finding(rule);
      finding.variant = variantOfRows;
      finding.count = std::ssize(rows);
      addOffence(chunk, finding, rows);
    }
  }

  void addToProfile(RowProfile& profile) const {
    const int64_t first = firstRow - profile.firstRow;
    const auto size = static_cast<size_t>(std::max(profile.count(), first + std::ssize(lengths)));
    profile.lengths.resize(size, -1);
    profile.trained.resize(size);
    profile.marks.resize(size);
    std::ranges::copy(lengths, profile.lengths.begin() + first);
    std::ranges::copy(trained, profile.trained.begin() + first);
    for (const auto& [offence, rows] : offences) {
      const FindingKey key = offence.first.key();
      for (const int64_t row : rows) {
        profile.mark(key, row);
      }
    }
  }

  void moveInto(SplitTally& tally) {
    tally.summary.add(summary);
    tally.census.add(census);
    tally.answers.merge(answers);
    tally.samples.add(firstRow, std::move(digests));
    if (tally.profile) {
      addToProfile(*tally.profile);
      tally.lengthsByFirstRow.emplace(firstRow, sampleLengths);
    }
    for (auto& [offence, rows] : offences) {
      if (const auto known = tally.offences.find(offence.first.key());
          known != tally.offences.end()) {
        known->second.merge(std::move(offence));
      } else {
        const FindingKey key = offence.first.key();
        tally.offences.emplace(key, std::move(offence));
      }
    }
  }
};

/// Returns a sample's digest, or 0 if it is so short that copies occur by chance. The number of
/// trained tokens is mixed in, since a chat that trains other turns is another sample.
uint64_t digestOfSample(int64_t sum, int64_t length, int64_t trained) {
  constexpr int64_t shortest = 8;
  return length < shortest
             ? 0
             : std::max<uint64_t>(intake::scrambled(intake::scrambled(static_cast<uint64_t>(sum)) +
                                                    static_cast<uint64_t>(trained)),
                                  1);
}

void measureSamples(Device& device, const Split& split, const AlignedRows& rows,
                    const intake::Collated& batch, bool areCompared, ChunkTally& tally) {
  const intake::FoundSequences& sequences = batch.sequences;
  const HostArray<int64_t> firstSlots = sequences.firstSlots.download(device);
  const HostArray<int64_t> lengths = sequences.lengths.download(device);
  const HostArray<int64_t> live =
      gather(device,
             countMarkedInEach(device, batch.layout.spans, sequences.facts, intake::SlotFact::Live),
             sequences.spans)
          .download(device);
  const HostArray<int64_t> sums =
      areCompared ? digestEachSequence(device, batch.layout.spans, batch.tensors.ids, sequences)
                        .download(device)
                  : HostArray<int64_t>();

  if (batch.labels.exist() && !split.info().isBareText) {
    tally.summary.trained = 0;
  }
  tally.sampleLengths = lengths;
  bool isOneInEachRow = true;
  for (int64_t sample = 0, row = 0; sample < lengths.size(); ++sample) {
    while (rows.rowOffsets[row + 1] <= firstSlots[sample]) {
      ++row;
    }
    // Labels on padding train no token.
    const int64_t trained = std::min(live[sample], lengths[sample]);
    tally.summary.addSample(lengths[sample], trained);
    tally.lengths[row] += static_cast<int32_t>(lengths[sample]);
    tally.trained[row] += static_cast<int32_t>(trained);
    isOneInEachRow = isOneInEachRow && row == sample;
    if (areCompared) {
      tally.digests.digests.push_back(digestOfSample(sums[sample], lengths[sample], trained));
      tally.digests.rows.push_back(static_cast<int32_t>(row));
    }
  }
  tally.digests.digests.shrink_to_fit();
  if (isOneInEachRow) {
    tally.digests.rows = std::vector<int32_t>();
  }
}

void checkTokens(const Context& context, const Split& split, const AlignedRows& rows,
                 const Settled& settled, ChunkTally& tally) {
  const intake::Batch batch = batchOfRows(split, split.plan, rows, settled);
  const intake::Collated collated = intake::readCollated(context, batch);
  packing::CheckedBatch checked = checkRows(context, split, batch, collated);
  tally.census = std::move(checked.census);
  tally.answers = std::move(checked.answers);
  for (const Finding& finding : checked.verdicts.findings) {
    std::vector<int64_t> offending;
    int64_t endOfRow = 0;
    for (const int64_t slot : finding.offenders) {
      if (slot >= endOfRow) {
        offending.push_back(rows.rowOf(slot));
        endOfRow = rows.rowOffsets[offending.back() - rows.firstRow + 1];
      }
    }
    tally.addOffence(rows, finding, std::move(offending));
  }
  measureSamples(context.device, split, rows, collated,
                 canCompareSamples(split, settled.whole->conventions), tally);
}

/// Adds Megatron's documents that nothing parts from their neighbours.
void findUnpartedDocuments(const Split& split, const AlignedRows& rows, const Settled& settled,
                           ChunkTally& tally) {
  if (!split.info().rowsAreDocuments || !split.settings.has(options::eosId) ||
      settled.whole->conventions.chats) {
    return;
  }
  std::vector<int64_t> borders = split.settings.integers(options::eosId);
  std::ranges::copy(split.settings.integers(options::bosId), std::back_inserter(borders));
  const auto isBorder = [&](int64_t slot) {
    const int64_t id = rows.columns.front().at(slot);
    const auto piece = split.lexicon ? split.lexicon->tokenizer().pieceOf(id) : std::nullopt;
    return std::ranges::count(borders, id) > 0 || (piece && piece->isSpecial);
  };
  std::vector<int64_t> unparted;
  for (int64_t row = 0; row < rows.count(); ++row) {
    const IndexRange slots{rows.rowOffsets[row], rows.rowOffsets[row + 1]};
    if (!slots.empty() && !isBorder(slots.end - 1) && !isBorder(slots.begin)) {
      unparted.push_back(rows.firstRow + row);
    }
  }
  tally.addOffenceOfRows(rows, dataset::rules::noSeparator, unparted);
}

/// Adds the rows that cannot be used, and those that can but have no token.
void findHollowRows(const AlignedRows& rows, ChunkTally& tally) {
  std::vector<int64_t> odd;
  std::ranges::transform(rows.odd, std::back_inserter(odd), &OddRow::row);
  std::vector<int64_t> empty;
  for (int64_t row = rows.firstRow; row < rows.rows().end; ++row) {
    if (tally.lengths[row - rows.firstRow] == 0 && !std::ranges::binary_search(odd, row)) {
      empty.push_back(row);
    }
  }
  tally.addOffenceOfRows(rows, packing::rules::unusable, odd);
  tally.addOffenceOfRows(rows, packing::rules::empty, empty);
}

}  // namespace

void Offence::merge(Offence other) {
  // A finding without offenders is about the whole, however many chunks repeat it.
  count = rows.empty() ? count : count + other.count;
  rows.merge(other.rows);
  if (other.witness.count() > 0 &&
      (witness.count() == 0 || other.witness.firstRow < witness.firstRow)) {
    first = std::move(other.first);
    witness = std::move(other.witness);
  }
}

bool canCompareSamples(const Split& split, const intake::Conventions& conventions) {
  return split.info().hasOwnRows && conventions.task.task != intake::Task::Seq2seq &&
         split.plan.foreignLabels.empty() &&
         std::ranges::none_of(split.plan.unused, intake::isNamedAsFeatures,
                              &intake::LeftOut::origin);
}

std::function<void()> tallyChunk(const Context& context, const Split& split,
                                 const AlignedRows& rows, const Settled& settled,
                                 SplitTally& tally) {
  const auto own =
      std::make_shared<ChunkTally>(ChunkTally{.firstRow = rows.firstRow,
                                              .summary = {.rows = rows.count()},
                                              .lengths = std::vector<int32_t>(rows.count()),
                                              .trained = std::vector<int32_t>(rows.count())});
  if (rows.tokens() > 0) {
    checkTokens(context, split, rows, settled, *own);
    findUnpartedDocuments(split, rows, settled, *own);
  }
  findHollowRows(rows, *own);
  return [own, &tally] { own->moveInto(tally); };
}

}  // namespace batchscope::scan
