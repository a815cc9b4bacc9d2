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
    Special,  ///< It is a pipe or a device.
    Barred,   ///< A folder on the way to it may not be entered.
  };

  ResourceTree(const ResourceTree&) = delete;
  ResourceTree& operator=(const ResourceTree&) = delete;
  virtual ~ResourceTree() = default;

  /// Returns ROOT as the user named it.
  const std::string& source() const { return source_; }

  /// Returns what is at a path. A link counts as what it leads to, and one that leads nowhere as
  /// absent.
  virtual Kind kindOf(const std::string& path) const = 0;

  /// Returns the names in a folder, sorted bytewise, and none for what is no folder. Throws Error
  /// if it cannot be listed.
  virtual std::vector<std::string> namesIn(const std::string& folder) const = 0;

  /// Returns the path in the tree of a file that the user named from the working directory.
  virtual std::string pathOfOwnFile(const std::string& file) const = 0;

  /// Returns the path that another program would open, or an empty text for a tree in memory.
  virtual std::string placeOnDisk(const std::string& path) const = 0;

  bool has(const std::string& path) const { return kindOf(path) != Kind::Absent; }

  bool isFolder(const std::string& path) const { return kindOf(path) == Kind::Folder; }

  /// Opens a file, or throws Error. It opens nothing but plain files, since a pipe would never end.
  formats::SharedByteSource open(const std::string& path, formats::ByteBudget& budget) const;

  /// Returns `cpp/tests/resources`, or "." where ROOT is that folder itself.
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

/// Returns the last part of a path.
std::string_view fileNameOf(std::string_view path);

/// Returns all that comes before the last part of a path.
std::string_view folderOf(std::string_view path);

/// Returns `path` relative to `folder` if it lies in there, and otherwise as it is.
std::string pathBelow(std::string_view folder, std::string_view path);

/// Returns `LLM_ROOT` if that is set, and otherwise the working directory.
std::string defaultRoot();

/// Opens the tree at `root`. Throws Error unless that is a folder.
SharedTree openTree(const std::string& root);

/// Makes a tree in memory. `files` holds the contents of its files by their paths.
SharedTree treeInMemory(std::string source, std::map<std::string, std::string> files);

/// Returns whether a path is a folder that `check` takes for a TensorRT-LLM tree.
bool isTree(const std::string& path);

}  // namespace batchscope::trtllm
