#pragma once

// A check, or a check and a view of it, in one call. The tests, the fuzzer and the benchmarks share
// these, so they need no Qt.

#include "engine/bev/bev_view.h"
#include "engine/check/check.h"
#include "engine/packing/dumped_view.h"
#include "engine/positions/positions_view.h"
#include "engine/session/session.h"

namespace batchscope::test {

inline CheckReport checkDump(const Context& context, const Dump& dump, const Settings& settings) {
  return session::Session(settings).check(context, session::OpenInput::of(dump));
}

inline CheckReport checkProfile(const Context& context, const profiling::Profile& profile,
                                const Settings& settings) {
  return session::Session(settings).check(context, session::OpenInput::of(profile));
}

inline packing::BatchView checkForView(const Context& context, const intake::Batch& batch) {
  return packing::viewAsDumped(context, batch, checkBatch(context, batch));
}

inline positions::PositionsView positionsForView(const Context& context, const intake::Batch& batch,
                                                 const positions::ViewChoice& choice) {
  return viewOfPositions(context, batch, checkBatch(context, batch), choice);
}

inline bev::BevView bevForView(const Context& context, const intake::Batch& batch) {
  return viewOfPooling(context, bev::problemToDraw(context, batch), checkBatch(context, batch));
}

/// Throws if the report has no summary of that type.
template <class T>
T summaryIn(const BatchReport& report) {
  const std::shared_ptr<const T> summary = report.summary<T>();
  if (!summary) {
    throw std::logic_error("that area did not check the batch");
  }
  return *summary;
}

}  // namespace batchscope::test
