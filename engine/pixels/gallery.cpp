#include "engine/pixels/gallery.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/intake/roles.h"
#include "engine/pixels/declarations.h"
#include "engine/pixels/patches.h"
#include "engine/pixels/placeholders.h"
#include "engine/pixels/stacks.h"
#include "engine/positions/positions.h"

namespace batchscope::pixels {
namespace {

std::optional<PictureKind> kindOfField(const intake::Field& field) {
  const auto goesBy = [name = field.roleName()](std::span<const std::string_view> names) {
    return std::ranges::count(names, name) > 0;
  };
  if (field.tensor() == nullptr || field.tensor()->size() == 0) {
    return std::nullopt;
  }
  // LLaVA's own trainer and its many forks call them images.
  if (goesBy(imageNames) ||
      (field.roleName() == "images" && stackLayoutOf(field.tensor()->shape()))) {
    return PictureKind::Image;
  }
  if (goesBy(videoNames)) {
    return PictureKind::Video;
  }
  return goesBy(audioNames) && field.tensor()->rank() == 3 ? std::optional(PictureKind::Audio)
                                                           : std::nullopt;
}

const ImageModel* givenImageModel(const Settings& settings, Progress& progress) {
  const ImageModel* own = imageModelNamed(settings.text(imageModelOption));
  if (own != nullptr && !settings.isInferred(imageModelOption)) {
    return own;
  }
  const ImageModel* named = imageModelOfMrope(positions::nameOfGivenModel(settings, progress));
  return named != nullptr ? named : own;
}

/// Features come as [n, mels, frames] or as [n, frames, mels]. Low pitches are drawn first.
void addSpectrograms(const intake::Field& field, Gallery& gallery) {
  const Shape& shape = field.tensor()->shape();
  const auto isUsualForMels = [](int64_t size) {
    return size == 64 || size == 80 || size == 128 || size == 160;
  };
  PixelLayout layout = layoutOfTable(shape[1], shape[2]);
  if (!isUsualForMels(shape[1]) && isUsualForMels(shape[2])) {
    layout = layoutOfTable(shape[2], shape[1]);
    layout.pixelStride = shape[2];
    layout.lineStride = 1;
  }
  for (int64_t clip = 0; clip < shape[0]; ++clip) {
    gallery.pictures.push_back({.tensor = *field.tensor(),
                                .origin = field.origin,
                                .layout = layout,
                                .kind = PictureKind::Audio,
                                .first = clip * layout.stepSize(),
                                .group = std::ssize(gallery.pictures)});
  }
}

void addPicturesOfKind(const Context& context, const intake::Batch& batch, PictureKind kind,
                       Gallery& gallery) {
  std::vector<const intake::Field*> fields = pixelFieldsOf(batch);
  std::erase_if(fields, [kind](const intake::Field* field) { return kindOfField(*field) != kind; });
  if (fields.empty()) {
    return;
  }
  const ImageModel* model = givenImageModel(batch.settings, context.progress);
  const intake::Field* grids =
      batch.find(kind == PictureKind::Image ? "image_grid_thw" : "video_grid_thw");
  // VideoLLaMA 3 merges each picture in its own way.
  if (kind != PictureKind::Audio && grids != nullptr && grids->tensor()->size() % 3 == 0 &&
      !batch.has("image_merge_sizes")) {
    addGriddedPictures(context, batch.settings, model, fields, *grids->tensor(), kind, gallery);
    return;
  }
  const size_t before = gallery.pictures.size();
  for (const intake::Field* field : fields) {
    if (field->tensor()->rank() >= 3) {
      requireFewPictures(*field, field->tensor()->shape().front());
    }
    if (kind == PictureKind::Audio) {
      addSpectrograms(*field, gallery);
    } else if (!addPaddedPatches(context, batch, *field, gallery) &&
               !addStackedPictures(context, batch, model, *field, kind, gallery)) {
      gallery.unread.push_back(
          {field->origin, *field->tensor(),
           fmt::format("{} is {}, which is neither a stack of images nor patches with their grids",
                       field->origin, field->tensor()->typeText())});
    }
  }
  for (size_t place = before; place < gallery.pictures.size(); ++place) {
    gallery.pictures[place].number = static_cast<int64_t>(place - before);
  }
}

}  // namespace

std::string_view nameOf(PictureKind kind) {
  static constexpr std::array<std::string_view, 3> names{"image", "video", "audio"};
  return names.at(static_cast<size_t>(kind));
}

std::string Picture::name() const {
  return fmt::format("{} {}", nameOf(kind), number);
}

std::optional<int64_t> Gallery::find(PictureKind kind, int64_t number) const {
  const auto keyOf = [](const Picture& picture) { return std::pair(picture.kind, picture.number); };
  const auto found = std::ranges::lower_bound(pictures, std::pair(kind, number), {}, keyOf);
  return found != pictures.end() && keyOf(*found) == std::pair(kind, number)
             ? std::optional(found - pictures.begin())
             : std::nullopt;
}

std::span<const int64_t> Gallery::beginningIn(IndexRange slots) const {
  const auto beginOf = [this](int64_t place) { return pictures[place].slots.begin; };
  const auto first = std::ranges::lower_bound(bySlot, slots.begin, {}, beginOf);
  return {first, std::ranges::lower_bound(first, bySlot.end(), slots.end, {}, beginOf)};
}

std::optional<int64_t> Gallery::atSlot(int64_t slot) const {
  const std::span<const int64_t> earlier = beginningIn({0, slot + 1});
  return !earlier.empty() && pictures[earlier.back()].slots.contains(slot)
             ? std::optional(earlier.back())
             : std::nullopt;
}

std::vector<const intake::Field*> pixelFieldsOf(const intake::Batch& batch) {
  std::vector<const intake::Field*> fields;
  for (const intake::Field& field : batch.fields) {
    if (kindOfField(field)) {
      fields.push_back(&field);
    }
  }
  return fields;
}

const Tensor* companionOf(const intake::Batch& batch, std::string_view name) {
  const auto isNamed = [name](const intake::Field& field) {
    return field.roleName() == name && field.tensor() != nullptr;
  };
  return std::ranges::count_if(batch.fields, isNamed) == 1
             ? std::ranges::find_if(batch.fields, isNamed)->tensor()
             : nullptr;
}

void requireFewPictures(const intake::Field& field, int64_t count) {
  if (count > mostPictures) {
    failPastLimit("{} has more than {} pictures. Dump fewer at a time.", field.origin,
                  grouped(mostPictures));
  }
}

std::optional<Normalisation> givenNormalisation(const Settings& settings) {
  if (settings.has(meanOption) != settings.has(deviationOption)) {
    fail("Give {} and {} together.", meanOption.flag(), deviationOption.flag());
  }
  if (!settings.has(meanOption)) {
    return std::nullopt;
  }
  Normalisation given;
  std::ranges::copy(settings.numbers(meanOption), given.mean.begin());
  std::ranges::copy(settings.numbers(deviationOption), given.deviation.begin());
  if (std::ranges::min(given.deviation) <= 0) {
    fail("{} takes numbers above 0.", deviationOption.flag());
  }
  return given;
}

Gallery findPictures(const Context& context, const intake::Batch& batch) {
  Gallery gallery{.given = givenNormalisation(batch.settings)};
  for (const PictureKind kind : {PictureKind::Image, PictureKind::Video, PictureKind::Audio}) {
    addPicturesOfKind(context, batch, kind, gallery);
  }
  placePictures(context, batch, gallery);
  ungroupSeparateImages(batch, gallery);
  return gallery;
}

PixelLayout layoutOfTable(int64_t height, int64_t width) {
  return {.height = height,
          .width = width,
          .patchHeight = height,
          .patchWidth = width,
          .channels = 1,
          .lineStride = width};
}

}  // namespace batchscope::pixels
