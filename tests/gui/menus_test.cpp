#include <QAbstractButton>
#include <QApplication>
#include <QMenuBar>
#include <QSplitter>

#include "tests/gui/driver.h"
#include "tests/support/suite.h"
#include "widgets/common/settings_form.h"

namespace batchscope::test {
namespace {

/// The entries that show when that menu opens, without their ampersands and keys.
QStringList entriesOf(Driver& driver, const QString& title) {
  QStringList entries;
  for (const QAction* heading : driver.window().menuBar()->actions()) {
    if (heading->iconText() == title) {
      Q_EMIT heading->menu()->aboutToShow();
      for (const QAction* action : heading->menu()->actions()) {
        if (action->isVisible() && !action->isSeparator()) {
          entries << action->text().remove('&').section('\t', 0, 0);
        }
      }
    }
  }
  return entries;
}

QList<QWidget*> enabledControlsOf(const QWidget& root) {
  QList<QWidget*> controls = root.findChildren<QWidget*>();
  controls.removeIf([](const QWidget* widget) {
    return !widget->isVisible() || !widget->isEnabled() || widget->focusProxy() != nullptr ||
           (widget->focusPolicy() & Qt::TabFocus) == 0 || widget->size().isEmpty();
  });
  return controls;
}

class MenusTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void everyControlIsInAMenuAndInTheTabOrder_data() {
    QTest::addColumn<QString>("area");
    for (const auto& [sample, area] : {std::pair{"label-leak", "packing"},
                                       {"rollout", "packing"},
                                       {"video-collapsed", "positions"},
                                       {"street", "bev"},
                                       {"profiling", "profiling"},
                                       {"trtllm", "trtllm"},
                                       {"run", "run"},
                                       {"tiny", "tensors"}}) {
      QTest::newRow(sample) << area;
    }
  }

  void everyControlIsInAMenuAndInTheTabOrder() {
    QFETCH(const QString, area);
    Driver driver;
    driver.openSample(QTest::currentDataTag());
    driver.window().workspaces().choose(area.toStdString());
    driver.settle();

    const QStringList entries = entriesOf(driver, "Workspace");
    QVERIFY2(!entries.contains("") && !entries.contains("…"), qPrintable(entries.join('|')));
    for (const QWidget* control : enabledControlsOf(driver.window().workspace())) {
      const auto* button = qobject_cast<const QAbstractButton*>(control);
      if (button != nullptr && control->accessibleName().isEmpty()) {
        QVERIFY2(entries.contains(button->text().remove('&')), qPrintable(button->text()));
      }
    }
    for (const QWidget* field : enabledControlsOf(driver.child<widgets::SettingsForm>())) {
      QVERIFY2(!field->accessibleName().isEmpty(), field->metaObject()->className());
    }

    QList<QWidget*> unreached = enabledControlsOf(driver.window());
    for (qsizetype presses = 2 * unreached.size(); presses > 0; --presses) {
      QTest::keyClick(driver.window().windowHandle(), Qt::Key_Tab);
      unreached.removeAll(QApplication::focusWidget());
    }
    QVERIFY2(unreached.isEmpty(),
             unreached.isEmpty() ? "" : unreached.front()->metaObject()->className());
  }

  void theWorkspaceMenuWorksTheControls() {
    Driver driver;
    driver.openSample("label-leak");
    driver.press(Qt::Key_5, Qt::AltModifier);
    QCOMPARE(driver.window().workspace().title(), "Tensors");
    driver.press(Qt::Key_1, Qt::AltModifier);
    QCOMPARE(driver.window().workspace().title(), "Packing");

    QVERIFY(entriesOf(driver, "Workspace").contains("Pack"));
    for (QAction* action : driver.window().menuBar()->actions().at(3)->menu()->actions()) {
      if (action->text().remove('&') == "Pack") {
        action->trigger();
      }
    }
    driver.settle();
    QCOMPARE(driver.window().workspace().command().name, "pack");
  }

  void movesAreOfferedInTheWorkspacesOwnWords() {
    Driver driver;
    driver.openSample("tiny");
    QVERIFY(entriesOf(driver, "Go").contains("Next Token"));
    QVERIFY(!entriesOf(driver, "View").contains("Switch Camera On or Off"));
    driver.openSample("profiling");
    const QStringList entries = entriesOf(driver, "Go");
    QVERIFY(entries.contains("Next Curve") && !entries.join(' ').contains("Token"));
  }

  void aDraggedSplitterIsRememberedUntilTheLayoutIsReset() {
    const auto onDisk = gui::Preferences::Storage::OnDisk;
    int first = 0;
    {
      Driver driver({}, onDisk);
      driver.openSample("chat");
      auto& splitter = driver.child<QSplitter>();
      first = splitter.sizes().front();
      QTest::mousePress(splitter.handle(1), Qt::LeftButton, {}, {1, 1});
      QTest::mouseMove(splitter.handle(1), {-60, -60});
      QTest::mouseRelease(splitter.handle(1), Qt::LeftButton, {}, {1, 1});
      QVERIFY(splitter.sizes().front() < first - 30);
    }
    Driver driver({}, onDisk);
    driver.openSample("chat");
    QVERIFY(driver.child<QSplitter>().sizes().front() < first - 30);
    driver.choose("Reset Layout");
    QVERIFY(driver.child<QSplitter>().sizes().front() > first - 30);
  }
};

BATCHSCOPE_SUITE(MenusTest);

}  // namespace
}  // namespace batchscope::test

#include "menus_test.moc"
