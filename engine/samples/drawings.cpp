#include "engine/samples/drawings.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "engine/pixels/pixels.h"

namespace batchscope::samples {
namespace {

/// One point of a drawing, over which shapes are laid in turn. A shape is given by the point's
/// distance from it, which is negative inside.
struct Spot {
  static Colour blend(const Colour& from, const Colour& to, double share) {
    share = std::clamp(share, 0.0, 1.0);
    return {std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share),
            std::lerp(from[2], to[2], share)};
  }

  void fill(double distance, const Colour& paint) {
    constexpr double edge = 0.006;
    colour = distance < edge ? blend(colour, paint, 0.5 - distance / edge) : colour;
  }

  double disc(double atX, double atY, double radius) const {
    return std::sqrt((x - atX) * (x - atX) + (y - atY) * (y - atY)) - radius;
  }

  double box(double left, double top, double right, double bottom) const {
    return std::max({left - x, x - right, top - y, y - bottom});
  }

  /// Returns the distance from a triangle whose tip is at (atX, top), and whose base extends by
  /// `reach` to each side.
  double peak(double atX, double top, double bottom, double reach) const {
    return std::max(y - bottom, 0.7 * (std::abs(x - atX) - reach * (y - top) / (bottom - top)));
  }

  void addCloud(double atX, double atY) {
    fill(std::min({disc(atX, atY, 0.07), disc(atX - 0.08, atY + 0.025, 0.045),
                   disc(atX + 0.085, atY + 0.02, 0.05)}),
         {250, 250, 252});
  }

  double x = 0;
  double y = 0;
  Colour colour{};
};

Spot underSky(double x, double y) {
  return {x, y, Spot::blend({92, 160, 226}, {208, 232, 248}, y / 0.7)};
}

void drawStep(Drawing drawing, const pixels::PixelLayout& layout, int64_t step, int64_t steps,
              float* values) {
  const pixels::Normalisation& clip = pixels::normalisationNamed("clip");
  const auto height = static_cast<double>(layout.height);
  for (int64_t pixel = 0; pixel < layout.depth * layout.height * layout.width; ++pixel) {
    const auto [line, x] = std::div(pixel, layout.width);
    const auto [frame, y] = std::div(line, layout.height);
    const double time = steps == 1 ? 0
                                   : static_cast<double>(step * layout.depth + frame) /
                                         static_cast<double>(steps * layout.depth - 1);
    const Colour colour = drawing(static_cast<double>(2 * x - layout.width) / (2 * height),
                                  static_cast<double>(y) / height, time);
    for (int64_t channel = 0; channel < 3; ++channel) {
      values[layout.offsetOf(frame, y, x) + channel * layout.channelStride] =
          static_cast<float>((std::round(colour.at(channel)) / 255 - clip.mean.at(channel)) /
                             clip.deviation.at(channel));
    }
  }
}

}  // namespace

Colour drawHouse(double x, double y, double /*time*/) {
  Spot spot = underSky(x, y);
  spot.fill(spot.disc(0.42, 0.18, 0.09), {255, 214, 74});
  spot.addCloud(-0.38, 0.17);
  spot.fill(0.66 + 0.04 * std::sin(4 * x) - y,
            Spot::blend({126, 190, 92}, {70, 140, 66}, 3 * (y - 0.66)));
  spot.fill(spot.box(-0.36, 0.5, 0.08, 0.82), {244, 232, 208});
  spot.fill(spot.peak(-0.14, 0.28, 0.51, 0.29), {188, 62, 50});
  spot.fill(spot.box(-0.29, 0.62, -0.19, 0.82), {110, 72, 46});
  spot.fill(spot.box(-0.11, 0.59, 0.01, 0.7), {84, 140, 196});
  spot.fill(spot.box(0.31, 0.6, 0.35, 0.84), {110, 72, 46});
  spot.fill(std::min({spot.disc(0.33, 0.5, 0.11), spot.disc(0.26, 0.58, 0.075),
                      spot.disc(0.4, 0.58, 0.075)}),
            {40, 112, 58});
  return spot.colour;
}

Colour drawLighthouse(double x, double y, double /*time*/) {
  Spot spot{x, y, Spot::blend({28, 40, 92}, {240, 150, 110}, y / 0.75)};
  spot.fill(std::abs(y - 0.24) - 0.22 * std::abs(x),
            Spot::blend(spot.colour, {255, 240, 170}, 0.45));
  spot.fill(0.74 - y, {30, 70, 122});
  spot.fill(spot.disc(0, 1.08, 0.29), {72, 68, 76});
  spot.fill(std::max(spot.peak(0, -0.3, 0.84, 0.1), 0.28 - y),
            std::fmod(y + 0.08, 0.18) < 0.09 ? Colour{214, 52, 48} : Colour{248, 246, 240});
  spot.fill(spot.box(-0.04, 0.2, 0.04, 0.28), {255, 226, 96});
  spot.fill(spot.peak(0, 0.13, 0.2, 0.065), {52, 48, 56});
  return spot.colour;
}

Colour drawBalloon(double x, double y, double /*time*/) {
  Spot spot = underSky(x, y);
  spot.addCloud(0.33, 0.2);
  spot.fill(std::min(spot.peak(-0.35, 0.62, 1.1, 0.6), spot.peak(0.4, 0.7, 1.1, 0.6)),
            y < 0.74 ? Colour{240, 244, 250} : Colour{98, 116, 140});
  const double across = x / std::sqrt(std::max(0.003, 0.05 - (y - 0.32) * (y - 0.32)));
  spot.fill(std::min(spot.disc(0, 0.32, 0.21),
                     std::max(0.7 * (std::abs(x) - 0.7 * (0.67 - y)), std::abs(y - 0.52) - 0.09)),
            std::sin(9 * across) > 0 ? Colour{232, 84, 58} : Colour{255, 206, 70});
  spot.fill(spot.box(-0.035, 0.64, 0.035, 0.7), {122, 82, 48});
  return spot.colour;
}

Colour drawVoyage(double x, double y, double time) {
  Spot spot = underSky(x, y);
  spot.colour =
      Spot::blend(spot.colour, Spot::blend({96, 76, 150}, {250, 156, 96}, y / 0.62), time);
  spot.fill(spot.disc(0.36, 0.16 + 0.42 * time, 0.09),
            Spot::blend({255, 220, 90}, {250, 110, 60}, time));
  spot.fill(0.62 - y, Spot::blend({52, 126, 184}, {28, 72, 130},
                                  2.5 * (y - 0.62) + 0.08 * std::sin(30 * x + 70 * y + 9 * time)));
  spot.x -= 0.8 * time - 0.42;
  spot.fill(std::max(spot.peak(0, 0.3, 0.68, 0.2), 0.008 - spot.x), {252, 250, 244});
  spot.fill(std::max(spot.peak(0, 0.38, 0.68, 0.14), spot.x + 0.008), {226, 74, 58});
  spot.fill(std::max(std::abs(y - 0.74) - 0.04, std::abs(spot.x) - (0.9 - y) - 0.02),
            {104, 64, 42});
  return spot.colour;
}

Tensor patchesOfDrawings(const std::vector<DrawnGrid>& drawn) {
  constexpr int64_t side = 14;
  constexpr int64_t width = 6 * side * side;
  int64_t rows = 0;
  for (const auto& [drawing, grid] : drawn) {
    rows += grid[0] * grid[1] * grid[2];
  }
  return {DType::Float32, {rows, width}, [drawn, rows](Progress& /*progress*/) {
            HostArray<float> values(rows * width);
            float* next = values.data();
            for (const auto& [drawing, grid] : drawn) {
              const pixels::PixelLayout layout{.height = grid[1] * side,
                                               .width = grid[2] * side,
                                               .patchHeight = side,
                                               .patchWidth = side,
                                               .patchesDown = grid[1],
                                               .patchesAcross = grid[2],
                                               .merge = 2,
                                               .depth = 2,
                                               .channelStride = 2 * side * side,
                                               .frameStride = side * side,
                                               .lineStride = side};
              for (int64_t step = 0; step < grid[0]; ++step, next += layout.stepSize()) {
                drawStep(drawing, layout, step, grid[0], next);
              }
            }
            return values.as<std::byte>();
          }};
}

}  // namespace batchscope::samples
