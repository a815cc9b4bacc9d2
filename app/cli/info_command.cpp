#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/dataset_info.h"
#include "engine/core/text.h"
#include "engine/scan/detection.h"
#include "engine/tensors/listing.h"

namespace batchscope::cli {
namespace {

constexpr Option statsOption{
    .name = "stats",
    .type = OptionType::Switch,
    .help = "Read the data, and sum up each tensor, or the lengths of a dataset, in a line",
};

std::string shortened(std::string_view text) {
  constexpr size_t longest = 100;
  return printable(text.substr(0, longest)) + (text.size() > longest ? "..." : "");
}

std::string listingText(const Dump& dump, const std::vector<tensors::Statistics>& statistics,
                        const Styles& styles) {
  TextTable tensorTable("llll");
  TextTable others("ll");
  int64_t tensorCount = 0;
  for (const Entry& entry : dump.entries) {
    if (const Tensor* tensor = entry.tensor()) {
      std::string remark = statistics.empty() ? "" : statistics[tensorCount].text();
      if (!statistics.empty() && statistics[tensorCount].moments.nonFinite() > 0) {
        remark = styles.of(Severity::Warning, remark);
      }
      const bool onAccelerator = !tensor->device().empty() && tensor->device() != "cpu";
      tensorTable.add({printable(entry.name), std::string(nameOf(tensor->dtype())),
                       shapeText(tensor->shape()) +
                           (onAccelerator ? styles.dim(" " + printable(tensor->device())) : ""),
                       remark});
      ++tensorCount;
    } else if (const Attribute* attribute = entry.attribute()) {
      others.add({printable(entry.name), "= " + shortened(attributeText(*attribute))});
    } else {
      others.add(
          {printable(entry.name), styles.dim("skipped: " + shortened(entry.skipped()->reason))});
    }
  }
  for (const RecordEntry& record : dump.records) {
    others.add({record.name.empty() ? "(root)" : printable(record.name),
                styles.dim("is a " + shortened(record.className))});
  }

  std::string text = fmt::format("{}: {}, {}\n", styles.bold(printable(dump.source)), dump.format,
                                 counted(tensorCount, "tensor"));
  for (const std::string& table : {tensorTable.text(), others.text()}) {
    text += table.empty() ? "" : "\n" + table;
  }
  return text;
}

int runInfo(Console& console) {
  if (const std::string& path = console.operand(0);
      console.isDataset(path) && !scan::isSmallDump(path, console.settings())) {
    console.print(datasetInfo(console, path, console.settings().isOn(statsOption)));
    return exitFine;
  }
  const Dump dump = console.readDump(console.operand(0));
  std::vector<tensors::Statistics> statistics;
  if (console.settings().isOn(statsOption)) {
    for (const NamedTensor& named : dump.tensors()) {
      statistics.push_back(console.run([&named](const Context& context) {
        return tensors::statisticsOf(context, named.tensor);
      }));
    }
  }
  console.print(console.wantsJson() ? tensors::listingJson(dump, statistics) + "\n"
                                    : listingText(dump, statistics, console.styles()));
  return exitFine;
}

}  // namespace

Command infoCommand() {
  return {{.name = "info",
           .summary = "List what a dump or a dataset holds",
           .example = "batchscope-cli info batch.pt --stats",
           .operands = {{"INPUT", "A dump, a dataset, or - for standard input"}},
           .groups = {{"Listing", {&statsOption, &options::tokenDtype}},
                      {"Input", options::reading()},
                      generalOptions()}},
          runInfo};
}

}  // namespace batchscope::cli
