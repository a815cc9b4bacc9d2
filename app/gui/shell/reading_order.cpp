#include "app/gui/shell/reading_order.h"

#include <algorithm>

#include <QAbstractButton>
#include <QLayout>
#include <QMainWindow>

namespace batchscope::gui {
namespace {

void addWidgetsOf(const QLayout& layout, QList<QWidget*>& widgets) {
  for (int index = 0; index < layout.count(); ++index) {
    QLayoutItem* item = layout.itemAt(index);
    if (item->widget() != nullptr) {
      widgets << item->widget();
    } else if (item->layout() != nullptr) {
      addWidgetsOf(*item->layout(), widgets);
    }
  }
}

/// Returns a widget's children in the order of its layout. Children that are in no layout follow,
/// from the top left.
QList<QWidget*> childrenInOrder(const QWidget& parent) {
  QList<QWidget*> ordered;
  const bool isMainWindow = qobject_cast<const QMainWindow*>(&parent) != nullptr;
  if (parent.layout() != nullptr && !isMainWindow) {
    addWidgetsOf(*parent.layout(), ordered);
  }
  QList<QWidget*> rest = parent.findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
  rest.removeIf([&ordered](QWidget* child) { return ordered.contains(child); });
  std::ranges::stable_sort(rest, {},
                           [](const QWidget* child) { return std::pair(child->y(), child->x()); });
  return ordered + rest;
}

/// In a group of exclusive buttons, Qt lets Tab reach only one, and the arrow keys the rest. The
/// views take the arrow keys, so here each such button is a tab stop.
bool isExclusiveButton(const QWidget& widget) {
  const auto* button = qobject_cast<const QAbstractButton*>(&widget);
  return button != nullptr && (button->autoExclusive() || button->group() != nullptr);
}

bool isTabStop(const QWidget& widget) {
  return widget.isEnabled() && widget.focusProxy() == nullptr && !widget.size().isEmpty() &&
         ((widget.focusPolicy() & Qt::TabFocus) != 0 || isExclusiveButton(widget));
}

}  // namespace

QList<QWidget*> inReadingOrder(QWidget& root) {
  QList<QWidget*> all{&root};
  for (QWidget* child : childrenInOrder(root)) {
    if (child->isVisible() && !child->isWindow()) {
      all << inReadingOrder(*child);
    }
  }
  return all;
}

bool moveFocusWithin(QWidget& window, bool forward) {
  const QList<QWidget*> all = inReadingOrder(window);
  const qsizetype from = std::max<qsizetype>(all.indexOf(window.focusWidget()), 0);
  for (qsizetype step = 1; step <= all.size(); ++step) {
    QWidget* next = all[(from + (forward ? step : all.size() - step)) % all.size()];
    if (isTabStop(*next)) {
      // Styles draw the focus only once the keyboard has moved it.
      window.setAttribute(Qt::WA_KeyboardFocusChange);
      next->setFocus(forward ? Qt::TabFocusReason : Qt::BacktabFocusReason);
      return true;
    }
  }
  return false;
}

}  // namespace batchscope::gui
