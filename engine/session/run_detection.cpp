#include "engine/session/run_detection.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/formats/input.h"

namespace batchscope::session {
namespace {

/// Returns the start of a file without white space, and without the zero bytes of UTF-16.
std::string startOf(const std::string& path) {
  std::string start = formats::headOfFile(path, 4096);
  std::erase_if(start, [](unsigned char letter) { return letter <= ' '; });
  return start;
}

std::string startOfHeader() {
  return fmt::format(R"("report":"{}")", reportKind);
}

}  // namespace

bool isNamedAsDump(std::string_view path) {
  static constexpr std::array extensions{".pt",  ".pth",         ".pkl",  ".pickle", ".npy",
                                         ".npz", ".safetensors", ".json", ".jsonl"};
  const std::string name = lowerCase(path.substr(path.rfind('/') + 1));
  return !name.starts_with('.') && std::ranges::any_of(extensions, [&name](const char* extension) {
    return name.ends_with(extension);
  });
}

bool isRunFolder(const std::string& path) {
  namespace fs = std::filesystem;
  bool hasArray = false;
  std::error_code error;
  for (fs::directory_iterator entry(path, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string extension = entry->path().extension();
    // A JSON file beside arrays is more often their config than a batch.
    if (!isNamedAsDump(entry->path().native()) || extension.starts_with(".json")) {
      continue;
    }
    if (extension != ".npy") {
      return true;
    }
    hasArray = true;
  }
  return !error && !hasArray;
}

bool isReport(const std::string& path) {
  const std::string start = startOf(path);
  const auto has = [&start](std::string_view part) {
    return start.find(part) != std::string::npos;
  };
  const size_t brace = start.find('{');
  constexpr size_t longestMark = 3;
  return brace <= longestMark &&
         (has(startOfHeader()) || (start.substr(brace).starts_with(R"({"file":)") &&
                                   has(R"(,"status":")") && has(R"(,"findings":[)")));
}

bool mayBecomeReport(const std::string& path) {
  return isReport(path) || ("{" + startOfHeader()).starts_with(startOf(path));
}

}  // namespace batchscope::session
