#include "tests/fuzz/harness.h"

#include <algorithm>

#include "engine/core/options.h"
#include "kernels/device/cpu_device.h"

namespace batchscope::fuzz {
namespace {

constexpr std::string_view fileMark = "\n=== ";

}  // namespace

Context context() {
  static const std::unique_ptr<Device> device = makeCpuDevice();
  static Progress progress;
  return {*device, progress};
}

Settings smallLimits() {
  return Settings().set(options::maxBytes, 1 << 24).set(options::maxNames, 5000);
}

Files filesIn(const std::string& input) {
  const std::string text = "\n" + input;
  Files files;
  for (size_t mark = text.find(fileMark); mark != std::string::npos;) {
    const size_t start = mark + fileMark.size();
    mark = text.find(fileMark, start);
    const std::string file = text.substr(start, mark - start);
    const size_t nameEnd = std::min(file.find('\n'), file.size());
    files[file.substr(0, nameEnd)] = file.substr(std::min(nameEnd + 1, file.size()));
  }
  return files;
}

std::string inputOf(const Files& files) {
  std::string input;
  for (const auto& [name, content] : files) {
    input.append(fileMark).append(name).append("\n").append(content);
  }
  return input;
}

}  // namespace batchscope::fuzz
