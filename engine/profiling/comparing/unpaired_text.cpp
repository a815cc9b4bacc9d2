// The words for what two tables do not share.

#include <fmt/ranges.h>

#include "engine/core/text.h"
#include "engine/profiling/comparing/table_pair.h"

namespace batchscope::profiling {
namespace {

/// Returns a text such as "420 rows with gemm_dtype=nvfp4 (420)".
std::string unpairedRowsText(const Unpaired& unpaired) {
  std::vector<std::string> causes;
  int64_t explained = 0;
  for (const KeyGroup& group : unpaired.groups) {
    causes.push_back(group.rows == unpaired.rows
                         ? group.name()
                         : fmt::format("{} ({})", group.name(), grouped(group.rows)));
    explained += group.rows;
  }
  if (causes.empty()) {
    return fmt::format("{}, the first with {}", counted(unpaired.rows, "row"),
                       assignmentsText(unpaired.firstShapes.front()));
  }
  return fmt::format("{}{} with {}", counted(unpaired.rows, "row"),
                     explained < unpaired.rows ? ", among them those" : "", listed(causes, 4));
}

}  // namespace

std::vector<std::string> sentencesOnUnpaired(const TablePair& pair) {
  std::vector<std::string> sentences;
  if (!pair.differences.empty()) {
    sentences.push_back(fmt::format("They differ in {}.", fmt::join(pair.differences, "; ")));
  }
  for (size_t side = 0; side < 2; ++side) {
    if (pair.unpaired.at(side).rows > 0) {
      sentences.push_back(fmt::format("Only the {} has {}.", side == 0 ? "first" : "second",
                                      unpairedRowsText(pair.unpaired.at(side))));
    }
    if (const int64_t rows = pair.unpaired.at(side).unusableRows; rows > 0) {
      sentences.push_back(fmt::format("In the {}, {} no time that can be used.",
                                      side == 0 ? "first" : "second",
                                      countedWith(rows, "row", "has", "have")));
    }
  }
  if (pair.ambiguous > 0) {
    sentences.push_back(fmt::format("{} several counterparts. Narrow them with --where.",
                                    countedWith(pair.ambiguous, "row", "has", "have")));
  }
  return sentences;
}

}  // namespace batchscope::profiling
