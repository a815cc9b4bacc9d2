#include "tests/gui/driver.h"
#include "tests/support/builders.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class PageExportTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void anyInputCanBeShared_data() {
    QTest::addColumn<QString>("sample");
    QTest::addColumn<QString>("words");
    QTest::newRow("a chat") << "prompt-trained" << "about the harbour";
    QTest::newRow("a run") << "run" << "<h2>step_4012/rank_2";
    QTest::newRow("a dataset") << "dataset" << "<b>Row 4217</b>";
    QTest::newRow("tables") << "profiling" << "profiling.";
    QTest::newRow("a tree") << "trtllm" << "trtllm.";
  }

  void anyInputCanBeShared() {
    QFETCH(const QString, sample);
    QFETCH(const QString, words);
    const Scratch scratch;
    Driver driver;
    driver.openSample(sample.toStdString());
    driver.choose("Export Page to Share…");
    driver.answer(QString::fromStdString(scratch.path("page.html")));
    VERIFY_HAS(QString::fromStdString(contentOf(scratch.path("page.html"))), words);
  }
};

BATCHSCOPE_SUITE(PageExportTest);

}  // namespace
}  // namespace batchscope::test

#include "page_export_test.moc"
