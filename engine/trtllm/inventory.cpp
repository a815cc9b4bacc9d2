#include "engine/trtllm/inventory.h"

#include <algorithm>
#include <set>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace batchscope::trtllm {
namespace {

class Lister {
 public:
  Lister(const ResourceTree& tree, Progress& progress) : tree_(tree), progress_(progress) {}

  std::vector<std::string> namesIn(const std::string& folder) {
    progress_.report("Listing", 0);
    try {
      return tree_.namesIn(folder);
    } catch (const Error& error) {
      inventory_.unlisted.push_back({folder, error.what()});
      return {};
    }
  }

  void addEngines(const std::string& modelFolder, const std::string& model) {
    for (const std::string& modelPath : namesIn(modelFolder)) {
      const std::string folder = joinedPath(modelFolder, modelPath);
      for (const std::string& parallelDir : namesIn(folder)) {
        std::string path = joinedPath(folder, parallelDir);
        if (!tree_.isFolder(path) && tree_.kindOf(path) != ResourceTree::Kind::Barred) {
          continue;
        }
        if (std::optional<ModelSpec> spec = decodeEngineName(modelPath, parallelDir)) {
          spec->model = model;
          inventory_.engines.push_back({std::move(path), std::move(*spec)});
        } else {
          inventory_.unknown.push_back(std::move(path));
        }
      }
    }
  }

  void addResults(const std::string& modelFolder, const std::string& model) {
    for (const std::string& name : namesIn(modelFolder)) {
      if (const std::optional<int64_t> beam = beamOfFolder(name)) {
        addResultsOfWidth(joinedPath(modelFolder, name), model, *beam);
      }
    }
  }

  Inventory finish() {
    std::ranges::sort(inventory_.engines, {}, &EngineEntry::path);
    std::ranges::sort(inventory_.results, {}, &ResultsEntry::path);
    std::ranges::sort(inventory_.unknown);
    std::ranges::sort(inventory_.unlisted, {}, &UnlistedFolder::path);
    return std::move(inventory_);
  }

 private:
  void addResultsOfWidth(const std::string& folder, const std::string& model, int64_t beam) {
    for (const std::string& file : namesIn(folder)) {
      if (!file.ends_with(".npy")) {
        continue;
      }
      if (std::optional<ResultsName> name = decodeResultsName(file); name && beam > 0) {
        name->spec.model = model;
        name->spec.beam = beam;
        inventory_.results.push_back(
            {joinedPath(folder, file), std::move(name->spec), name->content});
      } else {
        inventory_.unknown.push_back(joinedPath(folder, file));
      }
    }
  }

  const ResourceTree& tree_;
  Progress& progress_;
  Inventory inventory_;
};

}  // namespace

std::vector<std::string> Inventory::models() const {
  std::set<std::string> names;
  for (const EngineEntry& engine : engines) {
    names.insert(engine.spec.model);
  }
  for (const ResultsEntry& entry : results) {
    names.insert(entry.spec.model);
  }
  return {names.begin(), names.end()};
}

Coverage Inventory::coverage() const {
  Coverage coverage;
  if (!engines.empty()) {
    coverage.judged.emplace_back("engines");
  }
  if (!results.empty()) {
    coverage.judged.emplace_back("results");
  }
  return coverage;
}

std::string Inventory::headline() const {
  return fmt::format("{} · {} · {}", counted(std::ssize(models()), "model"),
                     counted(std::ssize(engines), "engine"),
                     counted(std::ssize(results), "results file"));
}

Inventory takeInventory(const ResourceTree& tree, Progress& progress,
                        const std::optional<std::string>& onlyModel) {
  Lister lister(tree, progress);
  const auto modelsIn = [&](const std::string& folder) {
    return onlyModel ? std::vector{*onlyModel} : lister.namesIn(folder);
  };
  const std::string engines = joinedPath(tree.resourcesFolder(), enginesFolder);
  for (const std::string& model : modelsIn(engines)) {
    lister.addEngines(joinedPath(engines, model), model);
  }
  const std::string data = joinedPath(tree.resourcesFolder(), dataFolder);
  for (const std::string& model : modelsIn(data)) {
    lister.addResults(joinedPath(data, model), model);
  }
  return lister.finish();
}

}  // namespace batchscope::trtllm
