#include "engine/packing/replacements.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/packing/declarations.h"
#include "engine/packing/placement.h"

namespace batchscope::packing {
namespace {

using intake::Field;
using Lengths = std::vector<int64_t>;

Lengths storedLengths(const Context& context, const Field& field) {
  const Tensor& tensor = *field.tensor();
  if (tensor.size() == 0) {
    return {};
  }
  requireIntegers(field);
  if (tensor.rank() > 1 && std::ranges::count(tensor.shape(), 1) < tensor.rank() - 1) {
    fail("{} has the shape {}, and should be a flat list: one length for each placeholder.",
         field.origin, shapeText(tensor.shape()));
  }
  const HostArray<int64_t> lengths = context.integersOnHost(tensor);
  return {lengths.begin(), lengths.end()};
}

Replacements fromLengths(std::string origin, const Lengths& lengths) {
  HostArray<int64_t> offsets(std::ssize(lengths) + 1);
  offsets[0] = 0;
  for (int64_t which = 0; which < std::ssize(lengths); ++which) {
    const int64_t length = lengths[which];
    if (length < 0) {
      fail("{}[{}] is {}, and a length cannot be negative.", origin, which, length);
    }
    if (length > maxSlots - offsets[which]) {
      fail("{}[{}] is {}, which takes the batch past the {} slots that int32 offsets reach.",
           origin, which, length, maxSlots);
    }
    offsets[which + 1] = offsets[which] + length;
  }
  return {std::move(origin), offsets, offsets};
}

/// An empty plain list has neither a dtype nor a width, so it fits any embeddings. A list of empty
/// lists has rows, and does not.
void requireSameVectors(const Field& vectors, const Field& embeds) {
  const Tensor& tensor = *vectors.tensor();
  if (tensor.isPlainList() && tensor.shape() == Shape{0}) {
    return;
  }
  const int64_t width = embeds.tensor()->shape().back();
  if (tensor.rank() < 2 || tensor.shape().back() != width) {
    fail("{} has the shape {}, but the vectors of {} have H = {}. Both need the same width.",
         vectors.origin, shapeText(tensor.shape()), embeds.origin, width);
  }
  if (tensor.dtype() != embeds.tensor()->dtype()) {
    fail("{} is {}, but {} is {}. Cast both to one dtype.", vectors.origin, nameOf(tensor.dtype()),
         embeds.origin, nameOf(embeds.tensor()->dtype()));
  }
}

/// Reads replacements that are stored as the list `replacements.0`, `replacements.1` and so on.
Replacements fromList(const std::vector<const Field*>& items, const Field* embeds) {
  Lengths lengths;
  std::vector<Tensor> parts;
  for (const Field* item : items) {
    const Tensor& tensor = *item->tensor();
    if (tensor.rank() != 2 && tensor.shape() != Shape{0}) {
      fail("{} has the shape {}, and should be [length, H].", item->origin,
           shapeText(tensor.shape()));
    }
    if (embeds != nullptr) {
      requireSameVectors(*item, *embeds);
    }
    lengths.push_back(tensor.shape().front());
    parts.push_back(tensor);
  }

  Replacements replacements =
      fromLengths(std::string(names::parentOf(items.front()->origin)), lengths);
  if (embeds != nullptr) {
    replacements.vectors = concatenate(std::move(parts), embeds->tensor()->dtype(),
                                       {replacements.frames(), embeds->tensor()->shape().back()});
  }
  return replacements;
}

/// Finds the replacements in vectors of shape [K, W, H], where only the first length[k] rows of
/// block k count.
void placeInBlocks(Replacements& replacements, const Field& vectors) {
  const Shape& shape = vectors.tensor()->shape();
  if (shape[0] != replacements.count()) {
    fail("{} has {} blocks, but {} has {} lengths.", vectors.origin, shape[0], replacements.origin,
         replacements.count());
  }
  replacements.firstRows = HostArray<int64_t>(replacements.count());
  for (int64_t which = 0; which < replacements.count(); ++which) {
    const int64_t length = replacements.offsets[which + 1] - replacements.offsets[which];
    if (length > shape[1]) {
      fail("{}[{}] is {}, but the blocks of {} have only {} rows.", replacements.origin, which,
           length, vectors.origin, shape[1]);
    }
    replacements.firstRows[which] = which * shape[1];
  }
}

void attachVectors(Replacements& replacements, const Field& vectors, const Field& embeds) {
  requireSameVectors(vectors, embeds);
  const Tensor& tensor = *vectors.tensor();
  if (tensor.rank() == 3) {
    placeInBlocks(replacements, vectors);
  } else if (tensor.rank() > 3) {
    fail("{} has the shape {}, and should be [rows, H] or [K, W, H].", vectors.origin,
         shapeText(tensor.shape()));
  } else if (tensor.shape().front() != replacements.frames()) {
    fail("{} has {} rows, but the lengths in {} add up to {}.", vectors.origin,
         tensor.shape().front(), replacements.origin, replacements.frames());
  }
  if (replacements.frames() > 0) {
    replacements.vectors = tensor;
  }
}

/// Returns the lengths of replacements that have no tensor of lengths. A plain list whose items
/// happen to be equally long was read as one [K, W, H] tensor, and still means a list.
Lengths impliedLengths(const Field& vectors) {
  const Tensor& tensor = *vectors.tensor();
  if (tensor.isPlainList() && tensor.rank() == 3) {
    return Lengths(tensor.shape()[0], tensor.shape()[1]);
  }
  if (tensor.size() > 0) {
    fail(
        "{} has no lengths. Add replacement_lens, with one for each placeholder, or name it with "
        "--map.",
        vectors.origin);
  }
  return {};
}

}  // namespace

void requireIntegers(const Field& field) {
  if (!isInteger(field.tensor()->dtype())) {
    fail("{} is {}, and must hold integers. Cast it, or name another tensor with --map.",
         field.origin, nameOf(field.tensor()->dtype()));
  }
}

Replacements readReplacements(const Context& context, const intake::Batch& batch,
                              const Field* embeds) {
  const Field* lengths = batch.find(replacementLengthsRole);
  const Field* vectors = batch.find(replacementsRole);
  const std::vector<const Field*> items = batch.findList(replacementsRole);

  Replacements replacements = fromLengths("", {});
  if (lengths != nullptr) {
    replacements = fromLengths(lengths->origin, storedLengths(context, *lengths));
  }
  if (vectors == nullptr && !items.empty()) {
    Replacements listed = fromList(items, embeds);
    if (lengths != nullptr && !std::ranges::equal(listed.offsets, replacements.offsets)) {
      fail("the lengths in {} are not those of the tensors in {}. Dump only one of the two.",
           lengths->origin, listed.origin);
    }
    return listed;
  }
  if (lengths == nullptr && vectors != nullptr) {
    replacements = fromLengths(vectors->origin, impliedLengths(*vectors));
  }

  if (embeds != nullptr && vectors != nullptr) {
    attachVectors(replacements, *vectors, *embeds);
  } else if (embeds != nullptr && replacements.frames() > 0) {
    fail("has {} and {}, but no replacements to splice in. Dump them too, or name them with --map.",
         embeds->origin, replacements.origin);
  }
  return replacements;
}

}  // namespace batchscope::packing
