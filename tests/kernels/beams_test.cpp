#include <algorithm>

#include "kernels/common/rows.h"
#include "kernels/trtllm/rows.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/random.h"
#include "tests/support/seeded.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using trtllm::TokenMark;

struct BeamsCase {
  int64_t beam = 1;
  int64_t steps = 0;
  int64_t promptWidth = 1;
  int64_t padId = 0;
  int64_t endId = 0;
  Ints lengths;
  Ints prompts;
  Ints ids;

  int64_t width() const { return std::ranges::max(lengths) + steps; }

  int64_t rows() const { return std::ssize(lengths) * beam; }
};

/// With so few ids, beams often end, agree and part.
BeamsCase anyBeamsCase() {
  BeamsCase made{.beam = anyBetween(1, 4),
                 .steps = anyOf<int64_t>({0, 1, 2, 5, 70}),
                 .promptWidth = 5,
                 .endId = anyBetween(0, 1)};
  made.lengths = drawnFrom<int64_t>({1, 2, 5}, anyBetween(1, 6), anyBetween(0, 99));
  made.prompts = drawnFrom<int64_t>({2, 3, 4}, std::ssize(made.lengths) * made.promptWidth);
  for (int64_t prompt = 0; prompt < std::ssize(made.lengths); ++prompt) {
    Ints first = drawnFrom<int64_t>({0, 1, 2, 2, 2, 3, 3, 3}, made.width(), anyBetween(0, 999));
    std::copy_n(&made.prompts[prompt * made.promptWidth], made.lengths[prompt], first.begin());
    for (int64_t beam = 0; beam < made.beam; ++beam) {
      Ints row = first;
      while (oneIn(2)) {
        row[anyBetween(0, made.width() - 1)] = anyBetween(0, 3);
      }
      made.ids.insert(made.ids.end(), row.begin(), row.end());
    }
  }
  return made;
}

struct SerialBeams {
  Ints generated;
  Ints partings;
  std::vector<uint8_t> marks;
};

/// What a row generated, with its end id if it has one.
Ints spokenBy(const BeamsCase& given, int64_t row) {
  Ints spoken;
  const int64_t start = row * given.width() + given.lengths[row / given.beam];
  while (std::ssize(spoken) < given.steps && (spoken.empty() || spoken.back() != given.endId)) {
    spoken.push_back(given.ids[start + std::ssize(spoken)]);
  }
  return spoken;
}

void addSerialMarks(const BeamsCase& given, int64_t row, std::vector<uint8_t>& marks) {
  const int64_t* id = &given.ids[row * given.width()];
  const int64_t* const end = id + given.width();
  bool promptIsRight = true;
  for (int64_t column = 0; column < given.lengths[row / given.beam]; ++column, ++id) {
    const bool isSame = *id == given.prompts[row / given.beam * given.promptWidth + column];
    promptIsRight = promptIsRight && isSame;
    marks.push_back(TokenMark::Prompt | (isSame ? 0 : TokenMark::Differs));
  }
  for (const int64_t spoken : spokenBy(given, row)) {
    marks.push_back(spoken == given.endId ? TokenMark::End : TokenMark::Generated);
    ++id;
  }
  for (; id != end; ++id) {
    const bool isStray = promptIsRight && *id != given.padId && *id != given.endId;
    marks.push_back(TokenMark::Tail | (isStray ? TokenMark::Stray : 0));
  }
}

SerialBeams serialBeamsOf(const BeamsCase& given) {
  SerialBeams serial;
  for (int64_t row = 0; row < given.rows(); ++row) {
    const Ints spoken = spokenBy(given, row);
    const Ints first = spokenBy(given, row - row % given.beam);
    serial.generated.push_back(std::ssize(spoken) - std::ranges::count(spoken, given.endId));
    serial.partings.push_back(
        spoken == first ? -1 : std::ranges::mismatch(spoken, first).in1 - spoken.begin());
    addSerialMarks(given, row, serial.marks);
  }
  return serial;
}

void assertBeamsAgree(Device& device, const BeamsCase& given) {
  const auto ids = upload(device, given.ids);
  const auto prompts = upload(device, given.prompts);
  const auto lengths = upload(device, given.lengths);
  const trtllm::MeasuredBeams measured =
      trtllm::measureBeams(device, evenRows(device, given.rows(), given.width()),
                           {ids, given.width(), given.beam, given.steps, prompts, given.promptWidth,
                            lengths, given.padId, given.endId});
  const SerialBeams serial = serialBeamsOf(given);
  RC_ASSERT(toVector(device, measured.generated) == serial.generated);
  RC_ASSERT(toVector(device, measured.partings) == serial.partings);
  RC_ASSERT(toVector(device, measured.marks) == serial.marks);
}

struct SerialPrompts {
  Ints lengths;
  Ints positions;  ///< with 1 on padding
  std::vector<uint8_t> marks;
};

SerialPrompts serialPromptsOf(const Ints& ids, int64_t width) {
  SerialPrompts serial;
  for (auto row = ids.begin(); row != ids.end(); row += width) {
    const int64_t length = std::find(row, row + width, 0) - row;
    serial.lengths.push_back(length);
    for (int64_t column = 0; column < width; ++column) {
      const int tail = TokenMark::Tail | (row[column] != 0 ? TokenMark::Stray : 0);
      serial.marks.push_back(static_cast<uint8_t>(column < length ? TokenMark::Prompt : tail));
      serial.positions.push_back(column < length ? column : 1);
    }
  }
  return serial;
}

class BeamsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void promptsEndAtTheirFirstPad() {
    constexpr int64_t width = 7;
    for (Device* device : allDevices()) {
      for (const int64_t count : awkwardSizes()) {
        const Ints ids = drawnFrom<int64_t>({0, 1, 2, 3, 4}, count * width);
        const SerialPrompts serial = serialPromptsOf(ids, width);
        const Segments rows = evenRows(*device, count, width);
        const trtllm::MeasuredPrompts measured =
            trtllm::measurePrompts(*device, rows, upload(*device, ids), 0);
        QCOMPARE(toVector(*device, measured.lengths), serial.lengths);
        QCOMPARE(toVector(*device, measured.marks), serial.marks);
        QCOMPARE(
            toVector(*device, trtllm::numberColumns(*device, rows, measured.lengths, MaybeId(1))),
            serial.positions);
      }
    }
  }

  void beamsAreThoseOfASerialWalk() {
    QVERIFY(rc::check([] {
      const BeamsCase given = anyBeamsCase();
      for (Device* device : allDevices()) {
        assertBeamsAgree(*device, given);
      }
    }));
  }
};

BATCHSCOPE_SUITE(BeamsTest);

}  // namespace
}  // namespace batchscope::test

#include "beams_test.moc"
