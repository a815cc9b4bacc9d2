#include "engine/trtllm/rules/prompts.h"

#include <algorithm>
#include <numeric>

#include "engine/core/text.h"
#include "engine/trtllm/rules/arrays.h"
#include "engine/trtllm/rules/families.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/trtllm/rows.h"

namespace batchscope::trtllm {

namespace rules {

constexpr Rule inputPadding{
    .id = "trtllm.input-padding",
    .severity = Severity::Error,
    .when = "A prompt has another id after its first pad id, or is all padding.",
    .why =
        "The C++ tests stop at the first pad id and the Python scripts drop every one, so the two "
        "run different prompts.",
    .advice = "Pad on the right only, and check the pad id.",
};

}  // namespace rules

namespace {

std::string paddingFaultOf(const Prompts& prompts, int64_t row, int64_t column, int64_t padId) {
  const int64_t id = prompts.ids[row * prompts.width + column];
  return id == padId
             ? fmt::format("prompt {} holds only the pad id {}", row, padId)
             : fmt::format("prompt {} has the pad id {} at column {}, and then {} at column {}",
                           row, padId, prompts.lengths[row], id, column);
}

/// Runs the rule on the padding of prompts, and returns whether it holds.
bool checkPadding(Inspection& inspection, const Prompts& prompts, const HostArray<int64_t>& strays,
                  int64_t padId) {
  std::vector<int64_t> offenders;
  int64_t faultyRows = 0;
  const int64_t* stray = strays.begin();
  for (int64_t row = 0; row < prompts.count(); ++row) {
    const size_t earlier = offenders.size();
    for (; stray != strays.end() && *stray < (row + 1) * prompts.width; ++stray) {
      offenders.push_back(*stray);
    }
    if (offenders.size() == earlier && prompts.lengths[row] == 0) {
      offenders.push_back(row * prompts.width);
    }
    faultyRows += offenders.size() > earlier ? 1 : 0;
  }
  if (offenders.empty()) {
    return true;
  }

  const int64_t row = offenders.front() / prompts.width;
  const int64_t column = offenders.front() % prompts.width;
  Finding finding(rules::inputPadding, prompts.path,
                  fmt::format("{} not ids followed by padding: {}",
                              countedWith(faultyRows, "prompt", "is", "are"),
                              paddingFaultOf(prompts, row, column, padId)));
  finding.count = faultyRows;
  finding.row = row;
  finding.index = column;
  finding.offenders = HostArray<int64_t>::copyOf(offenders);
  inspection.addOnce(std::move(finding));
  return false;
}

/// Reports a prompts file whose rows have no tokens. Such a file can claim any number of rows, so
/// nothing is allocated for them.
void addEmptyRows(Inspection& inspection, const std::string& path, int64_t rows) {
  Finding finding(rules::inputPadding, path,
                  fmt::format("{} no tokens", countedWith(rows, "prompt", "has", "have")));
  finding.count = rows;
  finding.row = 0;
  finding.index = 0;
  inspection.addOnce(std::move(finding));
}

void measure(Inspection& inspection, Prompts& prompts, int64_t count,
             const Buffer<const int64_t>& ids, int64_t padId) {
  Device& device = inspection.context().device;
  const MeasuredPrompts measured =
      measurePrompts(device, evenRows(device, count, prompts.width), ids, padId);
  prompts.lengths = measured.lengths.download(device);
  prompts.marks = measured.marks.download(device);
  prompts.isUsable =
      checkPadding(inspection, prompts,
                   listMarked(device, measured.marks, TokenMark::Stray).download(device), padId);
}

void takeWholeRows(Prompts& prompts, int64_t count) {
  prompts.lengths = HostArray<int64_t>(count);
  prompts.marks = HostArray<uint8_t>(prompts.ids.size());
  std::ranges::fill(prompts.lengths.writable(), prompts.width);
  std::ranges::fill(prompts.marks.writable(), TokenMark::Prompt);
}

}  // namespace

SharedPrompts readPrompts(Inspection& inspection, const ModelFacts& facts) {
  const std::string& path = facts.promptsPath;
  const std::optional<StoredArray> array = readArray(inspection, path);
  if (!array) {
    return nullptr;
  }
  if (array->shape.size() != 2) {
    inspection.addOnce(
        {rules::unreadable, path,
         fmt::format("Its shape is {}, and should be [prompts, width]", shapeText(array->shape))});
    return nullptr;
  }
  if (!checkIdType(inspection, path, *array)) {
    return nullptr;
  }
  const int64_t count = array->shape[0];
  if (count > 0 && array->shape[1] == 0) {
    addEmptyRows(inspection, path, count);
    return nullptr;
  }
  const std::optional<StoredElements> stored = loadElements(inspection, path, *array);
  if (!stored) {
    return nullptr;
  }

  Device& device = inspection.context().device;
  const Buffer<const int64_t> ids = toInt64(device, *stored);
  Prompts prompts{.path = path, .width = array->shape[1], .ids = ids.download(device)};
  if (facts.padId) {
    measure(inspection, prompts, count, ids, *facts.padId);
  } else {
    takeWholeRows(prompts, count);
  }
  prompts.longest = count > 0 ? std::ranges::max(prompts.lengths) : 0;
  prompts.total = std::accumulate(prompts.lengths.begin(), prompts.lengths.end(), int64_t{0});
  return std::make_shared<const Prompts>(std::move(prompts));
}

RuleList promptRules() {
  return {&rules::inputPadding};
}

}  // namespace batchscope::trtllm
