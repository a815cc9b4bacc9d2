#include <algorithm>

#include "kernels/common/convert.h"
#include "kernels/common/marks.h"
#include "kernels/common/pyramid.h"
#include "kernels/common/rows.h"
#include "kernels/common/text_search.h"
#include "kernels/device/algorithms.h"
#include "kernels/selftest/checks.h"

namespace batchscope::selftest {
namespace {

/// Returns seeded bytes that hold no NaN or infinity when read as any dtype. Devices may change the
/// payload of a NaN, so their results would differ.
Bytes finiteBytes(int64_t size) {
  HostArray<uint8_t> bytes = seededArray<uint8_t>(size, 0, 255);
  for (uint8_t& byte : bytes.writable()) {
    byte &= 0xbfU;
  }
  return bytes.as<std::byte>();
}

void addLibraryChecks(std::vector<Check>& checks, int64_t size) {
  const auto keys = seededArray<int64_t>(size, -1000, 1000);
  const auto values = seededArray<int64_t>(size, 0, int64_t{1} << 33);

  checks.emplace_back("scan", [=](Device& device) {
    const Buffer<int64_t> sums = writableCopy(device, values);
    exclusiveSum(device, sums);
    return downloadAll(device, sums);
  });
  checks.emplace_back("reduce", [=](Device& device) {
    const Buffer<const int64_t> input = upload(device, values);
    const std::vector results{reduce(device, input, Reduction::Sum),
                              reduce(device, input, Reduction::Min),
                              reduce(device, input, Reduction::Max)};
    return Outputs{HostArray<int64_t>::copyOf(results).as<std::byte>()};
  });
  checks.emplace_back("stable sort", [=](Device& device) {
    const Buffer<int64_t> sortedKeys = writableCopy(device, keys);
    const Buffer<int64_t> sortedValues = writableCopy(device, values);
    sortByKey(device, sortedKeys, sortedValues);
    return downloadAll(device, sortedKeys, sortedValues);
  });
}

void addElementChecks(std::vector<Check>& checks, int64_t size) {
  const Bytes bytes = finiteBytes(size / 8 * 8);
  const auto marks = seededArray<uint8_t>(size, 0, 255);

  checks.emplace_back("convert, all dtypes", [=](Device& device) {
    Outputs outputs;
    const Buffer<const std::byte> stored = upload(device, bytes);
    for (int code = 0; code <= static_cast<int>(DType::Float8E5M2); ++code) {
      const StoredElements elements{stored, static_cast<DType>(code)};
      std::ranges::move(downloadAll(device, toFloat32(device, elements),
                                    toFloat64(device, elements), toFlags(device, elements)),
                        std::back_inserter(outputs));
      outputs.push_back(downloadAll(device, toWholeNumbers(device, elements)).front());
    }
    return outputs;
  });
  const auto ids = seededArray<int64_t>(size, -1, 300);
  const HostArray<int64_t> offsets = seededOffsets(290, 0, 5);
  const TokenTexts texts{offsets, seededArray<uint8_t>(offsets[290], 'a', 'd')};
  checks.emplace_back("search text", [=](Device& device) {
    return downloadAll(device, findText(device, upload(device, ids), texts, "aBca"));
  });
  checks.emplace_back("list and flag marks", [=](Device& device) {
    const Buffer<const uint8_t> input = upload(device, marks);
    const Buffer<const int64_t> listed = listMarked(device, input, 0x11);
    const Buffer<uint8_t> added = filledMarks(device, size, 0);
    addMarks(device, listed, 0x80, added);
    const CountedMarks<uint8_t> counted(device, input);
    return downloadAll(device, listed, flagMarked(device, input, 0x40), added,
                       upload(device, std::vector{counted.count(1), counted.count(0xfe)}));
  });
}

void addRowChecks(std::vector<Check>& checks, int64_t size) {
  const int64_t rows = size / 64;
  const HostArray<int64_t> offsets = seededOffsets(rows, 0, 64);
  const auto values = seededArray<int64_t>(offsets[rows], 0, 1 << 20);
  const auto sourceRows = seededArray<int64_t>(rows, -1, 2 * rows - 1);

  checks.emplace_back("fill ragged rows", [=](Device& device) {
    return downloadAll(
        device, fillRows(device, uploadSegments(device, offsets), upload(device, values), 64, -1));
  });
  for (const int64_t rowBytes : {1024, 202}) {
    const Bytes table = finiteBytes(rows * rowBytes);
    const std::string kind = rowBytes % wideBytes == 0 ? "aligned" : "unaligned";
    checks.emplace_back("gather rows, " + kind, [=](Device& device) {
      const Buffer<const std::byte> source = upload(device, table);
      return downloadAll(device,
                         gatherRows(device, source, source, rowBytes, upload(device, sourceRows)));
    });
    checks.emplace_back("row norms, " + kind, [=](Device& device) {
      return downloadAll(device, rowNorms(device, {upload(device, table), DType::BFloat16}, rows));
    });
  }
}

template <class Summary>
Check pyramidCheck(const std::string& name, int64_t size) {
  const auto values = seededArray<typename Summary::Value>(size, 0, 255);
  return {"summarise " + name, [=](Device& device) {
            const Pyramid<Summary> pyramid(device, upload(device, values));
            std::vector<Summary> summaries;
            for (int64_t length = 1; length < size; length += length / 8 + 1) {
              summaries.push_back(pyramid.over((size - length) / 3, (size + 2 * length) / 3));
            }
            return Outputs{HostArray<Summary>::copyOf(summaries).template as<std::byte>()};
          }};
}

}  // namespace

std::vector<Check> commonChecks(int64_t size) {
  std::vector<Check> checks;
  addLibraryChecks(checks, size);
  addElementChecks(checks, size);
  addRowChecks(checks, size);
  checks.push_back(pyramidCheck<AnyMarks>("marks", size));
  checks.push_back(pyramidCheck<MarkCounts>("mark counts", size));
  checks.push_back(pyramidCheck<IntegerExtent>("integers", size));
  checks.push_back(pyramidCheck<FloatExtent>("floats", size));
  return checks;
}

}  // namespace batchscope::selftest
