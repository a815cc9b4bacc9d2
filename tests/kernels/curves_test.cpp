#include "kernels/profiling/curves.h"

#include <cmath>
#include <numbers>
#include <set>

#include <fmt/ranges.h>

#include "tests/kernels/curves_reference.h"
#include "tests/support/devices.h"
#include "tests/support/seeded.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using profiling::Estimate;
using profiling::Method;
using profiling::methodCount;
using profiling::Probe;
using ReferenceCurves = std::vector<ReferenceCurve>;

/// Each contender of `auto` has a law that suits it. The last is no law at all.
std::vector<double> timesByEachLaw(double x, double arbitrary) {
  return {5 + x / 8,
          5 + 100 * std::log1p(x / 50),
          std::pow(3 + x / 40, 2),
          std::pow(x + 1e-3, 0.7),
          5 + 20 * std::ceil(x / 64),
          5 + 20 * std::ceil(x / 128),
          arbitrary};
}

ReferenceCurve curveByLaw(int64_t size, int law, int seed) {
  const auto steps = drawnFrom<double>({0.5, 1, 7, 32, 64, 64, 100, 128, 1500}, size, seed);
  const auto arbitrary = drawnFrom<double>({1, 4, 20, 20, 30, 40, 41, 100, 900}, size, seed + 99);
  const auto noise = drawnFrom<double>({-0.01, 0, 0.003, 0.02}, size, seed + law);
  ReferenceCurve curve;
  double x = 8 * (seed % 3);
  for (int64_t place = 0; place < size; ++place) {
    curve.xs.push_back(x);
    curve.ys.push_back(timesByEachLaw(x, arbitrary[place])[law] * (1 + seed % 2 * noise[place]));
    x += steps[place];
  }
  return curve;
}

/// `auto` starts to choose at 5 points, and so at 6 with one left out.
ReferenceCurves variedCurves() {
  ReferenceCurves curves;
  for (int law = 0; law < 7; ++law) {
    for (int seed = 0; seed < 4; ++seed) {
      for (const int64_t size : {0, 1, 2, 3, 4, 5, 6, 7, 12}) {
        curves.push_back(curveByLaw(size, law, seed));
      }
    }
  }
  curves.insert(curves.end(), {curveByLaw(70, 1, 1), curveByLaw(65, 6, 2), {}});
  return curves;
}

profiling::Curves curvesOn(Device& device, const ReferenceCurves& curves) {
  std::vector<int64_t> offsets{0};
  ReferenceCurve all;
  for (const ReferenceCurve& curve : curves) {
    all.xs.insert(all.xs.end(), curve.xs.begin(), curve.xs.end());
    all.ys.insert(all.ys.end(), curve.ys.begin(), curve.ys.end());
    offsets.push_back(std::ssize(all.xs));
  }
  return {uploadSegments(device, HostArray<int64_t>::copyOf(offsets)), upload(device, all.xs),
          upload(device, all.ys)};
}

Buffer<const Method> choicesOn(Device& device, const profiling::Curves& curves) {
  return profiling::chooseMethods(device, curves, profiling::leaveOneOut(device, curves));
}

std::vector<Estimate> estimatesOn(Device& device, const ReferenceCurves& curves,
                                  const std::vector<Probe>& probes) {
  const profiling::Curves uploaded = curvesOn(device, curves);
  return toVector(device, profiling::interpolate(device, uploaded, choicesOn(device, uploaded),
                                                 upload(device, probes)));
}

/// For every method: on each point, and a little and halfway to either side of it.
std::vector<Probe> probesAround(const ReferenceCurves& curves) {
  std::vector<Probe> probes;
  for (int64_t curve = 0; curve < std::ssize(curves); ++curve) {
    std::vector<double> places{-1};
    for (const double x : curves[curve].xs) {
      places.insert(places.end(), {(places.back() + x) / 2, x - 0.125, x + 0.25, x});
    }
    for (const double x : places) {
      for (int method = 0; method < methodCount; ++method) {
        probes.push_back({curve, x, static_cast<Method>(method)});
      }
    }
  }
  return probes;
}

bool agreesToNineDigits(double value, double expected) {
  return std::abs(value - expected) <= 1e-9 * std::max(std::abs(expected), 1.0);
}

std::string probeText(const ReferenceCurves& curves, const Probe& probe, double value) {
  return fmt::format("method {} gave {} at {} on x {} y {}", static_cast<int>(probe.method), value,
                     probe.x, curves[probe.curve].xs, curves[probe.curve].ys);
}

class CurvesTest : public QObject {
  Q_OBJECT

  const ReferenceCurves curves_ = variedCurves();

 private Q_SLOTS:

  void theWorkedExample() {
    const ReferenceCurves curves{{{1000, 4000}, {100, 1600}}};
    for (const auto& [method, expected] : {std::pair{Method::Linear, 600.0},
                                           {Method::Pchip, 600},
                                           {Method::SqrtY, 400},
                                           {Method::LogLog, 400},
                                           {Method::Tile64, 100 + 1500.0 * 16 / 47},
                                           {Method::Tile128, 600},
                                           {Method::Sqrt, 100 + 1500 * (std::numbers::sqrt2 - 1)},
                                           {Method::Nearest, 100},
                                           {Method::AlphaBeta, 600},
                                           {Method::Auto, 600}}) {
      QCOMPARE(estimatesOn(strictContext().device, curves, {{0, 2000, method}})[0].y, expected);
    }
  }

  void valuesAgreeWithTheReference() {
    const std::vector<Probe> probes = probesAround(curves_);
    std::vector<Method> best(curves_.size());
    std::ranges::transform(curves_, best.begin(), &ReferenceCurve::bestMethod);
    for (Device* device : allDevices()) {
      const std::vector<Estimate> estimates = estimatesOn(*device, curves_, probes);
      for (size_t index = 0; index < probes.size(); ++index) {
        const auto [curve, x, method] = probes[index];
        const double value = estimates[index].isRefused() ? -1 : estimates[index].y;
        const std::optional<double> expected =
            curves_[curve].valueAt(x, method == Method::Auto ? best[curve] : method);
        if (!agreesToNineDigits(value, expected.value_or(-1))) {
          QFAIL(probeText(curves_, probes[index], value).c_str());
        }
      }
    }
  }

  void everyValueLiesInItsBracketAndNoneBeyondThePoints() {
    const std::vector<Probe> probes = probesAround(curves_);
    const std::vector<Estimate> estimates = estimatesOn(strictContext().device, curves_, probes);
    for (size_t index = 0; index < probes.size(); ++index) {
      const auto& [xs, ys] = curves_[probes[index].curve];
      const double x = probes[index].x;
      const auto [y, left, right] = estimates[index];
      QCOMPARE(estimates[index].isRefused(), xs.empty() || x < xs.front() || x > xs.back());
      QCOMPARE(estimates[index].isMeasured(), std::ranges::binary_search(xs, x));
      if (estimates[index].isMeasured()) {
        QVERIFY(xs[left] == x && ys[left] == y);
      } else if (!estimates[index].isRefused()) {
        QVERIFY(right == left + 1 && xs[left] < x && x < xs[right]);
        const auto [lowest, highest] = std::minmax(ys[left], ys[right]);
        QVERIFY(agreesToNineDigits(y, std::clamp(y, lowest, highest)));
      }
    }
  }

  void anXThatIsNoNumberIsRefused() {
    for (Device* device : allDevices()) {
      QVERIFY(std::ranges::all_of(
          estimatesOn(*device, {{{1, 2}, {3, 4}}}, {{0, NAN}, {0, HUGE_VAL}, {0, -HUGE_VAL}}),
          &Estimate::isRefused));
    }
  }

  void heldOutErrorsAgreeWithTheReference() {
    std::vector<Probe> held;
    std::vector<double> expected;
    for (int64_t curve = 0; curve < std::ssize(curves_); ++curve) {
      for (size_t item = 0; item < curves_[curve].xs.size() * methodCount; ++item) {
        const auto method = static_cast<Method>(item % methodCount);
        held.push_back({curve, curves_[curve].xs[item / methodCount], method});
        expected.push_back(curves_[curve].errorWithout(item / methodCount, method));
      }
    }
    for (Device* device : allDevices()) {
      const auto errors =
          toVector(*device, profiling::leaveOneOut(*device, curvesOn(*device, curves_)));
      QCOMPARE(errors.size(), expected.size());
      for (size_t index = 0; index < errors.size(); ++index) {
        if (!agreesToNineDigits(errors[index], expected[index])) {
          QFAIL(probeText(curves_, held[index], errors[index]).c_str());
        }
      }
    }
  }

  void autoChoosesAsTheReferenceDoes() {
    ReferenceCurves curves = curves_;
    curves.push_back(curveByLaw(1025, 4, 1));
    std::vector<Method> expected(curves.size());
    std::ranges::transform(curves, expected.begin(), &ReferenceCurve::bestMethod);
    QCOMPARE(std::ssize(std::set(expected.begin(), expected.end())), profiling::contenderCount);
    for (Device* device : allDevices()) {
      QCOMPARE(toVector(*device, choicesOn(*device, curvesOn(*device, curves))), expected);
    }
  }

  void faultsAgreeWithTheReference() {
    ReferenceCurves curves = curves_;
    curves.push_back(curveByLaw(40'001, 6, 0));
    curves.push_back({{0, 1, 8, 65, 521}, {1, 50, 200, 400, 801}});
    std::vector<uint8_t> expected;
    for (const ReferenceCurve& curve : curves) {
      std::ranges::copy(curve.faults(), std::back_inserter(expected));
    }
    using Fault = profiling::PointFault;
    for (const uint8_t fault : {Fault::Outlier, Fault::NonMonotone, Fault::WideGap}) {
      QVERIFY(std::ranges::count(expected, fault) > 0);
    }
    for (Device* device : allDevices()) {
      QCOMPARE(toVector(*device, profiling::markPointFaults(*device, curvesOn(*device, curves))),
               expected);
    }
  }

  void noCurvesGiveNothing() {
    for (Device* device : allDevices()) {
      QVERIFY(estimatesOn(*device, {}, {}).empty());
      QCOMPARE(profiling::markPointFaults(*device, curvesOn(*device, {})).size(), 0);
    }
  }
};

BATCHSCOPE_SUITE(CurvesTest);

}  // namespace
}  // namespace batchscope::test

#include "curves_test.moc"
