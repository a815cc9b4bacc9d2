// What is said of a user's results and rig where we build the ranks.

#include <fmt/core.h>

#include "engine/bev/bev_view.h"
#include "engine/bev/empty_cells.h"
#include "engine/bev/scene.h"
#include "tests/engine/street_case.h"
#include "tests/support/one_call.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

constexpr double driftAsInFloat32 = 4e-5;
constexpr double driftAsInTf32 = 0.002;

/// Returns each finding's severity, rule and cause. The note on the grid's edge is left out.
QString diagnosisOf(const std::vector<NamedTensor>& tensors) {
  QStringList all;
  for (const Finding& finding :
       reportOn(dumpOf(tensors), StreetCase::bounds, cpuDevice()).findings) {
    if (finding.rule->id != "bev.edge-truncation") {
      all << (outlineOf({finding}).section(' ', 0, 1) + " " + QString::fromStdString(finding.cause))
                 .trimmed();
    }
  }
  return all.join("; ");
}

std::vector<NamedTensor> streetWithOutput(const Floats& output) {
  return with(
      StreetCase().tensors(), "output",
      floatTensor({1, StreetCase::channels, 1, StreetCase::sizeY, StreetCase::sizeX}, output));
}

std::vector<NamedTensor> withGradientsOf(const StreetCase& street,
                                         std::vector<NamedTensor> tensors) {
  const BevCase pooling = street.ranked();
  tensors.push_back(
      {"grad_out", floatTensor({1, 1, StreetCase::sizeY, StreetCase::sizeX, StreetCase::channels},
                               pooling.gradOut)});
  tensors.push_back(
      {"grad_depth", floatTensor(tensorIn(tensors, "depth").shape(), pooling.gradDepth())});
  tensors.push_back(
      {"grad_feat", floatTensor(tensorIn(tensors, "feat").shape(), pooling.gradFeat())});
  return tensors;
}

StreetCase streetWithDrift(double drift) {
  StreetCase street;
  street.drift = drift;
  return street;
}

Floats scaledBy(Floats values, float factor) {
  for (float& value : values) {
    value *= factor;
  }
  return values;
}

class BevDiagnosisTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void pointsOnABorderMayFallEitherWay() {
    // Cameras that look exactly along the axes put all their points on borders.
    StreetCase nudged = streetWithDrift(driftAsInFloat32);
    StreetCase exact;
    nudged.turn = exact.turn = 0;
    QVERIFY(nudged.output() != exact.output());
    QCOMPARE(diagnosisOf(withGradientsOf(
                 nudged, with(streetWithOutput(nudged.output()), "sensor2ego", exact.poses()))),
             "");

    const StreetCase coarse = streetWithDrift(driftAsInTf32);
    QCOMPARE(diagnosisOf(withGradientsOf(coarse, streetWithOutput(coarse.output()))),
             "I output-precision tf32");
    QCOMPARE(diagnosisOf(withGradientsOf(coarse, coarse.tensors())), "I output-precision tf32");
    QCOMPARE(diagnosisOf(streetWithOutput(streetWithDrift(0.02).output())),
             "E output-mismatch unknown");
  }

  void gradientsMustUseTheCellsOfTheOutput() {
    QCOMPARE(diagnosisOf(withGradientsOf(streetWithDrift(driftAsInTf32),
                                         streetWithOutput(StreetCase().output()))),
             "E grad-mismatch; E grad-mismatch");
  }

  void aFaultIsNamedWhateverTheRounding_data() {
    QTest::addColumn<double>("drift");
    QTest::newRow("exact") << 0.0;
    QTest::newRow("TF32") << driftAsInTf32;
  }

  void aFaultIsNamedWhateverTheRounding() {
    QFETCH(const double, drift);
    const StreetCase street = streetWithDrift(drift);
    const Floats right = street.output();
    const auto diagnosisOfOutput = [](const Floats& output) {
      return diagnosisOf(streetWithOutput(output));
    };
    QCOMPARE(diagnosisOfOutput(withXBeforeY(right)), "E output-layout bczxy");
    QCOMPARE(diagnosisOfOutput(scaledBy(right, 0.9F)), "E output-mismatch scale");
    QCOMPARE(diagnosisOfOutput(scaledBy(right, 1.05F)), "E output-mismatch scale");

    StreetCase blind = street;
    std::fill_n(blind.depth.begin() + StreetCase::points / 2, StreetCase::points / 4, 0);
    QCOMPARE(diagnosisOfOutput(blind.output()), "E output-mismatch camera");

    Floats half = right;
    std::fill(half.begin() + std::ssize(half) / 2, half.end(), 0);
    QCOMPARE(diagnosisOfOutput(half), "E output-mismatch channels");

    Floats oneCell = right;
    oneCell[12 * StreetCase::sizeX + 24] += 20;
    QCOMPARE(diagnosisOfOutput(oneCell), "E output-mismatch unknown");
  }

  void lostPointsAreNamed() {
    const auto diagnosisWithLengths = [](int64_t (*shortened)(int64_t)) {
      BevCase pooling = StreetCase().ranked();
      std::ranges::transform(pooling.lengths, pooling.lengths.begin(), shortened);
      return diagnosisOf(streetWithOutput(pooling.output("add")));
    };
    QCOMPARE(diagnosisWithLengths([](int64_t length) { return length - 1; }),
             "E output-mismatch last-point");
    QCOMPARE(diagnosisWithLengths([](int64_t length) { return std::min<int64_t>(length, 16); }),
             "E output-mismatch long-intervals");

    Floats dirty = StreetCase().output();
    std::ranges::replace(dirty, 0.0F, 9.0F);
    QCOMPARE(diagnosisOf(streetWithOutput(dirty)), "E output-mismatch empty-cells");
  }

  void aForgottenResizeMovesThePrincipalPoint() {
    const auto rig = StreetCase().tensors();
    QCOMPARE(diagnosisOf(with(rig, "intrins", StreetCase::intrinsics(2.1F))), "E principal-point");
    QCOMPARE(diagnosisOf(with(rig, "intrins", StreetCase::intrinsics(3))), "E principal-point");

    // A crop that keeps only the road leaves the point above the image.
    const Tensor shifts = floatTensor({1, 4, 3}, {0, -70, 0, 0, -70, 0, 0, -70, 0, 0, -70, 0});
    QCOMPARE(diagnosisOf(with(rig, "post_trans", shifts)), "");
  }

  void invertedPosesAreNamed() {
    const StreetCase street;
    QVERIFY(diagnosisOf(with(street.tensors(), "sensor2ego", street.poses(true)))
                .contains("E poses-inverted"));
  }

  void coverageCountsEachColumnOnce() {
    const StreetCase street;
    const auto summary =
        reportOn(dumpOf(street.tensors()), StreetCase::bounds).summary<bev::PoolingSummary>();
    for (const auto& parts : {summary->byRange, summary->byAngle}) {
      bev::Covered all;
      for (const bev::Covered& part : parts) {
        all.columns += part.columns;
        all.hit += part.hit;
      }
      QCOMPARE(all.columns, StreetCase::sizeX * StreetCase::sizeY);
      QCOMPARE(all.hit, std::ssize(street.ranked().starts));
    }

    // The cameras look along the axes, and leave gaps between them.
    const bev::Covered& ahead = summary->byAngle.at(0);
    const bev::Covered& diagonal = summary->byAngle.at(1);
    QVERIFY(10 * ahead.hit > 8 * ahead.columns && 10 * diagonal.hit < 7 * diagonal.columns);
  }

  void theForwardAxisIsFoundOrSet() {
    StreetCase street;
    street.turn = M_PI / 2;
    Dump dump = dumpOf(street.tensors());
    for (const char* name : {"CAM_FRONT", "CAM_LEFT", "CAM_BACK", "CAM_RIGHT"}) {
      dump.entries.push_back(
          {fmt::format("cam_names.{}", dump.entries.size() - 5), Attribute(std::string(name))});
    }
    const auto forwardWith = [&dump](const std::string& more) {
      return reportOn(dump, StreetCase::bounds + more, cpuDevice())
          .summary<bev::PoolingSummary>()
          ->forward;
    };
    QCOMPARE(forwardWith(""), 1);
    QCOMPARE(forwardWith(" --forward -x"), 2);
  }

  void aSceneIsProjectedAndEmptyCellsAreExplained() {
    auto tensors = StreetCase().tensors();
    tensors.push_back({"points", floatTensor({2, 4}, {10, 0.13F, 1.5, 0, 7, 7, 1.5, 0})});
    tensors.push_back({"imgs", floatTensor({1, 4, 3, 8, 20}, Floats(1920))});
    const Context context = strictContext();
    const bev::BevView view = bevForView(context, batchOfTensors(tensors, StreetCase::bounds));
    const bev::Scene scene = sceneOf(context, view, 0);
    QCOMPARE(scene.seen.size(), 8);
    QVERIFY(std::abs(scene.seen[0].across - 0.5) < 0.001 &&
            std::abs(scene.seen[0].down - 0.5) < 0.001 &&
            std::abs(scene.seen[0].depth - 10) < 0.01);
    QCOMPARE(std::ranges::count(scene.seen, 0.0F, &bev::SeenPoint::depth), 7);

    QCOMPARE(whyCellIsEmpty(view, 19 * StreetCase::sizeX + 23, true), "no camera looks there");
    const std::string farBounds =
        "--xbound -16,16,1 --ybound -12,12,1 --zbound -10,10,20 --dbound 1,9,0.5";
    const bev::BevView near = bevForView(context, batchOfTensors(tensors, farBounds));
    QCOMPARE(whyCellIsEmpty(near, 12 * StreetCase::sizeX + 30, true),
             "it is 14.5 m from camera 0, whose last bin is at 8.5 m");
  }
};

BATCHSCOPE_SUITE(BevDiagnosisTest);

}  // namespace
}  // namespace batchscope::test

#include "bev_diagnosis_test.moc"
