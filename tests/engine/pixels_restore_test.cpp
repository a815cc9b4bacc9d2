#include "engine/pixels/export.h"
#include "engine/pixels/pixels.h"
#include "engine/pixels/restore.h"
#include "tests/support/checking.h"
#include "tests/support/photo_case.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

std::vector<NamedTensor> restoredFrom(const std::vector<NamedTensor>& tensors,
                                      std::string_view flagWords = {},
                                      Device& device = cpuDevice()) {
  const Context context = contextOn(device);
  return restoreAll(context, pixels::listRealPictures(context, batchOfTensors(tensors, flagWords)));
}

bool shows(const NamedTensor& restored, const Photo& photo) {
  Shape shape{photo.height, photo.width, 3};
  shape.insert(shape.begin(), photo.frames > 1 ? 1 : 0, photo.frames);
  return restored.tensor.shape() == shape && rawBytesOf(restored.tensor) == photo.bytes();
}

/// Returns the photo in the top left corner of a black one of 12 by 16.
Photo paddedPhoto(const Photo& photo) {
  Photo whole = Photo::plain(12, 16, 0);
  for (int64_t y = 0; y < photo.height; ++y) {
    std::copy_n(photo.levels.begin() + y * photo.width * 3, photo.width * 3,
                whole.levels.begin() + y * 48);
  }
  return whole;
}

class PixelsRestoreTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void patchesGiveBackEveryLevel() {
    QVERIFY(rc::check([] {
      const bool isQwen3 = oneIn(2);
      const int64_t side = isQwen3 ? 16 : 14;
      std::vector<Photo> photos(anyBetween(1, 3));
      for (Photo& photo : photos) {
        photo = Photo::noise(2 * side * anyBetween(1, 2), 2 * side * anyBetween(1, 3));
      }
      const auto batch = qwenBatchOf(photos, isQwen3 ? halfScaling : clipScaling, side);
      const auto restored = restoredFrom(batch, {}, *anyOf(allDevices()));
      RC_ASSERT(std::ranges::equal(restored, photos, shows));
    }));
  }

  void aVideoGivesBackEachFrame() {
    const Photo video = Photo::noise(56, 84, 6);
    for (Device* device : allDevices()) {
      const auto restored = restoredFrom(
          {{"pixel_values_videos", floatTensor({72, 1176}, video.patches(clipScaling, 14))},
           {"video_grid_thw", tensorOf({1, 3}, {3, 4, 6})}},
          {}, *device);
      QCOMPARE(restored.at(0).name, "video.0");
      QVERIFY(shows(restored[0], video));
    }
  }

  void stacksGiveBackEveryLevel() {
    const Photo photo = Photo::noise(9, 20);
    const Photo other = Photo::noise(9, 20, 2);
    QVERIFY(shows(restoredFrom({{"pixel_values", stackOf({photo})}}).at(0), photo));
    QVERIFY(shows(restoredFrom({{"pixel_values", stackOf({photo}, halfScaling)}}).at(0), photo));
    QVERIFY(shows(restoredFrom({{"pixel_values", floatTensor({9, 20, 3}, photo.levels)}}).at(0),
                  photo));
    QVERIFY(shows(restoredFrom({{"pixel_values_videos",
                                 floatTensor({1, 2, 3, 9, 20}, other.planes(clipScaling))}})
                      .at(0),
                  other));

    const Tensor own = stackOf({photo}, {{0.1F, 0.2F, 0.3F}, {2, 3, 4}});
    QVERIFY(shows(
        restoredFrom({{"pixel_values", own}}, "--image-mean 0.1,0.2,0.3 --image-std 2,3,4").at(0),
        photo));
  }

  void paddingIsLeftOut() {
    const std::vector photos{Photo::noise(12, 8), Photo::noise(5, 16)};
    const Tensor padded = stackOf({paddedPhoto(photos[0]), paddedPhoto(photos[1])});
    QVERIFY(std::ranges::equal(
        restoredFrom({{"pixel_values", padded}, {"image_sizes", tensorOf({2, 2}, {12, 8, 5, 16})}}),
        photos, shows));

    Ints mask;
    for (const Photo& photo : photos) {
      for (int64_t pixel = 0; pixel < 192; ++pixel) {
        mask.push_back(pixel / 16 < photo.height && pixel % 16 < photo.width ? 1 : 0);
      }
    }
    for (Device* device : allDevices()) {
      QVERIFY(std::ranges::equal(
          restoredFrom({{"pixel_values", padded}, {"pixel_mask", tensorOf({2, 12, 16}, mask)}}, {},
                       *device),
          photos, shows));
    }

    Floats tiles = photos[0].planes(halfScaling);
    tiles.resize(2 * tiles.size());
    QCOMPARE(restoredFrom({{"pixel_values", floatTensor({1, 2, 3, 12, 8}, tiles)}}).size(), 1);
  }

  void aMaskMayLeavePaddingOnAnySide() {
    const Photo photo = Photo::noise(5, 8);
    Photo whole = Photo::plain(12, 16, 0);
    Ints mask(192);
    for (int64_t y = 0; y < 5; ++y) {
      const int64_t first = (y + 4) * 16 + 3;
      std::copy_n(photo.levels.begin() + y * 24, 24, whole.levels.begin() + first * 3);
      std::fill_n(mask.begin() + first, 8, 1);
    }
    const std::vector<NamedTensor> batch{{"pixel_values", stackOf({whole})},
                                         {"pixel_mask", tensorOf({1, 12, 16}, mask)}};
    for (Device* device : allDevices()) {
      QVERIFY(shows(restoredFrom(batch, {}, *device).at(0), photo));
    }
  }

  void samplesMayBePaddedToOneNumberOfPatches() {
    const std::vector photos{Photo::noise(28, 28), Photo::noise(28, 56)};
    Floats values = photos[0].patches(clipScaling, 14);
    values.resize(2 * values.size());
    std::ranges::copy(photos[1].patches(clipScaling, 14), std::back_inserter(values));
    const auto batch = with(qwenBatchOf(photos), "pixel_values", floatTensor({2, 8, 1176}, values));
    QVERIFY(std::ranges::equal(restoredFrom(batch), photos, shows));
    QVERIFY(std::ranges::equal(
        restoredFrom(with(batch, "image_grid_thw",
                          tensorOf({2, 2, 3}, {1, 2, 2, 0, 0, 0, 1, 2, 4, 0, 0, 0}))),
        photos, shows));
  }

  void picturesFindTheirPlaceholders() {
    const auto batch = qwenBatchOf({Photo::noise(28, 56), Photo::noise(56, 84)});
    const auto summary =
        reportOn(dumpOf(batch), "--placeholder-id 151655").summary<pixels::PixelsSummary>();
    const pixels::Gallery& gallery = summary->gallery;
    QCOMPARE(gallery.pictures.at(0).slots, (IndexRange{3, 5}));
    QCOMPARE(gallery.pictures.at(1).slots, (IndexRange{10, 16}));
    QCOMPARE(gallery.atSlot(15), 1);
    QVERIFY(!gallery.atSlot(16));
  }

  void aThumbnailAveragesAndNanIsMagenta() {
    Photo photo = Photo::plain(8, 16, 100);
    for (size_t pixel = 0; pixel < 128; pixel += 2) {
      std::fill_n(&photo.levels[3 * pixel], 3, 200);
    }
    const auto frameOf = [](const Photo& each, int64_t mostSide) {
      const auto summary = pixels::picturesInTensor(stackOf({each}), nullptr);
      return restorePicture(strictContext(), summary->gallery.pictures.at(0), 0,
                            pixels::normalisationNamed("clip"), mostSide);
    };
    const pixels::Frame small = frameOf(photo, 8);
    QCOMPARE(small.height, 4);
    QCOMPARE(toVector(small.rgb), std::vector<uint8_t>(96, 150));

    photo.levels[1] = NAN;
    QCOMPARE(toVector(frameOf(photo, 16).rgb.slice(0, 6)),
             (std::vector<uint8_t>{255, 0, 255, 100, 100, 100}));
  }
};

BATCHSCOPE_SUITE(PixelsRestoreTest);

}  // namespace
}  // namespace batchscope::test

#include "pixels_restore_test.moc"
