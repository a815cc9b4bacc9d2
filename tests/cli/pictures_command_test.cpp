#include <QJsonArray>
#include <png.h>

#include "engine/formats/write_tensors.h"
#include "tests/cli/command_suite.h"
#include "tests/support/checking.h"
#include "tests/support/photo_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

std::string levelsOfPng(const std::string& path) {
  png_image image{.version = PNG_IMAGE_VERSION};
  png_image_begin_read_from_file(&image, path.c_str());
  image.format = PNG_FORMAT_RGB;
  std::string levels(size_t{3} * image.width * image.height, '\0');
  png_image_finish_read(&image, nullptr, levels.data(), 0, nullptr);
  return levels;
}

class PicturesCommandTest : public CommandSuite {
  Q_OBJECT

  void save(const std::string& name, const std::vector<NamedTensor>& tensors) const {
    formats::writeTensors(contextOn(cpuDevice()), tensors, scratch().path(name));
  }

 private Q_SLOTS:

  void initTestCase() {
    QDir(QString::fromStdString(scratch().path(""))).mkdir("model");
    scratch().write("model/tokenizer.json",
                    R"({"model": {"type": "BPE", "vocab": {"a": 0}, "merges": []}})");
    scratch().write("model/config.json",
                    R"({"model_type": "llava", "image_token_index": 9, "vocab_size": 100})");
    scratch().write("model/preprocessor_config.json",
                    R"({"image_mean": [0.1, 0.2, 0.3], "image_std": 2})");
  }

  void picturesAreWrittenAsArraysAndFiles() {
    const std::vector photos{Photo::noise(28, 56), Photo::noise(56, 28)};
    save("qwen.npz", qwenBatchOf(photos));
    const ProgramResult result =
        cli("pictures qwen.npz --placeholder-id 151655 -o out.npz --png made/here --json");
    QCOMPARE(result.exitCode, 0);
    QCOMPARE(result.json().value("pictures")[1].toObject(), (QJsonObject{{"name", "image.1"},
                                                                         {"tensor", "pixel_values"},
                                                                         {"frames", 1},
                                                                         {"height", 56},
                                                                         {"width", 28},
                                                                         {"row", 0},
                                                                         {"index", 10}}));
    QCOMPARE(rawBytesOf(tensorIn(readFile(scratch().path("out.npz")), "image.1")),
             photos[1].bytes());
    QCOMPARE(levelsOfPng(scratch().path("made/here/image_0.png")), photos[0].bytes());

    scratch().write("made/here/image_0.png", "my notes");
    VERIFY_EXIT(cli("pictures qwen.npz --png made/here"), 2, "image_0.png");
    QCOMPARE(contentOf(scratch().path("made/here/image_0.png")), "my notes");
  }

  void theModelsFilesGiveTheNormalisation() {
    const Photo photo = Photo::noise(8, 8);
    save("llava.npz", {{"pixel_values", stackOf({photo}, {{0.1F, 0.2F, 0.3F}, {2, 2, 2}})}});
    QCOMPARE(cli("pictures llava.npz --tokenizer model -o out.npz").exitCode, 0);
    QCOMPARE(rawBytesOf(tensorIn(readFile(scratch().path("out.npz")), "image.0")), photo.bytes());
    QCOMPARE(
        cli("check llava.npz --tokenizer model --json").json().value("pixels")["std"][2].toDouble(),
        2);
  }

  void thePatchWidthTellsTheGenerationOfQwen() {
    save("qwen3.npz", qwenBatchOf({Photo::noise(32, 32)}, halfScaling, 16));
    VERIFY_EXIT(cli("positions qwen3.npz"), 0, "qwen3-vl");
    save("qwen2.npz", qwenBatchOf({Photo::noise(28, 28)}));
    VERIFY_EXIT(cli("positions qwen2.npz"), 0, "qwen2");
  }

  void placeholdersNeedFeatures() {
    const auto isReported = [this](const std::string& more) {
      scratch().write("b.json", R"({"input_ids": [[5, 9, 9, 6]])" + more + "}");
      return cli("check b.json --tokenizer model").out.contains("the ids have 2 placeholders");
    };
    QVERIFY(isReported(""));
    QVERIFY(isReported(R"(, "pixel_values": null)"));
    QVERIFY(!isReported(R"(, "inputs_embeds": [[[0.5], [1.5], [2.5], [3.5]]])"));
    QVERIFY(!isReported(R"(, "attention_mask": [[1, 0, 0, 0]])"));
  }

  void whatCannotBeRestoredIsNamed() {
    const auto batch = qwenBatchOf({Photo::noise(28, 28)});
    save("few.npz", with(batch, "image_grid_thw", tensorOf({2, 3}, {1, 2, 2, 1, 2, 2})));
    VERIFY_EXIT(cli("pictures few.npz -o out.npz"), 1, "has 4 patches, but the grids have 8");
    QCOMPARE(outlineOf(readFile(scratch().path("out.npz"))), "image.0: uint8 [28, 28, 3]");

    save("negative.npz", with(batch, "image_grid_thw", tensorOf({1, 3}, {1, -2, -2})));
    VERIFY_EXIT(cli("pictures negative.npz"), 2, "a size that no picture can have");
    save("text.npz", {batch.front()});
    VERIFY_EXIT(cli("pictures text.npz"), 2, "input_ids");
    VERIFY_EXIT(cli("pictures few.npz --image-mean 0,0,0"), 2, "--image-std");
  }
};

BATCHSCOPE_SUITE(PicturesCommandTest);

}  // namespace
}  // namespace batchscope::test

#include "pictures_command_test.moc"
