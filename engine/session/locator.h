#pragma once

#include <optional>
#include <string>
#include <vector>

namespace batchscope::session {

/// An input to open: a file, a sample by its name, pasted text, or a prompt's typed layout.
struct Locator {
  std::string name;
  bool isSample = false;
  std::optional<std::string> text;
  std::optional<std::string> layout;
  std::vector<std::string> otherShards;  ///< These files are joined with the named one.

  static Locator ofLayout(std::string typed) {
    return {.name = "prompt", .layout = std::move(typed)};
  }

  bool isFile() const { return !isSample && !text && !layout && name != "-"; }

  bool operator==(const Locator&) const = default;
};

}  // namespace batchscope::session
