#include <cmath>
#include <random>

#include <QStringEncoder>

#include "engine/check/areas.h"
#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/formats/text/settings_file.h"
#include "tests/support/builders.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

QString outlineOfText(std::string_view text, std::string_view name = "in.txt") {
  const Scratch scratch;
  return outlineOf(readContent(scratch, text, name));
}

Settings settingsIn(std::string_view text) {
  const Scratch scratch;
  return formats::readSettingsFile(scratch.write("s.yaml", text), storableOptions());
}

class TextFormatsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void jsonIsNamedDepthFirst() {
    QCOMPARE(outlineOfText(R"({"batch": {"ids": [[1, 2], [3]], "grid": [1, 4, 4]}, "step": 7})"),
             "batch.ids.0: int64 [2]; batch.ids.1: int64 [1]; batch.grid: int64 [3]; step = 7");
    QCOMPARE(
        outlineOfText(R"({"e": [], "ee": [[], []], "b": [true], "m": [true, 2], "f": [1, 1e0]})"),
        "e: int64 [0]; ee: int64 [2, 0]; b: bool [1]; m: int64 [2]; f: float64 [2]");
    QCOMPARE(outlineOfText(R"({"a.b": 1, "a": {"b": null}, "x": [1, 9223372036854775808, "s"]})"),
             "a.b = 1; a.b#2 = null; x.0 = 1; x.1 = 9223372036854775808; x.2 = s");
    QCOMPARE(outlineOfText("[[1], [2]]", "input_ids.json"), "input_ids: int64 [2, 1]");
  }

  void jsonNumbersAreExact() {
    const Scratch scratch;
    const Dump dump = readContent(scratch, R"({"i": [9007199254740993, -9223372036854775808],
      "f": [0.30000000000000004, 2.2250738585072011e-308, 1e-400, Infinity, -Infinity, NaN]})");
    QCOMPARE(intsOf(tensorIn(dump, "i")), (Ints{9007199254740993, INT64_MIN}));
    std::vector<double> floats = doublesOf(tensorIn(dump, "f"));
    QVERIFY(std::isnan(floats.back()));
    floats.pop_back();
    QVERIFY(floats ==
            (std::vector<double>{0.1 + 0.2, 2.2250738585072011e-308, 0, INFINITY, -INFINITY}));
  }

  void textReadsTheSameHoweverItWasSaved() {
    const QString text = "{\r\n\t\"é😀\": [1, 2]\r\n}\r\n";
    for (const auto encoding :
         {QStringEncoder::Utf8, QStringEncoder::Utf16LE, QStringEncoder::Utf16BE}) {
      const QByteArray bytes = QStringEncoder(encoding, QStringEncoder::Flag::WriteBom)(text);
      QCOMPARE(outlineOfText(bytes.toStdString(), "my bätch.npz"), "é😀: int64 [2]");
    }
    VERIFY_REFUSED(outlineOfText("{\n\"\xe9\": 1}"), "line 2", "UTF-8");
  }

  void badJsonIsLocated() {
    VERIFY_REFUSED(outlineOfText("{\"a\": [1,\n 2}", "in.json"), "in.json", "line 2, column 3");
    VERIFY_REFUSED(outlineOfText("{\"a\": [1, 2", "in.json"), "cut off");
  }

  void limitsAreNamed() {
    const Scratch scratch;
    const auto nested = [](int depth) {
      return std::string(depth, '[') + "null" + std::string(depth, ']');
    };
    QVERIFY(outlineOfText(nested(128)).endsWith("0.0 = null"));
    VERIFY_REFUSED(outlineOfText(nested(129)), "128");
    VERIFY_REFUSED(outlineOfText(std::string(33, '[') + std::string(33, ']')), "rank 33", "32");
    VERIFY_REFUSED(readFile(scratch.write("a.json", "[null, null, null]"), "--max-names 2"),
                   "--max-names");
    VERIFY_REFUSED(readFile(scratch.write("a.json", R"({"ab": [1]})"), "--select a"), "--select",
                   "ab");
  }

  void jsonLinesAreAList() {
    QCOMPARE(outlineOfText("{\"a\": [1]}\r\n\r\n{\"a\": [2, 3]}\r\n"),
             "0.a: int64 [1]; 1.a: int64 [2]");
    QCOMPARE(outlineOfText("{\"a\": 1}\n", "in.jsonl"), "0.a = 1");
    QCOMPARE(outlineOfText("{\"a\": 1}\n\n{\"a\": }\n"), "0.a = 1; 1 skipped");
  }

  void printedTensorsKeepTheirTypes() {
    QCOMPARE(outlineOfText("{'a': tensor([[1, 2],\n [3, 4]], device='cuda:0', dtype=torch.int32), "
                           "'b': array([1., nan]), 'c': tensor(2.5e-01, grad_fn=<MulBackward0>), "
                           "'d': tensor([], size=(0, 3)), 'e': torch.Size([2]), 'f': np.int64(3), "
                           "'g': 'it\\'s', 'h': None, 'i': device(type='cuda', index=1)}"),
             "a: int32 [2, 2]; b: float64 [2]; c: float32 []; d: float32 [0, 3]; e: int64 [1]; "
             "f = 3; g = it's; h = null; i = cuda:1");
    QCOMPARE(outlineOfText("[[ 1 -2]\n [ 3  4]]"), "in: int64 [2, 2]");
    QCOMPARE(outlineOfText("Parameter containing:\ntensor([1.], requires_grad=True)"),
             "in: float32 [1]");
    QCOMPARE(outlineOfText("array([1], dtype='>i4')"), "in: int32 [1]");
    QCOMPARE(outlineOfText("OrderedDict([('a', (True,))])"), "a: bool [1]");

    const Scratch scratch;
    const Dump dump =
        readContent(scratch, "tensor([0.1001], device='cuda:1', dtype=torch.bfloat16)");
    QCOMPARE(doublesOf(tensorIn(dump, "in")), std::vector{0.10009765625});
    QCOMPARE(tensorIn(dump, "in").device(), "cuda:1");
  }

  void badPrintsAreRefused() {
    VERIFY_REFUSED(outlineOfText("tensor([1, ..., 9])"), "torch.save", ".tolist()");
    VERIFY_REFUSED(outlineOfText("tensor([[1, 2], [3]])"), "differ in length");
    VERIFY_REFUSED(outlineOfText("tensor([256], dtype=torch.uint8)"), "uint8");
    VERIFY_REFUSED(outlineOfText("tensor([1, 2"), "cut off");
    VERIFY_REFUSED(outlineOfText(std::string(100'000, '(')), "128");
  }

  void bareNumbersAreRows() {
    QCOMPARE(outlineOfText("0, 3; 7"), "in: int64 [3]");
    QCOMPARE(outlineOfText("# lengths\n1\n2\n"), "in: int64 [2]");
    QCOMPARE(outlineOfText("1.0e+00 2\r\n3\t4\r\n"), "in: float64 [2, 2]");
    QCOMPARE(outlineOfText("1 2\n3\n"), "0: int64 [2]; 1: int64 [1]");
    VERIFY_REFUSED(outlineOfText("1, 2\n3, n/a"), "bare numbers", "n/a", "line 2, column 4");
    VERIFY_REFUSED(outlineOfText("1,2\n#DIV/0!,3\n4,5"), "line");
  }

  void whatASpreadsheetMayHaveMeantIsNoted() {
    const Scratch scratch;
    QVERIFY(readContent(scratch, "1;2\n3;7,5\n").notes.at(0).find("decimal") != std::string::npos);
    QVERIFY(readContent(scratch, "1,,3").notes.at(0).find("empty cell") != std::string::npos);
    QVERIFY(readContent(scratch, "1,2,\n3, 4; 5 # 6,7;;").notes.empty());
  }

  void yamlFollowsTheCoreSchema() {
    QCOMPARE(outlineOfText("a: [1e-5, .inf]\nb: yes\nc: ~\nd: ['1']\ne: 0x10\nf: tensor([0, 3])\n"
                           "g: !!python/tuple [true]\n"),
             "a: float64 [2]; b = yes; c = null; d.0 = 1; e = 16; f: int64 [2]; g: bool [1]");
    QCOMPARE(outlineOfText("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}\n"),
             "a.x = 1; a.y = 2; b.x = 1; b.y = 3");
    QCOMPARE(outlineOfText("a: 1\n---\na: 2\n"), "0.a = 1; 1.a = 2");
    QCOMPARE(outlineOfText("{a: 1}", "in.yaml"), "a = 1");
    VERIFY_REFUSED(outlineOfText("a: 1\nb: !!python/object:os.Thing {}"), "python/object",
                   "line 2");
  }

  void yamlAliasesCannotMultiplyWithoutEnd() {
    const auto bombOf = [](std::string_view leaf) {
      std::string text = fmt::format("a0: &a0 [{}]\n", leaf);
      for (int level = 1; level < 30; ++level) {
        text += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}]\n", level, level - 1);
      }
      return text;
    };
    const Scratch scratch;
    VERIFY_REFUSED(readFile(scratch.write("a.yaml", bombOf("x")), "--max-names 9999"),
                   "--max-names");
    VERIFY_REFUSED(readFile(scratch.write("a.yaml", bombOf("1")), "--max-bytes 99999"),
                   "--max-bytes");
  }

  void damagedTextIsRefusedOrReadButNeverFatal() {
    constexpr std::string_view letters = "[](){}<>,:=*&!'\"\\\n -.e0";
    // NOLINTNEXTLINE(bugprone-random-generator-seed,cert-msc*): every run is the same.
    std::mt19937 random(2);
    const Scratch scratch;
    for (const std::string whole :
         {"{'a': tensor([[1., 2.]], dtype=torch.float16), 'b': OrderedDict([('c', '\\x41')])}",
          "a: &a {x: [1, 2]}\nb:\n  <<: *a\n  y: tensor([0])\n", "{\"a\": [1]}\n{\"a\": [2]}\n"}) {
      int refusals = 0;
      for (int round = 0; round < 400; ++round) {
        std::string damaged = whole;
        damaged[random() % damaged.size()] = letters[random() % letters.size()];
        refusals += errorOf([&] { readContent(scratch, damaged); }) == "no error" ? 0 : 1;
      }
      QVERIFY(refusals > 0 && refusals < 400);
    }
  }

  void settingsReadBackAsWritten() {
    const Scratch scratch;
    const Settings written = flags(
        "--cp 2 --placeholder-id 9 --placeholder-id 3 --map labels=a:#b --batch null --select 007");
    formats::writeSettingsFile(scratch.path("s.yaml"), written);
    const Settings read = formats::readSettingsFile(scratch.path("s.yaml"), storableOptions());
    QCOMPARE(read.given().size(), written.given().size());
    for (const auto& [name, setting] : written.given()) {
      QCOMPARE(read.texts(*setting.option), setting.values);
      QVERIFY(read.isFrom(*setting.option, Source::File));
    }
  }

  void settingsMayBeWrittenByHand() {
    const Settings settings = settingsIn(
        "\xef\xbb\xbf# mine\r\nversion: 1\r\npad_id: '0'\r\nplaceholder-id: 7\r\n"
        "tp:\r\njson: True\r\nmap: {labels: y}\r\n");
    QCOMPARE(settings.integerIfAny(options::padId), 0);
    QCOMPARE(settings.integers(options::placeholderId), Ints{7});
    QCOMPARE(settings.text(options::map), "labels=y");
    QVERIFY(settings.isOn(options::json) && !settings.has(options::tp));
  }

  void badSettingsAreLocated() {
    VERIFY_REFUSED(settingsIn("cp: 2"), "s.yaml", "version: 1");
    VERIFY_REFUSED(settingsIn("version: 2"), "version 2");
    VERIFY_REFUSED(settingsIn("version: 1\ncpp: 2"), "line 2", "cpp", "cp-rank");
    VERIFY_REFUSED(settingsIn("version: 1\n\ncp: 0"), "line 3", "at least 1");
    VERIFY_REFUSED(settingsIn("version: 1\ncp: 2\ncp: 4"), "twice");
    VERIFY_REFUSED(settingsIn("version: 1\ncp: [1, 2]"), "one value");
    VERIFY_REFUSED(settingsIn("version: 1\ncp: [1"), "YAML");
  }

  void textForPeople() {
    QCOMPARE(printable("é\x1b[2J\n\xff\u009b"), "é\\x1b[2J\\n\uFFFD\\u009b");
    QCOMPARE(grouped(-1234567), "-1,234,567");
    QCOMPARE(grouped(-123), "-123");
    QCOMPARE(percentage(1, 10'000'000), "<0.1%");
    QCOMPARE(percentage(3, 2), "150.0%");
  }
};

BATCHSCOPE_SUITE(TextFormatsTest);

}  // namespace
}  // namespace batchscope::test

#include "text_formats_test.moc"
