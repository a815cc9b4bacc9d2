#include <cmath>
#include <numeric>

#include <zlib.h>

#include "tests/engine/bev_case.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Bit for bit, so that -0 is not 0.
bool holdsBits(const bev::Computed& result, std::string_view name, const Floats& expected) {
  return rawBytesOf(tensorIn(result.tensors, name)) == bytesOf(expected);
}

/// The sum of the output, weighed by grad_out.
double lossOf(const BevCase& pooling) {
  const Floats output =
      floatsOf(tensorIn(pooledFor(pooling.tensors(), "--mode points").tensors, "output"));
  const int64_t cells = pooling.cellsPerSample();
  double loss = 0;
  for (int64_t index = 0; index < std::ssize(output); ++index) {
    const int64_t cell = index / cells / pooling.channels * cells + index % cells;
    loss += double{output[index]} *
            pooling.gradOut[cell * pooling.channels + index / cells % pooling.channels];
  }
  return loss;
}

uint32_t hashOf(uint32_t tensor, int64_t index) {
  uint32_t bits = ((tensor << 28U) + static_cast<uint32_t>(index)) * 0x9E3779B1U;
  bits = (bits ^ (bits >> 16U)) * 0x85EBCA6BU;
  return bits ^ (bits >> 16U);
}

Tensor hashedFloats(uint32_t tensor, const Shape& shape) {
  HostArray<float> values(checkedByteCount(DType::Float32, shape) / 4);
  for (int64_t index = 0; index < values.size(); ++index) {
    values[index] = static_cast<float>(hashOf(tensor, index) >> 8U) * 0x1p-24F;
  }
  return {DType::Float32, shape, values};
}

Ints hashedRanks(uint32_t tensor, uint32_t limit) {
  Ints ranks(9999);
  for (int64_t index = 0; index < std::ssize(ranks); ++index) {
    ranks[index] = hashOf(tensor, index) % limit;
  }
  std::ranges::sort(ranks);
  return ranks;
}

/// The size of DrivingSDK's largest test, about 1.3 GB with its results.
std::vector<NamedTensor> largePooling() {
  const Ints pixels = hashedRanks(5, 524288);
  Ints starts;
  Ints lengths;
  for (int64_t point = 0; point < std::ssize(pixels); ++point) {
    if (point == 0 || pixels[point] != pixels[point - 1]) {
      starts.push_back(point);
      lengths.push_back(0);
    }
    ++lengths.back();
  }
  const auto list = [](const Ints& values) { return tensorOf({std::ssize(values)}, values); };
  return {{"depth", hashedFloats(1, {32, 1, 4, 128, 128})},
          {"feat", hashedFloats(2, {32, 1, 128, 128, 64})},
          {"grad_out", hashedFloats(3, {32, 4, 128, 128, 64})},
          {"ranks_depth", list(hashedRanks(4, 2097152))},
          {"ranks_feat", list(pixels)},
          {"ranks_bev", list(hashedRanks(6, 2097152))},
          {"interval_starts", list(starts)},
          {"interval_lengths", list(lengths)},
          {"bev_feat_shape", list({32, 4, 128, 128, 64})}};
}

uLong checksumOf(const Tensor& tensor) {
  const HostArray<Bytef> bytes = tensor.bytes(strictContext().progress).as<Bytef>();
  return crc32_z(0, bytes.data(), bytes.size());
}

class BevPoolingTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void theWorkedExample() {
    const std::vector<NamedTensor> tensors = BevCase::example().tensors();
    QVERIFY(holdsBits(pooledFor(tensors), "output", {6, 0, 0, 2, 0, 0}));
    QVERIFY(holdsBits(pooledFor(tensors, "--mode overwrite"), "output", {4, 0, 0, 3, 0, 0}));
    const bev::Computed result = pooledFor(tensors, "--mode points --cell 0,0,0,0");
    QVERIFY(holdsBits(result, "output", {5, 0, 1, 5, 0, -3}));
    QVERIFY(holdsBits(result, "grad_depth", {4, 2, 4, -6}));
    QVERIFY(holdsBits(result, "grad_feat", {1, 0, 0.5, 0.5}));
    QCOMPARE(intsOf(tensorIn(result.tensors, "cell_count")), (Ints{3, 0, 1}));
    QCOMPARE(result.contributors.size(), 3U);
    QCOMPARE(result.contributors[2].weight, std::optional(0.75F));
  }

  void everyDeviceGivesTheBitsOfPlainLoops() {
    QVERIFY(rc::check([] {
      const BevCase pooling = BevCase::any();
      const auto mode = anyOf<std::string>({"add", "overwrite", "points"});
      const bool isHalf = oneIn(3);
      Device& device = oneIn(8) ? *anyOf(allDevices()) : cpuDevice();
      const bev::Computed result = pooledFor(
          pooling.tensors(), "--mode " + mode + (isHalf ? " --accumulate fp16" : ""), device);
      RC_ASSERT(holdsBits(result, "output", pooling.output(mode, isHalf)));
      RC_ASSERT(holdsBits(result, "grad_depth", pooling.gradDepth()));
      RC_ASSERT(holdsBits(result, "grad_feat", pooling.gradFeat()));
    }));
  }

  void gradientsAgreeWithFiniteDifferences() {
    QVERIFY(rc::check([] {
      const BevCase pooling = BevCase::any();
      const std::vector<NamedTensor> results = pooledFor(pooling.tensors()).tensors;
      const int64_t point = anyBetween(0, std::ssize(pooling.ranksBev) - 1);
      const int64_t inFeat =
          pooling.ranksFeat[point] * pooling.channels + anyBetween(0, pooling.channels - 1);
      for (const auto& [name, values, index] :
           {std::tuple{"grad_depth", &BevCase::depth, pooling.ranksDepth[point]},
            {"grad_feat", &BevCase::feat, inFeat}}) {
        BevCase above = pooling;
        BevCase below = pooling;
        (above.*values)[index] += 0.5F;
        (below.*values)[index] -= 0.5F;
        const double gradient = floatsOf(tensorIn(results, name))[index];
        RC_ASSERT(std::abs(lossOf(above) - lossOf(below) - gradient) <
                  1e-3 + 1e-4 * std::abs(gradient));
      }
    }));
  }

  void ranksFromGeometryAreThoseOfPlainLoops() {
    QVERIFY(rc::check([] {
      const RigCase rig = RigCase::any();
      const bev::Computed result =
          pooledFor(rig.tensors(), rig.flagWords(), oneIn(8) ? *anyOf(allDevices()) : cpuDevice());
      Ints cells;
      Ints sources;
      Ints pixels;
      Ints starts;
      for (const auto& [cell, source] : rig.points()) {
        if (cells.empty() || cells.back() != cell) {
          starts.push_back(std::ssize(cells));
        }
        cells.push_back(cell);
        sources.push_back(source);
        pixels.push_back(source / 105 * 15 + source % 15);
      }
      RC_ASSERT(intsOf(tensorIn(result.tensors, "ranks_bev")) == cells);
      RC_ASSERT(intsOf(tensorIn(result.tensors, "ranks_depth")) == sources);
      RC_ASSERT(intsOf(tensorIn(result.tensors, "ranks_feat")) == pixels);
      RC_ASSERT(intsOf(tensorIn(result.tensors, "interval_starts")) == starts);
    }));
  }

  void halfPrecisionOverflowsToInfinity() {
    BevCase pooling = BevCase::example();
    pooling.feat = {70000, 1e-9F, 2, -6};
    const Floats output = floatsOf(tensorIn(
        pooledFor(pooling.tensors(), "--mode points --accumulate fp16").tensors, "output"));
    QCOMPARE(output, (Floats{INFINITY, 0, 1, -3, 0, -3}));
  }

  void aLargePoolingHasItsKnownChecksums() {
    QCOMPARE(hashOf(1, 1), 0x5768866AU);
    const std::vector<NamedTensor> tensors = largePooling();
    std::map<std::string, int64_t> counts;
    for (const Finding& finding : reportOn(dumpOf(tensors), {}, cpuDevice()).findings) {
      counts[shortIdOf(*finding.rule)] = finding.count;
    }
    QCOMPARE(counts["interval-mixed-cells"], 99);
    QCOMPARE(counts["cell-split"], 26);
    QCOMPARE(counts["depth-rank-repeated"], 23);

    const bev::Computed result = pooledFor(tensors);
    QCOMPARE(result.summary.intervals, 9900);
    QCOMPARE(checksumOf(tensorIn(result.tensors, "output")), 0xe4aad932UL);
    QCOMPARE(checksumOf(tensorIn(result.tensors, "grad_feat")), 0xc0035e45UL);
    QCOMPARE(checksumOf(tensorIn(result.tensors, "grad_depth")), 0xbf587b63UL);
  }
};

BATCHSCOPE_SUITE(BevPoolingTest);

}  // namespace

}  // namespace batchscope::test

#include "bev_pooling_test.moc"
