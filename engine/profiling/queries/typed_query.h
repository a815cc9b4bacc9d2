#pragma once

// A query as people type it into a form.

#include <string>
#include <vector>

#include "engine/profiling/loading/mapping.h"
#include "engine/profiling/queries/query.h"

namespace batchscope::profiling {

struct TypedQuery {
  using Field = std::string TypedQuery::*;

  static TypedQuery of(const Query& query);

  /// Throws Error, naming the field.
  Query parse() const;

  std::string op;
  std::string dtype = "bfloat16";  ///< It applies to the tensors that name no dtype.
  std::string inputs;              ///< It is a text such as "128,4096; none; 4096 float32".
  std::string output;
  std::string seqLens;  ///< It is a text such as "1000, 2000", or "0-7" for a run of numbers.
  std::string queryLens;
  std::string rankGroup;
  std::string tier;
  std::string epSize;

  bool operator==(const TypedQuery&) const = default;
};

/// Returns the fields that an op's mode reads, besides its name and dtype.
std::vector<TypedQuery::Field> fieldsFor(const OpEntry& entry);

}  // namespace batchscope::profiling
