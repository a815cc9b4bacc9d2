#include "app/gui/shell/move_actions.h"

#include <QAction>
#include <QMenu>

namespace batchscope::gui {
namespace {

using widgets::Move;

struct MoveAction {
  Move move;
  QString text;
  QList<QKeySequence> keys;
  bool inViewsOnly = false;
  bool endsGroup = false;
};

QList<QKeySequence> withStandard(Qt::Key key, QKeySequence::StandardKey standard) {
  return QList<QKeySequence>{key} + QKeySequence::keyBindings(standard);
}

QList<MoveAction> viewMoves() {
  return {
      {Move::ZoomIn, QObject::tr("Zoom &In"), withStandard(Qt::Key_W, QKeySequence::ZoomIn), true},
      {Move::ZoomOut, QObject::tr("Zoom &Out"), withStandard(Qt::Key_S, QKeySequence::ZoomOut),
       true},
      {Move::ZoomToTokens, QObject::tr("Zoom &to Single {element}s"), {Qt::CTRL | Qt::Key_1}},
      {Move::FitAll, QObject::tr("Fit &All"), {Qt::CTRL | Qt::Key_0}},
      {Move::FrameSelection, QObject::tr("Centre, Then &Fit Selection"), {Qt::Key_F}, true},
      {Move::PanLeft, QObject::tr("Pan &Left"), {Qt::Key_A}, true},
      {Move::PanRight, QObject::tr("Pan &Right"), {Qt::Key_D}, true, true},
      {Move::NextView, QObject::tr("&Next View"), {Qt::Key_F6}},
      {Move::ToggleCamera, QObject::tr("Switch Ca&mera On or Off"), {Qt::Key_C}, true},
      {Move::TogglePack,
       QObject::tr("Pac&k, or Show as Dumped"),
       {Qt::CTRL | Qt::Key_K},
       false,
       true},
  };
}

QList<MoveAction> goMoves() {
  return {
      {Move::NextFinding, QObject::tr("&Next Finding"), {Qt::Key_F8}},
      {Move::PreviousFinding,
       QObject::tr("&Previous Finding"),
       {Qt::SHIFT | Qt::Key_F8},
       false,
       true},
      {Move::NextPeak, QObject::tr("Largest Value, Then the Next"), {Qt::Key_F9}},
      {Move::PreviousPeak,
       QObject::tr("Back to a Larger Value"),
       {Qt::SHIFT | Qt::Key_F9},
       false,
       true},
      {Move::FirstDifference, QObject::tr("First Difference"), {Qt::Key_F7}},
      {Move::WorstDifference,
       QObject::tr("Worst Difference"),
       {Qt::SHIFT | Qt::Key_F7},
       false,
       true},
      {Move::Find, QObject::tr("&Find…"), {QKeySequence::Find}},
      {Move::NextHit, QObject::tr("Next &Hit"), {Qt::Key_F3}},
      {Move::PreviousHit, QObject::tr("Previous H&it"), {Qt::SHIFT | Qt::Key_F3}, false, true},
      {Move::NextElement, QObject::tr("Next {element}"), {Qt::Key_Right}, true},
      {Move::PreviousElement, QObject::tr("Previous {element}"), {Qt::Key_Left}, true},
      {Move::NextSegment, QObject::tr("Next {segment}"), {Qt::Key_Period}, true},
      {Move::PreviousSegment, QObject::tr("Previous {segment}"), {Qt::Key_Comma}, true},
      {Move::NextTurn, QObject::tr("Next Turn"), {Qt::Key_T}, true},
      {Move::PreviousTurn, QObject::tr("Previous Turn"), {Qt::SHIFT | Qt::Key_T}, true},
      {Move::RowBelow, QObject::tr("Move Down"), {Qt::Key_Down}, true},
      {Move::RowAbove, QObject::tr("Move Up"), {Qt::Key_Up}, true},
      {Move::First, QObject::tr("First {element}"), {Qt::Key_Home}, true},
      {Move::Last, QObject::tr("Last {element}"), {Qt::Key_End}, true, true},
      {Move::Back, QObject::tr("&Back"), {QKeySequence::Back}},
      {Move::Forward, QObject::tr("For&ward"), {QKeySequence::Forward}},
      {Move::Copy, QObject::tr("Cop&y Selection"), {QKeySequence::Copy}, true},
      {Move::ClearSelection, QObject::tr("&Clear Selection"), {Qt::Key_Escape}, true, true},
  };
}

QAction* actionOfViews(QWidget& views) {
  auto* action = new QAction(&views);
  action->setShortcutContext(Qt::WidgetShortcut);
  for (QWidget* view : views.findChildren<QWidget*>()) {
    if (view->property(widgets::takesMovesProperty).toBool()) {
      view->addAction(action);
    }
  }
  return action;
}

}  // namespace

MoveActions::MoveActions(QMenu& viewMenu, QMenu& goMenu, QWidget& views,
                         const std::function<void(Move)>& perform) {
  for (const auto& [menu, moves] : {std::pair{&viewMenu, viewMoves()}, {&goMenu, goMoves()}}) {
    for (const MoveAction& move : moves) {
      Entry entry{move.move, move.text, {menu->addAction(move.text)}};
      if (move.inViewsOnly) {
        // The menu's entry only displays the key, and a second action handles it. As a shortcut of
        // the entry itself, the key would win over the menu's mnemonics.
        entry.text += '\t' + move.keys.front().toString(QKeySequence::NativeText);
        entry.actions << actionOfViews(views);
      }
      entry.actions.back()->setShortcuts(move.keys);
      for (const QAction* action : entry.actions) {
        QObject::connect(action, &QAction::triggered, &views,
                         [perform, which = move.move] { perform(which); });
      }
      entries_ << entry;
      if (move.endsGroup) {
        menu->addSeparator();
      }
    }
  }
}

void MoveActions::offer(const Vocabulary& vocabulary, bool enabled) {
  for (const auto& [move, text, actions] : entries_) {
    const QString worded = QString(text)
                               .replace("{element}", vocabulary.element)
                               .replace("{segment}", vocabulary.segment);
    // An entry whose words have not changed is left alone, so that it keeps its mnemonic.
    if (actions.front()->text().remove('&') != QString(worded).remove('&')) {
      actions.front()->setText(worded);
    }
    const bool isOffered = std::ranges::count(vocabulary.lacks, move) == 0;
    for (QAction* action : actions) {
      action->setVisible(isOffered);
      action->setEnabled(isOffered && enabled);
    }
  }
}

}  // namespace batchscope::gui
