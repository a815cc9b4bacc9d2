#include <cmath>

#include <fmt/core.h>

#include "engine/core/options.h"
#include "engine/pixels/rules/rules.h"
#include "tests/support/checking.h"
#include "tests/support/photo_case.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

constexpr const char* clipFlags =
    "--image-mean 0.48145466,0.4578275,0.40821073 --image-std 0.26862954,0.26130258,0.27577711";

/// Returns the findings on pixels in short form, each with its cause.
QString pixelFindings(const std::vector<NamedTensor>& tensors, std::string_view flagWords = {},
                      Device& device = strictContext().device) {
  QStringList all;
  for (const Finding& finding : reportOn(dumpOf(tensors), flagWords, device).findings) {
    if (finding.rule->id.starts_with("pixels.")) {
      all << (outlineOf({finding}) + " " + QString::fromStdString(finding.cause)).trimmed();
    }
  }
  return all.join("; ");
}

QString findingsOnSecondImage(const Photo& photo,
                              std::string_view flagWords = "--placeholder-id 151655") {
  return pixelFindings(qwenBatchOf({Photo::noise(28, 28), photo}), flagWords);
}

class PixelsRulesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void anyPhotoWithTwoLevelsOrMoreBetweenItsEndsIsQuiet() {
    QVERIFY(rc::check([] {
      const auto darkest = static_cast<float>(anyBetween(0, 253));
      const auto range = static_cast<float>(anyBetween(2, 255 - static_cast<int64_t>(darkest)));
      Photo photo = Photo::noise(28, 28);
      for (float& level : photo.levels) {
        level = darkest + std::round(level / 255 * range);
      }
      const char* flagWords = oneIn(2) ? clipFlags : "";
      RC_ASSERT(pixelFindings(qwenBatchOf({photo}), flagWords, cpuDevice()).toStdString() == "");
      RC_ASSERT(pixelFindings({{"pixel_values", stackOf({photo})}}, flagWords, cpuDevice())
                    .toStdString() == "");
    }));
  }

  void valuesThatAreNotFiniteLeadToTheirPicture() {
    Photo photo = Photo::noise(28, 56);
    photo.levels[40] = NAN;
    photo.levels[900] = INFINITY;
    QCOMPARE(findingsOnSecondImage(photo), "E non-finite pixel_values 0:9 x4");
    QCOMPARE(pixelFindings({{"input_features", floatTensor({1, 2, 2}, {0, 1, NAN, 3})}}),
             "E non-finite input_features");
  }

  void paddedPatchesHaveToBeFinite() {
    Floats values = Photo::noise(32, 32).patches(halfScaling, 16);
    values.resize(size_t{2} * 2 * 768);
    const auto findingsWith = [&values](const Ints& sizes) {
      return pixelFindings({{"pixel_values", floatTensor({2, 2, 768}, values)},
                            {"spatial_shapes", tensorOf({2, 2}, sizes)}});
    };
    QCOMPARE(findingsWith({1, 2, 1, 1}), "");
    values.back() = NAN;
    QCOMPARE(findingsWith({1, 2, 1, 1}), "E non-finite pixel_values");
    QCOMPARE(findingsWith({1, 2, 0, 0}), "E non-finite pixel_values");
  }

  void aGivenPatchSizeHasToFit() {
    const Context context = contextOn(cpuDevice());
    intake::Batch batch = batchOfTensors(qwenBatchOf({Photo::noise(28, 28)}), "--patch-size 16");
    VERIFY_REFUSED(pixels::findPictures(context, batch), "--patch-size", "14 pixels");
    batch = batchOfTensors(qwenBatchOf({Photo::noise(28, 28)}), "--patch-size 14");
    QCOMPARE(pixels::findPictures(context, batch).pictures.size(), 1);
    batch = batchOfTensors({{"pixel_values", floatTensor({1, 1, 768}, Floats(768))},
                            {"spatial_shapes", tensorOf({1, 2}, {1, 1})}},
                           "--patch-size 14");
    VERIFY_REFUSED(pixels::findPictures(context, batch), "--patch-size", "16 pixels");
  }

  void featuresThatCannotBeReadAreNotMissing() {
    intake::Batch batch = batchOfTensors({{"input_ids", tensorOf({1, 3}, {1, 9, 2})}});
    batch.settings.setText(options::placeholderId, "9", Source::Tokenizer);
    batch.fields.push_back({{"stamps", Skipped{"it holds dates"}}, "stamps"});
    QVERIFY(pixels::lacksFeatures(batch));
    batch.fields.push_back({{"pixel_values", Skipped{"it holds objects"}}, "pixel_values"});
    QVERIFY(!pixels::lacksFeatures(batch));
  }

  void aWrongRangeNamesItsCause() {
    const Photo photo = Photo::noise(28, 56);
    QCOMPARE(findingsOnSecondImage(photo.times(255)), "E range pixel_values 0:9 not-rescaled");
    QCOMPARE(findingsOnSecondImage(photo.times(1.0F / 255)),
             "E range pixel_values 0:9 rescaled-twice");
    Photo twice = photo;
    for (size_t index = 0; index < twice.levels.size(); ++index) {
      twice.levels[index] =
          255 * clipScaling.stored(twice.levels[index], static_cast<int64_t>(index % 3));
    }
    QCOMPARE(findingsOnSecondImage(twice), "E range pixel_values 0:9 normalised-twice");
    QCOMPARE(pixelFindings({{"pixel_values", stackOf({photo}, halfScaling)}}, clipFlags),
             "W range pixel_values normalisation");
  }

  void anUnknownModelMayTakePlainLevels() {
    const Photo photo = Photo::noise(8, 8);
    QCOMPARE(pixelFindings({{"pixel_values", floatTensor({8, 8, 3}, photo.levels)}}), "");
    QCOMPARE(pixelFindings({{"pixel_values", stackOf({photo.times(255)})}}),
             "W range pixel_values not-rescaled");
  }

  void aBlankImageIsReportedUnlessItIsMasked() {
    const Photo white = Photo::plain(28, 28, 255);
    QCOMPARE(findingsOnSecondImage(white), "W blank pixel_values 0:9");
    QCOMPARE(findingsOnSecondImage(white, ""), "W blank pixel_values 0:9");

    const auto dummy =
        with(qwenBatchOf({white}), "attention_mask", tensorOf({1, 6}, {1, 1, 0, 0, 0, 0}));
    QCOMPARE(pixelFindings(dummy, "--placeholder-id 151655"), "");
    QCOMPARE(pixelFindings(dummy), "");
  }

  void theWhiteTileOfAPageIsNoBlankImage() {
    const Tensor tiles = stackOf({Photo::noise(8, 8), Photo::plain(8, 8, 255)});
    QCOMPARE(pixelFindings({{"pixel_values", tiles}}), "");
    QCOMPARE(pixelFindings({{"pixel_values", tiles.reshaped({1, 2, 3, 8, 8})}}), "");
    const auto withIds = [&tiles](const Ints& ids) {
      return pixelFindings(
          {{"pixel_values", tiles}, {"input_ids", tensorOf({1, std::ssize(ids)}, ids)}},
          "--placeholder-id 9");
    };
    QCOMPARE(withIds({9, 9, 3, 4, 9, 9, 5}), "");
    QCOMPARE(withIds({9, 9, 1, 2, 3, 4, 5, 6, 9, 9, 7}), "W blank pixel_values 0:8");
  }

  void zerosAreADummyOnlyBesideText() {
    const std::vector<NamedTensor> zeros{{"pixel_values", floatTensor({1, 3, 8, 8}, Floats(192))}};
    QCOMPARE(pixelFindings(zeros), "W blank pixel_values");
    QCOMPARE(pixelFindings(with(zeros, "input_ids", tensorOf({1, 3}, {4, 5, 6}))), "");
  }

  void sizesMustMakeWholeTokens() {
    const auto odd =
        with(qwenBatchOf({Photo::noise(28, 84)}), "image_grid_thw", tensorOf({1, 3}, {1, 3, 4}));
    QCOMPARE(pixelFindings({odd[1], odd[2]}), "E size pixel_values");
    QCOMPARE(pixelFindings({{"pixel_values", stackOf({Photo::noise(28, 42)})}},
                           "--image-model mistral3"),
             "E size pixel_values");
    QCOMPARE(pixelFindings({{"pixel_values", stackOf({Photo::noise(28, 56)})}},
                           "--image-model mistral3"),
             "");
  }

  void pixelsThatMisfitTheirGridsAreReportedOnce() {
    const auto batch = with(qwenBatchOf({Photo::noise(28, 56)}), "pixel_values",
                            floatTensor({4, 1176}, Photo::noise(28, 28).patches(clipScaling, 14)));
    QCOMPARE(findingsIn(dumpOf(batch)), "E pixel-rows pixel_values");
    QCOMPARE(pixelFindings({batch[1], batch[2]}), "E layout pixel_values");
  }

  void anUnknownLayoutIsANoteAndStillHasToBeFinite() {
    QCOMPARE(pixelFindings({{"pixel_values", floatTensor({2, 2}, {9000, 9000, 9000, 9000})}}),
             "I layout pixel_values");
    QCOMPARE(pixelFindings({{"pixel_values", floatTensor({2, 2}, {1, NAN, 3, 4})}}),
             "E non-finite pixel_values; I layout pixel_values");
  }

  void eachSampleMayHaveItsOwnTensors() {
    const std::vector photos{Photo::noise(28, 28), Photo::noise(28, 56)};
    std::vector<NamedTensor> batch{qwenBatchOf(photos).front()};
    for (size_t sample = 0; sample < 2; ++sample) {
      for (const NamedTensor& each : qwenBatchOf({photos[sample]})) {
        if (each.name != "input_ids") {
          batch.push_back(
              {fmt::format("multi_modal_inputs.{}.{}", sample, each.name), each.tensor});
        }
      }
    }
    QCOMPARE(findingsIn(dumpOf(batch), "--model qwen2-vl"), "");
    batch[1].tensor = batch[3].tensor;
    QCOMPARE(findingsIn(dumpOf(batch), "--model qwen2-vl"),
             "E pixel-rows multi_modal_inputs.0.pixel_values");
  }
};

BATCHSCOPE_SUITE(PixelsRulesTest);

}  // namespace
}  // namespace batchscope::test

#include "pixels_rules_test.moc"
