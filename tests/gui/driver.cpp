#include "tests/gui/driver.h"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QMimeData>

namespace batchscope::test {

Driver::Driver(const Settings& settings, gui::Preferences::Storage storage)
    : preferences_(storage), window_(settings, preferences_, widgets::ThemeChoice::Light) {
  window_.resize(1500, 950);
  window_.show();
  if (!QTest::qWaitForWindowActive(&window_)) {
    throw std::runtime_error("the window did not become active");
  }
}

void Driver::settle() {
  // Laying out what the work brought may ask for more work.
  do {
    if (!QTest::qWaitFor([this] { return window_.isSettled(); }, 120'000)) {
      throw std::runtime_error("the window did not settle");
    }
    QTest::qWait(5);
  } while (!window_.isSettled());
}

void Driver::openSample(const std::string& name) {
  window_.document().open({name, true});
  settle();
}

void Driver::drop(const std::vector<std::string>& paths) {
  QList<QUrl> urls;
  for (const std::string& path : paths) {
    urls << QUrl::fromLocalFile(QString::fromStdString(path));
  }
  QMimeData data;
  data.setUrls(urls);
  const QPoint point = window_.rect().center();
  QDragEnterEvent entering(point, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(window_.windowHandle(), &entering);
  QDropEvent dropping(point, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(window_.windowHandle(), &dropping);
  settle();
}

void Driver::click(QWidget& widget, QPoint point) {
  QTest::mouseClick(&widget, Qt::LeftButton, {}, point);
  settle();
}

void Driver::drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers modifiers) {
  QTest::mousePress(&widget, Qt::LeftButton, modifiers, from);
  QTest::mouseMove(&widget, to);
  QTest::mouseRelease(&widget, Qt::LeftButton, modifiers, to);
  settle();
}

void Driver::wheel(QWidget& widget, QPoint point, int notches, Qt::KeyboardModifiers modifiers) {
  QWheelEvent event(point, widget.mapToGlobal(point), {}, {0, 120 * notches}, Qt::NoButton,
                    modifiers, Qt::NoScrollPhase, false);
  QApplication::sendEvent(&widget, &event);
  settle();
}

void Driver::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
  QTest::keyClick(window_.windowHandle(), key, modifiers);
  settle();
}

void Driver::enter(QWidget& field, const QString& text) {
  field.setFocus();
  QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
  QTest::keyClick(&field, Qt::Key_Delete);
  QTest::keyClicks(&field, text);
  QTest::keyClick(&field, Qt::Key_Return);
  settle();
}

void Driver::answer(const QString& text) {
  auto* field = child<QDialog>().findChild<QLineEdit*>();
  field->setFocus();
  field->setText(text);
  QTest::keyClick(field, Qt::Key_Return);
  // Without a window manager, nothing hands the focus back.
  window_.activateWindow();
  settle();
}

void Driver::pick(const QString& boxName, const QString& text) {
  auto& box = child<QComboBox>(boxName);
  if (box.findText(text) < 0) {
    throw std::runtime_error("no such item is offered: " + text.toStdString());
  }
  box.setCurrentIndex(box.findText(text));
  Q_EMIT box.activated(box.currentIndex());
  settle();
}

void Driver::choose(const QString& text) {
  for (QAction* action : window_.findChildren<QAction*>()) {
    if (action->text().remove('&').section('\t', 0, 0) == text && action->isEnabled()) {
      action->trigger();
      settle();
      return;
    }
  }
  throw std::runtime_error("no such action is enabled: " + text.toStdString());
}

QPoint Driver::pointOfSlot(int64_t slot, const QString& lane) {
  const widgets::AxisScale scale = lanes().scale();
  return {(scale.xOf(slot) + scale.xOf(slot + 1)) / 2, lanes().laneRect(lane).center().y()};
}

}  // namespace batchscope::test
