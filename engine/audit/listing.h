#pragma once

// This file decides which files belong to an audit.

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/core/progress.h"

namespace batchscope::audit {

/// Tidies a path, so that a file has one name however its folder was typed. `..` stays, since it
/// may follow a link.
std::string tidiedPath(std::string_view path);

/// Returns whether failing to read a file is a fault, going by its name and its first bytes. A log
/// or a script was never meant to be read.
bool isMeantAsDump(const std::string& path);

/// Finds the files under folders, in no order. The npy files of a folder count as one file,
/// which has the folder's name, and logs beside them do not count. A folder that cannot be listed
/// is a file too. Hidden folders and audit reports are passed over, and so is a link to a folder
/// that is listed anyway.
class Lister {
 public:
  using Visit = std::function<void(std::string path)>;

  /// `output` is the report that is about to be written, if any.
  Lister(Visit visit, Progress& progress, std::string output = {});

  /// Visits the files under a path. Throws Error if there is nothing at `path`, or if links lead to
  /// a folder in very many ways.
  void addPath(const std::string& path);

  /// Adds the paths that a file lists. A path that leads nowhere is visited all the same.
  void addListed(const std::string& listPath);

 private:
  using Identity = std::pair<uint64_t, uint64_t>;  ///< A device and an inode identify a file.

  bool isPassedOver(const std::string& path) const;
  void add(std::string path, bool isFolder);
  void countIfLink(const std::string& folder);
  void walk(const std::string& folder);

  Visit visit_;
  Progress& progress_;
  std::string output_;
  std::string root_;  ///< The present walk started here.
  std::vector<Identity> ancestors_;

  /// It counts how often the walk has followed each link.
  std::map<Identity, int64_t> timesFollowed_;
};

}  // namespace batchscope::audit
