#include "engine/scan/aligned_rows.h"

#include <numeric>
#include <ranges>

#include "engine/core/text.h"
#include "engine/intake/roles.h"

namespace batchscope::scan {
namespace {

using formats::Column;
using formats::Flaw;
using formats::Values;

const Flaw* flawAt(const std::vector<Flaw>& flaws, int64_t row) {
  const auto found = std::ranges::lower_bound(flaws, row, {}, &Flaw::row);
  return found != flaws.end() && found->row == row ? &*found : nullptr;
}

bool isAbsentAt(const std::optional<Column>& column, int64_t row) {
  const Flaw* flaw = column ? flawAt(column->flaws, row) : nullptr;
  return !column ||
         (flaw != nullptr && (flaw->kind == Flaw::Kind::Missing || flaw->kind == Flaw::Kind::Null));
}

/// Says why a row has no list in a column, or returns an empty text if it has one.
std::string lackAt(const std::optional<Column>& column, const std::string& name, int64_t row) {
  const Flaw* flaw = column ? flawAt(column->flaws, row) : nullptr;
  if (!column || (flaw != nullptr && flaw->kind == Flaw::Kind::Missing)) {
    return "it has no " + name;
  }
  if (flaw == nullptr) {
    return {};
  }
  return flaw->kind == Flaw::Kind::Null ? name + " is null" : flaw->problem;
}

bool hasHolesAt(const std::optional<Column>& column, int64_t row) {
  const Flaw* flaw = column ? flawAt(column->flaws, row) : nullptr;
  return flaw != nullptr && flaw->kind == Flaw::Kind::Holes;
}

/// A model makes its own mask and positions for a sample that has none.
bool isAssumedIfAbsent(const PlannedColumn& column) {
  return intake::roles::attentionMask.goesBy(column.role) ||
         intake::roles::positions.goesBy(column.role);
}

class RowAligner {
 public:
  RowAligner(const formats::RowBlock& block, const ColumnPlan& plan, int64_t firstRow)
      : block_(block),
        plan_(plan),
        ids_(block.columns.front().value_or(Column())),
        rows_{.firstRow = firstRow,
              .rowOffsets = HostArray<int64_t>(block.rows + 1),
              .lines = block.lines} {}

  AlignedRows align() {
    const bool isPlain = block_.flaws.empty() && areSlotsPlain();
    std::vector<int64_t> kept;
    rows_.rowOffsets[0] = 0;
    for (int64_t row = 0; row < block_.rows; ++row) {
      std::string problem = isPlain ? "" : problemOfSlots(row);
      if (problem.empty() && !plan_.samples.empty()) {
        problem = takeSamples(row);
      }
      rows_.rowOffsets[row + 1] =
          rows_.rowOffsets[row] + (problem.empty() ? ids_.rangeOf(row).size() : 0);
      if (problem.empty()) {
        kept.push_back(row);
        problem = isPlain ? "" : firstHoleOf(row);
      }
      if (!problem.empty()) {
        rows_.odd.push_back({rows_.firstRow + row, std::move(problem)});
      }
    }
    for (size_t column = 0; column < plan_.slots.size(); ++column) {
      const std::optional<Column>& stored = block_.columns[column];
      rows_.columns.push_back(isPlain && rows_.odd.empty() && stored ? stored->values
                                                                     : valuesOf(column, kept));
    }
    return std::move(rows_);
  }

 private:
  size_t firstWatched() const { return plan_.slots.size() + (plan_.samples.empty() ? 0 : 1); }

  bool areSlotsPlain() const {
    const std::span<const std::optional<Column>> columns(block_.columns);
    const auto isPlain = [this](const std::optional<Column>& column) {
      return column && column->flaws.empty() && std::ranges::equal(column->offsets, ids_.offsets);
    };
    return std::ranges::all_of(columns.first(plan_.slots.size()), isPlain) &&
           std::ranges::none_of(columns.subspan(firstWatched()), &std::optional<Column>::has_value);
  }

  std::string problemOfSlots(int64_t row) const {
    if (const Flaw* flaw = flawAt(block_.flaws, row)) {
      return flaw->problem;
    }
    for (size_t index = 0; index < plan_.slots.size(); ++index) {
      const std::optional<Column>& column = block_.columns[index];
      const std::string& name = plan_.slots[index].stored.name;
      if (isAssumedIfAbsent(plan_.slots[index]) && isAbsentAt(column, row)) {
        continue;
      }
      if (std::string lack = lackAt(column, name, row);
          !column || (!lack.empty() && !hasHolesAt(column, row))) {
        return lack;
      }
      if (const int64_t length = column->rangeOf(row).size(); length != ids_.rangeOf(row).size()) {
        return fmt::format("{} has {}, and {} has {}", name, counted(length, "value"),
                           plan_.slots.front().stored.name, grouped(ids_.rangeOf(row).size()));
      }
    }
    for (size_t index = 0; index < plan_.watched.size(); ++index) {
      const std::optional<Column>& column = block_.columns[firstWatched() + index];
      if (column && !isAbsentAt(column, row) && !addsNothing(plan_.watched[index], *column, row)) {
        return fmt::format("it has {}, which the first rows lack", plan_.watched[index]);
      }
    }
    return {};
  }

  /// Returns whether a watched column says of a row only what is assumed without it.
  bool addsNothing(const std::string& name, const Column& column, int64_t row) const {
    const bool isList = flawAt(column.flaws, row) == nullptr;
    if (isSampleListName(name)) {
      return !isList || column.rangeOf(row).size() <= 1;
    }
    if (!isList || column.rangeOf(row).size() != ids_.rangeOf(row).size()) {
      return false;
    }
    const Values values = column.values.slice(column.rangeOf(row));
    const auto holds = [&values](const auto& isAssumed) {
      return std::ranges::all_of(std::views::iota(int64_t{0}, values.size()), isAssumed);
    };
    if (intake::roles::attentionMask.goesBy(name)) {
      return holds([&](int64_t slot) { return values.at(slot) == 1; });
    }
    if (intake::roles::positions.goesBy(name)) {
      return holds([&](int64_t slot) { return values.at(slot) == slot; });
    }
    if (name == "seq_idx") {
      return holds([&](int64_t slot) { return values.at(slot) == values.at(0); });
    }
    // Beside labels, only a loss mask is left. It may hide what the labels ignore anyway.
    const std::optional<Values> labels = labelsOf(row);
    return labels && holds([&](int64_t slot) {
             return values.at(slot) != 0 || labels->at(slot) == plan_.ignoreIndex;
           });
  }

  std::optional<Values> labelsOf(int64_t row) const {
    if (plan_.slots.size() < 2 || !intake::roles::labels.goesBy(plan_.slots[1].role)) {
      return std::nullopt;
    }
    const std::optional<Column>& labels = block_.columns[1];
    return labels ? std::optional(labels->values.slice(labels->rangeOf(row))) : std::nullopt;
  }

  std::string firstHoleOf(int64_t row) const {
    for (size_t index = 0; index < plan_.slots.size(); ++index) {
      if (hasHolesAt(block_.columns[index], row)) {
        return lackAt(block_.columns[index], plan_.slots[index].stored.name, row);
      }
    }
    return {};
  }

  /// Adds the starts of a row's samples, or says why they do not fit it.
  std::string takeSamples(int64_t row) {
    const std::optional<Column>& column = block_.columns[plan_.slots.size()];
    if (std::string lack = lackAt(column, plan_.samples, row); !column || !lack.empty()) {
      return lack;
    }
    const int64_t length = ids_.rangeOf(row).size();
    const IndexRange listed = column->rangeOf(row);
    std::vector<int64_t> starts;
    int64_t sum = 0;
    for (int64_t index = listed.begin; index < listed.end; ++index) {
      const int64_t value = column->values.at(index);
      const int64_t least = plan_.listsStarts && !starts.empty() ? starts.back() : 0;
      if (value < least || value > (plan_.listsStarts && starts.empty() ? 0 : length)) {
        return fmt::format("{}[{}] is {}, which does not fit a row of {}", plan_.samples,
                           index - listed.begin, value, counted(length, "token"));
      }
      starts.push_back(plan_.listsStarts ? value : sum);
      sum += value;
    }
    if (plan_.listsStarts ? starts.empty() && length > 0 : sum != length) {
      return fmt::format("{} adds up to {}, and the row has {}", plan_.samples, grouped(sum),
                         counted(length, "token"));
    }
    for (const int64_t start : starts) {
      if (start > 0 && start < length) {
        rows_.innerStarts.push_back(rows_.rowOffsets[row] + start);
      }
    }
    return {};
  }

  /// Returns what a hole most likely stood for, so that it offends as few other rules as it can.
  int64_t fillingOf(size_t index, int64_t row, const std::vector<int64_t>& before) const {
    const std::string& role = plan_.slots[index].role;
    if (intake::roles::labels.goesBy(role)) {
      return plan_.ignoreIndex;
    }
    if (index == 0 && plan_.slots.size() > 1 &&
        plan_.slots[1].role == intake::roles::labels.name()) {
      const Column labels = block_.columns[1].value_or(ids_);
      if (const int64_t label = labels.values.at(labels.offsets[row] + std::ssize(before));
          label > 0) {
        return label;
      }
    }
    if (intake::roles::positions.goesBy(role)) {
      return before.empty() ? 0 : std::min(before.back(), INT64_MAX - 1) + 1;
    }
    return before.empty() ? int64_t{intake::roles::attentionMask.goesBy(role)} : before.back();
  }

  Values withHolesFilled(size_t index, const Column& column, int64_t row) const {
    const std::vector<int64_t>& holes = flawAt(column.flaws, row)->holes;
    const Values stored = column.values.slice(column.rangeOf(row));
    std::vector<int64_t> values;
    values.reserve(stored.size());
    for (int64_t place = 0; place < stored.size(); ++place) {
      values.push_back(std::ranges::binary_search(holes, place) ? fillingOf(index, row, values)
                                                                : stored.at(place));
    }
    return Values::of(values);
  }

  Values valuesOf(size_t index, const std::vector<int64_t>& rows) const {
    const std::optional<Column>& column = block_.columns[index];
    std::vector<Values> parts;
    for (const int64_t row : rows) {
      if (column && !isAbsentAt(column, row)) {
        parts.push_back(hasHolesAt(column, row) ? withHolesFilled(index, *column, row)
                                                : column->values.slice(column->rangeOf(row)));
        continue;
      }
      std::vector<int64_t> assumed(ids_.rangeOf(row).size(), 1);
      if (intake::roles::positions.goesBy(plan_.slots[index].role)) {
        std::iota(assumed.begin(), assumed.end(), 0);
      }
      parts.push_back(Values::of(assumed));
    }
    return joined(parts);
  }

  const formats::RowBlock& block_;
  const ColumnPlan& plan_;
  Column ids_;
  AlignedRows rows_;
};

}  // namespace

HostArray<int64_t> AlignedRows::sampleOffsets() const {
  std::vector<int64_t> offsets;
  std::ranges::merge(rowOffsets, innerStarts, std::back_inserter(offsets));
  offsets.erase(std::ranges::unique(offsets).begin(), offsets.end());
  return HostArray<int64_t>::copyOf(offsets);
}

AlignedRows AlignedRows::part(IndexRange wanted) const {
  wanted = wanted.clippedTo(rows());
  if (wanted == rows()) {
    return *this;
  }
  const int64_t first = wanted.begin - firstRow;
  const IndexRange slots{rowOffsets[first], rowOffsets[first + wanted.size()]};
  AlignedRows some{.firstRow = wanted.begin, .rowOffsets = HostArray<int64_t>(wanted.size() + 1)};
  for (int64_t row = 0; row <= wanted.size(); ++row) {
    some.rowOffsets[row] = rowOffsets[first + row] - slots.begin;
  }
  for (const int64_t start : innerStarts) {
    if (slots.contains(start)) {
      some.innerStarts.push_back(start - slots.begin);
    }
  }
  for (const Values& values : columns) {
    some.columns.push_back(values.bytes.empty() ? values : values.slice(slots));
  }
  std::ranges::copy_if(odd, std::back_inserter(some.odd),
                       [wanted](const OddRow& each) { return wanted.contains(each.row); });
  if (!lines.empty()) {
    some.lines.assign(lines.begin() + first, lines.begin() + first + wanted.size());
  }
  return some;
}

AlignedRows AlignedRows::copy() const {
  AlignedRows own = *this;
  for (Values& values : own.columns) {
    values.bytes = Bytes::copyOf(values.bytes);
  }
  return own;
}

AlignedRows alignRows(const formats::RowBlock& block, const ColumnPlan& plan, int64_t firstRow) {
  return RowAligner(block, plan, firstRow).align();
}

AlignedRows joinRows(const std::vector<AlignedRows>& parts) {
  if (parts.size() == 1) {
    return parts.front();
  }
  AlignedRows all{.firstRow = parts.front().firstRow};
  std::vector<int64_t> offsets{0};
  for (const AlignedRows& part : parts) {
    const auto moved = [base = offsets.back()](int64_t offset) { return base + offset; };
    std::transform(part.rowOffsets.begin() + 1, part.rowOffsets.end(), std::back_inserter(offsets),
                   moved);
    std::ranges::transform(part.innerStarts, std::back_inserter(all.innerStarts), moved);
    std::ranges::copy(part.odd, std::back_inserter(all.odd));
    std::ranges::copy(part.lines, std::back_inserter(all.lines));
  }
  all.rowOffsets = HostArray<int64_t>::copyOf(offsets);
  for (size_t column = 0; column < parts.front().columns.size(); ++column) {
    std::vector<Values> values;
    std::ranges::transform(parts, std::back_inserter(values),
                           [column](const AlignedRows& part) { return part.columns[column]; });
    all.columns.push_back(joined(values));
  }
  return all;
}

}  // namespace batchscope::scan
