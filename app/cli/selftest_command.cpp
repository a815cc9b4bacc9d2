#include <algorithm>

#include <fmt/format.h>

#include "app/cli/commands.h"
#include "engine/core/json_writer.h"
#include "engine/core/text.h"
#include "kernels/device/free_gpus.h"
#include "kernels/device/strict_device.h"
#include "kernels/selftest/selftest.h"
#include "kernels/selftest/speeds.h"

namespace batchscope::cli {
namespace {

struct SelftestRun {
  std::string device;
  DeviceKind kind = DeviceKind::Cpu;
  int64_t size = 0;
  std::vector<SelftestResult> results;
  Speeds speeds;
  std::vector<std::string> untested;  ///< Each sentence tells of GPUs that were not tested.

  int64_t failures() const { return std::ranges::count(results, false, &SelftestResult::agrees); }
};

std::string selftestJson(const SelftestRun& run) {
  JsonWriter json = JsonWriter::report();
  json.key("device").text(run.device);
  json.key("size").integer(run.size);
  json.key("passed").boolean(run.failures() == 0);
  json.key("gpu_tested").boolean(run.kind == DeviceKind::Cuda);
  json.key("checks").beginArray();
  for (const SelftestResult& result : run.results) {
    json.beginObject();
    json.key("name").text(result.name);
    json.key("equal").boolean(result.agrees);
    json.key("device_ms").number(run.kind == DeviceKind::Cpu ? result.cpuMs : result.deviceMs);
    json.key("cpu_ms").number(result.cpuMs);
    json.endObject();
  }
  json.endArray();
  json.key("copy_gb_per_s").number(run.speeds.copyRate);
  json.key("speeds").beginArray();
  for (const Speed& speed : run.speeds.workloads) {
    json.beginObject();
    json.key("name").text(speed.name);
    json.key("device_ms").number(speed.residentMs);
    json.key("with_transfers_ms").number(speed.transferredMs);
    json.key("gb_per_s").number(speed.rate);
    json.key("share_of_copy").number(speed.rate / run.speeds.copyRate);
    json.endObject();
  }
  json.endArray();
  return json.finish() + "\n";
}

std::string selftestTable(const SelftestRun& run, const Styles& styles) {
  const bool isCpu = run.kind == DeviceKind::Cpu;
  TextTable table("llrr");
  table.add({styles.dim("kernels"), styles.dim("result"),
             styles.dim(isCpu ? "strict ms" : "device ms"), styles.dim("CPU ms")});
  for (const SelftestResult& result : run.results) {
    table.add({result.name,
               result.agrees ? styles.good("equal") : styles.of(Severity::Error, "DIFFERS"),
               fmt::format("{:.2f}", result.deviceMs), fmt::format("{:.2f}", result.cpuMs)});
  }
  return fmt::format(
      "{} against {}, bit for bit, on about {} elements (times include transfers)\n\n{}\n"
      "{} equal, {} different\n",
      styles.bold(run.device), isCpu ? "the strict test device" : "the CPU", grouped(run.size),
      table.text(), std::ssize(run.results) - run.failures(), run.failures());
}

std::string speedTable(const Speeds& speeds, const Styles& styles) {
  TextTable table("lrrrr");
  table.add({styles.dim("work"), styles.dim("ms"), styles.dim("with transfers"), styles.dim("GB/s"),
             styles.dim("of a copy")});
  for (const Speed& speed : speeds.workloads) {
    table.add({speed.name, fmt::format("{:.3f}", speed.residentMs),
               fmt::format("{:.3f}", speed.transferredMs), fmt::format("{:.1f}", speed.rate),
               fmt::format("{:.0f}%", 100 * speed.rate / speeds.copyRate)});
  }
  return fmt::format("\nA copy within the device reads and writes {:.1f} GB/s\n\n{}",
                     speeds.copyRate, table.text());
}

SelftestRun testDevice(Device& device, Progress& progress) {
  const auto reporter = [&progress](std::string_view stage) {
    return [&progress, stage](double share) { progress.report(stage, share); };
  };
  // The CPU would agree with itself whatever it did, so it is compared with the strict device. That
  // one takes one item at a time, and checks every access.
  StrictDevice strict;
  Device& compared = device.kind() == DeviceKind::Cpu ? strict : device;
  const int64_t size = compared.kind() == DeviceKind::Strict ? 1 << 15 : 1 << 22;
  return {device.description(), device.kind(), size,
          runSelftest(compared, size, reporter("Testing")),
          measureSpeeds(device, reporter("Timing"))};
}

SelftestRun testNamedDevice(Console& console) {
  SelftestRun run = console.run(
      [](const Context& context) { return testDevice(context.device, context.progress); });
  if (run.kind != DeviceKind::Cuda) {
    run.untested.emplace_back("No GPU was tested, since another device was named.");
  }
  return run;
}

/// Unlike other commands, this one never moves from a GPU to the CPU.
SelftestRun testFreeGpuOrElseCpu(Console& console) {
  const GpuSurvey survey = surveyGpus();
  const auto test = [&console](Device& device) { return testDevice(device, console.progress()); };
  if (survey.freeUuids.empty() && survey.obstacles.empty()) {
    SelftestRun run = DeviceRunner("cpu").run(test);
    run.untested.emplace_back(
        "No GPU was tested, since none is visible. The kernels ran on the CPU alone, which says "
        "nothing about CUDA.");
    return run;
  }
  if (!cudaIsBuiltIn()) {
    fail(
        "No GPU was tested, since this build is CPU-only. Build again with nvcc on PATH, or test "
        "the CPU alone with --device cpu.");
  }
  if (survey.freeUuids.empty()) {
    fail(
        "No GPU was tested: {}. Test one all the same with --device cuda:N, or the CPU alone with "
        "--device cpu.",
        fmt::join(survey.obstacles, "; "));
  }

  SelftestRun run =
      DeviceRunner([&survey] { return startFreeGpu(survey); }, DeviceRunner::OnFailure::Throw)
          .run(test);
  for (const std::string& obstacle : survey.obstacles) {
    run.untested.push_back(fmt::format("Not tested: {}.", obstacle));
  }
  if (survey.freeUuids.size() + survey.obstacles.size() > 1) {
    run.untested.emplace_back("One GPU was tested. Test another with --device cuda:N.");
  }
  return run;
}

int runSelftestCommand(Console& console) {
  const SelftestRun run = console.settings().text(options::device) == "auto"
                              ? testFreeGpuOrElseCpu(console)
                              : testNamedDevice(console);
  if (console.wantsJson()) {
    console.print(selftestJson(run));
  } else {
    console.printTrimmed(fmt::format("{}{}\n{}", selftestTable(run, console.styles()),
                                     speedTable(run.speeds, console.styles()),
                                     fmt::join(run.untested, "\n")));
  }
  return run.failures() == 0 ? exitFine : exitFound;
}

}  // namespace

Command selftestCommand() {
  return {{.name = "selftest",
           .summary = "Compare every kernel on a device with the CPU, and time the main ones",
           .example = "batchscope-cli selftest --device cuda",
           .groups = {generalOptions()}},
          runSelftestCommand};
}

}  // namespace batchscope::cli
