#include "engine/profiling/device_names.h"

#include <algorithm>

#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/profiling/word_list.h"

namespace batchscope::profiling {
namespace {

constexpr std::string_view gpuModels =
    "p100 v100 t4 a10 a10g a16 a30 a40 a100 a800 a4000 a5000 a6000 l4 l20 l40 l40s h20 h100 h200 "
    "h800 gh200 b60 b100 b200 b300 gb10 gb200 gb300 mi210 mi250 mi250x mi300a mi300x mi325x mi350x "
    "mi355x gaudi2 gaudi3";

constexpr std::string_view wordsAboutBoards = "nvidia amd rtx pro server dgx hgx oam ada";

/// Takes in what a word says, and returns whether it is one about a GPU.
bool takeWordOfName(std::string_view word, bool isRtx, GpuModel& gpu) {
  const bool isModel =
      isListedWord(word, gpuModels) || (isRtx && word.size() == 4 && names::isIndex(word));
  if (isModel && gpu.model.empty()) {
    gpu.model = word;
    return true;
  }
  for (const std::string_view board : {"sxm", "pcie", "nvl"}) {
    if (word.starts_with(board)) {
      // NVL72 is a rack, and no board.
      gpu.board = board == "nvl" && word != board ? "" : board;
      return true;
    }
  }
  return isListedWord(word, wordsAboutBoards) ||
         (word.ends_with("gb") && names::isIndex(word.substr(0, word.size() - 2)));
}

/// Returns the GPU that a name speaks of, and whether it has no other words.
std::pair<GpuModel, bool> readGpuName(std::string_view name) {
  const std::string lower = lowerCase(name);
  const std::vector<std::string_view> words = splitAtAny(lower, " -_()");
  GpuModel gpu;
  bool isPure = true;
  for (const std::string_view word : words) {
    isPure &= takeWordOfName(word, std::ranges::count(words, "rtx") > 0, gpu);
  }
  return {gpu, isPure};
}

}  // namespace

bool GpuModel::contradicts(const GpuModel& other) const {
  const auto differ = [](const std::string& a, const std::string& b) {
    return !a.empty() && !b.empty() && a != b;
  };
  return differ(model, other.model) ||
         (!model.empty() && model == other.model && differ(board, other.board));
}

GpuModel gpuOfDevice(std::string_view name) {
  GpuModel gpu = readGpuName(name).first;
  // Of the H100 boards, only the SXM one has its memory type in its name.
  if (gpu.model == "h100" && gpu.board.empty() && lowerCase(name).ends_with("hbm3")) {
    gpu.board = "sxm";
  }
  return gpu;
}

GpuModel gpuOfFolder(std::string_view name) {
  const auto [gpu, isPure] = readGpuName(name);
  return isPure ? gpu : GpuModel();
}

}  // namespace batchscope::profiling
