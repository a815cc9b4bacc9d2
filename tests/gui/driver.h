#pragma once

#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QTest>

#include "app/gui/shell/main_window.h"
#include "widgets/packing/packed_lanes_view.h"
#include "widgets/packing/source_rows_view.h"

namespace batchscope::test {

/// The real window, and what a user does to it. Each action waits until the window has settled.
class Driver {
 public:
  explicit Driver(const Settings& settings = {},
                  gui::Preferences::Storage storage = gui::Preferences::Storage::None);

  gui::MainWindow& window() { return window_; }

  /// The visible child of that type, and of that object name if one is given. Throws if none is.
  template <class Widget>
  Widget& child(const QString& name = {}) {
    for (Widget* widget : window_.findChildren<Widget*>(name)) {
      if (widget->isVisible()) {
        return *widget;
      }
    }
    throw std::runtime_error("no such widget is visible: " + name.toStdString());
  }

  widgets::PackedLanesView& lanes() { return child<widgets::PackedLanesView>(); }

  widgets::SourceRowsView& rows() { return child<widgets::SourceRowsView>(); }

  void settle();
  void openSample(const std::string& name);
  void drop(const std::vector<std::string>& paths);
  void click(QWidget& widget, QPoint point = {});
  void drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {});
  void wheel(QWidget& widget, QPoint point, int notches, Qt::KeyboardModifiers modifiers = {});

  /// To whatever has the focus.
  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});

  /// Replaces a field's text, and presses Enter.
  void enter(QWidget& field, const QString& text);

  /// Types into the dialog that is open, and presses Enter.
  void answer(const QString& text);

  /// An item of the drop-down of that object name.
  void pick(const QString& boxName, const QString& text);

  /// `text` is without its ampersand.
  void choose(const QString& text);

  QPoint pointOfSlot(int64_t slot, const QString& lane = "input_ids");

  QString details() { return child<widgets::DetailsPanel>().details().text(); }

  QString headline() { return child<QLabel>("headline").text(); }

 private:
  gui::Preferences preferences_;
  gui::MainWindow window_;
};

}  // namespace batchscope::test

#define VERIFY_HAS(text, part)                                       \
  do {                                                               \
    const QString searchedText = (text);                             \
    QVERIFY2(searchedText.contains(part), qPrintable(searchedText)); \
  } while (false)
