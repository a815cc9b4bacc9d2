#pragma once

#include <string>
#include <vector>

#include <QString>

#include "engine/trtllm/resolve.h"
#include "engine/trtllm/scan.h"
#include "tests/support/builders.h"

namespace batchscope::test {

using IdRows = std::vector<Ints>;

/// GPT-2's pad id and end id.
inline constexpr int64_t endOfText = 50256;

/// An npy file of int32 rows.
std::string npyOfIds(const IdRows& rows);

/// An npy file of zeros. `descr` is NumPy's, such as "<f4".
std::string npyOfZeros(const Shape& shape, std::string_view descr = "<f4");

/// A resources folder on disk. It starts sound: two prompts, and the base spec's engine and
/// results.
class TreeCase {
 public:
  static constexpr const char* prompts = "data/input_tokens.npy";
  static constexpr const char* results =
      "data/gpt2/sampling/output_tokens_fp16_plugin_packed_paged_tp1_pp1_cp1.npy";
  static constexpr const char* twoBeams =
      "data/gpt2/beam_search_2/output_tokens_fp16_plugin_packed_paged_tp1_pp1_cp1.npy";
  static constexpr const char* engine =
      "models/rt_engine/gpt2/fp16_plugin_packed_paged/tp1-pp1-cp1-gpu";

  TreeCase();

  std::string root() const { return scratch_.path("tree"); }

  std::string path(std::string_view name) const { return trtllm::joinedPath(root(), name); }

  void write(std::string_view name, std::string_view content) const;
  void remove(std::string_view name) const;
  void addEngine(std::string_view folder, std::string_view config = "{}") const;

  trtllm::Resolution resolve(std::string_view flagWords) const;
  trtllm::Scan scan(std::string_view flagWords = {}) const;

  /// Of a scan, as outlineOf gives them, with files by their names and any base results as "base".
  QString findings(std::string_view flagWords = {}) const;

 private:
  Scratch scratch_;
};

QString shortOutlineOf(std::vector<Finding> findings);

}  // namespace batchscope::test
