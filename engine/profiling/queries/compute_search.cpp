#include <algorithm>

#include "engine/profiling/ascend.h"
#include "engine/profiling/queries/search.h"

namespace batchscope::profiling {
namespace {

using OperandSpan = std::span<const Operand>;

bool isTransposeOf(Sizes one, Sizes other) {
  return one.size() == 2 && other.size() == 2 && one[0] == other[1] && one[1] == other[0];
}

/// Compares one need with the rows of one table.
class ComputeComparison {
 public:
  ComputeComparison(const ComputeNeed& need, const Table& table)
      : need_(need),
        table_(table),
        rows_(*table.kernelRows),
        traits_(ascend::traitsOf(table.name)),
        rewrite_(ascend::rewriteFor(table.name, need.inputs)) {}

  const KernelRow* firstMatch(bool mayPad) const {
    Places places;
    for (const OperandSpan inputs : variants()) {
      rows_.byInput.collectAlike(places, inputs[0].shape, mayPad);
      for (const Shape& fold : foldsOf(inputs[0].shape)) {
        rows_.byInput.collectAlike(places, fold, mayPad);
      }
    }
    for (const KernelRow* row : rows_.at(std::move(places))) {
      if (matches(*row, mayPad)) {
        return row;
      }
    }
    return nullptr;
  }

  Candidates candidates() const {
    Places places;
    for (const OperandSpan inputs : variants()) {
      const bool hasWeights = traits_.isMatmul && inputs.size() > 1;
      rows_.byInput.collectAligned(
          places, core(inputs[0].shape),
          hasWeights ? std::optional(elementsOf(inputs[1].shape)) : std::nullopt);
    }
    Candidates found{&table_};
    for (const KernelRow* row : rows_.at(std::move(places))) {
      if (const std::optional<int64_t> x = placeOnCurve(*row)) {
        found.x = static_cast<double>(core(wantedOf(*row)[0].shape)[0]);
        found.add(*x, *row);
      }
    }
    return found;
  }

 private:
  std::vector<OperandSpan> variants() const {
    std::vector<OperandSpan> all{need_.inputs};
    if (rewrite_) {
      all.emplace_back(rewrite_->inputs);
    }
    return all;
  }

  OperandSpan comparedOf(const KernelRow& row) const {
    return OperandSpan(row.inputs)
        .first(std::min(std::ssize(row.inputs), need_.inputCount.value_or(INT64_MAX)));
  }

  OperandSpan wantedOf(const KernelRow& row) const {
    return rewrite_ && rewrite_->isFor(std::ssize(comparedOf(row))) ? rewrite_->inputs
                                                                    : need_.inputs;
  }

  bool isComparable(const KernelRow& row) const {
    return wantedOf(row).size() == comparedOf(row).size() &&
           (!need_.isMoe || allows(row.epSize, need_.epSize));
  }

  std::vector<Shape> foldsOf(Sizes shape) const {
    const Sizes whole = strip(shape).size() == 3 ? strip(shape) : shape;
    std::vector<Shape> folds;
    if (traits_.foldsFront && whole.size() == 3) {
      folds.push_back(foldFront(whole));
    }
    if (traits_.foldsBack && whole.size() == 3) {
      folds.push_back({whole[0], times(whole[1], whole[2])});
    }
    return folds;
  }

  bool fits(Sizes wanted, Sizes stored, bool isFirst, bool mayPad) const {
    const auto agree = [mayPad](Sizes form, Sizes shape) {
      return mayPad ? pads(form, shape) : areEqual(form, shape);
    };
    const Sizes stripped = strip(wanted);
    return areEqual(wanted, stored) || agree(stripped, stored) || agree(stripped, strip(stored)) ||
           (traits_.isMatmul && !isFirst && isTransposeOf(stripped, stored)) ||
           std::ranges::any_of(foldsOf(wanted),
                               [&](const Shape& fold) { return agree(fold, stored); });
  }

  bool matches(const KernelRow& row, bool mayPad) const {
    if (!isComparable(row)) {
      return false;
    }
    const OperandSpan wanted = wantedOf(row);
    for (size_t place = 0; place < wanted.size(); ++place) {
      const Operand& stored = row.inputs[place];
      if (!traits_.dtypesAgree(wanted[place].dtype, stored.dtype) ||
          !fits(wanted[place].shape, stored.shape, place == 0, mayPad)) {
        return false;
      }
    }
    return true;
  }

  bool staysFixed(Sizes wanted, Sizes stored) const {
    return areEqual(wanted, stored) || (traits_.isMatmul && isTransposeOf(wanted, stored)) ||
           (traits_.foldsFront && wanted.size() == 3 && areEqual(foldFront(wanted), stored));
  }

  /// Returns the row's x, if it differs from the query in nothing else.
  std::optional<int64_t> placeOnCurve(const KernelRow& row) const {
    const OperandSpan wanted = wantedOf(row);
    if (!isComparable(row) ||
        !std::ranges::equal(wanted, comparedOf(row), {}, &Operand::dtype, &Operand::dtype)) {
      return std::nullopt;
    }
    for (size_t place = 1; place < wanted.size(); ++place) {
      const Shape& stored = row.inputs[place].shape;
      const bool isResidual = !traits_.isMatmul && wanted[place].shape == wanted[0].shape &&
                              stored == row.inputs[0].shape;
      if (!isResidual && !staysFixed(strip(wanted[place].shape), strip(stored))) {
        return std::nullopt;
      }
    }
    return alignedSize(row.inputs[0].shape, core(wanted[0].shape));
  }

  const ComputeNeed& need_;
  const Table& table_;
  const KernelRows& rows_;
  ascend::Traits traits_;
  std::optional<ascend::Rewrite> rewrite_;
};

}  // namespace

std::optional<Match> findMatch(const ComputeNeed& need, const Search& search) {
  for (const bool mayPad : search.passes()) {
    for (const Table* table : search.tables) {
      if (const KernelRow* row = ComputeComparison(need, *table).firstMatch(mayPad)) {
        return Match{.table = table, .row = row, .isPadded = mayPad};
      }
    }
  }
  return std::nullopt;
}

std::vector<Candidates> findCandidates(const ComputeNeed& need, const Search& search) {
  std::vector<Candidates> sets;
  sets.reserve(search.tables.size());
  for (const Table* table : search.tables) {
    sets.push_back(ComputeComparison(need, *table).candidates());
  }
  return sets;
}

}  // namespace batchscope::profiling
