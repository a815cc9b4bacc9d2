#include "tests/engine/profiling_reference.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include <fmt/core.h>

namespace batchscope::test {
namespace {

constexpr std::string_view matmulKernels = " MatMulV2 MatMulV3 ";
constexpr std::string_view relaxedKernels = " MatMulV2 _triton_rope ";
constexpr std::string_view flatKernels = " RmsNorm DynamicQuant ";

bool isInGroup(const std::string& kernel, std::string_view group) {
  return group.find(" " + kernel + " ") != std::string_view::npos;
}

Shape withoutBatch(const Shape& shape, size_t leastRank = 2) {
  return shape.size() >= leastRank && shape[0] == 1 ? Shape(shape.begin() + 1, shape.end()) : shape;
}

bool equalsOrPads(const Shape& form, const Shape& stored, bool mayPad) {
  return std::ranges::equal(form, stored, [mayPad](int64_t a, int64_t b) {
    const auto roundedUp = [b](int64_t step) { return (b + step - 1) / step * step; };
    return a == b || (mayPad && (a == roundedUp(16) || a == roundedUp(32) || a == roundedUp(64) ||
                                 (b >= 64 && a == roundedUp(8))));
  });
}

bool isReverseOf(const Shape& a, const Shape& b) {
  return a.size() == 2 && Shape{a[1], a[0]} == b;
}

/// The query's inputs, as they are held against a row of so many.
ScannedTensors rewrittenFor(const std::string& kernel, ScannedTensors query, size_t rowInputs) {
  if (kernel == "_triton_rope" && query.size() >= 2 && rowInputs >= 2) {
    query.resize(query.size() >= 4 ? 4 : 2);
    std::swap(query[0], query[1]);
    for (size_t place = 0; place < query.size(); ++place) {
      Shape& shape = query[place].shape;
      if (place < 2 && shape.size() == 4) {
        shape = {shape[0], shape[2], shape[1], shape[3]};
      } else if (place >= 2 && shape.size() == 3) {
        shape = {shape[0], shape[1], 1, shape[2]};
      }
    }
  }
  if (kernel == "SwiGlu" && query.size() == 2 && rowInputs == 1) {
    Shape gate = withoutBatch(query[0].shape, 3);
    Shape value = withoutBatch(query[1].shape, 3);
    gate.back() = value.back() = gate.back() + value.back();
    if (gate == value && query[0].dtype == query[1].dtype) {
      return {{gate, query[0].dtype}};
    }
  }
  return query;
}

bool inputFits(const std::string& kernel, size_t place, const Shape& q, const Shape& r, bool pad) {
  const Shape s = withoutBatch(q);
  const Shape whole = s.size() == 3 ? s : q;
  const bool folds = isInGroup(kernel, flatKernels) && whole.size() == 3;
  return q == r || equalsOrPads(s, r, pad) || equalsOrPads(s, withoutBatch(r), pad) ||
         (isInGroup(kernel, matmulKernels) && place > 0 && isReverseOf(s, r)) ||
         (folds && equalsOrPads({whole[0] * whole[1], whole[2]}, r, pad)) ||
         (folds && kernel == "DynamicQuant" &&
          equalsOrPads({whole[0], whole[1] * whole[2]}, r, pad));
}

bool inputsMatch(const std::string& kernel, const ScannedTensors& query, const ScannedTensors& row,
                 bool pad) {
  bool fits = query.size() == row.size();
  for (size_t place = 0; fits && place < row.size(); ++place) {
    const std::string dtypes = query[place].dtype + row[place].dtype;
    const bool mixesFloats = dtypes == "FLOATDT_BF16" || dtypes == "DT_BF16FLOAT";
    fits = (query[place].dtype == row[place].dtype ||
            (mixesFloats && isInGroup(kernel, relaxedKernels))) &&
           inputFits(kernel, place, query[place].shape, row[place].shape, pad);
  }
  return fits;
}

bool otherInputsAgree(const std::string& kernel, const ScannedTensors& query,
                      const ScannedTensors& row) {
  bool agree = std::ranges::equal(query, row, {}, &ScannedTensor::dtype, &ScannedTensor::dtype);
  for (size_t place = 1; agree && place < row.size(); ++place) {
    const Shape q = withoutBatch(query[place].shape);
    const Shape r = withoutBatch(row[place].shape);
    const bool isResidual =
        query[place].shape == query[0].shape && row[place].shape == row[0].shape;
    agree = q == r || (isInGroup(kernel, matmulKernels) ? isReverseOf(q, r) : isResidual) ||
            (isInGroup(kernel, flatKernels) && q.size() == 3 && Shape{q[0] * q[1], q[2]} == r);
  }
  return agree;
}

bool outputMatches(const Shape& output, const Shape& r, bool pad) {
  const Shape s = withoutBatch(output);
  const auto fits = [&](const Shape& form) {
    return equalsOrPads(form, r, pad) || equalsOrPads(form, withoutBatch(r), pad);
  };
  return fits(s) || (s.size() == 3 && r.size() == 2 && fits({s[0] * s[1], s[2]}));
}

/// What one row offers the query.
struct RowVerdict {
  bool matches = false;
  bool isCandidate = false;
  bool isScaled = false;
  double microseconds = 0;
  int64_t rowX = 0;
  int64_t queryX = 0;
};

RowVerdict verdictOnRow(const ReferenceLookup& lookup, const std::string& kernel, ScannedRow row,
                        bool pad, bool scale) {
  ScannedTensors query = lookup.query;
  query.resize(std::min(query.size(), lookup.inputCount));
  row.tensors.resize(std::min(row.tensors.size(), lookup.inputCount));
  RowVerdict verdict{.microseconds = row.microseconds};
  if (lookup.isElementwise) {
    std::map<std::string, double> widths{{"DT_BF16", 2}, {"FLOAT", 4}};
    verdict.isScaled = query[0].dtype != row.tensors[0].dtype;
    if (verdict.isScaled) {
      if (!scale || !widths.contains(query[0].dtype) || !widths.contains(row.tensors[0].dtype)) {
        return {};
      }
      verdict.microseconds *= widths[query[0].dtype] / widths[row.tensors[0].dtype];
    }
    verdict.matches = outputMatches(query[0].shape, row.tensors[0].shape, pad);
    verdict.isCandidate = true;
  } else {
    query = rewrittenFor(kernel, query, row.tensors.size());
    verdict.matches = inputsMatch(kernel, query, row.tensors, pad);
    verdict.isCandidate = otherInputsAgree(kernel, query, row.tensors);
  }

  Shape wanted = withoutBatch(query[0].shape, 3);
  Shape stored = withoutBatch(row.tensors[0].shape, wanted.size() + 1);
  verdict.queryX = std::exchange(wanted[0], 0);
  verdict.rowX = std::exchange(stored[0], 0);
  verdict.isCandidate &= wanted == stored;
  return verdict;
}

std::optional<std::string> matchInPass(const ReferenceLookup& lookup, bool pad, bool scale) {
  for (const auto& [kernel, rows] : lookup.tables) {
    for (size_t row = 0; row < rows.size(); ++row) {
      if (const RowVerdict found = verdictOnRow(lookup, kernel, rows[row], pad, scale);
          found.matches) {
        return fmt::format("MEASURED {:g} {} row {}{} @{}", found.microseconds, kernel, row,
                           pad ? " padded" : "", found.isScaled ? 0.9 : 1);
      }
    }
  }
  return std::nullopt;
}

/// The interpolation in one candidate set, or its range. Empty if the set is.
std::string answerInSet(const ReferenceLookup& lookup, const ScannedTable& table, bool scale) {
  std::map<int64_t, double> points;
  int64_t x = 0;
  bool isScaled = false;
  for (const ScannedRow& row : table.rows) {
    if (const RowVerdict found = verdictOnRow(lookup, table.kernel, row, false, scale);
        found.isCandidate) {
      points.emplace(found.rowX, found.microseconds);
      x = found.queryX;
      isScaled |= found.isScaled;
    }
  }
  if (points.empty()) {
    return {};
  }
  if (x < points.begin()->first || x > points.rbegin()->first) {
    return fmt::format("MISS out_of_range {} [{}, {}]", x, points.begin()->first,
                       points.rbegin()->first);
  }
  const auto [x0, y0] = *std::prev(points.upper_bound(x));
  const auto [x1, y1] = *points.lower_bound(x);
  const double t = x0 == x1 ? 0 : static_cast<double>(x - x0) / static_cast<double>(x1 - x0);
  return fmt::format("INTERPOLATED {:g} {} linear {} in [{}, {}] @{}", y0 + t * (y1 - y0),
                     table.kernel, x, x0, x1, isScaled ? 0.6 : 0.7);
}

}  // namespace

std::string ReferenceLookup::answer() const {
  for (const bool pad : {false, mayPad}) {
    for (const bool scale : {false, true}) {
      if (const std::optional<std::string> match = matchInPass(*this, pad, scale)) {
        return *match;
      }
    }
  }
  std::string firstMiss;
  for (const bool scale : {false, true}) {
    for (const ScannedTable& table : tables) {
      std::string found = answerInSet(*this, table, scale);
      if (found.starts_with("INTERPOLATED")) {
        return found;
      }
      firstMiss = firstMiss.empty() ? found : firstMiss;
    }
  }
  return firstMiss.empty() ? "MISS shape_mismatch" : firstMiss;
}

}  // namespace batchscope::test
