#include <cmath>

#include <fmt/core.h>

#include "engine/bev/offenders.h"
#include "engine/bev/pictures.h"
#include "engine/bev/rules/families.h"
#include "engine/samples/samples.h"
#include "tests/engine/bev_case.h"
#include "tests/support/one_call.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

QString bevFindings(const std::vector<NamedTensor>& tensors, std::string_view flagWords = {}) {
  return findingsIn(dumpOf(tensors), flagWords);
}

std::vector<NamedTensor> withOutput(const BevCase& pooling, const Floats& output) {
  const Shape& zyx = pooling.zyx;
  return with(pooling.tensors(), "output",
              floatTensor({pooling.samples, pooling.channels, zyx[0], zyx[1], zyx[2]}, output));
}

/// The sound case's output, laid out in another order, or for "flip-x" and "flip-y" mirrored.
Floats rearranged(const Floats& output, std::string_view cause) {
  const std::map<char, std::pair<int64_t, int64_t>> sizesAndStrides{
      {'b', {2, 120}}, {'c', {5, 24}}, {'z', {2, 12}}, {'y', {3, 4}}, {'x', {4, 1}}};
  const bool isFlip = cause.starts_with("flip");
  const std::string_view order = isFlip ? "bczyx" : cause;
  Floats moved;
  for (int64_t offset = 0; offset < std::ssize(output); ++offset) {
    int64_t rest = offset;
    int64_t source = 0;
    for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
      const auto [size, stride] = sizesAndStrides.at(*axis);
      source += (isFlip && *axis == cause.back() ? size - 1 - rest % size : rest % size) * stride;
      rest /= size;
    }
    moved.push_back(output[source]);
  }
  return moved;
}

/// The last finding's cause, and what is left once its cure is applied.
QString causeAndRest(const std::vector<NamedTensor>& tensors) {
  for (const Finding& finding : reportOn(dumpOf(tensors)).findings) {
    if (finding.cure && !finding.cause.empty()) {
      return QString::fromStdString(finding.cause) + ": " +
             bevFindings(tensors, finding.cure->option->flag() + " " + finding.cure->value);
    }
  }
  return "no cure: " + bevFindings(tensors);
}

/// Draws all that the window could ask for.
void showEverything(const Context& context, const bev::BevView& view) {
  bev::Choice choice{.sample = anyBetween(0, 2),
                     .level = anyBetween(-1, 2),
                     .mapLayer = anyOf(mapLayersOf(view)),
                     .channel = anyBetween(0, 20),
                     .camerasOff = {1}};
  for (const Finding& finding : view.findings) {
    choice = choiceFor(view, finding, choice);
    for (const int64_t offender : finding.offenders) {
      const bev::Whereabouts at = whereaboutsOf(view, finding, offender);
      RC_ASSERT(at.cell.value_or(0) < view.sizes().grid.cells());
      RC_ASSERT(at.pixels.end <= view.sizes().frustum.pixels());
    }
  }
  choice.page = anyOf<bev::Page>({choice.page, bev::Page::Side, bev::Page::Compare});
  choice.pair = static_cast<bev::Pair>(anyBetween(0, 6));
  RC_ASSERT(picturesOf(context, view, choice).map.values.size() ==
            view.sizes().grid.cellsPerLevel());
}

bev::BevView bevViewOf(const Context& context, const std::vector<NamedTensor>& tensors,
                       std::string_view flagWords = {}) {
  return bevForView(context,
                    intake::Intake(dumpOf(tensors), flags(flagWords)).makeBatch(context, 0));
}

class BevCheckTest : public QObject {
  Q_OBJECT

  BevCase sound_ = BevCase::sound();

 private Q_SLOTS:

  void aSoundPoolingWithItsResultsIsClean() {
    std::vector<NamedTensor> tensors = withOutput(sound_, sound_.output("add"));
    tensors = with(tensors, "grad_depth", floatTensor({2, 1, 4, 6, 7}, sound_.gradDepth()));
    tensors = with(tensors, "grad_feat", floatTensor({2, 1, 6, 7, 5}, sound_.gradFeat()));
    QCOMPARE(bevFindings(tensors), "");

    Floats wrong = sound_.gradFeat();
    wrong[33] += 1;
    QCOMPARE(bevFindings(with(tensors, "grad_feat", floatTensor({2, 1, 6, 7, 5}, wrong))),
             "E grad-mismatch grad_feat");
    wrong[34] = NAN;
    QCOMPARE(bevFindings(with(tensors, "grad_feat", floatTensor({2, 1, 6, 7, 5}, wrong))),
             "E non-finite grad_feat");
  }

  void smallGradientsAreJudgedByTheirOwnScale() {
    BevCase small = sound_;
    for (float& value : small.gradOut) {
      value *= 0x1p-40F;
    }
    const auto findingsWith = [&small](const Tensor& gradient) {
      return bevFindings(with(small.tensors(), "grad_feat", gradient));
    };
    const Shape shape{2, 1, 6, 7, 5};
    const auto zeros = [&shape](DType dtype) {
      return Tensor(dtype, shape, HostArray<uint16_t>::copyOf(std::vector<uint16_t>(420)));
    };
    QCOMPARE(findingsWith(floatTensor(shape, small.gradFeat())), "");
    QCOMPARE(findingsWith(floatTensor(shape, Floats(420))).section(' ', 0, 2),
             "E grad-mismatch grad_feat");
    QCOMPARE(findingsWith(zeros(DType::BFloat16)).section(' ', 0, 2), "E grad-mismatch grad_feat");
    QCOMPARE(findingsWith(zeros(DType::Float16)), "");
  }

  void theOffendersAreThoseOfPlainLoops() {
    QVERIFY(rc::check([] {
      const BevCase pooling = BevCase::any();
      std::map<std::string, Ints> found;
      for (const Finding& finding :
           reportOn(dumpOf(pooling.tensors()), {}, oneIn(10) ? *anyOf(allDevices()) : cpuDevice())
               .findings) {
        if (bev::familyOf(*finding.rule)->stage <= bev::Stage::Ranks) {
          RC_ASSERT(finding.count == finding.offenders.size());
          RC_ASSERT(finding.index == std::optional(finding.offenders[0]));
          found[shortIdOf(*finding.rule)] = toVector(finding.offenders);
        }
      }
      RC_ASSERT(found == pooling.offenders());
    }));
  }

  void eachLayoutIsNamedAndCured() {
    for (const char* cause : {"bzcyx", "bzyxc", "bczxy", "bzcxy", "bzxyc", "flip-x", "flip-y"}) {
      QCOMPARE(causeAndRest(withOutput(sound_, rearranged(sound_.output("add"), cause))),
               QString(cause) + ": ");
    }
  }

  void anotherSumIsNamedAndCured() {
    BevCase misread = sound_;
    for (int64_t index = 0; index < std::ssize(misread.feat); ++index) {
      misread.feat[index] = sound_.feat[index / 210 * 210 + index % 5 * 42 + index % 210 / 5];
    }
    QCOMPARE(causeAndRest(withOutput(sound_, misread.output("add"))), "feat-layout: ");

    const BevCase example = BevCase::example();
    QCOMPARE(causeAndRest(withOutput(example, example.output("overwrite"))),
             "overwrite: E interval-mixed-cells interval_starts; E cell-split interval_starts");
    QCOMPARE(causeAndRest(withOutput(sound_, Floats(240, 9))),
             "no cure: E output-mismatch output x240");
    QVERIFY(bevFindings(withOutput(sound_, sound_.output("add", true)))
                .startsWith("W output-precision"));
  }

  void aBlockingFaultStopsTheRest() {
    BevCase pooling = BevCase::example();
    pooling.ranksBev[1] = 3;
    pooling.lengths[1] = 3;
    QCOMPARE(bevFindings(pooling.tensors()),
             "E rank-out-of-range ranks_bev; E interval-out-of-range interval_lengths");
    QVERIFY(pooledFor(pooling.tensors()).tensors.empty());
    QCOMPARE(bevFindings(with(sound_.tensors(), "ranks_feat", tensorOf({1}, {0}))),
             "E shape-mismatch ranks_feat");
    QCOMPARE(bevFindings(with(BevCase::example().tensors(), "ranks_depth",
                              tensorOf({4}, {0, 1, 2, (int64_t{1} << 32) + 3}))),
             "E rank-out-of-range ranks_depth");
  }

  void tooLittleOrTooMuchIsRefused() {
    std::vector<NamedTensor> tensors = sound_.tensors();
    VERIFY_REFUSED(pooledFor(tensors, "--cell 0,0,3,0"), "--cell", "2,2,3,4");
    VERIFY_REFUSED(pooledFor(tensors, "--bev-shape 2,2000,2000,2000,5"), "cells", "limit");
    VERIFY_REFUSED(pooledFor(tensors, "--rebuild-ranks true"), "sensor2ego", "xbound");
    VERIFY_REFUSED(pooledFor(tensors, "--xbound 5,1,1"), "xbound", "HI above LO");
    VERIFY_REFUSED(flags("--xbound 1,2"), "LO,HI,STEP");
    std::erase_if(tensors, [](const NamedTensor& each) { return each.name == "ranks_feat"; });
    VERIFY_REFUSED(pooledFor(tensors), "no ranks_feat");
  }

  void endlessChannelsAndCamerasAreRefused() {
    const auto onePoint = [](int64_t cameras, int64_t channels) -> std::vector<NamedTensor> {
      const Tensor rank = tensorOf({1}, {0});
      return {{"depth", floatTensor({1, cameras, 1, 1, 1}, Floats(cameras, 1))},
              {"feat", floatTensor({1, cameras, 1, 1, channels}, Floats(cameras * channels, 1))},
              {"ranks_depth", rank},
              {"ranks_feat", rank},
              {"ranks_bev", rank},
              {"bev_feat_shape", tensorOf({5}, {1, 1, 1, 1, channels})}};
    };
    QVERIFY(pooledFor(onePoint(1, 65'536)).isSound());
    VERIFY_REFUSED(pooledFor(onePoint(1, 65'537)), "feat", "65,537 channels", "65,536");

    const Context context = contextOn(cpuDevice());
    const auto picturesFor = [&](int64_t cameras) {
      return picturesOf(context, bevViewOf(context, onePoint(cameras, 1)), {});
    };
    QCOMPARE(picturesFor(1024).pointsOfPlaces[0], 1.0F);
    VERIFY_REFUSED(picturesFor(1025), "1,025 cameras", "1,024");
    QVERIFY(pooledFor(onePoint(1025, 1)).isSound());
  }

  void bevdetsGridConfigGivesTheBounds() {
    const BatchReport report =
        reportOn(R"({"sensor2ego": [[[[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 1], [0, 0, 0, 1]]]],
        "intrins": [[[[50, 0, 16], [0, 50, 16], [0, 0, 1]]]], "input_size": [32, 32],
        "grid_config": {"x": [-8, 8, 2], "y": [-3, 3, 1], "z": [-5, 3, 8], "depth": [1.0, 6.0, 1.0]}})");
    const bev::Sizes sizes = summaryIn<bev::PoolingSummary>(report).sizes;
    QCOMPARE((Ints{sizes.grid.x, sizes.grid.y, sizes.grid.z, sizes.frustum.bins}),
             (Ints{8, 6, 1, 5}));
  }

  void ranksAreHeldAgainstTheGeometry() {
    QVERIFY(rc::check([] {
      RigCase rig = RigCase::any();
      RC_PRE(rig.points().size() > 50U);
      std::vector<NamedTensor> tensors = rig.tensors();
      std::ranges::copy(pooledFor(tensors, rig.flagWords()).tensors, std::back_inserter(tensors));
      const auto fires = [&](const char* rule) {
        return outlineOf(reportOn(dumpOf(tensors), rig.flagWords(), cpuDevice()).findings)
            .contains(rule);
      };
      RC_ASSERT_FALSE(fires("E ") || fires("points-missing"));
      for (int64_t sample = 0; sample < rig.samples; ++sample) {
        rig.augmentation[sample * 16 + 3] += 2;
      }
      tensors = with(tensors, "bda", rig.tensors().back().tensor);
      RC_ASSERT(fires("ranks-geometry-mismatch"));
    }));
  }

  void theSamplesShowWhatTheyPromise() {
    const auto findingsOf = [](const char* name) {
      return outlineOf(
          reportOn(samples::named(name).makeDump(), "--ignore edge-truncation", cpuDevice())
              .findings);
    };
    QCOMPARE(findingsOf("street"), "");
    QCOMPARE(findingsOf("street-faulty"), "E output-layout output");
  }

  void theMapIsTheOutputSeenFromAbove() {
    const Context context = strictContext();
    Floats output = sound_.output("add");
    const Floats right = output;
    output[120 + 3 * 24 + 12 + 7] += 5;
    const bev::BevView view = bevViewOf(context, withOutput(sound_, output));
    const bev::Pictures pictures = picturesOf(context, view,
                                              {.page = bev::Page::Compare,
                                               .sample = 1,
                                               .mapLayer = bev::MapLayer::Channel,
                                               .channel = 3});
    for (int64_t place = 0; place < 12; ++place) {
      QCOMPARE(pictures.map.values[place], right[192 + place] + right[204 + place]);
      QCOMPARE(pictures.pointsOfPlaces[place], 14.0F);
      QCOMPARE(pictures.comparison.value_or(bev::Comparison()).difference.values[place] + 1,
               place == 7 ? 6.0F : 1.0F);
    }
    const bev::PairElement worst =
        worstDifference(context, view, bev::Pair::Output).value_or(bev::PairElement());
    QCOMPARE(std::pair(worst.row, worst.channel), (std::pair<int64_t, int64_t>(24 + 12 + 7, 3)));
    QVERIFY(!worstDifference(context, view, bev::Pair::AddPoints));
    QCOMPARE(pictures.pixels().values[5], 1.5F);
  }

  void whatIsFaultyIsLeftOutOfTheView() {
    QVERIFY(rc::check([] {
      const BevCase pooling = BevCase::any();
      std::vector<NamedTensor> tensors = withOutput(pooling, pooling.output("points"));
      tensors = with(tensors, "grad_feat", tensorIn(tensors, "feat"));
      const RigCase rig = RigCase::any();
      const bool hasRig = oneIn(4);
      if (hasRig) {
        std::ranges::copy(rig.tensors(), std::back_inserter(tensors));
      }
      for (int64_t faults = anyBetween(0, 2); faults > 0; --faults) {
        const NamedTensor victim = anyOf(tensors);
        Ints values(victim.tensor.size() + (oneIn(4) ? 1 : 0));
        std::ranges::generate(values, [next = anyBetween(-2, 2)]() mutable { return next++ % 7; });
        const Shape shape = std::ssize(values) == victim.tensor.size() ? victim.tensor.shape()
                                                                       : Shape{std::ssize(values)};
        tensors = victim.name == "bev_feat_shape"
                      ? tensors
                      : with(tensors, victim.name, tensorOf(shape, values, DType::Float32));
      }
      const Context context = contextOn(oneIn(10) ? strictContext().device : cpuDevice());
      const bev::BevView view = bevViewOf(context, tensors, hasRig ? rig.flagWords() : "");
      RC_ASSERT(view.summary.isKnown || !view.findings.empty());
      if (view.summary.isKnown) {
        showEverything(context, view);
      }
    }));
  }
};

BATCHSCOPE_SUITE(BevCheckTest);

}  // namespace

}  // namespace batchscope::test

#include "bev_check_test.moc"
