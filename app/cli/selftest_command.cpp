#include <algorithm>

#include <fmt/core.h>

#include "app/cli/commands.h"
#include "engine/core/json_writer.h"
#include "engine/core/text.h"
#include "kernels/selftest/selftest.h"
#include "kernels/selftest/speeds.h"

namespace batchscope::cli {
namespace {

struct SelftestRun {
  std::string device;
  int64_t size = 0;
  std::vector<SelftestResult> results;
  Speeds speeds;

  int64_t failures() const { return std::ranges::count(results, false, &SelftestResult::agrees); }
};

std::string selftestJson(const SelftestRun& run) {
  JsonWriter json = JsonWriter::report();
  json.key("device").text(run.device);
  json.key("size").integer(run.size);
  json.key("passed").boolean(run.failures() == 0);
  json.key("checks").beginArray();
  for (const SelftestResult& result : run.results) {
    json.beginObject();
    json.key("name").text(result.name);
    json.key("equal").boolean(result.agrees);
    json.key("device_ms").number(result.deviceMs);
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
  TextTable table("llrr");
  table.add(
      {styles.dim("kernels"), styles.dim("result"), styles.dim("device ms"), styles.dim("CPU ms")});
  for (const SelftestResult& result : run.results) {
    table.add({result.name,
               result.agrees ? styles.good("equal") : styles.of(Severity::Error, "DIFFERS"),
               fmt::format("{:.2f}", result.deviceMs), fmt::format("{:.2f}", result.cpuMs)});
  }
  return fmt::format(
      "{} against the CPU, bit for bit, on about {} elements (times include transfers)\n\n{}\n"
      "{} equal, {} different\n",
      styles.bold(run.device), grouped(run.size), table.text(),
      std::ssize(run.results) - run.failures(), run.failures());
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

int runSelftestCommand(Console& console) {
  const SelftestRun run = console.run([](const Context& context) {
    // The strict device takes one item at a time, and checks every access.
    const int64_t size = context.device.kind() == DeviceKind::Strict ? 1 << 15 : 1 << 22;
    const auto reporter = [&context](std::string_view stage) {
      return [&context, stage](double share) { context.progress.report(stage, share); };
    };
    return SelftestRun{context.device.description(), size,
                       runSelftest(context.device, size, reporter("Testing")),
                       measureSpeeds(context.device, reporter("Timing"))};
  });
  console.print(console.wantsJson() ? selftestJson(run)
                                    : selftestTable(run, console.styles()) +
                                          speedTable(run.speeds, console.styles()));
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
