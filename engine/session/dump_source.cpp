#include "engine/session/dump_source.h"

#include <algorithm>

#include "engine/check/check.h"
#include "engine/check/mappings.h"

namespace batchscope::session {
namespace {

bool anyAreaClaims(const std::vector<intake::Field>& fields) {
  return std::ranges::any_of(allAreas(), [&fields](const Area& area) {
    return area.claims != nullptr && area.claims(fields);
  });
}

}  // namespace

DumpSource::DumpSource(const Dump& dump, const Settings& settings, Settings fallbacks,
                       chat::SharedLexicon lexicon)
    : origin_{.file = dump.source, .place = placeInName(dump.source), .joining = dump.joining},
      lexicon_(std::move(lexicon)),
      rowOfDataset_(dump.rowOfDataset),
      intake_(aboutFile(dump.source,
                        [&] {
                          requireKnownRoles(settings);
                          return intake::Intake(dump, settings, std::move(fallbacks),
                                                anyAreaClaims);
                        })),
      names_(intake_.batchNames()),
      givesOne_(settings.has(options::batch)) {}

std::optional<intake::Batch> DumpSource::next(const Context& context) {
  if (given_ == count()) {
    return std::nullopt;
  }
  peek(context);
  ++given_;
  return std::exchange(peeked_, std::nullopt);
}

const intake::Batch& DumpSource::peek(const Context& context) {
  if (!peeked_) {
    peeked_ = at(context, givesOne_ ? chosen() : given_);
    peeked_->isCompared = areCompared_;
  }
  return *peeked_;
}

double DumpSource::shareDone() const {
  return static_cast<double>(given_) / static_cast<double>(count());
}

size_t DumpSource::chosen() const {
  return aboutFile(origin_.file, [this] { return intake_.chosenBatch(); });
}

intake::Batch DumpSource::at(const Context& context, size_t index) const {
  return aboutFile(origin_.file, [&] {
    intake::Batch batch = intake_.makeBatch(context, index);
    batch.lexicon = lexicon_;
    if (rowOfDataset_) {
      const Settings settings = batch.settings;
      batch = *rowOfDataset_;
      batch.settings.fillFrom(settings);
    }
    batch.origin = origin_;
    completeBatch(context, batch);
    return batch;
  });
}

}  // namespace batchscope::session
