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

/// "How long does this op take?" Each mode reads only what it needs.
struct Query {
  std::string op;
  std::vector<std::optional<QueryTensor>> inputs;
  std::optional<QueryTensor> output;
  std::vector<int64_t> seqLens;
  std::vector<int64_t> queryLens;
  std::vector<int64_t> rankGroup;
  std::optional<int64_t> tier;
  std::optional<int64_t> epSize;

  /// The op as a mapping names it.
  std::string_view mappedOp() const;
};

/// A file of queries that holds this one.
std::string queryFileOf(const Query& query);

/// Throws Error, naming the file and the query.
std::vector<Query> readQueries(const std::string& path, const Settings& settings,
                               Progress& progress);

}  // namespace batchscope::profiling
