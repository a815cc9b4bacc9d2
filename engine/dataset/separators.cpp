#include "engine/dataset/separators.h"

#include "engine/dataset/dataset.h"

namespace batchscope::dataset {
namespace rules {

constexpr Rule noSeparator{
    .id = "dataset.no-separator",
    .severity = Severity::Info,
    .when =
        "Documents in Megatron's files neither begin nor end with a special token, though the "
        "model has an EOS.",
    .why = "The trainer joins documents end to end, so the model is not shown where one ends.",
    .advice =
        "Run preprocess_data.py with --append-eod, unless the rows were cut from a longer text.",
};

}  // namespace rules

bool standsAlone(const formats::Values& ids, int64_t id) {
  int64_t opening = 0;
  int64_t following = 0;
  for (int64_t slot = 0; slot < ids.size(); ++slot) {
    if (ids.at(slot) == id) {
      ++(slot > 0 && ids.at(slot - 1) == id ? following : opening);
    }
  }
  // A few empty documents may be among the others.
  return 10 * following < opening;
}

}  // namespace batchscope::dataset
