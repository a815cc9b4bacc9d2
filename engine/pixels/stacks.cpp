#include "engine/pixels/stacks.h"

#include <algorithm>

#include "engine/intake/roles.h"
#include "engine/pixels/declarations.h"

namespace batchscope::pixels {
namespace {

/// Returns a tensor beside the pixels if it has `size` elements, and else nothing.
std::optional<Tensor> companionOfSize(const intake::Batch& batch, std::string_view name,
                                      int64_t size) {
  const Tensor* found = companionOf(batch, name);
  return found != nullptr && found->size() == size ? std::optional(*found) : std::nullopt;
}

/// Pixtral pads its images to one size, and lists their own sizes in `image_sizes`. Other models
/// list there the sizes that the images had before they were resized.
void cropToSizes(const Context& context, const intake::Batch& batch, const ImageModel* model,
                 std::span<Picture> pictures) {
  const std::optional<Tensor> stored =
      companionOfSize(batch, "image_sizes", 2 * std::ssize(pictures));
  const HostArray<int64_t> sizes = stored ? context.integersOnHost(*stored) : HostArray<int64_t>();
  const PixelLayout whole = pictures.front().layout;
  std::array<int64_t, 2> largest{};
  for (int64_t index = 0; index < sizes.size(); ++index) {
    largest.at(index % 2) =
        std::max(largest.at(index % 2), sizes[index] > 0 ? sizes[index] : INT64_MAX);
  }
  const bool takesAnySize = model != nullptr && model->patch > 0;
  const bool crops =
      stored && (takesAnySize ? largest[0] <= whole.height && largest[1] <= whole.width
                              : largest == std::array{whole.height, whole.width});
  for (int64_t place = 0; place < std::ssize(pictures); ++place) {
    Picture& picture = pictures[place];
    PixelLayout& layout = picture.layout;
    if (crops) {
      layout.height = sizes[2 * place];
      layout.width = sizes[2 * place + 1];
    }
    if (takesAnySize && (crops || pictures.size() == 1)) {
      picture.tokenSide = batch.settings.integerIfAny(patchSizeOption).value_or(model->patch) *
                          batch.settings.integerIfAny(options::mergeSize).value_or(model->merge);
      picture.tokenCount = (layout.height / picture.tokenSide) * (layout.width / picture.tokenSide);
    }
  }
}

/// InternVL's processor counts the tiles of each image.
void groupByCounts(const Context& context, const intake::Batch& batch,
                   std::span<Picture> pictures) {
  const Tensor* stored = companionOf(batch, "num_patches");
  const int64_t first = pictures.front().group;
  int64_t place = 0;
  for (const int64_t count :
       stored != nullptr ? context.integersOnHost(*stored) : HostArray<int64_t>()) {
    const int64_t group = first + place;
    for (int64_t tile = 0; tile < count && place < std::ssize(pictures); ++tile) {
      pictures[place++].group = group;
    }
  }
}

void takeMasksAndFlags(const Context& context, const intake::Batch& batch,
                       std::span<Picture> pictures) {
  const int64_t count = std::ssize(pictures);
  const int64_t area = pictures.front().layout.height * pictures.front().layout.width;
  for (const char* name : {"pixel_attention_mask", "pixel_mask"}) {
    if (const std::optional<Tensor> mask = companionOfSize(batch, name, count * area)) {
      for (int64_t place = 0; place < count; ++place) {
        pictures[place].mask = mask->part(place * area, area);
      }
    }
  }
  // InternVL's trainer flags the tiles that count.
  if (const std::optional<Tensor> stored = companionOfSize(batch, "image_flags", count)) {
    const HostArray<int64_t> flags = context.integersOnHost(*stored);
    for (int64_t place = 0; place < count; ++place) {
      pictures[place].isDummy = flags[place] == 0;
    }
  }
}

}  // namespace

std::optional<PixelLayout> stackLayoutOf(const Shape& shape) {
  constexpr int64_t leastSide = 4;
  if (shape.size() < 3 || std::ranges::count(shape, 0) > 0) {
    return std::nullopt;
  }
  const auto [first, second, third] =
      std::array{shape[shape.size() - 3], shape[shape.size() - 2], shape.back()};
  const bool hasChannelsFirst = first == 3 && std::min(second, third) >= leastSide;
  if (!hasChannelsFirst && (third != 3 || std::min(first, second) < leastSide)) {
    return std::nullopt;
  }
  PixelLayout layout =
      hasChannelsFirst ? layoutOfTable(second, third) : layoutOfTable(first, second);
  layout.channels = 3;
  layout.channelStride = hasChannelsFirst ? second * third : 1;
  layout.pixelStride = hasChannelsFirst ? 1 : 3;
  layout.lineStride *= layout.pixelStride;
  return layout;
}

bool addStackedPictures(const Context& context, const intake::Batch& batch, const ImageModel* model,
                        const intake::Field& field, PictureKind kind, Gallery& gallery) {
  const Tensor& tensor = *field.tensor();
  const std::optional<PixelLayout> layout = stackLayoutOf(tensor.shape());
  // Patches that have lost their grids look like tiny images, and MiniCPM's like one long strip.
  constexpr int64_t largestPatch = 16;
  if (!layout ||
      (layout->height == 14 || (layout->height == largestPatch && layout->width == largestPatch &&
                                tensor.size() / layout->stepSize() >= 64))) {
    return false;
  }
  const int64_t count = tensor.size() / layout->stepSize();
  requireFewPictures(field, count);
  // The axis before the channels counts the frames of a video, or the tiles of an image.
  const int64_t inner = tensor.rank() >= 4 ? tensor.shape()[tensor.rank() - 4] : 1;
  const int64_t steps = kind == PictureKind::Video ? inner : 1;
  const int64_t before = std::ssize(gallery.pictures);
  for (int64_t place = 0; place < count / steps; ++place) {
    gallery.pictures.push_back(
        {.tensor = tensor,
         .origin = field.origin,
         .layout = *layout,
         .kind = kind,
         .first = place * steps * layout->stepSize(),
         .steps = steps,
         .group = before + (kind == PictureKind::Video ? place : place / inner * inner)});
  }
  if (kind == PictureKind::Image) {
    const std::span<Picture> added = std::span(gallery.pictures).subspan(before);
    takeMasksAndFlags(context, batch, added);
    if (tensor.rank() <= 4) {
      cropToSizes(context, batch, model, added);
      groupByCounts(context, batch, added);
    }
  }
  return true;
}

void ungroupSeparateImages(const intake::Batch& batch, Gallery& gallery) {
  const intake::Field* ids = batch.find(intake::roles::ids);
  const bool hasTiles =
      batch.has("num_patches") || batch.has("aspect_ratios") || batch.has("image_flags");
  for (auto first = gallery.pictures.begin(); first != gallery.pictures.end();) {
    const auto end = std::find_if(first, gallery.pictures.end(), [&first](const Picture& picture) {
      return picture.group != first->group;
    });
    // The tiles of an image follow each other with a few marks between them at most.
    const auto areClose = [](const Picture& a, const Picture& b) {
      return a.slots.empty() || b.slots.begin <= a.slots.end + 4;
    };
    const bool hasOneForEachRow =
        ids == nullptr || (ids->tensor()->rank() == 2 && ids->tensor()->shape()[0] == end - first);
    const bool areSeparate =
        first->tensor.rank() <= 4 && !hasTiles &&
        (first->tokenSide > 0 ||
         (first->slots.empty() ? hasOneForEachRow
                               : std::adjacent_find(first, end, areClose) == end));
    for (; first != end; ++first) {
      first->group = areSeparate ? first - gallery.pictures.begin() : first->group;
    }
  }
}

}  // namespace batchscope::pixels
