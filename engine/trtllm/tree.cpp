#include "engine/trtllm/tree.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/trtllm/names.h"

namespace batchscope::trtllm {
namespace {

namespace fs = std::filesystem;

constexpr const char* usualResources = "cpp/tests/resources";
constexpr const char* rootVariable = "LLM_ROOT";

class TreeOnDisk final : public ResourceTree {
 public:
  explicit TreeOnDisk(const std::string& root) : ResourceTree(root), root_(root) {}

  Kind kindOf(const std::string& path) const override {
    std::error_code error;
    const fs::file_status status = fs::status(root_ / path, error);
    if (error == std::errc::permission_denied) {
      return Kind::Barred;
    }
    if (error || !exists(status)) {
      return Kind::Absent;
    }
    if (is_directory(status)) {
      return Kind::Folder;
    }
    return is_regular_file(status) ? Kind::File : Kind::Special;
  }

  std::vector<std::string> namesIn(const std::string& folder) const override {
    std::vector<std::string> names;
    if (const Kind kind = kindOf(folder); kind != Kind::Folder && kind != Kind::Barred) {
      return names;
    }
    try {
      for (const fs::directory_entry& entry : fs::directory_iterator(root_ / folder)) {
        names.push_back(entry.path().filename().string());
      }
    } catch (const fs::filesystem_error& error) {
      fail("cannot be listed: {}. Check its permissions.", error.code().message());
    }
    // macOS puts a file of metadata beside each file that it copies to a foreign disk.
    std::erase_if(names, formats::isMetadataFile);
    std::ranges::sort(names);
    return names;
  }

  std::string pathOfOwnFile(const std::string& file) const override {
    const auto plain = [](const fs::path& path) { return fs::absolute(path).lexically_normal(); };
    const auto goesUp = [](const fs::path& path) { return std::ranges::count(path, "..") > 0; };
    // After a link, ".." does not lead back to where the link lies, so only the disk can say.
    const fs::path within = plain(file).lexically_relative(plain(root_));
    if (!goesUp(file) && !goesUp(root_) && !goesUp(within)) {
      return within.string();
    }
    std::error_code error;
    const fs::path folder = fs::relative(fs::absolute(file).parent_path(), root_, error);
    return error ? plain(file).string()
                 : joinedPath(folder.string(), fs::path(file).filename().string());
  }

  std::string placeOnDisk(const std::string& path) const override {
    return path == "." ? root_.string() : (root_ / path).string();
  }

 protected:
  formats::SharedByteSource openFile(const std::string& path,
                                     formats::ByteBudget& budget) const override {
    return formats::openInput(placeOnDisk(path), budget);
  }

 private:
  fs::path root_;
};

class TreeInMemory final : public ResourceTree {
 public:
  TreeInMemory(std::string source, std::map<std::string, std::string> files)
      : ResourceTree(std::move(source)), files_(std::move(files)) {}

  Kind kindOf(const std::string& path) const override {
    if (files_.contains(path)) {
      return Kind::File;
    }
    return namesIn(path).empty() ? Kind::Absent : Kind::Folder;
  }

  std::vector<std::string> namesIn(const std::string& folder) const override {
    const std::string opening = joinedPath(folder, "");
    std::set<std::string> names;
    for (auto file = files_.lower_bound(opening);
         file != files_.end() && file->first.starts_with(opening); ++file) {
      const std::string below = file->first.substr(opening.size());
      names.insert(below.substr(0, below.find('/')));
    }
    return {names.begin(), names.end()};
  }

  std::string pathOfOwnFile(const std::string& file) const override { return file; }

  std::string placeOnDisk(const std::string& /*path*/) const override { return {}; }

 protected:
  formats::SharedByteSource openFile(const std::string& path,
                                     formats::ByteBudget& /*budget*/) const override {
    return formats::inputFromMemory(path, files_.at(path));
  }

 private:
  std::map<std::string, std::string> files_;
};

}  // namespace

formats::SharedByteSource ResourceTree::open(const std::string& path,
                                             formats::ByteBudget& budget) const {
  const Kind kind = kindOf(path);
  if (kind == Kind::Absent) {
    fail("is gone, or is a link that leads nowhere.");
  }
  if (kind == Kind::Folder || kind == Kind::Special) {
    fail("is {}, not a file.", kind == Kind::Folder ? "a folder" : "a pipe or a device");
  }
  if (path.ends_with(".engine")) {
    fail("is an engine, and those are never opened.");
  }
  return openFile(path, budget);
}

std::string ResourceTree::resourcesFolder() const {
  const bool isRoot =
      !isFolder(usualResources) && (isFolder(std::string(dataFolder)) || isFolder("models"));
  return isRoot ? "." : usualResources;
}

std::string joinedPath(std::string_view folder, std::string_view name) {
  return folder == "." ? std::string(name) : fmt::format("{}/{}", folder, name);
}

std::string_view fileNameOf(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::string_view folderOf(std::string_view path) {
  return path.substr(0, path.rfind('/'));
}

std::string pathBelow(std::string_view folder, std::string_view path) {
  const std::string opening = joinedPath(folder, "");
  return std::string(path.substr(path.starts_with(opening) ? opening.size() : 0));
}

std::string defaultRoot() {
  const std::string_view named = environmentValue(rootVariable);
  return named.empty() ? "." : std::string(named);
}

SharedTree openTree(const std::string& root) {
  if (std::error_code ignored; !fs::is_directory(root, ignored)) {
    throw Error(root, fmt::format("{}is not a folder. Name TensorRT-LLM's checkout, or its {}.",
                                  !root.empty() && root == environmentValue(rootVariable)
                                      ? "is named by LLM_ROOT, and "
                                      : "",
                                  usualResources));
  }
  return std::make_shared<const TreeOnDisk>(root);
}

SharedTree treeInMemory(std::string source, std::map<std::string, std::string> files) {
  return std::make_shared<const TreeInMemory>(std::move(source), std::move(files));
}

bool isTree(const std::string& path) {
  if (path.empty() || path == "-") {
    return false;
  }
  const TreeOnDisk tree(path);
  const auto holds = [&tree](std::string_view folder) {
    // What is barred to us may well be there, and the scan will say why it cannot tell.
    const std::string top(folder.substr(0, folder.find('/')));
    return tree.isFolder(std::string(folder)) ||
           (tree.isFolder(top) && tree.kindOf(std::string(folder)) == ResourceTree::Kind::Barred);
  };
  if (holds(usualResources) || holds(enginesFolder)) {
    return true;
  }
  try {
    return std::ranges::any_of(tree.namesIn(std::string(dataFolder)), [](const std::string& name) {
      return name.starts_with("input_") && name.ends_with(".npy");
    });
  } catch (const Error&) {
    return false;
  }
}

}  // namespace batchscope::trtllm
