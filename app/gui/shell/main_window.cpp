#include "app/gui/shell/main_window.h"

#include <QApplication>
#include <QClipboard>
#include <QDockWidget>
#include <QDragEnterEvent>
#include <QFileInfo>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>
#include <QVBoxLayout>

#include "app/gui/shell/inputs_panel.h"
#include "app/gui/shell/manual.h"
#include "app/gui/shell/menus.h"
#include "app/gui/shell/png_file.h"
#include "app/gui/shell/reading_order.h"
#include "app/gui/shell/splitter_memory.h"
#include "app/gui/shell/status_bar.h"
#include "app/gui/shell/welcome_page.h"
#include "app/gui/workspaces/bev_workspace.h"
#include "app/gui/workspaces/dataset_workspace.h"
#include "app/gui/workspaces/packing_workspace.h"
#include "app/gui/workspaces/plan_workspace.h"
#include "app/gui/workspaces/positions_workspace.h"
#include "app/gui/workspaces/profiling_workspace.h"
#include "app/gui/workspaces/run_workspace.h"
#include "app/gui/workspaces/tensors_workspace.h"
#include "app/gui/workspaces/trtllm_workspace.h"
#include "engine/core/error.h"
#include "engine/core/options.h"
#include "engine/formats/text/settings_file.h"
#include "widgets/common/findings_panel.h"
#include "widgets/common/layouts.h"
#include "widgets/common/message_banner.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/settings_form.h"

namespace batchscope::gui {
namespace {

using widgets::shown;

constexpr int passingMessageMs = 6000;

std::vector<std::string> localFilesIn(const QMimeData& data) {
  std::vector<std::string> paths;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile()) {
      paths.push_back(url.toLocalFile().toStdString());
    }
  }
  return paths;
}

}  // namespace

MainWindow::MainWindow(Settings settings, Preferences& preferences, widgets::ThemeChoice theme)
    : preferences_(preferences),
      theme_(theme),
      document_(jobs_, std::move(settings)),
      banner_(new widgets::MessageBanner),
      welcome_(new WelcomePage),
      workspaces_(new WorkspaceTabs(document_)),
      pages_(new QStackedWidget),
      inputs_(new InputsPanel(document_)),
      settings_(new widgets::SettingsForm),
      details_(new widgets::DetailsPanel),
      findings_(new widgets::FindingsPanel),
      status_(new StatusBar(jobs_)),
      run_(new RunWorkspace(document_, jobs_)),
      dataset_(new DatasetWorkspace(document_, jobs_)),
      docks_(new Docks({inputs_, settings_, details_, findings_}, preferences.docks())) {
  auto* startPage = new QWidget;
  startColumn_ = widgets::tightColumn(startPage);
  startColumn_->addWidget(welcome_, 1);
  auto* centre = new QWidget;
  workColumn_ = widgets::tightColumn(centre);
  workColumn_->addWidget(workspaces_, 1);
  docks_->setCentralWidget(centre);
  pages_->addWidget(startPage);
  pages_->addWidget(docks_);
  setCentralWidget(pages_);
  setStatusBar(status_);
  setAcceptDrops(true);
  if (!restoreGeometry(preferences.geometry())) {
    // The title bar needs room too, and its height is not known until the window shows.
    const int line = fontMetrics().height();
    resize(QSize(1500, 940).boundedTo(screen()->availableSize() - QSize(line, 3 * line)));
  }

  workspaces_->setCornerWidget(&run_->stepper());
  run_->stepper().hide();
  addWorkspace(run_);
  addWorkspace(dataset_);
  addWorkspace(new TrtllmWorkspace(document_, jobs_));
  addWorkspace(new PackingWorkspace(document_, jobs_, selection_));
  addWorkspace(new PositionsWorkspace(document_, jobs_, selection_));
  addWorkspace(new BevWorkspace(document_, jobs_));
  addWorkspace(new ProfilingWorkspace(document_, jobs_));
  addWorkspace(new PlanWorkspace(document_, jobs_));
  addWorkspace(new TensorsWorkspace(document_, jobs_));
  splitters_ = new SplitterMemory(workspaces_->all(), preferences, this);
  menus_ = new Menus(*this);
  connectDocument();
  connectPanels();
  showCurrentWorkspace();
  showDump();
  whileBuilding_.reset();
}

MainWindow::~MainWindow() {
  // The child widgets refer to the members, which would otherwise be destroyed before them.
  workspaces_->disconnect(this);
  delete docks_->centralWidget();
  delete pages_;
}

void MainWindow::addWorkspace(Workspace* workspace) {
  workspaces_->add(workspace);
  connect(workspace, &Workspace::controlsChanged, this, &MainWindow::showCurrentWorkspace);
  connect(workspace, &Workspace::outcomeChanged, this, &MainWindow::showOutcome);
  connect(workspace, &Workspace::detailsChanged, this, &MainWindow::showDetails);
  connect(workspace, &Workspace::exportFailed, this, &MainWindow::showError);
  connect(workspace, &Workspace::failed, this, &MainWindow::showError);
  connect(workspace, &Workspace::noted, this,
          [this](const QString& text) { banner_->showMessage(Severity::Info, text); });
  connect(workspace, &Workspace::otherRequested, this, [this] { menus_->askForOther(); });
  connect(workspace, &Workspace::exported, this,
          [this](const QString& text) { status_->showMessage(text, passingMessageMs); });
}

void MainWindow::connectDocument() {
  connect(&document_, &Document::dumpChanged, this, [this](bool reloaded) {
    workspaces_->offer(reloaded, welcome_->isVisibleTo(this));
    ruleToShow_ = nullptr;
    showDump();
  });
  connect(&document_, &Document::innerOpened, this,
          [this](const std::string& area, const Rule* rule) {
            ruleToShow_ = rule;
            workspaces_->choose(area);
            workspace().setFocus();
          });
  connect(&document_, &Document::batchChanged, this, [this] {
    workspaces_->showFitting();
    showSettings();
    menus_->refresh();
  });
  connect(&document_, &Document::otherChanged, this, [this](bool reloaded) {
    if (document_.other() && !reloaded) {
      workspaces_->choose("tensors");
      workspace().setFocus();
    }
    showCurrentWorkspace();
  });
  connect(&document_, &Document::settingsChanged, this, [this] {
    clearError();
    showSettings();
  });
  connect(&document_, &Document::someLeftOut, this, [this](int given, const QString& whyNotJoined) {
    noticesForNextDump_
        << tr("A window compares two dumps, so only two of %1 were opened.").arg(given)
        << whyNotJoined;
  });
  connect(&document_, &Document::openFailed, this, [this](const QString& text) {
    noticesForNextDump_.clear();
    showError(text);
  });

  connect(&document_, &Document::settingRefused, this, [this](const QString& text) {
    showError(text);
    showSettings();
  });
  connect(&jobs_, &JobRunner::fellBack, this, [this](const QString& text) {
    noticesForNextDump_ = document_.isOpen() ? QStringList() : QStringList{text};
    banner_->showMessage(Severity::Warning, text);
  });
}

void MainWindow::connectPanels() {
  connect(workspaces_, &QTabWidget::currentChanged, this, &MainWindow::showCurrentWorkspace);
  connect(inputs_, &InputsPanel::entryActivated, this, [this](const std::string& name) {
    workspaces_->choose("tensors");
    qobject_cast<TensorsWorkspace*>(&workspace())->showEntry(name);
  });
  connect(welcome_, &WelcomePage::openRequested, &document_, &Document::open);
  connect(welcome_, &WelcomePage::browseRequested, menus_, &Menus::askForDump);
  connect(welcome_, &WelcomePage::manualRequested, this,
          [this](const QString& page) { showManual(*this, page); });
  connect(status_, &StatusBar::findingsRequested, this, [this] { docks_->raiseFindings(); });
  connect(settings_, &widgets::SettingsForm::edited, &document_, &Document::editSetting);
  connect(findings_, &widgets::FindingsPanel::findingActivated, this,
          [this](const Finding& finding) { workspace().showFinding(finding); });
  connect(findings_, &widgets::FindingsPanel::cureRequested, this, [this](const Cure& cure) {
    std::vector<std::string> values = cure.option->isList()
                                          ? document_.userSettings().texts(*cure.option)
                                          : std::vector<std::string>();
    values.push_back(cure.value);
    document_.changeSetting(*cure.option, values);
  });
}

QWidget& MainWindow::findings() const {
  return *findings_;
}

bool MainWindow::isSettled() const {
  return !jobs_.isBusy() && !run_->isChecking() && !dataset_->isWorking() &&
         !workspace().isMoving();
}

QString MainWindow::message() const {
  return banner_->text();
}

/// Opens one dump, a second to compare it with, and a tokenizer, which may come in any order.
void MainWindow::openFiles(const std::vector<std::string>& paths) {
  std::vector<std::string> dumps;
  std::vector<std::string> tokenizers;
  std::ranges::partition_copy(paths, std::back_inserter(tokenizers), std::back_inserter(dumps),
                              [](const std::string& path) {
                                return tokenizer::looksLikeTokenizer(path) && !trtllm::isTree(path);
                              });
  if (dumps.size() == 1) {
    document_.open({dumps[0]});
  } else if (!dumps.empty()) {
    document_.openSeveral(dumps);
  }
  if (!tokenizers.empty()) {
    document_.useTokenizer(tokenizers.front());
  }
  if (!tokenizers.empty() && dumps.empty() && !document_.isOpen()) {
    banner_->showMessage(Severity::Info,
                         tr("That tokenizer will be used for the dump that you open."));
  }
}

void MainWindow::paste() {
  const QMimeData* copied = QApplication::clipboard()->mimeData();
  const std::vector<std::string> files =
      copied != nullptr ? localFilesIn(*copied) : std::vector<std::string>();
  if (!files.empty()) {
    openFiles(files);
  } else if (copied != nullptr && !copied->text().isEmpty()) {
    document_.open({.name = "pasted", .text = copied->text().toStdString()});
  } else {
    showError(tr("There is no text to paste. Copy a tensor as Python prints it."));
  }
}

void MainWindow::goTo(const QString& place) {
  clearError();
  attempt([&] { workspace().goTo(place.toStdString()); });
}

void MainWindow::loadSettings(const QString& path) {
  attempt([&] {
    Settings loaded = formats::readSettingsFile(path.toStdString(), storableOptions());
    if (const Setting* device = document_.userSettings().find(options::device)) {
      loaded.set(options::device, device->values, device->source);
    }
    document_.takeStoredSettings(std::move(loaded));
  });
}

void MainWindow::saveSettings(const QString& path) {
  Settings settings = document_.settingsOnScreen().only(storableOptions());
  // The file should give the CLI what the window shows, so greyed-out settings stay out of it.
  for (const Workspace* each : workspaces_->all()) {
    for (const Option* option : each->controls().inapplicable) {
      settings.unset(*option);
    }
  }
  attempt([&] {
    formats::writeSettingsFile(path.toStdString(), settings);
    status_->showMessage(tr("Wrote %1").arg(path), passingMessageMs);
  });
}

void MainWindow::copyCommand() {
  attempt([this] {
    const QString line = QString::fromStdString(commandLineOf(document_, workspace().command()));
    QApplication::clipboard()->setText(line);
    status_->showMessage(tr("Copied: %1").arg(line), passingMessageMs);
  });
}

void MainWindow::resetLayout() {
  docks_->resetLayout();
  splitters_->reset();
}

void MainWindow::exportView(const QString& path) {
  attempt([&] {
    savePng(workspace(), path.toStdString());
    status_->showMessage(tr("Wrote %1").arg(path), passingMessageMs);
  });
}

void MainWindow::exportPage(const QString& path) {
  workspace().exportPage(document_, jobs_, path.toStdString());
}

void MainWindow::chooseTheme(widgets::ThemeChoice choice) {
  theme_ = choice;
  preferences_.setTheme(choice);
  widgets::applyTheme(choice);
}

void MainWindow::clearRecentFiles() {
  preferences_.clearRecentFiles();
  welcome_->setRecentFiles({});
}

bool MainWindow::event(QEvent* event) {
  if (event->type() == QEvent::ThemeChange && theme_ == widgets::ThemeChoice::System) {
    widgets::applyTheme(theme_);
  }
  return QMainWindow::event(event);
}

bool MainWindow::focusNextPrevChild(bool forward) {
  return moveFocusWithin(*this, forward);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!localFilesIn(*event->mimeData()).empty()) {
    // The drop is always a copy, since after a move the file manager would delete the file.
    event->setDropAction(Qt::CopyAction);
    event->accept();
  }
}

void MainWindow::dropEvent(QDropEvent* event) {
  openFiles(localFilesIn(*event->mimeData()));
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (jobs_.isRunning(exportTag)) {
    banner_->showMessage(
        Severity::Warning,
        tr("An export is still being written. Wait for it, or cancel it, and close again."));
    event->ignore();
    return;
  }
  preferences_.setLayout(saveGeometry(), docks_->state());
  QMainWindow::closeEvent(event);
}

void MainWindow::showDump() {
  const bool isOpen = document_.isOpen();
  const QString path = QString::fromStdString(document_.locator().name);
  if (isOpen && document_.locator().isFile()) {
    preferences_.addRecentFile(path);
  }
  welcome_->setRecentFiles(preferences_.recentFiles());
  if (isOpen) {
    docks_->arrangeOnce(pages_->size());
  } else {
    docks_->dropDraggedPanel();
  }
  if (QBoxLayout* column = isOpen ? workColumn_ : startColumn_; column->indexOf(banner_) < 0) {
    column->insertWidget(0, banner_);
  }
  pages_->setCurrentIndex(isOpen ? 1 : 0);
  setWindowTitle(QFileInfo(shown(document_.input().name)).fileName());
  menus_->refresh();

  QStringList notices = std::exchange(noticesForNextDump_, {});
  for (const std::string& note :
       document_.dump() ? document_.dump()->notes : document_.input().notes) {
    notices << shown(note);
  }
  banner_->clear();
  if (!notices.isEmpty()) {
    banner_->showMessage(Severity::Info, notices.join(' '));
  }
  showSettings();
}

void MainWindow::showCurrentWorkspace() {
  const Controls controls = workspace().controls();
  settings_->setOptions(controls.options);
  inputs_->setRoles(controls.roles);
  inputs_->setBrowser(controls.browser);
  showSettings();
  showOutcome();
  // The details come last, since they highlight one of the outcome's findings.
  showDetails();
}

void MainWindow::showDetails() {
  const Selected selected = workspace().selected();
  details_->setDetails(selected.details);
  if (selected.rule != nullptr) {
    findings_->highlight(*selected.rule, selected.tensor);
  }
  menus_->refresh();
}

void MainWindow::showOutcome() {
  const Outcome outcome = workspace().outcome();
  findings_->setFindings(outcome.findings, outcome.whatWasChecked, outcome.unchecked);
  status_->showOutcome(outcome);
  // A workspace's problem is shown as long as the workspace is, and leaves any other message alone.
  if (!outcome.problem.isEmpty()) {
    showError(outcome.problem);
  } else if (!shownProblem_.isEmpty() && message() == shownProblem_) {
    banner_->clear();
  }
  shownProblem_ = outcome.problem;
  if (const auto wanted = std::ranges::find(outcome.findings, ruleToShow_, &Finding::rule);
      wanted != outcome.findings.end() && workspace().hasResult() && &workspace() != run_ &&
      &workspace() != dataset_) {
    ruleToShow_ = nullptr;
    findings_->highlight(*wanted->rule, {});
    workspace().showFinding(*wanted);
  }
  menus_->refresh();
}

void MainWindow::showSettings() {
  settings_->showValues(document_.effectiveSettings(), workspace().controls().inapplicable);
}

void MainWindow::showError(const QString& text) {
  banner_->showMessage(Severity::Error, text);
}

void MainWindow::clearError() {
  if (banner_->severity() == Severity::Error) {
    banner_->clear();
  }
}

void MainWindow::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& exception) {
    showError(shown(explain(exception)));
  }
}

}  // namespace batchscope::gui
