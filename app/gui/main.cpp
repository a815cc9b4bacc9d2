#include <QApplication>
#include <QCheckBox>
#include <QIcon>

#include "app/common/command_line.h"
#include "app/common/program.h"
#include "app/common/window_usage.h"
#include "app/gui/shell/main_window.h"
#include "app/gui/shell/screenshot.h"
#include "app/gui/workspaces/run_workspace.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/positions/declarations.h"
#include "engine/samples/samples.h"

namespace batchscope::gui {
namespace {

constexpr const char* programName = "batchscope";

QSize sizeNamed(const std::string& text) {
  constexpr int64_t smallest = 200;
  constexpr int64_t largest = 8000;
  const size_t cross = text.find('x');
  const int64_t width = parseInteger(text.substr(0, cross)).value_or(0);
  const int64_t height =
      cross == std::string::npos ? 0 : parseInteger(text.substr(cross + 1)).value_or(0);
  if (std::min(width, height) < smallest || std::max(width, height) > largest) {
    fail("--size takes WIDTHxHEIGHT, each from {} to {}, not \"{}\".", smallest, largest, text);
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

/// Left to itself, Qt aborts where there is no display.
void choosePlatform(bool screenshot) {
  if (screenshot) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
  } else if (qEnvironmentVariableIsEmpty("DISPLAY") &&
             qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
             qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
    fail("There is no display. Use --screenshot OUT.png, or batchscope-cli.");
  }
}

void goToOnceReady(MainWindow& window, const std::string& place) {
  auto* waiter = new QObject(&window);
  QObject::connect(
      &window.jobs(), &JobRunner::busyChanged, waiter,
      [&window, waiter, place](bool busy) {
        if (!busy) {
          window.goTo(QString::fromStdString(place));
          delete waiter;
        }
      },
      Qt::QueuedConnection);
}

/// Fills in the input that the flags imply. Asking for the TensorRT-LLM workspace with no input
/// opens the tree that the CLI would open. Where no tree is opened, --model must name an M-RoPE
/// family.
Invocation completed(Invocation invocation) {
  Settings& settings = invocation.settings;
  trtllm::specOf(settings);
  if (settings.text(workspaceOption) == "trtllm" && invocation.operands.empty() &&
      !settings.has(sampleOption)) {
    invocation.operands = {trtllm::defaultRoot()};
    if (!trtllm::isTree(invocation.operands.front())) {
      throw Error(invocation.operands.front(),
                  "is no TensorRT-LLM tree. Name one, or set LLM_ROOT.");
    }
  }
  if (invocation.operands.empty() && !settings.has(sampleOption) && !settings.has(promptOption) &&
      settings.has(defaultSampleOption)) {
    settings.setText(sampleOption, settings.text(defaultSampleOption));
  }
  const bool opensTree = settings.text(sampleOption) == "trtllm" ||
                         std::ranges::any_of(invocation.operands, trtllm::isTree);
  if (const Setting* model = settings.find(positions::modelOption);
      model != nullptr && !opensTree) {
    settings.set(positions::modelOption, std::vector(model->values), model->source);
  }
  return invocation;
}

int runWindow(const Invocation& invocation, char** argv) {
  const Settings& settings = invocation.settings;
  const bool screenshot = settings.has(screenshotOption);
  const QSize size = sizeNamed(settings.text(sizeOption));
  if (std::ranges::count(std::array{settings.has(sampleOption), settings.has(promptOption),
                                    !invocation.operands.empty()},
                         true) > 1) {
    fail("Give only one of an INPUT, --sample and --prompt.");
  }
  choosePlatform(screenshot);

  // Qt gets no flags: ours may share a name with its own.
  int argumentsForQt = 1;
  const QApplication application(argumentsForQt, argv);
  QApplication::setApplicationDisplayName("Batchscope");
  QApplication::setDesktopFileName(BATCHSCOPE_APP_ID);
  QApplication::setWindowIcon(QIcon(":/icons/batchscope.svg"));
  Preferences preferences(screenshot ? Preferences::Storage::None : Preferences::Storage::OnDisk);
  const widgets::ThemeChoice theme =
      settings.has(themeOption) ? themeNamed(QString::fromStdString(settings.text(themeOption)))
                                : preferences.theme();
  widgets::applyTheme(theme);

  MainWindow window(settings, preferences, theme);
  if (screenshot || settings.has(sizeOption)) {
    window.resize(size);
  }
  if (settings.has(workspaceOption)) {
    window.workspaces().choose(areaNamed(settings.text(workspaceOption)).name);
  }
  if (settings.has(viewOption)) {
    window.workspaces().showView(settings.text(viewOption));
  }
  window.runWorkspace().follow().setChecked(settings.isOn(followOption));
  if (settings.has(sampleOption)) {
    window.document().open({std::string(samples::named(settings.text(sampleOption)).name), true});
  }
  if (settings.has(promptOption)) {
    window.document().open(session::Locator::ofLayout(settings.text(promptOption)));
  }
  window.openFiles(invocation.operands);
  window.show();
  if (screenshot) {
    if (const std::string message = takeScreenshot(window, invocation); !message.empty()) {
      complain(programName, message);
    }
    return exitFine;
  }
  if (settings.has(goToOption)) {
    goToOnceReady(window, settings.text(goToOption));
  }
  return QApplication::exec();
}

}  // namespace
}  // namespace batchscope::gui

int main(int argc, char** argv) {
  using namespace batchscope;
  return runProgram(gui::programName, [=] {
    const std::optional<Invocation> invocation =
        parseCommandLine({argv, static_cast<size_t>(argc)}, gui::windowUsage());
    return invocation ? gui::runWindow(gui::completed(*invocation), argv) : exitFine;
  });
}
