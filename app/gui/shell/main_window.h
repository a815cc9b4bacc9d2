#pragma once

#include <functional>
#include <optional>

#include <QMainWindow>

#include "app/gui/document/document.h"
#include "app/gui/shell/docks.h"
#include "app/gui/shell/preferences.h"
#include "app/gui/shell/workspace_tabs.h"
#include "widgets/common/selection.h"
#include "widgets/common/theme.h"

class QBoxLayout;
class QStackedWidget;

namespace batchscope::widgets {
class FindingsPanel;
class MessageBanner;
class SettingsForm;
}  // namespace batchscope::widgets

namespace batchscope::gui {

class DatasetWorkspace;
class InputsPanel;
class Menus;
class RunWorkspace;
class SplitterMemory;
class StatusBar;
class WelcomePage;

/// Wires the document, the workspaces and the panels together.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  /// Apply `theme` first: widgets take their fonts from the application as they are made.
  MainWindow(Settings settings, Preferences& preferences, widgets::ThemeChoice theme);
  ~MainWindow() override;

  JobRunner& jobs() { return jobs_; }

  Document& document() { return document_; }

  Preferences& preferences() { return preferences_; }

  Docks& docks() { return *docks_; }

  widgets::ThemeChoice themeChoice() const { return theme_; }

  WorkspaceTabs& workspaces() const { return *workspaces_; }

  Workspace& workspace() const { return workspaces_->current(); }

  RunWorkspace& runWorkspace() const { return *run_; }

  QWidget& findings() const;

  /// Returns whether all work is done and every view has come to rest.
  bool isSettled() const;

  /// Returns the inline message, or an empty text if there is none.
  QString message() const;

  // These do what the user asks for. A failure becomes an inline message.
  void openFiles(const std::vector<std::string>& paths);
  void paste();

  void goTo(const QString& place);
  void loadSettings(const QString& path);
  void saveSettings(const QString& path);
  void exportView(const QString& path);
  void exportPage(const QString& path);
  /// Puts the call of batchscope-cli that gives what is on screen on the clipboard.
  void copyCommand();
  void resetLayout();
  void chooseTheme(widgets::ThemeChoice choice);
  void clearRecentFiles();

 protected:
  bool event(QEvent* event) override;
  bool focusNextPrevChild(bool forward) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  void addWorkspace(Workspace* workspace);
  void connectDocument();
  void connectPanels();
  void showDump();
  void showCurrentWorkspace();
  void showDetails();
  void showOutcome();
  void showSettings();
  void showError(const QString& text);
  void clearError();
  void attempt(const std::function<void()>& action);

  std::optional<widgets::StyleSheetPause> whileBuilding_{std::in_place};
  Preferences& preferences_;
  widgets::ThemeChoice theme_;
  JobRunner jobs_;
  Document document_;
  widgets::SelectionModel selection_;
  QStringList noticesForNextDump_;
  QString shownProblem_;

  /// The window goes to this rule's finding once the part that is opening has been checked.
  const Rule* ruleToShow_ = nullptr;

  widgets::MessageBanner* banner_;
  WelcomePage* welcome_;
  WorkspaceTabs* workspaces_;
  QStackedWidget* pages_;
  InputsPanel* inputs_;
  widgets::SettingsForm* settings_;
  widgets::DetailsPanel* details_;
  widgets::FindingsPanel* findings_;
  StatusBar* status_;
  RunWorkspace* run_;
  DatasetWorkspace* dataset_;
  Docks* docks_;
  QBoxLayout* startColumn_ = nullptr;
  QBoxLayout* workColumn_ = nullptr;
  SplitterMemory* splitters_ = nullptr;
  Menus* menus_ = nullptr;
};

}  // namespace batchscope::gui
