#include "app/cli/trtllm_text.h"

#include <ranges>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/trtllm/pairing.h"

namespace batchscope::cli {
namespace {

using trtllm::Resolution;

std::string stateText(std::string_view present, std::optional<Severity> worst,
                      const Styles& styles) {
  return worst ? styles.of(*worst, nameOf(*worst)) : std::string(present);
}

std::vector<std::string> pairingCells(const trtllm::Pairing& row,
                                      const std::vector<int64_t>& widths, const Styles& styles) {
  std::vector<std::string> cells{
      modelPathOf(row.spec), parallelDirOf(row.spec),
      row.enginePath.empty() ? styles.dim("-") : stateText("ok", row.engineWorst, styles),
      ownWordsOfResults(row.spec)};
  for (const int64_t width : widths) {
    const auto found = row.results.find(width);
    if (found == row.results.end()) {
      cells.push_back(styles.dim("-"));
      continue;
    }
    const trtllm::ResultsSet& set = found->second;
    const size_t sidecars = set.contents.size() - (set.hasTokens() ? 1 : 0);
    const std::string_view present = set.wasChecked ? "ok" : "unchecked";
    cells.push_back(stateText(set.hasTokens() ? present : "-", set.worst, styles) +
                    (sidecars > 0 ? styles.dim(fmt::format(" +{}", sidecars)) : ""));
  }
  return cells;
}

std::string pathsText(const Resolution& resolution, const Styles& styles) {
  const std::string& resources = resolution.pathOf("resources").path;
  TextTable table("lll");
  for (const trtllm::ResolvedPath& resolved : resolution.paths) {
    std::string state = styles.good("present");
    if (!resolved.exists) {
      state = resolved.isNeeded ? styles.of(Severity::Warning, "missing") : styles.dim("absent");
    }
    const std::string path =
        resolved.path == resources ? resources : trtllm::pathBelow(resources, resolved.path);
    if (resolved.exists || resolved.isNeeded) {
      table.add({styles.dim(resolved.key), state, printable(path)});
    }
  }
  return table.text();
}

std::string idsText(const trtllm::ModelFacts& facts) {
  if (!facts.padId) {
    return "pad id unknown";
  }
  return fmt::format("pad id {}, end id {}{}", *facts.padId, facts.endId.value_or(0),
                     facts.idsAreTokenizers ? " (tokenizer)" : "");
}

/// Returns the running text of the tokens. A token that has no text is shown as its id, with a
/// space before it.
std::string tokensText(std::span<const int64_t> ids, const tokenizer::Tokenizer* tokenizer) {
  std::string text;
  for (const int64_t id : ids) {
    const bool hasText = tokenizer != nullptr && tokenizer->pieceOf(id);
    text += hasText ? std::string(tokenizer->runningTextOf(id)) : fmt::format(" {}", id);
  }
  return printable(tokenizer::withBytesEscaped(text));
}

std::string beamText(const trtllm::Results& results, int64_t row, const Styles& styles,
                     const tokenizer::Tokenizer* tokenizer) {
  const std::span<const int64_t> ids = results.generatedBy(row);
  const int64_t parting = results.partings[row];
  std::string text;
  if (row % results.beam == 0) {
    text = tokensText(ids, tokenizer);
  } else if (parting < 0) {
    text = styles.dim(tokensText(ids, tokenizer));
  } else {
    text = styles.dim(tokensText(ids.first(parting), tokenizer)) + styles.good(" ▸") +
           tokensText(ids.subspan(parting), tokenizer);
  }
  return text + (results.hasEnded(row) ? styles.good(" ■") : "");
}

std::string promptsText(const Resolution& resolution, const Styles& styles,
                        const tokenizer::Tokenizer* tokenizer) {
  constexpr int64_t mostPrompts = 40;
  const trtllm::Prompts& prompts = *resolution.prompts;
  const trtllm::Results* results = resolution.results.get();
  const int64_t beams = results != nullptr ? results->beam : 0;
  TextTable table("lrl");
  for (int64_t prompt = 0; prompt < std::min(prompts.count(), mostPrompts); ++prompt) {
    table.add({styles.bold(fmt::format("prompt {}", prompt)), "",
               tokensText(prompts.tokensOf(prompt), tokenizer)});
    for (int64_t row = prompt * beams; row < (prompt + 1) * beams; ++row) {
      const std::optional<float> sum = resolution.cumLogProbs.at(row, 0);
      table.add({fmt::format("  beam {}", row % beams),
                 sum ? styles.dim(fmt::format("{:.2f}", *sum)) : "",
                 beamText(*results, row, styles, tokenizer)});
    }
  }
  return table.text() + moreText(prompts.count() - mostPrompts);
}

std::string legendText(const Resolution& resolution) {
  if (!resolution.results) {
    return fmt::format("There are no {}, since {}.",
                       resolution.hasUsablePrompts() ? "beams" : "prompts to show",
                       printable(resolution.whyNoBeams()));
  }
  return fmt::format(
      "{}■ ends{}", resolution.results->beam > 1 ? "▸ parts from beam 0   " : "",
      resolution.cumLogProbs.columns > 0 ? "   before each beam: its log probability" : "");
}

}  // namespace

std::string scanText(const trtllm::ResourceTree& tree, const trtllm::Scan& scan,
                     const Styles& styles) {
  constexpr int64_t mostRows = 200;
  const trtllm::Pairings pairings = pairUp(scan);
  if (pairings.rows.empty()) {
    return fmt::format("There are no engines or results under {}.\n\n",
                       printable(tree.placeOnDisk(tree.resourcesFolder())));
  }
  std::vector<std::string> heading{"", "", styles.dim("engine"), styles.dim("results")};
  for (const int64_t width : pairings.beamWidths) {
    heading.push_back(styles.dim(trtllm::beamWidthText(width)));
  }

  TextTable table(std::string(heading.size(), 'l'));
  std::string model;
  for (const trtllm::Pairing& row : pairings.rows | std::views::take(mostRows)) {
    if (std::exchange(model, row.spec.model) != row.spec.model) {
      heading.front() = styles.bold(printable(model));
      table.add({""});
      table.add(heading);
    }
    std::vector<std::string> cells = pairingCells(row, pairings.beamWidths, styles);
    cells.front().insert(0, "  ");
    table.add(std::move(cells));
  }
  return fmt::format(
      "{}\n{}\n{}\n\n", scan.inventory.headline(),
      table.text() + moreText(std::ssize(pairings.rows) - mostRows),
      styles.dim("+N counts sidecars. Give a spec, such as --base, to see its paths and beams."));
}

std::string resolutionText(const Resolution& resolution, const Styles& styles,
                           const tokenizer::Tokenizer* tokenizer) {
  return fmt::format(
      "{} · {} · {}\n\n{}\n{}  {}\n\n", printable(resolution.spec.model), resolution.headline(),
      idsText(resolution.facts), pathsText(resolution, styles),
      resolution.hasUsablePrompts() ? promptsText(resolution, styles, tokenizer) + "\n" : "",
      styles.dim(legendText(resolution)));
}

}  // namespace batchscope::cli
