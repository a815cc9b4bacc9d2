#include "tests/engine/positions_case.h"

#include <fmt/ranges.h>

#include "tests/support/checking.h"
#include "tests/support/random.h"

namespace batchscope::test {
namespace {

constexpr int64_t promptPadId = 7;

void appendAnyText(Ints& ids, int64_t least) {
  for (int64_t left = anyBetween(least, 3); left > 0; --left) {
    ids.push_back(anyBetween(10, 12));
  }
}

void appendVisionSpan(Ints& ids, int64_t start, int64_t placeholder, int64_t count, int64_t end) {
  ids.push_back(start);
  ids.insert(ids.end(), count, placeholder);
  ids.push_back(end);
}

void appendAnyImage(PositionsCase& batch, Ints& ids) {
  const ReferenceModel& model = batch.model;
  const int64_t steps = oneIn(6) ? 2 : 1;
  const int64_t height = anyBetween(1, 4);
  const int64_t width = anyBetween(1, 3);
  batch.images.push_back({steps, height * model.merge, width * model.merge});
  appendVisionSpan(ids, model.start, model.image, steps * height * width, model.end);
}

void appendAnyVideo(PositionsCase& batch, Ints& ids) {
  const ReferenceModel& model = batch.model;
  const int64_t steps = anyBetween(1, 6);
  const int64_t height = anyBetween(1, 2);
  const int64_t width = anyBetween(1, 2);
  batch.videos.push_back({steps * model.temporalMerge, height * model.merge, width * model.merge});
  // With 0.7 and its like, binary32 and binary64 round to either side of a whole number.
  batch.seconds.push_back(anyOf<float>({1, 0, 0.04F, 0.5F, 0.7F, 0.9F, 1.3F, 1.5F, 2, 10.0F / 3}));

  const bool hasOwnMarkers = model.videoStart != ReferenceModel::none;
  if (!model.hasFrames) {
    appendVisionSpan(ids, hasOwnMarkers ? model.videoStart : model.start, model.video,
                     steps * height * width, hasOwnMarkers ? model.videoEnd : model.end);
    return;
  }
  ids.insert(ids.end(), hasOwnMarkers ? 1 : 0, model.videoStart);
  for (int64_t frame = 0; frame < steps; ++frame) {
    appendAnyText(ids, 0);
    appendVisionSpan(ids, model.start, hasOwnMarkers ? model.image : model.video, height * width,
                     model.end);
  }
  ids.insert(ids.end(), hasOwnMarkers ? 1 : 0, model.videoEnd);
}

/// Adds the grids that it uses to the batch.
Ints anyPromptIds(PositionsCase& batch, bool mayHoldVideos) {
  Ints ids;
  const int64_t spans = anyBetween(0, 3);
  appendAnyText(ids, spans == 0 ? 1 : 0);
  for (int64_t span = 0; span < spans; ++span) {
    if (mayHoldVideos && oneIn(2)) {
      appendAnyVideo(batch, ids);
    } else {
      appendAnyImage(batch, ids);
    }
    appendAnyText(ids, 0);
  }
  return ids;
}

/// Each real token has its sequence's number in the row, from 1. Padding has 0.
struct PromptRow {
  Ints ids;
  Ints numbers;

  void pad(int64_t count) {
    ids.insert(ids.end(), count, promptPadId);
    numbers.insert(numbers.end(), count, 0);
  }

  void add(const Ints& sequence, int64_t number, bool hasHoles) {
    for (const int64_t id : sequence) {
      pad(hasHoles && oneIn(5) ? 2 : 0);
      ids.push_back(id);
      numbers.push_back(number);
    }
  }

  Ints slotsOf(int64_t number, int64_t firstSlot) const {
    Ints slots;
    for (int64_t column = 0; column < std::ssize(numbers); ++column) {
      slots.insert(slots.end(), numbers[column] == number ? 1 : 0, firstSlot + column);
    }
    return slots;
  }
};

Tensor plainMaskOf(const PositionsCase& batch, const Ints& numbers) {
  return tensorOf({batch.rows, batch.width}, numbers, DType::Bool);
}

void drawMaskedRows(PositionsCase& batch, int64_t mostSequences) {
  std::vector<PromptRow> rows(anyBetween(1, 4));
  for (PromptRow& row : rows) {
    row.pad(anyBetween(0, 2));
    const int64_t sequences = oneIn(8) ? 0 : anyBetween(1, mostSequences);
    for (int64_t number = 1; number <= sequences; ++number) {
      row.add(anyPromptIds(batch, true), number, oneIn(3));
    }
    batch.isPacked = batch.isPacked || sequences > 1;
    batch.width = std::max({batch.width, std::ssize(row.ids), int64_t{1}});
  }
  Ints numbers;
  for (PromptRow& row : rows) {
    row.pad(batch.width - std::ssize(row.ids));
    const int64_t sequences = std::max<int64_t>(std::ranges::max(row.numbers), 1);
    for (int64_t number = 1; number <= sequences; ++number) {
      batch.sequences.push_back(row.slotsOf(number, std::ssize(batch.ids)));
    }
    batch.ids.insert(batch.ids.end(), row.ids.begin(), row.ids.end());
    numbers.insert(numbers.end(), row.numbers.begin(), row.numbers.end());
  }
  batch.rows = std::ssize(rows);
  const Tensor numbered = tensorOf({batch.rows, batch.width}, numbers);
  const bool hasIndex = mostSequences > 1 && oneIn(2);
  batch.tensors.push_back({"attention_mask", hasIndex ? plainMaskOf(batch, numbers) : numbered});
  if (hasIndex) {
    batch.tensors.push_back({"seq_idx", numbered});
  }
}

/// Padding is masked, or else left between the two kinds of offsets.
void drawRowWithOffsets(PositionsCase& batch, bool isMasked) {
  PromptRow row;
  Ints real{0};
  Ints padded{0};
  const int64_t sequences = anyBetween(1, 4);
  for (int64_t number = 1; number <= sequences; ++number) {
    row.add(oneIn(4) ? Ints() : anyPromptIds(batch, true), number, isMasked && oneIn(2));
    row.pad(anyBetween(0, 2));
    batch.sequences.push_back(row.slotsOf(number, 0));
    real.push_back(real.back() + std::ssize(batch.sequences.back()));
    padded.push_back(std::ssize(row.ids));
  }
  row.pad(anyBetween(row.ids.empty() ? 1 : 0, 2));
  batch.rows = 1;
  batch.width = std::ssize(row.ids);
  batch.ids = row.ids;
  batch.isPacked = true;
  const Tensor spans = tensorOf({sequences + 1}, padded, DType::Int32);
  if (isMasked) {
    batch.tensors = {{"cu_seq_lens_q", spans}, {"attention_mask", plainMaskOf(batch, row.numbers)}};
  } else {
    batch.tensors = {{"cu_seqlens", tensorOf({sequences + 1}, real)}, {"cu_seqlens_padded", spans}};
  }
}

void addGridTensors(PositionsCase& batch) {
  for (const auto& [name, grids] :
       {std::pair{"image_grid_thw", batch.images}, {"video_grid_thw", batch.videos}}) {
    Ints values;
    for (const PatchGrid& grid : grids) {
      values.insert(values.end(), grid.begin(), grid.end());
    }
    if (!grids.empty() || oneIn(2)) {
      batch.tensors.push_back({name, tensorOf({std::ssize(grids), 3}, values)});
    }
  }
  if (batch.seconds.empty() || oneIn(6)) {
    batch.seconds.clear();
    return;
  }
  batch.tensors.push_back({batch.model.isOmni() ? "video_second_per_grid" : "second_per_grid_ts",
                           tensorOfFloats({std::ssize(batch.seconds)}, batch.seconds)});
}

/// A video's span must open with its id. An image's may hold anything, but for omni's audio.
Ints compactedIds(const PositionsCase& batch) {
  const ReferenceModel& model = batch.model;
  Ints ids;
  int64_t previous = promptPadId;
  for (const int64_t id : batch.ids) {
    if (id != model.image && id != model.video) {
      ids.push_back(id);
    } else if (id != previous) {
      const bool isText = id == model.image && !model.isOmni() && oneIn(3);
      ids.insert(ids.end(), anyBetween(id == model.video ? 1 : 0, 2), isText ? 10 : id);
    }
    previous = id;
  }
  return ids;
}

PositionsCase emptyCaseOf(const ReferenceModel& model, bool allowsTgi) {
  PositionsCase batch;
  batch.model = model;
  batch.model.merge = oneIn(5) ? anyBetween(1, 3) : model.merge;
  std::vector<std::string> variants = model.variants();
  std::erase_if(variants,
                [&](const std::string& name) { return !allowsTgi && name.starts_with("tgi"); });
  batch.variant = anyOf(variants);
  batch.hasTextRow = !batch.isTgi() && oneIn(2);
  return batch;
}

}  // namespace

PositionsCase PositionsCase::collated(const ReferenceModel& model) {
  PositionsCase batch = emptyCaseOf(model, false);
  if (oneIn(3)) {
    drawRowWithOffsets(batch, oneIn(2));
  } else {
    drawMaskedRows(batch, oneIn(2) ? 3 : 1);
  }
  batch.tensors.push_back({"input_ids", tensorOf({batch.rows, batch.width}, batch.ids)});
  addGridTensors(batch);
  return batch;
}

PositionsCase PositionsCase::compact(const ReferenceModel& model) {
  PositionsCase batch = emptyCaseOf(model, true);
  PromptRow row;
  row.add(anyPromptIds(batch, !model.hasFrames && !batch.isTgi()), 1, false);
  batch.isCompact = true;
  batch.rows = 1;
  batch.width = std::ssize(row.ids);
  batch.ids = row.ids;
  batch.sequences = {row.slotsOf(1, 0)};
  const Ints stored = compactedIds(batch);
  const int64_t length = std::ssize(stored);
  batch.tensors = {{"input_ids", tensorOf(oneIn(2) ? Shape{length} : Shape{1, length}, stored)}};
  addGridTensors(batch);
  return batch;
}

PositionsCase PositionsCase::either(const ReferenceModel& model) {
  return oneIn(4) ? compact(model) : collated(model);
}

std::string PositionsCase::modelFlags() const {
  return fmt::format("--model {} --variant {}", model.name, variant) +
         (model.merge == 2 ? "" : fmt::format(" --merge-size {}", model.merge));
}

std::string PositionsCase::flagWords() const {
  return modelFlags() + (hasTextRow ? " --text-row true" : "") +
         (isCompact && !isTgi() ? " --expand true" : "");
}

std::string PositionsCase::describe() const {
  return fmt::format("{}\n{}seconds: {}\n", flagWords(), listingOf(tensors), seconds);
}

void putTensor(std::vector<NamedTensor>& tensors, const std::string& name, const Tensor& tensor) {
  std::erase_if(tensors, [&name](const NamedTensor& each) { return each.name == name; });
  tensors.push_back({name, tensor});
}

Tensor tensorOfFloats(Shape shape, const std::vector<float>& values) {
  return {DType::Float32, std::move(shape), HostArray<float>::copyOf(values)};
}

}  // namespace batchscope::test
