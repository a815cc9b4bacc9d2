#include <array>
#include <limits>

#include "kernels/common/rows.h"
#include "kernels/packing/marks.h"
#include "kernels/packing/view_values.h"
#include "kernels/selftest/checks.h"

namespace batchscope::selftest {

std::vector<Check> viewChecks(int64_t size) {
  constexpr int64_t width = 37;
  constexpr int64_t tableWidth = 21;
  using Limits = std::numeric_limits<float>;
  const int64_t rows = size / width + 1;
  const HostArray<uint8_t> marks = seededArray<uint8_t>(rows * width, 0, 255);
  HostArray<float> table = seededArray<float>(rows * tableWidth, -50, 50);
  const std::array odd{Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()};
  for (int64_t index = 0; index < table.size(); index += 7) {
    table[index] = odd.at(index % odd.size());
  }

  std::vector<Check> checks;
  checks.emplace_back("values under slots", [=](Device& device) {
    const auto placed = [&](const packing::ValuePlacement& placement) {
      return packing::placeValues(device, evenRows(device, rows, width), upload(device, table),
                                  placement, upload(device, marks));
    };
    const packing::PlacedValues ofTokens =
        placed({.width = tableWidth, .firstColumn = 9, .shownOn = packing::SlotMark::Text});
    const packing::PlacedValues ofRows =
        placed({.width = 1, .isOfRows = true, .shownOn = packing::SlotMark::Trained});
    return downloadAll(device, ofTokens.values, ofTokens.marks, ofRows.values, ofRows.marks);
  });
  return checks;
}

}  // namespace batchscope::selftest
