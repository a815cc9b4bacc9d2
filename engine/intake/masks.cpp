#include "engine/intake/masks.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/memory.h"
#include "engine/core/names.h"
#include "engine/intake/roles.h"
#include "engine/intake/rows.h"
#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"
#include "kernels/intake/square_mask.h"

namespace batchscope::intake {
namespace {

/// Returns whether a mask really holds offsets, which Qwen's flattening collator stores under that
/// name.
bool holdsOffsets(const Context& context, const Tensor& mask, const Shape& rows) {
  if (rows[0] != 1 || rows[1] <= 1 || mask.rank() != 1 || mask.size() < 2 ||
      !isInteger(mask.dtype())) {
    return false;
  }
  const HostArray<int64_t> values = context.integersOnHost(mask);
  return values[0] == 0 && values[values.size() - 1] == rows[1] && std::ranges::is_sorted(values);
}

/// Returns the mask as [1 or R, H, S, K], if it has an entry for each pair of slots. Only a mask of
/// rank 4 may have more keys than slots.
std::optional<Tensor> asSquares(const Tensor& mask, const Shape& rows) {
  Shape shape = mask.shape();
  if (shape.size() == 2 && shape != rows) {
    shape.insert(shape.begin(), 1);
  }
  if (shape.size() == 3) {
    shape.insert(shape.begin() + 1, 1);
  }
  const bool isSquare = shape.size() == 4 && mask.size() > 0 && rows[0] > 0 &&
                        (shape[0] == rows[0] || shape[0] == 1) && shape[2] == rows[1] &&
                        (shape[3] == rows[1] || (mask.rank() == 4 && shape[3] > rows[1]));
  return isSquare ? std::optional(mask.reshaped(shape)) : std::nullopt;
}

/// transformers gives models with several kinds of layer a dict with a mask for each kind.
void takeMaskOfDict(Batch& batch) {
  Field* taken = nullptr;
  for (Field& field : batch.fields) {
    if (field.tensor() != nullptr && roles::attentionMask.goesBy(names::parentOf(field.name)) &&
        field.name.ends_with("_attention") &&
        (taken == nullptr || field.name.ends_with(".full_attention"))) {
      taken = &field;
    }
  }
  if (taken != nullptr) {
    taken->name.resize(names::parentOf(taken->name).size());
  }
}

/// Returns the least of a tensor's values, if the batch has it.
std::optional<int64_t> leastOf(const Context& context, const Field* field) {
  if (field == nullptr || field->tensor()->size() == 0) {
    return std::nullopt;
  }
  return reduce(context.device, context.loadWholeNumbers(*field->tensor()), Reduction::Min);
}

/// Returns whether the model is also given a cache or a tuned prefix, whose `cached` slots the mask
/// covers before those of the ids. A step of generation has no labels and no loss mask.
bool followsCache(const Context& context, const Batch& batch, int64_t cached) {
  const auto isOfCache = [](const Field& field) {
    return field.name.find("past_key_values") != std::string::npos ||
           field.roleName() == "cache_position";
  };
  const bool trains =
      batch.find(roles::labels) != nullptr || batch.find(roles::lossMask) != nullptr;
  return !trains || std::ranges::any_of(batch.fields, isOfCache) ||
         leastOf(context, batch.find(roles::positions)) == cached;
}

Tensor headOf(const Tensor& mask, int64_t head) {
  const Shape& shape = mask.shape();
  if (shape[1] == 1) {
    return mask;
  }
  const int64_t square = shape[2] * shape[3];
  std::vector<Tensor> squares;
  squares.reserve(shape[0]);
  for (int64_t row = 0; row < shape[0]; ++row) {
    squares.push_back(mask.part((row * shape[1] + head) * square, square));
  }
  return concatenate(std::move(squares), mask.dtype(), {shape[0] * square});
}

/// Stores a square mask in the batch, and puts the 0/1 mask that it amounts to in its field. A slot
/// sees another if it does so in any head.
void takeSquareMask(const Context& context, Batch& batch, Field& mask, const Tensor& squares,
                    const Shape& shape, int64_t firstKey) {
  Device& device = context.device;
  const Shape rows = asRows(shape);
  const int64_t heads = squares.shape()[1];
  requireMemory(squares.size() / heads, 2 + sizeOf(squares.dtype()), "reading the square mask");
  SquareReading reading;
  for (int64_t head = 0; head < heads; ++head) {
    context.progress.report("Reading the square mask",
                            static_cast<double>(head) / static_cast<double>(heads));
    reading = readSquareMask(device, context.load(headOf(squares, head)),
                             {rows[1], squares.shape()[3], firstKey}, reading.sees);
  }
  const Buffer<const uint8_t> attending =
      flagAttending(device, evenRows(device, rows[0], rows[1]), reading.sees, rows[1]);

  batch.squareMask = {mask.origin, rows[1], reading.sees.download(device),
                      reading.holdsFlags && isFloat(squares.dtype()) && mask.tensor()->rank() == 4,
                      reading.isInverted};
  batch.maskWasMade = true;
  batch.notes.push_back(fmt::format("read padding off the square {}{}", mask.origin,
                                    reading.isInverted ? ", taking true for hidden" : ""));
  mask.content = Tensor(DType::Bool, shape, attending.download(device));
}

/// Returns the key of a square mask that stands for the first slot of the ids. It returns nothing
/// if that is not known, as in a context-parallel shard, whose mask has the keys of all ranks.
std::optional<int64_t> firstKeyOf(const Context& context, const Batch& batch,
                                  const Shape& squares) {
  const int64_t spare = squares[3] - squares[2];
  const std::optional<int64_t> stated = leastOf(context, batch.find("cache_position"));
  if (spare == 0) {
    return 0;
  }
  if (stated) {
    return *stated >= 0 && *stated <= spare ? stated : std::nullopt;
  }
  const bool isFirstStep = batch.find(roles::labels) == nullptr && squares[2] > 1 &&
                           leastOf(context, batch.find(roles::positions)) == 0;
  return isFirstStep ? std::optional<int64_t>(0) : std::nullopt;
}

void keepLastColumns(const Context& context, Batch& batch, Field& mask, const Shape& rows) {
  Device& device = context.device;
  const int64_t cached = mask.tensor()->shape()[1] - rows[1];
  batch.notes.push_back(
      fmt::format("took the first {} columns of {} for those of a cache", cached, mask.origin));
  mask.content = Tensor(DType::Int64, rows,
                        alignColumns(device, evenRows(device, rows[0], rows[1]),
                                     context.loadWholeNumbers(*mask.tensor()), -cached)
                            .download(device));
}

}  // namespace

bool isDummyMask(const Tensor& mask, const Shape& rows) {
  return asRows(mask.shape()) != rows &&
         (mask.size() == 0 || (mask.rank() <= 1 && (mask.size() == 1 || mask.size() == rows[0])));
}

void interpretMask(const Context& context, Batch& batch) {
  if (batch.find(roles::attentionMask) == nullptr) {
    takeMaskOfDict(batch);
  }
  const Field* found = batch.find(roles::attentionMask);
  if (found == nullptr) {
    return;
  }
  const Field* ids = batch.find(roles::ids);
  const Field* shaper = ids != nullptr ? ids : batch.find(roles::labels);
  if (shaper == nullptr || asRows(shaper->tensor()->shape()).size() != 2) {
    return;
  }
  const Shape shape = shaper->tensor()->shape();
  const auto mask = batch.fields.begin() + (found - batch.fields.data());

  const Shape rows = asRows(shape);
  const Shape own = mask->tensor()->shape();
  const auto setAside = [&](std::string problem) {
    batch.defects.push_back(
        {.origin = mask->origin, .problem = std::move(problem), .isCertain = false});
    batch.fields.erase(mask);
  };
  if (const std::optional<Tensor> squares = asSquares(*mask->tensor(), rows)) {
    if (const std::optional<int64_t> firstKey = firstKeyOf(context, batch, squares->shape())) {
      takeSquareMask(context, batch, *mask, *squares, shape, *firstKey);
    } else if (batch.find(roles::labels) != nullptr && batch.find(roles::positions) == nullptr) {
      setAside(fmt::format("{} has the shape {}, and nothing says which of its keys are the ids",
                           mask->origin, shapeText(own)));
    } else {
      batch.leftOut.push_back(mask->asLeftOut());
      batch.fields.erase(mask);
    }
  } else if (holdsOffsets(context, *mask->tensor(), rows)) {
    batch.notes.push_back(fmt::format("{} holds offsets, and is no mask", mask->origin));
    if (batch.find(roles::offsets) != nullptr) {
      batch.fields.erase(mask);
    } else {
      mask->name = "cu_seq_lens_q";
    }
  } else if (isDummyMask(*mask->tensor(), rows)) {
    batch.notes.push_back(fmt::format("{} is a dummy, and no mask", mask->origin));
    batch.fields.erase(mask);
  } else if (ids != nullptr && own.size() == 2 && own[0] == rows[0] && own[1] > rows[1]) {
    // Otherwise the mask is too wide, and a rule says so.
    if (rows[1] > 0 && followsCache(context, batch, own[1] - rows[1])) {
      keepLastColumns(context, batch, *mask, rows);
    }
  } else if (ids != nullptr && own.size() > 2 && own.back() == rows[1]) {
    setAside(fmt::format("{} has the shape {}, which is neither that of the ids nor square",
                         mask->origin, shapeText(own)));
  }
}

}  // namespace batchscope::intake
