#include "kernels/intake/digests.h"

#include "kernels/common/rows.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

// Reports store the digests, so this copy of their arithmetic also pins it.
uint64_t referenceDigest(const Ints& values) {
  constexpr uint64_t low = 0xffffffff;
  uint64_t sum = 0;
  for (uint64_t place = 0; place < values.size(); ++place) {
    const uint64_t value = static_cast<uint64_t>(values[place]) & low;
    uint64_t one = (value * 0x9e3779b1 + place * 0x85ebca77 + 0x165667b1) & low;
    one = ((one ^ (one >> 15U)) * 0x2c1b3c6d) & low;
    const uint64_t other = (value * 0xc2b2ae3d + place * 0x27d4eb2f + 0x68e31da4) & low;
    sum += ((one ^ (one >> 13U)) | 1U) * (other ^ (other >> 16U));
  }
  return sum;
}

uint64_t referenceOfSequence(const Ints& tokens) {
  uint64_t bits = referenceDigest(tokens);
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31U);
}

Ints anyTokens(int64_t most) {
  Ints tokens(anyBetween(0, most));
  std::ranges::generate(tokens, [] { return anyBetween(-100, 200'000); });
  return tokens;
}

class DigestsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void valuesAreDigestedAsTheReferenceSays() {
    QVERIFY(rc::check([] {
      const Ints values = anyTokens(100);
      for (Device* device : allDevices()) {
        RC_ASSERT(intake::digestValues(*device, upload(*device, values)) ==
                  referenceDigest(values));
      }
    }));
  }

  void sequencesAreDigestedWithoutTheirPadding() {
    QVERIFY(rc::check([] {
      constexpr int64_t width = 40;
      const int64_t rows = anyBetween(1, 5);
      Ints ids(rows * width, 3);
      Ints mask(rows * width, 0);
      intake::SequenceDigest expected;
      for (int64_t row = 0; row < rows; ++row) {
        const Ints tokens = anyTokens(width);
        const int64_t first = row * width + anyBetween(0, width - std::ssize(tokens));
        std::ranges::copy(tokens, ids.begin() + first);
        std::fill_n(mask.begin() + first, tokens.size(), 1);
        expected.digest += tokens.empty() ? 0 : referenceOfSequence(tokens);
        expected.attention += std::ssize(tokens) * (std::ssize(tokens) + 1) / 2;
      }
      for (Device* device : allDevices()) {
        const Segments spans = evenRows(*device, rows, width);
        const intake::SlotTensors tensors{.ids = upload(*device, ids),
                                          .mask = upload(*device, mask)};
        const intake::FoundSequences sequences =
            findSequences(*device, tensors,
                          {.rows = spans,
                           .spans = spans,
                           .filledRows = spans,
                           .guess = intake::PaddingGuess::Nothing});
        const auto [digest, attention] = digestSequences(*device, spans, tensors.ids, sequences);
        RC_ASSERT(digest == expected.digest);
        RC_ASSERT(attention == expected.attention);
      }
    }));
  }
};

BATCHSCOPE_SUITE(DigestsTest);

}  // namespace
}  // namespace batchscope::test

#include "digests_test.moc"
