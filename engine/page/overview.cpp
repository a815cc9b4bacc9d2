#include "engine/page/overview.h"

#include <bit>
#include <cmath>

#include "engine/chat/summary.h"
#include "engine/core/text.h"

namespace batchscope::page {
namespace {

using packing::BatchView;
using packing::SlotMark;

double shareMarked(const MarkCounts& marks, uint8_t mark, IndexRange slots) {
  return static_cast<double>(marks.counts[std::countr_zero(mark)]) /
         static_cast<double>(slots.size());
}

std::vector<Patch> kindsOfSlots(const BatchView& view, IndexRange slots) {
  const MarkCounts marks = view.marks.over(slots.begin, slots.end);
  std::vector<Patch> patches;
  double top = 0;
  for (const auto& [mark, paint] : {std::pair{SlotMark::Text, "text"},
                                    {SlotMark::Spliced, "placeholder"},
                                    {SlotMark::Padding, "padding"}}) {
    if (const double share = shareMarked(marks, mark, slots); share > 0) {
      patches.push_back({paint, top, top + share});
      top += share;
    }
  }
  return patches;
}

std::vector<Patch> offendersAmong(const BatchView& view, IndexRange slots) {
  const MarkCounts marks = view.marks.over(slots.begin, slots.end);
  const bool hasErrors = shareMarked(marks, SlotMark::Faulty, slots) > 0;
  return std::vector<Patch>(hasErrors || shareMarked(marks, SlotMark::Warned, slots) > 0 ? 1 : 0,
                            {hasErrors ? "error" : "warning"});
}

void addPositions(const BatchView& view, Lanes& lanes) {
  const auto most =
      static_cast<double>(std::max<int64_t>(view.positions.over(0, view.slotCount()).most, 1));
  lanes.add(
      "position",
      [&](IndexRange slots) {
        const IntegerExtent extent = view.positions.over(slots.begin, slots.end);
        const auto heightOf = [most](int64_t position) {
          return 1 - std::max(static_cast<double>(position), 0.0) / most;
        };
        return std::vector<Patch>{{"curve", heightOf(extent.most), heightOf(extent.least)}};
      },
      true);
}

/// Returns the least and the largest of the values that are known. The largest is below 0 if none
/// is.
std::pair<float, float> extentOfKnown(std::span<const float> values) {
  std::pair<float, float> extent{INFINITY, -1};
  for (const float value : values) {
    extent = {std::fmin(extent.first, value), std::fmax(extent.second, value)};
  }
  return extent;
}

void addMeasure(std::string_view name, std::span<const float> values, bool isShare, Lanes& lanes) {
  const float most = extentOfKnown(values).second;
  if (most <= 0) {
    return;
  }
  const std::string top =
      isShare ? fmt::format("{:.3g}%", 100 * most) : grouped(std::llround(most));
  lanes.add(
      fmt::format("{}, 0 to {}", name, top),
      [&](IndexRange dumps) {
        const auto [low, high] = extentOfKnown(values.subspan(dumps.begin, dumps.size()));
        return high < 0 ? std::vector<Patch>()
                        : std::vector<Patch>{{"curve", 1 - high / most, 1 - low / most}};
      },
      true);
}

}  // namespace

Html overviewOfBatch(const BatchView& view,
                     const std::function<std::string(const Finding&)>& anchorOf) {
  Lanes lanes(view.slotCount());
  bool hasOffenders = false;
  for (const Finding& finding : view.findings) {
    if (!finding.offenders.empty()) {
      lanes.addPin(finding.offenders[0], nameOf(finding.severity), finding.rule->id,
                   anchorOf(finding));
      hasOffenders = hasOffenders || finding.severity > Severity::Info;
    }
  }
  if (hasOffenders) {
    lanes.add("findings", [&view](IndexRange slots) { return offendersAmong(view, slots); });
  }
  lanes.add("sequences", [&view](IndexRange slots) {
    const int64_t sequence = view.spans.sequences[view.spans.at(slots.begin)];
    return std::vector<Patch>(sequence == packing::Spans::noSequence ? 0 : 1,
                              {sequence % 2 == 0 ? "even" : "odd"});
  });
  lanes.add("tokens", [&view](IndexRange slots) { return kindsOfSlots(view, slots); });
  if (!view.turns.empty()) {
    lanes.add("turns", [&view](IndexRange slots) {
      const chat::Role role = view.turns.tags[slots.begin + slots.size() / 2].role;
      return std::vector<Patch>(role == chat::Role::None ? 0 : 1, {nameOf(role)});
    });
  }
  if (!view.labels.empty()) {
    lanes.add("trained", [&view](IndexRange slots) {
      const double share =
          shareMarked(view.marks.over(slots.begin, slots.end), SlotMark::Trained, slots);
      return std::vector<Patch>(share > 0 ? 1 : 0, {"trained", 1 - share});
    });
  }
  if (!view.positions.empty()) {
    addPositions(view, lanes);
  }
  const int64_t rows = view.dumped->summary.rows;
  return lanes.finish("slot 0",
                      fmt::format("{}, in {}", counted(view.slotCount(), "slot"),
                                  rows > 1 ? counted(rows, "row") + " end to end" : "one row"),
                      {{"text", view.turns.empty() ? "text" : "text, user"},
                       {"placeholder", "placeholder"},
                       {"padding", "padding"},
                       {"system", "system"},
                       {"assistant", "assistant"},
                       {"tool", "tool"},
                       {"error", "error"},
                       {"warning", "warning"}});
}

Html overviewOfRun(const audit::Run& run) {
  Lanes lanes(run.dumpCount());
  lanes.add("verdict", [&run](IndexRange dumps) {
    static constexpr std::array<std::string_view, 5> paints{"clean", "info", "warning", "other",
                                                            "error"};
    return std::vector<Patch>{{paints.at(static_cast<size_t>(
        std::ranges::max(std::span(run.verdicts).subspan(dumps.begin, dumps.size()))))}};
  });
  addMeasure("tokens", run.valuesOf(audit::Measure::Tokens), false, lanes);
  addMeasure("trained", run.valuesOf(audit::Measure::TrainedShare), true, lanes);
  addMeasure("padding", run.valuesOf(audit::Measure::PaddingShare), true, lanes);
  return lanes.finish(run.labelOf(0), run.labelOf(run.dumpCount() - 1),
                      {{"clean", "no findings"},
                       {"info", "note"},
                       {"warning", "warning"},
                       {"error", "error"},
                       {"other", "unreadable"}});
}

}  // namespace batchscope::page
