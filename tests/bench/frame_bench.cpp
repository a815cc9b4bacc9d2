// How long the pages take to answer a pan, a turn or a slider.

#include <map>

#include <QApplication>
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "engine/core/options.h"
#include "engine/intake/intake.h"
#include "engine/packing/packed_view.h"
#include "engine/positions/typed_layout.h"
#include "engine/profiling/loading/load.h"
#include "engine/samples/dice.h"
#include "engine/samples/samples.h"
#include "kernels/device/cpu_device.h"
#include "tests/support/one_call.h"
#include "widgets/bev/bev_page.h"
#include "widgets/common/theme.h"
#include "widgets/packing/packing_page.h"
#include "widgets/positions/positions_page.h"
#include "widgets/positions/space_view.h"
#include "widgets/profiling/profiling_page.h"

namespace batchscope {
namespace {

/// Documents of about 500 tokens, with embeddings and two CP ranks, so that every lane is drawn.
std::shared_ptr<const packing::BatchView> viewOf(int64_t tokens) {
  samples::Dice dice(1);
  HostArray<int32_t> ids(tokens);
  HostArray<float> embeds(tokens);
  std::ranges::generate(ids.writable(),
                        [&] { return static_cast<int32_t>(dice.between(1, 32000)); });
  std::ranges::generate(embeds.writable(), [&] { return static_cast<float>(dice.uniform()); });
  std::vector<int64_t> offsets{0};
  while (offsets.back() < tokens) {
    offsets.push_back(std::min(tokens, offsets.back() + dice.length(500, 0.7, 8, 4096)));
  }
  const Dump dump{.entries = {{"input_ids", Tensor(DType::Int32, {tokens}, ids)},
                              {"embeds", Tensor(DType::Float32, {tokens, 1}, embeds)},
                              {"text_cu_seqlens", Tensor(DType::Int64, {std::ssize(offsets)},
                                                         HostArray<int64_t>::copyOf(offsets))}}};

  const std::unique_ptr<Device> cpu = makeCpuDevice();
  Progress progress;
  const Context context{*cpu, progress};
  const intake::Batch batch =
      intake::Intake(dump, Settings().set(options::cp, 2)).makeBatch(context, 0);
  return std::make_shared<const packing::BatchView>(packing::packForView(context, batch));
}

void panAndRepaint(benchmark::State& run) {
  static std::map<int64_t, std::shared_ptr<const packing::BatchView>> views;
  const int64_t tokens = run.range(0);
  const auto span = static_cast<double>(run.range(1));
  if (!views.contains(tokens)) {
    views.emplace(tokens, viewOf(tokens));
  }

  widgets::SelectionModel selection;
  widgets::PackingState state(selection);
  widgets::PackingPage page(state);
  state.setView(views.at(tokens));
  page.showMode(true, {});
  page.resize(1400, 900);
  page.show();
  QApplication::processEvents();

  samples::Dice dice(2);
  while (run.KeepRunning()) {
    const double first = dice.uniform() * (static_cast<double>(state.slotAxis().length()) - span);
    state.slotAxis().moveTo({first, span}, widgets::Motion::Jump);
    QApplication::processEvents();
  }
}

/// A million tokens: a long video between two long texts.
void turnAndRepaint(benchmark::State& run) {
  const std::unique_ptr<Device> cpu = makeCpuDevice();
  Progress progress;
  const Context context{*cpu, progress};
  const Dump dump =
      positions::dumpOfLayout("text 500, video 250x128x128 @0.5, text 500", {}, progress);
  const positions::ViewChoice choice{"hf-4.51", run.range(0) != 0 ? "hf-4.57" : "nothing"};

  widgets::SelectionModel selection;
  widgets::PositionsState state(selection);
  widgets::PositionsPage page(state);
  state.setView(std::make_shared<const positions::PositionsView>(
      test::positionsForView(context, intake::Intake(dump, {}).makeBatch(context, 0), choice)));
  page.resize(1400, 900);
  page.show();
  QApplication::processEvents();

  auto* space = page.findChild<widgets::SpaceView*>();
  while (run.KeepRunning()) {
    space->turnBy({5, 0});
    QApplication::processEvents();
  }
}

/// The street's cameras, with 118 bins and 80 channels of noise for each of these many pixels.
Dump rigOf(int64_t rows, int64_t columns) {
  samples::Dice dice(3);
  const auto noise = [&dice](const Shape& shape, double scale) {
    HostArray<float> values(checkedByteCount(DType::Float32, shape) / 4);
    std::ranges::generate(values.writable(),
                          [&] { return static_cast<float>(scale * dice.uniform()); });
    return Tensor(DType::Float32, shape, values);
  };
  Dump dump = samples::named("street").makeDump();
  dump.entries[0] = {"depth", noise({1, 6, 118, rows, columns}, 2.0 / 118)};
  dump.entries[1] = {"feat", noise({1, 6, rows, columns, 80}, 1)};
  return dump;
}

/// All that one step of a slider sets off: with new bounds the ranks and the rules, and in any case
/// the sums and a repaint.
void slideAndRepaint(benchmark::State& run) {
  const std::unique_ptr<Device> cpu = makeCpuDevice();
  Progress progress;
  const Context context{*cpu, progress};
  const Dump dump = rigOf(run.range(0), run.range(1));
  Settings settings;
  settings.setText(bev::xBoundOption, "-51.2,51.2,0.8");
  settings.setText(bev::yBoundOption, "-51.2,51.2,0.8");
  settings.setText(bev::depthBoundOption, "1,60,0.5");
  const auto pool = [&] {
    const intake::Batch batch = session::Session(settings).chosenBatch(context, dump, "bev");
    const bev::Problem problem = bev::problemToDraw(context, batch);
    return std::make_shared<const bev::BevView>(viewOfPooling(
        context, problem, reportOf(checkProblem(context, problem), batch.origin, batch.settings)));
  };

  widgets::BevState state;
  widgets::BevPage page(state);
  page.resize(1400, 900);
  page.show();
  std::shared_ptr<const bev::BevView> view = pool();
  while (run.KeepRunning()) {
    view = run.range(2) != 0 ? pool() : view;
    const bev::Pictures* earlier =
        run.range(2) == 0 && state.hasResult() ? &state.pictures() : nullptr;
    state.setResult(view,
                    std::make_shared<const bev::Pictures>(picturesOf(context, *view, {}, earlier)));
    QApplication::processEvents();
  }
}

/// Twelve noisy curves, each with two methods' lines, which are computed again at every step.
void zoomCurvesAndRepaint(benchmark::State& run) {
  samples::Dice dice(3);
  std::string table = "message_bytes,num_devices,Duration(us)\n";
  for (int devices = 1; devices <= 12; ++devices) {
    for (int64_t size = 1; size <= run.range(0); ++size) {
      table += fmt::format("{},{},{}\n", 1024 * size, devices,
                           static_cast<double>(devices * size) * (1 + 0.1 * dice.uniform()));
    }
  }
  const std::unique_ptr<Device> cpu = makeCpuDevice();
  Progress progress;
  const Context context{*cpu, progress};
  const auto profile = std::make_shared<const profiling::Profile>(profiling::loadDatabase(
      "bench", {{"op_mapping.yaml", "operator_mappings: {}"}, {"hcom_.csv", table}}, {}, progress));

  widgets::ProfilingState state;
  widgets::ProfilingPage page(state);
  page.resize(1400, 900);
  page.show();
  state.setSurvey(std::make_shared<const profiling::Survey>(surveyOf(context, profile)), false);
  state.chooseCurves(0, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  for (bool zoomsIn = true; run.KeepRunning(); zoomsIn = !zoomsIn) {
    state.zoom(state.stretch().at(0.5), zoomsIn ? 0.5 : 2);
    state.setTraces(traceCurves(context, state.wantedTraces()));
    // The first round replots, and the second paints.
    QApplication::processEvents();
    QApplication::processEvents();
  }
}

}  // namespace
}  // namespace batchscope

int main(int argc, char** argv) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("QT_LOGGING_RULES", "default.warning=false");
  benchmark::Initialize(&argc, argv);
  const QApplication application(argc, argv);
  batchscope::widgets::applyTheme(batchscope::widgets::ThemeChoice::Light);

  auto* pans = benchmark::RegisterBenchmark("pan", batchscope::panAndRepaint);
  pans->ArgNames({"tokens", "visible"})->Unit(benchmark::kMillisecond);
  for (const int64_t tokens : {16'000, 16'000'000}) {
    for (const int64_t visible : {25, 60, 160, 1'600, 16'000, 160'000, 1'600'000, 16'000'000}) {
      if (visible <= tokens) {
        pans->Args({tokens, visible});
      }
    }
  }
  benchmark::RegisterBenchmark("turn", batchscope::turnAndRepaint)
      ->ArgName("comparing")
      ->DenseRange(0, 1)
      ->Unit(benchmark::kMillisecond);
  auto* slides = benchmark::RegisterBenchmark("slide", batchscope::slideAndRepaint);
  slides->ArgNames({"rows", "columns", "bounds"})->Unit(benchmark::kMillisecond)->UseRealTime();
  for (const int64_t movesBounds : {0, 1}) {
    slides->Args({16, 44, movesBounds})->Args({40, 110, movesBounds});
  }
  benchmark::RegisterBenchmark("curves", batchscope::zoomCurvesAndRepaint)
      ->ArgName("points")
      ->Arg(20)
      ->Arg(1000)
      ->Unit(benchmark::kMillisecond)
      ->UseRealTime();
  benchmark::RunSpecifiedBenchmarks();
}
