#include "engine/pixels/restore.h"

#include <algorithm>

#include "kernels/common/marks.h"
#include "kernels/pixels/pixels.h"

namespace batchscope::pixels {
namespace {

PixelLayout layoutWithoutPadding(const Context& context, const Picture& picture) {
  PixelLayout layout = picture.layout;
  if (picture.mask) {
    Device& device = context.device;
    const HostArray<int64_t> reach =
        measureMask(device, toFlags(device, context.load(*picture.mask)), layout.patchHeight,
                    layout.patchWidth)
            .download(device);
    const int64_t top = std::min(layout.patchHeight - reach[2], reach[0]);
    const int64_t left = std::min(layout.patchWidth - reach[3], reach[1]);
    layout.height = reach[0] - top;
    layout.width = reach[1] - left;
    layout.corner = top * layout.lineStride + left * layout.pixelStride;
  }
  return layout;
}

ChannelRanges rangesOfStep(Device& device, const PixelLayout& layout, Span<const float> step) {
  ChannelRanges ranges = emptyRanges();
  for (const ChannelRanges& band : measureBands(device, layout, step).download(device)) {
    widen(ranges, band);
  }
  return ranges;
}

NonFinite nonFiniteAmong(Device& device, Span<const float> values, int64_t firstIndex) {
  const Buffer<const uint8_t> marks = markNonFinite(device, values);
  if (marks.empty()) {
    return {};
  }
  return {countMarked(device, marks, 1),
          firstIndex + listMarked(device, marks, 1, 1).download(device)[0]};
}

}  // namespace

Measured measurePicture(const Context& context, const Picture& picture) {
  const PixelLayout layout = layoutWithoutPadding(context, picture);
  Measured measured{layout};
  for (int64_t index = 0; index < picture.steps; ++index) {
    const Buffer<const float> step = toFloat32(context.device, context.load(picture.step(index)));
    widen(measured.ranges, rangesOfStep(context.device, layout, step));
    measured.nonFinite.add(
        nonFiniteAmong(context.device, step, picture.first + index * layout.stepSize()));
  }
  return measured;
}

NonFinite findNonFinite(const Context& context, const Tensor& tensor) {
  constexpr int64_t partSize = int64_t{1} << 22;
  NonFinite found;
  for (int64_t first = 0; isFloat(tensor.dtype()) && first < tensor.size(); first += partSize) {
    context.progress.report("Reading pixels",
                            static_cast<double>(first) / static_cast<double>(tensor.size()));
    const Tensor part = tensor.part(first, std::min(partSize, tensor.size() - first));
    found.add(nonFiniteAmong(context.device, toFloat32(context.device, context.load(part)), first));
  }
  return found;
}

Normalisation normalisationFor(const Picture& picture, const ChannelRanges& ranges,
                               const std::optional<Normalisation>& given) {
  if (picture.layout.channels == 3) {
    if (picture.tensor.dtype() == DType::UInt8) {
      return normalisationNamed("bytes");
    }
    if (given) {
      return *given;
    }
    const Normalisation* likeliest = likeliestNormalisation(ranges, picture.likely);
    if (likeliest != nullptr || picture.likely != nullptr) {
      return likeliest != nullptr ? *likeliest : *picture.likely;
    }
  }
  return isEmpty(ranges) ? Normalisation()
                         : Normalisation::spanning(leastOf(ranges), mostOf(ranges));
}

Frame restorePicture(const Context& context, const Picture& picture, int64_t frame,
                     const std::optional<Normalisation>& given, int64_t mostSide) {
  Device& device = context.device;
  const PixelLayout layout = layoutWithoutPadding(context, picture);
  if (layout.height == 0) {
    return {};
  }
  const Buffer<const float> step =
      toFloat32(device, context.load(picture.step(frame / layout.depth)));
  const int64_t longer = std::max(layout.height, layout.width);
  const auto shrunk = [&](int64_t side) {
    return longer <= mostSide ? side : std::max<int64_t>(side * mostSide / longer, 1);
  };
  const bool isSound = picture.kind == PictureKind::Audio;
  Frame restored{.height = isSound ? std::min(layout.height, mostSide) : shrunk(layout.height),
                 .width = isSound ? std::min(layout.width, 4 * mostSide) : shrunk(layout.width),
                 .undone = normalisationFor(picture, rangesOfStep(device, layout, step), given)};
  restored.rgb = restoreFrame(device, layout, step, frame % layout.depth, restored.undone.levels(),
                              restored.height, restored.width)
                     .download(device);
  return restored;
}

}  // namespace batchscope::pixels
