#pragma once

class QMenu;
class QWidget;

namespace batchscope::gui {

/// Adds an entry for each button, tab and drop-down that shows in `root`, so that each can be
/// reached without a mouse. The entries and their submenus are children of `owner`.
void addControlsOf(QWidget& root, QMenu& menu, QWidget& owner);

/// Gives each entry that has no mnemonic a letter that is still free.
void completeMnemonics(QMenu& menu);

}  // namespace batchscope::gui
