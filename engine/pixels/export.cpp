#include "engine/pixels/export.h"

#include <algorithm>
#include <filesystem>

#include "engine/core/error.h"
#include "engine/core/json_writer.h"
#include "engine/formats/write_png.h"
#include "engine/intake/roles.h"

namespace batchscope::pixels {
namespace {

template <class Take>
void forEachFrameOf(const Context& context, const RealPictures& all, const Take& take) {
  for (const RealPicture& real : all.pictures) {
    for (int64_t frame = 0; frame < real.picture.frameCount(); ++frame) {
      context.progress.report("Restoring pictures",
                              static_cast<double>(&real - all.pictures.data()) /
                                  static_cast<double>(all.pictures.size()));
      take(real, frame, restorePicture(context, real.picture, frame, real.undone));
    }
  }
}

}  // namespace

std::string RealPicture::key() const {
  return fmt::format("{}.{}", nameOf(picture.kind), picture.number);
}

Shape RealPicture::shape() const {
  Shape shape{picture.layout.height, picture.layout.width, 3};
  shape.insert(shape.begin(), picture.kind == PictureKind::Video ? 1 : 0, picture.frameCount());
  return shape;
}

std::string RealPictures::toJson() const {
  JsonWriter json = JsonWriter::report();
  json.key("pictures").beginArray();
  for (const RealPicture& real : pictures) {
    json.beginObject();
    json.key("name").text(real.key());
    json.key("tensor").text(real.picture.origin);
    json.key("frames").integer(real.picture.frameCount());
    json.key("height").integer(real.picture.layout.height);
    json.key("width").integer(real.picture.layout.width);
    if (const IndexRange slots = real.picture.slots; !slots.empty()) {
      json.key("row").integer(slots.begin / width);
      json.key("index").integer(slots.begin % width);
    }
    json.endObject();
  }
  json.endArray();
  json.key("notes").texts(notes);
  return json.finish();
}

RealPictures listRealPictures(const Context& context, const intake::Batch& batch) {
  const Gallery gallery = findPictures(context, batch);
  const intake::Field* ids = batch.find(intake::roles::ids);
  RealPictures all{.width = gallery.bySlot.empty() ? 1 : ids->tensor()->shape().back()};
  for (const Unread& unread : gallery.unread) {
    all.notes.push_back(unread.problem + ".");
    all.fitsGrids &= !unread.isMisfit;
  }
  // One picture may be too dull to show its normalisation, so all of a kind decide together.
  std::array ranges{emptyRanges(), emptyRanges()};
  std::array<int64_t, 2> padding{};
  for (Picture picture : gallery.pictures) {
    const auto kind = static_cast<size_t>(picture.kind);
    if (picture.kind == PictureKind::Audio) {
      continue;
    }
    const Measured measured = measurePicture(context, picture);
    if (measured.layout.height == 0 ||
        (picture.tensor.rank() >= 5 && isAllZero(measured.ranges) && picture.slots.empty())) {
      ++padding.at(kind);
      continue;
    }
    widen(ranges.at(kind), measured.ranges);
    picture.layout = measured.layout;
    picture.mask.reset();
    picture.number -= padding.at(kind);
    all.pictures.push_back({std::move(picture)});
  }
  for (RealPicture& real : all.pictures) {
    real.undone = normalisationFor(real.picture, ranges.at(static_cast<size_t>(real.picture.kind)),
                                   gallery.given);
  }
  if (all.pictures.empty() && all.notes.empty()) {
    fail("has no images or videos. It holds {}. Name the pixels with --map pixel_values=NAME.",
         batch.tensorList());
  }
  if (all.pictures.empty()) {
    fail("has no picture that can be restored: {}{}", all.notes.front(),
         all.fitsGrids ? " Name the model with --tokenizer or --image-model." : "");
  }
  return all;
}

std::vector<NamedTensor> restoreAll(const Context& context, const RealPictures& all) {
  std::vector<NamedTensor> tensors;
  HostArray<uint8_t> frames;
  forEachFrameOf(context, all, [&](const RealPicture& real, int64_t index, const Frame& frame) {
    if (index == 0) {
      frames = HostArray<uint8_t>(real.picture.frameCount() * frame.rgb.size());
      tensors.push_back({real.key(), Tensor(DType::UInt8, real.shape(), frames)});
    }
    std::copy_n(frame.rgb.data(), frame.rgb.size(), frames.data() + index * frame.rgb.size());
  });
  return tensors;
}

int64_t writePngFiles(const Context& context, const RealPictures& all, const std::string& folder) {
  if (std::error_code error; !std::filesystem::create_directories(folder, error) && error) {
    throw Error(folder, fmt::format("cannot be made: {}.", error.message()));
  }
  int64_t files = 0;
  forEachFrameOf(context, all, [&](const RealPicture& real, int64_t index, const Frame& frame) {
    const Picture& picture = real.picture;
    const std::string name = picture.kind == PictureKind::Video
                                 ? fmt::format("video_{}_frame_{:04}.png", picture.number, index)
                                 : fmt::format("image_{}.png", picture.number);
    formats::writePng(frame.rgb, frame.height, frame.width, std::filesystem::path(folder) / name);
    ++files;
  });
  return files;
}

}  // namespace batchscope::pixels
