#include "engine/profiling/ascend.h"

#include <algorithm>
#include <array>

#include "engine/core/text.h"

namespace batchscope::profiling::ascend {
namespace {

using Operands = std::vector<Operand>;

bool isRope(std::string_view kernel) {
  return isAnyOf(kernel, {"ApplyRotaryPosEmb", "_triton_rope", "split_qkv_rmsnorm_rope_kernel"});
}

/// The kernel takes the key before the query, with tokens before heads.
Rewrite ropeRewrite(const Operands& inputs) {
  Operands taken{inputs[1], inputs[0]};
  for (Operand& input : taken) {
    if (input.shape.size() == 4) {
      std::swap(input.shape[1], input.shape[2]);
    }
  }
  for (size_t place = 2; inputs.size() >= 4 && place < 4; ++place) {
    Shape& angles = taken.emplace_back(inputs[place]).shape;
    if (angles.size() == 3) {
      angles.insert(angles.begin() + 2, 1);
    }
  }
  return {taken, 2, INT64_MAX};
}

/// The kernel takes gate and value side by side, in one tensor.
std::optional<Rewrite> swiGluRewrite(const Operands& inputs) {
  const Sizes gate = core(inputs[0].shape);
  const Sizes value = core(inputs[1].shape);
  if (inputs[0].dtype != inputs[1].dtype ||
      !areEqual(gate.first(gate.size() - 1), value.first(value.size() - 1))) {
    return std::nullopt;
  }
  Shape joined(gate.begin(), gate.end());
  joined.back() += value.back();
  return Rewrite{{{joined, inputs[0].dtype}}, 1, 1};
}

/// The kernel takes the caches of keys and of values apart.
std::optional<Rewrite> cacheRewrite(const Operands& inputs) {
  const Shape& caches = inputs[2].shape;
  if (inputs[0].shape.size() != 2 || inputs[1].shape.size() != 2 || caches.size() < 2 ||
      caches[0] != 2) {
    return std::nullopt;
  }
  const auto withOneHead = [](const Operand& input) {
    return Operand{{input.shape[0], 1, input.shape[1]}, input.dtype};
  };
  const Operand cache{{caches.begin() + 1, caches.end()}, inputs[2].dtype};
  return Rewrite{{withOneHead(inputs[0]), withOneHead(inputs[1]), cache, cache, inputs[3]}, 5, 5};
}

OpPart computePart(std::vector<std::string> kernels, const std::vector<Shape>& shapes,
                   std::string_view dtype) {
  ComputeNeed need{.inputCount = std::ssize(shapes)};
  for (const Shape& shape : shapes) {
    need.inputs.push_back({shape, std::string(dtype)});
  }
  return {std::move(kernels), need};
}

OpPart attentionPart(const Query& query, QShape q, int64_t sparseMode, int64_t keyHeads) {
  return {{std::string(attentionKernel)},
          AttentionNeed{q, inputAt(query, 0).asOperand().dtype, meanLengthOf(query), sparseMode,
                        keyHeads}};
}

/// Returns the parts for the projections and the cache write that come before latent attention.
std::vector<OpPart> mlapoParts(const Query& query, bool isQuantised) {
  const QueryTensor& hidden = inputAt(query, 0, 2);
  const int64_t tokens = hidden.shape[0];
  const int64_t queryRank = inputAt(query, 1, 2).shape[0];
  const Shape& queryUp = inputAt(query, 2, 2).shape;
  const int64_t cacheWidth = inputAt(query, 3, 2).shape[0];

  const std::string matmul = isQuantised ? "QuantBatchMatmulV3" : "MatMulV2";
  const std::string_view dtype = isQuantised ? "INT8" : hidden.dtype->inTables;
  return {
      computePart({matmul}, {hidden.shape, {queryRank + cacheWidth, hidden.shape[1]}}, dtype),
      computePart({matmul}, {{tokens, queryRank}, queryUp}, dtype),
      computePart({"KvRmsNormRopeCache"}, {{tokens, 1, 1, cacheWidth}}, hidden.dtype->inTables)};
}

std::vector<OpPart> latentDecodeParts(const Query& query, bool isQuantised) {
  const QueryTensor& q = inputAt(query, 0, 3);
  const int64_t tokens = q.shape[0];
  const int64_t heads = q.shape[1];
  const Shape& keyUp = inputAt(query, 2, 3).shape;
  const Shape& valueUp = inputAt(query, 3, 3).shape;
  const int64_t latent = keyUp[2];

  using Names = std::vector<std::string>;
  const Names absorbing =
      isQuantised ? Names{"QuantBatchMatmulV3"} : Names{"BatchMatMulV2", "BatchMatMulNd"};
  return {
      computePart(absorbing, {{heads, tokens, keyUp[1]}, keyUp}, q.dtype->inTables),
      attentionPart(query, {std::ssize(query.seqLens), heads, latent}, 0, 1),
      computePart({"TransposeBatchMatMul"}, {{heads, tokens, latent}, valueUp}, q.dtype->inTables)};
}

std::vector<OpPart> latentPrefillParts(const Query& query) {
  const QueryTensor& q = inputAt(query, 0, 3);
  const Shape& cache = inputAt(query, 1).shape;
  const Shape& up = inputAt(query, 4, 2).shape;
  if (cache.empty() || q.shape[2] + up[0] <= cache.back()) {
    throw InvalidQuery{
        "a cache as input 1, whose last size is the latent rank plus the rotary size"};
  }
  return {computePart({"MatMulV2"}, {{q.shape[0], up[0]}, up}, q.dtype->inTables),
          attentionPart(query, {q.shape[0], q.shape[1], q.shape[2] - cache.back() + up[0]},
                        causalSparseMode, q.shape[1])};
}

std::vector<OpPart> latentAttentionParts(const Query& query, bool isQuantised) {
  const bool isPrefill =
      std::ranges::any_of(query.queryLens, [](int64_t length) { return length > 1; });
  return isPrefill ? latentPrefillParts(query) : latentDecodeParts(query, isQuantised);
}

struct Recipe {
  std::string_view op;
  std::vector<OpPart> (*parts)(const Query& query, bool isQuantised);
  bool isQuantised;
  std::string_view exampleInputs;
};

constexpr std::string_view mlapoExample = "128,7168; 1536,7168; 3072,1536; 576,7168";
constexpr std::string_view latentExample =
    "8,16,192; 1024,128,576; 16,128,512; 16,512,128; 512,4096";

constexpr std::array<Recipe, 4> recipes{{
    {"tensor_cast.mlapo.default", mlapoParts, false, mlapoExample},
    {"tensor_cast.mlapo_quant.default", mlapoParts, true, mlapoExample},
    {"tensor_cast.multihead_latent_attention.default", latentAttentionParts, false, latentExample},
    {"tensor_cast.multihead_latent_attention_quant.default", latentAttentionParts, true,
     latentExample},
}};

const Recipe& recipeOf(std::string_view op) {
  return recipes.at(std::ranges::find(recipes, op, &Recipe::op) - recipes.begin());
}

}  // namespace

bool Traits::dtypesAgree(std::string_view a, std::string_view b) const {
  return a == b ||
         (mixesFloats && isAnyOf(a, {"DT_BF16", "FLOAT"}) && isAnyOf(b, {"DT_BF16", "FLOAT"}));
}

Traits traitsOf(std::string_view kernel) {
  const bool foldsBack = isAnyOf(kernel, {"AscendQuantV2", "DynamicQuant"});
  return {
      .isMatmul = isAnyOf(kernel, {"MatMul", "MatMulV2", "MatMulV3", "MatMulCommon",
                                   "QuantBatchMatmulV3", "BatchMatMulV2", "TransposeBatchMatMul"}),
      .mixesFloats = isRope(kernel) || isAnyOf(kernel, {"MatMulV2", "PadV3", "PadV3AiCore"}),
      .foldsFront = foldsBack || isAnyOf(kernel, {"RmsNorm", "AddRmsNorm", "AddRmsNormBias",
                                                  "DispatchFFNCombine"}),
      .foldsBack = foldsBack};
}

std::optional<Rewrite> rewriteFor(std::string_view kernel, const Operands& inputs) {
  if (isRope(kernel) && inputs.size() >= 2) {
    return ropeRewrite(inputs);
  }
  if (kernel == "SwiGlu" && inputs.size() == 2) {
    return swiGluRewrite(inputs);
  }
  if (isAnyOf(kernel, {"ReshapeAndCacheNdKernel", "reshape_and_cache_200000000"}) &&
      inputs.size() == 4) {
    return cacheRewrite(inputs);
  }
  return std::nullopt;
}

bool undoBlocking(Operand& input) {
  if (input.format != "FRACTAL_NZ") {
    return true;
  }
  if (input.shape.size() < 4) {
    return false;
  }
  const Shape blocks(input.shape.end() - 4, input.shape.end());
  input.shape.erase(input.shape.end() - 4, input.shape.end());
  input.shape.push_back(times(blocks[0], blocks[3]));
  input.shape.push_back(times(blocks[1], blocks[2]));
  return true;
}

std::optional<std::string> layoutOfRank(size_t rank) {
  if (rank == 2) {
    return std::nullopt;
  }
  return rank == 3 ? "TND" : "BNSD_NBSD";
}

bool hasRecipe(std::string_view op) {
  return std::ranges::count(recipes, op, &Recipe::op) > 0;
}

std::vector<OpPart> partsByRecipe(std::string_view op, const Query& query) {
  return recipeOf(op).parts(query, recipeOf(op).isQuantised);
}

std::string_view exampleInputsOf(std::string_view op) {
  return recipeOf(op).exampleInputs;
}

}  // namespace batchscope::profiling::ascend
