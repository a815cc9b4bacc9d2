#include "engine/intake/trainer.h"

#include <yaml-cpp/yaml.h>

#include "engine/intake/trainer_table.h"

namespace batchscope::intake {
namespace {

Naming namingOf(const YAML::Node& entry) {
  Naming naming{entry["signs"].as<std::vector<std::vector<std::string>>>(Naming().signs)};
  for (const auto& name : entry["names"]) {
    naming.usualNames.emplace(name.first.as<std::string>(), name.second.as<std::string>());
  }
  return naming;
}

Trainer trainerOf(const YAML::Node& entry) {
  static const std::map<std::string, Convention> conventions{{"", Convention::Unspecified},
                                                             {"shifted", Convention::Shifted},
                                                             {"unshifted", Convention::Unshifted},
                                                             {"either", Convention::Either}};
  static const std::map<std::string, Cut> cuts{
      {"sequences", Cut::Sequences}, {"row", Cut::Row}, {"slices", Cut::Slices}};
  const auto word = [&entry](const char* key, const std::string& otherwise = {}) {
    return entry[key].as<std::string>(otherwise);
  };
  const std::string cut = word("cut", "sequences");
  return {.name = word("name"),
          .title = word("title"),
          .naming = namingOf(entry),
          .tuple = entry["tuple"].as<std::vector<std::string>>(std::vector<std::string>()),
          .labels = conventions.at(word("labels")),
          .shiftsLossMask = word("loss-mask") == "shifted",
          .cut = cuts.at(cut),
          .acrossDocuments = word("across-documents"),
          .acrossDocumentsCut = cuts.at(word("across-documents-cut", cut)),
          .addsSquareMask = word("square-mask") == "additive",
          .storesRowsFirst = word("axes") == "rows-first",
          .readsPlainMaxSeqlen = word("max-seqlen") == "plain"};
}

}  // namespace

const TrainerTable& trainerTable() {
  static const TrainerTable table = [] {
    const YAML::Node file = YAML::Load(std::string(trainersYaml));
    TrainerTable read;
    for (const YAML::Node& entry : file["trainers"]) {
      read.trainers.push_back(trainerOf(entry));
    }
    for (const YAML::Node& entry : file["other-names"]) {
      read.otherNames.push_back(namingOf(entry));
    }
    return read;
  }();
  return table;
}

std::span<const std::string_view> trainerNames() {
  return namesOfTrainers;
}

}  // namespace batchscope::intake
