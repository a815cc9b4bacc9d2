#include <cmath>

#include <QStringEncoder>

#include "engine/check/areas.h"
#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/formats/settings_file.h"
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
  }
};

BATCHSCOPE_SUITE(TextFormatsTest);

}  // namespace
}  // namespace batchscope::test

#include "text_formats_test.moc"
