#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/core/settings.h"
#include "engine/profiling/shapes.h"

namespace batchscope::profiling {

struct QueryTensor {
  Shape shape;
  const QueryDtype* dtype = nullptr;

  Operand asOperand() const { return {shape, std::string(dtype->inTables)}; }
};

/// A query asks how long an op takes. Each mode reads only the fields that it needs.
struct Query {
  std::string op;
  std::vector<std::optional<QueryTensor>> inputs;
  std::optional<QueryTensor> output;
  std::vector<int64_t> seqLens;
  std::vector<int64_t> queryLens;
  std::vector<int64_t> rankGroup;
  std::optional<int64_t> tier;
  std::optional<int64_t> epSize;

  /// Returns the op's name as a mapping spells it.
  std::string_view mappedOp() const;
};

/// Returns the text of a file of queries that holds only this one.
std::string queryFileOf(const Query& query);

/// Throws Error, naming the file and the query.
std::vector<Query> readQueries(const std::string& path, const Settings& settings,
                               Progress& progress);

}  // namespace batchscope::profiling
