#include <fmt/format.h>

#include "app/cli/profiling_input.h"
#include "engine/core/text.h"
#include "engine/profiling/estimates/estimation.h"

namespace batchscope::cli {
namespace {

using profiling::Basis;
using profiling::Estimation;
using profiling::ShapeAnswer;
using profiling::ShapeEstimate;

std::string shapeLabel(const ShapeAnswer& answer, const profiling::SweptShape& shape) {
  return printable(profiling::assignmentsText(answer.surface->describe(shape)));
}

std::string rangeIfAny(const ShapeEstimate& estimate) {
  return estimate.high > estimate.low ? profiling::rangeText(estimate.low, estimate.high) : "";
}

std::string sourcesText(const ShapeAnswer& answer, const Styles& styles) {
  const profiling::Surface& surface = *answer.surface;
  const std::vector<size_t> axes = surface.varyingAxes();
  TextTable table(std::string(3 + axes.size(), 'r'));
  std::vector<std::string> cells{styles.dim("row"), styles.dim("weight"), styles.dim("time")};
  for (const size_t axis : axes) {
    cells.push_back(styles.dim(printable(surface.axisName(axis))));
  }
  table.add(cells);
  for (const auto& [place, weight] : answer.sources) {
    const profiling::Surface::MeasuredPoint& point = surface.points()[place];
    cells = {std::to_string(point.sample.row), fmt::format("{:.1f}%", 100 * weight),
             profiling::timeText(point.sample.y)};
    for (const size_t axis : axes) {
      cells.push_back(profiling::numberText(point.shape.sizes.at(axis)));
    }
    table.add(cells);
  }
  return table.text();
}

std::string oneAnswerText(const ShapeAnswer& answer, const Styles& styles) {
  const std::string story = wrapped(printable(answer.story()), 2);
  const std::string table = styles.bold(printable(answer.surface->table().name));
  if (answer.refusal) {
    TextTable nearest("rl");
    for (const profiling::NearShape& near : answer.nearest) {
      nearest.add({profiling::timeText(near.estimate.time), shapeLabel(answer, near.shape)});
    }
    return fmt::format("{}\n{} {}\n{}\nThe nearest shapes that can be answered:\n{}", table,
                       styles.of(Severity::Error, nameOf(Basis::Miss)),
                       nameOf(answer.refusal->reason), story, nearest.text());
  }
  const std::string range = rangeIfAny(answer.estimate);
  return fmt::format(
      "{}  {}\n{}  {}{}\n{}\n{}", table, shapeLabel(answer, answer.shape),
      styles.bold(profiling::timeText(answer.estimate.time)), styles.good(nameOf(answer.basis())),
      range.empty() ? "" : "  90% range: " + range, story, sourcesText(answer, styles));
}

std::string manyAnswersText(const std::vector<ShapeAnswer>& answers, const Styles& styles) {
  constexpr size_t mostAnswers = 100;
  TextTable table("rrll");
  table.add(
      {styles.dim("query"), styles.dim("time"), styles.dim("90% range"), styles.dim("shape")});
  const size_t shown = std::min(answers.size(), mostAnswers);
  for (size_t query = 0; query < shown; ++query) {
    const ShapeAnswer& answer = answers[query];
    if (answer.refusal) {
      table.add({std::to_string(query), styles.of(Severity::Error, nameOf(Basis::Miss)),
                 std::string(nameOf(answer.refusal->reason)), printable(answer.story())});
    } else {
      const std::string range = rangeIfAny(answer.estimate);
      table.add({std::to_string(query), profiling::timeText(answer.estimate.time),
                 range.empty() && answer.estimate.isMeasured() ? styles.dim("measured") : range,
                 shapeLabel(answer, answer.shape)});
    }
  }
  const auto countOf = [&answers](Basis basis) {
    return grouped(std::ranges::count(answers, basis, &ShapeAnswer::basis));
  };
  return fmt::format("{}{}\n{} measured, {} interpolated, {} missed\n", table.text(),
                     moreText(static_cast<int64_t>(answers.size() - shown)),
                     countOf(Basis::Measured), countOf(Basis::Interpolated), countOf(Basis::Miss));
}

std::string proposalsText(const std::vector<profiling::Proposal>& proposals, const Styles& styles) {
  constexpr size_t mostProposals = 5;
  TextTable table("rll");
  for (const profiling::Proposal& proposal :
       std::span(proposals).first(std::min(proposals.size(), mostProposals))) {
    table.add({needText(proposal), printable(profiling::assignmentsText(proposal.shape)),
               styles.dim(fmt::format("for query {}{}", proposal.query,
                                      proposal.queryCount > 1
                                          ? fmt::format(" and {} more", proposal.queryCount - 1)
                                          : ""))});
  }
  return proposals.empty() ? ""
                           : fmt::format("\n{}\n{}", styles.bold("Measure next"), table.text());
}

int runEstimate(Console& console) {
  const Settings& settings = console.settings();
  if (!settings.has(profiling::setOption) && !settings.has(profiling::queriesOption)) {
    fail("Give a shape, as in --set m=3000 --set n=4096, or a CSV file of shapes with --queries.");
  }
  const profiling::Profile profile = readUsableProfile(console);
  const profiling::ShapeQueries queries(profile, settings, console.progress());
  const Estimation estimation = console.run(
      [&](const Context& context) { return estimateQueries(context, profile, queries, settings); });
  for (const std::vector<std::string>* notes : {&queries.notes(), &estimation.notes}) {
    for (const std::string& note : *notes) {
      console.note(note);
    }
  }
  if (console.wantsJson()) {
    console.print(estimation.toJson() + "\n");
  } else if (queries.source().empty()) {
    console.print(oneAnswerText(estimation.answers.front(), console.styles()));
  } else {
    console.print(manyAnswersText(estimation.answers, console.styles()) +
                  proposalsText(estimation.proposals, console.styles()));
  }
  return exitFine;
}

}  // namespace

Command estimateCommand() {
  return {{.name = "estimate",
           .summary = "Estimate the time of any shape from a table, with a 90% range",
           .example = "batchscope-cli estimate gemm_perf.parquet --set gemm_dtype=bfloat16 \\\n"
                      "    --set m=3000 --set n=14336 --set k=4096",
           .operands = {{"TABLE", tablesOperand().help}},
           .groups = {{"Shapes", {&profiling::setOption, &profiling::queriesOption}},
                      tableOptionGroup(),
                      generalOptions()}},
          runEstimate};
}

}  // namespace batchscope::cli
