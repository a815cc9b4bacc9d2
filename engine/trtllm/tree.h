#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/formats/input.h"

namespace batchscope::trtllm {

/// The files under ROOT, on a disk or in memory. Paths are relative to ROOT, with `/`, and ROOT
/// itself is ".". It remembers nothing of them, so it never goes stale.
class ResourceTree {
 public:
  enum class Kind : uint8_t {
    Absent,
    File,
    Folder,
    Special,  ///< a pipe or a device
    Barred,   ///< a folder on the way may not be entered
  };

  ResourceTree(const ResourceTree&) = delete;
  ResourceTree& operator=(const ResourceTree&) = delete;
  virtual ~ResourceTree() = default;

  /// ROOT, as the user named it.
  const std::string& source() const { return source_; }

  /// A link counts as what it leads to, and one that leads nowhere as absent.
  virtual Kind kindOf(const std::string& path) const = 0;

  /// Sorted bytewise, and none for what is no folder. Throws Error if it cannot be listed.
  virtual std::vector<std::string> namesIn(const std::string& folder) const = 0;

  /// The path of a file that the user named from the working directory.
  virtual std::string pathOfOwnFile(const std::string& file) const = 0;

  /// What another program would open. Empty for a tree in memory.
  virtual std::string placeOnDisk(const std::string& path) const = 0;

  bool has(const std::string& path) const { return kindOf(path) != Kind::Absent; }

  bool isFolder(const std::string& path) const { return kindOf(path) == Kind::Folder; }

  /// Throws Error. It opens nothing but plain files, since a pipe would never end.
  formats::SharedByteSource open(const std::string& path, formats::ByteBudget& budget) const;

  /// `cpp/tests/resources`, or "." where ROOT is that folder itself.
  std::string resourcesFolder() const;

 protected:
  explicit ResourceTree(std::string source) : source_(std::move(source)) {}

  virtual formats::SharedByteSource openFile(const std::string& path,
                                             formats::ByteBudget& budget) const = 0;

 private:
  std::string source_;
};

using SharedTree = std::shared_ptr<const ResourceTree>;

std::string joinedPath(std::string_view folder, std::string_view name);

/// The last part of a path.
std::string_view fileNameOf(std::string_view path);

/// All before that.
std::string_view folderOf(std::string_view path);

/// `path` as it is, unless it lies in `folder`.
std::string pathBelow(std::string_view folder, std::string_view path);

/// `LLM_ROOT` if that is set, else the working directory.
std::string defaultRoot();

/// Throws Error unless `root` is a folder.
SharedTree openTree(const std::string& root);

/// `files` holds contents by path.
SharedTree treeInMemory(std::string source, std::map<std::string, std::string> files);

/// Whether a path is a folder that `check` takes for such a tree.
bool isTree(const std::string& path);

}  // namespace batchscope::trtllm
