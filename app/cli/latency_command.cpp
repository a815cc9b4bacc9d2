#include <fmt/core.h>

#include "app/cli/profiling_input.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/profiling/queries/lookup.h"
#include "engine/profiling/queries/nearest.h"

namespace batchscope::cli {
namespace {

using profiling::Answer;
using profiling::Basis;

/// Only this many misses get their nearest rows. Finding those reads whole tables, and a few misses
/// show the cause as well as all.
constexpr int mostMissesWithNearRows = 20;

class AnswerPrinter {
 public:
  AnswerPrinter(const profiling::Profile& profile, const Styles& styles)
      : profile_(profile), styles_(styles) {}

  std::string textOf(const std::string& title, const Answer& answer, size_t indent) {
    std::string text =
        fmt::format("{:{}}{}  {}\n{}", "", indent, printable(title), verdictOf(answer),
                    wrapped(printable(answer.story()), indent + 2));
    if (const std::string range = answer.rangeStory(); !range.empty()) {
      text += wrapped(range, indent + 2);
    }
    for (const Answer& part : answer.parts) {
      text += textOf(part.kernel, part, indent + 2);
    }
    if (answer.basis == Basis::Miss && answer.asked && ++misses_ <= mostMissesWithNearRows) {
      for (const profiling::NearRow& near : nearestRows(profile_, answer)) {
        text += wrapped(
            fmt::format(
                "{} {}",
                styles_.dim(printable(fmt::format("near: {} row {},", near.table, near.row))),
                printable(near.text)),
            indent + 2, indent + 8);
      }
    }
    return text;
  }

 private:
  std::string verdictOf(const Answer& answer) const {
    const std::string source(nameOf(answer.basis));
    if (answer.basis == Basis::Miss) {
      return fmt::format("{} {}", styles_.of(Severity::Error, source), nameOf(answer.miss));
    }
    return fmt::format("{}  {} {}", styles_.bold(profiling::timeText(answer.microseconds)),
                       answer.basis == Basis::Partial ? styles_.of(Severity::Warning, source)
                                                      : styles_.good(source),
                       styles_.dim(fmt::format("confidence {:.2g}", answer.confidence)));
  }

  const profiling::Profile& profile_;
  const Styles& styles_;
  int misses_ = 0;
};

std::string latencyText(Console& console, const profiling::Profile& profile,
                        const std::vector<profiling::Query>& queries,
                        const profiling::Answers& answers) {
  AnswerPrinter printer(profile, console.styles());
  std::string text;
  std::map<Basis, int64_t> counts;
  for (size_t index = 0; index < answers.size(); ++index) {
    const Answer answer = answers[index];
    text +=
        printer.textOf(fmt::format("{} {}", index, queries[index].mappedOp()), answer, 0) + "\n";
    ++counts[answer.basis];
  }
  const auto countOf = [&counts](Basis basis) { return grouped(counts[basis]); };
  return text + fmt::format("{} measured, {} interpolated, {} partial, {} missed · {}\n",
                            countOf(Basis::Measured), countOf(Basis::Interpolated),
                            countOf(Basis::Partial), countOf(Basis::Miss),
                            console.deviceDescription());
}

int runLatency(Console& console) {
  if (!console.settings().has(profiling::queriesOption)) {
    fail("Name a file of queries with --queries. See latency --help.");
  }
  // A settings file may narrow the tables for viewing. A look-up sees them whole.
  Settings settings = console.settings();
  for (const Option* option : profiling::tableOptions()) {
    settings.unset(*option);
  }
  profiling::requireDatabasePath(console.operand(0));
  const profiling::Profile profile = readProfile(console, settings);
  const std::vector<profiling::Query> queries =
      profiling::readQueries(settings.text(profiling::queriesOption), settings, console.progress());
  const profiling::Answers answers = console.run([&](const Context& context) {
    profiling::Answers found(context, profile, queries, settings);
    found.addRanges(context, profile);
    return found;
  });
  for (const std::string& warning : answers.warnings()) {
    console.note(warning);
  }
  console.print(console.wantsJson() ? answers.toJson() + "\n"
                                    : latencyText(console, profile, queries, answers));
  return exitFine;
}

}  // namespace

Command latencyCommand() {
  OptionList lookUp = profiling::lookUpOptions();
  lookUp.insert(lookUp.begin(), &profiling::queriesOption);
  return {
      {.name = "latency",
       .summary = "Say how long ops take by a profiling database, and where each number is from",
       .example =
           R"(echo '{"queries": [{"op": "aten.mm.default", "inputs": [{"shape": [100, 4096], )"
           "\n    "
           R"("dtype": "bfloat16"}, {"shape": [4096, 4096], "dtype": "bfloat16"}]}]}' |)"
           "\n    batchscope-cli latency database/ --queries -",
       .operands = {{"DB", "A folder with an op_mapping.yaml"}},
       .groups = {{"Look-up", lookUp}, generalOptions()}},
      runLatency};
}

}  // namespace batchscope::cli
