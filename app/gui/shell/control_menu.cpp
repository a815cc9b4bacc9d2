#include "app/gui/shell/control_menu.h"

#include <QAbstractButton>
#include <QActionGroup>
#include <QComboBox>
#include <QMenu>
#include <QTabBar>

#include "app/gui/shell/reading_order.h"
#include "widgets/common/plain_text.h"

namespace batchscope::gui {
namespace {

/// Shortens a name for a menu, and escapes any ampersand, which a name from an input may hold.
QString entryText(QString name) {
  constexpr qsizetype longest = 60;
  if (name.size() > longest) {
    name = name.left(longest / 2) + "…" + name.right(longest / 2);
  }
  return widgets::withoutMnemonic(name);
}

void addButton(QAbstractButton& button, QMenu& menu, QWidget& owner) {
  const QString name =
      button.accessibleName().isEmpty() ? button.text() : entryText(button.accessibleName());
  // Qt's own buttons, such as a tab bar's arrows and a field's clear button, get no entry.
  if (name.isEmpty() || qobject_cast<QTabBar*>(button.parent()) != nullptr) {
    return;
  }
  auto* action = new QAction(name, &owner);
  action->setEnabled(button.isEnabled());
  action->setCheckable(button.isCheckable());
  action->setChecked(button.isChecked());
  QObject::connect(action, &QAction::triggered, &button, &QAbstractButton::click);
  menu.addAction(action);
}

QAction* addChoice(QMenu& menu, QActionGroup& group, const QString& text, bool isChosen) {
  auto* action = new QAction(text, &group);
  action->setCheckable(true);
  action->setChecked(isChosen);
  menu.addAction(action);
  return action;
}

void addTabs(QTabBar& tabs, QMenu& menu, QWidget& owner) {
  const auto addSeparator = [&] {
    auto* separator = new QAction(&owner);
    separator->setSeparator(true);
    menu.addAction(separator);
  };
  auto* group = new QActionGroup(&owner);
  addSeparator();
  for (int index = 0; index < tabs.count(); ++index) {
    QAction* action = addChoice(menu, *group, tabs.tabText(index), index == tabs.currentIndex());
    action->setVisible(tabs.isTabVisible(index));
    action->setEnabled(tabs.isTabEnabled(index));
    QObject::connect(action, &QAction::triggered, &tabs,
                     [&tabs, index] { tabs.setCurrentIndex(index); });
  }
  addSeparator();
}

void addDropDown(QComboBox& box, QMenu& menu, QWidget& owner) {
  constexpr int mostChoices = 30;
  if (box.count() > mostChoices || box.isEditable()) {
    auto* action = new QAction(entryText(box.accessibleName()) + "…", &owner);
    action->setEnabled(box.isEnabled());
    QObject::connect(action, &QAction::triggered, &box, [&box] {
      box.setFocus();
      box.showPopup();
    });
    menu.addAction(action);
    return;
  }
  auto* choices = new QMenu(entryText(box.accessibleName()), &owner);
  choices->setEnabled(box.isEnabled() && box.count() > 0);
  auto* group = new QActionGroup(choices);
  for (int index = 0; index < box.count(); ++index) {
    QAction* action =
        addChoice(*choices, *group, entryText(box.itemText(index)), index == box.currentIndex());
    action->setVisible(!box.itemText(index).isEmpty());
    action->setEnabled(box.model()->index(index, 0).flags().testFlag(Qt::ItemIsEnabled));
    QObject::connect(action, &QAction::triggered, &box, [&box, index] {
      // Work that ended while the menu was open may have shortened the list.
      if (index < box.count()) {
        box.setCurrentIndex(index);
        Q_EMIT box.activated(index);
      }
    });
  }
  menu.addMenu(choices);
}

QChar mnemonicOf(QString text) {
  const qsizetype mark = text.remove("&&").indexOf('&');
  return mark >= 0 && mark + 1 < text.size() ? text[mark + 1].toLower() : QChar();
}

/// Returns the place of a letter that is not `taken`, preferably at the start of a word. Returns -1
/// if there is none.
qsizetype freeLetterIn(const QString& text, const QString& taken) {
  for (const bool startsWord : {true, false}) {
    for (qsizetype place = 0; place < text.size(); ++place) {
      if (text[place].isLetterOrNumber() && !taken.contains(text[place].toLower()) &&
          (!startsWord || place == 0 || text[place - 1] == ' ')) {
        return place;
      }
    }
  }
  return -1;
}

}  // namespace

void addControlsOf(QWidget& root, QMenu& menu, QWidget& owner) {
  for (QWidget* widget : inReadingOrder(root)) {
    if (auto* button = qobject_cast<QAbstractButton*>(widget)) {
      addButton(*button, menu, owner);
    } else if (auto* tabs = qobject_cast<QTabBar*>(widget)) {
      addTabs(*tabs, menu, owner);
    } else if (auto* box = qobject_cast<QComboBox*>(widget)) {
      addDropDown(*box, menu, owner);
    }
  }
}

void completeMnemonics(QMenu& menu) {
  QList<QAction*> entries = menu.actions();
  entries.removeIf([](const QAction* action) { return !action->isVisible(); });
  QString taken;
  for (const QAction* action : entries) {
    taken += mnemonicOf(action->text());
  }
  for (QAction* action : entries) {
    const qsizetype place = freeLetterIn(action->text().section('\t', 0, 0), taken);
    if (mnemonicOf(action->text()).isNull() && place >= 0) {
      taken += action->text()[place].toLower();
      action->setText(action->text().insert(place, '&'));
    }
  }
}

}  // namespace batchscope::gui
