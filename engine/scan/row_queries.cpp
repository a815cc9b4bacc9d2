#include "engine/scan/row_queries.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/scan/feed.h"
#include "engine/scan/first_rows.h"
#include "kernels/common/text_search.h"

namespace batchscope::scan {
namespace {

template <class T>
using ByFirstRow = std::map<int64_t, std::vector<T>>;

template <class T>
std::vector<T> inOrder(const ByFirstRow<T>& parts) {
  std::vector<T> all;
  for (const auto& [firstRow, part] : parts) {
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

std::vector<int64_t> stepsOf(const HostArray<int64_t>& offsets) {
  std::vector<int64_t> steps;
  std::transform(offsets.begin() + 1, offsets.end(), offsets.begin(), std::back_inserter(steps),
                 std::minus());
  return steps;
}

/// Returns the tokens in which a text begins.
HostArray<int64_t> tokensWithText(const Context& context, const AlignedRows& rows,
                                  const TokenTexts& texts, std::string_view wanted) {
  const formats::Values& ids = rows.columns.front();
  return findText(context.device,
                  context.loadIntegers(Tensor(ids.dtype, {rows.tokens()}, ids.bytes)), texts,
                  wanted)
      .download(context.device);
}

}  // namespace

HostArray<int64_t> lengthsOfSamples(const Split& split, IndexRange rows, Progress& progress) {
  const ColumnPlan plan = split.plan.forLengths();
  formats::RowRequest request = plan.request();
  Settled settled;
  if (!split.info().isBareText) {
    const FirstRows first = readFirstRows(split, plan);
    settled = first.settledAs(first.whole);
  }
  // Without a mask or a pad id, all that a row holds is tokens.
  request.needsValues =
      plan.slots.size() > 1 || (!split.info().isBareText && split.settings.has(options::padId));

  ByFirstRow<int64_t> lengths;
  forEachChunk(
      split, plan, request, rows, {}, progress,
      [&](const Context& context, const AlignedRows& chunk) {
        if (!chunk.odd.empty()) {
          throw Error(split.source,
                      fmt::format("cannot be planned: in row {}, {}. Correct that first.",
                                  chunk.odd.front().row, chunk.odd.front().problem));
        }
        std::vector<int64_t> own = stepsOf(chunk.sampleOffsets());
        if (request.needsValues && chunk.tokens() > 0) {
          const intake::Batch batch = batchOfRows(split, plan, chunk, settled);
          const HostArray<int64_t> found =
              intake::readCollated(context, batch).sequences.lengths.download(context.device);
          own.assign(found.begin(), found.end());
        }
        return [&lengths, firstRow = chunk.firstRow, own = std::move(own)] {
          lengths.emplace(firstRow, own);
        };
      });
  return HostArray<int64_t>::copyOf(inOrder(lengths));
}

AlignedRows readRows(const Split& split, IndexRange rows) {
  Feed feed(split, split.plan, split.plan.request(), rows);
  std::vector<AlignedRows> parts;
  while (const std::optional<AlignedRows> part = feed.next()) {
    parts.push_back(part->copy());
  }
  return parts.empty() ? AlignedRows() : joinRows(parts);
}

intake::Batch batchOfRow(const Split& split, const AlignedRows& rows, int64_t row,
                         const Settled& settled) {
  if (!rows.rows().contains(row)) {
    throw Error(split.source, fmt::format("has no row {}. Rows are counted from 0.", row));
  }
  const AlignedRows own = rows.part(IndexRange::one(row));
  if (own.tokens() == 0) {
    throw Error(split.source,
                fmt::format("row {} cannot be shown, since {}.", row,
                            own.odd.empty() ? "it has no tokens" : own.odd.front().problem));
  }
  intake::Batch batch = batchOfRows(split, split.plan, own, settled);
  for (const OddRow& odd : own.odd) {
    batch.defects.push_back({.problem = odd.problem + ", and a guess is shown in its place"});
  }
  return batch;
}

Dump dumpOfRow(const Split& split, int64_t row, const Settled& settled) {
  intake::Batch batch = batchOfRow(split, readRows(split, IndexRange::one(row)), row, settled);
  batch.name.clear();
  Dump dump{fmt::format("{}row {}", split.name.empty() ? "" : split.name + ", ", row),
            split.info().format};
  for (size_t column = 0; column < split.plan.slots.size(); ++column) {
    dump.entries.push_back({batch.fields[column].origin, batch.fields[column].content});
  }
  dump.rowOfDataset = std::make_shared<const intake::Batch>(std::move(batch));
  return dump;
}

std::vector<int64_t> findRowsWithText(const Split& split, IndexRange rows, std::string_view wanted,
                                      Progress& progress) {
  const ColumnPlan plan{.slots = {split.plan.slots.front()}};
  const TokenTexts texts = split.lexicon->alphabetFor(split.settings).texts;
  ByFirstRow<int64_t> found;
  forEachChunk(
      split, plan, plan.request(), rows, {}, progress,
      [&](const Context& context, const AlignedRows& chunk) {
        std::vector<int64_t> own;
        for (const int64_t slot : tokensWithText(context, chunk, texts, wanted)) {
          const int64_t row = chunk.rowOf(slot);
          if (!own.empty() && own.back() == row) {
            continue;
          }
          // A match near the end of its row may have run on into the next.
          if (slot + std::ssize(wanted) <= chunk.rowOffsets[row - chunk.firstRow + 1] ||
              !tokensWithText(context, chunk.part(IndexRange::one(row)), texts, wanted).empty()) {
            own.push_back(row);
          }
        }
        return [&found, firstRow = chunk.firstRow, own = std::move(own)] {
          found.emplace(firstRow, own);
        };
      });
  return inOrder(found);
}

}  // namespace batchscope::scan
