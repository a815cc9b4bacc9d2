#include "engine/profiling/queries/search.h"

namespace batchscope::profiling {
namespace {

/// Returns the factor for the row's time, if the row can stand for that dtype in this pass.
std::optional<double> scaleFor(const Operand& stored, const Operand& wanted, bool mayScale) {
  if (stored.dtype == wanted.dtype) {
    return 1;
  }
  return mayScale ? scaleBetween(stored.dtype, wanted.dtype) : std::nullopt;
}

std::optional<Match> firstOutputMatch(const Operand& wanted, const Table& table, bool mayPad,
                                      bool mayScale) {
  const Sizes stripped = strip(wanted.shape);
  const auto agrees = [mayPad](Sizes form, Sizes stored) {
    return mayPad ? pads(form, stored) || pads(form, strip(stored))
                  : areEqual(form, stored) || areEqual(form, strip(stored));
  };
  Places places;
  table.kernelRows->byOutput.collectAlike(places, stripped, mayPad);
  if (stripped.size() == 3) {
    table.kernelRows->byOutput.collectAlike(places, foldFront(stripped), mayPad);
  }

  for (const KernelRow* row : table.kernelRows->at(std::move(places))) {
    const Operand& stored = row->outputs.front();
    const std::optional<double> scale = scaleFor(stored, wanted, mayScale);
    const bool mayFold = stripped.size() == 3 && stored.shape.size() == 2;
    if (scale && (agrees(stripped, stored.shape) ||
                  (mayFold && agrees(foldFront(stripped), stored.shape)))) {
      const bool isScaled = stored.dtype != wanted.dtype;
      return Match{&table, row, isScaled ? 0.9 : 1, mayPad, isScaled ? scale : std::nullopt};
    }
  }
  return std::nullopt;
}

Candidates outputCandidates(const Operand& wanted, const Table& table, bool mayScale) {
  const Sizes shape = core(wanted.shape);
  Places places;
  table.kernelRows->byOutput.collectAligned(places, shape);

  Candidates found{&table, static_cast<double>(shape[0])};
  for (const KernelRow* row : table.kernelRows->at(std::move(places))) {
    const Operand& stored = row->outputs.front();
    const std::optional<double> scale = scaleFor(stored, wanted, mayScale);
    const std::optional<int64_t> x = alignedSize(stored.shape, shape);
    if (scale && x) {
      found.add(*x, *row, *scale);
      found.areScaled |= stored.dtype != wanted.dtype;
    }
  }
  return found;
}

}  // namespace

std::optional<Match> findMatch(const ElementwiseNeed& need, const Search& search) {
  for (const bool mayPad : search.passes()) {
    for (const bool mayScale : {false, true}) {
      for (const Table* table : search.tables) {
        if (const std::optional<Match> match =
                firstOutputMatch(need.output, *table, mayPad, mayScale)) {
          return match;
        }
      }
    }
  }
  return std::nullopt;
}

std::vector<Candidates> findCandidates(const ElementwiseNeed& need, const Search& search) {
  std::vector<Candidates> sets;
  for (const bool mayScale : {false, true}) {
    for (const Table* table : search.tables) {
      sets.push_back(outputCandidates(need.output, *table, mayScale));
    }
  }
  return sets;
}

}  // namespace batchscope::profiling
