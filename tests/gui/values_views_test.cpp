#include <cmath>

#include <QComboBox>
#include <QToolButton>
#include <fmt/core.h>

#include "tests/gui/driver.h"
#include "tests/support/builders.h"
#include "tests/support/suite.h"
#include "widgets/common/theme.h"
#include "widgets/packing/text_view.h"
#include "widgets/packing/values_bar.h"

namespace batchscope::test {
namespace {

/// The colour at the top of a token, above its letters.
QColor tintOfSlot(widgets::TextView& text, int64_t slot) {
  const QRect place = text.rectOfSlot(slot);
  return text.grab().toImage().pixelColor(place.center().x(), place.top());
}

class ValuesViewsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void theSpikeOfTheRolloutIsOneClickAway() {
    Driver driver;
    driver.openSample("rollout");
    QCOMPARE(driver.child<QComboBox>("values").currentText(), "old_per_token_logps");
    driver.click(driver.child<QToolButton>("largest"));
    VERIFY_HAS(driver.details(), "old_per_token_logps: -13.8 (largest)");
    VERIFY_HAS(driver.details(), "(of its row)");
    driver.press(Qt::Key_F9);
    VERIFY_HAS(driver.details(), "(peak 2)");
    driver.press(Qt::Key_F9, Qt::ShiftModifier);
    VERIFY_HAS(driver.details(), "-13.8 (largest)");

    driver.openSample("chat");
    QVERIFY(!driver.window().findChild<widgets::ValuesBar*>()->isVisible());
  }

  void theChosenTensorHasALaneAndTintsTheText() {
    const Scratch scratch;
    Driver driver;
    driver.window().workspaces().showView("text");
    driver.drop({scratch.write("b.json", R"({"input_ids": [[21, 35, 17, 48, 52, 0]],
      "labels": [[21, 35, 17, 48, 52, -100]], "attention_mask": [[1, 1, 1, 1, 1, 0]],
      "entropy": [[1.0, 9, 1, 1, 1, 1]], "loss": [[0.0, 0.1, 8, 0.1, NaN, 500]]})")});
    auto& text = driver.child<widgets::TextView>();
    QVERIFY(!driver.lanes().laneRect("loss").isEmpty());
    VERIFY_HAS(driver.details(), "loss: 0 to 8; NaN or Inf in 1 slot");
    QVERIFY(tintOfSlot(text, 2).lightness() < 80 && tintOfSlot(text, 1).lightness() > 230);
    QCOMPARE(tintOfSlot(text, 4), widgets::theme().nonFinite);
    driver.click(driver.lanes(), driver.pointOfSlot(5, "loss"));
    VERIFY_HAS(driver.details(), "loss: 500 (on padding, not drawn)");
    driver.press(Qt::Key_Escape);

    driver.pick("values", "entropy");
    QVERIFY(driver.lanes().laneRect("loss").isEmpty());
    QVERIFY(tintOfSlot(text, 1).lightness() < 80 && tintOfSlot(text, 2).lightness() > 200);
    driver.choose("Reload");
    QVERIFY(!driver.lanes().laneRect("entropy").isEmpty());

    driver.pick("values", "no values");
    QVERIFY(driver.lanes().laneRect("entropy").isEmpty());
    QCOMPARE(tintOfSlot(text, 1), tintOfSlot(text, 2));
    QVERIFY(!driver.child<QToolButton>("largest").isEnabled());
  }

  void oneOutlierAndOneNanAmongMillionsShowZoomedOut() {
    constexpr int64_t count = 3'000'000;
    constexpr int64_t spike = 1'234'567;
    constexpr int64_t broken = 2'500'001;
    std::vector<int32_t> ids(count);
    std::vector<float> loss(count);
    for (int64_t slot = 0; slot < count; ++slot) {
      ids[slot] = static_cast<int32_t>(5 + slot % 997);
      loss[slot] = static_cast<float>(slot % 13) / 4;
    }
    loss[spike] = 40;
    loss[broken] = NAN;
    const auto header = [](const char* type) {
      return fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': (1, {})}}", type,
                         int64_t{count});
    };
    const Scratch scratch;
    Driver driver;
    driver.drop(
        {scratch.write("b.npz", zipFile({{"input_ids.npy", npyFile(header("i4"), bytesOf(ids))},
                                         {"loss.npy", npyFile(header("f4"), bytesOf(loss))}}))});

    const QImage picture = driver.lanes().grab().toImage();
    const auto topOfLaneAt = [&](int64_t slot) {
      return picture.pixelColor(driver.pointOfSlot(slot).x(),
                                driver.lanes().laneRect("loss").top() + 1);
    };
    QVERIFY(topOfLaneAt(spike).lightness() < 80);
    QCOMPARE(topOfLaneAt(broken), widgets::theme().nonFinite);
    QCOMPARE(topOfLaneAt(spike + 20'000), widgets::theme().track);

    driver.press(Qt::Key_F9);
    VERIFY_HAS(driver.details(), "index 2,500,001");
    VERIFY_HAS(driver.details(), "loss: NaN");
    driver.press(Qt::Key_F9);
    VERIFY_HAS(driver.details(), "loss: 40 (largest)");
    QVERIFY(driver.lanes().scale().visible().contains(spike));
  }
};

BATCHSCOPE_SUITE(ValuesViewsTest);

}  // namespace
}  // namespace batchscope::test

#include "values_views_test.moc"
