#include "app/gui/shell/menus.h"

#include <QActionGroup>
#include <QCheckBox>
#include <QDockWidget>
#include <QInputDialog>
#include <QMenuBar>

#include "app/gui/shell/control_menu.h"
#include "app/gui/shell/help_dialogs.h"
#include "app/gui/shell/main_window.h"
#include "app/gui/shell/manual.h"
#include "app/gui/shell/workspace_menu.h"
#include "app/gui/workspaces/run_workspace.h"
#include "engine/positions/typed_layout.h"
#include "engine/samples/samples.h"
#include "widgets/common/plain_text.h"

namespace batchscope::gui {
namespace {

QString inputFilter() {
  return QObject::tr(
      "Dumps and tables (*.pt *.pth *.pkl *.bin *.npz *.npy *.safetensors *.json *.jsonl *.yaml "
      "*.txt *.csv *.tsv *.parquet)");
}

}  // namespace

Menus::Menus(MainWindow& window) : QObject(&window), window_(window) {
  QMenuBar& bar = *window.menuBar();
  fillFileMenu(*bar.addMenu(tr("&File")));
  QMenu& view = *bar.addMenu(tr("&View"));
  QMenu& go = *bar.addMenu(tr("&Go"));
  workspaceMenu_ = new WorkspaceMenu(window.workspaces(), window.findings(), &bar);
  needDump_ << bar.addMenu(workspaceMenu_);
  QMenu& help = *bar.addMenu(tr("&Help"));

  needResult_ << addAction(go, tr("&Go to Index…"), Qt::CTRL | Qt::Key_L,
                           [this] { askForPlace(); });
  moves_ = std::make_unique<MoveActions>(view, go, window.workspaces(), [this](widgets::Move move) {
    window_.workspace().perform(move);
  });
  needBatches_ << addAction(go, tr("Next B&atch"), Qt::CTRL | Qt::Key_BracketRight,
                            [this] { window_.document().stepBatch(1); });
  needBatches_ << addAction(go, tr("Previous Batch"), Qt::CTRL | Qt::Key_BracketLeft,
                            [this] { window_.document().stepBatch(-1); });
  addRunActions(view, go);
  fillThemeMenu(*view.addMenu(tr("T&heme")));
  fillPanelMenu(*view.addMenu(tr("&Panels")));

  addAction(help, tr("&Manual"), QKeySequence::HelpContents, [this] { showManual(window_); });
  addAction(help, tr("&Keys and Mouse"), Qt::Key_Question,
            [this] { showKeys(window_, window_.workspace().vocabulary().mouse); });
  addAction(help, tr("&About Batchscope"), {}, [this] { showAbout(window_); });

  for (QMenu* menu : bar.findChildren<QMenu*>()) {
    connect(menu, &QMenu::aboutToShow, menu, [menu] { completeMnemonics(*menu); });
  }
}

void Menus::refresh() {
  stopComparing_->setEnabled(window_.document().isComparing());
  const Exports exports = window_.workspace().exports();
  exportTable_->setEnabled(exports.table != nullptr);
  exportTensors_->setEnabled(exports.tensors != nullptr);
  exportFigure_->setEnabled(exports.figure != nullptr);
  const Document& document = window_.document();
  const bool hasResult = window_.workspace().hasResult();
  for (const auto& [actions, enabled] : {std::pair{&needDump_, document.isOpen()},
                                         {&needBatches_, document.batches().size() > 1},
                                         {&needRun_, document.run() != nullptr},
                                         {&needResult_, hasResult}}) {
    for (QAction* action : *actions) {
      action->setEnabled(enabled);
    }
  }
  moves_->offer(window_.workspace().vocabulary(), hasResult);
  workspaceMenu_->refresh();
}

QAction* Menus::addAction(QMenu& menu, const QString& text, const QKeySequence& key,
                          const std::function<void()>& act) {
  QAction* action = menu.addAction(text);
  action->setShortcut(key);
  connect(action, &QAction::triggered, this, act);
  return action;
}

void Menus::fillFileMenu(QMenu& menu) {
  Document& document = window_.document();
  addAction(menu, tr("&Open…"), QKeySequence::Open, [this] { askForDump(); });
  addAction(menu, tr("Open &Folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, [this, &document] {
    dialogs().askForFolder(
        tr("Open a Run, Profiling Tables or a TensorRT-LLM Tree"),
        [&document](const QString& path) { document.open({path.toStdString()}); });
  });
  QMenu* recent = menu.addMenu(tr("Open &Recent"));
  connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecentMenu(*recent); });
  addAction(menu, tr("Open &Pasted Text"), QKeySequence::Paste, [this] { window_.paste(); });
  QMenu* sampleMenu = menu.addMenu(tr("Open S&ample"));
  for (const samples::Sample& sample : samples::all()) {
    addAction(*sampleMenu, widgets::shown(sample.title), {},
              [&document, &sample] { document.open({std::string(sample.name), true}); });
  }
  addAction(menu, tr("T&ype a Prompt's Layout"), {}, [&document] {
    document.open(session::Locator::ofLayout(std::string(positions::exampleLayout)));
  });
  addAction(menu, tr("Open To&kenizer…"), {}, [this, &document] {
    dialogs().askForFile(
        tr("Open a Tokenizer"), tr("Tokenizers (*.json)"),
        [&document](const QString& path) { document.useTokenizer(path.toStdString()); });
  });
  needDump_ << addAction(menu, tr("Compare &With…"), Qt::CTRL | Qt::Key_D,
                         [this] { askForOther(); });
  stopComparing_ =
      addAction(menu, tr("Stop Co&mparing"), {}, [&document] { document.stopComparing(); });
  needDump_ << addAction(menu, tr("Re&load"), QKeySequence::Refresh,
                         [&document] { document.reload(); });
  needDump_ << addAction(menu, tr("&Close"), Qt::CTRL | Qt::Key_W,
                         [&document] { document.close(); });
  addAction(menu, tr("Ca&ncel Work"), Qt::CTRL | Qt::Key_Period,
            [this] { window_.jobs().cancelAll(); });

  menu.addSeparator();
  addSettingsActions(menu);
  menu.addSeparator();
  addExportActions(menu);
  menu.addSeparator();
  // Qt 6.4 has no standard key for Quit on every platform.
  addAction(menu, tr("&Quit"), Qt::CTRL | Qt::Key_Q, [this] { window_.close(); });
}

void Menus::addSettingsActions(QMenu& menu) {
  const QString yaml = tr("Settings (*.yaml)");
  addAction(menu, tr("Loa&d Settings…"), {}, [this, yaml] {
    dialogs().askForFile(tr("Load Settings"), yaml,
                         [this](const QString& path) { window_.loadSettings(path); });
  });
  addAction(menu, tr("&Save Settings…"), QKeySequence::Save, [this, yaml] {
    dialogs().askWhereToSave(tr("Save Settings"), "settings", {yaml},
                             [this](const QString& path) { window_.saveSettings(path); });
  });
}

void Menus::addExportActions(QMenu& menu) {
  exportTensors_ = addAction(menu, tr("Export &Tensors…"), Qt::CTRL | Qt::Key_E, [this] {
    dialogs().askWhereToSave(
        tr("Export Tensors"), "packed",
        {tr("NumPy (*.npz)"), tr("safetensors, which keeps bfloat16 (*.safetensors)")},
        [this](const QString& path) { window_.workspace().exportTensors(path.toStdString()); });
  });
  exportTable_ = addAction(menu, tr("&Export Table as CSV…"), {}, [this] {
    dialogs().askWhereToSave(
        tr("Export Table"), "table", {tr("CSV (*.csv)")},
        [this](const QString& path) { window_.workspace().exportTable(path.toStdString()); });
  });
  exportFigure_ = addAction(menu, tr("Export F&igure…"), {}, [this] {
    dialogs().askWhereToSave(
        tr("Export Figure"), "figure", {tr("PDF (*.pdf)"), tr("PNG image (*.png)")},
        [this](const QString& path) { window_.workspace().exportFigure(path.toStdString()); });
  });
  needResult_ << addAction(menu, tr("Export Page to S&hare…"), {}, [this] {
    dialogs().askWhereToSave(tr("Export Page"), "report", {tr("Web page (*.html)")},
                             [this](const QString& path) { window_.exportPage(path); });
  });
  needResult_ << addAction(menu, tr("Export &View…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E, [this] {
    dialogs().askWhereToSave(tr("Export View"), "view", {tr("PNG image (*.png)")},
                             [this](const QString& path) { window_.exportView(path); });
  });

  needResult_ << addAction(menu, tr("Copy as Command"), Qt::CTRL | Qt::SHIFT | Qt::Key_C,
                           [this] { window_.copyCommand(); });
}

void Menus::addRunActions(QMenu& view, QMenu& go) {
  RunWorkspace& run = window_.runWorkspace();
  go.addSeparator();
  const auto addStep = [&](const QString& text, const QKeySequence& key, int direction,
                           bool ofSameRank) {
    needRun_ << addAction(go, text, key,
                          [&run, direction, ofSameRank] { run.step(direction, ofSameRank); });
  };
  addStep(tr("Next &Dump of the Run"), Qt::Key_PageDown, 1, false);
  addStep(tr("Previous D&ump of the Run"), Qt::Key_PageUp, -1, false);
  addStep(tr("Next Step of This Rank"), Qt::SHIFT | Qt::Key_PageDown, 1, true);
  addStep(tr("Previous Step of This Rank"), Qt::SHIFT | Qt::Key_PageUp, -1, true);

  QAction* follow = addAction(view, tr("Follo&w the Run"), {}, [&run] { run.follow().toggle(); });
  follow->setCheckable(true);
  connect(&run.follow(), &QCheckBox::toggled, follow, &QAction::setChecked);
  needRun_ << follow;
}

void Menus::fillRecentMenu(QMenu& menu) {
  menu.clear();
  const QStringList paths = window_.preferences().recentFiles();
  for (const QString& path : paths) {
    addAction(menu, widgets::withoutMnemonic(widgets::shown(path.toStdString())), {},
              [this, path] { window_.document().open({path.toStdString()}); });
  }
  menu.addSeparator();
  addAction(menu, tr("Clear This List"), {}, [this] {
    window_.clearRecentFiles();
  })->setEnabled(!paths.isEmpty());
}

void Menus::fillThemeMenu(QMenu& menu) {
  using widgets::ThemeChoice;
  auto* group = new QActionGroup(&menu);
  for (const auto& [text, choice] : {std::pair{tr("&System"), ThemeChoice::System},
                                     {tr("&Light"), ThemeChoice::Light},
                                     {tr("&Dark"), ThemeChoice::Dark}}) {
    QAction* action =
        addAction(menu, text, {}, [this, chosen = choice] { window_.chooseTheme(chosen); });
    action->setCheckable(true);
    action->setChecked(choice == window_.themeChoice());
    group->addAction(action);
  }
}

void Menus::fillPanelMenu(QMenu& menu) {
  for (const QDockWidget* dock : window_.docks().all()) {
    menu.addAction(dock->toggleViewAction());
  }
  menu.addSeparator();
  addAction(menu, tr("&Reset Layout"), {}, [this] { window_.resetLayout(); });
  needDump_ << menu.menuAction();
}

FileDialogs Menus::dialogs() const {
  return FileDialogs(window_, window_.preferences().recentFiles().value(0));
}

void Menus::askForDump() {
  dialogs().askForFile(tr("Open a Dump or a Table"), inputFilter(), [this](const QString& path) {
    window_.document().open({path.toStdString()});
  });
}

void Menus::askForOther() {
  dialogs().askForFile(tr("Compare With"), inputFilter(), [this](const QString& path) {
    window_.document().compareWith({path.toStdString()});
  });
}

void Menus::askForPlace() {
  auto* dialog = new QInputDialog(&window_);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(tr("Go to Index"));
  dialog->setLabelText(window_.workspace().vocabulary().placePrompt);
  connect(dialog, &QInputDialog::textValueSelected, &window_, &MainWindow::goTo);
  dialog->open();
}

}  // namespace batchscope::gui
