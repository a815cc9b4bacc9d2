#include "engine/dataset/file_policies.h"

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/dataset/dataset.h"

namespace batchscope::dataset {
namespace rules {

constexpr Rule filesDisagree{
    .id = "dataset.files-disagree",
    .when =
        "In an audit, some files of a dataset train their chats whole, and others of that folder "
        "only the answers.",
    .why =
        "One source was tokenized without the mask, so the model learns to write its questions "
        "too.",
    .advice =
        "Tokenize all sources in the same way. With --trains, each file is held to that policy.",
};

}  // namespace rules

void FilePolicies::add(const std::string& file, const std::string& policy) {
  if (!policy.empty()) {
    Folder& folder = folders_[file.substr(0, file.rfind('/') + 1)];
    (policy == "whole" ? folder.wholeTexts : folder.answers).merge({1, file});
  }
}

std::optional<Finding> FilePolicies::judge() const {
  Folder mixed;
  for (const auto& [path, folder] : folders_) {
    if (folder.wholeTexts.files > 0 && folder.answers.files > 0) {
      mixed.wholeTexts.merge(folder.wholeTexts);
      mixed.answers.merge(folder.answers);
    }
  }
  if (mixed.wholeTexts.files == 0) {
    return std::nullopt;
  }
  Finding finding(rules::filesDisagree, {},
                  fmt::format("{} whole chats, first {}, and {} only answers, first {}",
                              countedWith(mixed.wholeTexts.files, "file", "trains", "train"),
                              mixed.wholeTexts.firstFile,
                              countedWith(mixed.answers.files, "file", "trains", "train"),
                              mixed.answers.firstFile));
  finding.count = mixed.wholeTexts.files;
  return finding;
}

}  // namespace batchscope::dataset
