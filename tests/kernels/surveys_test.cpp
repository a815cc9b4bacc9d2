#include "kernels/intake/surveys.h"

#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class SurveysTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aMaskTellsItsRangeAndTheFirstIdThatItHides() {
    for (const int64_t size : {2, 65, 1025, 40'001}) {
      Ints mask(size, 1);
      Ints ids(size, 5);
      mask[size / 2] = mask[size - 1] = 0;
      ids[size / 2] = 9;
      mask[0] = 3;
      for (Device* device : allDevices()) {
        const intake::MaskSurvey survey(*device, upload(*device, mask), upload(*device, ids));
        QCOMPARE((Ints{survey.least(), survey.greatest()}), (Ints{0, 3}));
        QCOMPARE(survey.firstHiddenId(), 9);
        QVERIFY(!intake::MaskSurvey(*device, upload(*device, ids), upload(*device, ids))
                     .firstHiddenId());
      }
    }
  }

  void positionsTellTheirBaseAndTheirJumps() {
    for (const int64_t size : {3, 65, 1025, 40'001}) {
      Ints positions(size);
      std::vector<uint8_t> atZero(size);
      for (int64_t slot = 0; slot < size; ++slot) {
        positions[slot] = slot % 50;
        atZero[slot] = slot % 50 == 0 ? 1 : 0;
      }
      Ints jumping = positions;
      jumping.back() = -4;
      Ints mask(size, 1);
      mask.back() = 0;
      for (Device* device : allDevices()) {
        const intake::PositionSurvey sound(*device, upload(*device, positions), {});
        QVERIFY(sound.alwaysCountsFromZero());
        QCOMPARE(toVector(*device, sound.atZero()), atZero);
        const intake::PositionSurvey odd(*device, upload(*device, jumping), {});
        QVERIFY(!odd.alwaysCountsFromZero());
        QCOMPARE(odd.base(), -4);
        QCOMPARE(
            intake::PositionSurvey(*device, upload(*device, jumping), upload(*device, mask)).base(),
            0);
      }
    }
  }
};

BATCHSCOPE_SUITE(SurveysTest);

}  // namespace
}  // namespace batchscope::test

#include "surveys_test.moc"
