#pragma once

#include <any>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/core/index_range.h"
#include "engine/report/figures.h"
#include "engine/report/finding.h"
#include "engine/report/traits.h"

namespace batchscope {

/// A line under a report's headline.
struct Fact {
  std::string label;
  std::string value;
  bool isFootnote = false;  ///< Footnotes follow the other facts of all areas.
};

/// What one area has to say of a batch besides its findings, in a form that renderers can show
/// without knowing the area. It holds no device memory.
struct AreaResult {
  std::string_view area;  ///< It is also the area's key in JSON.
  std::string headline;   ///< The first area that has one gives the batch its headline.
  std::string remark;     ///< It is a line under the headline, or empty.
  std::string kind;       ///< It is one word for a table of batches, such as the dialect.
  std::vector<Fact> facts;
  std::vector<std::string> notes;  ///< They say what intake did, under the JSON key `notes`.
  Figures figures;
  Traits traits;  ///< They are found only for a batch that is compared with others.
  Coverage coverage;
  std::vector<std::string>
      usedFields;  ///< These are the names of the batch's fields that it has read.

  /// It is set if the offenders of the area's findings are the batch's slots.
  bool marksSlots = false;

  bool isPartial = false;          ///< See Batch::isWantedQuickly.
  std::vector<Stretch> stretches;  ///< They are in rising order.

  /// Writes the keys of the area's own object.
  std::function<void(JsonWriter&)> writeJson;

  /// It holds a `std::shared_ptr<const T>` to the area's own summary of its check, for its views.
  std::any summary;

  /// Keeps the area's own summary of its check, whose `writeJson` then gives the area's keys.
  template <class T>
  void keep(std::string_view areaName, T own) {
    const auto kept = std::make_shared<const T>(std::move(own));
    area = areaName;
    writeJson = [kept](JsonWriter& json) { kept->writeJson(json); };
    summary = kept;
  }
};

/// All that an area's check returns.
struct AreaCheck {
  AreaResult result;
  Verdicts verdicts;
};

}  // namespace batchscope
