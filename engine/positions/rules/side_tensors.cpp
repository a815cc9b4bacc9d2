// The rules on the tensors that come with the ids: pixels, token types and deltas.

#include <algorithm>
#include <cmath>

#include "engine/core/text.h"
#include "engine/intake/roles.h"
#include "engine/intake/rows.h"
#include "engine/positions/declarations.h"
#include "engine/positions/rules/families.h"
#include "engine/positions/rules/inspection.h"
#include "engine/positions/walk.h"
#include "kernels/common/rows.h"

namespace batchscope::positions {

namespace rules {

constexpr Rule pixelRows{
    .id = "positions.pixel-rows",
    .severity = Severity::Error,
    .when = "The pixel values have not one row for each patch of the grids.",
    .why = "The vision encoder fails, or cuts the patches into the wrong images.",
    .advice = "Concatenate pixels and grids in the same order, without padding.",
};

constexpr Rule tokenTypes{
    .id = "positions.token-types",
    .severity = Severity::Error,
    .when = "mm_token_type_ids disagrees with the placeholders.",
    .why = "transformers 5 finds images and videos by it, and would number them as text.",
    .advice = "Pad, truncate and pack it exactly as input_ids.",
};

constexpr Rule deltas{
    .id = "positions.deltas",
    .severity = Severity::Error,
    .when = "The stored deltas are not those of any accepted variant.",
    .why = "Generated tokens get positions that do not follow on from the prompt's.",
    .advice = "Compute them along with the position ids, and never keep those of another batch.",
};

}  // namespace rules

namespace {

/// verl keeps one tensor of pixels for each sample.
using PixelFields = std::vector<const intake::Field*>;

PixelFields pixelFieldsNamed(const intake::Batch& batch, std::string_view name) {
  PixelFields fields;
  for (const intake::Field& field : batch.fields) {
    if (field.roleName() == name && field.tensor() != nullptr) {
      fields.push_back(&field);
    }
  }
  return fields;
}

/// Holds the rows of the pixels against the patches of the grids. Returns whether they have rows.
bool checkPixelRows(const PixelFields& pixels, const GridList& list, Inspection& check) {
  int64_t rows = 0;
  for (const intake::Field* field : pixels) {
    if (field->tensor()->rank() != 2) {
      return false;
    }
    rows += field->tensor()->shape()[0];
  }
  int64_t patches = 0;
  for (const Grid& grid : list.grids) {
    patches += std::min(productOf(grid), INT64_MAX - patches);
  }
  if (!pixels.empty() && rows != patches) {
    const intake::Field& first = *pixels.front();
    check.add(rules::pixelRows, first.origin,
              fmt::format("{} has {}, but the grids have {} patches",
                          pixels.size() == 1 ? first.origin : first.roleName(),
                          counted(rows, "row"), grouped(patches)));
  }
  return !pixels.empty();
}

void checkPixels(const intake::Batch& batch, const Grids& grids, Inspection& check) {
  const PixelFields images = pixelFieldsNamed(batch, "pixel_values");
  const PixelFields videos = pixelFieldsNamed(batch, "pixel_values_videos");
  if (grids.areAbsent() && (!images.empty() || !videos.empty())) {
    check.skip({&rules::pixelRows}, gridTensorNames);
    return;
  }
  const bool hasImages = checkPixelRows(images, grids.images, check);
  const bool hasVideos = checkPixelRows(videos, grids.videos, check);
  if (!hasImages && !hasVideos) {
    check.skip({&rules::pixelRows}, "pixel_values");
  }
}

/// Returns whether token types may rightly have another shape than the ids. That is so if the ids
/// were rebuilt here, or are only a part of what the types cover: a shard, or a step of generation.
bool typesMayHaveShape(const Shape& types, const PreparedPrompt& prepared) {
  const Prompt& prompt = prepared.prompt;
  const intake::Batch& batch = prepared.batch;
  const auto isOfCache = [](const intake::Field& field) {
    return field.name.find("past_key_values") != std::string::npos ||
           field.roleName() == "cache_position";
  };
  const bool wereRebuilt = prompt.wasExpanded || batch.wasRagged || batch.taskOfParts ||
                           batch.chunk || batch.joinedSplit() != nullptr;
  if (wereRebuilt || std::ranges::any_of(batch.fields, isOfCache)) {
    return true;
  }
  if (types.size() != 2 || types[0] != prompt.rows || types[1] < prompt.width) {
    return false;
  }
  return std::ranges::none_of(prompt.segments, &Segment::isVision) || types[1] % prompt.width == 0;
}

void checkShapeOfTypes(const intake::Field& field, const PreparedPrompt& prepared,
                       Inspection& check) {
  const Shape& shape = field.tensor()->shape();
  if (typesMayHaveShape(intake::asRows(shape), prepared)) {
    check.skip({&rules::tokenTypes}, "mm_token_type_ids of the shape of the ids");
    return;
  }
  Finding& finding = check.add(
      rules::tokenTypes, field.origin,
      fmt::format("{} has the shape {}, but the ids have {}", field.origin, shapeText(shape),
                  shapeText({prepared.prompt.rows, prepared.prompt.width})));
  // A model that is given its position ids need not look at the types.
  if (prepared.batch.find(intake::roles::positions) != nullptr) {
    finding.severity = Severity::Warning;
  }
}

void checkTokenTypes(const Context& context, const PreparedPrompt& prepared, Inspection& check) {
  const Prompt& prompt = prepared.prompt;
  const intake::Field* field = prepared.batch.find("mm_token_type_ids");
  if (field == nullptr || field->tensor()->size() == 0) {
    check.skip({&rules::tokenTypes}, "mm_token_type_ids");
    return;
  }
  if (intake::asRows(field->tensor()->shape()) != Shape{prompt.rows, prompt.width}) {
    checkShapeOfTypes(*field, prepared, check);
    return;
  }
  Device& device = context.device;
  const Buffer<const int64_t> types =
      gather(device, context.loadWholeNumbers(*field->tensor()), prepared.slots);
  const HostArray<int64_t> wrong = listWrongTypes(device, types, prepared.classes).download(device);
  if (!wrong.empty()) {
    const SegmentKind kind = prompt.segments[prompt.segmentAt(wrong[0])].kind;
    check.addAtTokens(
        rules::tokenTypes, field->origin, wrong,
        countedWith(wrong.size(), "token", "has", "have") + " the wrong type",
        fmt::format("found {}, expected {} for {}", downloadOne(device, types.span(), wrong[0]),
                    static_cast<int>(kind), nameOf(kind)));
  }
}

void checkDeltas(const Context& context, const PreparedPrompt& prepared, const intake::Field& field,
                 Inspection& check) {
  constexpr double tolerance = 0.01;
  const Prompt& prompt = prepared.prompt;
  const HostArray<double> stored = context.realsOnHost(*field.tensor());
  if (stored.size() != prompt.rows) {
    softenIfTimeIsAssumed(
        prompt,
        check.add(rules::deltas, field.origin,
                  fmt::format("{} has {}, but the batch has {}", field.origin,
                              counted(stored.size(), "value"), counted(prompt.rows, "row"))));
    return;
  }
  std::vector<Walk> walks;
  for (const Variant* variant : acceptedVariants(prepared)) {
    walks.emplace_back(prompt, *variant);
  }
  const bool allText = prompt.grids.count() == 0;
  std::vector<int64_t> wrong;
  for (int64_t row = 0; row < prompt.rows; ++row) {
    const int64_t tokens = prompt.sequences[row].tokens.size();
    const auto agrees = [&](const Walk& walk) {
      // Without grids, transformers lets its pad value into the largest position.
      const double padded = allText && tokens < prompt.width
                                ? std::max(walk.variant->padValue + 1 - walk.ends[row], 0.0)
                                : 0;
      return std::ranges::any_of(std::array{true, false}, [&](bool countsPadding) {
        const double excess = stored[row] - walk.deltaOf(prompt, row, countsPadding);
        return std::abs(excess) <= tolerance || std::abs(excess - padded) <= tolerance;
      });
    };
    if (std::ranges::none_of(walks, agrees)) {
      wrong.push_back(row);
    }
  }
  if (!wrong.empty()) {
    Finding& finding = check.add(
        rules::deltas, field.origin,
        fmt::format("{} wrong; entry {} is {}, where {} has {}",
                    countedWith(std::ssize(wrong), "delta", "is", "are"), wrong[0],
                    stored[wrong[0]], walks[0].variant->name, walks[0].deltas(prompt)[wrong[0]]));
    finding.count = std::ssize(wrong);
    finding.index = wrong[0];
    softenIfTimeIsAssumed(prompt, finding);
  }
}

void checkSideTensors(Inspection& check) {
  const Context& context = check.context();
  const PreparedPrompt& prepared = check.prepared();
  const intake::Batch& batch = prepared.batch;
  checkPixels(batch, prepared.prompt.grids, check);
  checkTokenTypes(context, prepared, check);
  if (const intake::Field* deltas = batch.find(deltasRole);
      deltas == nullptr || prepared.prompt.isPacked) {
    check.skip({&rules::deltas}, "rope_deltas of an unpacked batch");
  } else if (check.hasGridsFor({&rules::deltas})) {
    checkDeltas(context, prepared, *deltas, check);
  }
}

}  // namespace

Family sideTensorFamily() {
  return {
      Stage::Numbering, {&rules::pixelRows, &rules::tokenTypes, &rules::deltas}, checkSideTensors};
}

}  // namespace batchscope::positions
