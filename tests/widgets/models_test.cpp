#include <numeric>

#include <QAbstractItemModelTester>

#include "engine/check/areas.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/suite.h"
#include "widgets/common/dump_model.h"
#include "widgets/common/findings_model.h"
#include "widgets/tensors/tensor_tree_model.h"
#include "widgets/tensors/values_model.h"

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

  void tensorTreeThroughLoadComparisonAndEmpty() {
    const Scratch scratch;
    const Dump a =
        readContent(scratch, R"({"x": {"p": [1, 2], "q": [3], "n": 7}, "y": [1]})", "a.json");
    const Dump b = readContent(scratch, R"({"x": {"p": [1, 5], "q": [3]}, "z": [1]})", "b.json");
    widgets::TensorTreeModel model;
    const QAbstractItemModelTester tester(&model);
    model.setContent(&a, nullptr, nullptr);
    QCOMPARE(model.rowCount(), 2);
    QCOMPARE(model.index(2, widgets::TensorTreeModel::SummaryColumn, model.index(0, 0)).data(),
             "= 7");

    const tensors::DumpDiff diff = tensors::diffDumps(strictContext(), a, b, {});
    model.setContent(&a, &b, &diff);
    QStringList verdicts;
    for (const widgets::TensorItem& item : model.items()) {
      if (item.differs) {
        verdicts << QString::fromStdString(item.name + ": " + item.verdict);
      }
    }
    QCOMPARE(verdicts, (QStringList{"x: ", "x.p: 1 of 2 differs, by up to 3", "y: only in A",
                                    "z: only in B"}));
    model.setContent(nullptr, nullptr, nullptr);
    QCOMPARE(model.rowCount(), 0);
  }

  void valuesModelTurnsPages() {
    HostArray<int32_t> counting(300'000);
    std::iota(counting.writable().begin(), counting.writable().end(), 0);
    widgets::ValuesModel model;
    const QAbstractItemModelTester tester(&model);
    model.setTable(std::make_shared<tensors::Table>(contextOn(*allDevices().front()),
                                                    Tensor(DType::Int32, {1, 300'000}, counting)));
    QCOMPARE(model.columnCount(), 100'000);
    const QModelIndex far = model.reach(0, 299'999);
    QCOMPARE(far.data(), "299999");
    QCOMPARE(model.headerData(far.column(), Qt::Horizontal, Qt::DisplayRole), "299999");
    model.setTable(nullptr);
    QCOMPARE(model.rowCount(), 0);
  }

  void findingsModelSortsCountsAsNumbers() {
    widgets::FindingsModel model;
    const QAbstractItemModelTester tester(&model);
    Finding finding(ruleNamed("all-padding-row"));
    finding.count = 1200;
    model.setFindings({finding, Finding(ruleNamed("trailing-pad-kept"))});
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
