#include <QAbstractItemModelTester>

#include "engine/packing/declarations.h"
#include "tests/support/builders.h"
#include "tests/support/suite.h"
#include "widgets/common/dump_model.h"
#include "widgets/common/findings_model.h"

namespace batchscope::test {
namespace {

class ModelsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void dumpModelThroughLoadReloadAndEmpty() {
    const Scratch scratch;
    widgets::DumpModel model;
    const QAbstractItemModelTester tester(&model);
    model.setDump(std::make_shared<Dump>(readContent(scratch, R"({"a": [[1, 2]], "<b>x\n": 7})")));
    QCOMPARE(model.index(0, 1).data(), "int64 [1, 2]");
    QCOMPARE(model.index(1, 0).data(), "<b>x\\n");
    QVERIFY(model.index(1, 0).data(Qt::ToolTipRole).toString().contains("&lt;b&gt;"));
    model.setDump(std::make_shared<Dump>(readContent(scratch, R"({"a": 1})")));
    QCOMPARE(model.rowCount(), 1);
    model.setDump(nullptr);
    QCOMPARE(model.rowCount(), 0);
  }

  void findingsModelSortsCountsAsNumbers() {
    widgets::FindingsModel model;
    const QAbstractItemModelTester tester(&model);
    Finding finding(packing::allPaddingRow);
    finding.count = 1200;
    model.setFindings({finding, Finding(packing::trailingPadKept)});
    const QModelIndex count = model.index(0, widgets::FindingsModel::CountColumn);
    QCOMPARE(count.data(), "1,200");
    QCOMPARE(count.data(widgets::FindingsModel::sortRole), 1200);
    model.setFindings({});
    QCOMPARE(model.rowCount(), 0);
  }
};

BATCHSCOPE_SUITE(ModelsTest);

}  // namespace
}  // namespace batchscope::test

#include "models_test.moc"
