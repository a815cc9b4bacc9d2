#include <QAbstractItemView>
#include <QLabel>
#include <QTextDocument>

#include "tests/gui/driver.h"
#include "tests/support/hostile_text.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Looks at every text of the window that holds the hostile one.
class TextSurvey {
 public:
  void lookAt(const QWidget& window) {
    for (const QWidget* widget : window.findChildren<QWidget*>()) {
      add(widget->toolTip(), Qt::AutoText);
      if (const auto* label = qobject_cast<const QLabel*>(widget)) {
        add(label->text(), label->textFormat());
      }
      const auto* view = qobject_cast<const QAbstractItemView*>(widget);
      if (view != nullptr && view->model() != nullptr) {
        addCells(*view->model(), {});
      }
    }
  }

  int seen() const { return seen_; }

  const QStringList& active() const { return active_; }

 private:
  void add(const QString& text, Qt::TextFormat format) {
    seen_ += text.contains("evil") ? 1 : 0;
    if (text.contains('\x1b') || (format != Qt::PlainText && text.contains("<b>evil"))) {
      active_ << text;
    }
  }

  void addCells(const QAbstractItemModel& model, const QModelIndex& parent) {
    for (int row = 0; row < model.rowCount(parent); ++row) {
      for (int column = 0; model.hasIndex(row, column, parent); ++column) {
        add(model.index(row, column, parent).data().toString(), Qt::PlainText);
        add(model.index(row, column, parent).data(Qt::ToolTipRole).toString(), Qt::AutoText);
      }
      if (model.hasChildren(model.index(row, 0, parent))) {
        addCells(model, model.index(row, 0, parent));
      }
    }
  }

  int seen_ = 0;
  QStringList active_;
};

class MarkupTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void namesTokensAndCellsStayText_data() {
    QTest::addColumn<bool>("isBatch");
    QTest::newRow("batch.json") << true;
    QTest::newRow("gemm.csv") << false;
  }

  void namesTokensAndCellsStayText() {
    QFETCH(const bool, isBatch);
    const Scratch scratch;
    writeHostileInputs(scratch);
    Driver driver;
    driver.drop({scratch.path(QTest::currentDataTag()), scratch.path("tokenizer.json")});
    if (isBatch) {
      driver.window().document().changeSetting(options::map,
                                               {"labels=" + std::string(hostileText)});
    }

    TextSurvey survey;
    gui::WorkspaceTabs& tabs = driver.window().workspaces();
    for (int index = 0; index < tabs.count(); ++index) {
      tabs.setCurrentIndex(tabs.isTabVisible(index) ? index : tabs.currentIndex());
      for (const widgets::Move move : {widgets::Move::First, widgets::Move::NextFinding,
                                       widgets::Move::NextView, widgets::Move::NextView}) {
        driver.settle();
        tabs.current().perform(move);
        survey.lookAt(driver.window());
      }
    }
    QVERIFY(survey.seen() > 0);
    QCOMPARE(survey.active(), QStringList());
  }

  void anExportedTableHoldsNoFormula() {
    const Scratch scratch;
    writeHostileInputs(scratch);
    scratch.write("run/=1+2.json", contentOf(scratch.path("batch.json")));
    scratch.write("run/b.json", contentOf(scratch.path("batch.json")));
    Driver driver;
    driver.drop({scratch.path("gemm.csv")});
    driver.window().workspace().exportTable(scratch.path("curves.csv"));
    driver.settle();
    driver.drop({scratch.path("run")});
    driver.window().workspace().exportTable(scratch.path("files.csv"));
    driver.settle();

    const QString exported = QString::fromStdString(contentOf(scratch.path("curves.csv")) +
                                                    contentOf(scratch.path("files.csv")));
    QVERIFY2(exported.contains("=1+2.json"), qPrintable(exported));
    QVERIFY2(!exported.contains(QRegularExpression("(^|[,\n])\"?=")), qPrintable(exported));
  }
};

BATCHSCOPE_SUITE(MarkupTest);

}  // namespace
}  // namespace batchscope::test

#include "markup_test.moc"
