#pragma once

#include <map>
#include <optional>

#include "engine/report/tally.h"

namespace batchscope::dataset {

/// An audit checks each file of a dataset by itself, so a file whose chats are all trained whole is
/// sound by its own measure. This holds the files of each folder against each other.
class FilePolicies {
 public:
  /// `policy` is a choice of --trains, or empty.
  void add(const std::string& file, const std::string& policy);

  std::optional<Finding> judge() const;

 private:
  struct Folder {
    FileCount wholeTexts;
    FileCount answers;
  };

  std::map<std::string, Folder> folders_;
};

}  // namespace batchscope::dataset
