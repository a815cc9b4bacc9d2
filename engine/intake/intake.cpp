#include "engine/intake/intake.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/intake/defects.h"
#include "engine/intake/grids.h"
#include "engine/intake/limits.h"
#include "engine/intake/masks.h"
#include "engine/intake/pairs.h"
#include "engine/intake/parts.h"
#include "engine/intake/ragged_table.h"
#include "engine/intake/segment_ids.h"
#include "engine/intake/slot_fields.h"
#include "engine/intake/stored_settings.h"
#include "engine/intake/tuples.h"

namespace batchscope::intake {

Intake::Intake(const Dump& dump, Settings settings, Settings fallbacks, Claim isClaimed)
    : settings_(std::move(settings)), fallbacks_(std::move(fallbacks)) {
  requireShallowNames(dump);
  found_ = findBatches(dump, settings_, isClaimed);
}

std::vector<std::string> Intake::batchNames() const {
  std::vector<std::string> all;
  all.reserve(found_.batches.size());
  for (const FoundBatch& batch : found_.batches) {
    all.push_back(batch.name);
  }
  return all;
}

size_t Intake::chosenBatch() const {
  const std::vector<std::string> all = batchNames();
  if (!settings_.has(options::batch)) {
    if (all.size() > 1) {
      fail("holds {} batches: {}. Choose one with --batch NAME.", all.size(), listed(all));
    }
    return 0;
  }

  const std::string wanted = settings_.text(options::batch);
  const auto chosen = std::ranges::find(all, wanted);
  if (chosen != all.end()) {
    return chosen - all.begin();
  }
  if (all.front().empty()) {
    fail("holds one batch, and none named {}. Leave --batch out.", wanted);
  }
  fail("has no batch named {}. Give --batch one of: {}.", wanted, listed(all));
}

Batch Intake::makeBatch(const Context& context, size_t index) const {
  const FoundBatch& found = found_.batches.at(index);
  Batch batch{found.name,    found.fields,  settings_,          found.notes,
              found.defects, found.leftOut, found.foreignLabels};
  batch.trainer = found_.recognition.trainer;
  batch.trainerBecause = found_.recognition.because;
  batch.leftOut.insert(batch.leftOut.end(), found_.outside.begin(), found_.outside.end());
  batch.settings.fillFrom(storedSettings(found.fields));
  batch.settings.fillFrom(found.ofLeftOut);
  batch.settings.fillFrom(found_.ofOutside);
  nameByValues(context, batch);
  describePair(context, batch);
  batch.settings.fillFrom(fallbacks_);

  joinGrids(context, batch);
  if (!joinParts(context, batch)) {
    fillRaggedRows(context, batch);
  }
  stackListedRows(context, batch);
  interpretMask(context, batch);
  interpretSegmentIds(context, batch);
  spreadPositions(batch);
  findDefects(context, batch);
  return batch;
}

}  // namespace batchscope::intake
