#include "engine/packing/pack_input.h"

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/intake/labels.h"
#include "engine/packing/declarations.h"
#include "engine/packing/placement.h"
#include "kernels/common/rows.h"

namespace batchscope::packing {
namespace {

using intake::Batch;
using intake::Field;

/// Whether a name is that of an item of the list `wanted`, or of an item of one of its items.
bool isWithinList(std::string_view name, std::string_view wanted) {
  for (; names::isIndex(names::lastPart(name)); name = names::parentOf(name)) {
    if (names::endsIn(names::parentOf(name), wanted)) {
      return true;
    }
  }
  return false;
}

/// A role's tensor that is there but cannot be used must not pass for one that is absent.
const Field* findUsable(const Batch& batch, const intake::Role& role) {
  if (const Field* field = batch.find(role)) {
    return field;
  }
  for (const std::string_view wanted : role.names) {
    for (const Field& field : batch.fields) {
      if (field.skipped() != nullptr && names::endsIn(field.name, wanted)) {
        fail("{} cannot be read: {}.", field.origin, field.skipped()->reason);
      }
      if (isWithinList(field.name, wanted)) {
        fail("{} is a list whose rows do not fit the ids, or hold more than numbers (see {}).",
             wanted, field.origin);
      }
    }
  }
  return nullptr;
}

const Field& checkedIds(const Batch& batch) {
  const Field* ids = findUsable(batch, intake::roles::ids);
  if (ids == nullptr) {
    fail("has no input_ids. Its tensors are: {}. Name the ids with --map input_ids=NAME.",
         batch.tensorList());
  }
  const Tensor& tensor = *ids->tensor();
  if (tensor.size() == 0) {
    fail("the batch is empty: {} has the shape {}. Dump a batch that has tokens.", ids->origin,
         shapeText(tensor.shape()));
  }
  if (tensor.rank() != 1 && tensor.rank() != 2) {
    fail("{} has the shape {}, and should be [B, S] or flat.", ids->origin,
         shapeText(tensor.shape()));
  }
  if (tensor.size() > maxSlots) {
    fail("{} has {} tokens, and int32 offsets reach only {}. Split the batch.", ids->origin,
         tensor.size(), maxSlots);
  }
  requireIntegers(*ids);
  return *ids;
}

const Tensor& shapedAsIds(const Field& field, const NamedTensor& ids) {
  if (field.tensor()->shape() != ids.tensor.shape()) {
    fail("{} has the shape {}, but {} has {}. They must be the same.", field.origin,
         shapeText(field.tensor()->shape()), ids.name, shapeText(ids.tensor.shape()));
  }
  return *field.tensor();
}

HostArray<int64_t> checkedTextOffsets(const Context& context, const Field& field,
                                      const NamedTensor& ids) {
  requireIntegers(field);
  const int64_t tokens = ids.tensor.size();
  if (field.tensor()->rank() != 1 || field.tensor()->size() < 2) {
    fail("{} has the shape {}, and should list B + 1 offsets, from 0 to {}.", field.origin,
         shapeText(field.tensor()->shape()), tokens);
  }
  HostArray<int64_t> offsets = context.integersOnHost(*field.tensor());
  const int64_t last = offsets[offsets.size() - 1];
  if (offsets[0] != 0 || last != tokens) {
    fail("{} runs from {} to {}, and should run from 0 to {}, the length of {}.", field.origin,
         offsets[0], last, tokens, ids.name);
  }
  for (int64_t index = 1; index < offsets.size(); ++index) {
    if (offsets[index] <= offsets[index - 1]) {
      fail("{} must rise strictly, but entry {} is {} after {}.", field.origin, index,
           offsets[index], offsets[index - 1]);
    }
  }
  return offsets;
}

void readRows(const Context& context, const Batch& batch, PackInput& input) {
  const Shape& shape = input.ids.tensor.shape();
  const Field* offsets = findUsable(batch, textOffsetsRole);
  const bool isFlat = shape.size() == 1 || shape.front() == 1;
  if (offsets != nullptr && isFlat) {
    input.rowOffsets = checkedTextOffsets(context, *offsets, input.ids);
    input.rowsWereCut = true;
    return;
  }
  if (offsets != nullptr) {
    input.notes.push_back(fmt::format("{} is not used, since the ids have rows", offsets->origin));
  }
  input.rowOffsets = evenOffsets(isFlat ? 1 : shape.front(), shape.back());
}

void readTargets(const Context& context, const Batch& batch, PackInput& input) {
  if (const Field* mask = findUsable(batch, intake::roles::lossMask)) {
    input.lossMask = shapedAsIds(*mask, input.ids);
  }
  if (const Field* targets = findUsable(batch, targetsRole)) {
    input.targets = shapedAsIds(*targets, input.ids);
    requireIntegers(*targets);
  } else if (const auto mask =
                 intake::maskToDeriveLabels(context, batch, input.ids.tensor.shape())) {
    input.lossMask = *mask->tensor();
    input.notes.push_back("labels derived from " + mask->origin);
  } else {
    input.notes.emplace_back("every id is a target, since no unshifted labels or mask fit the ids");
  }
}

void readUnpadding(const Batch& batch, PackInput& input) {
  const Field* mask = batch.find(intake::roles::attentionMask);
  input.hasAttentionMask = mask != nullptr && mask->tensor()->shape() == input.ids.tensor.shape();

  const std::string mode = batch.settings.text(unpadOption);
  if (mode == "mask" && mask == nullptr) {
    fail("--unpad mask needs an attention_mask. Dump it, name it with --map, or use --unpad left.");
  }
  if (mask != nullptr && !input.hasAttentionMask) {
    input.notes.push_back(
        fmt::format("{} is not used, since it has not the shape of the ids", mask->origin));
  }
  if (mode == "mask" || (mode.empty() && input.hasAttentionMask)) {
    input.keepMask = shapedAsIds(*mask, input.ids);
    input.notes.push_back("unpadded by " + mask->origin);
  } else if (!input.padId) {
    input.notes.emplace_back("no pad id is set, so padding was neither removed nor checked");
  }
}

const Field* findEmbeds(const Batch& batch, const NamedTensor& ids) {
  const Field* embeds = findUsable(batch, embedsRole);
  if (embeds == nullptr) {
    return nullptr;
  }
  const Shape& shape = embeds->tensor()->shape();
  if (shape.empty() || Shape(shape.begin(), shape.end() - 1) != ids.tensor.shape()) {
    fail("{} has the shape {}, but {} has {}. It needs that shape and one more axis, H.",
         embeds->origin, shapeText(shape), ids.name, shapeText(ids.tensor.shape()));
  }
  return embeds;
}

}  // namespace

PackInput readPackInput(const Context& context, const Batch& batch, Splicing splicing) {
  const Settings& settings = batch.settings;
  const Field& ids = checkedIds(batch);
  PackInput input{.ids = {ids.origin, *ids.tensor()},
                  .geometry = geometryOf(settings),
                  .padId = settings.integerIfAny(options::padId),
                  .ignoreIndex = settings.integer(options::ignoreIndex),
                  .notes = batch.notes};
  readRows(context, batch, input);
  readTargets(context, batch, input);
  readUnpadding(batch, input);

  if (splicing == Splicing::Skipped) {
    input.placeholderIds = settings.integers(options::placeholderId);
    return input;
  }

  const Field* embeds = findEmbeds(batch, input.ids);
  if (embeds != nullptr) {
    input.embeds = *embeds->tensor();
  }
  input.replacements = readReplacements(context, batch, embeds);
  // A dump that names placeholder ids and has nothing to splice in has expanded them already.
  if (!input.replacements.origin.empty() || !settings.isInferred(options::placeholderId)) {
    input.placeholderIds = settings.integers(options::placeholderId);
  }
  return input;
}

}  // namespace batchscope::packing
