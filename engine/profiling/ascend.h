#pragma once

// All that is particular to Ascend's kernels and to the ops of msmodeling: groups, rewrites and
// recipes. The look-up itself names no kernel.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/profiling/queries/needs.h"

namespace batchscope::profiling::ascend {

inline constexpr std::string_view attentionKernel = "FusedInferAttentionScore";
inline constexpr std::string_view reduceScatterOp = "tensor_cast.reduce_scatter.default";
inline constexpr int64_t causalSparseMode = 3;

inline bool isCommunication(std::string_view kernel) {
  return kernel.starts_with("hcom_");
}

/// In what ways a kernel's rows may differ from a query that they fit.
struct Traits {
  bool isMatmul = false;     ///< weights may be stored transposed
  bool mixesFloats = false;  ///< it may have been measured in bfloat16 or in float32
  bool foldsFront = false;   ///< (a, b, c) may be stored as (a * b, c)
  bool foldsBack = false;    ///< or as (a, b * c)

  bool dtypesAgree(std::string_view a, std::string_view b) const;
};

Traits traitsOf(std::string_view kernel);

/// A query's inputs as the kernel gets them, for the rows that have so many inputs.
struct Rewrite {
  std::vector<Operand> inputs;
  int64_t leastRowInputs = 0;
  int64_t mostRowInputs = 0;

  bool isFor(int64_t rowInputs) const {
    return rowInputs >= leastRowInputs && rowInputs <= mostRowInputs;
  }
};

std::optional<Rewrite> rewriteFor(std::string_view kernel, const std::vector<Operand>& inputs);

/// Gives an input in the blocked format FRACTAL_NZ its plain shape. False if its rank is too low.
bool undoBlocking(Operand& input);

/// What the layout column must say for a Q of that rank, if anything.
std::optional<std::string> layoutOfRank(size_t rank);

bool hasRecipe(std::string_view op);

/// Throws InvalidQuery.
std::vector<OpPart> partsByRecipe(std::string_view op, const Query& query);

/// Inputs that the op's recipe can read, as a TypedQuery takes them.
std::string_view exampleInputsOf(std::string_view op);

}  // namespace batchscope::profiling::ascend
