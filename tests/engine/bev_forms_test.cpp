// The forms in which BEVDet, BEVFusion and mmdetection3d hold a pooling.
#include <fmt/format.h>

#include "engine/bev/summary.h"
#include "tests/engine/street_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using Street = StreetCase;

/// Returns the errors in short form, or "right" if there is none and the output was judged.
QString verdictOnOutput(const std::vector<NamedTensor>& tensors, std::string_view flagWords = {}) {
  BatchReport report = reportOn(dumpOf(tensors), flagWords);
  std::erase_if(report.findings,
                [](const Finding& finding) { return finding.severity == Severity::Info; });
  if (!report.findings.empty()) {
    return outlineOf(report.findings).section(' ', 0, 2);
  }
  const bool isJudged = std::ranges::none_of(report.unchecked, [](const Unchecked& each) {
    return each.rule->id == "bev.output-mismatch";
  });
  return isJudged ? "right" : "not judged";
}

Tensor identitiesOf(Shape leading, int64_t side) {
  Floats values;
  for (int64_t index = 0; index < checkedByteCount(DType::UInt8, leading) * side * side; ++index) {
    values.push_back(index % (side * side) % (side + 1) == 0 ? 1 : 0);
  }
  leading.insert(leading.end(), {side, side});
  return floatTensor(leading, values);
}

int64_t cellsHitIn(const Dump& dump, std::string_view flagWords) {
  return reportOn(dump, flagWords, cpuDevice()).summary<bev::PoolingSummary>()->cellsHit;
}

class BevFormsTest : public QObject {
  Q_OBJECT

  const Street street_;
  const Tensor yBeforeX_ =
      floatTensor({1, Street::channels, Street::sizeY, Street::sizeX}, street_.output());
  const Tensor xBeforeY_ = floatTensor({1, Street::channels, Street::sizeX, Street::sizeY},
                                       withXBeforeY(street_.output()));
  const Tensor depth_ = tensorIn(street_.tensors(), "depth");
  const Tensor feat_ = tensorIn(street_.tensors(), "feat");

 private Q_SLOTS:

  void fusionsProductsArePooledWithXBeforeY() {
    Floats products;
    Ints indices;
    for (int64_t point = 0; point < Street::points; ++point) {
      if (const int64_t cell = street_.cellOf(point); cell >= 0) {
        indices.insert(indices.end(), {cell % Street::sizeX, cell / Street::sizeX, 0, 0});
        for (int64_t channel = 0; channel < Street::channels; ++channel) {
          products.push_back(street_.depth[point] *
                             street_.feat[Street::pixelOf(point) * Street::channels + channel]);
        }
      }
    }
    const int64_t count = std::ssize(indices) / 4;
    const std::vector<NamedTensor> call{{"x", floatTensor({count, Street::channels}, products)},
                                        {"geom_feats", tensorOf({count, 4}, indices)},
                                        {"B", tensorOf({}, {1})},
                                        {"D", tensorOf({}, {1})},
                                        {"H", tensorOf({}, {Street::sizeX})},
                                        {"W", tensorOf({}, {Street::sizeY})}};
    QCOMPARE(verdictOnOutput(with(call, "out", xBeforeY_)), "right");
    QCOMPARE(verdictOnOutput(with(call, "output", yBeforeX_)), "E output-layout output");
    QCOMPARE(verdictOnOutput(with(call, "H", tensorOf({}, {20}))),
             "E rank-out-of-range geom_feats");
    VERIFY_REFUSED(reportOn(dumpOf({call[0], call[1]})), "B, D, H and W");
  }

  void fusionsViewTransformHasItsOwnNames() {
    const std::vector<NamedTensor> call{{"camera2lidar", street_.poses()},
                                        {"camera_intrinsics", Street::intrinsics()},
                                        {"img_aug_matrix", identitiesOf({1, 4}, 4)},
                                        {"lidar_aug_matrix", identitiesOf({1}, 4)},
                                        {"image_size", tensorOf({2}, {64, 160})},
                                        {"depth", depth_},
                                        {"feat", feat_}};
    QCOMPARE(verdictOnOutput(with(call, "bev_feat", xBeforeY_), Street::bounds), "right");
    QCOMPARE(verdictOnOutput(with(call, "bev_feat", yBeforeX_), Street::bounds),
             "E output-layout bev_feat");
  }

  void positionalArgumentsAreNamed() {
    const std::vector<NamedTensor> named = street_.ranked().tensors();
    std::vector<NamedTensor> call;
    for (const char* name : {"depth", "feat", "ranks_depth", "ranks_feat", "ranks_bev",
                             "bev_feat_shape", "interval_starts", "interval_lengths"}) {
      call.push_back({fmt::format("args.{}", call.size()), tensorIn(named, name)});
    }
    QCOMPARE(verdictOnOutput(with(call, "out", yBeforeX_)), "right");
    QCOMPARE(verdictOnOutput(with(call, "out", xBeforeY_)), "E output-layout out");

    // A later layer's output may have the same name.
    QCOMPARE(verdictOnOutput(with(call, "out", floatTensor({2}, {1, 2}))), "not judged");
  }

  void imageInputsGiveTheRigAndTheSize() {
    std::vector<NamedTensor> call;
    for (const Tensor& item :
         {floatTensor({1, 4, 3, 64, 160}, Floats(size_t{12} * 64 * 160)), street_.poses(),
          identitiesOf({1, 4}, 4), Street::intrinsics(), identitiesOf({1, 4}, 3),
          floatTensor({1, 4, 3}, Floats(12)), identitiesOf({1}, 3)}) {
      call.push_back({fmt::format("img_inputs.{}", call.size()), item});
    }
    call.insert(call.end(), {{"depth", depth_}, {"tran_feat", feat_}, {"bev_feat", yBeforeX_}});
    QCOMPARE(verdictOnOutput(call, Street::bounds), "right");
    call[6].tensor = floatTensor({1, 4, 8, 8}, Floats(256));
    QCOMPARE(verdictOnOutput(call, Street::bounds), "right");
    call[6].tensor = floatTensor({1, 3, 3}, {1, 0, 0, 0, -1, 0, 0, 0, 1});
    QVERIFY(verdictOnOutput(call, Street::bounds).startsWith("E output-"));
  }

  void coordinatesGiveTheRanks() {
    Floats places;
    for (int64_t point = 0; point < Street::points; ++point) {
      for (const double metres : street_.placeOf(point)) {
        places.push_back(static_cast<float>(metres));
      }
    }
    const std::vector<NamedTensor> call{
        {"coor",
         floatTensor({1, Street::cameras, Street::bins, Street::rows, Street::columns, 3}, places)},
        {"depth", depth_},
        {"feat", feat_},
        {"out", yBeforeX_}};
    QCOMPARE(verdictOnOutput(call, Street::bounds), "right");
    VERIFY_REFUSED(reportOn(dumpOf(call)), "coor", "--xbound");
  }

  void coordinatesMustFitTheWeightsAndTheGrid() {
    const auto verdictOn = [](const Shape& coordinates, const std::string& grid) {
      return verdictOnOutput({{"coor", floatTensor(coordinates, Floats(6, 0.5F))},
                              {"depth", floatTensor({1, 1, 1, 1, 2}, {1, 1})},
                              {"feat", floatTensor({1, 1, 1, 2, 3}, Floats(6, 1))}},
                             "--xbound 0,4,1 --ybound 0,2,1 --zbound 0,1,1 " + grid);
    };
    QCOMPARE(verdictOn({1, 1, 1, 1, 2, 3}, "--bev-shape 1,1,2,4,3"), "not judged");
    QCOMPARE(verdictOn({1, 1, 2, 1, 1, 3}, ""), "E shape-mismatch coor");
    QCOMPARE(verdictOn({1, 1, 1, 1, 2, 3}, "--bev-shape 1,1,4,2,3").section(' ', 0, 1),
             "E shape-mismatch");
  }

  void anAugmentationMayMirrorButNotFlatten() {
    const auto verdictWith = [this](const Floats& matrix) {
      return verdictOnOutput(with(street_.tensors(), "bda", floatTensor({1, 3, 3}, matrix)),
                             Street::bounds);
    };
    QVERIFY(!verdictWith({1, 0, 0, 0, -1, 0, 0, 0, 1}).contains("E "));
    QCOMPARE(verdictWith({1, 0, 0, 0, 0, 0, 0, 0, 1}), "E bad-calibration bda");
  }

  void aRigAloneTakesACommonGrid() {
    const Dump rig = dumpOf({{"sensor2ego", street_.poses().reshaped({4, 4, 4})},
                             {"intrins", Street::intrinsics().reshaped({4, 3, 3})}});
    const auto sizeWith = [&rig](std::string_view flagWords) {
      return reportOn(rig, flagWords, cpuDevice()).summary<bev::PoolingSummary>()->sizes.grid.x;
    };
    QCOMPARE(sizeWith(""), 128);
    QCOMPARE(sizeWith("--bev-grid bevfusion"), 360);
  }

  void infoFilesOfBothFormatsGiveTheSameRig() {
    const std::string intrinsics = "[[120.0, 0, 80], [0, 120, 32], [0, 0, 1]]";
    const Dump older = dumpOfJson(
        R"({"infos": [{"cams": {"CAM_FRONT": {"sensor2lidar_rotation": [[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]],
        "sensor2lidar_translation": [2.3, 0.1, 1.5], "cam_intrinsic": )" +
        intrinsics + "}}}]}");
    const Dump newer = dumpOfJson(
        R"({"data_list": [{"images": {"CAM_FRONT": {"lidar2cam": [[0.0, -1, 0, 0.1], [0, 0, -1, 1.5], [1, 0, 0, -2.3], [0, 0, 0, 1]],
        "cam2img": )" +
        intrinsics + "}}}]}");
    const Dump plain = dumpOfJson(
        R"({"sensor2ego": [[[[0.0, 0, 1, 2.3], [-1, 0, 0, 0.1], [0, -1, 0, 1.5], [0, 0, 0, 1]]]], "downsample": 32, "intrins": [[)" +
        intrinsics + "]]}");
    QVERIFY(cellsHitIn(plain, "") > 100);
    QCOMPARE(cellsHitIn(older, ""), cellsHitIn(plain, ""));
    QCOMPARE(cellsHitIn(newer, ""), cellsHitIn(plain, ""));
    VERIFY_REFUSED(
        reportOn(
            R"({"infos": [{"cams": {"A": {"sensor2lidar_rotation": [[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]]}}}]})"),
        "sensor2lidar_translation", "missing");
  }
};

BATCHSCOPE_SUITE(BevFormsTest);

}  // namespace
}  // namespace batchscope::test

#include "bev_forms_test.moc"
