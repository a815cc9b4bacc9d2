#include <cmath>

#include <fmt/ranges.h>

#include "engine/profiling/curves/curve_values.h"
#include "engine/profiling/estimates/shape_answers.h"
#include "engine/samples/dice.h"
#include "tests/engine/estimates_reference.h"
#include "tests/engine/profiling_case.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using profiling::ShapeAnswer;
using TimesByPlace = std::map<ReferencePlace, double>;

/// Each rule has a law that suits it.
double timeByLaw(int64_t law, double x) {
  const std::array times{5 + x / 8,
                         std::pow(x + 1e-3, 0.7),
                         std::pow(3 + x / 40, 2),
                         5 + 900 / (x + 1e-3),
                         5 + 20 * std::ceil(x / 64),
                         5 + 20 * std::ceil(x / 128)};
  return times.at(law);
}

TimesByPlace anyTableWithHoles(int64_t axes) {
  const std::vector<double> sizes{0, 1, 48, 64, 130, 256, 700};
  std::vector<int64_t> laws(axes);
  std::ranges::generate(laws, [] { return anyBetween(0, 5); });
  samples::Dice dice(anyBetween(0, 1000));
  // With few values the grid is nearly full, and most cells have all their corners.
  const double values = axes > 3 || oneIn(3) ? 3 : 7;
  TimesByPlace times;
  for (int64_t points = anyBetween(1, 250); points > 0; --points) {
    ReferencePlace place{dice.uniform() < 0.2 ? 1.0 : 0.0};
    double time = 1 + 0.02 * dice.uniform();
    for (const int64_t law : laws) {
      place.push_back(sizes[static_cast<size_t>(dice.uniform() * values)]);
      time *= timeByLaw(law, place.back());
    }
    times[place] = time;
  }
  return times;
}

/// Its axes are a0, a1 and so on, of which the last is the innermost.
profiling::Profile profileOfTimes(const TimesByPlace& times) {
  std::vector<std::string> axes(times.begin()->first.size() - 1);
  std::ranges::generate(axes, [next = 0]() mutable { return fmt::format("a{}", next++); });
  std::string csv = fmt::format("key,{},us\n", fmt::join(axes, ","));
  for (const auto& [place, time] : times) {
    csv += fmt::format("{},{}\n", fmt::join(place, ","), time);
  }
  std::ranges::rotate(axes, axes.end() - 1);
  return flatProfile(csv, fmt::format("--x {} --y us --group key", fmt::join(axes, ",")));
}

ReferencePlace anyPlaceNear(const TimesByPlace& times) {
  ReferencePlace place = std::next(times.begin(), anyBetween(0, std::ssize(times) - 1))->first;
  for (size_t axis = 1; axis < place.size(); ++axis) {
    place[axis] = oneIn(2) ? place[axis] : anyOf<double>({0.5, 1, 20, 64, 65, 200, 699, 701});
  }
  return place;
}

ShapeAnswer answerAtPlace(const Context& context, const profiling::SharedSurface& surface,
                          const ReferencePlace& place) {
  std::vector<profiling::Assignment> shape{{"key", fmt::to_string(place[0])}};
  for (size_t axis = 1; axis < place.size(); ++axis) {
    shape.emplace_back(fmt::format("a{}", axis - 1), fmt::to_string(place[axis]));
  }
  return answerShapes(context, {surface}, profiling::ShapeQueries(shape)).front();
}

ReferencePlace placeOfShape(double key, const profiling::SweptShape& shape, size_t axes) {
  ReferencePlace place{key};
  place.insert(place.end(), shape.sizes.begin(), shape.sizes.begin() + axes);
  return place;
}

void requireAsReference(const ShapeAnswer& answer, const ReferenceEstimate& expected, double key) {
  RC_ASSERT(std::abs(answer.estimate.time / expected.time - 1) < 1e-9);
  RC_ASSERT(answer.estimate.hasRange() == std::isfinite(expected.reach));
  if (answer.estimate.hasRange()) {
    RC_ASSERT(std::abs(answer.reach() - expected.reach) < 1e-5 * (1 + expected.reach));
    RC_ASSERT(std::abs(answer.estimate.low * answer.estimate.high / std::pow(expected.time, 2) -
                       1) < 1e-9);
  }
  RC_ASSERT(answer.sources.size() == std::ssize(expected.weights));
  for (const auto& [point, weight] : answer.sources) {
    const ReferencePlace place =
        placeOfShape(key, answer.surface->points()[point].shape, answer.surface->axisCount());
    RC_ASSERT(std::abs(expected.weights.at(place) - weight) < 1e-9);
  }
}

class EstimatesPropertiesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void everyDeviceAgreesWithTheReference() {
    QVERIFY(rc::check([] {
      const TimesByPlace times = anyTableWithHoles(anyOf<int64_t>({1, 2, 2, 3, 3, 4, 6}));
      const ReferenceSurface reference(times);
      const profiling::Profile profile = profileOfTimes(times);
      const Context context = contextOn(*anyOf(allDevices()));
      const profiling::SharedSurface surface = surfacesOf(context, profile).front();
      for (size_t axis = 0; axis < surface->axisCount(); ++axis) {
        RC_ASSERT(static_cast<int>(surface->fitOf(axis).rule) == reference.ruleOf(axis));
      }
      for (int query = 0; query < 6; ++query) {
        const ReferencePlace place = anyPlaceNear(times);
        const ShapeAnswer answer = answerAtPlace(context, surface, place);
        const std::optional<ReferenceEstimate> expected = reference.estimate(place);
        RC_ASSERT(answer.estimate.isMiss() == !expected);
        RC_ASSERT(answer.estimate.isMeasured() == times.contains(place));
        if (expected) {
          requireAsReference(answer, *expected, place[0]);
        }
      }
    }));
  }

  void aMissHasAReasonAndNearShapesThatAnswer() {
    QVERIFY(rc::check([] {
      const TimesByPlace times = anyTableWithHoles(anyBetween(1, 3));
      const ReferenceSurface reference(times);
      const profiling::Profile profile = profileOfTimes(times);
      const Context context = contextOn(*anyOf(allDevices()));
      const profiling::SharedSurface surface = surfacesOf(context, profile).front();
      for (int query = 0; query < 4; ++query) {
        const ReferencePlace place = anyPlaceNear(times);
        const ShapeAnswer answer = answerAtPlace(context, surface, place);
        RC_ASSERT(answer.estimate.isMiss() == (answer.refusal && !answer.refusal->column.empty()));
        RC_ASSERT(answer.estimate.isMiss() == !answer.nearest.empty());
        for (const profiling::NearShape& near : answer.nearest) {
          const double expected =
              reference.estimate(placeOfShape(place[0], near.shape, surface->axisCount()))
                  .value_or(ReferenceEstimate())
                  .time;
          RC_ASSERT(std::abs(expected / near.estimate.time - 1) < 1e-9);
        }
      }
    }));
  }

  void aRangeOnOneAxisIsAsWideAsTheReferenceSays() {
    const profiling::Profile profile = flatProfile("x,us\n0,10\n1,24\n2,50\n3,60\n", "--x x");
    const ReferenceSurface reference({{{0, 0}, 10}, {{0, 1}, 24}, {{0, 2}, 50}, {{0, 3}, 60}});
    const auto reachAt = [&reference](double x) {
      return reference.estimate({0, x}).value_or(ReferenceEstimate()).reach;
    };
    // On a curve, the roughness of the bracket's two points is blended as a straight line is.
    const double reach = 0.75 * reachAt(1 + 1e-9) + 0.25 * reachAt(2 - 1e-9);
    for (Device* device : allDevices()) {
      const profiling::TimeRange range =
          listCurves(contextOn(*device), profile, flags("--at 1.25 --method nearest"))
              .curves[0]
              .ranges[0];
      QCOMPARE(range.best, 30.5);
      QVERIFY(reach > 0.1);
      QVERIFY(std::abs(std::log(range.high / range.best) - reach) < 1e-6);
      QVERIFY(std::abs(std::log(range.best / range.low) - reach) < 1e-6);
    }
  }
};

BATCHSCOPE_SUITE(EstimatesPropertiesTest);

}  // namespace
}  // namespace batchscope::test

#include "estimates_properties_test.moc"
