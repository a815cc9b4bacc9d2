#include "widgets/bev/bev_details.h"

#include <cctype>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "engine/bev/empty_cells.h"
#include "engine/core/text.h"
#include "widgets/bev/layer_colours.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {
namespace {

std::string capitalised(std::string_view label) {
  std::string text(label);
  text.front() = static_cast<char>(std::toupper(text.front()));
  return text;
}

std::string metresText(const BevState& state, const bev::GridPlace& place) {
  const MapFrame& frame = state.viewport().frame();
  const QPointF inGrid = frame.metresOf(centreOf(place));
  const QPointF at(QPointF::dotProduct(inGrid, frame.forward),
                   QPointF::dotProduct(inGrid, frame.left()));
  return fmt::format("{:.4g} m {}, {:.4g} m {}", std::abs(at.x()), at.x() < 0 ? "behind" : "ahead",
                     std::abs(at.y()), at.y() < 0 ? "right" : "left");
}

bool isColumn(const BevState& state) {
  return state.choice().level == bev::everyLevel && state.grid().z > 1;
}

void addComparison(Details& details, const BevState& state, int64_t place, bool isPixel) {
  const std::optional<bev::Comparison>& comparison = state.pictures().comparison;
  const bev::Pair pair = state.choice().pair;
  if (!comparison || isGradient(pair) != isPixel) {
    return;
  }
  const int64_t element = comparison->elements[place];
  const float difference = comparison->difference.values[place];
  const std::string level =
      !isPixel && isColumn(state)
          ? fmt::format(" of z {}", element / comparison->channels / state.grid().cellsPerLevel())
          : "";
  details.add(pair == bev::Pair::GradDepth ? "Worst bin" : "Worst channel",
              fmt::format("{}{}", element % comparison->channels, level));
  details.add(std::string(namesOf(pair).first), fmt::format("{}", comparison->firstValues[place]));
  details.add(std::string(namesOf(pair).second),
              fmt::format("{}", comparison->secondValues[place]));
  details.add("Difference", fmt::format("{:.4g}", difference), difference != 0);
}

Details detailsOfCell(const BevState& state) {
  const BevFocus& focus = state.focus();
  const int64_t cell = focus.cells.front();
  const bev::GridPlace at = state.grid().placeOf(cell);
  Details details{focus.cells.size() > 1 ? fmt::format("Cells y {}, x {}", at.y, at.x)
                                         : fmt::format("Cell z {}, y {}, x {}", at.z, at.y, at.x)};
  if (state.viewport().frame().isInMetres) {
    details.add("Centre", metresText(state, at));
  }
  details.add("Rank",
              focus.cells.size() > 1 ? fmt::format("{} at z 0", cell) : std::to_string(cell));
  std::set<std::string> cameras;
  double weight = 0;
  for (const bev::Contributor& contributor : focus.contributors) {
    cameras.insert(
        cameraName(state, contributor.source.image % state.frustum().cameras).toStdString());
    weight += contributor.weight.value_or(0);
  }
  const bool isMuted = !state.choice().camerasOff.empty() && !state.pictures().comparison;
  details.add("Points", grouped(std::ssize(focus.contributors)) +
                            (isMuted ? ", of the cameras that are on" : ""));
  const auto occupied = state.placeOfCell(cell);
  if (occupied && state.choice().camerasOff.empty() &&
      state.pictures().pointsOfPlaces[*occupied] == 0 && !state.view().input.products) {
    details.add("Empty, since", whyCellIsEmpty(state.view(), cell, focus.cells.size() > 1));
  }
  if (!cameras.empty() && !state.view().input.products) {
    details.add("Seen by", fmt::format("{}", fmt::join(cameras, ", ")));
  }
  if (state.view().input.depth && !state.view().input.products) {
    details.add("Weight", fmt::format("{:.6g}", weight));
  }
  if (const std::optional<int64_t> place = state.placeOfCell(cell)) {
    const bev::Choice& choice = state.choice();
    if (isOfOutput(choice.mapLayer) && !state.pictures().comparison) {
      details.add(choice.mapLayer == bev::MapLayer::Channel
                      ? fmt::format("Channel {}", choice.channel)
                      : capitalised(nameOf(choice.mapLayer)),
                  fmt::format("{}", state.pictures().map.values[*place]));
    }
    addComparison(details, state, *place, false);
  }
  return details;
}

Details detailsOfCamera(const BevState& state, int64_t image) {
  const bev::BevView& view = state.view();
  Details details{fmt::format("Camera {}", image % state.frustum().cameras)};
  details.add("Points",
              fmt::format("{}, {} its frustum", grouped(view.summary.pointsOfImages[image]),
                          bev::shareOfFrustum(view.summary.pointsOfImages[image],
                                              state.frustum().pointsPerImage())));
  if (view.rig) {
    const bev::Wedge& wedge = view.wedges[image];
    details.add("Position", fmt::format("{:.3g}, {:.3g}, {:.3g} m", wedge.position.x,
                                        wedge.position.y, wedge.position.z));
    details.add("Heading", fmt::format("{:.1f}°, {}", wedge.heading, wedge.direction()));
    details.add("Field of view", fmt::format("{:.1f}°", wedge.fieldOfView));
    details.add("Depths", fmt::format("{:.4g} to {:.4g} m", view.rig->depths[0],
                                      view.rig->depths[state.frustum().bins - 1]));
  }
  return details;
}

}  // namespace

Details detailsOfPixel(const BevState& state, int64_t pixel) {
  const bev::Frustum& frustum = state.frustum();
  const bev::FrustumPlace at = frustum.placeOf(frustum.pointOf(pixel, 0));
  Details details{
      fmt::format("Camera {}, row {}, col {}", at.image % frustum.cameras, at.row, at.column)};
  details.add("Rank", std::to_string(pixel));
  if (const std::shared_ptr<const bev::Rig>& rig = state.view().rig) {
    details.add("In the image",
                fmt::format("u {:.1f}, v {:.1f}", rig->us[at.column], rig->vs[at.row]));
  }
  const int64_t place = pixel - state.choice().sample * frustum.pixelsPerSample();
  if (place >= 0 && place < frustum.pixelsPerSample()) {
    addComparison(details, state, place, true);
    for (const auto& [name, layer] : state.pictures().pixelLayers) {
      details.add(capitalised(nameOf(name)), fmt::format("{:.4g}", layer.values[place]));
    }
  }
  return details;
}

Details detailsOfPoint(const BevState& state, int64_t point) {
  const bev::BevView& view = state.view();
  const bev::PointList& points = view.points;
  Details details{"Point " + grouped(point)};
  if (points.cells[point] < 0) {
    details.addAlarm("Ranks", "out of range, so it is left out", Severity::Error);
    return details;
  }
  const bev::GridPlace cell = state.grid().placeOf(points.cells[point]);
  const bev::FrustumPlace source = state.frustum().placeOf(points.sources[point]);
  details.add("ranks_bev",
              fmt::format("{}: z {}, y {}, x {}", points.cells[point], cell.z, cell.y, cell.x));
  details.add(
      "ranks_depth",
      fmt::format("{}: camera {}, bin {}, row {}, col {}", points.sources[point],
                  source.image % state.frustum().cameras, source.bin, source.row, source.column));
  details.add("ranks_feat", std::to_string(points.pixels[point]),
              points.pixels[point] != state.frustum().pixelOf(points.sources[point]));
  if (!points.depth.empty()) {
    details.add("Weight", fmt::format("{}", points.depth[points.sources[point]]));
  }
  if (const std::optional<int64_t> interval = view.intervalOf(point)) {
    details.add("Interval", fmt::format("{}: start {}, length {}", *interval,
                                        points.starts[*interval], points.lengths[*interval]));
  } else {
    details.addAlarm("Interval", "none", Severity::Error);
  }
  return details;
}

Details detailsOf(const BevState& state) {
  const BevFocus& focus = state.focus();
  if (!focus.points.empty()) {
    Details details = detailsOfPoint(state, focus.points.begin);
    if (focus.points.size() > 1) {
      details.add("Selected", counted(focus.points.size(), "point") + " from here");
    }
    return details;
  }
  if (!focus.cells.empty()) {
    return detailsOfCell(state);
  }
  if (!focus.pixels.empty()) {
    return focus.pixels.size() == 1
               ? detailsOfPixel(state, focus.pixels.begin)
               : detailsOfCamera(state, focus.pixels.begin / state.frustum().pixelsPerImage());
  }
  Details details{"The pooling"};
  for (const Fact& fact : state.view().summary.facts()) {
    // The parts of the coverage each get a line.
    const bool isCoverage = fact.label.starts_with("covered ");
    const std::vector<std::string_view> parts = splitAtAny(fact.value, isCoverage ? "," : "");
    for (size_t part = 0; part < parts.size(); ++part) {
      details.add(part == 0
                      ? capitalised(fact.label.substr(isCoverage ? fact.label.find(' ') + 1 : 0))
                      : "",
                  std::string(trimmed(parts[part])));
    }
  }
  return details;
}

QString noteOnRig(const BevState& state) {
  const bev::BevView& view = state.view();
  const int64_t image = state.choice().sample * state.frustum().cameras;
  if (!view.rig || !view.wedges[image].isFinite()) {
    return {};
  }
  const bev::Vector3& position = view.wedges[image].position;
  if (const double distance = std::sqrt(position.dot(position)); distance > 100) {
    return QObject::
        tr("Camera 0 is %1 m from the car. Is its pose in world coordinates, or in other units?")
            .arg(shortNumber(distance));
  }
  if (!view.input.standInGrid.empty()) {
    return QObject::tr(
               "The dump has no grid, so that of %1 stands in. Choose another under Settings ▸ "
               "Common grid.")
        .arg(shown(view.input.standInGrid));
  }
  const bev::Matrix3& bda = view.rig->cameras[image].augmentation;
  return bda.x.x * bda.y.y < bda.x.y * bda.y.x ? QObject::tr("bda mirrors this sample") : QString();
}

QString readoutOfPlace(const BevState& state, int64_t place, float value) {
  const int64_t cell = state.cellOfPlace(place);
  const bev::GridPlace at = state.grid().placeOf(cell);
  const auto points = static_cast<int64_t>(state.pictures().pointsOfPlaces[place]);
  const bool showsCameras = state.choice().mapLayer == bev::MapLayer::DominantCamera;
  const bool isCamera = showsCameras && value >= 0;
  // Among cameras a negative value stands for none. Elsewhere it is a value like any other.
  const bool isEmpty = points == 0 && (showsCameras ? value <= 0 : value == 0);
  const std::string valueText = isCamera
                                    ? cameraName(state, static_cast<int64_t>(value)).toStdString()
                                    : fmt::format("value {:.6g}", value);
  return QString::fromStdString(fmt::format(
      "y {}, x {} · rank {}{}\n{}{} · {}", at.y, at.x, cell, isColumn(state) ? " at z 0" : "",
      state.viewport().frame().isInMetres ? metresText(state, at) + "\n" : "",
      counted(points, "point"), isEmpty ? "empty" : valueText));
}

}  // namespace batchscope::widgets
