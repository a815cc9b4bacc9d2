#include "engine/samples/vision_samples.h"

#include <algorithm>

#include "engine/intake/intake.h"
#include "engine/positions/compute.h"
#include "engine/positions/declarations.h"
#include "engine/samples/chats.h"
#include "engine/samples/drawings.h"
#include "kernels/device/cpu_device.h"

namespace batchscope::samples {
namespace {

using positions::Grid;

/// Conversations that open with images or a video, in one row.
class VisionRow {
 public:
  explicit VisionRow(uint64_t seed) : dice_(seed) {}

  VisionRow& addImages(const std::vector<Grid>& grids) {
    Ids prompt;
    for (const Grid& grid : grids) {
      appendSpan(prompt, imageToken, grid, images_);
      drawnImages_.push_back(
          {std::array{drawHouse, drawLighthouse, drawBalloon}.at(drawnImages_.size() % 3), grid});
    }
    return addChat(prompt);
  }

  VisionRow& addVideo(const Grid& grid, float seconds) {
    Ids prompt;
    appendSpan(prompt, videoToken, grid, videos_);
    drawnVideos_.push_back({drawVoyage, grid});
    seconds_.push_back(seconds);
    return addChat(prompt);
  }

  /// Returns the batch, with the position ids that a variant computes. `misread` may change the
  /// image grids from which those are made.
  std::vector<NamedTensor> tensors(const char* variant, void (*misread)(Ids&) = nullptr) const {
    std::vector<NamedTensor> made = inputs(images_);
    Ids grids = images_;
    if (misread != nullptr) {
      misread(grids);
    }
    made.push_back(positionIdsOf(inputs(grids), variant));
    for (const auto& [name, drawn] :
         {std::pair{"pixel_values", &drawnImages_}, {"pixel_values_videos", &drawnVideos_}}) {
      if (!drawn->empty()) {
        made.push_back({name, patchesOfDrawings(*drawn)});
      }
    }
    return made;
  }

 private:
  static void appendSpan(Ids& prompt, int64_t placeholder, const Grid& grid, Ids& list) {
    prompt.push_back(visionStart);
    prompt.insert(prompt.end(), positions::productOf(grid) / 4, placeholder);
    prompt.push_back(visionEnd);
    list.insert(list.end(), grid.begin(), grid.end());
  }

  VisionRow& addChat(Ids prompt) {
    std::ranges::copy(anyPictureQuestion(dice_), std::back_inserter(prompt));
    Chat& chat = chats_.emplace_back();
    chat.addTurn(userToken, prompt);
    chat.addTurn(assistantToken, anySentences(dice_, 4));
    return *this;
  }

  std::vector<NamedTensor> inputs(const Ids& images) const {
    const Collation batch = flattenChats(chats_);
    std::vector<NamedTensor> made = batch.tensors();
    made.push_back({"image_grid_thw", integerTensor({std::ssize(images) / 3, 3}, images)});
    made.push_back({"video_grid_thw", integerTensor({std::ssize(videos_) / 3, 3}, videos_)});
    made.push_back({"second_per_grid_ts", Tensor(DType::Float32, {std::ssize(seconds_)},
                                                 HostArray<float>::copyOf(seconds_))});
    if (chats_.size() > 1) {
      made.push_back({"cu_seq_lens_q", offsetTensor(batch.offsets)});
    }
    return made;
  }

  NamedTensor positionIdsOf(const std::vector<NamedTensor>& given, const char* variant) const {
    const Dump dump = dumpHolding(given);
    Settings settings;
    settings.setText(positions::variantOption, variant);
    settings.setText(positions::textRowOption, chats_.size() > 1 ? "true" : "false");

    const std::unique_ptr<Device> cpu = makeCpuDevice();
    Progress unwatched;
    const Context context{*cpu, unwatched};
    return computePositions(context, intake::Intake(dump, settings).makeBatch(context, 0),
                            positions::Output::Tensors)
        .tensors.at(0);
  }

  Dice dice_;
  std::vector<Chat> chats_;
  Ids images_;
  Ids videos_;
  std::vector<float> seconds_;
  std::vector<DrawnGrid> drawnImages_;
  std::vector<DrawnGrid> drawnVideos_;
};

}  // namespace

std::vector<NamedTensor> imagesBatch() {
  return VisionRow(1).addImages({{1, 16, 24}, {1, 24, 12}, {1, 16, 16}}).tensors("hf-4.51");
}

std::vector<NamedTensor> videoBatch() {
  return VisionRow(2).addVideo({6, 12, 16}, 2).tensors("hf-4.51");
}

std::vector<NamedTensor> packedVisionBatch() {
  return VisionRow(3)
      .addImages({{1, 12, 16}})
      .addVideo({3, 8, 12}, 1)
      .addImages({{1, 8, 8}, {1, 16, 10}})
      .tensors("vllm");
}

std::vector<NamedTensor> collapsedVideoBatch() {
  return VisionRow(4).addVideo({8, 10, 14}, 0.8F).tensors("hf-4.57");
}

std::vector<NamedTensor> swappedGridBatch() {
  return VisionRow(5).addImages({{1, 12, 12}, {1, 10, 20}}).tensors("hf-4.51", [](Ids& grids) {
    std::swap(grids[4], grids[5]);
  });
}

}  // namespace batchscope::samples
