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
  bool isMatmul = false;     ///< Its weights may be stored transposed.
  bool mixesFloats = false;  ///< It may have been measured in bfloat16 or in float32.
  bool foldsFront = false;   ///< The shape (a, b, c) may be stored as (a * b, c).
  bool foldsBack = false;    ///< The shape (a, b, c) may be stored as (a, b * c).

  bool dtypesAgree(std::string_view a, std::string_view b) const;
};

Traits traitsOf(std::string_view kernel);

/// A query's inputs in the form in which the kernel gets them. It applies to the rows that have
/// from `leastRowInputs` to `mostRowInputs` inputs.
struct Rewrite {
  std::vector<Operand> inputs;
  int64_t leastRowInputs = 0;
  int64_t mostRowInputs = 0;

  bool isFor(int64_t rowInputs) const {
    return rowInputs >= leastRowInputs && rowInputs <= mostRowInputs;
  }
};

std::optional<Rewrite> rewriteFor(std::string_view kernel, const std::vector<Operand>& inputs);

/// Gives an input in the blocked format FRACTAL_NZ its plain shape. Returns false if its rank is
/// too low.
bool undoBlocking(Operand& input);

/// Returns what the layout column must say for a Q of that rank, or nothing if any layout will do.
std::optional<std::string> layoutOfRank(size_t rank);

bool hasRecipe(std::string_view op);

/// Splits a query into the look-ups of its op's built-in recipe. Throws InvalidQuery.
std::vector<OpPart> partsByRecipe(std::string_view op, const Query& query);

/// Returns example inputs that the op's recipe can read, as a TypedQuery takes them.
std::string_view exampleInputsOf(std::string_view op);

}  // namespace batchscope::profiling::ascend
