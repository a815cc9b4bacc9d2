// The frame times of the real window: for each of a round of moves, the longest that any one event
// keeps the GUI thread busy.

#include <array>
#include <chrono>
#include <iostream>

#include <QApplication>
#include <benchmark/benchmark.h>

#include "app/gui/shell/main_window.h"
#include "app/gui/shell/settle.h"
#include "engine/core/text.h"
#include "engine/formats/text/settings_file.h"

namespace batchscope::gui {
namespace {

using widgets::Move;

constexpr std::array roundOfMoves{Move::ZoomIn,  Move::ZoomIn,       Move::PanRight,
                                  Move::Last,    Move::ZoomToTokens, Move::PreviousElement,
                                  Move::PanLeft, Move::ZoomOut,      Move::FitAll};

class TimedApplication : public QApplication {
 public:
  using QApplication::QApplication;

  template <class Work>
  auto timed(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    const auto note = qScopeGuard([&] {
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      longest_ = std::max(longest_, taken.count());
    });
    return work();
  }

  double takeLongestSeconds() { return std::exchange(longest_, 0); }

  bool notify(QObject* receiver, QEvent* event) override {
    return timed([&] { return QApplication::notify(receiver, event); });
  }

 private:
  double longest_ = 0;
};

void addView(TimedApplication& application, MainWindow& window, const std::string& view) {
  const auto move = [&application, &window, view, turn = size_t{0}](benchmark::State& run) mutable {
    if (turn == 0 && view != "main") {
      window.workspaces().showView(view);
      settle(window);
    }
    while (run.KeepRunning()) {
      application.takeLongestSeconds();
      application.timed(
          [&] { window.workspace().perform(roundOfMoves.at(turn++ % roundOfMoves.size())); });
      // Views that the move leaves as they are get painted too.
      window.update();
      settle(window);
      run.SetIterationTime(application.takeLongestSeconds());
    }
  };
  benchmark::RegisterBenchmark(view.c_str(), move)
      ->Unit(benchmark::kMillisecond)
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(2 * roundOfMoves.size())
      ->ComputeStatistics("max", [](const auto& times) { return std::ranges::max(times); });
}

void timeViews(TimedApplication& application, std::span<char*> arguments) {
  if (arguments.size() < 4) {
    throw std::invalid_argument("Usage: window_bench AREA VIEW,VIEW... SETTINGS INPUT...");
  }
  widgets::applyTheme(widgets::ThemeChoice::Light);
  Preferences preferences(Preferences::Storage::None);
  MainWindow window(formats::readSettingsFile(arguments[2], storableOptions()), preferences,
                    widgets::ThemeChoice::Light);
  window.resize(1600, 1000);
  window.workspaces().choose(areaNamed(arguments[0]).name);
  window.openFiles({arguments.begin() + 3, arguments.end()});
  window.show();
  settle(window);
  if (!window.workspace().hasResult()) {
    throw std::runtime_error("There is nothing to show. " + window.message().toStdString());
  }

  for (const std::string_view view : splitAtAny(arguments[1], ",")) {
    addView(application, window, std::string(view));
  }
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace batchscope::gui

int main(int argc, char** argv) {
  try {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    benchmark::Initialize(&argc, argv);
    batchscope::gui::TimedApplication application(argc, argv);
    batchscope::gui::timeViews(application, std::span(argv, argc).subspan(1));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
