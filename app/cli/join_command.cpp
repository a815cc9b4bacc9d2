#include <fmt/core.h>

#include "app/cli/commands.h"
#include "engine/core/json_writer.h"
#include "engine/intake/dialect.h"

namespace batchscope::cli {
namespace {

std::string joiningJson(const Joining& joining) {
  JsonWriter json = JsonWriter::report();
  json.key("cp").integer(std::ssize(joining.parts));
  json.key("cut").text(nameOf(joining.cut));
  json.key("shards").beginArray();
  for (const auto& [file, rank] : joining.parts) {
    json.beginObject();
    json.key("file").text(file);
    json.key("rank").integer(rank);
    json.endObject();
  }
  json.endArray();
  return json.finish();
}

std::string joiningText(const Joining& joining, const Styles& styles) {
  TextTable table("ll");
  for (size_t shard = 0; shard < joining.parts.size(); ++shard) {
    table.add({styles.dim(fmt::format("shard {}", shard)), printable(joining.parts[shard].file)});
  }
  const CpSplit& first = joining.splits.begin()->second;
  return fmt::format("{} make {} of {}, cut as {}\n{}\n", styles.bold(counted(first.cp, "shard")),
                     counted(first.rows, "row"), counted(first.cp * first.localWidth(), "slot"),
                     descriptionOf(joining.cut), table.text());
}

int runJoin(Console& console) {
  const Dump whole = console.joinOperands();
  const std::string written =
      console.settings().has(options::output)
          ? console.writeOutput(whole)
          : "Add -o WHOLE.npz to write the batch, or give the same files to check.";
  console.printTrimmed(console.wantsJson()
                           ? joiningJson(*whole.joining)
                           : joiningText(*whole.joining, console.styles()) + written);
  return exitFine;
}

}  // namespace

Command joinCommand() {
  return {
      {.name = "join",
       .summary = "Put the shards of a context-parallel group back together",
       .example = "batchscope-cli join step_1_rank_*.pt -o whole.npz",
       .operands = {{.name = "SHARD",
                     .help = "One dump for each rank of the group, in any order",
                     .repeated = true}},
       .groups = {{"Joining",
                   {&options::cp, &options::cut, &intake::trainerOption, &intake::dialectOption}},
                  batchInputOptions(),
                  {"Output", {&options::output}},
                  generalOptions()}},
      runJoin};
}

}  // namespace batchscope::cli
