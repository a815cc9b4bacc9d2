#include "app/gui/menus.h"

#include <QActionGroup>
#include <QCheckBox>
#include <QDockWidget>
#include <QFileDialog>
#include <QInputDialog>
#include <QMenuBar>

#include "app/gui/help_dialogs.h"
#include "app/gui/main_window.h"
#include "app/gui/move_actions.h"
#include "app/gui/run_workspace.h"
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

QFileDialog* makeFileDialog(MainWindow& window, const QString& title, const QStringList& filters) {
  const QString recent = window.preferences().recentFiles().value(0);
  auto* dialog = new QFileDialog(&window, title, QFileInfo(recent).path());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setNameFilters(filters);
  return dialog;
}

void askWhatToOpen(MainWindow& window, const QString& title, const QString& filter,
                   const std::function<void(const QString&)>& open) {
  QFileDialog* dialog = makeFileDialog(window, title, {filter, QObject::tr("All files (*)")});
  dialog->setFileMode(QFileDialog::ExistingFile);
  QObject::connect(dialog, &QFileDialog::fileSelected, &window, open);
  dialog->open();
}

}  // namespace

Menus::Menus(MainWindow& window) : QObject(&window), window_(window) {
  QMenuBar& bar = *window.menuBar();
  fillFileMenu(*bar.addMenu(tr("&File")));
  QMenu& view = *bar.addMenu(tr("&View"));
  QMenu& go = *bar.addMenu(tr("&Go"));
  QMenu& help = *bar.addMenu(tr("&Help"));

  needResult_ << addAction(go, tr("&Go to Index…"), Qt::CTRL | Qt::Key_L,
                           [this] { askForPlace(); });
  needResult_ << addMoveActions(view, go, window.workspaceArea(),
                                [this](widgets::Move move) { window_.workspace().perform(move); });
  needDump_ << addAction(go, tr("Next B&atch"), Qt::CTRL | Qt::Key_BracketRight,
                         [this] { window_.document().stepBatch(1); });
  needDump_ << addAction(go, tr("Previous Batch"), Qt::CTRL | Qt::Key_BracketLeft,
                         [this] { window_.document().stepBatch(-1); });
  addRunActions(view, go);
  fillThemeMenu(*view.addMenu(tr("T&heme")));
  fillPanelMenu(*view.addMenu(tr("&Panels")));

  addAction(help, tr("&Keys and Mouse"), Qt::Key_Question, [this] { showKeys(window_); });
  addAction(help, tr("&About Batchscope"), {}, [this] { showAbout(window_); });
}

void Menus::refresh() {
  stopComparing_->setEnabled(window_.document().other() != nullptr);
  exportTable_->setEnabled(window_.workspace().hasTable());
  exportTensors_->setEnabled(window_.workspace().hasTensors());
  exportFigure_->setEnabled(window_.workspace().hasFigure());
  for (QAction* action : needDump_) {
    action->setEnabled(window_.document().dump() != nullptr);
  }
  for (QAction* action : needRun_) {
    action->setEnabled(window_.document().run() != nullptr);
  }
  for (QAction* action : needResult_) {
    action->setEnabled(window_.workspace().hasResult());
  }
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
  addAction(menu, tr("Open &Folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O,
            [this] { askForFolder(); });
  QMenu* recent = menu.addMenu(tr("Open &Recent"));
  connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecentMenu(*recent); });
  addAction(menu, tr("Open &Pasted Text"), QKeySequence::Paste, [this] { window_.paste(); });
  QMenu* sampleMenu = menu.addMenu(tr("Open S&ample"));
  for (const samples::Sample& sample : samples::all()) {
    addAction(*sampleMenu, widgets::shown(sample.title), {},
              [&document, &sample] { document.open({std::string(sample.name), true}); });
  }
  addAction(menu, tr("T&ype a Prompt's Layout"), {}, [&document] {
    document.open(Origin::ofLayout(std::string(positions::exampleLayout)));
  });
  addAction(menu, tr("Open To&kenizer…"), {}, [this, &document] {
    askWhatToOpen(window_, tr("Open a Tokenizer"), tr("Tokenizers (*.json)"),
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
  const QString yaml = tr("Settings (*.yaml)");
  addAction(menu, tr("Loa&d Settings…"), {}, [this, yaml] {
    askWhatToOpen(window_, tr("Load Settings"), yaml,
                  [this](const QString& path) { window_.loadSettings(path); });
  });
  addAction(menu, tr("&Save Settings…"), QKeySequence::Save, [this, yaml] {
    askWhereToSave(tr("Save Settings"), "settings", {yaml},
                   [this](const QString& path) { window_.saveSettings(path); });
  });

  menu.addSeparator();
  exportTensors_ = addAction(menu, tr("Export &Tensors…"), Qt::CTRL | Qt::Key_E, [this] {
    askWhereToSave(
        tr("Export Tensors"), "packed",
        {tr("NumPy (*.npz)"), tr("safetensors, which keeps bfloat16 (*.safetensors)")},
        [this](const QString& path) { window_.workspace().exportTensors(path.toStdString()); });
  });
  exportTable_ = addAction(menu, tr("&Export Table as CSV…"), {}, [this] {
    askWhereToSave(tr("Export Table"), "table", {tr("CSV (*.csv)")}, [this](const QString& path) {
      window_.workspace().exportTable(path.toStdString());
    });
  });
  exportFigure_ = addAction(menu, tr("Export F&igure…"), {}, [this] {
    askWhereToSave(
        tr("Export Figure"), "figure", {tr("PDF (*.pdf)"), tr("PNG image (*.png)")},
        [this](const QString& path) { window_.workspace().exportFigure(path.toStdString()); });
  });
  needResult_ << addAction(menu, tr("Export &View…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E, [this] {
    askWhereToSave(tr("Export View"), "view", {tr("PNG image (*.png)")},
                   [this](const QString& path) { window_.exportView(path); });
  });

  menu.addSeparator();
  // Qt 6.4 has no standard key for Quit on every platform.
  addAction(menu, tr("&Quit"), Qt::CTRL | Qt::Key_Q, [this] { window_.close(); });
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
    addAction(menu, widgets::shown(path.toStdString()).replace("&", "&&"), {},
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
  addAction(menu, tr("&Reset Layout"), {}, [this] { window_.docks().resetLayout(); });
  needDump_ << menu.menuAction();
}

void Menus::askForDump() {
  askWhatToOpen(window_, tr("Open a Dump or a Table"), inputFilter(),
                [this](const QString& path) { window_.document().open({path.toStdString()}); });
}

void Menus::askForFolder() {
  QFileDialog* dialog =
      makeFileDialog(window_, tr("Open a Run, a Profiling Database or a TensorRT-LLM Tree"), {});
  dialog->setFileMode(QFileDialog::Directory);
  connect(dialog, &QFileDialog::fileSelected, this,
          [this](const QString& path) { window_.document().open({path.toStdString()}); });
  dialog->open();
}

void Menus::askForOther() {
  askWhatToOpen(window_, tr("Compare With"), inputFilter(), [this](const QString& path) {
    window_.document().compareWith({path.toStdString()});
  });
}

void Menus::askForPlace() {
  auto* dialog = new QInputDialog(&window_);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(tr("Go to Index"));
  dialog->setLabelText(window_.workspace().placePrompt());
  connect(dialog, &QInputDialog::textValueSelected, &window_, &MainWindow::goTo);
  dialog->open();
}

void Menus::askWhereToSave(const QString& title, const QString& name, const QStringList& filters,
                           const std::function<void(const QString&)>& save) {
  QFileDialog* dialog = makeFileDialog(window_, title, filters);
  const auto useExtensionOf = [dialog](const QString& filter) {
    dialog->setDefaultSuffix(filter.section("*.", -1).chopped(1));
  };
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->selectFile(name);
  useExtensionOf(filters.front());
  connect(dialog, &QFileDialog::filterSelected, dialog, useExtensionOf);
  connect(dialog, &QFileDialog::fileSelected, this, save);
  dialog->open();
}

}  // namespace batchscope::gui
