#pragma once

#include "engine/pixels/restore.h"
#include "engine/report/collector.h"

namespace batchscope::pixels {

/// Adds one finding for all the pictures that break a rule in one way, at the first of them.
Finding& addOnPictures(Collector& collector, const Rule& rule, const intake::Batch& batch,
                       const std::vector<const Picture*>& offenders, std::string message);

RuleList valueRules();
/// Reads all pixels. Returns the ranges of all images and videos together.
ChannelRanges checkValues(const Context& context, const intake::Batch& batch,
                          const Gallery& gallery, Collector& collector);

RuleList shapeRules();
/// Reads no pixel.
void checkShapes(const intake::Batch& batch, const Gallery& gallery, Collector& collector);

/// Returns whether the model's files name placeholders, for which the batch then needs features.
bool lacksFeatures(const intake::Batch& batch);

}  // namespace batchscope::pixels
