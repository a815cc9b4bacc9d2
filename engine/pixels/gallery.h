#pragma once

// The pictures of a batch: where each is stored, and which placeholders stand for it. Finding them
// reads no pixel.

#include <optional>
#include <string>
#include <vector>

#include "engine/core/context.h"
#include "engine/core/index_range.h"
#include "engine/intake/batch.h"
#include "engine/pixels/normalisation.h"

namespace batchscope::pixels {

inline constexpr int64_t mostPictures = 1'000'000;

enum class PictureKind : uint8_t { Image, Video, Audio };

std::string_view nameOf(PictureKind kind);

/// An image, a tile of one, a video, or the spectrogram of a sound.
struct Picture {
  int64_t frameCount() const { return kind == PictureKind::Video ? steps * layout.depth : 1; }

  Tensor step(int64_t index) const {
    return tensor.part(first + index * layout.stepSize(), layout.stepSize());
  }

  /// Returns a text such as "image 2".
  std::string name() const;

  Tensor tensor;
  std::string origin;
  PixelLayout layout;
  PictureKind kind = PictureKind::Image;
  int64_t first = 0;  ///< It is the picture's first element in the tensor.
  int64_t steps = 1;
  int64_t number = 0;  ///< It counts the pictures of its kind.
  /// The tiles of one image share a group, and are judged together. The group is the place of the
  /// first tile in the gallery.
  int64_t group = 0;
  std::optional<Tensor> mask;  ///< If there is one, it tells the picture from its padding.
  int64_t tokenCount = 0;  ///< It counts the picture's placeholders, or is 0 if that is unknown.
  int64_t tokenSide = 0;  ///< A token covers this many pixels each way. It is 0 if that is unknown.
  IndexRange slots;       ///< They are empty unless its placeholders were found.
  bool isDummy = false;   ///< No token attends to it.
  /// Its model is thought to normalise in this way, unless this is null.
  const Normalisation* likely = nullptr;
};

/// A tensor of pixels that gave no pictures, or not all of them.
struct Unread {
  std::string origin;
  Tensor tensor;
  std::string problem;      ///< It is a whole clause.
  bool isMisfit = false;    ///< Its layout is known, and its size contradicts it.
  bool hasOddSize = false;  ///< A grid is no multiple of the merged patch.
};

/// The patches that fill up the images of a tensor. They belong to no picture, but the encoder is
/// given them too.
struct PatchPadding {
  std::string origin;
  Tensor tensor;
  std::vector<IndexRange> elements;
};

struct Gallery {
  /// Returns the place of the picture with that kind and number, if there is one.
  std::optional<int64_t> find(PictureKind kind, int64_t number) const;
  /// Returns the places of the pictures whose placeholders begin within these slots.
  std::span<const int64_t> beginningIn(IndexRange slots) const;
  /// Returns the place of the picture whose placeholders hold this slot, if any.
  std::optional<int64_t> atSlot(int64_t slot) const;

  std::vector<Picture> pictures;
  /// These are the places of the pictures that have slots, sorted by their first slot.
  std::vector<int64_t> bySlot;
  std::vector<Unread> unread;
  std::vector<PatchPadding> paddings;
  std::optional<Normalisation> given;  ///< The model's files or the user have stated it.
  bool knowsPlaceholders = false;
  int64_t attendedPlaceholders = 0;
  int64_t firstPlaceholder = 0;
  bool hasMaskedSlots = false;
};

/// Returns the fields of a batch that hold pixels or the features of sounds.
std::vector<const intake::Field*> pixelFieldsOf(const intake::Batch& batch);

/// Returns the tensor of that name beside the pixels, or null unless there is exactly one.
const Tensor* companionOf(const intake::Batch& batch, std::string_view name);

/// Throws Error if a tensor has more than `mostPictures`.
void requireFewPictures(const intake::Field& field, int64_t count);

/// Throws Error for settings that no batch could satisfy.
std::optional<Normalisation> givenNormalisation(const Settings& settings);

Gallery findPictures(const Context& context, const intake::Batch& batch);

/// Returns the layout of a table of one channel, which is drawn as it is stored.
PixelLayout layoutOfTable(int64_t height, int64_t width);

}  // namespace batchscope::pixels
