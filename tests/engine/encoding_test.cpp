#include <QStringEncoder>

#include "engine/core/text.h"
#include "engine/formats/text/text_encoding.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

std::string encodedAs(QStringConverter::Encoding encoding, const QString& text) {
  return QByteArray(QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(text)).toStdString();
}

class EncodingTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void textIsReadInTheEncodingThatItsMarkNames() {
    const QString text = "ids: [1, 2]\r\n# é 你好 🙂\n";
    for (const auto encoding :
         {QStringConverter::Utf8, QStringConverter::Utf16LE, QStringConverter::Utf16BE,
          QStringConverter::Utf32LE, QStringConverter::Utf32BE}) {
      QVERIFY(formats::mayBeText(encodedAs(encoding, text)));
      QCOMPARE(formats::decodeText(encodedAs(encoding, text)), text.toStdString());
    }
  }

  void bytesThatAreNoTextAreRefusedWithTheirPlace() {
    const std::string loneSurrogate("\x00\xdc", 2);
    VERIFY_REFUSED(
        formats::decodeText(encodedAs(QStringConverter::Utf16LE, "a\nbc") + loneSurrogate),
        "UTF-16LE", "line 2, column 3");
    VERIFY_REFUSED(formats::decodeText("a\ncaf\xe9"), "UTF-8", "line 2, column 4");
  }

  /// The expected texts are those of Python's bytes.decode with errors="replace".
  void aBrokenCharacterBecomesOneReplacement() {
    QCOMPARE(repairUtf8("a\xf0\x9f\x99z"), "a\ufffdz");
    QCOMPARE(repairUtf8("\xe4\xbd"), "\ufffd");
    QCOMPARE(repairUtf8("\xe0\x80\x80"), "\ufffd\ufffd\ufffd");
    QCOMPARE(repairUtf8("\xed\xa0\x80"), "\ufffd\ufffd\ufffd");
    QCOMPARE(repairUtf8("\xf4\x90\x80\x80"), "\ufffd\ufffd\ufffd\ufffd");
    QCOMPARE(repairUtf8("\xc2\xc2\xa9"), "\ufffd©");
  }
};

BATCHSCOPE_SUITE(EncodingTest);

}  // namespace
}  // namespace batchscope::test

#include "encoding_test.moc"
