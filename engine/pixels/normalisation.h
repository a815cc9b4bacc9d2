#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "kernels/pixels/layout.h"

namespace batchscope::pixels {

ChannelRanges emptyRanges();
void widen(ChannelRanges& ranges, const ChannelRanges& other);

inline bool isEmpty(const ChannelRanges& ranges) {
  return ranges.least[0] > ranges.most[0] || ranges.least[1] > ranges.most[1] ||
         ranges.least[2] > ranges.most[2];
}

bool isOneColour(const ChannelRanges& ranges);
bool isAllZero(const ChannelRanges& ranges);
double leastOf(const ChannelRanges& ranges);
double mostOf(const ChannelRanges& ranges);

/// A *level* from 0 to 255 is stored as (level / 255 - mean) / deviation.
struct Normalisation {
  /// Spreads a range of values over all levels, alike in each channel.
  static Normalisation spanning(double least, double most);

  Levels levels() const;
  ChannelRanges levelsOf(const ChannelRanges& stored) const;
  /// Returns whether all these values are levels, but for the rounding of half precision.
  bool holds(const ChannelRanges& stored) const;
  /// Returns whether the ends of the ranges are also whole levels, as they are if this
  /// normalisation made the values.
  bool made(const ChannelRanges& stored) const;
  /// Returns a text such as "CLIP's mean and deviation".
  std::string text() const;

  std::string_view name;  ///< It is empty unless this is one of the usual ones.
  std::array<double, 3> mean{};
  std::array<double, 3> deviation{1, 1, 1};
};

/// They are named half, clip, imagenet, none and bytes.
std::span<const Normalisation> usualNormalisations();
const Normalisation& normalisationNamed(std::string_view name);

/// Returns the usual one that most likely gave these values, or null if none holds them.
/// `preferred` is tried first, and may be null.
const Normalisation* likeliestNormalisation(const ChannelRanges& stored,
                                            const Normalisation* preferred);

}  // namespace batchscope::pixels
