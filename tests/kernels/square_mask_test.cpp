#include "kernels/intake/square_mask.h"

#include <cmath>

#include "kernels/common/rows.h"
#include "kernels/intake/marks.h"
#include "kernels/packing/attention.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/seeded.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using Flags = std::vector<uint8_t>;
using packing::PairMark;

struct SquareCase {
  int64_t rows = 0;
  int64_t side = 0;
  Flags sees;  ///< a square for each row, or one for all

  int64_t slots() const { return rows * side; }

  bool slotSees(int64_t slot, int64_t column) const {
    return sees[(slot * side + column) % std::ssize(sees)] != 0;
  }
};

/// Intake takes no empty mask for a square one, and the largest size would need gigabytes.
std::vector<SquareCase> awkwardSquares() {
  std::vector<SquareCase> cases;
  for (const int64_t side : awkwardSizes()) {
    if (side == 0 || side > 1000) {
      continue;
    }
    // Sparse, so that the first crossing may lie far into a line.
    Flags choices(side / 8 + 1, 0);
    choices.push_back(1);
    const int64_t lines = (side % 2 + 1) * side;
    Flags sees = drawnFrom(choices, lines * side);
    for (int64_t line = 0; line < lines; ++line) {
      sees[line * side + line % side] = line % 5 < 4 ? 1 : 0;
      if (line % 9 == 3) {
        std::fill_n(sees.begin() + line * side, side, 1);
      }
    }
    cases.push_back({2, side, sees});
  }
  return cases;
}

template <class T>
Flags readStoredAs(Device& device, DType dtype, const SquareCase& mask, T seen, T hidden) {
  std::vector<T> entries(mask.sees.size());
  std::ranges::transform(mask.sees, entries.begin(),
                         [&](uint8_t sees) { return sees != 0 ? seen : hidden; });
  return toVector(
      device,
      intake::readSquareMask(
          device, {upload(device, entries).template as<const std::byte>(), dtype}, {mask.side})
          .sees);
}

SquareCase causalPartOf(SquareCase mask) {
  for (int64_t line = 0; line * mask.side < std::ssize(mask.sees); ++line) {
    std::fill(mask.sees.begin() + line * mask.side + line % mask.side + 1,
              mask.sees.begin() + (line + 1) * mask.side, 0);
  }
  return mask;
}

Flags serialAttending(const SquareCase& mask) {
  Flags flags;
  for (int64_t slot = 0; slot < mask.slots(); ++slot) {
    const int64_t own = slot % mask.side;
    bool seesAll = true;
    for (int64_t column = 0; column < mask.side; ++column) {
      seesAll = seesAll && mask.slotSees(slot, column);
    }
    const bool opened = seesAll && !mask.slotSees(slot - own + mask.side - 1, own);
    flags.push_back(mask.slotSees(slot, own) && !opened ? 1 : 0);
  }
  return flags;
}

struct SerialPairs {
  Flags facts;
  Ints spanOffsets{0};
  Flags pairs;
  Ints firstCrossings;

  explicit SerialPairs(const SquareCase& mask)
      : facts(drawnFrom<uint8_t>({intake::SlotFact::Marked, intake::SlotFact::Real, 0xff},
                                 mask.slots())),
        firstCrossings(mask.slots(), INT64_MAX) {
    const Ints cuts = raggedOffsets(mask.side, {1, 5, 40});
    for (int64_t rowStart = 0; rowStart < mask.slots(); rowStart += mask.side) {
      std::transform(cuts.begin() + 1, cuts.end(), std::back_inserter(spanOffsets),
                     [rowStart](int64_t cut) { return rowStart + cut; });
    }
    for (int64_t slot = 0; slot < mask.slots(); ++slot) {
      for (int64_t column = 0; column < mask.side; ++column) {
        const int64_t key = slot - slot % mask.side + column;
        pairs.push_back(mask.slotSees(slot, column) ? markOf(slot, key) : 0);
        if (pairs.back() == PairMark::Crosses) {
          firstCrossings[slot] = std::min(firstCrossings[slot], key);
        }
      }
    }
  }

  uint8_t markOf(int64_t slot, int64_t key) const {
    if ((facts[slot] & intake::SlotFact::Real) == 0) {
      return 0;
    }
    const bool apart =
        std::ranges::upper_bound(spanOffsets, slot) != std::ranges::upper_bound(spanOffsets, key);
    return apart && (facts[key] & intake::SlotFact::Real) != 0 ? PairMark::Crosses : PairMark::Sees;
  }

  /// Straight from the pairs, down to one entry for each row.
  std::vector<Flags> levels(const SquareCase& mask) const {
    std::vector<Flags> all;
    for (int64_t block = 1; block < 2 * mask.side; block *= 2) {
      const int64_t side = (mask.side + block - 1) / block;
      Flags& level = all.emplace_back(mask.rows * side * side);
      for (int64_t pair = 0; pair < std::ssize(pairs); ++pair) {
        const int64_t slot = pair / mask.side;
        const int64_t line = slot / mask.side * side + slot % mask.side / block;
        level[line * side + pair % mask.side / block] |= pairs[pair];
      }
    }
    return all;
  }
};

class SquareMaskTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void everyConventionIsReadAlike() {
    for (const SquareCase& mask : awkwardSquares()) {
      const SquareCase causal = causalPartOf(mask);
      for (Device* device : allDevices()) {
        QCOMPARE(readStoredAs<uint8_t>(*device, DType::Bool, mask, 1, 0), mask.sees);
        QCOMPARE(readStoredAs<int64_t>(*device, DType::Int64, mask, -5000, 0), mask.sees);
        QCOMPARE(readStoredAs<float>(*device, DType::Float32, mask, 0, -INFINITY), mask.sees);
        QCOMPARE(readStoredAs<double>(*device, DType::Float64, mask, -999, -1000), mask.sees);
        QCOMPARE(readStoredAs<uint8_t>(*device, DType::Bool, causal, 0, 1), causal.sees);
      }
    }
  }

  void paddingIsReadOffTheSquares() {
    for (const SquareCase& mask : awkwardSquares()) {
      for (Device* device : allDevices()) {
        QCOMPARE(toVector(*device,
                          intake::flagAttending(*device, evenRows(*device, mask.rows, mask.side),
                                                upload(*device, mask.sees), mask.side)),
                 serialAttending(mask));
      }
    }
  }

  void crossingsAreFoundAndSummarised() {
    for (const SquareCase& mask : awkwardSquares()) {
      const SerialPairs expected(mask);
      const std::vector<Flags> expectedLevels = expected.levels(mask);
      for (Device* device : allDevices()) {
        const auto sees = upload(*device, mask.sees);
        const auto facts = upload(*device, expected.facts);
        const auto spanOffsets = upload(*device, expected.spanOffsets);
        const packing::SquareMaskOnSpans onSpans{sees, mask.side, facts, spanOffsets};
        QCOMPARE(toVector(*device, findCrossings(*device, onSpans)), expected.firstCrossings);
        QVERIFY(std::ranges::equal(summarisePairs(*device, onSpans), expectedLevels,
                                   std::ranges::equal));
      }
    }
  }
};

BATCHSCOPE_SUITE(SquareMaskTest);

}  // namespace
}  // namespace batchscope::test

#include "square_mask_test.moc"
