#include "engine/packing/pack_input.h"

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/intake/collated.h"
#include "engine/intake/labels.h"
#include "engine/intake/loss_masks.h"
#include "engine/packing/declarations.h"
#include "engine/packing/lookalikes.h"
#include "engine/packing/placement.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"

namespace batchscope::packing {
namespace {

using intake::Batch;
using intake::Field;

/// Returns whether a name is that of an item of the list `wanted`, or of an item of one of its
/// items.
bool isWithinList(std::string_view name, std::string_view wanted) {
  for (; names::isIndex(names::lastPart(name)); name = names::parentOf(name)) {
    if (names::endsIn(names::parentOf(name), wanted)) {
      return true;
    }
  }
  return false;
}

/// Returns a role's tensor, or null if it is absent. Throws Error for one that is there but cannot
/// be used, so that it does not pass for absent.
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
  const Field* lossMask = findUsable(batch, intake::roles::lossMask);
  if (const Field* targets = findUsable(batch, targetsRole)) {
    if (lossMask != nullptr) {
      input.lossMask = shapedAsIds(*lossMask, input.ids);
    }
    input.targets = shapedAsIds(*targets, input.ids);
    requireIntegers(*targets);
  } else if (const auto mask =
                 intake::maskToDeriveLabels(context, batch, input.ids.tensor.shape())) {
    input.lossMask = *mask->tensor();
    input.notes.push_back("labels derived from " + mask->origin);
  } else if (const Field* misfit = findUsable(batch, intake::roles::trainedMask)) {
    shapedAsIds(*misfit, input.ids);
  } else {
    input.notes.emplace_back("every id is a target, since there are no labels and no loss mask");
  }
}

void readUnpadding(const Batch& batch, PackInput& input) {
  const Field* mask = batch.find(intake::roles::attentionMask);
  input.hasAttentionMask = mask != nullptr && mask->tensor()->shape() == input.ids.tensor.shape();

  const std::string mode = batch.settings.text(unpadOption);
  if (mode == "mask" && mask == nullptr) {
    fail("--unpad mask needs an attention_mask. Dump it, name it with --map, or use --unpad left.");
  }
  if (mode == "mask" || (mode.empty() && mask != nullptr)) {
    input.keepMask = shapedAsIds(*mask, input.ids);
    input.notes.push_back("unpadded by " + mask->origin);
  } else if (!input.padId) {
    input.notes.emplace_back("no pad id is set, so padding was neither removed nor checked");
  }
}

/// Refuses a batch that `check` reads as something else than rows of one sequence each, with
/// unshifted labels. Packing it all the same would merge its sequences, or train other tokens.
void requireUnpacked(const Context& context, const Batch& batch, const PackInput& input) {
  if (!batch.defects.empty()) {
    fail("cannot be packed: {}. Correct that first.", batch.defects.front().text());
  }
  Batch asPacked = batch;
  asPacked.settings = batch.settings.only(
      {&options::padId, &options::ignoreIndex, &options::labels, &intake::trainerOption});
  if (const Field* targets = batch.find(targetsRole);
      targets != nullptr && targets->roleName() != "labels") {
    std::erase_if(asPacked.fields, [](const Field& field) { return field.roleName() == "labels"; });
  }
  const intake::Collated collated = intake::readCollated(context, asPacked);
  if (collated.shard.count > 1) {
    fail(
        "is one of {} context-parallel shards, and cannot be packed again. Dump the batch before "
        "it is cut.",
        collated.shard.count);
  }
  const bool hasBoundaries =
      collated.offsets || collated.sequences.count() > collated.rows ||
      countMarked(context.device, collated.sequences.facts, intake::SlotFact::OpensLater) > 0;
  if (collated.dialect->isPacked && hasBoundaries && !input.rowsWereCut) {
    fail("is packed already: it reads as {}, with {} in {}. Dump the batch before it is packed.",
         collated.dialect->name, counted(collated.sequences.count(), "sequence"),
         counted(collated.rows, "row"));
  }
  if (const auto doubts = findLookalikes(context, asPacked, collated); !doubts.empty()) {
    fail("cannot be packed: {}.", doubts.front().text());
  }
  // Targets need not be the ids, and a few of them can look like those of another task by chance.
  constexpr int64_t fewestToTell = 16;
  if (const intake::Task task = collated.task.task;
      (task == intake::Task::Masked || task == intake::Task::Classify) &&
      collated.labels.voters >= fewestToTell) {
    fail("has no next tokens to pack: its task is {}, since {}. Pack a causal batch.", nameOf(task),
         collated.task.because);
  }
  const intake::LabelReading& labels = collated.labels;
  const Field* stored = asPacked.find(intake::roles::labels);
  const bool areNamedShifted = stored != nullptr &&
                               (stored->roleName() == "shift_labels" || labels.isStated ||
                                stored->pairing != intake::Pairing::None) &&
                               labels.expected == 1;
  if (areNamedShifted || labels.offset.value_or(0) != 0) {
    fail(
        "{} are shifted already, and packing would shift them again. Dump the labels before they "
        "are shifted.",
        labels.origin);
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
  requireUnpacked(context, batch, input);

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
