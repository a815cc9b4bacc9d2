#include "engine/dataset/dataset.h"

#include "engine/core/error.h"
#include "engine/core/options.h"
#include "engine/core/text.h"

namespace batchscope::dataset {

IndexRange chosenRows(const Settings& settings) {
  if (!settings.has(rowsOption)) {
    return allRows;
  }
  const std::string text = settings.text(rowsOption);
  const size_t colon = text.find(':');
  const auto boundOf = [](std::string_view part, int64_t otherwise) {
    return trimmed(part).empty() ? otherwise
                                 : std::min(parseInteger(trimmed(part)).value_or(-1), allRows.end);
  };
  const IndexRange rows = colon == std::string::npos
                              ? IndexRange()
                              : IndexRange{boundOf(text.substr(0, colon), 0),
                                           boundOf(text.substr(colon + 1), allRows.end)};
  if (rows.begin < 0 || rows.empty()) {
    fail("--rows takes A:B with 0 <= A < B, as in 1000:2000, :500 or 500:, not \"{}\".", text);
  }
  return rows;
}

const Area& area() {
  static const Area described{
      .name = "dataset",
      .title = "Datasets",
      .options = {&rowsOption, &options::tokenDtype},
      .checkOptions = {&rowsOption, &options::tokenDtype},
      .optionsOfOneInput = {&rowsOption, &options::tokenDtype},
      .rules = {&rules::duplicates, &rules::sharedSamples, &rules::noSeparator,
                &rules::filesMissing, &rules::filesDisagree},
      .requireSoundSettings = [](const Settings& settings) { chosenRows(settings); },
  };
  return described;
}

}  // namespace batchscope::dataset
