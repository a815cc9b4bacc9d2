#pragma once

#include <optional>
#include <string>

namespace batchscope::gui {

/// What to open: a file, a sample by its name, or pasted text.
struct Origin {
  std::string name;
  bool isSample = false;
  std::optional<std::string> text;

  bool isFile() const { return !isSample && !text && name != "-"; }

  bool operator==(const Origin&) const = default;
};

}  // namespace batchscope::gui
