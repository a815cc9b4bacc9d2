// Times one whole engine call on the files that peers/bench.py has put into a folder, and saves
// what it gave there, to be compared with the peer's result.

#include <functional>
#include <iostream>
#include <map>

#include <benchmark/benchmark.h>

#include "engine/bev/compute.h"
#include "engine/bev/plan.h"
#include "engine/check/areas.h"
#include "engine/formats/read_dump.h"
#include "engine/formats/text/settings_file.h"
#include "engine/formats/write_tensors.h"
#include "engine/packing/pack.h"
#include "engine/plan/plan.h"
#include "engine/positions/compute.h"
#include "engine/profiling/estimates/surface.h"
#include "engine/profiling/loading/load.h"
#include "engine/profiling/queries/lookup.h"
#include "kernels/device/cpu_device.h"
#include "tests/support/one_call.h"

namespace batchscope {
namespace {

using Tensors = std::vector<NamedTensor>;
using Call = std::function<Tensors()>;
using DumpCall = Tensors (*)(const Context&, const Dump&, const Settings&);

intake::Batch batchOf(const Context& context, const Dump& dump, const Settings& settings) {
  return intake::Intake(dump, settings).makeBatch(context, 0);
}

Tensors callPack(const Context& context, const Dump& dump, const Settings& settings) {
  return packing::pack(context, batchOf(context, dump, settings)).tensors;
}

Tensors callCheck(const Context& context, const Dump& dump, const Settings& settings) {
  // It keeps the tokenizer from call to call, as an audit does.
  static const session::Session session(settings);
  const auto scalar = [](int64_t value) {
    return Tensor(DType::Int64, {}, HostArray<int64_t>::copyOf(std::array{value}));
  };
  const CheckReport report = session.check(context, session::OpenInput::of(dump));
  const auto summary = test::summaryIn<packing::CheckSummary>(report.batches.front());
  return {{"findings", scalar(std::ssize(report.findings()))},
          {"sequences", scalar(summary.sequences)},
          {"supervised", scalar(summary.supervised.value_or(0))},
          {"turns", scalar(summary.chats ? summary.chats->turnCount() : 0)}};
}

Tensors callPlan(const Context& context, const Dump& dump, const Settings& settings) {
  const plan::Planner planner(context, context.integersOnHost(dump.tensors().front().tensor),
                              plan::PlanRules::of(settings));
  return planner.pack(plan::Strategy::BestFit, plan::Planner::Detail::Sequences).tensors();
}

Tensors callPositions(const Context& context, const Dump& dump, const Settings& settings) {
  return positions::computePositions(context, batchOf(context, dump, settings),
                                     positions::Output::Tensors)
      .tensors;
}

Tensors callBev(const Context& context, const Dump& dump, const Settings& settings) {
  return bev::computePooling(context, batchOf(context, dump, settings), bev::Output::Tensors)
      .tensors;
}

Tensors callBevPlan(const Context& context, const Dump& dump, const Settings& settings) {
  const bev::Plan plan = bev::Plan::of(context, batchOf(context, dump, settings));
  const HostArray<int64_t> shape = HostArray<int64_t>::copyOf(plan.outputShape());
  return {{"shape", Tensor(DType::Int64, {shape.size()}, shape)}};
}

/// Plans once, and pools the values of input.safetensors in each call.
Call poolWithPlan(const Context& context, const Dump& dump, const Settings& settings) {
  const intake::Batch batch = batchOf(context, dump, settings);
  return [&context, plan = bev::Plan::of(context, batch), input = bev::findInput(context, batch)] {
    return plan.pool(context, input.depth->tensor, input.feat->tensor,
                     input.gradOut ? std::optional(input.gradOut->tensor) : std::nullopt);
  };
}

Call lookUpIn(const Context& context, const std::string& folder) {
  return [&context, profile = profiling::loadProfile(folder, {}, context.progress),
          queries = profiling::readQueries(folder + "/queries.json", {}, context.progress)] {
    const profiling::Answers answers(context, profile, queries, {});
    HostArray<double> latencies(std::ssize(queries));
    for (int64_t query = 0; query < latencies.size(); ++query) {
      latencies[query] = answers.microsecondsOf(query);
    }
    return Tensors{{"latency_us", Tensor(DType::Float64, {latencies.size()}, latencies)}};
  };
}

/// Fits the table once, and estimates the shapes of input.safetensors in each call.
Call estimateIn(const Context& context, const std::string& folder) {
  const auto profile = std::make_shared<const profiling::Profile>(
      profiling::loadProfile(folder + "/gemm_perf.csv", {}, context.progress));
  const Dump dump = formats::readDump(folder + "/input.safetensors", {}, context.progress);
  const Tensor sizes = dump.tensors().front().tensor;
  const profiling::ShapeArrays shapes(
      HostArray<int32_t>::copyOf(std::vector<int32_t>(sizes.shape().front())),
      context.realsOnHost(sizes));
  return
      [&context, profile, shapes, surface = profiling::Surface(context, profile->tables.front())] {
        // Each row has a time, the ends of its range, and an integer that the peer does not read.
        const HostArray<profiling::ShapeEstimate> estimates = surface.estimate(context, shapes);
        return Tensors{
            {"estimates", Tensor(DType::Float64, {estimates.size(), 4}, estimates.as<double>())}};
      };
}

Call fitIn(const Context& context, const std::string& folder) {
  return [&context,
          profile = profiling::loadProfile(folder + "/gemm_perf.csv", {}, context.progress)] {
    const profiling::Surface surface(context, profile.tables.front());
    const auto points = HostArray<int64_t>::copyOf(std::array{std::ssize(surface.points())});
    return Tensors{{"points", Tensor(DType::Int64, {}, points)}};
  };
}

Call loadTokenizerIn(const Context& context, const std::string& folder) {
  return [&context, folder] {
    const chat::Lexicon lexicon(tokenizer::loadTokenizer(folder, context.progress), {});
    const HostArray<int64_t>& offsets = lexicon.tokenizer().texts().offsets;
    return Tensors{{"offsets", Tensor(DType::Int64, {offsets.size()}, offsets)}};
  };
}

Call callNamed(const Context& context, const std::string& name, const std::string& folder) {
  if (name == "tokenizer") {
    return loadTokenizerIn(context, folder);
  }
  if (name == "estimate" || name == "fit") {
    return name == "fit" ? fitIn(context, folder) : estimateIn(context, folder);
  }
  if (name == "lookup") {
    return lookUpIn(context, folder);
  }
  const std::map<std::string, DumpCall> calls{{"pack", callPack}, {"check", callCheck},
                                              {"plan", callPlan}, {"positions", callPositions},
                                              {"bev", callBev},   {"bev-plan", callBevPlan}};
  const Dump dump = formats::readDump(folder + "/input.safetensors", {}, context.progress);
  const Settings settings = formats::readSettingsFile(folder + "/settings.yaml", storableOptions());
  if (name == "bev-planned") {
    return poolWithPlan(context, dump, settings);
  }
  return
      [&context, call = calls.at(name), dump, settings] { return call(context, dump, settings); };
}

void timeCall(const std::string& name, const std::string& folder) {
  const std::unique_ptr<Device> cpu = makeCpuDevice();
  Progress progress;
  const Context context{*cpu, progress};
  const Call call = callNamed(context, name, folder);
  // The first call also reads the tensors, which the peer has in memory too.
  formats::writeTensors(context, call(), folder + "/ours.safetensors");

  const auto repeat = [&call](benchmark::State& run) {
    while (run.KeepRunning()) {
      call();
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), repeat)->Unit(benchmark::kMillisecond)->UseRealTime();
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace batchscope

int main(int argc, char** argv) {
  try {
    benchmark::Initialize(&argc, argv);
    if (argc != 3) {
      throw std::invalid_argument(
          "Usage: engine_bench pack|check|plan|positions|bev|bev-plan|bev-planned|lookup|"
          "estimate|fit|tokenizer FOLDER");
    }
    batchscope::timeCall(argv[1], argv[2]);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
