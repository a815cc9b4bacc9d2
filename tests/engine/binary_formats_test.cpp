#include <filesystem>
#include <random>

#include "engine/formats/input.h"
#include "engine/formats/write_tensors.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using namespace std::string_literals;

std::string npyOfShorts(const std::vector<int16_t>& values) {
  return npyFile(
      fmt::format("{{'descr': '<i2', 'fortran_order': False, 'shape': ({},), }}", values.size()),
      bytesOf(values));
}

std::string safetensorsFile(std::string_view header, std::string_view data) {
  return bytesOf<uint64_t>({header.size()}) + std::string(header) + std::string(data);
}

std::vector<NamedTensor> oneOfEachDType() {
  std::vector<NamedTensor> tensors;
  for (int code = 0; code <= static_cast<int>(DType::Float8E5M2); ++code) {
    const auto dtype = static_cast<DType>(code);
    std::string bytes(3 * sizeOf(dtype), '\0');
    bytes.back() = 1;
    tensors.push_back(
        {"é." + std::string(nameOf(dtype)), Tensor(dtype, {3, 1}, HostArray<char>::copyOf(bytes))});
  }
  tensors.push_back({"empty", Tensor(DType::Float32, {0, 2}, Bytes())});
  tensors.push_back(
      {"scalar", Tensor(DType::Int32, {}, HostArray<int32_t>::copyOf(std::vector{7}))});
  return tensors;
}

void loadAllTensors(const Dump& dump) {
  for (const Entry& entry : dump.entries) {
    if (entry.tensor() != nullptr) {
      rawBytesOf(*entry.tensor());
    }
  }
}

class BinaryFormatsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void theHeadOfAFileTakesNoMoreMemoryThanTheFileHas() {
    const Scratch scratch;
    const std::string path = scratch.write("short.bin", "abcdef");
    QCOMPARE(formats::headOfFile(path, 4), "abcd");
    QCOMPARE(formats::headOfFile(path, SIZE_MAX), "abcdef");
    QCOMPARE(formats::headOfFile(scratch.path(""), 4), "");
    QCOMPARE(formats::headOfFile(scratch.path("absent.bin"), 4), "");
  }

  void npyInAnyVersionAndOrder() {
    const Scratch scratch;
    for (const int version : {1, 2, 3}) {
      const Dump dump =
          readContent(scratch,
                      npyFile(R"({"shape": (2L, 3), 'fortran_order': True, 'descr': '>i2'})",
                              "\0\1\0\4\0\2\0\5\0\3\1\6"s, version),
                      "my.ids.dat");
      QCOMPARE(outlineOf(dump), "my.ids: int16 [2, 3]");
      QCOMPARE(intsOf(tensorIn(dump, "my.ids")), (Ints{1, 2, 3, 4, 5, 262}));
    }
  }

  void npzHoldsTensorsStringsAndThingsToSkip() {
    const Scratch scratch;
    const std::vector<int16_t> many(100'000, 3);
    const Dump dump = readContent(
        scratch,
        zipFile(
            {{"z.npy", npyOfShorts(many), true},
             {"a.npy", npyOfShorts({1, -2})},
             {"a.npy", npyOfShorts({})},
             {"words.npy", npyFile("{'descr': '<U2', 'fortran_order': False, 'shape': (2,)}",
                                   bytesOf<char32_t>({U'é', 0, U'o', U'k'}))},
             {"waves.npy",
              npyFile("{'descr': '<c8', 'fortran_order': False, 'shape': ()}", "12345678")},
             {"rows.npy",
              npyFile("{'descr': [('a, b', '<i4')], 'fortran_order': False, 'shape': ()}", "1234")},
             {"README", "hello"}}));
    QCOMPARE(outlineOf(dump),
             "z: int16 [100000]; a: int16 [2]; a#2: int16 [0]; words.0 = é; words.1 = ok; "
             "waves skipped; rows skipped; README skipped");
    QCOMPARE(rawBytesOf(tensorIn(dump, "z")), bytesOf(many));
    QCOMPARE(intsOf(tensorIn(dump, "a")), (Ints{1, -2}));
  }

  void anArrayIsReadAfterOneThatCannotBe() {
    const Scratch scratch;
    for (const std::string descr : {"<c8", "<M8[ns]", "|S8"}) {
      const std::string file =
          npyFile("{'descr': '" + descr + "', 'fortran_order': False, 'shape': ()}", "12345678") +
          npyFile("{'descr': '<i8', 'fortran_order': False, 'shape': (2,)}", bytesOf(Ints{5, 6}));
      QCOMPARE(outlineOf(readContent(scratch, file)), "0 skipped; 1: int64 [2]");
    }
  }

  void safetensorsKeepsHeaderOrder() {
    const Scratch scratch;
    const Dump dump = readContent(
        scratch,
        safetensorsFile(
            R"({"b": {"dtype": "BF16", "shape": [1], "data_offsets": [1, 3]}, "__metadata__": {"by": "me"},)"
            R"( "a": {"dtype": "F4", "shape": [2], "data_offsets": [0, 1]}}  )",
            "\0\xc0\x3f"s));
    QCOMPARE(outlineOf(dump), "b: bfloat16 [1]; __metadata__.by = me; a skipped");
    QCOMPARE(doublesOf(tensorIn(dump, "b")), std::vector{1.5});
  }

  void aFolderIsItsOwnNpyFilesByName() {
    const Scratch scratch;
    for (const char* name : {"d/b.npy", "d/C.npy", "d/._b.npy", "d/b.txt", "d/below/e.npy"}) {
      scratch.write(name, npyOfShorts({1}));
    }
    QCOMPARE(outlineOf(readFile(scratch.path("d"))), "C: int16 [1]; b: int16 [1]");
    VERIFY_REFUSED(readFile(scratch.path("")), "no .npy files");
  }

  void aPartOfAFileIsReadByItself() {
    const Scratch scratch;
    std::vector<int16_t> values(1000);
    values[500] = 7;
    const Dump dump = readFile(scratch.write("a.npy", npyOfShorts(values)), "--max-bytes 100");
    QCOMPARE(intsOf(tensorIn(dump, "a").part(499, 3)), (Ints{0, 7, 0}));
    VERIFY_REFUSED(rawBytesOf(tensorIn(dump, "a")), "--max-bytes");
  }

  void whatIsWrittenReadsBack() {
    const Scratch scratch;
    const std::vector<NamedTensor> tensors = oneOfEachDType();
    for (const std::string& path : {scratch.path("out.npz"), scratch.path("out.safetensors")}) {
      formats::writeTensors(strictContext(), tensors, path);
      const Dump dump = readFile(path);
      QCOMPARE(dump.entries.size(), tensors.size());
      for (const auto& [name, tensor] : tensors) {
        const Tensor& read = tensorIn(dump, name);
        const bool widened = path.ends_with("npz") && (tensor.dtype() == DType::BFloat16 ||
                                                       tensor.dtype() >= DType::Float8E4M3);
        QCOMPARE(read.dtype(), widened ? DType::Float32 : tensor.dtype());
        QCOMPARE(read.shape(), tensor.shape());
        QVERIFY(doublesOf(read) == doublesOf(tensor));
      }
    }
  }

  void aFailedWriteLeavesTheOldFile() {
    const Scratch scratch;
    const std::string precious = contentOf(dataFile("batch.npz"));
    const std::string path = scratch.write("out.npz", precious);
    std::vector<NamedTensor> tensors = oneOfEachDType();
    tensors.push_back(
        {"gone", Tensor(DType::Int8, {1}, [](Progress&) -> Bytes { fail("vanished"); })});
    QCOMPARE(errorOf([&] { formats::writeTensors(strictContext(), tensors, path); }), "vanished");
    QCOMPARE(contentOf(path), precious);
    QCOMPARE(scratch.fileNames(), QStringList{"out.npz"});
  }

  void refusalsSayWhatAFileIs() {
    const Scratch scratch;
    const std::string npy = npyOfShorts({1, 2, 3});
    const std::string npz = zipFile({{"a.npy", npy}});
    VERIFY_REFUSED(readFile(scratch.path("missing.npz")), "missing.npz", "No such file");
    VERIFY_REFUSED(readContent(scratch, ""), "in.bin", "empty");
    VERIFY_REFUSED(
        readContent(scratch, "version https://git-lfs.github.com/spec/v1\nsize 548105171\n"),
        "548105171", "git lfs pull");
    VERIFY_REFUSED(readContent(scratch, "<!DOCTYPE html>"), "web page");
    VERIFY_REFUSED(readContent(scratch, "\x1f\x8b\x08\0"s), "gunzip");
    VERIFY_REFUSED(readContent(scratch, npy.substr(0, 70)), "cut off", "74", "70");
    VERIFY_REFUSED(readContent(scratch, npz.substr(0, npz.size() - 5)), "cut off");
    VERIFY_REFUSED(readContent(scratch, zipFile({{"a.npy", npy.substr(0, 70)}})), "a.npy",
                   "cut off");
    VERIFY_REFUSED(
        readContent(scratch, safetensorsFile(
                                 R"({"a":{"dtype":"U8","shape":[9],"data_offsets":[0,9]}})", "x")),
        "70", "62");
    VERIFY_REFUSED(
        readContent(scratch, safetensorsFile(
                                 R"({"a":{"dtype":"U8","shape":[2],"data_offsets":[0,1]}})", "x")),
        "offsets");
    VERIFY_REFUSED(
        readContent(
            scratch,
            npyFile("{'descr': '<i8', 'fortran_order': False, 'shape': (4294967296, 4294967296)}",
                    "")),
        "impossible shape");
    VERIFY_REFUSED(readContent(scratch, npyFile(std::string(1U << 20U, ' '), "", 2)), "1048576");
  }

  void dataIsReadAndCheckedAtFirstUse() {
    const Scratch scratch;
    std::string npz = zipFile({{"a.npy", npyOfShorts({0x4141})}});
    npz[npz.find("AA")] = 'B';
    const Dump damaged = readContent(scratch, npz);
    VERIFY_REFUSED(rawBytesOf(tensorIn(damaged, "a")), "in.bin", "CRC");

    const Dump limited = readFile(scratch.write("big.npy", npyOfShorts(std::vector<int16_t>(1000))),
                                  "--max-bytes 1999");
    VERIFY_REFUSED(rawBytesOf(tensorIn(limited, "big")), "big.npy", "--max-bytes");

    const Dump overwritten = readContent(scratch, npyOfShorts({1, 2}), "a.npy");
    scratch.write("a.npy", npyOfShorts({1, 2, 3}));
    VERIFY_REFUSED(rawBytesOf(tensorIn(overwritten, "a")), "a.npy", "Reload");
  }

  void bytesAfterAnArrayAreNoted() {
    const Scratch scratch;
    const Dump dump = readContent(scratch, npyOfShorts({1}) + "12345");
    QVERIFY(dump.notes.at(0).starts_with("5 bytes"));
  }

  void damageIsRefusedOrReadButNeverFatal() {
    const Scratch scratch;
    formats::writeTensors(strictContext(), oneOfEachDType(), scratch.path("a.safetensors"));
    formats::writeTensors(strictContext(), oneOfEachDType(), scratch.path("a.npz"));
    // NOLINTNEXTLINE(bugprone-random-generator-seed,cert-msc*): every run is the same.
    std::mt19937 random(1);
    int refusals = 0;
    for (const std::string& whole :
         {npyOfShorts({1, 2}), zipFile({{"a.npy", npyOfShorts({1, 2}), true}}),
          contentOf(scratch.path("a.npz")), contentOf(scratch.path("a.safetensors"))}) {
      for (int round = 0; round < 400; ++round) {
        std::string damaged = round % 8 == 0 ? whole.substr(0, 1 + random() % whole.size()) : whole;
        damaged[random() % damaged.size()] = static_cast<char>(round % 2 == 0 ? random() : 0xff);
        refusals +=
            errorOf([&] { loadAllTensors(readContent(scratch, damaged)); }) == "no error" ? 0 : 1;
      }
    }
    QVERIFY(refusals > 800);
  }
};

BATCHSCOPE_SUITE(BinaryFormatsTest);

}  // namespace
}  // namespace batchscope::test

#include "binary_formats_test.moc"
