#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <QMainWindow>

#include "app/gui/docks.h"
#include "app/gui/document.h"
#include "app/gui/preferences.h"
#include "app/gui/workspace.h"
#include "widgets/common/selection.h"

class QStackedWidget;
class QTabWidget;

namespace batchscope::widgets {
class FindingsPanel;
class MessageBanner;
class SettingsForm;
}  // namespace batchscope::widgets

namespace batchscope::gui {

class InputsPanel;
class Menus;
class RunWorkspace;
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

  Workspace& workspace() const;

  RunWorkspace& runWorkspace() const { return *run_; }

  QWidget& workspaceArea() const;

  /// Whether all work is done and every view has come to rest.
  bool isSettled() const;

  /// The inline message, if there is one.
  QString message() const;

  // What the user asks for. A failure becomes an inline message.
  void openFiles(const std::vector<std::string>& paths);
  void paste();

  /// It then stays when a dump opens, whether it fits that or not.
  void showWorkspace(std::string_view area);
  /// Throws Error if no workspace has a view of that name.
  void showView(std::string_view name);
  void goTo(const QString& place);
  void loadSettings(const QString& path);
  void saveSettings(const QString& path);
  void exportView(const QString& path);
  void chooseTheme(widgets::ThemeChoice choice);
  void clearRecentFiles();

 protected:
  bool event(QEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  void addWorkspace(Workspace* workspace);
  void connectDocument();
  void connectPanels();
  void showDump();
  void offerWorkspaces();
  void showCurrentWorkspace();
  void showFittingWorkspace();
  void showDetails();
  void showOutcome();
  void showSettings();
  void showError(const QString& text);
  void clearError();
  void attempt(const std::function<void()>& action);

  Preferences& preferences_;
  widgets::ThemeChoice theme_;
  JobRunner jobs_;
  Document document_;
  widgets::SelectionModel selection_;
  QStringList noticesForNextDump_;
  bool workspaceIsChosen_ = false;  ///< for the dump that is open, or about to be
  QString shownProblem_;
  const Rule* ruleToShow_ = nullptr;  ///< once the part that is opening has been checked

  widgets::MessageBanner* banner_;
  WelcomePage* welcome_;
  QTabWidget* workspaces_;
  QStackedWidget* pages_;
  InputsPanel* inputs_;
  widgets::SettingsForm* settings_;
  widgets::DetailsPanel* details_;
  widgets::FindingsPanel* findings_;
  StatusBar* status_;
  RunWorkspace* run_;
  std::unique_ptr<Docks> docks_;
  Menus* menus_ = nullptr;
};

}  // namespace batchscope::gui
