#include "engine/trtllm/scan.h"

#include <map>

#include "engine/core/json_writer.h"
#include "engine/report/json.h"
#include "engine/trtllm/rules/engines.h"
#include "engine/trtllm/rules/families.h"
#include "engine/trtllm/rules/sidecars.h"

namespace batchscope::trtllm {
namespace {

/// Reads each prompts file once, however many results need it.
class ResultsScan {
 public:
  ResultsScan(Inspection& inspection, const Settings& settings, Scan& scan)
      : inspection_(inspection), settings_(settings), scan_(scan) {}

  void check(const ResultsEntry& entry) {
    const std::string_view folder = folderOf(entry.path);
    ResultsCase given{.entry = entry,
                      .facts = factsOf(inspection_.tree(), entry.spec, settings_),
                      .isSampling = fileNameOf(folder) == resultsFolderOf(1)};
    given.prompts = promptsFor(given);
    scan_.firstUsers.try_emplace(given.facts.promptsPath, entry.path);
    if (!given.hasUsablePrompts()) {
      scan_.passedOver.insert(entry.path);
    }
    if (!given.facts.padId) {
      addUnknownModel(inspection_, std::string(folderOf(folder)));
    }
    if (entry.content == Content::Tokens) {
      readResults(inspection_, given);
    } else {
      readSidecar(inspection_, given);
    }
  }

 private:
  SharedPrompts promptsFor(const ResultsCase& given) {
    const std::string& path = given.facts.promptsPath;
    const auto [known, isNew] = prompts_.try_emplace({path, given.facts.padId});
    if (isNew && inspection_.tree().has(path)) {
      known->second = readPrompts(inspection_, given.facts);
    } else if (isNew) {
      inspection_.addOnce({rules::missingFile, path,
                           fmt::format("These prompts are absent, and results of {} need them",
                                       given.entry.spec.model)});
    }
    return known->second;
  }

  Inspection& inspection_;
  const Settings& settings_;
  Scan& scan_;
  std::map<std::pair<std::string, std::optional<int64_t>>, SharedPrompts> prompts_;
};

void writeSpec(JsonWriter& json, const std::vector<SpecKey>& keys) {
  json.key("spec").beginObject();
  for (const auto& [name, value] : keys) {
    json.key(name);
    if (const auto* isOn = std::get_if<bool>(&value)) {
      json.boolean(*isOn);
    } else if (const auto* number = std::get_if<int64_t>(&value)) {
      json.integer(*number);
    } else {
      json.text(std::get<std::string>(value));
    }
  }
  json.endObject();
}

}  // namespace

void Scan::writeJson(JsonWriter& json) const {
  json.key("engines").integer(std::ssize(inventory.engines));
  json.key("results").integer(std::ssize(inventory.results));
  json.key("models").texts(inventory.models());
}

std::string Scan::toJson() const {
  JsonWriter json = JsonWriter::report();
  json.key("mode").text("scan");
  json.key("engines").beginArray();
  for (const auto& [path, spec] : inventory.engines) {
    json.beginObject();
    json.key("path").text(path);
    json.key("model").text(spec.model);
    writeSpec(json, engineKeysOf(spec));
    json.endObject();
  }
  json.endArray();

  json.key("results").beginArray();
  for (const auto& [path, spec, content] : inventory.results) {
    json.beginObject();
    json.key("path").text(path);
    json.key("model").text(spec.model);
    json.key("beam").integer(spec.beam);
    json.key("content").text(keyOf(content));
    writeSpec(json, resultsKeysOf(spec));
    json.endObject();
  }
  json.endArray();

  json.key("unknown").texts(inventory.unknown);
  writeUnchecked(json, verdicts.unchecked);
  writeFindings(json, verdicts.findings);
  return json.finish();
}

Scan scanTree(const Context& context, const ResourceTree& tree, const Settings& settings) {
  Scan scan{takeInventory(tree, context.progress)};
  const Inventory& inventory = scan.inventory;
  Inspection inspection(context, tree, settings);
  const auto entries = static_cast<double>(inventory.engines.size() + inventory.results.size());
  double done = 0;

  for (const auto& [path, reason] : inventory.unlisted) {
    inspection.addUnreadable(path, reason);
  }
  for (const EngineEntry& engine : inventory.engines) {
    context.progress.report("Checking the tree", done++ / entries);
    checkEngine(inspection, engine);
  }
  ResultsScan results(inspection, settings, scan);
  for (const ResultsEntry& entry : inventory.results) {
    context.progress.report("Checking the tree", done++ / entries);
    results.check(entry);
  }
  for (const std::string& path : inventory.unknown) {
    inspection.addOnce({rules::nameUnknown, path, "No spec has this name"});
  }
  scan.verdicts = inspection.finish();
  return scan;
}

}  // namespace batchscope::trtllm
