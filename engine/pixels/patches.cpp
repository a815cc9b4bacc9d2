#include "engine/pixels/patches.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/pixels/declarations.h"
#include "engine/positions/positions.h"

namespace batchscope::pixels {
namespace {

/// A patch is square, has three channels, and holds one frame or two. So its size tells its side,
/// unless that is given. Returns nothing if no such patch has that many values.
std::optional<PixelLayout> layoutOfPatch(int64_t values, int64_t givenSide,
                                         std::string_view order) {
  constexpr int64_t leastSide = 8;
  const auto sideFor = [values](int64_t depth) {
    const int64_t side =
        std::llround(std::sqrt(static_cast<double>(values) / static_cast<double>(3 * depth)));
    return side >= leastSide && 3 * depth * side * side == values ? side : 0;
  };
  const bool fitsGiven = givenSide > 0 && values > 0 && values % (3 * givenSide * givenSide) == 0;
  const int64_t side = fitsGiven ? givenSide : std::max(sideFor(1), sideFor(2));
  if (side == 0) {
    return std::nullopt;
  }
  PixelLayout layout{.patchHeight = side, .patchWidth = side, .depth = values / (3 * side * side)};
  const std::map<char, std::pair<int64_t*, int64_t>> axes{
      {'c', {&layout.channelStride, 3}},
      {'t', {&layout.frameStride, layout.depth}},
      {'y', {&layout.lineStride, side}},
      {'x', {&layout.pixelStride, side}}};
  for (const char axis : order) {
    const auto [stride, size] = axes.at(axis);
    values /= size;
    *stride = values;
  }
  return layout;
}

PixelLayout withGrid(PixelLayout layout, int64_t down, int64_t across) {
  layout.patchesDown = down;
  layout.patchesAcross = across;
  layout.height = down * layout.patchHeight;
  layout.width = across * layout.patchWidth;
  return layout;
}

/// PaddleOCR and Kimi keep each patch as [3, side, side].
bool keepsPatchesWhole(const Shape& shape) {
  return shape.size() >= 4 && shape[shape.size() - 3] == 3 &&
         shape[shape.size() - 2] == shape.back();
}

int64_t valuesInPatchOf(const Shape& shape) {
  if (keepsPatchesWhole(shape)) {
    return 3 * shape.back() * shape.back();
  }
  return shape.size() >= 2 ? shape.back() : 0;
}

/// Returns the model that the shape of its patches gives away, or null.
const ImageModel* modelOfPatches(const Shape& shape) {
  return keepsPatchesWhole(shape) ? imageModelNamed("paddleocr-vl")
                                  : imageModelOfWidth(valuesInPatchOf(shape));
}

/// Hands out the rows of several tensors in their order.
class PatchRows {
 public:
  PatchRows(const std::vector<const intake::Field*>& fields, int64_t width)
      : fields_(fields), width_(width) {}

  int64_t total() const {
    int64_t rows = 0;
    for (const intake::Field* field : fields_) {
      rows += field->tensor()->size() / width_;
    }
    return rows;
  }

  /// Returns a picture of the next `rows` rows, or nothing if the current tensor has fewer left.
  std::optional<Picture> take(int64_t rows, const PixelLayout& layout) {
    while (field_ + 1 < fields_.size() && taken_ == fields_[field_]->tensor()->size() / width_) {
      ++field_;
      taken_ = 0;
    }
    const intake::Field& field = *fields_[field_];
    if (rows > field.tensor()->size() / width_ - taken_) {
      return std::nullopt;
    }
    taken_ += rows;
    return Picture{.tensor = *field.tensor(),
                   .origin = field.origin,
                   .layout = layout,
                   .first = (taken_ - rows) * width_};
  }

  /// Leaves out the padding up to that row of the first tensor. Returns false if that row has
  /// already been handed out.
  bool skipTo(int64_t row) { return std::exchange(taken_, row) <= row; }

 private:
  const std::vector<const intake::Field*>& fields_;
  int64_t width_;
  size_t field_ = 0;
  int64_t taken_ = 0;
};

/// Throws Error if the user has given another side than that of the patches. The model's files may
/// differ, since their patch size need not be that of the stored patches.
void requireGivenSide(const Settings& settings, const intake::Field& field, int64_t side) {
  const int64_t given = settings.integerIfAny(patchSizeOption).value_or(side);
  if (given != side && !settings.isInferred(patchSizeOption)) {
    fail(
        "{} is {}, whose patches have {} pixels each way, and not {}. Correct {}, or leave it out.",
        field.origin, field.tensor()->typeText(), side, given, patchSizeOption.flag());
  }
}

/// Returns whether the tensors are all the same kind of patches, and gives a note on each if not.
bool requireKnownPatches(const std::vector<const intake::Field*>& fields, bool isKnown,
                         Gallery& gallery) {
  const int64_t width = valuesInPatchOf(fields.front()->tensor()->shape());
  if (isKnown && std::ranges::all_of(fields, [width](const intake::Field* field) {
        return valuesInPatchOf(field->tensor()->shape()) == width;
      })) {
    return true;
  }
  for (const intake::Field* field : fields) {
    gallery.unread.push_back({field->origin, *field->tensor(),
                              fmt::format("{} is {}, which are the patches of no known model",
                                          field->origin, field->tensor()->typeText())});
  }
  return false;
}

/// Returns the patches of all grids, or nothing if one has a size below 0.
std::optional<int64_t> patchesOfGrids(const HostArray<int64_t>& sizes) {
  int64_t total = 0;
  for (int64_t first = 0; first < sizes.size(); first += 3) {
    total += std::min(positions::productOf({sizes[first], sizes[first + 1], sizes[first + 2]}),
                      INT64_MAX - total);
  }
  return std::ranges::any_of(sizes, [](int64_t size) { return size < 0; }) ? std::nullopt
                                                                           : std::optional(total);
}

std::string misfitText(std::string_view origin, int64_t stored, std::optional<int64_t> wanted) {
  if (!wanted || *wanted == INT64_MAX) {
    return fmt::format("{} has {} patches, and a grid has a size that no picture can have", origin,
                       grouped(stored));
  }
  return *wanted == stored ? fmt::format("{} is not cut where the grids end", origin)
                           : fmt::format("{} has {} patches, but the grids have {}", origin,
                                         grouped(stored), grouped(*wanted));
}

/// Adds a picture whose grid is [steps, down, across], or a remark if that cannot be merged.
void addGridded(Picture picture, std::span<const int64_t> grid, int64_t merge, Gallery& gallery) {
  const int64_t patches = grid[0] * grid[1] * grid[2];
  if (grid[1] % merge != 0 || grid[2] % merge != 0) {
    gallery.unread.push_back(
        {picture.origin, picture.tensor.part(picture.first, patches * picture.layout.patchSize()),
         fmt::format(
             "{} has {}×{} patches, which is no multiple of the {} that make a token each way",
             picture.name(), grid[1], grid[2], merge),
         true, true});
    return;
  }
  picture.layout = withGrid(picture.layout, grid[1], grid[2]);
  picture.steps = grid[0];
  picture.group = std::ssize(gallery.pictures);
  picture.tokenCount = patches / merge / merge;
  picture.tokenSide = merge * picture.layout.patchWidth;
  gallery.pictures.push_back(std::move(picture));
}

int64_t mergeSizeOf(const ImageModel& model, const Settings& settings) {
  return settings.integerIfAny(options::mergeSize).value_or(model.merge);
}

/// Returns nothing without a model, or if its patches cannot have that width.
std::optional<PixelLayout> patchLayoutOf(const ImageModel* model, int64_t width,
                                         const Settings& settings) {
  if (model == nullptr) {
    return std::nullopt;
  }
  std::optional<PixelLayout> patch =
      layoutOfPatch(width, settings.integerIfAny(patchSizeOption).value_or(0), model->order);
  if (patch) {
    patch->merge = model->isRaster ? 1 : mergeSizeOf(*model, settings);
  }
  return patch;
}

/// Returns the patches down and across an image that has room for that many. Its real patches come
/// first, as (x, y), and the last of them is the far corner.
std::array<int64_t, 2> gridOfPlaces(const HostArray<int64_t>& places, int64_t image, int64_t room) {
  int64_t last = (image + 1) * room - 1;
  while (last > image * room && places[2 * last] < 0) {
    --last;
  }
  return {std::min(places[2 * last + 1], room) + 1, std::min(places[2 * last], room) + 1};
}

}  // namespace

void addGriddedPictures(const Context& context, const Settings& settings, const ImageModel* model,
                        const std::vector<const intake::Field*>& fields, const Tensor& grids,
                        PictureKind kind, Gallery& gallery) {
  const intake::Field& leading = *fields.front();
  const int64_t width = valuesInPatchOf(leading.tensor()->shape());
  model = model != nullptr ? model : modelOfPatches(leading.tensor()->shape());
  const std::optional<PixelLayout> patch = patchLayoutOf(model, width, settings);
  if (!requireKnownPatches(fields, patch.has_value(), gallery) || !patch) {
    return;
  }
  requireGivenSide(settings, leading, patch->patchWidth);
  const int64_t merge = mergeSizeOf(*model, settings);

  const HostArray<int64_t> sizes = context.integersOnHost(grids);
  PatchRows rows(fields, width);
  const std::optional<int64_t> wanted = patchesOfGrids(sizes);

  // Some collators pad the patches of each sample to one length, as [samples, patches, width].
  const Shape& shape = leading.tensor()->shape();
  const bool isPadded =
      fields.size() == 1 && shape.size() == 3 && shape[0] > 1 && wanted && *wanted < rows.total();
  if (isPadded && (grids.rank() < 2 || grids.shape()[0] != shape[0])) {
    gallery.unread.push_back(
        {leading.origin, *leading.tensor(),
         fmt::format(
             "{} is {}, which seems padded, and the grids do not say which sample each is of",
             leading.origin, leading.tensor()->typeText())});
    return;
  }
  const int64_t gridsInSample = isPadded ? sizes.size() / 3 / shape[0] : 0;
  bool fits = true;
  for (int64_t index = 0, number = 0; fits && index < sizes.size() / 3; ++index) {
    if (gridsInSample > 0 && index % gridsInSample == 0) {
      fits = rows.skipTo(index / gridsInSample * shape[1]);
    }
    const std::span<const int64_t> grid(sizes.data() + 3 * index, 3);
    const int64_t patches = positions::productOf({grid[0], grid[1], grid[2]});
    if (patches == 0 && grids.rank() == 3) {
      continue;
    }
    std::optional<Picture> picture =
        fits && patches > 0 ? rows.take(patches, *patch) : std::nullopt;
    fits = picture.has_value();
    if (picture) {
      picture->kind = kind;
      picture->number = number++;
      picture->likely = model->normalisation;
      addGridded(std::move(*picture), grid, merge, gallery);
    }
  }
  const std::optional<int64_t> withPadding = isPadded ? rows.total() : wanted;
  if (!fits || withPadding != rows.total()) {
    gallery.unread.push_back({leading.origin, *leading.tensor(),
                              misfitText(leading.origin, rows.total(), withPadding), true});
  }
}

bool addPaddedPatches(const Context& context, const intake::Batch& batch,
                      const intake::Field& field, Gallery& gallery) {
  const Shape& shape = field.tensor()->shape();
  const std::optional<PixelLayout> patch =
      shape.size() == 3 ? layoutOfPatch(shape[2], 0, "tyxc") : std::nullopt;
  const Tensor* sizes = companionOf(batch, "spatial_shapes");
  const Tensor* places = companionOf(batch, "image_position_ids");
  const bool hasSizes = patch && sizes != nullptr && sizes->shape() == Shape{shape[0], 2};
  // Gemma 4's larger patches are merged ones, which are laid out in another way.
  const bool hasPlaces = patch && patch->patchWidth == 16 && places != nullptr &&
                         places->shape() == Shape{shape[0], shape[1], 2};
  if (!patch || patch->depth != 1 || (!hasSizes && !hasPlaces)) {
    return false;
  }
  requireGivenSide(batch.settings, field, patch->patchWidth);
  const HostArray<int64_t> values = context.integersOnHost(hasSizes ? *sizes : *places);
  PatchPadding padding{field.origin, *field.tensor()};
  for (int64_t image = 0; image < shape[0]; ++image) {
    const std::array grid = hasSizes ? std::array{values[2 * image], values[2 * image + 1]}
                                     : gridOfPlaces(values, image, shape[1]);
    const int64_t patches = positions::productOf({1, grid[0], grid[1]});
    if (patches < shape[1]) {
      padding.elements.push_back(
          {(image * shape[1] + patches) * shape[2], (image + 1) * shape[1] * shape[2]});
    }
    if (patches > shape[1]) {
      gallery.unread.push_back(
          {field.origin, field.tensor()->at(image),
           fmt::format("image {} has {}×{} patches, but {} has room for {}", image, grid[0],
                       grid[1], field.origin, grouped(shape[1])),
           true});
    } else if (patches > 0) {
      gallery.pictures.push_back({.tensor = *field.tensor(),
                                  .origin = field.origin,
                                  .layout = withGrid(*patch, grid[0], grid[1]),
                                  .first = image * shape[1] * shape[2],
                                  .number = image,
                                  .group = std::ssize(gallery.pictures),
                                  .likely = &normalisationNamed(hasSizes ? "half" : "none")});
    }
  }
  gallery.paddings.push_back(std::move(padding));
  return true;
}

}  // namespace batchscope::pixels
