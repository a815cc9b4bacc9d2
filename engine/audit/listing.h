#pragma once

// Which files belong to an audit.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/progress.h"

namespace batchscope::audit {

/// So that a file has one name, however its folder was typed. `..` stays, for it may follow a link.
std::string tidiedPath(std::string_view path);

/// Whether its extension is one that trainers give their dumps.
bool isNamedAsDump(std::string_view path);

/// Finds the files under folders, in no order. A folder of nothing but npy files counts as one
/// file, and so does one that cannot be listed. Hidden folders and audit reports are passed over,
/// and so is a link to a folder that is listed anyway.
class Lister {
 public:
  using Visit = std::function<void(std::string path)>;

  /// `output` is the report that is about to be written, if any.
  Lister(Visit visit, Progress& progress, std::string output = {});

  /// Throws Error if there is nothing at `path`, or if the output would replace a dump.
  void addPath(const std::string& path);

  /// The paths in a file. One that leads nowhere is visited all the same.
  void addListed(const std::string& listPath);

 private:
  bool isPassedOver(const std::string& path) const;
  bool isOneDump(const std::string& folder) const;
  void add(std::string path, bool isFolder);
  void walk(const std::string& folder);

  Visit visit_;
  Progress& progress_;
  std::string output_;
  bool replacesOtherFile_;                                ///< the output is there, and is no report
  std::string root_;                                      ///< of the walk
  std::vector<std::pair<uint64_t, uint64_t>> ancestors_;  ///< their devices and inodes
};

/// Whether the window should open a folder as a run, and not as one dump of npy files.
bool isRunFolder(const std::string& path);

}  // namespace batchscope::audit
