#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSlider>
#include <QTableView>
#include <QToolButton>
#include <QTreeView>

#include "engine/formats/write_tensors.h"
#include "tests/gui/driver.h"
#include "tests/support/checking.h"
#include "tests/support/photo_case.h"
#include "tests/support/suite.h"
#include "widgets/bev/camera_panels.h"
#include "widgets/bev/map_view.h"
#include "widgets/positions/patch_picture.h"

namespace batchscope::test {
namespace {

constexpr QRgb telltaleGreen = 0xFF0AC81E;

/// Its left half is of a green that no theme has.
Photo greenAndNoise(int64_t height, int64_t width) {
  Photo photo = Photo::noise(height, width);
  for (int64_t pixel = 0; pixel < height * width; ++pixel) {
    if (pixel % width < width / 2) {
      std::ranges::copy(std::array{10.0F, 200.0F, 30.0F}, &photo.levels[3 * pixel]);
    }
  }
  return photo;
}

bool hasGreen(const QImage& image) {
  for (int pixel = 0; pixel < image.width() * image.height(); ++pixel) {
    if (image.pixel(pixel % image.width(), pixel / image.width()) == telltaleGreen) {
      return true;
    }
  }
  return false;
}

class PicturesViewsTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

  std::string saved(const std::string& name, const std::vector<NamedTensor>& tensors) const {
    formats::writeTensors(contextOn(cpuDevice()), tensors, scratch_.path(name));
    return scratch_.path(name);
  }

 private Q_SLOTS:

  void aClickOnThePictureSelectsItsToken() {
    Driver driver;
    driver.drop({saved("one.npz", qwenBatchOf({greenAndNoise(56, 84)}))});
    driver.window().workspaces().choose("positions");
    driver.settle();
    auto& picture = driver.child<widgets::PatchPicture>();
    QCOMPARE(picture.picture().size(), QSize(84, 56));
    QCOMPARE(picture.picture().pixel(3, 3), telltaleGreen);
    QVERIFY(std::abs(picture.pictureRect().width() / picture.pictureRect().height() - 1.5) < 0.01);

    driver.click(picture, picture.pointOf({0.9, 0.7}));
    VERIFY_HAS(driver.details(), "Row 0, index 8");
    driver.press(Qt::Key_Up);
    VERIFY_HAS(driver.details(), "Row 0, index 5");

    const QAbstractItemModel& segments = *driver.child<QTableView>("segments").model();
    bool hasThumbnail = false;
    for (int column = 0; column < segments.columnCount(); ++column) {
      hasThumbnail |= hasGreen(segments.index(1, column)
                                   .data(Qt::DecorationRole)
                                   .value<QIcon>()
                                   .pixmap(96, 56)
                                   .toImage());
    }
    QVERIFY(hasThumbnail);
  }

  void aSliderStepsThroughAVideo() {
    Driver driver;
    driver.openSample("video");
    auto& picture = driver.child<widgets::PatchPicture>();
    const QImage first = picture.picture();
    auto& slider = *picture.parentWidget()->findChild<QSlider*>();
    slider.setValue(slider.maximum());
    driver.settle();
    QVERIFY(!first.isNull() && picture.picture().size() == first.size() &&
            picture.picture() != first);
  }

  void packingShowsAThumbnailOverThePlaceholders() {
    Driver driver(flags("--placeholder-id 151655"));
    const auto batch = qwenBatchOf({greenAndNoise(56, 84)});
    driver.drop({saved("one.npz", with(batch, "attention_mask", tensorOf({1, 11}, Ints(11, 1))))});
    driver.window().workspaces().choose("packing");
    driver.settle();
    QVERIFY(hasGreen(driver.lanes().grab().toImage()));
  }

  void aDoubleClickOpensATensorAsAPicture() {
    Driver driver;
    driver.drop(
        {saved("stack.npz", {{"input_ids", tensorOf({1, 2}, {4, 5})},
                             {"frames", stackOf({Photo::noise(20, 40), greenAndNoise(20, 40)})}})});
    auto& list = driver.child<QTreeView>();
    const QPoint point = list.visualRect(list.model()->index(1, 0)).center();
    driver.click(*list.viewport(), point);
    QTest::mouseDClick(list.viewport(), Qt::LeftButton, {}, point);
    driver.settle();
    auto& canvas = driver.child<widgets::PictureCanvas>();
    QVERIFY(!canvas.picture().isNull() && !hasGreen(canvas.picture()));
    driver.child<QSlider>("picture").setValue(1);
    driver.settle();
    QVERIFY(hasGreen(canvas.picture()));
  }

  void manyPixelsAreJudgedAfterTheTokens() {
    Photo photo = Photo::noise(1700, 1700);
    photo.levels.back() = NAN;
    Driver driver;
    driver.drop({saved("large.npz", {{"input_ids", tensorOf({1, 2}, {4, 5})},
                                     {"pixel_values", stackOf({photo})}})});
    VERIFY_HAS(outlineOf(driver.window().document().report()->findings),
               "E non-finite pixel_values");
  }

  void aRigShowsItsPhotosAndItsLidar() {
    Driver driver;
    driver.openSample("street");
    QCOMPARE(driver.child<QComboBox>("pixel-layer").currentText(), "photos");
    auto& map = driver.child<widgets::MapView>("map");
    auto& cameras = driver.child<widgets::CameraPanels>("cameras");
    const QImage mapBefore = map.grab().toImage();
    const QImage camerasBefore = cameras.grab().toImage();
    auto& lidar = driver.child<QCheckBox>("lidar");
    driver.click(lidar, {6, lidar.height() / 2});
    QVERIFY(map.grab().toImage() != mapBefore && cameras.grab().toImage() != camerasBefore);
  }

  void aTypedSettingGivesWayToTheNextDumpsOwn() {
    const auto dumpWith = [this](const std::string& name, const std::string& more) {
      return scratch_.write(
          name, R"({"input_ids": [[4, 5, 0]], "attention_mask": [[1, 1, 0]])" + more + "}");
    };
    Driver driver;
    driver.drop({dumpWith("first.json", "")});
    driver.enter(driver.child<QLineEdit>("pad-id"), "7");
    const auto padId = [&driver] {
      return driver.window().document().batch()->settings.integer(options::padId);
    };
    driver.drop({dumpWith("second.json", "")});
    QCOMPARE(padId(), 7);
    driver.drop({dumpWith("third.json", R"(, "pad_token_id": 0)")});
    QCOMPARE(padId(), 0);
  }
};

BATCHSCOPE_SUITE(PicturesViewsTest);

}  // namespace
}  // namespace batchscope::test

#include "pictures_views_test.moc"
