#include <random>

#include "tests/support/builders.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using namespace std::string_literals;

std::string pickleOf(const std::string& opcodes) {
  return "\x80\2" + opcodes + ".";
}

std::string pickledBytes(const std::string& bytes) {
  return "B" + bytesOf<uint32_t>({static_cast<uint32_t>(bytes.size())}) + bytes;
}

/// `layout` pushes the offset, shape and strides of a tensor on a storage of the int16s 1 to 4.
std::vector<ZipItem> torchItemsOf(const std::string& layout) {
  const std::string storage = "(U\7storagectorch\nShortStorage\nU\1kU\6cuda:3K\4tQ";
  return {
      {"any/data.pkl", pickleOf("ctorch._utils\n_rebuild_tensor_v2\n(" + storage + layout + "tR")},
      {"any/data/k", bytesOf<int16_t>({1, 2, 3, 4})}};
}

/// Each level is a pair of references to the one below.
std::string doublingPickle(std::string opcodes, int levels) {
  for (int level = 0; level < levels; ++level) {
    opcodes += "2\x86";
  }
  return pickleOf(opcodes);
}

class PickleTest : public QObject {
  Q_OBJECT

  Dump read(const std::string& content, std::string_view flagWords = {}) const {
    return readFile(scratch_.write("in.pt", content), flagWords);
  }

  Scratch scratch_;

 private Q_SLOTS:

  void whatPythonSavedOpens_data() {
    QTest::addColumn<QString>("file");
    QTest::newRow("torch") << "kinds.pt";
    QTest::newRow("torch-legacy") << "kinds_legacy.pt";
    QTest::newRow("pickle") << "kinds.pkl";
  }

  void whatPythonSavedOpens() {
    QFETCH(const QString, file);
    const Dump dump = readFile(dataFile(file.toStdString()));
    QCOMPARE(dump.format, QTest::currentDataTag());
    QCOMPARE(outlineOf(dump),
             "views.t: int32 [4, 3]; views.cut: int32 [2, 2]; views.wide: int32 [3]; "
             "views.one: int32 []; views.none: int32 [0, 4]; bf16: bfloat16 [2]; "
             "weight: float32 [1]; complex skipped; params.qkv_format = thd; "
             "params.cu_seqlens_q: int32 [2]; grid.0 = 1; grid.1: int64 [2]; "
             "encoding.mask: bool [2]; numpy.fortran: int16 [2, 3]; numpy.ragged.0: int64 [1]; "
             "numpy.ragged.1 = a; numpy.scalar = 0.5; dtype = torch.float16; loop.n = 1; "
             "loop.self = <cycle>; raw = <2 bytes>");
    QCOMPARE(intsOf(tensorIn(dump, "views.t")), (Ints{0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11}));
    QCOMPARE(intsOf(tensorIn(dump, "views.t").part(2, 2)), (Ints{8, 1}));
    QCOMPARE(intsOf(tensorIn(dump, "views.cut")), (Ints{4, 6, 8, 10}));
    QCOMPARE(intsOf(tensorIn(dump, "views.wide")), (Ints{8, 8, 8}));
    QCOMPARE(intsOf(tensorIn(dump, "views.one")), Ints{5});
    QCOMPARE(intsOf(tensorIn(dump, "numpy.fortran")), (Ints{0, 1, 2, 3, 4, 5}));
    QCOMPARE(doublesOf(tensorIn(dump, "bf16")), (std::vector{1.5, -2.0}));
    QCOMPARE(dump.records.size(), 3U);
    QCOMPARE(dump.records[0].name, "params");
    QCOMPARE(dump.records[0].className, "__main__.PackedSeqParams");
  }

  void newerDTypesAndAFileWithinAFile() {
    const Dump dump = readFile(dataFile("newer.pt"));
    QCOMPARE(outlineOf(dump), "fp8: float8_e4m3fn [2]; u64: uint64 [1]; inner.ids: int64 [2]");
    QCOMPARE(doublesOf(tensorIn(dump, "fp8")), (std::vector{448.0, -0.5}));
    QCOMPARE(rawBytesOf(tensorIn(dump, "u64")), bytesOf<uint64_t>({UINT64_MAX}));
    QCOMPARE(intsOf(tensorIn(dump, "inner.ids")), (Ints{7, 8}));
  }

  void bytesThatOnlyStartAsAFileStayBytes() {
    QCOMPARE(outlineOf(read(pickleOf(pickledBytes(pickleOf("K\7"))))), "in = 7");
    QCOMPARE(outlineOf(read(pickleOf(pickledBytes("\x80\2K")))), "in = <3 bytes>");
  }

  void whatAPickleCallsIsOnlyNamed() {
    const Dump dump = read(pickleOf("cos\ngetenv\nU\4HOME\x85R"));
    QCOMPARE(outlineOf(dump), "0 = HOME");
    QCOMPARE(dump.records.at(0).className, "os.getenv");
  }

  void aStorageHasADeviceAndAByteOrder() {
    std::vector<ZipItem> items = torchItemsOf("K\1K\2\x85K\2\x85");
    QCOMPARE(tensorIn(read(zipFile(items)), "in").device(), "cuda:3");
    QCOMPARE(intsOf(tensorIn(read(zipFile(items)), "in")), (Ints{2, 4}));
    items.push_back({"any/byteorder", "big"});
    QCOMPARE(intsOf(tensorIn(read(zipFile(items)), "in")), (Ints{512, 1024}));
  }

  void refusalsSayWhatIsWrong() {
    VERIFY_REFUSED(read(zipFile(torchItemsOf("K\2K\2\x85K\2\x85"))), "in.pt",
                   "outside its storage");
    std::vector<ZipItem> items = torchItemsOf("K\1))");
    items.back().content.pop_back();
    VERIFY_REFUSED(read(zipFile(items)), "8 bytes", "has 7");
    items.back().name = "any/constants.pkl";
    VERIFY_REFUSED(read(zipFile(items)), "TorchScript");
    VERIFY_REFUSED(read(pickleOf("NI1\n")), "offset 3", "0x49");
    VERIFY_REFUSED(read(pickleOf("h\5")), "memo entry 5");
    VERIFY_REFUSED(read(pickleOf("\x8d" + bytesOf<uint64_t>({UINT64_MAX}))), "cut off");
    for (const char* name : {"batch.pt", "batch_legacy.pt", "batch.pkl"}) {
      const std::string whole = contentOf(dataFile(name));
      VERIFY_REFUSED(read(whole.substr(0, whole.size() - 1)), "cut off");
    }
  }

  void aSecondPickleIsReadAndOtherBytesAreNoted() {
    QCOMPARE(outlineOf(read(pickleOf("N") + pickleOf("N"))), "0 = null; 1 = null");
    QVERIFY(read(pickleOf("N") + "junk").notes.at(0).starts_with("4 bytes"));
  }

  void referencesCannotMultiplyWithoutEnd() {
    for (const char* leaf : {"N", "}", "ca\nb\n)R"}) {
      VERIFY_REFUSED(read(doublingPickle(leaf, 60), "--max-names 9999"), "9999", "--max-names");
    }
    VERIFY_REFUSED(read(doublingPickle("K\1", 32)), "--max-bytes");

    const Dump expanded = read(zipFile(torchItemsOf("K\0\x8a\6\0\0\0\0\0\1\x85K\0\x85"s)));
    QCOMPARE(tensorIn(expanded, "in").size(), int64_t{1} << 40);
    VERIFY_REFUSED(rawBytesOf(tensorIn(expanded, "in")), "--max-bytes");
  }

  void repeatedRowsAreCopiedOnlyWhenUsed() {
    const Dump vast = read(doublingPickle("K\1", 32), "--max-bytes 99999999999");
    QCOMPARE(tensorIn(vast, "in").byteCount(), int64_t{1} << 35);
    const Dump small = read(doublingPickle("K\1K\2\x86", 2));
    QCOMPARE(intsOf(tensorIn(small, "in")), (Ints{1, 2, 1, 2, 1, 2, 1, 2}));
  }

  void longTextCannotBeRepeatedWithoutEnd() {
    const std::string text = "X" + bytesOf<uint32_t>({100'000}) + std::string(100'000, 'k');
    QCOMPARE(read(pickleOf(text), "--max-names 99").entries.size(), 1U);
    VERIFY_REFUSED(read(doublingPickle(text, 5), "--max-names 99"), "repeats", "--max-names");
    VERIFY_REFUSED(read(pickleOf("}" + text + "NN\x86s"), "--max-names 99"), "repeats");
  }

  void nestingIsLimitedThroughInnerFilesToo() {
    VERIFY_REFUSED(read(pickleOf("N" + std::string(100'000, '\x85'))), "128");
    std::string file = pickleOf("N");
    for (int level = 0; level < 200; ++level) {
      file = pickleOf(pickledBytes(file) + "\x85");
    }
    VERIFY_REFUSED(read(file), "128");
  }

  void damageIsRefusedOrReadButNeverFatal() {
    // NOLINTNEXTLINE(bugprone-random-generator-seed,cert-msc*): every run is the same.
    std::mt19937 random(3);
    for (const char* name : {"kinds.pt", "kinds_legacy.pt", "kinds.pkl", "newer.pt"}) {
      const std::string whole = contentOf(dataFile(name));
      int refusals = 0;
      for (int round = 0; round < 500; ++round) {
        std::string damaged = whole;
        damaged[random() % damaged.size()] = static_cast<char>(round % 2 == 0 ? random() : 0xff);
        const std::string refusal = errorOf([&] {
          for (const NamedTensor& named : read(damaged, "--max-bytes 1000000").tensors()) {
            rawBytesOf(named.tensor);
          }
        });
        refusals += refusal == "no error" ? 0 : 1;
      }
      QVERIFY(refusals > 0 && refusals < 500);
    }
  }
};

BATCHSCOPE_SUITE(PickleTest);

}  // namespace
}  // namespace batchscope::test

#include "pickle_test.moc"
