#include <random>

#include <QApplication>
#include <QDialog>
#include <QDockWidget>
#include <QMenuBar>

#include "app/gui/shell/reading_order.h"
#include "engine/samples/samples.h"
#include "tests/gui/driver.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// A user who does anything at all, and seldom waits for the result.
class Storm {
 public:
  Storm(Driver& driver, std::string sample, uint64_t seed)
      : driver_(driver), window_(driver.window()), sample_(std::move(sample)), random_(seed) {}

  void step() {
    // Those that stand here several times are the more likely.
    static constexpr std::array deeds{
        &Storm::click,       &Storm::click,          &Storm::click,         &Storm::drag,
        &Storm::turnWheel,   &Storm::pressKey,       &Storm::pressKey,      &Storm::useMenu,
        &Storm::useMenu,     &Storm::useMenu,        &Storm::changeSetting, &Storm::changeSetting,
        &Storm::openOrClose, &Storm::switchWorkspace};
    (this->*anyOf(deeds))();
    dismissDialogs();
    if (below(3) == 0) {
      driver_.settle();
    } else {
      QApplication::processEvents();
    }
  }

 private:
  int below(qsizetype count) { return static_cast<int>(random_() % std::max<qsizetype>(count, 1)); }

  template <class List>
  List::value_type anyOf(const List& list) {
    return list[below(std::ssize(list))];
  }

  QPoint anyPointOf(const QWidget& widget) {
    return {below(widget.width()), below(widget.height())};
  }

  /// Half by area, which favours the views, and half by number, which favours the controls.
  QWidget& anyWidget() {
    // NOLINTNEXTLINE(misc-const-correctness): the widget is returned to be changed.
    QWidget* hit = window_.childAt(anyPointOf(window_));
    return hit != nullptr && below(2) == 0 ? *hit : *anyOf(gui::inReadingOrder(window_));
  }

  /// Through the window, as real events go: a widget may be gone before the button is released.
  QPoint anyPlace() {
    const QWidget& widget = anyWidget();
    const QPoint place = widget.mapTo(&window_, anyPointOf(widget));
    return {std::clamp(place.x(), 1, window_.width() - 1),
            std::clamp(place.y(), window_.menuBar()->height() + 1, window_.height() - 1)};
  }

  Qt::KeyboardModifier anyModifier() {
    return anyOf(
        std::array{Qt::NoModifier, Qt::NoModifier, Qt::ShiftModifier, Qt::ControlModifier});
  }

  void click() {
    if (below(5) == 0) {
      QTest::mouseDClick(window_.windowHandle(), Qt::LeftButton, {}, anyPlace());
    } else {
      QTest::mouseClick(window_.windowHandle(), Qt::LeftButton, anyModifier(), anyPlace());
    }
  }

  void drag() {
    const QPoint from = anyPlace();
    const QPoint to = anyPlace();
    QTest::mousePress(window_.windowHandle(), Qt::LeftButton, anyModifier(), from);
    QTest::mouseMove(window_.windowHandle(), (from + to) / 2);
    // What is dragged may change under the pointer.
    if (below(4) == 0) {
      openOrClose();
      QApplication::processEvents();
    }
    QTest::mouseMove(window_.windowHandle(), to);
    QTest::mouseRelease(window_.windowHandle(), Qt::LeftButton, {}, to);
  }

  void turnWheel() {
    QWidget& widget = anyWidget();
    const QPoint point = anyPointOf(widget);
    QWheelEvent event(point, widget.mapToGlobal(point), {}, {0, 120 * (below(21) - 10)},
                      Qt::NoButton, anyModifier(), Qt::NoScrollPhase, false);
    QApplication::sendEvent(&widget, &event);
  }

  void pressKey() {
    static constexpr std::array keys{Qt::Key_Tab,    Qt::Key_Down,  Qt::Key_Up,
                                     Qt::Key_Left,   Qt::Key_Right, Qt::Key_End,
                                     Qt::Key_Return, Qt::Key_Space, Qt::Key_1,
                                     Qt::Key_Period, Qt::Key_F,     Qt::Key_Backspace};
    QTest::keyClick(window_.windowHandle(), anyOf(keys));
  }

  void useMenu() {
    // View, Go and Workspace. File is for openOrClose, and Help waits for an answer.
    QMenu* menu = window_.menuBar()->actions().at(1 + below(3))->menu();
    while (menu != nullptr) {
      Q_EMIT menu->aboutToShow();
      QList<QAction*> actions = menu->actions();
      actions.removeIf([](const QAction* action) {
        return !action->isEnabled() || action->isSeparator() || action->iconText() == "Theme";
      });
      QAction* action = actions.isEmpty() ? nullptr : anyOf(actions);
      menu = action != nullptr ? action->menu() : nullptr;
      if (action != nullptr && menu == nullptr) {
        action->trigger();
      }
    }
  }

  void changeSetting() {
    const OptionList offered = window_.workspace().controls().options;
    if (offered.empty()) {
      return;
    }
    static constexpr std::array values{"",  "",   "",   "0",    "1",      "2",
                                       "3", "16", "-1", "true", "-8,8,2", "4,4"};
    const Option& option = *anyOf(offered);
    const std::span<const std::string_view> choices = option.allChoices();
    const std::string value(choices.empty() || below(3) == 0 ? anyOf(values) : anyOf(choices));
    window_.document().editSetting(&option, QString::fromStdString(value));
  }

  void switchWorkspace() {
    const int index = below(window_.workspaces().count());
    if (window_.workspaces().isTabVisible(index)) {
      window_.workspaces().setCurrentIndex(index);
    }
  }

  void openOrClose() {
    gui::Document& document = window_.document();
    const session::Locator other{anyOf(std::array{"tiny", "video", "profiling", "trtllm"}), true};
    switch (below(8)) {
      case 0:
        document.close();
        break;
      case 1:
        document.open(other);
        break;
      case 2:
        document.compareWith(below(2) == 0 ? other : document.locator());
        return;
      case 3:
        document.reload();
        return;
      case 4:
        document.replaceSettings({});
        return;
      case 5:
        window_.resize(600 + below(1000), 400 + below(600));
        return;
      default:
        window_.jobs().cancelAll();
        return;
    }
    if (below(2) == 0) {
      driver_.settle();
    }
    document.open({sample_, true});
  }

  void dismissDialogs() {
    while (QWidget* popup = QApplication::activePopupWidget()) {
      popup->close();
    }
    for (QDialog* dialog : window_.findChildren<QDialog*>()) {
      dialog->reject();
    }
    window_.activateWindow();
  }

  Driver& driver_;
  gui::MainWindow& window_;
  std::string sample_;
  std::mt19937_64 random_;
};

int numberInEnvironment(const char* name, int otherwise) {
  return qEnvironmentVariableIsSet(name) ? qEnvironmentVariableIntValue(name) : otherwise;
}

class StormTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void theWindowSurvivesAndThenShowsTheSampleAsBefore_data() {
    QTest::addColumn<int>("number");
    int number = 0;
    for (const samples::Sample& sample : samples::all()) {
      QTest::newRow(std::string(sample.name).c_str()) << number++;
    }
  }

  void theWindowSurvivesAndThenShowsTheSampleAsBefore() {
    QFETCH(const int, number);
    const std::string sample = QTest::currentDataTag();
    Driver driver;
    driver.openSample(sample);
    const QString headline = driver.window().workspace().outcome().headline;
    QVERIFY(!headline.isEmpty());

    Storm storm(driver, sample, 100 * numberInEnvironment("STORM_SEED", 1) + number);
    // Each step of the long context may check 16 million tokens.
    const int steps = numberInEnvironment("STORM_STEPS", 60) / (sample == "long-context" ? 4 : 1);
    for (int step = 0; step < steps; ++step) {
      storm.step();
      const QString message = driver.window().message();
      QVERIFY2(!message.contains("Internal error"), qPrintable(message));
    }

    // Cancelling turns Follow off, which would wait for the run's unfinished file.
    driver.window().jobs().cancelAll();
    driver.window().document().close();
    driver.window().document().replaceSettings({});
    driver.openSample(sample);
    QCOMPARE(driver.window().workspace().outcome().headline, headline);
  }

  void anInputMayArriveWhileAPanelIsResized() {
    Driver driver;
    driver.openSample("tiny");
    const auto& inputs = driver.child<QDockWidget>("inputs");
    const int width = inputs.width();
    const QPoint edge = inputs.mapTo(&driver.window(), QPoint(width, inputs.height() / 2));
    QWindow* window = driver.window().windowHandle();

    QTest::mousePress(window, Qt::LeftButton, {}, edge);
    QTest::mouseMove(window, edge + QPoint(40, 0));
    QTRY_COMPARE(inputs.width(), width + 40);
    driver.window().document().close();
    driver.openSample("tiny");
    QTest::mouseMove(window, edge + QPoint(80, 0));
    driver.settle();
    QTest::mouseRelease(window, Qt::LeftButton, {}, edge + QPoint(80, 0));
    QVERIFY(inputs.isVisible());
    QCOMPARE(inputs.width(), width + 80);
  }

  void aDraggedPanelIsPutDownWhenItsInputCloses() {
    Driver driver;
    driver.openSample("tiny");
    const auto& inputs = driver.child<QDockWidget>("inputs");
    const QPoint title = inputs.mapTo(&driver.window(), QPoint(40, 12));
    QWindow* window = driver.window().windowHandle();

    QTest::mousePress(window, Qt::LeftButton, {}, title);
    QTest::mouseMove(window, title + QPoint(100, 100));
    QTest::mouseMove(window, title + QPoint(500, 200));
    QVERIFY(inputs.isFloating());
    driver.window().document().close();
    QTest::mouseRelease(window, Qt::LeftButton, {}, title + QPoint(500, 200));
    QVERIFY(!inputs.isFloating() && !inputs.isVisible());
    driver.openSample("tiny");
    QVERIFY(inputs.isVisible());
  }
};

BATCHSCOPE_SUITE(StormTest);

}  // namespace
}  // namespace batchscope::test

#include "storm_test.moc"
