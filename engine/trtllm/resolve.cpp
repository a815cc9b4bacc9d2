#include "engine/trtllm/resolve.h"

#include <algorithm>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/formats/output_file.h"
#include "engine/trtllm/rules/engines.h"
#include "engine/trtllm/rules/families.h"

namespace batchscope::trtllm {
namespace {

std::vector<ResolvedPath> pathsOf(const ResourceTree& tree, const ModelSpec& spec,
                                  const ModelFacts& facts, const Settings& settings) {
  const std::string resources = tree.resourcesFolder();
  const std::string data = joinedPath(resources, dataFolder);

  const std::string engine = joinedPath(resources, enginePathOf(spec));
  const std::string results = settings.has(resultsOption)
                                  ? tree.pathOfOwnFile(settings.text(resultsOption))
                                  : joinedPath(resources, resultsPathOf(spec));

  std::vector<ResolvedPath> paths;
  const auto add = [&](std::string_view key, const std::string& path, bool isNeeded) {
    paths.push_back({key, path, tree.has(path), isNeeded});
  };
  add("resources", resources, true);
  add("data", data, true);
  add("engines", joinedPath(resources, enginesFolder), true);
  add("input", facts.promptsPath, true);
  add("engine", engine, true);
  add("config", joinedPath(engine, configFileName), true);
  add("lora", fmt::format("{}/lora-test-weights-{}-tp{}", data, spec.model, spec.tp), spec.lora);
  add("results", results, true);
  for (const Content sidecar : sidecars) {
    add(keyOf(sidecar), sidecarOf(results, sidecar), false);
  }
  return paths;
}

using KeysOf = std::vector<SpecKey> (*)(const ModelSpec&);

std::vector<SpecKey> resultsKeysAndBeamOf(const ModelSpec& spec) {
  std::vector<SpecKey> keys = resultsKeysOf(spec);
  keys.push_back({"beam", spec.beam});
  return keys;
}

/// Says which entry is nearest to a spec, and how it differs. A name that is one word off is hard
/// to see among fifty like it.
template <class Entry>
std::string nearestAmong(const std::vector<Entry>& entries, const ModelSpec& spec, KeysOf keysOf) {
  const std::vector<SpecKey> wanted = keysOf(spec);
  const auto differencesOf = [&](const Entry& entry) {
    std::vector<std::string> names;
    for (const SpecKey& key : keysOf(entry.spec)) {
      if (std::ranges::count(wanted, key) == 0) {
        names.emplace_back(key.name);
      }
    }
    return names;
  };
  const auto nearest = std::ranges::min_element(
      entries, {}, [&](const Entry& entry) { return differencesOf(entry).size(); });
  if (nearest == entries.end()) {
    return fmt::format("{} has none at all", spec.model);
  }
  const std::vector<std::string> differences = differencesOf(*nearest);
  return differences.empty()
             ? fmt::format("the name {} reads as the same spec", fileNameOf(nearest->path))
             : fmt::format("the nearest there differs in {} ({})", listed(differences),
                           flagsOf(nearest->spec));
}

void addMissingFiles(Inspection& inspection, const Resolution& resolution,
                     const Settings& settings) {
  const ModelSpec& spec = resolution.spec;
  const auto isAbsent = [&](std::string_view key) { return !resolution.pathOf(key).exists; };
  const auto add = [&](std::string_view key, std::string message) {
    inspection.addOnce({rules::missingFile, resolution.pathOf(key).path, std::move(message)});
  };
  Inventory others;
  if (isAbsent("engine") || isAbsent("results")) {
    others = takeInventory(inspection.tree(), inspection.context().progress, spec.model);
    std::erase_if(others.results, [&inspection](const ResultsEntry& entry) {
      return entry.content != Content::Tokens || !inspection.tree().has(entry.path);
    });
  }

  if (isAbsent("input")) {
    add("input", "These prompts are absent");
  }
  if (isAbsent("engine")) {
    add("engine", "This engine is absent; " + nearestAmong(others.engines, spec, engineKeysOf));
  } else if (spec.lora && isAbsent("lora")) {
    add("lora", "These LoRA weights are absent");
  }
  if (isAbsent("results")) {
    add("results", "These results are absent" +
                       (settings.has(resultsOption)
                            ? ""
                            : "; " + nearestAmong(others.results, spec, resultsKeysAndBeamOf)));
  }
}

void readResultsAndSidecars(Inspection& inspection, Resolution& resolution) {
  const ModelSpec& spec = resolution.spec;
  const auto caseOf = [&](std::string_view key, Content content) -> std::optional<ResultsCase> {
    const ResolvedPath& file = resolution.pathOf(key);
    if (!file.exists) {
      return std::nullopt;
    }
    if (!resolution.facts.padId) {
      addUnknownModel(inspection, joinedPath(resolution.pathOf("data").path, spec.model));
    }
    return ResultsCase{
        {file.path, spec, content}, resolution.facts, resolution.prompts, spec.beam == 1};
  };

  if (const std::optional<ResultsCase> tokens = caseOf("results", Content::Tokens)) {
    resolution.results = readResults(inspection, *tokens);
  }
  for (const Content content : sidecars) {
    const std::optional<ResultsCase> sidecar = caseOf(keyOf(content), content);
    if (!sidecar) {
      continue;
    }
    if (content == Content::LogProbs) {
      resolution.logProbs = readLogProbs(inspection, *sidecar);
    } else if (content == Content::CumLogProbs) {
      resolution.cumLogProbs = readLogProbs(inspection, *sidecar);
    } else {
      readSidecar(inspection, *sidecar);
    }
  }
}

/// Says what is wrong with a file. If it is there and is not usable, its last error is what ended
/// its checking.
std::string faultOf(const Resolution& resolution, std::string_view key) {
  const ResolvedPath& file = resolution.pathOf(key);
  std::string fault = file.exists ? "is not usable" : "is absent";
  for (const Finding& finding : resolution.verdicts.findings) {
    if (finding.tensor == file.path && finding.severity == Severity::Error) {
      fault = fmt::format("breaks {}", finding.rule->id);
    }
  }
  // The name of the results would fill a line by itself.
  return fmt::format("{} {}", key == "results" ? "the results file" : fileNameOf(file.path), fault);
}

}  // namespace

const ResolvedPath& Resolution::pathOf(std::string_view key) const {
  return paths.at(std::ranges::find(paths, key, &ResolvedPath::key) - paths.begin());
}

std::string Resolution::headline() const {
  if (!prompts) {
    return "no prompts";
  }
  const std::string count = counted(prompts->count(), "prompt");
  if (!results) {
    return count + " · no beams";
  }
  return fmt::format("{} · {} each · up to {}", count, counted(results->beam, "beam"),
                     counted(results->steps, "new token"));
}

std::string Resolution::whyNoPrompts() const {
  if (prompts && !facts.padId) {
    return fmt::format("the pad id of {} is not known; give it with --pad-id", spec.model);
  }
  return hasUsablePrompts() ? "" : faultOf(*this, "input");
}

std::string Resolution::whyNoBeams() const {
  if (!hasUsablePrompts()) {
    return whyNoPrompts();
  }
  return results ? "" : faultOf(*this, "results");
}

void requireOtherFile(const std::string& output, const ResourceTree& tree,
                      const Resolution& resolution) {
  if (output.ends_with(".engine")) {
    throw Error(output, "is named as an engine is. Choose another name.");
  }
  for (const ResolvedPath& input : resolution.paths) {
    formats::requireOtherFile(output, tree.placeOnDisk(input.path));
  }
}

Resolution resolveSpec(const Context& context, const ResourceTree& tree, const ModelSpec& spec,
                       const Settings& settings, const Settings& fallbacks) {
  Resolution resolution{.spec = spec, .facts = factsOf(tree, spec, settings, fallbacks)};
  resolution.paths = pathsOf(tree, spec, resolution.facts, settings);

  Inspection inspection(context, tree, settings);
  addMissingFiles(inspection, resolution, settings);
  if (const ResolvedPath& engine = resolution.pathOf("engine"); engine.exists) {
    checkEngine(inspection, {engine.path, spec});
  }
  if (resolution.pathOf("input").exists) {
    resolution.prompts = readPrompts(inspection, resolution.facts);
  }
  readResultsAndSidecars(inspection, resolution);
  resolution.verdicts = inspection.finish();
  return resolution;
}

}  // namespace batchscope::trtllm
