#include <limits>
#include <numeric>
#include <set>

#include <QJsonDocument>

#include "tests/engine/positions_case.h"
#include "tests/support/one_call.h"
#include "tests/support/prompts.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Each is small, or so large that allocating by it would fail, which is no Error and gets out.
int64_t anyWildCount() {
  return anyOf<int64_t>({0, 1, 2, 3, 4, -1, -2, int64_t{1} << 40, int64_t{1} << 62, INT64_MAX,
                         INT64_MAX - 1, INT64_MIN});
}

float anyWildFloat() {
  using Limits = std::numeric_limits<float>;
  return anyOf<float>({0, 1, -1, 0.5F, 1e19F, Limits::max(), Limits::denorm_min(),
                       Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()});
}

Tensor anyWildTensor(const Shape& shape) {
  const int64_t size = std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
  Ints whole(size, anyBetween(0, 2));
  std::vector<float> floats(size, 1);
  for (int64_t left = size == 0 ? 0 : anyBetween(0, 6); left > 0; --left) {
    const int64_t index = anyBetween(0, size - 1);
    whole[index] = anyWildCount();
    floats[index] = anyWildFloat();
  }
  return oneIn(4) ? tensorOfFloats(shape, floats) : tensorOf(shape, whole);
}

Shape anyShapeNear(const PositionsCase& batch) {
  const int64_t rows = batch.rows;
  const int64_t width = batch.width;
  const int64_t other = anyBetween(0, 5);
  return anyOf<Shape>({{3, rows, width},
                       {4, rows, width},
                       {rows, 3, width},
                       {other, rows, width},
                       {3, other, width},
                       {3, rows, other},
                       {1, 3, rows, width},
                       {rows, width},
                       {other, width},
                       {width, 3},
                       {other, 3},
                       {rows, other},
                       {width},
                       {other},
                       {}});
}

void spoilGrids(PositionsCase& batch) {
  const bool ofVideos = oneIn(2);
  const int64_t count = std::ssize(ofVideos ? batch.videos : batch.images) + anyBetween(0, 1);
  putTensor(batch.tensors, ofVideos ? "video_grid_thw" : "image_grid_thw",
            anyWildTensor({count, 3}));
}

void spoilSeconds(PositionsCase& batch) {
  std::vector<float> seconds(batch.videos.size() + (oneIn(5) ? 1 : 0));
  std::ranges::generate(seconds, anyWildFloat);
  putTensor(batch.tensors, "second_per_grid_ts", tensorOfFloats({std::ssize(seconds)}, seconds));
}

void spoilMarkers(PositionsCase& batch) {
  const ReferenceModel& model = batch.model;
  Ints ids = batch.ids;
  for (int64_t left = oneIn(2) ? 1 : std::ssize(ids); left > 0; --left) {
    const int64_t slot = anyBetween(0, std::ssize(ids) - 1);
    ids[slot] = anyOf<int64_t>(
        {10, model.start, model.end, model.image, model.video, model.videoStart, model.videoEnd});
  }
  putTensor(batch.tensors, "input_ids", tensorOf({batch.rows, batch.width}, ids));
}

void spoilOffsets(PositionsCase& batch) {
  Ints offsets(anyBetween(0, 4));
  for (size_t entry = 1; entry < offsets.size(); ++entry) {
    offsets[entry] = oneIn(4) ? anyWildCount() : anyBetween(0, batch.width + 1);
  }
  putTensor(batch.tensors, anyOf<std::string>({"cu_seqlens", "cu_seqlens_padded", "seq_lens"}),
            tensorOf({std::ssize(offsets)}, offsets));
}

void spoilAnyTensor(PositionsCase& batch) {
  const auto name = anyOf<std::string>({"input_ids", "attention_mask", "padding_mask", "seq_idx",
                                        "cu_seqlens_q", "image_grid_thw", "video_grid_thw",
                                        "video_second_per_grid", "rope_deltas", "pixel_values",
                                        "pixel_values_videos", "mm_token_type_ids"});
  putTensor(batch.tensors, name, anyWildTensor(anyShapeNear(batch)));
}

void shrinkToNearlyNothing(PositionsCase& batch) {
  batch.rows = anyBetween(0, 3);
  batch.width = anyBetween(0, 1);
  const Ints ids(batch.rows * batch.width, oneIn(2) ? batch.model.start : 10);
  batch.tensors = {{"input_ids", tensorOf({batch.rows, batch.width}, ids)}};
  if (oneIn(2)) {
    anyOf<void (*)(PositionsCase&)>({spoilGrids, spoilOffsets, spoilAnyTensor})(batch);
  }
}

void assertReportIsUsable(const std::vector<Finding>& findings, const std::string& json) {
  for (const Finding& finding : findings) {
    RC_ASSERT(!finding.message.empty());
    RC_ASSERT(finding.count > 0);
    RC_ASSERT(std::ranges::is_sorted(finding.offenders));
  }
  RC_ASSERT(QJsonDocument::fromJson(QByteArray::fromStdString(json)).isObject());
}

/// Adds the rules that came up to `seen`. A KernelFault is no Error, and gets out.
void surviveSpoiling(Device& device, void (*spoil)(PositionsCase&), std::set<std::string>& seen) {
  PositionsCase batch = PositionsCase::either(anyOf(ReferenceModel::all()));
  spoil(batch);
  if (oneIn(2)) {
    putTensor(batch.tensors, "position_ids", anyWildTensor(anyShapeNear(batch)));
  }
  const std::string flagWords = oneIn(6) ? "" : batch.flagWords();
  RC_LOG() << flagWords << "\n" << listingOf(batch.tensors);
  const Dump dump = dumpOf(batch.tensors);

  const std::string ofPositions = errorOf([&] {
    const auto computed = computedFor(dump, flagWords, device);
    assertReportIsUsable(computed.findings, computed.toJson());
    RC_ASSERT(computed.tensors.empty() != computed.isSound());
  });
  const std::string ofCheck = errorOf([&] {
    const CheckReport report = checkDump(contextOn(device), dump, flags(flagWords));
    assertReportIsUsable(report.findings(), report.toJson());
    for (const Finding& finding : report.findings()) {
      seen.insert(shortIdOf(*finding.rule));
    }
  });
  for (const std::string& refusal : {ofPositions, ofCheck}) {
    RC_LOG() << refusal << "\n";
    RC_ASSERT(refusal == "no error" || refusal.ends_with('.'));
    RC_ASSERT(refusal.find("memory") == std::string::npos);
  }
}

/// The CPU is quick enough for more runs than the strict device, and the sanitizers watch it.
void verifySurvival(void (*spoil)(PositionsCase&), const std::vector<std::string>& expectedRules) {
  std::set<std::string> seen;
  QVERIFY(rc::check([&] {
    surviveSpoiling(oneIn(4) ? strictContext().device : cpuDevice(), spoil, seen);
    surviveSpoiling(cpuDevice(), spoil, seen);
  }));
  for (const std::string& rule : expectedRules) {
    QVERIFY2(seen.contains(rule), rule.c_str());
  }
}

class PositionsGarbageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void hugeZeroAndNegativeGrids() {
    verifySurvival(spoilGrids, {"bad-grid", "token-count", "grid-unused", "unsupported"});
  }

  void secondsThatAreNoTime() { verifySurvival(spoilSeconds, {"bad-seconds", "shape"}); }

  void markerSoup() {
    verifySurvival(spoilMarkers,
                   {"truncated", "unmatched-marker", "empty-span", "stray-placeholder"});
  }

  void brokenOffsets() { verifySurvival(spoilOffsets, {"unsupported"}); }

  void tensorsOfAnyShape() { verifySurvival(spoilAnyTensor, {"deltas", "mismatch"}); }

  void emptyAndTinyBatches() { verifySurvival(shrinkToNearlyNothing, {"truncated"}); }
};

BATCHSCOPE_SUITE(PositionsGarbageTest);

}  // namespace
}  // namespace batchscope::test

#include "positions_garbage_test.moc"
